"""What an update rule is.

A rule's `update` takes the event's type, then the state, then (keyword-only) constants, and
returns the new state. A last constant named `luck` is a fresh uniform random number.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import FunctionType
from typing import Any

from childsim.learning.own_code import Findable
from childsim.learning.settings import Setting

# Settings by attribute, each one value or an array with a value for each infant. `intake` is how
# many events are expected to pass the filter.
Settings = Any
Numbers = Any  # a float, or an array with one for each infant
State = tuple[Numbers, ...]
Step = Callable[[Any, State, State, float], State]


@dataclass(frozen=True, eq=False)
class Rule(Findable):
    name: str
    meaning: str
    update: Callable[..., Any]
    settings: tuple[Setting, ...]
    prepare: Callable[[Settings], tuple[State, State]]  # the first state, and the constants
    measures: Callable[[State, Settings], dict[str, Numbers]]
    corpus: str = ""  # heard where the user names none; by default the phenomenon's first
    readings: Callable[[str, State, Settings], list[Any]] | None = None  # for the page
    speaks: Callable[[State, Settings], Numbers] | None = None  # for the phenomenon's `grammar`
    # An adult's measures, where they aren't the phenomenon's: a number, or a setting's name.
    adult: Mapping[str, float | str] = field(default_factory=dict)
    note: str = ""  # what a reader of its results must know
    # For a number of hypotheses that varies: `update` is a `Step`, and gets the type's number.
    packed: bool = False

    @property
    def own(self) -> bool:
        """Whether it is a user's."""
        return not str(self.update.__module__).startswith("childsim.")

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
