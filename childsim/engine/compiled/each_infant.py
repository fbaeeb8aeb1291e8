"""The compiled loop for a rule that doesn't fit in lanes: one infant's events, then the next's."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types

from childsim.engine.compiled.intrinsics import attempt, start
from childsim.engine.compiled.jit import kernel
from childsim.engine.compiled.kernel import luck
from childsim.engine.compiled.lanes import LANES
from childsim.engine.compiled.urn import OUTCOMES, Outcomes, later

TILE = 32  # events turned at once, few enough to stay in the nearest cache
ROWS = types.int32[:, ::1]
LUCKS = (types.uint32[:, ::1], types.int64[::1], types.float64[:, ::1])
step: Any  # these differ from rule to rule: see infant_kernel
event_at: Any


def infant_kernel(fingerprint: str, names: Callable[[], dict[str, Any]]) -> Callable[..., None]:
    cells, numbers = types.float64[:, ::1], types.uint32[:, ::1]
    signature = (ROWS, types.int64[:, ::1], numbers, cells, cells, numbers, types.int8[::1], cells)
    return kernel(_learn_each, signature, fingerprint, names)


class OneByOne:
    """Some infants' cells, with each infant's lying together."""

    def __init__(self, state: np.ndarray, constants: np.ndarray, infants: int) -> None:
        self.table, self.constants = (
            np.empty((infants, len(state))),
            np.array(constants.T, order="C"),
        )
        self.cells = state

    @property
    def cells(self) -> np.ndarray:
        return self.table.T

    @cells.setter
    def cells(self, cells: np.ndarray) -> None:
        self.table[:] = cells.T

    def learn(self, compiled: Any, rows: np.ndarray, lucks: np.ndarray) -> np.ndarray:
        """Returns the infants on whom the rule raised, who are left as they were."""
        unsure, spare = np.zeros(len(rows), np.int8), np.empty_like(self.table[:1])
        given = rows, compiled.events.words, compiled.positions
        compiled.kernel(*given, self.table, self.constants, lucks, unsure, spare)
        return np.flatnonzero(unsure)


def _learn_each(
    rows: Any, events: Any, positions: Any, states: Any, constants: Any, lucks: Any, unsure: Any,
    spare: Any,
) -> None:  # fmt: skip
    """`rows` has each infant's events, as rows of `events`, or -1 for one that isn't taken in."""
    for infant in range(len(rows)):
        own, fixed = start(states[infant]), start(constants[min(infant, len(constants) - 1)])
        for cell in range(states.shape[1]):
            spare[0, cell] = own[cell]
        heard, place, key = start(rows[infant]), lucks[0, infant], lucks[1, infant]
        for number in range(rows.shape[1]):
            if heard[number] >= 0:
                event = event_at(start(events), heard[number])  # noqa: F821
                chance = luck(later(place, number), key)
                if not attempt(step, (event, own, fixed, positions, chance)):  # noqa: F821
                    unsure[infant] = 1
                    break
        for cell in range(states.shape[1] if unsure[infant] else 0):
            own[cell] = spare[0, cell]


def by_infant(dealt: Outcomes, values: np.ndarray, infants: int) -> np.ndarray:
    """A row for each infant, with `values[label]` for each of its events. NOTHING's is the last."""
    if dealt.labels.dtype != np.int8:  # a large urn's, which lie infant by infant already
        labels = dealt.labels.transpose(0, 2, 1).reshape(-1, dealt.labels.shape[1])
        return np.ascontiguousarray(values[labels[:infants]])
    if (events := max(dealt.lengths.tolist())) == 1:  # as when the agents step
        return values.take(dealt.labels[:, 0].reshape(-1, 1)[:infants])
    rows = np.empty((infants, events), np.int32)
    by_byte = np.full(256, values[-1], np.int32)
    by_byte[: len(values)] = values
    kernel(_turn, (*OUTCOMES, types.int32[::1], ROWS))(*dealt, by_byte, rows)
    return rows


def _turn(dealt: Any, lengths: Any, values: Any, rows: Any) -> None:
    for block in range(len(dealt)):
        for first in range(0, rows.shape[1], TILE):
            labels, count = start(dealt[block, first]), min(TILE, lengths[block] - first)
            for lane in range(min(LANES, len(rows) - block * LANES)):
                row = start(rows[block * LANES + lane, first:])
                if count == TILE:
                    for event in range(TILE):
                        row[event] = values[np.uint8(labels[event * LANES + lane])]
                else:
                    for event in range(min(TILE, rows.shape[1] - first)):
                        label = labels[event * LANES + lane] if event < count else -1
                        row[event] = values[np.uint8(label)]


def lucks_of(stream: np.ndarray, first: np.ndarray, events: int) -> np.ndarray:
    """A row for each infant: its uniform numbers for some events, from its `first` on."""
    rows = np.empty((stream.shape[1], events))
    kernel(_fill_lucks, LUCKS)(stream, first, rows)
    return rows


def _fill_lucks(stream: Any, first: Any, rows: Any) -> None:
    for infant in range(len(rows)):
        place = later(stream[0, infant], first[min(infant, len(first) - 1)])
        for event in range(rows.shape[1]):
            rows[infant, event] = luck(later(place, event), stream[1, infant])
