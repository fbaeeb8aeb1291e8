"""The beliefs of some infants who share a learner, and the compiled driver that advances them."""

from functools import cached_property
from itertools import chain
from math import prod
from types import SimpleNamespace
from typing import Any

import numpy as np

from childsim.engine import streams
from childsim.engine.compiled.compiler import CompiledRule, compile_rule, has_wordings, store_for
from childsim.engine.compiled.each_infant import by_infant
from childsim.engine.compiled.kernel import COMMON, RARE, RARE_BELOW, SKIP, InLanes
from childsim.engine.compiled.sorted_events import SortedByType
from childsim.engine.environment import Environment
from childsim.engine.input import Dealt, Input
from childsim.engine.noise import MISTAKEN
from childsim.errors import InputError
from childsim.learning.inspection import failure
from childsim.learning.layout import Layout
from childsim.learning.rule import State, Step
from childsim.learning.theory import Theory

MAX_CELLS_AT_ONCE = 2**27  # a gigabyte, which only a Model can ask for


def footprint(theory: Theory, environment: Environment) -> int | None:
    """The numbers that each infant needs. None if so few that infants lie side by side."""
    settings = environment.draw(theory.settings, 1, np.arange(1))
    settings.intake, phenomenon = 1.0, environment.phenomenon
    state, fixed = (Layout(each, phenomenon.vocabulary) for each in theory.rule.prepare(settings))
    return None if store_for(theory.rule, phenomenon, state) is InLanes else state.size + fixed.size


