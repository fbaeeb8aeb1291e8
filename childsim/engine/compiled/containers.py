"""Tuples, arrays and labelled tables, as compiled code loops over them and indexes them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from childsim.engine.compiled.values import (
    EITHER,
    FLOAT,
    INT,
    TEXT,
    converted,
    is_int,
    keeping_ints,
)
from childsim.learning.layout import Slot

ABSENT = 2**32 - 1  # the position of a text that isn't among an axis's labels: out of every range
POSITIONS = types.CPointer(types.uint32)


class Labelled(NamedTuple):
    cells: Any
    positions: Any  # for each axis, a pointer to where each text lies along it


def _labelled(cells: Any) -> Any:
    return types.NamedTuple((cells, types.UniTuple(POSITIONS, cells.ndim)), Labelled)


def _is_labelled(kind: Any) -> bool:
    return getattr(kind, "instance_class", None) is Labelled


@intrinsic
def items(typing: Any, values: Any) -> Any:
    """A table's array, or a tuple such as (1, 0.5) with one type for all its items."""
    if _is_labelled(values):
        return values[0](values), lambda _, builder, __, args: builder.extract_value(args[0], 0)
    if isinstance(values, types.Tuple) and len(values):
        common = keeping_ints(typing).unify_types(*map(types.unliteral, values))
        return converted(types.UniTuple(common, len(values)) if common else values, values)
    return converted(values, values)


@intrinsic
def record(typing: Any, value: Any) -> Any:
    """Lets through only what has fields of its own, since numba's methods aren't numpy's."""
    has_fields = isinstance(value, types.BaseNamedTuple) and not _is_labelled(value)
    return converted(value, value) if has_fields else None


@intrinsic
def whole(typing: Any, number: Any) -> Any:
    return converted(INT, number) if is_int(number) or number == EITHER else None


@intrinsic
def position(typing: Any, container: Any, index: Any) -> Any:
    """An index with whole numbers in place of its labels."""
    several = isinstance(index, types.BaseTuple)
    given, kinds = list(index) if several else [index], []
    for axis, kind in enumerate(given):
        if kind == TEXT and _is_labelled(container) and axis < container[0].ndim:
            kinds.append(types.uint32)
        elif isinstance(kind, types.SliceType):
            kinds.append(kind)
        elif is_int(plain := getattr(kind, "type", kind)) or plain == EITHER:  # which may be None
            kinds.append(INT)
        else:
            return None
    result = types.Tuple(kinds) if several else kinds[0]

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = cgutils.unpack_tuple(builder, args[1]) if several else [args[1]]
        for axis, value in enumerate(values):
            if given[axis] == TEXT:
                positions = builder.extract_value(args[0], [1, axis])
                values[axis] = builder.load(builder.gep(positions, [value]))
            else:
                values[axis] = context.cast(builder, value, given[axis], kinds[axis])
        return context.make_tuple(builder, result, values) if several else values[0]

    return result(container, index), generate


@intrinsic
def relabelled(typing: Any, container: Any, index: Any, found: Any) -> Any:
    """A row or column of a table keeps its labels. A part of one doesn't."""
    indices = list(index) if isinstance(index, types.BaseTuple) else [index]
    sliced = any(isinstance(each, types.SliceType) for each in indices)
    if sliced or not (_is_labelled(container) and isinstance(found, types.Array)):
        return found(container, index, found), lambda _, __, ___, args: args[2]

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        axes = cgutils.unpack_tuple(builder, builder.extract_value(args[0], 1))[len(indices) :]
        positions = cgutils.pack_array(builder, axes)
        return context.make_tuple(builder, signature.return_type, [args[2], positions])

    return _labelled(found)(container, index, found), generate


def reader(slots: Sequence[Slot], first_axis: int, *, readonly: bool) -> Any:
    """Compiled `Layout.values`. Its axes have the rows of `positions` from `first_axis` on."""

    def kind(slot: Slot) -> Any:
        if slot.labels:
            return _labelled(types.Array(FLOAT, len(slot.shape), "C", readonly=readonly))
        return types.NamedUniTuple(FLOAT, slot.shape[0], slot.record) if slot.record else FLOAT

    result = types.Tuple([kind(slot) for slot in slots])

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        positions = context.make_array(signature.args[1])(context, builder, args[1])
        texts, word = builder.extract_value(positions.shape, 1), ir.IntType(64)
        values, axis = [], first_axis
        for slot, own in zip(slots, result, strict=True):
            start = builder.gep(args[0], [word(slot.cells.start)], inbounds=True)
            if not slot.labels:
                pointer = builder.bitcast(start, context.get_value_type(own).as_pointer())
                values.append(builder.load(pointer))
                continue
            array = context.make_array(own[0])(context, builder)
            strides = [8]
            for size in slot.shape[:0:-1]:
                strides.insert(0, strides[0] * size)
            populate_array(array, start, [*map(word, slot.shape)], [*map(word, strides)], 8, None)
            rows = range(axis, axis := axis + len(slot.shape))
            axes = [builder.gep(positions.data, [builder.mul(texts, word(row))]) for row in rows]
            parts = [array._getvalue(), cgutils.pack_array(builder, axes)]
            values.append(context.make_tuple(builder, own, parts))
        return context.make_tuple(builder, result, values)

    return intrinsic(lambda typing, cells, positions: (result(cells, positions), generate))


def writer(slots: Sequence[Slot]) -> Any:
    """Stores what a rule returns: the numbers in its state, as floats."""
    places = [slot.cells.start for slot in slots if not slot.labels]
    wanted = types.UniTuple(FLOAT, len(places)) if len(places) > 1 else FLOAT

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        if places:
            new = context.cast(builder, args[1], signature.args[1], wanted)
            numbers = cgutils.unpack_tuple(builder, new) if len(places) > 1 else [new]
            for place, number in zip(places, numbers, strict=True):
                builder.store(number, builder.gep(args[0], [ir.IntType(64)(place)], inbounds=True))

    def typed(typing: Any, cells: Any, new: Any) -> Any:
        fits = typing.can_convert(new, wanted) is not None if places else new == types.none
        return (types.none(cells, new), generate) if fits else None

    return intrinsic(typed)
