"""Intake filters. Each is one function of what an event shows."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

from childsim.errors import InputError
from childsim.learning.inspection import compared_texts, name_of, place
from childsim.learning.phenomenon import Phenomenon
from childsim.phenomena.anaphoric_one.events import FORMS, Event

Filter = Callable[[Any], bool]


def everything(event: Any) -> bool:
    """every informative event"""
    return True


def any_one(event: Event) -> bool:
    """small or ungrammatical 'one'"""
    return event.form != "whole"


def small_one(event: Event) -> bool:
    """small 'one', as in 'another one'"""
    return event.form == "small"


def property_mentioned(event: Event) -> bool:
    """small 'one' after a mentioned property"""
    return event.form == "small" and event.modifier is not None


def referent_in_view(event: Event) -> bool:
    """small 'one' after a mentioned property, with an object to check it against"""
    return property_mentioned(event) and event.noun_in_view


def unambiguous(event: Event) -> bool:
    """small 'one' that can only include the property"""
    return referent_in_view(event) and event.negated and not event.property_in_view


def any_pronoun(event: Event) -> bool:
    """small 'one', and any other pronoun ('it', 'I want one') after a mentioned property"""
    return event.form == "small" or (event.form == "whole" and event.modifier is not None)


FILTERS: dict[str, Filter] = {
    name_of(function): function
    for function in (
        everything,
        any_one,
        small_one,
        property_mentioned,
        referent_in_view,
        unambiguous,
        any_pronoun,
    )
}
BUILT_IN_FILTERS = frozenset(FILTERS)


def intake_filter(function: Filter) -> Filter:
    """Makes a filter of your own known by its name, to scenarios and the command line."""
    name = name_of(function)
    if name in BUILT_IN_FILTERS:
        raise InputError(f"'{name}' is a built-in filter; give yours another name")
    FILTERS[name] = function
    return function


def types_passing(function: Filter, phenomenon: Phenomenon) -> tuple[str, ...]:
    """Runs the filter on every event that can be said or mistakenly seen."""
    name = name_of(function)
    if isinstance(function, FunctionType) and function.__module__ != __name__:
        _check_comparisons(function, phenomenon)
    answers: dict[str, dict[bool, Any]] = {kind: {} for kind in phenomenon.types}
    for kind, event in phenomenon.perceivable:
        try:
            answers[kind].setdefault(bool(function(event)), event)
        except Exception as error:
            raise InputError(f"filter '{name}' fails on a {kind} event: {error}") from error
    for kind, given in answers.items():
        if len(given) > 1:
            passed, stopped = vars(given[True]), vars(given[False])
            field = next(key for key in passed if passed[key] != stopped[key])
            raise InputError(
                f"filter '{name}' lets in a {kind} event with {field} {passed[field]!r}, but not "
                f"one with {stopped[field]!r}; a filter must give one answer for each type, "
                "so go by form, negated, whether there is a modifier, and what is in view"
            )
    if not any(True in given for given in answers.values()):
        raise InputError(f"filter '{name}' lets nothing in; return True for events that pass")
    return tuple(kind for kind, given in answers.items() if True in given)


def _check_comparisons(function: FunctionType, phenomenon: Phenomenon) -> None:
    """Such a comparison is always false, so the filter would be wrong in silence."""
    finds_types = {"classify", "utterance"} & set(function.__code__.co_names)
    for step, text in compared_texts(function):
        if text in phenomenon.types and not finds_types:
            raise InputError(
                f"{place(function, step)}: a filter is given the event, not its type; "
                "to go by type, give a list of the types as the filter"
            )
        if text not in FORMS and text.lower() in FORMS:
            raise InputError(f"{place(function, step)}: write '{text.lower()}' in lower case")
