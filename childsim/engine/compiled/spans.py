"""A span is the whole numbers of some lanes, which compiled code treats as one value.

numba has no such type. Each operator works lane by lane, in the span's own width, and a plain
number stands for itself in every lane. LLVM picks the vector instructions that the processor has.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing.templates import AbstractTemplate, infer, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

from childsim.engine.compiled.jit import HAS_AVX_512

SPAN = 128 if HAS_AVX_512 else 64  # lanes: as many as fit in the processor's registers
WORD = 64  # the lanes of a shorter span, whose flags make one machine word
ARITHMETIC = {
    operator.add: "add",
    operator.sub: "sub",
    operator.mul: "mul",
    operator.and_: "and_",
    operator.xor: "xor",
    operator.rshift: "lshr",
}
COMPARISONS = {operator.eq: "==", operator.lt: "<"}


class SpanType(types.Type):
    def __init__(self, dtype: Any, lanes: int = SPAN) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"SpanType({dtype}, {lanes})")


def _vector(span: SpanType) -> Any:
    return ir.VectorType(ir.IntType(getattr(span.dtype, "bitwidth", 1)), span.lanes)


register_model(SpanType)(lambda manager, span: models.PrimitiveModel(manager, span, _vector(span)))


def _converted(context: Any, builder: Any, value: Any, kind: Any, span: SpanType) -> Any:
    vector = _vector(span)
    if isinstance(kind, SpanType):  # flags become 0 or 1, and no span that is widened is negative
        wider = vector.element.width > value.type.element.width
        return builder.zext(value, vector) if wider else builder.trunc(value, vector)
    number = context.cast(builder, value, kind, span.dtype)
    first = builder.insert_element(vector(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), span.lanes)(None))


def _define(function: Any) -> None:
    @infer_global(function)
    class Typing(AbstractTemplate):
        def generic(self, args: Any, keywords: Any) -> Any:
            if isinstance(args[0], SpanType):
                flags = SpanType(types.boolean, args[0].lanes)
                return (flags if function in COMPARISONS else args[0])(*args)

    @lower_builtin(function, SpanType, types.Any)
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        operands = args[0], _converted(context, builder, args[1], *signature.args[::-1])
        if function in COMPARISONS:
            return builder.icmp_signed(COMPARISONS[function], *operands)
        return getattr(builder, ARITHMETIC[function])(*operands)


for _function in (*ARITHMETIC, *COMPARISONS):
    _define(_function)

for _dtype in (types.uint32, types.uint64):  # as in uint32(span)

    @infer
    class Conversion(AbstractTemplate):
        key = types.NumberClass(_dtype)

        def generic(self, args: Any, keywords: Any) -> Any:
            return (
                SpanType(self.key.dtype)(*args) if args and isinstance(args[0], SpanType) else None
            )


@lower_builtin(types.NumberClass, SpanType)
def _convert(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _converted(context, builder, args[0], signature.args[0], signature.return_type)


def _address(builder: Any, start: Any, first: Any, span: SpanType) -> Any:
    return builder.bitcast(builder.gep(start, [first], inbounds=True), _vector(span).as_pointer())


def _reader(lanes: int) -> Any:
    @intrinsic
    def read(typing: Any, start: Any, first: Any) -> Any:
        span = SpanType(start.dtype, lanes)

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.load(_address(builder, args[0], args[1], span), align=1)

        return span(start, types.int64), generate

    return read


read, read_word = _reader(SPAN), _reader(WORD)


@intrinsic
def write(typing: Any, start: Any, first: Any, values: Any) -> Any:
    span = SpanType(start.dtype, values.lanes)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        value = _converted(context, builder, args[2], values, span)
        builder.store(value, _address(builder, args[0], args[1], span), align=1)

    return types.none(start, types.int64, values), generate


@intrinsic
def like(typing: Any, start: Any, values: Any) -> Any:
    """The values, as a span of the width that an array has."""
    span = SpanType(start.dtype)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _converted(context, builder, args[1], values, span)

    return span(start, values), generate


@intrinsic
def where(typing: Any, flags: Any, chosen: Any, others: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = _converted(context, builder, args[1], chosen, others)
        return builder.select(args[0], value, args[2])

    return others(flags, chosen, others), generate


@intrinsic
def as_bits(typing: Any, flags: Any) -> Any:
    """One number, with a bit for each lane of a word."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], ir.IntType(WORD))

    return types.uint64(SpanType(types.boolean, WORD)), generate
