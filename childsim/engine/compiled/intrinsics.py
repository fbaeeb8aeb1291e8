"""The few steps that numba's Python can't express quickly, written in LLVM's portable terms."""

import contextlib
from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from childsim.engine.compiled.lanes import EDGES_WIDTH, LANES, WIDTH

SPAN = 64  # lanes that the vector steps take at once


def _address(builder: Any, start: Any, lane: Any, row: int = 0) -> Any:
    return builder.gep(start, [builder.add(lane, lane.type(row * WIDTH))], inbounds=True)


def _span(builder: Any, start: Any, first: Any) -> Any:
    vector = ir.VectorType(start.type.pointee, SPAN)
    return builder.bitcast(_address(builder, start, first), vector.as_pointer())


def _row(builder: Any, start: Any) -> Any:
    return builder.bitcast(start, ir.VectorType(start.type.pointee, LANES).as_pointer())


def _repeated(builder: Any, byte: Any, times: int = SPAN) -> Any:
    vector = builder.insert_element(ir.VectorType(byte.type, times)(None), byte, ir.IntType(32)(0))
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), times)(None))


@contextlib.contextmanager
def _short_loop(builder: Any, count: Any) -> Iterator[Any]:
    """A loop that LLVM may not unroll, which would slow both it and the compiling."""
    with cgutils.for_range(builder, count) as loop:
        yield loop.index
        body = builder.block
    hint = builder.module.add_metadata(["llvm.loop.unroll.disable"])
    about = builder.module.add_metadata([body.name, hint])
    about.operands = (about, hint)  # a loop's description starts with itself
    body.terminator.set_metadata("llvm.loop", about)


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
        wanted = _repeated(builder, args[2])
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
    """For each lane of a span, outcome = rows, less one for each row whose edge is above the pick.
    If `remove`, those edges are lowered by one too."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        zero = args[3].type(0)
        picked = builder.load(_span(builder, args[1], zero), align=1)
        last = _repeated(builder, builder.trunc(args[3], ir.IntType(8)))
        lowered = cgutils.alloca_once_value(builder, last)
        with _short_loop(builder, args[3]) as row:
            address = _span(builder, args[2], builder.mul(row, zero.type(EDGES_WIDTH)))
            edge, outcome = builder.load(address, align=1), builder.load(lowered)
            below = builder.icmp_signed("<", picked, edge)
            builder.store(builder.add(outcome, builder.sext(below, outcome.type)), lowered)
            if remove.literal_value:
                builder.store(builder.add(edge, builder.sext(below, edge.type)), address, align=1)
        builder.store(builder.load(lowered), _span(builder, args[0], zero), align=1)

    return types.none(outcomes, picks, edges, types.int64, remove), generate


@intrinsic
def swap(typing: Any, labels: Any, causes: Any, changes: Any, count: Any) -> Any:
    """In a row of labels, makes each change (cause, from, to) where the first two match.
    A negative `from` matches every label."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        old, drawn = (builder.load(_row(builder, each), align=1) for each in args[:2])
        new = cgutils.alloca_once_value(builder, old)
        with _short_loop(builder, args[3]) as number:
            change = builder.gep(args[2], [builder.mul(number, number.type(3))])
            cause, before, after = (builder.load(cgutils.gep(builder, change, n)) for n in range(3))
            fits = builder.icmp_signed("==", drawn, _repeated(builder, cause, LANES))
            held = builder.select(cgutils.is_neg_int(builder, before), old.type([-1] * LANES), old)
            fits = builder.and_(
                fits, builder.icmp_signed("==", held, _repeated(builder, before, LANES))
            )
            after = _repeated(builder, after, LANES)
            builder.store(builder.select(fits, after, builder.load(new)), new)
        builder.store(builder.load(new), _row(builder, args[0]), align=1)

    return types.none(labels, causes, changes, types.int64), generate
