"""The few steps that numba's Python can't express quickly, written in LLVM's portable terms."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from childsim.engine.compiled.lanes import CACHE_LINE, LANES, WIDTH

AHEAD = 32  # events


def _address(builder: Any, start: Any, lane: Any, row: int = 0) -> Any:
    return builder.gep(start, [builder.add(lane, lane.type(row * WIDTH))], inbounds=True)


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
def not_unrolled(typing: Any) -> Any:
    """Marks a short loop. Unrolling would slow both it and the compiling."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        nothing = builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)
        nothing.attributes.update(("convergent", "readnone"))

    return types.none(), generate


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


@intrinsic
def prefetch(typing: Any, labels: Any, first: Any) -> Any:
    """Asks early for the row of labels that is AHEAD. As a mere hint, it is safe past the end."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        how = [ir.IntType(32)(each) for each in (0, 3, 1)]  # to read, into every cache, as data
        kind = ir.FunctionType(ir.VoidType(), [args[0].type, *(each.type for each in how)])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for line in range(AHEAD * LANES, (AHEAD + 1) * LANES, CACHE_LINE):
            at = builder.add(args[1], args[1].type(line))
            builder.call(hint, [builder.gep(args[0], [at]), *how])

    return types.none(labels, types.int64), generate
