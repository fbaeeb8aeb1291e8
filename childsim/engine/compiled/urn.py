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
from childsim.engine.compiled.intrinsics import not_unrolled, prefetch, start
from childsim.engine.compiled.jit import inline, kernel
from childsim.engine.compiled.lanes import EDGES_WIDTH, LANES
from childsim.engine.compiled.spans import SPAN, WORD, as_bits, like, read, read_word, where, write
from childsim.engine.sums import running_sums

NOTHING = -1  # no event for this infant
FEW_LABELS = 100  # with more, the large urn is quicker
PLACE, KEY, SIZE, DUE = (row * LANES for row in range(4))  # where each row of a block starts
ENDLESS = 2**30  # the size of an urn that is drawn from with replacement
CHANGE_WIDTH = 2 * (1 + FEW_LABELS)  # of a cause's row: see as_changes

BYTES = types.int8[:, :, ::1]
OUTCOMES = (BYTES, types.int64[::1])
NO_LABELS, NO_CHANGES = np.empty((0, 0, LANES), int8), np.empty((0, CHANGE_WIDTH), int8)
REPLACE: bool  # these differ from urn to urn: see _dealer
ALTERS: bool
KEEPS: bool
TOP: int
bits, later = inline(streams.bits), inline(streams.later)


class Outcomes(NamedTuple):
    labels: np.ndarray  # shaped (blocks, events, lanes)
    lengths: np.ndarray  # how many of each block's events are filled in


def upper_edges(weights: np.ndarray, *, replace: bool) -> np.ndarray:
    edges = running_sums(weights)
    return np.rint(edges / np.where(edges[-1] > 0, edges[-1], 1) * ENDLESS) if replace else edges


def as_changes(swaps: list[dict[int, int]], lost: list[bool]) -> np.ndarray:
    """A row for each cause: if it loses the event, how many labels it swaps, and then each pair."""
    changes = np.empty((len(lost), CHANGE_WIDTH), int8)
    for row, own, loses in zip(changes, swaps, lost, strict=True):
        pairs = [label for old, new in own.items() if old != new for label in (old, new)]
        row[: 2 + len(pairs)] = loses, len(pairs) // 2, *pairs
    return changes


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
        # A row of 0, and then each outcome's edge. A vector holds twice as many in 16 bits.
        size = np.int16 if edges.max() < 2**15 else int32
        self.edges = lanes.table(1 + len(edges), self.infants, size, EDGES_WIDTH)
        self.edges[:, 0] = 0
        lanes.put(self.edges, 1, edges)
        self._present = np.empty(len(edges), np.int64)

    def left(self) -> np.ndarray:
        """How many of each outcome are still in each urn."""
        edges = lanes.get(self.edges, self.infants)
        return edges[1:] - edges[:-1]

    def deal(self, due: np.ndarray) -> Outcomes:
        """Each infant's next `due` outcomes. The next deal writes over them."""
        return self._deal(due, self._room(due), NO_LABELS, NO_CHANGES)

    def alter(
        self, labels: np.ndarray, changes: np.ndarray, due: np.ndarray, *, keep: bool
    ) -> Outcomes | None:
        """Deals a cause for each label, and makes the changes, from `as_changes`, in place.

        The causes are returned only if `keep`, since writing them out takes time.
        """
        causes = self._deal(due, self._room(due) if keep else NO_LABELS, labels, changes)
        return causes if keep else None

    def _room(self, due: np.ndarray) -> np.ndarray:
        if self.dealt.shape[1] < due.max():
            self.dealt = lanes.table(int(due.max()), self.infants, int8)
        return self.dealt

    def _deal(self, due: Any, room: Any, labels: Any, changes: Any) -> Outcomes:
        dealt = Outcomes(room, np.empty(len(self.table), np.int64))
        deal = _dealer(self.edges.itemsize, self.replace, labels.size > 0, room.size > 0)
        deal(*dealt, due, self.table, self.edges, self._present, labels, changes)
        return dealt


@cache
def _dealer(edge_size: int, replace: bool, alters: bool, keeps: bool) -> Callable[..., None]:
    edge = types.Integer.from_bitwidth(8 * edge_size)
    names = {"REPLACE": replace, "ALTERS": alters, "KEEPS": keeps, "TOP": edge.maxval}
    urn = types.int64[::1], types.int32[:, :, ::1], edge[:, :, ::1], types.int64[::1]
    return kernel(_deal, (*OUTCOMES, *urn, BYTES, types.int8[:, ::1]), str(names), names.copy)


