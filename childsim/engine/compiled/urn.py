"""The sampler: each infant has an urn of outcomes, dealt with or without replacement.

The kernels count lanes with `while`, since numba's `range` knocks vector loops out of alignment.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy import int8, int32, uint32, uint64

from childsim.engine import streams
from childsim.engine.compiled import lanes
from childsim.engine.compiled.intrinsics import SPAN, start, step_down, swap
from childsim.engine.compiled.jit import inline, kernel
from childsim.engine.compiled.lanes import LANES

NOTHING = -1  # no event for this infant
FEW_LABELS = 100  # with more, the large urn is quicker
PLACE, KEY, SIZE, DUE = (row * LANES for row in range(4))  # where each row of a block starts
ENDLESS = 2**30  # the size of an urn that is drawn from with replacement

BYTES = types.int8[:, :, ::1]
OUTCOMES = (BYTES, types.int64[::1])
DEALING = {
    edge.bitwidth // 8: (
        *(*OUTCOMES, types.int32[:, ::1], edge[:, :, ::1], types.boolean, types.int64),
        *(BYTES, types.int8[:, ::1]),
    )
    for edge in (types.int16, types.int32)
}
NO_CHANGES = np.empty((0, 3), int8)
TALLYING = (*OUTCOMES, types.int32[:, :, ::1], types.uint8[:, ::1])
bits, later = inline(streams.bits), inline(streams.later)


class Outcomes(NamedTuple):
    labels: np.ndarray  # shaped (blocks, events, lanes)
    lengths: np.ndarray  # how many of each block's events are filled in


def upper_edges(weights: np.ndarray, *, replace: bool) -> np.ndarray:
    edges = np.cumsum(weights, axis=0)
    return np.rint(edges / np.where(edges[-1] > 0, edges[-1], 1) * ENDLESS) if replace else edges


class Urn:
    def __init__(self, stream: np.ndarray, *, replace: bool) -> None:
        self.infants, self.replace = stream.shape[1], replace
        self.table = lanes.table(4, self.infants, int32)
        lanes.put(self.table, PLACE // LANES, stream[0].view(int32))
        lanes.put(self.table, KEY // LANES, stream[1].view(int32))
        self.dealt, self._row = lanes.table(0, self.infants, int8), lanes.table(1, 1, int8)

    def fill(self, weights: np.ndarray) -> None:
        """A row for each outcome: whole counts, or with replacement, any weights."""
        edges = upper_edges(weights, replace=self.replace)
        lanes.put(self.table, SIZE // LANES, edges[-1])
        # The upper edge of each outcome but the last, whose row is room for the picks. A vector
        # holds twice as many where 16 bits are enough.
        size = np.int16 if edges.max() < 2**15 else int32
        self.edges = lanes.table(len(edges), self.infants, size, lanes.EDGES_WIDTH)
        for row, edge in enumerate(edges[:-1]):
            lanes.put(self.edges, row, edge)

    def left(self) -> np.ndarray:
        """How many of each outcome are still in each urn."""
        edges = [lanes.get(self.edges, row, self.infants) for row in range(self.edges.shape[1] - 1)]
        return np.diff(
            [*edges, lanes.get(self.table, SIZE // LANES, self.infants)], axis=0, prepend=0
        )

    def deal(self, due: np.ndarray) -> Outcomes:
        """Each infant's next `due` outcomes. The next deal writes over them."""
        return self._deal(due, self._room(due), self._row, NO_CHANGES)

    def alter(
        self, labels: np.ndarray, changes: np.ndarray, due: np.ndarray, *, keep: bool
    ) -> Outcomes | None:
        """Deals a cause for each label, and makes each change (cause, from, to) in place.

        The change from NOTHING to NOTHING loses the event, whatever its label. The causes are
        returned only if `keep`, since writing them out takes time.
        """
        causes = self._deal(due, self._room(due) if keep else self._row, labels, changes)
        return causes if keep else None

    def _room(self, due: np.ndarray) -> np.ndarray:
        if self.dealt.shape[1] < due.max():
            self.dealt = lanes.table(int(due.max()), self.infants, int8)
        return self.dealt

    def _deal(self, due: Any, room: Any, labels: Any, changes: Any) -> Outcomes:
        lanes.put(self.table, DUE // LANES, due)
        dealt, size = Outcomes(room, np.empty(len(self.table), np.int64)), self.edges.itemsize
        urn = self.table.reshape(len(self.table), -1), self.edges, self.replace
        kernel(_deal, DEALING[size], str(size))(
            *dealt, *urn, 2 ** (8 * size - 1) - 1, labels, changes
        )
        return dealt


def _deal(
    dealt: np.ndarray,
    lengths: np.ndarray,
    tables: np.ndarray,
    edges: np.ndarray,
    replace: bool,
    top: int,
    labels: np.ndarray,
    changes: np.ndarray,
) -> None:
    """`dealt` may be a single row, which each event then writes over."""
    last = edges.shape[1] - 1
    for block in range(len(tables)):
        urn, picks, fewest, most = tables[block], edges[block, last], ENDLESS, 1
        for i in range(LANES):
            fewest, most = min(fewest, urn[DUE + i]), max(most, urn[DUE + i])
        lengths[block] = most
        for event in range(most):
            outcomes = dealt[block, event] if dealt.size > LANES else dealt[0, 0]
            _pick(urn, event, replace, picks)
            if event >= fewest:
                _rest_idle(urn, int32(event), int32(top), picks)
            _pass_edges(picks, edges[block], outcomes, replace)
            if event >= fewest:
                _mark_idle(urn, int32(event), outcomes)
            if len(changes):
                swap(start(labels[block, event]), start(outcomes), start(changes), len(changes))
        for i in range(LANES):
            urn[PLACE + i] = later(uint32(urn[PLACE + i]), urn[DUE + i])
            urn[SIZE + i] -= 0 if replace else urn[DUE + i]


@inline
def _pick(urn: np.ndarray, event: int, replace: bool, picks: np.ndarray) -> None:
    """Each lane picks one of the balls left in its urn."""
    i = 0
    while i < LANES:
        random = bits(later(uint32(urn[PLACE + i]), event), uint32(urn[KEY + i]))
        if replace:
            picks[i] = random >> uint32(2)
        else:
            picks[i] = (uint64(random) * uint64(uint32(urn[SIZE + i] - event))) >> uint64(32)
        i += 1


@inline
def _idle(urn: np.ndarray, event: int32, lane: int) -> int32:
    """All ones for a lane with no more events due, and otherwise zero."""
    return int32(int32(urn[DUE + lane] - event - 1) >> 31)


@inline
def _rest_idle(urn: np.ndarray, event: int32, top: int32, picks: np.ndarray) -> None:
    """A pick above every edge takes no ball."""
    i = 0
    while i < LANES:
        picks[i] = (picks[i] | _idle(urn, event, i)) & top
        i += 1


@inline
def _mark_idle(urn: np.ndarray, event: int32, outcomes: np.ndarray) -> None:
    i = 0
    while i < LANES:
        outcomes[i] |= _idle(urn, event, i)  # which makes it NOTHING
        i += 1


@inline
def _pass_edges(picks: np.ndarray, edges: np.ndarray, outcomes: np.ndarray, replace: bool) -> None:
    """A pick below an edge is an earlier outcome, and unless replaced, leaves one ball fewer."""
    for first in range(0, LANES, SPAN):
        spans = start(outcomes[first:]), start(picks[first:]), start(edges[0, first:])
        if replace:
            step_down(spans[0], spans[1], spans[2], len(edges) - 1, False)
        else:
            step_down(spans[0], spans[1], spans[2], len(edges) - 1, True)


class OutcomeTally:
    """How many of each outcome each infant has been dealt."""

    def __init__(self, outcomes: int, infants: int) -> None:
        self.table, self.infants = lanes.table(outcomes, infants, int32), infants
        self.table[:] = 0

    @property
    def counts(self) -> np.ndarray:
        return np.hstack(list(self.table))[:, : self.infants]

    def add(self, dealt: Outcomes) -> None:
        recent = lanes.table(self.table.shape[1], LANES, np.uint8)[0]
        kernel(_tally, TALLYING)(*dealt, self.table, recent)


def _tally(dealt: np.ndarray, lengths: np.ndarray, tally: np.ndarray, recent: np.ndarray) -> None:
    # Counting in bytes, up to 255 at a time, is four times as quick.
    for block in range(len(dealt)):
        for first in range(0, lengths[block], 255):
            recent[:] = 0
            for event in range(first, min(first + 255, lengths[block])):
                for outcome in range(len(recent)):
                    outcomes, counts, i = dealt[block, event], recent[outcome], 0
                    while i < LANES:
                        counts[i] += outcomes[i] == int8(outcome)
                        i += 1
            for outcome in range(len(recent)):
                for i in range(LANES):
                    tally[block, outcome, i] += recent[outcome, i]
