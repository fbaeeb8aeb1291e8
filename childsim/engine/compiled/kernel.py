"""The compiled loop for a rule with a small state and few types: 512 infants side by side.

For each event, the lanes are swept once for each type that the filter lets in. The type is a
constant in its sweep, so only that branch of the rule is compiled into it. A common type updates
every lane with vector code and keeps the results that apply. A rare one visits only its own lanes.
"""

from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import int8, int64

from childsim.engine import streams
from childsim.engine.compiled import lanes
from childsim.engine.compiled.intrinsics import attempt, column, for_each, prefetch, start, store
from childsim.engine.compiled.jit import HAS_AVX_512, inline, kernel
from childsim.engine.compiled.lanes import LANES
from childsim.engine.compiled.spans import SPAN, WORD, as_bits, like, read, read_word, where, write
from childsim.engine.compiled.urn import OUTCOMES, Outcomes, later

LANE_TYPES, LANE_CELLS = 24, 9  # past these, lanes take too long to compile
SKIP, RARE, COMMON = range(3)
RARE_BELOW = 1 / 8  # of the events
FEW_KINDS = 5  # with so few, most are common, and their sweeps would each work out the same luck

bits = inline(streams.bits)
luck = inline(FunctionType(streams.luck.__code__, vars(streams) | {"bits": bits}))
sweep: Any  # these differ from rule to rule: see lane_kernel
visit: Any
KINDS: Any
LUCK_AHEAD: Any
_STEPS: dict[str, Any] = {}  # by fingerprint, so that a rule's two kernels compile it just once


class Sweeping(NamedTuple):
    """One event of one block. All but `ways` and `event` point to a row or rows of lanes."""

    ways: Any  # a row for each type: how to sweep it, and its label
    event: int
    labels: Any
    table: Any
    stream: Any
    unsure: Any  # marks the lanes on which the rule raised
    places: Any  # this and the rest are room to work in. For the first two, see _find.
    words: Any
    masks: Any
    chances: Any


def lane_kernel(
    fingerprint: str,
    step: Callable[[], Any],
    kinds: Sequence[Any],
    positions: Any,
    states: int,
    constants: int,
    *,
    uses_luck: bool,
    alike: bool,
) -> Callable[..., None]:
    """`alike` if every infant has the same constants, which then stay in registers."""

    def names() -> dict[str, Any]:
        ahead = uses_luck and len(kinds) <= FEW_KINDS
        if fingerprint not in _STEPS or not _STEPS[fingerprint].overloads:
            _STEPS[fingerprint] = step()
        own = _STEPS[fingerprint]
        sweep, visit = _loops(own, positions, states, constants, luck_ahead=ahead, alike=alike)
        return {"sweep": sweep, "visit": visit, "KINDS": tuple(kinds), "LUCK_AHEAD": ahead}

    tables = (types.int64[:, ::1], types.float64[:, ::1], types.uint32[:, ::1], types.int8[:, ::1])
    scratch = (types.int64[::1], types.uint8[::1], types.int8[::1], types.float64[::1])
    return kernel(_learn, (*OUTCOMES, *tables, *scratch), f"{fingerprint} {alike}", names)


class InLanes:
    """Some infants' cells, in a table with a row for each cell and a lane for each infant."""

    def __init__(self, state: np.ndarray, constants: np.ndarray, infants: int) -> None:
        self.states, self.infants = len(state), infants
        self.table = lanes.table(len(state) + len(constants), infants, float, lanes.WIDTH)
        self._lucks = lanes.table(2, infants, np.uint32)
        words = lanes.table(LANE_TYPES + 1, 1, np.uint8, WORD).ravel()
        masks, chances = (lanes.table(1, 1, kind)[0, 0] for kind in (np.int8, float))
        self._scratch = np.empty(LANE_TYPES, np.int64), words, masks, chances
        lanes.put(self.table, 0, state)
        lanes.put(self.table, len(state), constants)

    @property
    def cells(self) -> np.ndarray:
        return lanes.get(self.table[:, : self.states], self.infants)

    @cells.setter
    def cells(self, cells: np.ndarray) -> None:
        lanes.put(self.table, 0, cells)

    def learn(self, kernel: Any, dealt: Outcomes, ways: np.ndarray, lucks: Any) -> np.ndarray:
        """Returns the infants on whom the rule raised, who are left as they were."""
        blocks, state = len(self.table), self.table[:, : self.states]
        before, unsure = state.copy(), np.zeros((blocks, LANES), np.int8)
        lanes.put(self._lucks, 0, lucks)
        tables = self.table.reshape(blocks, -1), self._lucks.reshape(blocks, -1), unsure
        kernel(*dealt, ways, *tables, *self._scratch)
        (rows,) = unsure.ravel()[: self.infants].view(bool).nonzero()
        if len(rows):
            block, lane = np.divmod(rows, LANES)
            state[block, :, lane] = before[block, :, lane]
        return rows


