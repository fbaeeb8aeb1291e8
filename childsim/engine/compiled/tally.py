"""Counts how many of each outcome each infant has been dealt: by an urn, or by a large one."""

from typing import Any

import numpy as np
from numba import types
from numpy import int8, int32, uint8

from childsim.engine.compiled import lanes
from childsim.engine.compiled.intrinsics import not_unrolled, prefetch, start
from childsim.engine.compiled.jit import inline, kernel
from childsim.engine.compiled.lanes import LANES
from childsim.engine.compiled.spans import SPAN, like, read, where, write
from childsim.engine.compiled.urn import NOTHING, OUTCOMES, Outcomes

TALLYING = (*OUTCOMES, types.int32[:, :, ::1], types.int8[:, ::1])
IN_A_BYTE = 252  # events: the most fours that a byte can count


class OutcomeTally:
    def __init__(self, outcomes: int, infants: int) -> None:
        self.table, self.infants = lanes.table(outcomes, infants, int32), infants
        self.table[:] = 0
        self._recent = lanes.table(1 + outcomes, 1, int8)[0]

    @property
    def counts(self) -> np.ndarray:
        return lanes.get(self.table, self.infants)

    def add(self, dealt: Outcomes) -> None:
        kernel(_tally, TALLYING)(*dealt, self.table, self._recent)


def _tally(dealt: Any, lengths: Any, tally: Any, recent: Any) -> None:
    """Recent events are counted in bytes, four at a time and with no comparison, for speed.

    Number the outcomes from 1, and NOTHING 0. Row n of `recent` sums min(number, n), so it exceeds
    the row before by how many numbers were at least n. That holds even if the bytes overflow.
    """
    outcomes, sums = tally.shape[1], start(recent)
    for block in range(len(dealt)):
        for earliest in range(0, lengths[block], IN_A_BYTE):
            recent[:] = 0
            for event in range(earliest, min(earliest + IN_A_BYTE, lengths[block]), 4):
                rows, end = start(dealt[block, event]), (lengths[block] - event) * LANES
                for first in range(0, LANES, SPAN):
                    not_unrolled()
                    prefetch(rows, 4 * first)
                    a, b = _numbers(rows, first, end), _numbers(rows, first + LANES, end)
                    c = _numbers(rows, first + 2 * LANES, end)
                    d = _numbers(rows, first + 3 * LANES, end)
                    at, cap = first, like(rows, 0)
                    while at < outcomes * LANES:
                        not_unrolled()
                        at, cap = at + LANES, cap + 1
                        more = _least(a, cap) + _least(b, cap) + _least(c, cap) + _least(d, cap)
                        write(sums, at, read(sums, at) + more)
            for n in range(1, outcomes + 1):
                for i in range(LANES):
                    at_least = recent[n, i] - recent[n - 1, i]
                    above = recent[min(n + 1, outcomes), i] - recent[n, i]
                    tally[block, n - 1, i] += uint8(at_least - above)


@inline
def _numbers(rows: Any, first: int, end: int) -> Any:
    return read(rows, first) + 1 if first < end else like(rows, 0)


@inline
def _least(one: Any, other: Any) -> Any:
    return where(one < other, one, other)


class LargeTally:
    def __init__(self, outcomes: int, infants: int) -> None:
        self.counts = np.zeros((infants, outcomes), int32).T

    def add(self, dealt: Outcomes) -> None:
        rows = dealt.labels.transpose(0, 2, 1).reshape(-1, dealt.labels.shape[1])
        kernel(_tally_large, (types.int32[:, :], types.int32[:, ::1]))(rows, self.counts.T)


def _tally_large(rows: Any, counts: Any) -> None:
    for infant in range(len(counts)):
        for event in range(rows.shape[1]):
            if rows[infant, event] != NOTHING:
                counts[infant, rows[infant, event]] += 1
