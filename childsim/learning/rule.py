"""What an update rule is.

A rule's `update` takes the event's type, then the state, then (keyword-only) constants. It changes
the state's arrays in place, and returns its numbers. A first parameter named `event` is the event
itself, and a last constant named `luck` is a fresh uniform random number.
"""

import inspect
import reprlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from types import FunctionType
from typing import Any

from childsim.errors import InputError
from childsim.learning.arrays import Cells
from childsim.learning.inspection import LOOKUPS, functions, instructions
from childsim.learning.own_code import Findable
from childsim.learning.settings import Setting

# Settings by attribute, each one value or an array with a value for each infant. `intake` is how
# many events are expected to pass the filter, and `test_items` are the phenomenon's.
Settings = Any
Numbers = Any  # a float, or an array with one for each infant
State = tuple[Numbers, ...]  # an item may be an array too, whose last axis is then the infants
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

    @property
    def own(self) -> bool:
        """Whether it is a user's."""
        return not str(self.update.__module__).startswith("childsim.")

    @cached_property
    def uses_luck(self) -> bool:
        return "luck" in inspect.signature(self.update).parameters

    @cached_property
    def reads_event(self) -> bool:
        """An `event` that the rule only compares, and never looks inside, is its type."""
        return self.update.__code__.co_varnames[0] == "event" and any(
            step.opname in LOOKUPS and not hasattr(str, step.argval)
            for function in functions(self.update)
            for before, step in pairwise(instructions(function.__code__))
            if "_FAST" in before.opname or before.argval == "event"
        )

    def step(self, first: State) -> Step:
        """The rule as Python runs it, on one infant whose state is like `first`."""
        update = positional(self.update)
        numbers = [n for n, value in enumerate(first) if not isinstance(value, Cells)]

        plain: Step = (
            (lambda given, state, constants, luck: update(given, *state, *constants, luck))
            if self.uses_luck
            else (lambda given, state, constants, _: update(given, *state, *constants))
        )

        def checked(given: Any, state: State, constants: State, luck: float) -> State:
            new, after = plain(given, state, constants, luck), list(state)
            values = (new,) if len(numbers) == 1 else () if new is None else new
            try:
                for number, value in zip(numbers, values, strict=True):
                    after[number] = float(value + 0)  # which refuses a text
            except (TypeError, ValueError, OverflowError):
                raise self._wrong_return(new, given, numbers) from None
            return tuple(after)

        returns_whole_state = len(numbers) == len(first) > 1
        return plain if returns_whole_state and not self.own else checked

    def _wrong_return(self, new: Any, given: Any, numbers: list[int]) -> InputError:
        code = self.update.__code__
        names = ", ".join(code.co_varnames[1 + number] for number in numbers)
        wanted = f"every branch must end with: return {names} (settings go after a *)"
        return InputError(
            f"rule '{self.name}' ({Path(code.co_filename).name}, line {code.co_firstlineno}) gave "
            f"{' '.join(reprlib.repr(new).split())} for {reprlib.repr(given)}; "
            + (wanted if names else "change its arrays in place, and return nothing")
        )

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.update(*args, **kwargs)


def positional(function: Callable[..., Any]) -> FunctionType:
    """A copy that takes its keyword-only parameters in order, which is quicker in both drivers."""
    code = function.__code__
    code = code.replace(co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0)
    return FunctionType(code, function.__globals__, function.__name__, None, function.__closure__)
