"""Intake filters. Each is one function of what an event shows."""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from types import FunctionType
from typing import Any

from childsim.errors import InputError
from childsim.learning.inspection import compared_texts, name_of, place
from childsim.learning.own_code import Findable
from childsim.learning.phenomenon import Phenomenon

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
        _check_comparisons(function, phenomenon)
    answers: dict[str, dict[bool, Any]] = {kind: {} for kind in phenomenon.types}
    for kind, event in phenomenon.perceivable:
        try:
            answers[kind].setdefault(bool(function(event)), event)
        except Exception as error:
            raise InputError(f"filter '{name}' fails on a {kind} event: {error}") from error
    for kind, given in answers.items():
        if len(given) > 1:
            passed, stopped = _shown(given[True]), _shown(given[False])
            field = next(key for key in passed if passed[key] != stopped[key])
            raise InputError(
                f"filter '{name}' lets in a {kind} event with {field} {passed[field]!r}, but not "
                f"one with {stopped[field]!r}; a filter must give one answer for each type"
            )
    if not any(True in given for given in answers.values()):
        raise InputError(f"filter '{name}' lets nothing in; return True for events that pass")
    return tuple(kind for kind, given in answers.items() if True in given)


def _check_comparisons(function: FunctionType, phenomenon: Phenomenon) -> None:
    """Such a comparison is always false, so the filter would be wrong in silence."""
    names = function.__code__.co_names
    texts = held_texts(phenomenon)
    for step, text in compared_texts(function):
        if text in phenomenon.types and not ((names and text in texts) or "classify" in names):
            raise InputError(
                f"{place(function, step)}: a filter is given the event, not its type; "
                "to go by type, give a list of the types as the filter"
            )
    refuse_wrong_case(function, texts)


def held_texts(phenomenon: Phenomenon) -> set[str]:
    events = (event for _, event in phenomenon.perceivable)
    held = (each for event in events for each in _shown(event).values())
    items = (item for each in held for item in (each if isinstance(each, tuple) else [each]))
    return {item for item in items if isinstance(item, str)}


def refuse_wrong_case(function: Callable[..., Any], texts: set[str]) -> None:
    spelt = {text.lower(): text for text in sorted(texts)}
    for step, text in compared_texts(function):
        if text not in texts and (meant := spelt.get(text.lower())):
            how = "in lower case" if meant.islower() else "with its capitals, as the events have it"
            raise InputError(f"{place(function, step)}: write '{meant}' {how}")


def _shown(event: Any) -> dict[str, Any]:
    if is_dataclass(event):
        return {field.name: getattr(event, field.name) for field in fields(event)}
    return event._asdict() if hasattr(event, "_asdict") else {"event": event}
