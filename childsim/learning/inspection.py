"""Follows all that users' code reads, to tell when it has been edited and where it has failed."""

import contextlib
import dis
import hashlib
import inspect
import pickle
import sys
import textwrap
import traceback
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from types import CodeType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any, NamedTuple

from childsim.errors import InputError

LIBRARIES = sys.stdlib_module_names | {"numba", "numpy", "pandas", "scipy"}
DEEPEST = 2  # steps into other people's packages, which may be vast
LOOKUPS = ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")


class Piece(NamedTuple):
    """A value that some code reads."""

    name: Any
    value: Any
    whole: Any  # what reads it or holds it
    mark: Any  # enough to tell it from an edited one, given its own parts


def walk(start: Any) -> Iterator[Piece]:
    """All that a function or object reads, and all that those read. Parts precede their whole."""
    seen: dict[tuple[int, tuple[str, ...]], tuple[int, Any]] = {}

    def visit(
        name: Any, value: Any, whole: Any, lookups: tuple[str, ...], packages: tuple[str, ...]
    ) -> Iterator[Piece]:
        if type(value).__module__.startswith("numba."):
            value = getattr(value, "py_func", value)
        if isinstance(whole, FunctionType | ModuleType) and type(value).__name__ == "Rule":
            value = getattr(value, "update", value)  # called as a helper
        if value is None or isinstance(value, int | float | str | bytes):
            yield Piece(name, value, whole, value)
            return
        if isinstance(value, FunctionType):
            lookups = tuple(s.argval for s in instructions(value.__code__) if s.opname in LOOKUPS)
        if (id(value), lookups) in seen and not isinstance(value, tuple | frozenset):
            yield Piece(name, value, whole, seen[id(value), lookups][0])
            return
        seen[id(value), lookups] = len(seen), value
        if (package := package_of(value)) is not None:
            packages += (package,)
        deep = sum(each != packages[0] and each != "" for each in packages) > DEEPEST
        parts = {} if deep else _parts(value, lookups)
        for key, part in parts.items():
            yield from visit(key, part, value, lookups, packages)
        yield Piece(name, value, whole, (type(value).__name__, len(parts)))

    return visit(getattr(start, "__name__", ""), start, None, (), ())


def package_of(value: Any) -> str | None:
    """The user's installed package that it is from, "" for a file of theirs, or else None."""
    module = (value if isinstance(value, FunctionType | type) else type(value)).__module__
    if not is_own(module):
        return None
    file = str(getattr(sys.modules.get(module), "__file__", ""))
    return module.partition(".")[0] if "-packages" in file else ""


def _parts(value: Any, lookups: tuple[str, ...]) -> dict[Any, Any]:
    """`lookups` are the names that the code in hand may look up in a module."""
    if isinstance(value, FunctionType) and is_library(value.__module__):
        parts = value.__qualname__, *(cell.cell_contents for cell in value.__closure__ or ())
    elif isinstance(value, FunctionType):
        steps = instructions(value.__code__)
        imports = [sys.modules.get(step.argval) for step in steps if step.opname == "IMPORT_NAME"]
        own = value.__code__, value.__defaults__, value.__kwdefaults__, imports
        return {0: own} | outside_values(value)
    elif isinstance(value, ModuleType):
        inside = vars(value)
        if is_library(value.__name__):  # its constants may be compiled in, and may change
            inside = {k: v for k, v in inside.items() if isinstance(v, int | float | str)}
        return {0: value.__name__} | {name: inside[name] for name in lookups if name in inside}
    elif isinstance(value, tuple | list | set | frozenset | dict):
        items = value.items() if isinstance(value, dict) else value
        parts = tuple(sorted(items, key=repr) if isinstance(value, set | frozenset) else items)
        parts += getattr(value, "_fields", ())
    elif isinstance(value, CodeType):
        parts = value.co_code, value.co_consts, value.co_names, value.co_varnames, value.co_argcount
    elif isinstance(value, partial):
        parts = value.func, value.args, value.keywords
    elif not is_library((value if isinstance(value, type) else type(value)).__module__):
        return _members(value)
    elif isinstance(value, property | cached_property):
        parts = (value.fget if isinstance(value, property) else value.func,)
    elif inner := getattr(value, "__func__", None) or getattr(value, "__wrapped__", None):
        parts = inner, getattr(getattr(value, "__self__", None), "__dict__", None)
    else:
        parts = ()
        with contextlib.suppress(Exception):  # a lock or a file, which holds no numbers anyway
            parts = (pickle.dumps(value),)
    return dict(enumerate(parts))


