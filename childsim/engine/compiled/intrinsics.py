"""The few steps that numba's Python can't express quickly, written in LLVM's portable terms."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from childsim.engine.compiled.lanes import WIDTH

SPAN = 64  # lanes that the vector steps take at once


def _address(builder: Any, start: Any, lane: Any, row: int = 0) -> Any:
    return builder.gep(start, [builder.add(lane, lane.type(row * WIDTH))], inbounds=True)


def _span(builder: Any, start: Any, first: Any) -> Any:
    vector = ir.VectorType(start.type.pointee, SPAN)
    return builder.bitcast(_address(builder, start, first), vector.as_pointer())


@intrinsic
def start(typing: Any, array: Any) -> Any:
    """An array as a bare pointer, which is one word to pass rather than seven."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.make_array(array)(context, builder, args[0]).data

    return types.CPointer(array.dtype)(array), generate


@intrinsic
def ones(typing: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, _, args: builder.ctpop(args[0])


@intrinsic
def matching(typing: Any, labels: Any, first: Any, label: Any) -> Any:
    """A bit for each lane of a span, set where it holds the label."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        held = builder.load(_span(builder, args[0], args[1]), align=1)
        wanted = builder.insert_element(held.type(None), args[2], ir.IntType(32)(0))
        wanted = builder.shuffle_vector(wanted, wanted, ir.VectorType(ir.IntType(32), SPAN)(None))
        return builder.bitcast(builder.icmp_unsigned("==", held, wanted), ir.IntType(SPAN))

    return types.uint64(labels, types.int64, types.uint8), generate


@intrinsic(prefer_literal=True)
def column(typing: Any, table: Any, lane: Any, first: Any, count: Any) -> Any:
    """A tuple of one lane's numbers, from `count` rows."""
    rows = range(first.literal_value, first.literal_value + count.literal_value)
    result = types.Tuple([types.float64] * len(rows))

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = [builder.load(_address(builder, args[0], args[1], row)) for row in rows]
        return context.make_tuple(builder, result, values)

    return result(table, types.int64, first, count), generate


@intrinsic
def store(typing: Any, table: Any, lane: Any, old: Any, new: Any, mask: Any) -> Any:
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


@intrinsic(prefer_literal=True)
def step_down(typing: Any, outcomes: Any, picks: Any, edges: Any, first: Any, remove: Any) -> Any:
    """For each lane of a span: outcomes -= picks < edges, and edges too if `remove`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        places = [_span(builder, pointer, args[3]) for pointer in args[:3]]
        held = [builder.load(place, align=1) for place in places]
        below = builder.icmp_signed("<", held[1], held[2])
        for which in (0, 2) if remove.literal_value else (0,):
            lower = builder.add(held[which], builder.sext(below, held[which].type))
            builder.store(lower, places[which], align=1)

    return types.none(outcomes, picks, edges, types.int64, remove), generate
