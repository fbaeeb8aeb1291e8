"""Reads a rule's code for slips that would otherwise give wrong numbers in silence."""

import contextlib
import dis
import inspect
import textwrap
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from childsim.errors import InputError, unknown


def name_of(function: Callable[..., Any]) -> str:
    """What scenarios and the command line call a function."""
    return getattr(function, "__name__", "own").strip("<>").lower().replace("_", "-")


def outside_values(function: Callable[..., Any]) -> dict[str, Any]:
    """The globals and enclosing variables that a function reads, by name."""
    names = [
        step.argval for step in instructions(function.__code__) if step.opname == "LOAD_GLOBAL"
    ]
    found = {name: function.__globals__[name] for name in names if name in function.__globals__}
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return found | {name: cell.cell_contents for name, cell in cells}


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions(constant)


def place(function: Callable[..., Any], step: dis.Instruction) -> str:
    line = step.positions.lineno if step.positions else function.__code__.co_firstlineno
    return f"{Path(function.__code__.co_filename).name}, line {line}"


def source(function: Callable[..., Any]) -> str:
    """A function's text, after that of the constants and helpers that it reads."""
    parts: dict[str, str] = {}

    def add(name: str, value: Any) -> None:
        if name in parts:
            return
        if isinstance(value, FunctionType) and value.__globals__ is function.__globals__:
            parts[name] = ""  # in case it calls itself
            for each in outside_values(value).items():
                add(*each)
            del parts[name]
            with contextlib.suppress(OSError):  # typed at a prompt
                parts[name] = textwrap.dedent(inspect.getsource(value))
        elif isinstance(value, set | frozenset):
            parts[name] = f"{name} = set({sorted(value, key=repr)})\n"
        elif isinstance(value, int | float | str | tuple | list | dict):
            parts[name] = f"{name} = {value!r}\n"

    add(function.__name__, function)
    return "\n".join(parts.values())


def failure(rule: str, error: Exception) -> InputError:
    """An error raised inside a rule, with the line that raised it."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{Path(frame.filename).name}, line {frame.lineno}"
    return InputError(f"rule '{rule}' failed at {where}: {type(error).__name__}: {error}")


def check_code(function: Callable[..., Any], types: Collection[str], depth: int = 0) -> None:
    """A misspelt type would never match, and outside randomness would ignore the seed."""
    outside = outside_values(function)
    for step, text in compared_texts(function):
        if text not in types:
            raise InputError(f"{place(function, step)}: {unknown('event type', text, types)}")
    for step in instructions(function.__code__):
        if step.opname.startswith("LOAD_") and _is_random(step, outside):
            raise InputError(
                f"{place(function, step)}: these random numbers would ignore the seed; "
                "add a last parameter, luck, which is uniform from 0 to 1"
            )
    for helper in outside.values():
        if isinstance(helper, FunctionType) and helper is not function and depth < 5:
            check_code(helper, types, depth + 1)


def compared_texts(function: Callable[..., Any]) -> Iterator[tuple[dis.Instruction, str]]:
    outside = outside_values(function)
    for step, following in pairwise(instructions(function.__code__)):
        if following.opname in ("COMPARE_OP", "CONTAINS_OP"):
            values = _compared(step, following, outside)
            yield from ((step, text) for text in values if isinstance(text, str))


def _compared(
    step: dis.Instruction, test: dis.Instruction, outside: dict[str, Any]
) -> Iterable[Any]:
    """The fixed values on the right of == or in."""
    named = step.opname in ("LOAD_GLOBAL", "LOAD_DEREF")
    value = (
        step.argval if step.opname == "LOAD_CONST" else outside.get(step.argval) if named else None
    )
    if test.opname == "COMPARE_OP":
        return [value]
    return value if isinstance(value, tuple | list | set | frozenset | dict) else []


def _is_random(step: dis.Instruction, outside: dict[str, Any]) -> bool:
    if step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
        return bool(step.argval == "random")
    if step.opname not in ("LOAD_GLOBAL", "LOAD_DEREF") or step.argval not in outside:
        return False
    value = outside[step.argval]
    owner = getattr(value, "__self__", value)
    home = owner.__name__ if inspect.ismodule(owner) else type(owner).__module__
    return "random" in home.split(".")
