"""The one compiled loop, which runs any rule over dealt events.

For each event, the lanes are swept once for each type that the filter lets in. The type is a
constant in its sweep, so only that branch of the rule is compiled into it. A common type updates
every lane with vector code and keeps the results that apply. A rare one visits only its own lanes.
"""

from collections.abc import Callable
from types import FunctionType
from typing import Any

import numba
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import int64, uint8, uint64

from childsim.engine import streams
from childsim.engine.compiled.intrinsics import SPAN, column, matching, ones, start, store
from childsim.engine.compiled.jit import INNER, inline, inline_early, kernel
from childsim.engine.compiled.lanes import LANES
from childsim.engine.compiled.urn import OUTCOMES, later

SKIP, RARE, COMMON = range(3)
RARE_BELOW = 1 / 8  # of the events

bits = inline(streams.bits)
luck = inline(FunctionType(streams.luck.__code__, vars(streams) | {"bits": bits}))
sweep_types: Callable[..., None]  # differs from rule to rule: see learning_kernel


def learning_kernel(
    fingerprint: str, step: Callable[[], Any], kinds: int, states: int, constants: int
) -> Callable[..., None]:
    def sweeps(digest: str) -> dict[str, Any]:
        compiled, chain = step(), _nothing
        for kind in range(kinds):
            chain = _then(chain, kind, _sweep(compiled, kind, states, constants, digest))
        return {"sweep_types": chain}

    tables = (types.int64[:, ::1], types.float64[:, ::1], types.uint32[:, ::1])
    scratch = (types.int64[::1], types.int8[::1])
    return kernel(
        _learn,
        (*OUTCOMES, *tables, *scratch),
        f"{fingerprint} {kinds} {states} {constants}",
        sweeps,
    )


def _learn(
    dealt: Any, lengths: Any, ways: Any, tables: Any, lucks: Any, found: Any, masks: Any
) -> None:
    """`ways` has a row for each type: how to sweep it, and its label in `dealt`."""
    for block in range(len(dealt)):
        table, streams = start(tables[block]), start(lucks[block])
        for event in range(lengths[block]):
            row = (start(dealt[block, event]), table, streams, event, start(found), start(masks))
            sweep_types(ways, row)  # noqa: F821


@inline_early
def _nothing(ways: Any, row: Any) -> None:
    pass


def _then(earlier: Any, kind: int, sweep: Any) -> Any:
    @inline_early
    def both(ways: Any, row: Any) -> None:
        earlier(ways, row)
        if ways[kind, 0] != SKIP:
            sweep(ways[kind, 0], uint8(ways[kind, 1]), row)

    return both


def _sweep(step: Any, kind: int, states: int, constants: int, digest: str) -> Any:
    @inline_early
    def update(table: Any, lucks: Any, event: int, lane: int, mask: int) -> None:
        state, fixed = column(table, lane, 0, states), column(table, lane, states, constants)
        chance = luck(later(lucks[lane], event), lucks[LANES + lane])
        store(table, lane, state, step(kind, state, fixed, chance), mask)

    def sweep(way: int, label: int, row: Any) -> None:
        labels, table, lucks, event, found, masks = row
        if way == COMMON:
            # LLVM would turn a plain choice into masked stores, which are several times slower
            # on AMD chips. Masks that are worked out in a loop of their own stay arithmetic.
            lane = 0
            while lane < LANES:
                masks[lane] = -int64(labels[lane] == label)
                lane += 1
            lane = 0
            while lane < LANES:
                update(table, lucks, event, lane, masks[lane])
                lane += 1
        else:
            for each in range(_find(labels, label, found)):
                update(table, lucks, event, found[each], -1)

    # Cached kernels are linked by name, so no two different sweeps may share one.
    sweep.__qualname__ = f"sweep_{kind}_{digest}"
    return numba.njit(**INNER)(sweep)


@inline
def _find(labels: Any, label: int, found: Any) -> int:
    """Lists the lanes that hold a label, six at a go so that the branches are predictable."""
    count = 0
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
