"""The compiled loop for a middling state and few types: 64 infants' next events, type by type.

A rule that is given the same event many times running takes the same branches each time, and the
processor then guesses them right.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import int64, uint64

from childsim.engine.compiled.each_infant import OneByOne
from childsim.engine.compiled.intrinsics import attempt, start
from childsim.engine.compiled.jit import kernel
from childsim.engine.compiled.kernel import luck
from childsim.engine.compiled.lanes import LANES
from childsim.engine.compiled.spans import WORD, as_bits, read_word
from childsim.engine.compiled.urn import OUTCOMES, Outcomes, later

step: Any  # these differ from rule to rule: see sorting_kernel
event_at: Any


def sorting_kernel(fingerprint: str, names: Callable[[], dict[str, Any]]) -> Callable[..., None]:
    cells, numbers = types.float64[:, ::1], types.uint32[:, ::1]
    given = (*OUTCOMES, types.int32[::1], types.int64[:, ::1], numbers)
    return kernel(
        _learn_sorted, (*given, cells, cells, numbers, types.int8[::1]), fingerprint, names
    )


class SortedByType(OneByOne):
    def learn_sorted(self, compiled: Any, dealt: Outcomes, rows: Any, lucks: Any) -> np.ndarray:
        """Returns the infants on whom the rule raised, who are left as they were."""
        self._before[:], unsure = self.table, np.zeros(len(self.table), np.int8)
        given = *dealt, rows, compiled.events.words, compiled.positions
        compiled.kernel(*given, self.table, self.constants, lucks, unsure)
        failed = np.flatnonzero(unsure)
        self.table[failed] = self._before[failed]
        return failed

    @cached_property
    def _before(self) -> np.ndarray:
        return np.empty_like(self.table)


def _learn_sorted(
    dealt: Any, lengths: Any, rows: Any, events: Any, positions: Any, states: Any, constants: Any,
    lucks: Any, unsure: Any,
) -> None:  # fmt: skip
    """`rows` has each label's row of `events`, or -1. Sets of infants are a bit for each."""
    for first in range(0, len(states), WORD):
        block, offset = first // LANES, first % LANES
        running = ~uint64(0) >> uint64(max(first + WORD - len(states), 0))
        for number in range(lengths[block]):
            labels, left = start(dealt[block, number]), running
            while left:
                label = labels[offset + int64(trailing_zeros(left))]
                alike = as_bits(read_word(labels, offset) == label) & left
                left ^= alike
                if rows[label] < 0:
                    continue
                event = event_at(start(events), rows[label])  # noqa: F821
                while alike:
                    lane = trailing_zeros(alike)
                    infant, alike = uint64(first) + lane, alike & (alike - uint64(1))
                    own = start(states[infant])
                    fixed = start(constants[infant if len(constants) > 1 else uint64(0)])
                    chance = luck(later(lucks[0, infant], number), lucks[1, infant])
                    if not attempt(step, (event, own, fixed, positions, chance)):  # noqa: F821
                        unsure[infant], running = 1, running ^ (uint64(1) << lane)
