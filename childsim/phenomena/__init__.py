"""The phenomena, one folder each. This file is all that the rest of childsim knows of them."""

from collections.abc import Callable, Mapping
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from childsim.errors import InputError, unknown

if TYPE_CHECKING:
    from childsim.learning.phenomenon import Phenomenon

DEFAULT = "anaphoric-one"
BUILT_IN = {
    DEFAULT: f"{__name__}.anaphoric_one:PHENOMENON",
    "wh-dependencies": f"{__name__}.wh_dependencies:PHENOMENON",
}
# What they add to `import childsim`.
EXPORTS = {
    "Event": "phenomena.anaphoric_one.events",
    "looking": "phenomena.anaphoric_one.looking.experiment",
}
# And to the command line: each command's function, and its line in --help.
COMMANDS = {
    "looking": (
        f"{__name__}.anaphoric_one.looking.command:looking",
        "Run Lidz, Waxman & Freedman's looking experiment on simulated infants.",
    )
}
# Their own kinds of experiment: each one's `Experiment` and its `ExperimentView`.
EXPERIMENTS = {
    "looking experiment": (
        f"{__name__}.anaphoric_one.looking.experiment:Looking",
        f"{__name__}.anaphoric_one.looking.words:VIEW",
    )
}
ENTRY_POINTS = "childsim.phenomena"


def find(given: Any = None, code: Any = None) -> "Phenomenon":
    """By name, or from a scenario's table. `code` holds the user's own files or objects."""
    from childsim.learning.own_code import OwnCode, key
    from childsim.learning.phenomenon import Phenomenon

    if isinstance(given, Phenomenon):
        return given
    if isinstance(given, Mapping):
        from childsim.phenomena.declared import declare
        from childsim.phenomena.declared.hypotheses import Declaration

        return declare(Declaration(**given))
    name, code = key(given or DEFAULT).replace(" ", "-"), OwnCode.of(code)
    own = code.named(Phenomenon, given or DEFAULT)
    if name in BUILT_IN:
        found = resolve_name(BUILT_IN[name])
        if own not in (None, found):
            raise InputError(f"'{name}' is a built-in phenomenon; give yours another name")
        return found
    return own or _installed(name, [*BUILT_IN, *code.all(Phenomenon)])


def checked_table(table: Any) -> dict[str, Any]:
    """A scenario's [phenomenon] table, with its defaults spelt out."""
    from childsim.phenomena.declared.hypotheses import Declaration

    return Declaration(**table).model_dump()


def lazily(name: str) -> Callable[..., Any]:
    """The function or class "module:name", imported when it is first called."""
    return partial(_call, name)


def _call(name: str, *args: Any, **kwargs: Any) -> Any:
    return resolve_name(name)(*args, **kwargs)


def _installed(name: str, others: list[str]) -> "Phenomenon":
    from importlib.metadata import entry_points

    from childsim.learning.own_code import key
    from childsim.learning.phenomenon import Phenomenon

    points = {key(point.name): point for point in entry_points(group=ENTRY_POINTS)}
    if name not in points:
        error = unknown("phenomenon", name, [*others, *points])
        raise InputError(f"{error} (for one of your own, add --code FILE.py)")
    try:
        found = points[name].load()
    except Exception as error:
        raise InputError(f"phenomenon '{name}' is installed, but fails to load: {error}") from None
    if not isinstance(found, Phenomenon) or key(found.name) != name:
        raise InputError(f"{points[name].value} is not a childsim.Phenomenon called '{name}'")
    return found
