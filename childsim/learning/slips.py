"""Looks in users' rules, filters and coders for slips that would give wrong numbers in silence."""

import dis
import inspect
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, is_dataclass
from itertools import islice, pairwise
from types import FunctionType
from typing import Any

from childsim.errors import InputError, unknown
from childsim.learning.arrays import Array
from childsim.learning.inspection import (
    LOOKUPS,
    failure,
    functions,
    instructions,
    outside_values,
    package_of,
    place,
)
from childsim.learning.layout import Layout
from childsim.learning.own_rule import parameters_of
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.rule import Rule

_TYPES_TRIED, _LUCK, _INTAKE = 100, 0.5, 1000.0  # in a trial of a rule
_SPELLING = {"tag": str.upper, "relation": str.lower, "text": str.lower}  # of a word's parts
_FOR_FIELDS = "to get the event and not its type, call the first parameter event"


def try_out(rule: Rule, phenomenon: Phenomenon) -> None:
    """Reads a user's rule, and runs it once on each of the first types."""
    compares_types = not (rule.reads_event or phenomenon.brought)
    for function in functions(rule.update):
        if package_of(function) in (None, "", package_of(rule.update)):  # not someone else's
            if compares_types:
                _refuse_unknown_types(function, phenomenon)
            _refuse_randomness(function)
    if not compares_types and any(_compared_texts(rule.update)):
        _refuse_mistaken_texts(rule, phenomenon)
    defaults, constants = parameters_of(rule.update)
    _refuse_replaced_arrays(rule.update, defaults)
    first = tuple(defaults.values())
    layout = Layout(first, phenomenon.vocabulary)
    fixed = tuple(_INTAKE if name == "intake" else float(x) for name, x in constants.items())
    cells = layout.flat(first)[:, 0]
    update = rule.step(layout.values(cells))
    for kind in islice(phenomenon.types, _TYPES_TRIED):
        given = phenomenon.examples[kind][0] if rule.reads_event else kind
        try:
            update(given, layout.values(cells.copy()), fixed, _LUCK)
        except Exception as error:
            if isinstance(error, AttributeError) and error.obj is kind:
                raise InputError(f"{failure(rule.name, error)}; {_FOR_FIELDS}") from error
            raise failure(rule.name, error) from error


def check_filter(function: FunctionType, phenomenon: Phenomenon) -> None:
    """Refuses comparisons that are always false."""
    names, texts = function.__code__.co_names, _held_texts(phenomenon)
    for step, text in _compared_texts(function):
        if text in phenomenon.types and not ((names and text in texts) or "classify" in names):
            raise InputError(
                f"{place(function, step)}: a filter is given the event, not its type; "
                "to go by type, give a list of the types as the filter"
            )
    _refuse_wrong_case(function, texts)


def check_coder(function: FunctionType) -> None:
    """Refuses a comparison such as word.tag == "verb", which is always false."""
    compared, steps = list(_compared_texts(function)), list(instructions(function.__code__))
    texts, utterance = {text for _, text in compared}, function.__code__.co_varnames[:1]
    looks_back = any(step.argval in ("before", "previous") for step in steps)
    for owner, part, step in zip(steps, steps[1:], steps[2:], strict=False):
        spell = _SPELLING.get(part.argval) if part.opname in LOOKUPS else None
        # An utterance has a text too, which keeps its capitals.
        if not spell or (part.argval == "text" and (looks_back or owner.argval in utterance)):
            continue
        for text in (text for each, text in compared if each == step and spell(text) not in texts):
            raise InputError(
                f"{place(function, step)}: no word's {part.argval} is '{text}'; "
                f"write '{spell(text)}'"
            )


def warn_of_redefined(used: Iterable[Any], holder: str) -> None:
    """A notebook may define a function again. It is no error, since one may compare the two."""

    def function_in(value: Any) -> FunctionType | None:
        value = getattr(value, "function", value)  # as a coder keeps its own
        return value if isinstance(value, FunctionType) else None

    for old in filter(None, map(function_in, used)):
        new = function_in(old.__globals__.get(old.__qualname__))
        if new and new.__qualname__ == old.__qualname__ and new.__code__ != old.__code__:
            warnings.warn(
                f"{old.__name__} was defined again, but {holder} still uses the earlier one; "
                f"to use the new one, run the code that makes {holder} again",
                stacklevel=1,
            )


