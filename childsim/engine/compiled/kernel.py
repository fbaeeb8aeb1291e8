"""The compiled loop for a rule with a small state and few types: 512 infants side by side.

For each event, the lanes are swept once for each type that the filter lets in. The type is a
constant in its sweep, so only that branch of the rule is compiled into it. A common type updates
every lane with vector code and keeps the results that apply. A rare one visits only its own lanes.
"""

from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

import numpy as np
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import int8, int64, uint64

from childsim.engine import streams
from childsim.engine.compiled import lanes
from childsim.engine.compiled.intrinsics import (
    SPAN,
    attempt,
    column,
    for_each,
    matching,
    ones,
    start,
    store,
)
from childsim.engine.compiled.jit import inline, kernel, separate
from childsim.engine.compiled.lanes import LANES
from childsim.engine.compiled.urn import OUTCOMES, Outcomes, later

SKIP, RARE, COMMON = range(3)
RARE_BELOW = 1 / 8  # of the events
FEW_KINDS = 5  # with so few, most are common, and their sweeps would each work out the same luck

bits = inline(streams.bits)
luck = inline(FunctionType(streams.luck.__code__, vars(streams) | {"bits": bits}))
sweep: Any  # these differ from rule to rule: see lane_kernel
KINDS: Any
LUCK_AHEAD: Any


def lane_kernel(
    fingerprint: str,
    step: Callable[[], Any],
    kinds: Sequence[Any],
    positions: Any,
    states: int,
    constants: int,
    *,
    uses_luck: bool,
) -> Callable[..., None]:
    def names() -> dict[str, Any]:
        ahead = uses_luck and len(kinds) <= FEW_KINDS
        sweep = _sweep(step(), positions, states, constants, luck_ahead=ahead)
        return {"sweep": sweep, "KINDS": tuple(kinds), "LUCK_AHEAD": ahead}

    tables = (types.int64[:, ::1], types.float64[:, ::1], types.uint32[:, ::1], types.int8[:, ::1])
    scratch = (types.int64[::1], types.int8[::1], types.float64[::1])
    return kernel(
        _learn,
        (*OUTCOMES, *tables, *scratch),
        fingerprint,
        names,
    )


class InLanes:
    """Some infants' cells, in a table with a row for each cell and a lane for each infant."""

    def __init__(self, state: np.ndarray, constants: np.ndarray, infants: int) -> None:
        self.states, self.infants = len(state), infants
        self.table = lanes.table(len(state) + len(constants), infants, float, lanes.WIDTH)
        self._lucks = lanes.table(2, infants, np.uint32)
        masks, chances = (lanes.table(1, 1, kind)[0, 0] for kind in (np.int8, float))
        self._scratch = np.empty(LANES + 64, np.int64), masks, chances
        for row, values in enumerate((*state, *constants)):
            lanes.put(self.table, row, values)

    @property
    def cells(self) -> np.ndarray:
        rows = self.table[:, : self.states, :LANES].transpose(1, 0, 2)
        return np.array(rows, order="C").reshape(self.states, -1)[:, : self.infants]

    @cells.setter
    def cells(self, cells: np.ndarray) -> None:
        for row, values in enumerate(cells):
            lanes.put(self.table, row, values)

    def learn(self, kernel: Any, dealt: Outcomes, ways: np.ndarray, lucks: Any) -> np.ndarray:
        """Returns the infants on whom the rule raised, who are left as they were."""
        blocks, state = len(self.table), self.table[:, : self.states]
        before, unsure = state.copy(), np.zeros((blocks, LANES), np.int8)
        for row, values in enumerate(lucks):
            lanes.put(self._lucks, row, values)
        tables = self.table.reshape(blocks, -1), self._lucks.reshape(blocks, -1), unsure
        kernel(*dealt, ways, *tables, *self._scratch)
        (rows,) = unsure.ravel()[: self.infants].view(bool).nonzero()
        if len(rows):
            block, lane = np.divmod(rows, LANES)
            state[block, :, lane] = before[block, :, lane]
        return rows


def _learn(
    dealt: Any,
    lengths: Any,
    ways: Any,
    tables: Any,
    lucks: Any,
    unsure: Any,
    found: Any,
    masks: Any,
    chances: Any,
) -> None:
    """`ways` has a row for each type: how to sweep it, and its label in `dealt`.

    A lane on which the rule raised is marked in `unsure`.
    """
    for block in range(len(dealt)):
        stream = start(lucks[block])
        own = start(tables[block]), stream, start(unsure[block])
        for event in range(lengths[block]):
            lane = 0
            while LUCK_AHEAD and lane < LANES:  # noqa: F821
                chances[lane] = _luck_of(stream, lane, event)
                lane += 1
            scratch = start(found), start(masks), start(chances)
            row = (ways, start(dealt[block, event]), *own, event, *scratch)
            for_each(sweep, KINDS, row)  # noqa: F821


@inline
def _luck_of(stream: Any, lane: int, event: int) -> float:
    return luck(later(stream[lane], event), stream[LANES + lane])


def _sweep(step: Any, positions: Any, states: int, constants: int, *, luck_ahead: bool) -> Any:
    @inline
    def update(kind: Any, row: Any, lane: int, mask: int) -> bool:
        """Keeps the result where the mask is all ones. Returns whether the rule got through."""
        table, stream, event, chances = row[2], row[3], row[5], row[8]
        own, fixed = column(table, lane, 0, states), column(table, lane, states, constants)
        chance = chances[lane] if luck_ahead else _luck_of(stream, lane, event)
        sure = attempt(step, (kind, own, fixed, positions, chance))
        store(table, lane, own, states, mask & -int64(sure))
        return sure

    @inline
    def sweep(number: int, kind: Any, row: Any) -> None:
        ways, labels, unsure, found, masks = row[0], row[1], row[4], row[6], row[7]
        way, label, raised = ways[number, 0], int8(ways[number, 1]), False
        if way == COMMON:
            # LLVM would turn a plain choice into masked stores, which are several times slower
            # on AMD chips. Masks that are worked out in a loop of their own stay arithmetic.
            lane = 0
            while lane < LANES:
                masks[lane] = -int64(labels[lane] == label)
                lane += 1
            lane = 0
            while lane < LANES:
                mask = masks[lane]
                raised |= (mask != 0) & (not update(kind, row, lane, mask))
                lane += 1
        if way == RARE or raised:  # then only to see which lanes raise, so nothing is kept
            for each in range(_find(labels, label, found)):
                if not update(kind, row, found[each], -int64(way == RARE)):
                    unsure[found[each]] = 1

    return sweep


@separate
def _find(labels: Any, label: int, found: Any) -> int:
    """Lists the lanes that hold a label, six at a go so that the branches are predictable."""
    count, anywhere = 0, uint64(0)
    for first in range(0, LANES, SPAN):
        anywhere |= matching(labels, first, label)
    if not anywhere:
        return 0
    for first in range(0, LANES, SPAN):
        matches, place = matching(labels, first, label), count
        count += ones(matches)
        while True:
            for offset in range(6):
                found[place + offset] = first + int64(trailing_zeros(matches))
                matches &= matches - uint64(1)
            place += 6
            if not matches:
                break
    return count
