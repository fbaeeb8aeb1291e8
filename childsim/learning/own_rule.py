"""Makes a rule from a user's plain function, whose parameters are its state and its settings."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from math import prod
from types import FunctionType
from typing import Any

import numpy as np

from childsim.errors import InputError
from childsim.learning.arrays import Array, Cells
from childsim.learning.inspection import (
    failure,
    name_of,
)
from childsim.learning.rule import Numbers, Rule, Settings, State
from childsim.learning.settings import HUGE, Setting

Measures = Callable[..., Mapping[str, Any]]
Score = Callable[..., float]


def rule(
    function: Callable[..., Any] | None = None,
    *,
    measures: Measures | None = None,
    score: Score | None = None,
) -> Any:
    """Makes a rule of your own from a plain function. Scenarios can ask for it by its name.

        @childsim.rule
        def leaky(kind, p_adult=0.5, *, rate=0.01):
            ...
            return p_adult

    Parameters before the star are the state, with their priors; those after it are settings.
    Each p_... in the state is reported, and `p_adult` is their product. To report something else,
    give `measures`: a function from the state to a dict of named measures. `score` takes one of
    the phenomenon's test items and the state, and makes each item a measure.
    """
    if function is None:
        return lambda function: rule(function, measures=measures, score=score)
    made = make_rule(function, measures, score)
    vars(function)["childsim"] = made
    return made


def make_rule(
    function: Callable[..., Any], measures: Measures | None = None, score: Score | None = None
) -> Rule:
    if not isinstance(function, FunctionType):
        raise InputError(f"a rule must be a plain function, not a {type(function).__name__}")
    name = name_of(function)
    state, constants = parameters_of(function)
    arrays = {each: value for each, value in state.items() if isinstance(value, Array)}
    beliefs = [each for each in state if each.startswith("p_") and each not in arrays]
    if not (beliefs or measures or score):
        raise InputError(
            f"rule '{name}' reports nothing: name a belief p_..., or give measures= or score="
        )
    multiplied = not measures and len(beliefs) > 1 and "p_adult" not in beliefs
    starts = state | {each: array.start for each, array in arrays.items()}
    priors = {k: "prior_" + k.removeprefix("p_") for k, v in starts.items() if not np.ndim(v)}

    def setting(label: str, parameter: str, default: Any, meaning: str) -> Setting:
        low, high = (0, 1) if parameter.startswith("p_") else (-HUGE, HUGE)
        return Setting(label, float(default), meaning, low, high)

    def prepare(settings: Settings) -> tuple[State, State]:
        first = state | {each: getattr(settings, label) for each, label in priors.items()}
        for each in arrays.keys() & priors.keys():
            axes = arrays[each].axes
            first[each] = Array(*axes, start=np.reshape(first[each], (*[1] * len(axes), -1)))
        return tuple(first.values()), tuple(getattr(settings, each) for each in constants)

    def report(values: State, settings: Settings) -> dict[str, Numbers]:
        found = {k: value for k, value in zip(state, values, strict=True) if k in beliefs}
        if found:
            found["p_adult"] = found.get("p_adult", prod(found.values()))
        try:
            if measures:
                found = _each_infant(
                    measures, _asked_for(measures, state, values), settings, at_once=not arrays
                )
            if score:
                own = _asked_for(score, state, values, after=1)
                found |= _each_infant(score, own, settings, items=settings.test_items)
        except Exception as error:
            raise failure(name, error) from error
        if not found:
            raise InputError(f"rule '{name}' reports nothing, as the phenomenon has no test_items")
        return found

    return Rule(
        name,
        (inspect.getdoc(function) or "a rule of your own").splitlines()[0],
        function,
        (
            *(setting(label, k, starts[k], f"{k} at the start") for k, label in priors.items()),
            *(
                setting(k, k, v, f"a setting of {name}")
                for k, v in constants.items()
                if k != "intake"
            ),
        ),
        prepare,
        report,
        note=f"p_adult is {' × '.join(beliefs)}." if multiplied else "",
    )


def _asked_for(function: Any, names: Iterable[str], values: State, after: int = 0) -> State:
    """The parts of the state that a function names, in its order. With other names, all of it."""
    code, state = getattr(function, "__code__", None), dict(zip(names, values, strict=True))
    named = code.co_varnames[after : code.co_argcount] if code else ()
    by_name = code and named and not code.co_flags & inspect.CO_VARARGS and {*named} <= state.keys()
    return tuple(state[name] for name in named) if by_name else values


def _each_infant(
    function: Callable[..., Any],
    state: State,
    settings: Settings,
    *,
    items: Mapping[str, Any] | None = None,
    at_once: bool = False,
) -> dict[str, Numbers]:
    """Calls a user's measures or score, with any settings that it names after a star."""
    code = getattr(function, "__code__", None)
    names = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount] if code else ()
    given = {name: getattr(settings, name) for name in names if hasattr(settings, name)}

    def measured(values: Any, given: dict[str, Any]) -> dict[str, Any]:
        if items is None:
            return dict(function(*values, **given))
        return {name: function(item, *values, **given) for name, item in items.items()}

    if at_once:
        return measured(state, given)
    several = np.ndim(state[0]) > len(getattr(state[0], "labels", ()))
    found = []
    for infant in range(state[0].shape[-1]) if several else [None]:
        own = [_own(value, infant) for value in state]
        found.append(measured(own, {name: _own(value, infant) for name, value in given.items()}))
    if empty := [name for name, value in found[0].items() if value is None]:
        raise InputError(f"{name_of(function)} gave nothing for {empty[0]}; is its return missing?")
    columns = {name: np.array([float(each[name]) for each in found]) for name in found[0]}
    return columns if several else {name: values[0] for name, values in columns.items()}


def _own(value: Any, infant: int | None) -> Any:
    """One infant's, in a form that a measure can't change."""
    if not isinstance(value, Cells):
        return float(value[infant] if np.ndim(value) else value)
    own = np.ascontiguousarray(value if infant is None else np.asarray(value)[..., infant])
    cells = Cells.of(own, value.labels)
    cells.flags.writeable = False
    return cells


def parameters_of(function: Callable[..., Any]) -> tuple[dict[str, Any], dict[str, float]]:
    """The state's and the constants' names, with their defaults."""
    where = f"rule '{function.__name__}'"
    parameters = list(inspect.signature(function).parameters.values())[1:]
    if parameters and parameters[-1].name == "luck" and function.__code__.co_kwonlyargcount:
        parameters.pop()
    for each in parameters:
        if each.name == "luck":
            raise InputError(f"{where}: luck must be the last parameter, after the *")
        supplied = each.name == "intake" and each.kind is each.KEYWORD_ONLY
        array = isinstance(each.default, Array | np.ndarray) and each.kind is not each.KEYWORD_ONLY
        if not (supplied or array) and not isinstance(each.default, int | float):
            raise InputError(
                f"{where}: give {each.name} a number as default, as in {each.name}=0.5"
            )
    state = {p.name: p.default for p in parameters if p.kind is not p.KEYWORD_ONLY}
    state |= {k: Array(*v.shape, start=v) for k, v in state.items() if isinstance(v, np.ndarray)}
    if not state:
        raise InputError(
            f"{where} needs the event's type and a belief, as in (kind, p_adult=0.5); "
            "if it is a filter, pair it with a rule, as in childsim.Learner(filter=..., rule=...)"
        )
    return state, {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}