def _members(value: Any) -> dict[str, Any]:
    """Of an object or a class, without what Python adds, such as line numbers."""
    kind = value if isinstance(value, type) else type(value)
    if not is_own(kind.__module__):  # childsim's own, whose dataclasses keep caches as well
        fields = getattr(kind, "__dataclass_fields__", getattr(value, "__dict__", ()))
        return {} if value is kind else {name: getattr(value, name) for name in fields}
    return {
        name: getattr(value, name, None) if isinstance(member, MemberDescriptorType) else member
        for owner in (*reversed(kind.__mro__[:-1]), value)
        for name, member in getattr(owner, "__dict__", {}).items()
        if not name.startswith("__") or isinstance(member, FunctionType)
    }


def is_library(module: str | None) -> bool:
    """Whether a module is other people's, so that its code is not followed."""
    package = str(module).partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None)
    # In a worker process, the script is a library's, but functions from "__main__" are the user's.
    is_script = package.startswith("__")
    return package in LIBRARIES or (file is not None and not is_script and _is_third_party(file))


@cache
def _is_third_party(file: str) -> bool:
    """Installed, and making no use of childsim, as a user's installed phenomenon would."""
    path = Path(file)
    if {"site-packages", "dist-packages"}.isdisjoint(path.parts):
        return False
    sources = path.parent.rglob("*.py") if path.stem == "__init__" else [path]
    return not any(b"childsim" in source.read_bytes() for source in sources)


def is_own(module: str | None) -> bool:
    """Whether a module is the user's."""
    return not is_library(module) and str(module).partition(".")[0] != "childsim"


def digest(value: Any) -> str:
    """Changes with any edit to the value or to what it reads, but not if its lines only move."""
    marks = [(part.name, part.mark) for part in walk(value)]
    return hashlib.sha256(repr(marks).encode()).hexdigest()


def functions(start: Any) -> list[FunctionType]:
    """A function and its helpers."""
    found = (part.value for part in walk(start) if isinstance(part.value, FunctionType))
    return [each for each in dict.fromkeys(found) if not is_library(each.__module__)]


def attributes(start: Any) -> set[str]:
    """The names that a function and its helpers look up after a dot."""
    steps = (step for function in functions(start) for step in instructions(function.__code__))
    return {step.argval for step in steps if step.opname in LOOKUPS}


def source(function: Callable[..., Any]) -> str:
    """A function's text, after that of the constants and helpers that it reads in its own file."""
    texts: dict[str, str] = {}
    for name, value, whole, _ in walk(function):
        if not name or getattr(whole or function, "__globals__", None) is not function.__globals__:
            continue
        if getattr(value, "__globals__", None) is function.__globals__:
            with contextlib.suppress(OSError):  # typed at a prompt
                texts.setdefault(name, textwrap.dedent(inspect.getsource(value)))
        elif isinstance(value, set | frozenset):
            texts.setdefault(name, f"{name} = set({sorted(value, key=repr)})\n")
        elif isinstance(value, int | float | str | tuple | list | dict):
            texts.setdefault(name, f"{name} = {value!r}\n")
    return "\n".join(texts.values())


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
    yield from _disassembled(code, id(code))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions(constant)


@lru_cache(1024)
def _disassembled(code: CodeType, identity: int) -> list[dis.Instruction]:
    """By identity, since code on different lines can be equal. Each run reads its rules again."""
    return list(dis.get_instructions(code))


def place(function: Callable[..., Any], step: dis.Instruction) -> str:
    line = step.positions.lineno if step.positions else function.__code__.co_firstlineno
    return f"{Path(function.__code__.co_filename).name}, line {line}"


def failure(rule: str, error: Exception) -> InputError:
    """An error raised inside a rule, with the last line of the user's that led to it."""
    if isinstance(error, InputError):
        return error
    frames = list(traceback.walk_tb(error.__traceback__))
    own = [(frame, line) for frame, line in frames if is_own(frame.f_globals.get("__name__"))]
    frame, line = (own or frames)[-1]
    where = f"{Path(frame.f_code.co_filename).name}, line {line}"
    return InputError(f"rule '{rule}' failed at {where}: {type(error).__name__}: {error}")