class Beliefs:
    def __init__(self, theory: Theory, input: Input) -> None:
        self.theory, self.input, self.size = theory, input, len(input.infants)
        self.phenomenon = phenomenon = input.environment.phenomenon
        self.has_wordings = has_wordings(theory.rule, phenomenon)
        passes = np.fromiter(map(theory.passing.__contains__, phenomenon.types), bool)
        self.passing = np.append(passes, False)[input.kinds]  # for each label, and lastly NOTHING
        self._kinds = np.where(self.passing, input.kinds, -1)
        self.settings = input.environment.draw(theory.settings, input.generation, input.infants)
        self.settings.intake = input.expected_intake(passes)
        self.settings.test_items = phenomenon.test_items
        first, constants = theory.rule.prepare(self.settings)
        self.layout, self._fixed = (Layout(v, phenomenon.vocabulary) for v in (first, constants))
        if self.size * self.layout.size > MAX_CELLS_AT_ONCE:
            raise InputError(
                f"a model holds at most {MAX_CELLS_AT_ONCE // self.layout.size:,} infants who each "
                f"keep {self.layout.size:,} numbers; childsim.run takes more"
            )
        self._constants = self._fixed.flat(constants)
        store = store_for(theory.rule, phenomenon, self.layout)
        self._store = store(self.layout.flat(first), self._constants, self.size)

    @property
    def state(self) -> State:
        return self.layout.values(self._store.cells)

    def states(self) -> list[State]:
        """A copy of each infant's own."""
        if not self.layout.has_arrays:
            return list(map(tuple, self._store.cells.T.tolist()))
        return [self.layout.values(own.copy()) for own in self._store.cells.T]

    def set_states(self, states: list[State]) -> None:
        try:
            if self.layout.has_arrays:
                items = zip(zip(*states, strict=True), self.layout.slots, strict=True)
                rows = [np.array(x, float).reshape(self.size, prod(s.shape)) for x, s in items]
                self._store.cells = np.hstack(rows).T
            else:
                cells = np.fromiter(chain.from_iterable(states), float)
                self._store.cells = cells.reshape(self.size, self.layout.size).T
        except (TypeError, ValueError):
            raise InputError(f"an infant's state must be {self.layout.size} numbers") from None

    def constants_of(self, row: int) -> State:
        own = self._constants[:, min(row, self._constants.shape[1] - 1)]
        own.flags.writeable = False
        return self._fixed.values(own)

    @cached_property
    def step(self) -> Step:
        return self.theory.rule.step(self.layout.values(np.empty(self.layout.size)))

    def measures(self, rows: np.ndarray | None = None) -> dict[str, np.ndarray]:
        """Of all the infants, or of those in some rows."""
        rule, cells, settings = self.theory.rule, self._store.cells, vars(self.settings)
        if rows is not None and len(rows) < self.size:
            if not len(rows):
                return {name: values[:0] for name, values in self.measures(np.arange(1)).items()}
            cells = cells[:, rows]
            settings = {k: v[rows] if isinstance(v, np.ndarray) else v for k, v in settings.items()}
        found = rule.measures(self.layout.values(cells), SimpleNamespace(**settings))
        found = self.phenomenon.with_contrasts(found)
        table = np.empty((len(found), cells.shape[1]))
        for row, values in zip(table, found.values(), strict=True):
            row[:] = values
        table += 0.0  # no measure is -0.0
        ends = zip(found, table.min(axis=1).tolist(), table.max(axis=1).tolist(), strict=True)
        for name, low, high in ends:
            if not -np.inf < low <= high < np.inf:
                raise InputError(
                    f"rule '{rule.name}' made {name} infinite or undefined; "
                    "look for a division by zero or an overflow"
                )
            if name.startswith("p_") and not -1e-9 <= low <= high <= 1 + 1e-9:
                raise InputError(f"rule '{rule.name}' took the probability {name} outside 0 to 1")
        return dict(zip(found, table, strict=True))

    def grammar(self) -> np.ndarray:
        """What each infant will speak from when grown up, a column for each."""
        luck = self.input.environment.uniform(
            f"grammar {self.input.generation}", self.input.infants
        )
        assert self.phenomenon.grammar  # the planner has checked
        rows = self.phenomenon.grammar(self.theory.rule, self.state, self.settings, luck)
        return np.zeros(self.size) + np.array(np.broadcast_arrays(*rows, luck)[:-1])

    def taken_in(self) -> np.ndarray:
        """How many events have passed each infant's filter."""
        return self.input.heard().sum(axis=0, where=self.passing[:-1, None])

    @cached_property
    def compiled(self) -> CompiledRule:
        # Only lanes have a kernel for each case, so the other loops are prepared just once.
        alike = isinstance(self._store, InLanes) and self._constants.shape[1] == 1
        return compile_rule(self.theory.rule, self.phenomenon, self.layout, self._fixed, alike)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "compiled"}

    def learn(self, dealt: Dealt) -> None:
        lucks = np.zeros((2, self.size), np.uint32)
        if self.theory.rule.uses_luck:
            place, lucks[1] = self.input.stream("luck")
            lucks[0] = streams.later(place, dealt.first.astype(np.uint32))
        if isinstance(self._store, InLanes):
            unsure = self._store.learn(self.compiled.kernel, dealt.perceived, self._ways, lucks)
        elif isinstance(self._store, SortedByType):
            unsure = self._store.learn_sorted(self.compiled, dealt.perceived, self._kinds, lucks)
        else:
            unsure = self._store.learn(self.compiled, self._given(dealt), lucks)
        if len(unsure):
            self._learn_in_python(dealt, unsure)

    def _learn_in_python(self, dealt: Dealt, rows: np.ndarray) -> None:
        """For the infants on whom compiled code raised: Python's own answer, or its error."""
        rule, cells, given = self.theory.rule, self._store.cells, self._given(dealt)
        events = self.phenomenon.repertoire if rule.reads_event else list(self.phenomenon.types)
        lucks = self.input.chance("luck", dealt, given.shape[1])
        for row in rows:
            state, constants = self.layout.values(cells[:, row]), self.constants_of(row)
            try:
                for event, luck in zip(given[row].tolist(), lucks[row].tolist(), strict=True):
                    if event >= 0:
                        state = self.step(events[event], state, constants, luck)
            except Exception as error:
                raise failure(rule.name, error) from error
            cells[:, row] = self.layout.flat(state)[:, 0]
        self._store.cells = cells

    def _given(self, dealt: Dealt) -> np.ndarray:
        """A row for each infant: the number of each event or type that its rule is given, or -1."""
        phenomenon, given = self.phenomenon, by_infant(dealt.perceived, self._kinds, self.size)
        if not self.has_wordings:
            return given
        events = self.input.said(dealt)
        if dealt.lapses is not None:
            later = (np.r_[self.input.lapses.possible, 0] == MISTAKEN) * phenomenon.wordings.sum()
            events += by_infant(dealt.lapses, later.astype(np.int32), self.size)
        return np.where(given < 0, given, events)

    @cached_property
    def _ways(self) -> np.ndarray:
        """How to sweep each type, and its label. This changes the speed, never the result."""
        expected, events = self.input.expected.rows, self.input.events
        rare = (
            expected.sum(axis=1) / expected.shape[1] < RARE_BELOW * events.sum() / events.shape[1]
        )
        ways = [(SKIP, 0)] * len(self.phenomenon.types)
        for label, kind in enumerate(self._kinds.tolist()):
            if kind >= 0:
                ways[kind] = RARE if rare[kind] else COMMON, label
        return np.array(ways, np.int64)
