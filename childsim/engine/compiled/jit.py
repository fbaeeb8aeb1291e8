"""How childsim calls numba, and a disk cache that cannot go stale.

numba's own cache misses edits to a function inlined from another file. So each kernel is cached
under a name that holds a digest of all the code in it.
"""

import contextlib
import hashlib
import threading
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any

import numba

# Kernels allocate nothing, so they need no reference counts.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "nogil": True, "_nrt": False}
INNER = OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
inline = numba.njit(forceinline=True, **INNER)
inline_early = numba.njit(inline="always", **INNER)  # before any optimising, so constants fold

_DRIVER = ("jit", "intrinsics", "lanes", "../streams", "urn", "kernel", "compiler")
_DRIVER_CODE = b"".join((Path(__file__).parent / f"{name}.py").read_bytes() for name in _DRIVER)
_kernels: dict[str, Callable[..., None]] = {}
_lock = threading.Lock()


def kernel(
    function: Callable[..., None],
    signature: tuple[Any, ...],
    fingerprint: str = "",
    names: Callable[[str], dict[str, Any]] = lambda digest: {},
) -> Callable[..., None]:
    """`function`, compiled with `names(digest)` as globals, which `fingerprint` must identify."""
    key = function.__name__ + fingerprint
    with _lock:
        if key not in _kernels:
            digest = hashlib.sha256(_DRIVER_CODE + key.encode()).hexdigest()[:32]
            copy = FunctionType(function.__code__, function.__globals__ | names(digest))
            copy.__qualname__ = f"{function.__name__}_{digest}"
            compiled = numba.njit(**OPTIONS)(copy)
            # With no writable folder, or a full disk, the kernel is just not kept.
            with contextlib.suppress(RuntimeError):
                compiled.enable_caching()
            try:
                compiled.compile(signature)
            except OSError:
                if not compiled.overloads:
                    raise
            compiled.disable_compile()
            _kernels[key] = compiled
        return _kernels[key]
