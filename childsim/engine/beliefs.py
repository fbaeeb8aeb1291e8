"""The beliefs of some infants who share a learner, and the compiled driver that advances them."""

from collections.abc import Callable
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from childsim.engine import streams
from childsim.engine.compiled import lanes
from childsim.engine.compiled.compiler import compile_rule
from childsim.engine.compiled.kernel import COMMON, RARE, RARE_BELOW, SKIP
from childsim.engine.input import Dealt, Input
from childsim.errors import InputError
from childsim.learning.rule import Rule, State
from childsim.learning.theory import Theory

# Each run has its own copy of a rule, so the rule's code is read afresh once for every run.
_KERNELS: WeakKeyDictionary[Rule, Callable[..., None]] = WeakKeyDictionary()


class Beliefs:
    def __init__(self, theory: Theory, input: Input) -> None:
        self.theory, self.input, self.size = theory, input, len(input.infants)
        self.settings = input.environment.draw(theory.settings, input.generation, input.infants)
        self.settings.intake = input.expected_intake(theory.passes)
        first, self.constants = theory.rule.prepare(self.settings)
        self.states = len(first)
        self.table = lanes.table(self.states + len(self.constants), self.size, float, lanes.WIDTH)
        for row, values in enumerate((*first, *self.constants)):
            lanes.put(self.table, row, values)

    @property
    def state(self) -> State:
        return tuple(lanes.get(self.table, row, self.size) for row in range(self.states))

    @state.setter
    def state(self, state: State) -> None:
        for row, values in enumerate(state):
            lanes.put(self.table, row, values)

    def measures(self) -> dict[str, np.ndarray]:
        rule = self.theory.rule
        found = rule.measures(self.state, self.settings)
        for name, values in found.items():
            if not np.isfinite(values).all():
                raise InputError(
                    f"rule '{rule.name}' made {name} infinite or undefined; "
                    "look for a division by zero or an overflow"
                )
            if name.startswith("p_") and not -1e-9 <= np.min(values) <= np.max(values) <= 1 + 1e-9:
                raise InputError(f"rule '{rule.name}' took the probability {name} outside 0 to 1")
        return {name: np.zeros(self.size) + values for name, values in found.items()}

    def grammar(self) -> np.ndarray:
        """What each infant will speak from when grown up, a column for each."""
        environment = self.input.environment
        luck = environment.uniform(f"grammar {self.input.generation}", self.input.infants)
        assert environment.phenomenon.grammar  # the planner has checked
        rows = environment.phenomenon.grammar(self.theory.rule, self.state, self.settings, luck)
        return np.zeros(self.size) + np.array(np.broadcast_arrays(*rows, luck)[:-1])

    def taken_in(self) -> np.ndarray:
        """How many events have passed each infant's filter."""
        passed = (count for kind, count in self.input.heard().items() if kind in self.theory.passes)
        return sum(passed, np.zeros(self.size, np.int64))

    def learn(self, dealt: Dealt) -> None:
        blocks = len(self.table)
        if self.theory.rule.uses_luck:
            lanes.put(self._lucks, 0, streams.later(self.luck[0], dealt.first))
        self.kernel()(
            *dealt.perceived,
            self._ways,
            self.table.reshape(blocks, -1),
            self._lucks.reshape(blocks, -1),
            np.empty(lanes.LANES + 64, np.int64),
            lanes.table(1, 1, np.int8)[0, 0],
        )

    @cached_property
    def luck(self) -> np.ndarray:
        return self.input.stream("luck")

    @cached_property
    def _lucks(self) -> np.ndarray:
        table = lanes.table(2, self.size, np.uint32)
        lanes.put(table, 1, self.luck[1] if self.theory.rule.uses_luck else 0)
        return table

    def kernel(self) -> Callable[..., None]:
        rule, kinds = self.theory.rule, list(self.input.environment.phenomenon.types)
        if rule not in _KERNELS:
            _KERNELS[rule] = compile_rule(rule, kinds, self.states, len(self.constants))
        return _KERNELS[rule]

    @cached_property
    def _ways(self) -> np.ndarray:
        """How to sweep each type. This changes the speed, never the result."""
        input, rare = self.input, RARE_BELOW * self.input.events.sum(axis=0).mean()
        ways: list[Any] = []
        for kind in input.environment.phenomenon.types:
            if kind in self.theory.passes and kind in input.labels:
                way = RARE if np.mean(input.expected[kind]) < rare else COMMON
                ways.append((way, input.labels.index(kind)))
            else:
                ways.append((SKIP, 0))
        return np.array(ways, np.int64)