def fields_of(event: Any) -> dict[str, Any]:
    if is_dataclass(event):
        return {field.name: getattr(event, field.name) for field in fields(event)}
    return event._asdict() if hasattr(event, "_asdict") else {"event": event}


def _refuse_unknown_types(function: FunctionType, phenomenon: Phenomenon) -> None:
    for step, text in _compared_texts(function):
        if text not in phenomenon.types:
            error = unknown("event type", text, phenomenon.types)
            raise InputError(f"{place(function, step)}: {error}")


def _refuse_mistaken_texts(rule: Rule, phenomenon: Phenomenon) -> None:
    """A corpus may lack any text, so only one that surely stands for another is refused."""
    texts, first = _held_texts(phenomenon), rule.update.__code__.co_varnames[0]
    _refuse_wrong_case(rule.update, texts | set(phenomenon.types))
    if rule.reads_event:
        return
    steps = pairwise(instructions(rule.update.__code__))
    against_first = {
        step.offset for before, step in steps if before.argval == first and "_FAST" in before.opname
    }
    for step, text in _compared_texts(rule.update):
        if step.offset in against_first and text in texts and text not in phenomenon.types:
            raise InputError(
                f"{place(rule.update, step)}: '{text}' is no type, but a part of an event; "
                f"{_FOR_FIELDS}, and compare one of its fields"
            )


def _refuse_wrong_case(function: Callable[..., Any], texts: set[str]) -> None:
    spelt = {text.lower(): text for text in sorted(texts)}
    for step, text in _compared_texts(function):
        if text not in texts and (meant := spelt.get(text.lower())):
            how = "in lower case" if meant.islower() else "with its capitals, as the events have it"
            raise InputError(f"{place(function, step)}: write '{meant}' {how}")


def _refuse_randomness(function: FunctionType) -> None:
    outside = outside_values(function)
    for step in instructions(function.__code__):
        value = _loaded(step, outside)
        owner = getattr(value, "__self__", value)
        module = owner.__name__ if inspect.ismodule(owner) else type(owner).__module__
        if "random" in module.split(".") or (step.opname in LOOKUPS and step.argval == "random"):
            raise InputError(
                f"{place(function, step)}: these random numbers would ignore the seed; "
                "add a last parameter, luck, which is uniform from 0 to 1"
            )


def _refuse_replaced_arrays(function: Callable[..., Any], state: dict[str, Any]) -> None:
    for before, step in pairwise(instructions(function.__code__)):
        replaced = step.opname == "STORE_FAST" and not before.argrepr.endswith("=")
        if replaced and isinstance(state.get(step.argval), Array):
            raise InputError(
                f"{place(function, step)}: this makes a new {step.argval}, which would be lost; "
                f"change its cells, as in {step.argval}[i] = ..."
            )


def _held_texts(phenomenon: Phenomenon) -> set[str]:
    held = (each for _, event in phenomenon.perceivable for each in fields_of(event).values())
    items = (item for each in held for item in (each if isinstance(each, tuple) else [each]))
    return {item for item in items if isinstance(item, str)}


def _compared_texts(function: Callable[..., Any]) -> Iterator[tuple[dis.Instruction, str]]:
    """The fixed texts on the right of == or in."""
    outside = outside_values(function)
    for step, test in pairwise(instructions(function.__code__)):
        if test.opname in ("COMPARE_OP", "CONTAINS_OP"):
            value = step.argval if step.opname == "LOAD_CONST" else _loaded(step, outside)
            several = isinstance(value, tuple | list | set | frozenset | dict)
            values = [value] if test.opname == "COMPARE_OP" else value if several else []
            yield from ((step, text) for text in values if isinstance(text, str))


def _loaded(step: dis.Instruction, outside: dict[str, Any]) -> Any:
    return outside.get(step.argval) if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF") else None
