"""Python's kinds of value, as compiled code holds them.

An int is held in 64 bits, and kept below EXACT so that it is also exactly a float. Past that, and
wherever else compiled code can't be sure of Python's answer, it raises, and Python is asked.
"""

import copy
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.imputils import lower_constant
from numba.core.typeconv import Conversion
from numba.extending import lower_cast, models, register_model, typeof_impl

EXACT = 2**53
FALSE_TEXTS = (None, "")  # numbered 0 and 1
INT, FLOAT, BOOL = types.int64, types.float64, types.boolean


class IntOrFloat(types.Type):
    """A number that is an int on some paths and a float on others: its value, and which it is."""

    def can_convert_to(self, typing: Any, other: Any) -> Any:
        return Conversion.unsafe if other == FLOAT else None


class TextType(types.Type):
    """A text, held as its number. It can be compared, and can index an array that has labels."""


@dataclass(frozen=True)
class Text:
    number: int


EITHER, TEXT = IntOrFloat("int or float"), TextType("text")
typeof_impl.register(Text)(lambda value, context: TEXT)
lower_constant(TextType)(lambda context, builder, _, text: ir.IntType(64)(text.number))


@register_model(TextType)
class _TextModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.IntType(64))


@register_model(IntOrFloat)
class _EitherModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("value", FLOAT), ("is_int", BOOL)])


def is_int(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean)


def is_number(kind: Any) -> bool:
    return is_int(kind) or kind in (FLOAT, EITHER)


def either(builder: Any, value: Any, whole: Any) -> Any:
    pair = ir.LiteralStructType([value.type, whole.type])(None)
    return builder.insert_value(builder.insert_value(pair, value, 0), whole, 1)


@lower_cast(types.Number, IntOrFloat)
@lower_cast(types.Boolean, IntOrFloat)
def _to_either(context: Any, builder: Any, kind: Any, _: Any, value: Any) -> Any:
    return either(builder, context.cast(builder, value, kind, FLOAT), ir.IntType(1)(is_int(kind)))


@lower_cast(IntOrFloat, types.Float)
def _to_float(context: Any, builder: Any, _: Any, __: Any, value: Any) -> Any:
    return builder.extract_value(value, 0)


@lower_cast(IntOrFloat, types.Integer)
def _to_int(context: Any, builder: Any, _: Any, __: Any, value: Any) -> Any:
    require(context, builder, builder.extract_value(value, 1))
    return builder.fptosi(builder.extract_value(value, 0), ir.IntType(64))


@lower_cast(types.NoneType, TextType)
def _to_text(context: Any, builder: Any, _: Any, __: Any, value: Any) -> Any:
    return ir.IntType(64)(FALSE_TEXTS.index(None))


def require(context: Any, builder: Any, condition: Any) -> None:
    with builder.if_then(builder.not_(condition), likely=False):
        context.call_conv.return_user_exc(builder, ArithmeticError)


def keeping_ints(typing: Any) -> Any:
    """numba's typing, but where an int meets a float, the int doesn't become a float."""
    ours = copy.copy(typing)

    def unify_pairs(first: Any, second: Any) -> Any:
        if is_number(first) and is_number(second) and not (is_int(first) and is_int(second)):
            return first if first == second else EITHER
        if {first, second} == {TEXT, types.none}:
            return TEXT
        return type(typing).unify_pairs(ours, first, second)

    ours.unify_pairs = unify_pairs
    return ours


def converted(result: Any, kind: Any) -> Any:
    """What an intrinsic returns, to convert its one argument."""
    return result(kind), lambda context, builder, _, args: context.cast(
        builder, args[0], kind, result
    )