def _learn(
    dealt: Any, lengths: Any, ways: Any, tables: Any, lucks: Any, unsure: Any,
    places: Any, words: Any, masks: Any, chances: Any,
) -> None:  # fmt: skip
    room = start(places), start(words), start(masks), start(chances)
    for block in range(len(dealt)):
        own = start(tables[block]), start(lucks[block]), start(unsure[block])
        for event in range(lengths[block]):
            now, lane = Sweeping(ways, event, start(dealt[block, event]), *own, *room), 0
            while LUCK_AHEAD and lane < LANES:  # noqa: F821
                chances[lane] = _luck_of(now, lane)
                lane += 1
            prefetch(now.labels, 0)
            # The rare are found first and visited last, so no branch waits for their finding.
            for number in range(len(ways)):
                if ways[number, 0] == RARE:
                    _find(number, now)
            for_each(sweep, KINDS, now)  # noqa: F821
            for_each(visit, KINDS, now)  # noqa: F821


@inline
def _luck_of(now: Sweeping, lane: int) -> float:
    return luck(later(now.stream[lane], now.event), now.stream[LANES + lane])


def _loops(
    step: Any, positions: Any, states: int, constants: int, *, luck_ahead: bool, alike: bool
) -> Any:
    @inline
    def update(kind: Any, now: Sweeping, shared: Any, lane: int, mask: int) -> bool:
        """Keeps the result where the mask is all ones. Returns whether the rule raised."""
        own = column(now.table, lane, 0, states)
        fixed = shared if alike else column(now.table, lane, states, constants)
        chance = now.chances[lane] if luck_ahead else _luck_of(now, lane)
        sure = attempt(step, (kind, own, fixed, positions, chance))
        store(now.table, lane, own, states, mask)
        return not sure

    @inline
    def sweep(number: int, kind: Any, now: Sweeping) -> None:
        way, label = now.ways[number, 0], int8(now.ways[number, 1])
        labels, masks = now.labels, now.masks
        shared = column(now.table, 0, states, constants)
        if way == COMMON:
            # LLVM turns a plain choice into masked stores, which are very slow on AMD chips that
            # lack AVX-512. Masks that are worked out in a loop of their own stay arithmetic.
            for first in range(0, 0 if HAS_AVX_512 else LANES, SPAN):
                write(masks, first, where(read(labels, first) == label, -1, like(masks, 0)))
            lane = 0
            while lane < LANES:  # numba's `range` would knock the vectors out of alignment
                mask = -int64(labels[lane] == label) if HAS_AVX_512 else int64(masks[lane])
                if update(kind, now, shared, int64(lane), mask) & (mask != 0):
                    now.unsure[lane] = 1
                lane += 1

    @inline
    def visit(number: int, kind: Any, now: Sweeping) -> None:
        places, first = now.places[number], number * WORD
        if now.ways[number, 0] != RARE or not places:
            return
        shared = column(now.table, 0, states, constants)
        words = int64(now.words[first + trailing_zeros(places)])
        while places:  # one loop, with no branch between places for the processor to guess
            following = int64(now.words[first + trailing_zeros(places & (places - 1))])
            lane = trailing_zeros(words) * WORD + trailing_zeros(places)
            words &= words - 1
            finished = int64(words == 0)
            places, words = places & (places - finished), words | (following & -finished)
            if update(kind, now, shared, lane, int64(-1)):
                now.unsure[lane] = 1

    return sweep, visit


@inline
def _find(number: int, now: Sweeping) -> None:
    """Finds a type's lanes. A block is 8 words, each with 64 places.

    Each place gets a byte, with a bit for each word that has the type there. One more number has a
    bit for each place where some word has.
    """
    label, words = int8(now.ways[number, 1]), read_word(now.labels, 0) & 0
    for word in range(LANES // WORD):
        words = where(read_word(now.labels, word * WORD) == label, words ^ (1 << word), words)
    write(now.words, number * WORD, words)
    now.places[number] = ~as_bits(words == 0)
