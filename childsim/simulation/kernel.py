"""The one compiled loop, which runs any rule over dealt events.

For each event, the lanes are swept once for each type that the filter lets in. The type is a
constant in its sweep, so only that branch of the rule is compiled into it. A common type updates
every lane with vector code and keeps the results that apply. A rare one visits only its own lanes.
"""

from collections.abc import Callable
from types import FunctionType
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic
from numpy import int64, uint8, uint64

from childsim.simulation import streams
from childsim.simulation.jit import INNER, inline, inline_early, kernel
from childsim.simulation.lanes import LANES
from childsim.simulation.urn import OUTCOMES, later

WIDTH = LANES + 8  # of a row of numbers; a power of two would make the rows collide in the cache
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
        table, streams = _start(tables[block]), _start(lucks[block])
        for event in range(lengths[block]):
            row = (_start(dealt[block, event]), table, streams, event, _start(found), _start(masks))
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
        state, fixed = _column(table, lane, 0, states), _column(table, lane, states, constants)
        chance = luck(later(lucks[lane], event), lucks[LANES + lane])
        _store(table, lane, state, step(kind, state, fixed, chance), mask)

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
    for first in range(0, LANES, 64):
        matches, place = _matches(labels, first, label), count
        count += _ones(matches)
        while True:
            for offset in range(6):
                found[place + offset] = first + int64(trailing_zeros(matches))
                matches &= matches - uint64(1)
            place += 6
            if not matches:
                break
    return count


def _address(builder: Any, start: Any, lane: Any, row: int = 0) -> Any:
    return builder.gep(start, [builder.add(lane, lane.type(row * WIDTH))], inbounds=True)


@intrinsic
def _start(typing: Any, array: Any) -> Any:
    """An array as a bare pointer, which is one word to pass rather than seven."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.make_array(array)(context, builder, args[0]).data

    return types.CPointer(array.dtype)(array), generate


@intrinsic
def _ones(typing: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, _, args: builder.ctpop(args[0])


@intrinsic
def _matches(typing: Any, labels: Any, first: Any, label: Any) -> Any:
    """A bit for each of 64 lanes, set where it holds the label."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), 64)
        address = builder.bitcast(_address(builder, args[0], args[1]), vector.as_pointer())
        held = builder.load(address, align=1)
        wanted = builder.insert_element(vector(None), args[2], ir.IntType(32)(0))
        wanted = builder.shuffle_vector(wanted, wanted, ir.VectorType(ir.IntType(32), 64)(None))
        return builder.bitcast(builder.icmp_unsigned("==", held, wanted), ir.IntType(64))

    return types.uint64(labels, types.int64, types.uint8), generate


@intrinsic(prefer_literal=True)
def _column(typing: Any, table: Any, lane: Any, first: Any, count: Any) -> Any:
    """A tuple of one lane's numbers, from `count` rows."""
    rows = range(first.literal_value, first.literal_value + count.literal_value)
    result = types.Tuple([types.float64] * len(rows))

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = [builder.load(_address(builder, args[0], args[1], row)) for row in rows]
        return context.make_tuple(builder, result, values)

    return result(table, types.int64, first, count), generate


@intrinsic
def _store(typing: Any, table: Any, lane: Any, old: Any, new: Any, mask: Any) -> Any:
    """Writes a lane's new state where the mask is all ones, and its old state where it is zero."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for row in range(len(old)):
            before, after = (
                builder.bitcast(builder.extract_value(state, row), ir.IntType(64))
                for state in args[2:4]
            )
            chosen = builder.xor(before, builder.and_(args[4], builder.xor(before, after)))
            address = _address(builder, args[0], args[1], row)
            builder.store(builder.bitcast(chosen, ir.DoubleType()), address)

    return types.none(table, types.int64, old, old, types.int64), generate
