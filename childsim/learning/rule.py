"""What an update rule is, and the decorator that makes one from a plain function.

A rule's `update` takes the event's type, then the state, then (keyword-only) constants, and
returns the new state. A last constant named `luck` is a fresh uniform random number.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from types import FunctionType
from typing import Any, NamedTuple

from childsim.errors import InputError
from childsim.learning.inspection import name_of
from childsim.learning.settings import HUGE, Setting

# Settings by attribute, each one value or an array with a value for each infant. `intake` is how
# many events are expected to pass the filter.
Settings = Any
Numbers = Any  # a float, or an array with one for each infant
State = tuple[Numbers, ...]
Step = Callable[[Any, State, State, float], State]


class Reading(NamedTuple):
    """A competing antecedent, with the learner's confidence in it given the event."""

    category: str  # NP, N′ or N⁰
    with_property: bool
    weight: float


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    meaning: str
    update: Callable[..., Any]
    settings: tuple[Setting, ...]
    prepare: Callable[[Settings], tuple[State, State]]  # the first state, and the constants
    measures: Callable[[State, Settings], dict[str, Numbers]]
    corpus: str = "pearl-mis-2016"  # heard where the user names none
    readings: Callable[[str, State, Settings], list[Reading]] | None = None
    # How often the grown-up speaker's *one* includes a mentioned property; p_adult if None.
    speaks: Callable[[State, Settings], Numbers] | None = None
    adult: Mapping[str, float] = field(default_factory=dict)  # where not as in MEASURES
    # For a number of hypotheses that varies: `update` is a `Step`, and gets the type's number.
    packed: bool = False

    @cached_property
    def uses_luck(self) -> bool:
        return "luck" in inspect.signature(self.update).parameters

    def step(self, update: Callable[..., Any]) -> Step:
        """Gives `update`, plain or compiled, the one signature that both drivers call."""
        luck, single = self.uses_luck, self.update.__code__.co_argcount == 2
        if self.packed and luck:
            return lambda kind, state, fixed, luck: update(kind, state, fixed, luck)
        if self.packed:
            return lambda kind, state, fixed, _: update(kind, state, fixed)
        if single and luck:
            return lambda kind, state, fixed, luck: (update(kind, *state, *fixed, luck),)
        if single:
            return lambda kind, state, fixed, _: (update(kind, *state, *fixed),)
        if luck:
            return lambda kind, state, fixed, luck: update(kind, *state, *fixed, luck)
        return lambda kind, state, fixed, _: update(kind, *state, *fixed)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.update(*args, **kwargs)


def positional(function: Callable[..., Any]) -> FunctionType:
    """A copy that takes its keyword-only parameters in order, which is quicker in both drivers."""
    code = function.__code__
    code = code.replace(co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0)
    return FunctionType(code, function.__globals__, function.__name__, None, function.__closure__)


OWN_RULES: dict[str, Rule] = {}


def rule(
    function: Callable[..., Any] | None = None,
    *,
    measures: Callable[..., Mapping[str, Any]] | None = None,
) -> Any:
    """Makes a rule of your own from a plain function, and makes it known by its name.

        @childsim.rule
        def leaky(kind, p_nbar=0.5, p_incl=0.5, *, rate=0.01):
            ...
            return p_nbar, p_incl

    Parameters before the star are the state, with their priors; those after it are settings.
    Each p_... in the state is reported, and `p_adult` is their product. To report something else,
    give `measures`: a function from the state, as arrays, to a dict of named measures.
    """
    if function is None:
        return lambda function: rule(function, measures=measures)
    if not isinstance(function, FunctionType):
        raise InputError(f"a rule must be a plain function, not a {type(function).__name__}")
    name = name_of(function)
    state, constants = _parameters(function)
    beliefs = [each for each in state if each.startswith("p_")]
    if not beliefs and not measures:
        raise InputError(f"rule '{name}' reports nothing: name a belief p_..., or give measures=")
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

    OWN_RULES[name] = Rule(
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
    )
    return OWN_RULES[name]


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
        raise InputError(f"{where} needs the event's type and a belief, as in (kind, p_nbar=0.5)")
    return state, {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}