def _deal(
    dealt: Any, lengths: Any, dues: Any, tables: Any, edges: Any, presence: Any,
    labels: Any, changes: Any,
) -> None:  # fmt: skip
    """The outcomes go to `dealt` if the urn KEEPS them, and change `labels` if it ALTERS those."""
    present, effects = start(presence), start(changes)
    for block in range(len(tables)):
        urn, edge_rows, fewest, most = start(tables[block]), start(edges[block]), ENDLESS, 1
        for i in range(LANES):  # with no min or max, which numba is slow to compile
            urn[DUE + i] = own = dues[block * LANES + i if block * LANES + i < len(dues) else -1]
            fewest, most = own if own < fewest else fewest, own if own > most else most
        lengths[block] = most
        last = _list_present(edge_rows, len(presence), present)
        for event in range(most):
            outcomes, row = start(dealt[block, event]), start(labels[block, event])
            prefetch(row if ALTERS else outcomes, 0)  # noqa: F821
            for first in range(0, LANES, SPAN):
                not_unrolled()
                place, key = uint32(read(urn, PLACE + first)), uint32(read(urn, KEY + first))
                random = bits(later(place, event), key)
                new = old = outcome = like(outcomes, present[last])
                if REPLACE:  # noqa: F821
                    pick = like(edge_rows, random >> 2)
                else:
                    left = read(urn, SIZE + first) - event
                    pick = like(edge_rows, (uint64(random) * left) >> 32)
                if KEEPS and event >= fewest:  # noqa: F821
                    idle = read(urn, DUE + first) < event + 1  # these pick above every edge
                    pick, outcome = where(idle, TOP, pick), where(idle, NOTHING, outcome)  # noqa: F821
                if ALTERS:  # noqa: F821
                    old = read(row, first)
                    new = _changed(old, present[last], effects)
                rank = last
                while rank:
                    not_unrolled()
                    rank -= 1
                    earlier = present[rank]
                    at = (1 + earlier) * EDGES_WIDTH + first
                    if ALTERS:  # noqa: F821
                        # Before the comparison, whose flags AVX2 is slow to keep across a loop.
                        changed = _changed(old, earlier, effects)
                        new = where(pick < read(edge_rows, at), changed, new)
                    edge = read(edge_rows, at)
                    outcome = where(pick < edge, earlier, outcome)
                    if not REPLACE:  # noqa: F821
                        write(edge_rows, at, edge - (pick < edge))
                if KEEPS:  # noqa: F821
                    write(outcomes, first, outcome)
                if ALTERS:  # noqa: F821
                    write(row, first, new)
        for first in range(0, LANES, SPAN):
            not_unrolled()
            due = uint32(read(urn, DUE + first))
            write(urn, PLACE + first, later(uint32(read(urn, PLACE + first)), due))
            if not REPLACE:  # noqa: F821
                size = read(urn, SIZE + first) - due
                write(urn, SIZE + first, size)
                _lower_skipped_edges(edge_rows, first, len(presence), present, last, size)


@inline
def _list_present(edge_rows: Any, outcomes: int, present: Any) -> int:
    """Lists the outcomes that some urn of the block still holds. Returns the last one's rank."""
    count, present[0] = 0, 0  # if all are empty, outcome 0 stands in, and is dealt to nobody
    for outcome in range(outcomes):
        held = uint64(0)
        for at in range(outcome * EDGES_WIDTH, outcome * EDGES_WIDTH + LANES, WORD):
            not_unrolled()
            held |= as_bits(read_word(edge_rows, at) < read_word(edge_rows, at + EDGES_WIDTH))
        if held:
            present[count], count = outcome, count + 1
    return count - 1 if count else 0


@inline
def _lower_skipped_edges(
    edge_rows: Any, first: int, outcomes: int, present: Any, last: int, size: Any
) -> None:
    """An absent outcome's edge is the one before it. From the last present, it is the size."""
    edge, rank = like(edge_rows, 0), 0
    for outcome in range(outcomes):
        not_unrolled()
        at = (1 + outcome) * EDGES_WIDTH + first
        if outcome >= present[last]:
            edge = like(edge_rows, size)
        elif outcome == present[rank]:
            edge, rank = read(edge_rows, at), rank + 1
        write(edge_rows, at, edge)


@inline
def _changed(labels: Any, cause: int, changes: Any) -> Any:
    new, at = labels, cause * CHANGE_WIDTH
    if changes[at]:
        return like(changes, NOTHING)
    end = at + 2 * changes[at + 1]
    while at < end:
        not_unrolled()
        at += 2
        new = where(labels == changes[at], changes[at + 1], new)
    return new
