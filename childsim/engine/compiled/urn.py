"""The sampler: each infant has an urn of outcomes, dealt with or without replacement.

The balls lie in order of outcome, and an outcome's edge is how many lie up to its last. A pick
below an edge is that outcome or an earlier one, and unless it is replaced, lowers the edge by one.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy import int8, int32, uint32, uint64

from childsim.engine import streams
from childsim.engine.compiled import lanes
from childsim.engine.compiled.intrinsics import not_unrolled, start
from childsim.engine.compiled.jit import inline, kernel
from childsim.engine.compiled.lanes import EDGES_WIDTH, LANES
from childsim.engine.compiled.spans import SPAN, like, read, where, write
from childsim.engine.sums import running_sums

NOTHING = -1  # no event for this infant
FEW_LABELS = 100  # with more, the large urn is quicker
PLACE, KEY, SIZE, DUE = (row * LANES for row in range(4))  # where each row of a block starts
ENDLESS = 2**30  # the size of an urn that is drawn from with replacement

BYTES = types.int8[:, :, ::1]
OUTCOMES = (BYTES, types.int64[::1])
NO_LABELS, NO_CHANGES = np.empty((0, 0, LANES), int8), np.empty((0, 3 * SPAN), int8)
TALLYING = (*OUTCOMES, types.int32[:, :, ::1], types.uint8[:, ::1])
REPLACE: bool  # these differ from urn to urn: see _dealer
ALTERS: bool
TOP: int
bits, later = inline(streams.bits), inline(streams.later)


class Outcomes(NamedTuple):
    labels: np.ndarray  # shaped (blocks, events, lanes)
    lengths: np.ndarray  # how many of each block's events are filled in


def upper_edges(weights: np.ndarray, *, replace: bool) -> np.ndarray:
    edges = running_sums(weights)
    return np.rint(edges / np.where(edges[-1] > 0, edges[-1], 1) * ENDLESS) if replace else edges


def as_spans(changes: np.ndarray) -> np.ndarray:
    """Each change is (cause, from, to). One from NOTHING loses the event, whatever its label."""
    spans = lanes.table(len(changes), 1, int8, 3 * SPAN)[0]
    spans[:] = changes.repeat(SPAN, axis=1)
    return spans


class Urn:
    def __init__(self, stream: np.ndarray, *, replace: bool) -> None:
        self.infants, self.replace = stream.shape[1], replace
        self.table = lanes.table(4, self.infants, int32)
        lanes.put(self.table, PLACE // LANES, stream.view(int32))  # and KEY
        self.dealt = NO_LABELS

    def fill(self, weights: np.ndarray) -> None:
        """A row for each outcome: whole counts, or with replacement, any weights."""
        edges = upper_edges(weights, replace=self.replace)
        lanes.put(self.table, SIZE // LANES, edges[-1:])
        # The upper edge of each outcome but the last. A vector holds twice as many in 16 bits.
        size = np.int16 if edges.max() < 2**15 else int32
        self.edges = lanes.table(len(edges) - 1, self.infants, size, EDGES_WIDTH)
        lanes.put(self.edges, 0, edges[:-1])

    def left(self) -> np.ndarray:
        """How many of each outcome are still in each urn."""
        size = lanes.get(self.table[:, SIZE // LANES, None], self.infants)
        edges = np.vstack([np.zeros_like(size), lanes.get(self.edges, self.infants), size])
        return edges[1:] - edges[:-1]

    def deal(self, due: np.ndarray) -> Outcomes:
        """Each infant's next `due` outcomes. The next deal writes over them."""
        return self._deal(due, self._room(due), NO_LABELS, NO_CHANGES)

    def alter(
        self, labels: np.ndarray, changes: np.ndarray, due: np.ndarray, *, keep: bool
    ) -> Outcomes | None:
        """Deals a cause for each label, and makes the changes, from `as_spans`, in place.

        The causes are returned only if `keep`, since writing them out takes time.
        """
        causes = self._deal(due, self._room(due) if keep else NO_LABELS, labels, changes)
        return causes if keep else None

    def _room(self, due: np.ndarray) -> np.ndarray:
        if self.dealt.shape[1] < due.max():
            self.dealt = lanes.table(int(due.max()), self.infants, int8)
        return self.dealt

    def _deal(self, due: Any, room: Any, labels: Any, changes: Any) -> Outcomes:
        lanes.put(self.table, DUE // LANES, due[None])
        dealt = Outcomes(room, np.empty(len(self.table), np.int64))
        deal = _dealer(self.edges.itemsize, self.replace, len(changes) > 0)
        deal(*dealt, self.table, self.edges, labels, changes)
        return dealt


@cache
def _dealer(edge_size: int, replace: bool, alters: bool) -> Callable[..., None]:
    edge = types.Integer.from_bitwidth(8 * edge_size)
    names = {"REPLACE": replace, "ALTERS": alters, "TOP": edge.maxval}
    urn = types.int32[:, :, ::1], edge[:, :, ::1]
    return kernel(_deal, (*OUTCOMES, *urn, BYTES, types.int8[:, ::1]), str(names), names.copy)


def _deal(dealt: Any, lengths: Any, tables: Any, edges: Any, labels: Any, changes: Any) -> None:
    """With no room in `dealt`, the outcomes only alter `labels`."""
    last = edges.shape[1]
    for block in range(len(tables)):
        urn, edge_rows, fewest, most = start(tables[block]), start(edges[block]), ENDLESS, 1
        for i in range(LANES):
            fewest, most = min(fewest, urn[DUE + i]), max(most, urn[DUE + i])
        lengths[block] = most
        for event in range(most):
            outcomes = start(dealt[block, event])
            for first in range(0, LANES, SPAN):
                place, key = uint32(read(urn, PLACE + first)), uint32(read(urn, KEY + first))
                random, outcome = bits(later(place, event), key), like(outcomes, last)
                if REPLACE:  # noqa: F821
                    pick = like(edge_rows, random >> 2)
                else:
                    left = read(urn, SIZE + first) - event
                    pick = like(edge_rows, (uint64(random) * left) >> 32)
                if event >= fewest:  # a lane with no more events due picks above every edge
                    idle = read(urn, DUE + first) < event + 1
                    pick, outcome = where(idle, TOP, pick), where(idle, NOTHING, outcome)  # noqa: F821
                at = first
                while at < last * EDGES_WIDTH:
                    not_unrolled()
                    edge = read(edge_rows, at)
                    outcome = outcome - (pick < edge)
                    if not REPLACE:  # noqa: F821
                        write(edge_rows, at, edge - (pick < edge))
                    at += EDGES_WIDTH
                if dealt.size:
                    write(outcomes, first, outcome)
                if ALTERS:  # noqa: F821
                    _alter(start(labels[block, event]), first, outcome, changes)
        for first in range(0, LANES, SPAN):
            due = uint32(read(urn, DUE + first))
            write(urn, PLACE + first, later(uint32(read(urn, PLACE + first)), due))
            if not REPLACE:  # noqa: F821
                write(urn, SIZE + first, read(urn, SIZE + first) - due)


@inline
def _alter(labels: Any, first: int, causes: Any, changes: Any) -> None:
    new = old = read(labels, first)
    for number in range(len(changes)):
        not_unrolled()
        change = start(changes[number])
        if change[SPAN] == NOTHING:
            new = where(causes == read(change, 0), NOTHING, new)
        else:
            fits = (causes == read(change, 0)) & (old == read(change, SPAN))
            new = where(fits, read(change, 2 * SPAN), new)
    write(labels, first, new)


class OutcomeTally:
    """How many of each outcome each infant has been dealt."""

    def __init__(self, outcomes: int, infants: int) -> None:
        self.table, self.infants = lanes.table(outcomes, infants, int32), infants
        self.table[:] = 0

    @property
    def counts(self) -> np.ndarray:
        return lanes.get(self.table, self.infants)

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
