"""The few steps that numba's Python can't express quickly, written in LLVM's portable terms."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from childsim.engine.compiled.lanes import EDGES_WIDTH, WIDTH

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


def _call(context: Any, builder: Any, function: Any, called: Any, values: Any) -> Any:
    compiled = function.dispatcher.overloads[called.args]
    context.add_linking_libs([compiled.library])
    return context.call_internal_no_propagate(builder, compiled.fndesc, called, values)[0].is_ok


@intrinsic
def attempt(typing: Any, function: Any, args: Any) -> Any:
    """Calls a function, and says whether it got through. Vector code can't stop to raise."""
    called = function.get_call_type(typing, tuple(args), {})

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return _call(context, builder, function, called, cgutils.unpack_tuple(builder, given[1]))

    return types.boolean(function, args), generate


@intrinsic
def for_each(typing: Any, function: Any, items: Any, rest: Any) -> Any:
    """Writes out function(number, item, rest) for each item, so each call has its own constants."""
    called = function.get_call_type(typing, (types.int64, items[0], rest), {})

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
        for number, item in enumerate(cgutils.unpack_tuple(builder, given[1])):
            _call(context, builder, function, called, [ir.IntType(64)(number), item, given[2]])

    return types.none(function, items, rest), generate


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

    return types.uint64(labels, types.int64, types.int8), generate


@intrinsic(prefer_literal=True)
def column(typing: Any, table: Any, lane: Any, first: Any, count: Any) -> Any:
    """A copy of one lane's numbers from `count` rows, which LLVM then keeps in registers."""
    rows = range(first.literal_value, first.literal_value + count.literal_value)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        room = cgutils.alloca_once(builder, ir.ArrayType(ir.DoubleType(), len(rows) + 1))
        copy = builder.bitcast(room, args[0].type)
        for place, row in enumerate(rows):
            value = builder.load(_address(builder, args[0], args[1], row))
            builder.store(value, cgutils.gep_inbounds(builder, copy, place))
        return copy

    return table(table, types.int64, first, count), generate


@intrinsic(prefer_literal=True)
def store(typing: Any, table: Any, lane: Any, new: Any, count: Any, mask: Any) -> Any:
    """Writes a lane's first rows where the mask is all ones, and rewrites the old where it is 0."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for row in range(count.literal_value):
            address = _address(builder, args[0], args[1], row)
            before, after = (
                builder.bitcast(builder.load(place), ir.IntType(64))
                for place in (address, cgutils.gep_inbounds(builder, args[2], row))
            )
            chosen = builder.xor(before, builder.and_(args[4], builder.xor(before, after)))
            builder.store(builder.bitcast(chosen, ir.DoubleType()), address)

    return types.none(table, types.int64, table, count, types.int64), generate


@intrinsic(prefer_literal=True)
def step_down(typing: Any, outcomes: Any, picks: Any, edges: Any, rows: Any, remove: Any) -> Any:
    """For each lane of a span and each row of edges: outcomes -= picks < edges, and edges too if
    `remove`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        zero = args[3].type(0)
        place, picked = _span(builder, args[0], zero), _span(builder, args[1], zero)
        picked = builder.load(picked, align=1)
        lowered = cgutils.alloca_once_value(builder, builder.load(place, align=1))
        with cgutils.for_range(builder, args[3]) as row:
            address = _span(builder, args[2], builder.mul(row.index, zero.type(EDGES_WIDTH)))
            edge, outcome = builder.load(address, align=1), builder.load(lowered)
            below = builder.icmp_signed("<", picked, edge)
            builder.store(builder.add(outcome, builder.sext(below, outcome.type)), lowered)
            if remove.literal_value:
                builder.store(builder.add(edge, builder.sext(below, edge.type)), address, align=1)
        builder.store(builder.load(lowered), place, align=1)

    return types.none(outcomes, picks, edges, types.int64, remove), generate
