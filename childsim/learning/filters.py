"""Intake filters. Each is one function of what an event shows."""

from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from childsim.errors import InputError
from childsim.learning.inspection import name_of
from childsim.learning.own_code import Findable
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.slips import check_filter, fields_of

Filter = Callable[[Any], bool]


def everything(event: Any) -> bool:
    """every informative event"""
    return True


@dataclass(frozen=True)
class OwnFilter(Findable):
    name: str
    function: Filter


def intake_filter(function: Filter) -> Filter:
    """Lets scenarios and the command line ask for a filter of your own by its name."""
    vars(function)["childsim"] = OwnFilter(name_of(function), function)
    return function


def types_passing(function: Filter, phenomenon: Phenomenon) -> tuple[str, ...]:
    """Runs the filter on every event that can be said or mistakenly seen."""
    if function is everything or phenomenon.event_named:  # whose corpus isn't read yet
        return tuple(phenomenon.types)
    name = name_of(function)
    if isinstance(function, FunctionType) and not function.__module__.startswith("childsim."):
        check_filter(function, phenomenon)
    answers: dict[str, dict[bool, Any]] = {kind: {} for kind in phenomenon.types}
    for kind, event in phenomenon.perceivable:
        try:
            answers[kind].setdefault(bool(function(event)), event)
        except Exception as error:
            raise InputError(f"filter '{name}' fails on a {kind} event: {error}") from error
    for kind, given in answers.items():
        if len(given) > 1:
            passed, stopped = fields_of(given[True]), fields_of(given[False])
            field = next(key for key in passed if passed[key] != stopped[key])
            raise InputError(
                f"filter '{name}' lets in a {kind} event with {field} {passed[field]!r}, but not "
                f"one with {stopped[field]!r}; a filter must give one answer for each type"
            )
    if not any(True in given for given in answers.values()):
        raise InputError(f"filter '{name}' lets nothing in; return True for events that pass")
    return tuple(kind for kind, given in answers.items() if True in given)
