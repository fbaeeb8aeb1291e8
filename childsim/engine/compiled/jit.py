"""How childsim calls numba, and a disk cache that cannot go stale.

numba's own cache misses edits to a function inlined from another file. So each kernel is cached
under a name that holds a digest of all the code in it.
"""

import contextlib
import hashlib
import pickle
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FunctionType, SimpleNamespace
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary, get_host_cpu_features
from numba.core.compiler import Compiler
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from childsim.corpus.memo import collector_paused


class _Unoptimised(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    codegen = SimpleNamespace(set_env=lambda name, environment: None)


class Unfinished(Compiler):
    """For a function that only kernels call. It is optimised and made machine code inside them.

    Doing so beforehand as well takes longer, and keeps its loops from being unrolled later.
    """

    def define_pipelines(self) -> list[Any]:
        self.state.library = _Unoptimised(self.state.targetctx.codegen(), "inner")
        return list(super().define_pipelines())


# Kernels allocate nothing, so they need no reference counts.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "nogil": True, "_nrt": False}
INNER = OPTIONS | {
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "pipeline_class": Unfinished,
}

_CHOSEN = numba.config.CPU_FEATURES  # type: ignore[attr-defined]
HAS_AVX_512 = "+avx512bw" in (get_host_cpu_features() if _CHOSEN is None else _CHOSEN)

_HERE = Path(__file__).parent
_DRIVER = (*sorted(_HERE.glob("*.py")), _HERE.parent / "streams.py")
_DRIVER_CODE = b"".join(path.read_bytes() for path in _DRIVER) + numba.__version__.encode()
_kernels: dict[str, Callable[..., None]] = {}
_lock = threading.RLock()


@contextlib.contextmanager
def compiling() -> Iterator[None]:
    """NUMBA_DISABLE_JIT and NUMBA_BOUNDSCHECK are for users' own numba code, not for ours."""
    with _lock:
        config: Any = numba.config
        theirs = config.DISABLE_JIT, config.BOUNDSCHECK
        config.DISABLE_JIT, config.BOUNDSCHECK = False, None
        try:
            yield
        finally:
            config.DISABLE_JIT, config.BOUNDSCHECK = theirs


@compiling()
def inline(function: Callable[..., Any]) -> Any:
    return numba.njit(forceinline=True, **INNER)(function)


def kernel(
    function: Callable[..., None],
    signature: tuple[Any, ...],
    fingerprint: str = "",
    names: Callable[[], dict[str, Any]] = dict,
) -> Callable[..., None]:
    """`function`, compiled with `names()` as globals, which `fingerprint` must identify."""
    key = function.__name__ + fingerprint
    if key in _kernels:
        return _kernels[key]
    with compiling(), collector_paused():
        if key in _kernels:  # another thread has just compiled it
            return _kernels[key]
        digest = hashlib.sha256(_DRIVER_CODE + key.encode()).hexdigest()[:32]
        copy = FunctionType(function.__code__, function.__globals__ | names())
        copy.__qualname__ = f"{function.__name__}_{digest}"
        compiled = numba.njit(**OPTIONS)(copy)
        with contextlib.suppress(RuntimeError):  # with no writable folder, it is just not kept
            compiled._cache = _CheckedCache(copy)
        compiled.compile(signature)
        compiled.disable_compile()
        return _kernels.setdefault(key, compiled)


class _CheckedCache(FunctionCache):
    """One file for each kernel, which starts with a checksum. A damaged one is compiled again."""

    def _path(self, codegen: Any) -> Path:
        processor = hashlib.sha256(repr(codegen.magic_tuple()).encode()).hexdigest()[:8]
        return Path(self.cache_path) / f"{self._impl.filename_base}.{processor}.nbc"

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # numba would load all of its library, and with it scipy.linalg
        with contextlib.suppress(OSError):
            held = self._path(context.codegen()).read_bytes()
            if held[:32] == hashlib.sha256(held[32:]).digest():
                return self._impl.rebuild(context, pickle.loads(held[32:]))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._impl.check_cachable(compiled):
            held = dumps(self._impl.reduce(compiled))
            with contextlib.suppress(OSError):  # a full disk
                self._path(compiled.codegen).write_bytes(hashlib.sha256(held).digest() + held)
