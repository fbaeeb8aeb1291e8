"""Finds a user's rules, filters, coders and phenomena by name. Nothing is registered anywhere."""

import inspect
import os
import sys
import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType, FunctionType, ModuleType
from typing import Any, TypeVar

from childsim.errors import InputError

_INSTALLED = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    f"{Path(__file__).parent.parent}{os.sep}",
)


class Findable:
    """Something that a scenario can ask for by name."""

    name: str


Found = TypeVar("Found", bound=Findable)


@dataclass(frozen=True)
class OwnCode:
    """What was passed or is in `--code` files, then the variables where childsim was called."""

    scopes: tuple[list[Findable], ...] = field(default=(), compare=False, repr=False)

    @classmethod
    def of(cls, given: Any = ()) -> "OwnCode":
        """`given` holds Python files to run, and objects."""
        if isinstance(given, OwnCode):
            return given
        values: list[Any] = []
        if not isinstance(given, list | tuple):
            given = [given] if given else []
        for each in given:
            values += _run(Path(each)).values() if isinstance(each, str | Path) else [each]
        return cls((list(_findable(values)), *(list(_findable(each)) for each in _variables())))

    def __or__(self, later: "OwnCode") -> "OwnCode":
        """Whatever was given outright, to either, comes before any variable."""
        given = [each for code in (later, self) for scope in code.scopes[:1] for each in scope]
        return OwnCode((given, *(later.scopes[1:] or self.scopes[1:])))

    def __reduce__(self) -> tuple[Any, ...]:
        return OwnCode, ()  # a plan holds what it uses; the rest needn't travel

    def all(self, kind: type[Found]) -> dict[str, Found]:
        found = (each for scope in self.scopes[::-1] for each in scope if isinstance(each, kind))
        return {key(each.name): each for each in found}

    def named(self, kind: type[Found], name: str) -> Found | None:
        for scope in self.scopes:
            found = {id(x): x for x in scope if isinstance(x, kind) and key(x.name) == key(name)}
            if len(found) > 1:
                kinds = f"{kind.__name__.lower()}s".replace("menons", "mena")
                raise InputError(
                    f"two {kinds} are called '{name}'; give each its own name, "
                    "or pass the one that you mean as code="
                )
            if found:
                return found.popitem()[1]
        return None


def mark(function: Any, made: Findable) -> None:
    """A function that has served a learner is found by name from then on, as in a rerun."""
    if type(function) is FunctionType and "childsim" not in vars(function):
        vars(function).update(childsim=made, childsim_marked=True)


def unmark(function: Any) -> None:
    """For one that was refused, so that it doesn't stand in the way of later runs."""
    if type(function) is FunctionType and vars(function).pop("childsim_marked", False):
        del vars(function)["childsim"]


def key(name: str) -> str:
    """'Own_Rule' and 'own-rule' are the same name."""
    return name.strip().lower().replace("_", "-")


def _findable(values: Iterable[Any], *, within_modules: bool = True) -> Iterator[Findable]:
    for value in values:
        if type(value) is FunctionType:
            value = vars(value).get("childsim")  # left there by a decorator
        if issubclass(type(value), Findable):
            yield value
        elif within_modules and type(value) is ModuleType and _is_users(vars(value)):
            yield from _findable(list(vars(value).values()), within_modules=False)


def _variables() -> Iterator[list[Any]]:
    """From the nearest caller outwards, as R looks up the names in a formula."""
    frame = inspect.currentframe()
    while frame:
        if frame.f_globals.get("__name__") == "__main__" or _is_users(frame.f_globals):
            for names in (_locals_of(frame), frame.f_globals):
                # A notebook keeps earlier cells' values, and so old versions, as _, _1 and so on.
                yield [v for k, v in list(names.items()) if str(k).strip("_0123456789")]
        frame = frame.f_back


def _locals_of(frame: FrameType) -> dict[str, Any]:
    """Before Python 3.13, looking leaves a copy on the frame that would keep its values alive."""
    found = dict(copy := frame.f_locals)
    in_use = sys.gettrace() or {"locals", "vars", "exec"} & set(frame.f_code.co_names)
    if frame.f_code.co_flags & inspect.CO_OPTIMIZED and isinstance(copy, dict) and not in_use:
        copy.clear()
    return found


def _is_users(names: dict[str, Any]) -> bool:
    return not str(names.get("__file__")).startswith(_INSTALLED)


def _run(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    sys.path.insert(0, str(path.parent.absolute()))  # as for a script, so it can import its own
    names = {"__name__": "childsim_own_code", "__file__": str(path)}
    try:
        exec(compile(path.read_bytes(), path, "exec"), names)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{path}, line {line}: {cause}") from None
    return names
