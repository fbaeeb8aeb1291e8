"""Makes a rule from a user's plain function, and tries it for slips."""

import inspect
from collections.abc import Callable, Mapping
from math import prod
from numbers import Real
from types import FunctionType
from typing import Any

from childsim.errors import InputError
from childsim.learning.inspection import check_code, failure, name_of
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.rule import Numbers, Rule, Settings, State
from childsim.learning.settings import HUGE, Setting

_SUPPLIED = {"luck": 0.5, "intake": 1000.0}  # for a trial


def rule(
    function: Callable[..., Any] | None = None,
    *,
    measures: Callable[..., Mapping[str, Any]] | None = None,
) -> Any:
    """Makes a rule of your own from a plain function. Scenarios can ask for it by its name.

        @childsim.rule
        def leaky(kind, p_adult=0.5, *, rate=0.01):
            ...
            return p_adult

    Parameters before the star are the state, with their priors; those after it are settings.
    Each p_... in the state is reported, and `p_adult` is their product. To report something else,
    give `measures`: a function from the state, as arrays, to a dict of named measures.
    """
    if function is None:
        return lambda function: rule(function, measures=measures)
    made = make_rule(function, measures)
    vars(function)["childsim"] = made
    return made


def make_rule(
    function: Callable[..., Any], measures: Callable[..., Mapping[str, Any]] | None = None
) -> Rule:
    if not isinstance(function, FunctionType):
        raise InputError(f"a rule must be a plain function, not a {type(function).__name__}")
    name = name_of(function)
    state, constants = _parameters(function)
    beliefs = [each for each in state if each.startswith("p_")]
    if not beliefs and not measures:
        raise InputError(f"rule '{name}' reports nothing: name a belief p_..., or give measures=")
    multiplied = not measures and len(beliefs) > 1 and "p_adult" not in beliefs
    priors = {each: "prior_" + each.removeprefix("p_") for each in state}

    def setting(label: str, parameter: str, default: float, meaning: str) -> Setting:
        low, high = (0, 1) if parameter.startswith("p_") else (-HUGE, HUGE)
        return Setting(label, float(default), meaning, low, high)

    def prepare(settings: Settings) -> tuple[State, State]:
        first = tuple(getattr(settings, label) for label in priors.values())
        return first, tuple(getattr(settings, each) for each in constants)

    def report(values: State, settings: Settings) -> dict[str, Numbers]:
        if measures:
            return dict(measures(*values))
        reported = {
            each: value for each, value in zip(state, values, strict=True) if each in beliefs
        }
        return reported | {"p_adult": reported.get("p_adult", prod(reported.values()))}

    return Rule(
        name,
        (inspect.getdoc(function) or "a rule of your own").splitlines()[0],
        function,
        (
            *(setting(priors[k], k, v, f"{k} at the start") for k, v in state.items()),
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


def _parameters(function: Callable[..., Any]) -> tuple[dict[str, float], dict[str, float]]:
    """The state's and the constants' names, with their defaults."""
    where = f"rule '{function.__name__}'"
    parameters = list(inspect.signature(function).parameters.values())[1:]
    if parameters and parameters[-1].name == "luck" and function.__code__.co_kwonlyargcount:
        parameters.pop()
    for each in parameters:
        if each.name == "luck":
            raise InputError(f"{where}: luck must be the last parameter, after the *")
        supplied = each.name == "intake" and each.kind is each.KEYWORD_ONLY
        if not supplied and not isinstance(each.default, int | float):
            raise InputError(
                f"{where}: give {each.name} a number as default, as in {each.name}=0.5"
            )
    state = {p.name: p.default for p in parameters if p.kind is not p.KEYWORD_ONLY}
    if not state:
        raise InputError(f"{where} needs the event's type and a belief, as in (kind, p_adult=0.5)")
    return state, {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}


def try_out(rule: Rule, phenomenon: Phenomenon) -> None:
    """Reads a user's rule, and runs it once on each type."""
    check_code(rule.update, phenomenon.types)
    code = rule.update.__code__
    state = code.co_varnames[1 : code.co_argcount]
    constants = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]
    supplied = {name: value for name, value in _SUPPLIED.items() if name in constants}
    for kind in phenomenon.types:
        try:
            new = rule.update(kind, **supplied)
        except Exception as error:
            raise failure(rule.name, error) from error
        values = new if len(state) > 1 and isinstance(new, tuple) else (new,)
        if len(values) != len(state) or not all(isinstance(value, Real) for value in values):
            raise InputError(
                f"rule '{rule.name}' gave {new!r} for a {kind} event; "
                f"every branch must end with: return {', '.join(state)} (settings go after a *)"
            )
