"""Makes a rule and its helpers into numba's functions, and what they read into its constants."""

from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.untyped_passes import InlineClosureLikes

from childsim.engine.compiled import values
from childsim.engine.compiled.jit import INNER, Unfinished
from childsim.engine.compiled.rewriting import Rewriting
from childsim.learning.inspection import is_own, walk
from childsim.learning.rule import positional

PLAIN = (np.float64, np.int64, np.bool_)  # numpy's other types round and overflow in their own ways


class Translator:
    """Of one rule and its helpers."""

    def __init__(self, rule: Any) -> None:
        # Numbered in advance, since a kernel that comes from the cache is never translated.
        texts = (piece.value for piece in walk(rule) if isinstance(piece.value, str))
        self.texts = {t: n for n, t in enumerate(dict.fromkeys((*values.FALSE_TEXTS, *texts)))}
        # Looking out for division by zero costs a little. childsim's own rules do without: there it
        # can only leave a belief undefined for good, which is an error when it is measured.
        self.errors = "python" if is_own(rule.__module__) else "numpy"
        self.functions: dict[FunctionType, Any] = {}
        self.with_numpy = any(
            part.value is np or isinstance(part.value, np.ndarray | np.generic | np.ufunc)
            for part in walk(positional(rule))  # without its defaults, which are only its priors
        )

    def function(self, function: Any) -> Any:
        translator = self

        class Pipeline(Unfinished):
            def define_pipelines(self) -> list[Any]:
                self.state.translator = translator
                self.state.typingctx = values.keeping_ints(self.state.typingctx)
                (passes,) = super().define_pipelines()
                passes.add_pass_after(Translation, InlineClosureLikes)
                passes.finalize()
                return [passes]

        if function not in self.functions:
            options = INNER | {"error_model": self.errors, "boundscheck": True, "forceinline": True}
            # A cached kernel imports its functions' modules, and the user's may not be importable.
            names, plain = function.__globals__ | {"__name__": __name__}, positional(function)
            copy = FunctionType(plain.__code__, names, closure=function.__closure__)
            self.functions[function] = numba.njit(**options | {"pipeline_class": Pipeline})(copy)
        return self.functions[function]

    def constant(self, value: Any) -> Any:
        if isinstance(value, str):
            return values.Text(self.texts[value])
        if isinstance(value, tuple | list | set | frozenset):
            return getattr(value, "_make", tuple)([self.constant(each) for each in value])
        if isinstance(value, np.ndarray | np.generic) and value.dtype not in PLAIN:
            raise TypeError(f"is numpy's {value.dtype}")
        if not isinstance(value, int | float | np.ndarray | np.generic | None):
            raise TypeError(f"is a {type(value).__name__}")
        whole = isinstance(value, int) or getattr(value, "dtype", None) == np.int64
        if whole and np.any(abs(np.asarray(value)) >= values.EXACT):
            raise TypeError("is too large a whole number; write it with a point")
        return value.copy() if isinstance(value, np.ndarray) else value


@register_pass(mutates_CFG=False, analysis_only=False)
class Translation(FunctionPass):
    _name = "childsim_translation"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        Rewriting(state.func_ir, state.translator).run()
        state.typingctx.refresh()  # to learn of any operations that are new
        return True
