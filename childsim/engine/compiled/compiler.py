"""Hands a plain Python rule to numba, with its helpers, and with numbers for the types' names."""

import hashlib
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.cpython.unsafe.tuple import tuple_setitem

from childsim.engine.compiled.jit import inline
from childsim.engine.compiled.kernel import learning_kernel
from childsim.errors import InputError
from childsim.learning.inspection import instructions, outside_values, place
from childsim.learning.rule import Rule, positional
from childsim.phenomena.declared.rules import replaced

LIBRARIES = ("math", "numpy", "builtins")  # numba has its own versions of these


class Uncompilable(Exception):
    pass


def compile_rule(
    rule: Rule, kinds: Sequence[str], states: int, constants: int
) -> Callable[..., None]:
    translator = Translator(kinds)
    try:
        update = translator.translate(rule.update)

        def step() -> Any:
            return inline(rule.step(update))

        shape = f"{rule.packed} {rule.uses_luck} {rule.update.__code__.co_argcount}"
        return learning_kernel(
            translator.fingerprint() + shape, step, len(kinds), states, constants
        )
    except Uncompilable as error:
        cause = str(error)
    except (NumbaError, UnsupportedBytecodeError) as error:
        cause = _cause(str(error), translator.codes)
    raise InputError(
        f"rule '{rule.name}' can't be compiled: {cause}. Keep to numbers, if, for and math, "
        "or run it as it is with the agents engine (--engine agents)"
    )


class Translator:
    """Copies a function and all that it reads, noting each part, so that any edit shows."""

    def __init__(self, kinds: Sequence[str]) -> None:
        self.numbers = {kind: number for number, kind in enumerate(kinds)}
        self.parts: list[Any] = [tuple(kinds)]
        self.codes: list[CodeType] = []
        self.open: list[Any] = []

    def fingerprint(self) -> str:
        return hashlib.sha256(repr(self.parts).encode()).hexdigest()

    def translate(self, value: Any, attributes: Sequence[str] = ()) -> Any:
        value = getattr(value, "py_func", value)  # already decorated for numba
        value = value.update if isinstance(value, Rule) else value
        if value is replaced:
            return tuple_setitem
        if isinstance(value, ModuleType):
            return self._module(value, attributes)
        if isinstance(value, np.ufunc) or (callable(value) and _from_library(value)):
            self.parts.append((getattr(value, "__module__", ""), value.__name__))
            return value
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, CodeType):
            return self._code(value)
        if isinstance(value, set | frozenset):
            value = sorted(value, key=repr)
        if isinstance(value, tuple | list):
            self.parts.append((len(value), getattr(value, "_fields", None)))
            return getattr(value, "_make", tuple)([self.translate(each) for each in value])
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            self.parts.append((value.dtype.str, value.shape, value.tobytes()))
            return value.copy()
        if value is None or isinstance(value, int | float | str | np.number | np.bool_):
            self.parts.append(value)
            return self.numbers.get(value, value) if isinstance(value, str) else value
        raise TypeError(type(value).__name__)

    def _function(self, function: FunctionType) -> Any:
        steps = list(instructions(function.__code__))
        if function in self.open:
            raise Uncompilable(f"{place(function, steps[-1])}: it calls itself")
        self.open.append(function)
        self.codes.append(function.__code__)
        for step in steps:
            # The driver runs a rule on lanes whose results it then drops, so it must do no more.
            if step.opname in ("RAISE_VARARGS", "STORE_GLOBAL") or step.argval == "print":
                raise Uncompilable(f"{place(function, step)}: it prints, raises or sets a global")
        attributes = [step.argval for step in steps if step.opname in ("LOAD_ATTR", "LOAD_METHOD")]
        outside = {}
        for name, value in outside_values(function).items():
            self.parts.append(name)
            try:
                outside[name] = self.translate(value, attributes)
            except TypeError as kind:
                use = next(
                    step for step in steps if step.argval == name and step.opname[:4] == "LOAD"
                )
                raise Uncompilable(f"{place(function, use)}: {name} is a {kind}") from None
        is_rule = len(self.open) == 1
        code = self._code((positional(function) if is_rule else function).__code__)
        cells = tuple(CellType(outside[name]) for name in code.co_freevars)
        defaults = None if is_rule else self.translate(function.__defaults__)
        copy = FunctionType(code, outside | {"__name__": __name__}, code.co_name, defaults, cells)
        if not is_rule and function.__kwdefaults__:
            copy.__kwdefaults__ = {k: self.translate(v) for k, v in function.__kwdefaults__.items()}
        self.open.pop()
        return inline(copy)

    def _code(self, code: CodeType) -> CodeType:
        self.parts.append((code.co_code, code.co_names, code.co_varnames, code.co_argcount))
        return code.replace(co_consts=tuple(map(self.translate, code.co_consts)))

    def _module(self, module: ModuleType, attributes: Sequence[str]) -> ModuleType:
        self.parts.append(module.__name__)
        if module.__name__.split(".")[0] in LIBRARIES:
            return module
        copy = ModuleType(module.__name__)
        for name in attributes:
            if name in vars(module):
                others = [other for other in attributes if other != name]
                setattr(copy, name, self.translate(getattr(module, name), others))
        return copy


def _from_library(function: Any) -> bool:
    return str(getattr(function, "__module__", "")).split(".")[0] in LIBRARIES


def _cause(message: str, codes: list[CodeType]) -> str:
    """The first line of the user's that numba's long message names, and numba's reason."""
    message = re.sub(r"\x1b\[[\d;]*m", "", message)
    files = {Path(code.co_filename).name for code in codes}
    places = re.findall(r'File "([^"]+)", line (\d+)', message)
    file, line = next(
        (each for each in places if Path(each[0]).name in files),
        (codes[0].co_filename, codes[0].co_firstlineno),
    )
    reasons = [text for text in message.splitlines() if text.strip() and "Failed in" not in text]
    return f"{Path(file).name}, line {line}: {reasons[0].strip()[:160].rstrip('.:')}"
