"""The one compiled loop, which runs any rule over dealt events.

For each event, the lanes are swept once for each type that the filter lets in. The type is a
constant in its sweep, so only that branch of the rule is compiled into it. A common type updates
every lane with vector code and keeps the results that apply. A rare one visits only its own lanes.
"""

from collections.abc import Callable
from types import FunctionType
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic
from numpy import int64, uint8, uint64

from childsim.simulation import streams
from childsim.simulation.jit import INNER, inline, kernel
from childsim.simulation.lanes import LANES
from childsim.simulation.urn import BYTES, later

WIDTH = LANES + 8  # of a row of numbers; a power of two would make the rows collide in the cache
SKIP, RARE, COMMON = range(3)
RARE_BELOW = 1 / 8  # of the events

bits = inline(streams.bits)
luck = inline(FunctionType(streams.luck.__code__, vars(streams) | {"bits": bits}))
sweep_types: Callable[..., None]  # differs from rule to rule: see learning_kernel


def learning_kernel(
    fingerprint: str, step: Callable[[], Any], kinds: int, states: int, constants: int
) -> Callable[..., None]:
    def sweeps() -> dict[str, Any]:
        compiled = step()
        chain = _sweep(compiled, 0, states, constants)
        for kind in range(1, kinds):
            chain = _both(chain, _sweep(compiled, kind, states, constants))
        return {"sweep_types": chain}

    signature = (
        BYTES,
        types.int64[:, ::1],
        types.float64[:, ::1],
        types.uint32[:, ::1],
        types.int64[::1],
    )
    return kernel(_learn, signature, f"{fingerprint} {kinds} {states} {constants}", sweeps)


def _learn(
    dealt: np.ndarray, ways: np.ndarray, tables: np.ndarray, lucks: np.ndarray, found: np.ndarray
) -> None:
    """`ways` has a row for each type: how to sweep it, its label in `dealt`, and a zero."""
    for block in range(len(dealt)):
        for event in range(dealt.shape[1]):
            sweep_types(ways, dealt[block, event], tables[block], lucks[block], event, found)  # noqa: F821


def _both(first: Any, second: Any) -> Any:
    def both(ways: Any, labels: Any, table: Any, lucks: Any, event: int, found: Any) -> None:
        first(ways, labels, table, lucks, event, found)
        second(ways, labels, table, lucks, event, found)

    return numba.njit(inline="always", **INNER)(both)


def _sweep(step: Any, kind: int, states: int, constants: int) -> Any:
    @numba.njit(inline="always", **INNER)
    def update(table: Any, lucks: Any, event: int, lane: int, mask: int) -> None:
        state, fixed = _column(table, lane, 0, states), _column(table, lane, states, constants)
        chance = luck(later(lucks[uint64(lane)], event), lucks[uint64(LANES + lane)])
        _store(table, lane, state, step(kind, state, fixed, chance), mask)

    @numba.njit(**INNER)
    def sweep(ways: Any, labels: Any, table: Any, lucks: Any, event: int, found: Any) -> None:
        way, label = ways[kind, 0], uint8(ways[kind, 1])
        if way == COMMON:
            # LLVM would turn a plain choice into masked stores, which are several times slower
            # on AMD chips. A zero that it can't see through keeps the mask as arithmetic.
            zero, lane = ways[kind, 2], 0
            while lane < LANES:
                update(table, lucks, event, lane, -int64(labels[lane] == label) ^ zero)
                lane += 1
        elif way == RARE:
            for each in range(_find(labels, label, found)):
                update(table, lucks, event, found[each], -1)

    return sweep


@inline
def _find(labels: np.ndarray, label: int, found: np.ndarray) -> int:
    """Lists the lanes that hold a label, five at a go so that the branches are predictable."""
    count = uint64(0)
    for first in range(0, LANES, 64):
        matches = _matches(labels, first, label)
        while True:
            for _ in range(5):
                found[count] = first + int64(trailing_zeros(matches))
                count += uint64(matches != 0)
                matches &= matches - uint64(1)
            if not matches:
                break
    return int(count)


def _address(
    context: Any, builder: Any, array_type: Any, array: Any, index: Any, row: int = 0
) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(data, [builder.add(index, index.type(row * WIDTH))], inbounds=True)


@intrinsic
def _matches(typing: Any, labels: Any, first: Any, label: Any) -> Any:
    """A bit for each of 64 lanes, set where it holds the label."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), 64)
        address = _address(context, builder, labels, args[0], args[1])
        held = builder.load(builder.bitcast(address, vector.as_pointer()), align=1)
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
        values = [
            builder.load(_address(context, builder, table, args[0], args[1], row)) for row in rows
        ]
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
            address = _address(context, builder, table, args[0], args[1], row)
            builder.store(builder.bitcast(chosen, ir.DoubleType()), address)

    return types.none(table, types.int64, old, old, types.int64), generate
