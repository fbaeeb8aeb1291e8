"""Python's operators and `math`, bit for bit. Each gives Python's answer, or raises."""

import math
import operator
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from childsim.engine.compiled.values import (
    BOOL,
    EITHER,
    EXACT,
    FALSE_TEXTS,
    FLOAT,
    INT,
    TEXT,
    converted,
    either,
    is_int,
    is_number,
    require,
)


class Operation(NamedTuple):
    """Each way is one of numba's own functions, a function below, or a name in the C library."""

    on_floats: Any
    on_ints: Any = None
    result: Any = None  # if None, an int where every operand is one, and otherwise a float


def _multiply(a: int, b: int) -> int:
    if abs(float(a) * float(b)) >= EXACT:
        raise OverflowError
    return a * b


def _remainder(a: float, b: float) -> float:
    if b == 0:
        raise ZeroDivisionError
    left = np.fmod(a, b)
    return math.copysign(0.0, b) if left == 0 else left + b if (b < 0) != (left < 0) else left


def _floor_divide(a: float, b: float) -> float:
    if b == 0:
        raise ZeroDivisionError
    left = np.fmod(a, b)
    times = (a - left) / b - (left != 0 and (b < 0) != (left < 0))
    if times == 0:
        return math.copysign(0.0, a / b)
    return np.floor(times) + 1 if times - np.floor(times) > 0.5 else np.floor(times)


def _shift_left(a: int, b: int) -> int:
    if not 0 <= b < 53 or abs(a) >= EXACT >> b:
        raise OverflowError
    return a << b


def _shift_right(a: int, b: int) -> int:
    if b < 0:
        raise ValueError
    return a >> min(b, 63)


def _round(x: float, digits: float) -> float:
    """Python rounds the exact decimal, which this matches unless it is nearly a tie."""
    scale = 10.0 ** int(digits) if 0 <= digits <= 15 else math.nan
    if not (abs(x * scale) < 2.0**40 and abs(x * scale - np.rint(x * scale)) < 0.499):
        raise ArithmeticError
    return np.rint(x * scale) / scale


def _exact(x: float) -> int:
    if not abs(x) < EXACT:
        raise OverflowError
    return int(x)


EQUALITY, IDENTITY = (operator.eq, operator.ne), (operator.is_, operator.is_not)
COMPARISONS = (operator.lt, operator.le, operator.gt, operator.ge, *EQUALITY)
BITWISE = (operator.and_, operator.or_, operator.xor)
IN_C = """exp expm1 log log1p log2 log10 pow erf erfc fmod
    sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh"""  # Python calls C's too
OPERATIONS: dict[Any, Operation] = {
    **{each: Operation(each, each) for each in (operator.add, operator.sub, abs)},
    **{each: Operation(each, each) for each in (operator.neg, operator.pos)},
    **{each: Operation(each, each, BOOL) for each in COMPARISONS},
    **{each: Operation(None, each) for each in (*BITWISE, operator.invert)},
    operator.mul: Operation(operator.mul, _multiply),
    operator.truediv: Operation(operator.truediv, None, FLOAT),
    operator.floordiv: Operation(_floor_divide, operator.floordiv),
    operator.mod: Operation(_remainder, operator.mod),
    operator.pow: Operation("pow"),
    operator.lshift: Operation(None, _shift_left),
    operator.rshift: Operation(None, _shift_right),
    bool: Operation(bool, bool, BOOL),
    float: Operation(operator.pos, None, FLOAT),
    int: Operation(operator.pos, operator.pos, INT),
    round: Operation(np.rint, operator.pos, INT),
    (round, 2): Operation(_round),
    math.floor: Operation(np.floor, operator.pos, INT),
    math.ceil: Operation(np.ceil, operator.pos, INT),
    math.trunc: Operation(operator.pos, operator.pos, INT),
    **{each: Operation(each, None, FLOAT) for each in (math.sqrt, math.fabs, math.copysign)},
    **{each: Operation(each, None, BOOL) for each in (math.isnan, math.isinf, math.isfinite)},
    **{getattr(math, name): Operation(name, None, FLOAT) for name in IN_C.split()},
}
PAIRED = (math.pow, math.fmod, math.atan2)


@cache
def operation(function: Any, with_numpy: bool = False) -> Any:
    """The function, for compiled code to call with a tuple of its operands.

    `with_numpy` if some may be numpy's, for which True + True is True and 2 ** -1 is an error.
    """

    def typed(typing: Any, operands: Any) -> Any:
        if test := _test(function, operands):
            return BOOL(operands), test
        # One that may be None is unwrapped, which raises if it is.
        kinds = [types.unliteral(getattr(each, "type", each)) for each in operands]
        way = OPERATIONS.get((function, len(kinds))) or OPERATIONS.get(function)
        if not way or not all(map(is_number, kinds)) or (way.on_floats is None and FLOAT in kinds):
            return None
        if isinstance(way.on_floats, str) and len(kinds) != 1 + (
            function in (*PAIRED, operator.pow)
        ):
            return None
        if function is round and kinds[1:] not in ([], [INT]):
            return None
        bools, ints = set(kinds) == {BOOL}, all(map(is_int, kinds))
        if bools and function in BITWISE:
            return BOOL(operands), _generator(function, function, BOOL, BOOL)
        if with_numpy and not way.result and (bools or (ints and function is operator.pow)):
            return EITHER(operands), _left_to_python
        if way.on_floats is None or (ints and way.on_ints):
            result = way.result or INT
            return result(operands), _generator(function, way.on_ints, INT, result)
        result = way.result or (FLOAT if FLOAT in kinds else EITHER)
        return result(operands), _generator(function, way.on_floats, FLOAT, result)

    return intrinsic(typed)


def _generator(function: Any, way: Any, working: Any, result: Any) -> Callable[..., Any]:
    """Converts the operands to the type `working`, and checks the result."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        given = list(zip(cgutils.unpack_tuple(builder, args[0]), *signature.args, strict=True))
        values = [context.cast(builder, value, kind, working) for value, kind in given]
        value = _call(context, builder, way, BOOL if result == BOOL else working, working, values)
        if isinstance(way, str) or way is math.sqrt:  # which give these where Python raises
            require(context, builder, _call(context, builder, math.isfinite, BOOL, FLOAT, [value]))
        if result == INT and working == FLOAT:
            return _call(context, builder, _exact, INT, FLOAT, [value])
        if result == INT:
            shifted = builder.add(value, value.type(EXACT))
            require(context, builder, builder.icmp_unsigned("<", shifted, value.type(2 * EXACT)))
        if result != EITHER:
            return value
        whole, zero = cgutils.true_bit, value.type(0)
        for operand, kind in given:
            held = context.cast(builder, operand, kind, EITHER)
            whole = builder.and_(whole, builder.extract_value(held, 1))
        if function is operator.pow:  # 2 ** -1 is a float
            whole = builder.and_(whole, builder.fcmp_ordered(">=", values[1], zero))
        size = _call(context, builder, abs, FLOAT, FLOAT, [value])
        small = builder.fcmp_ordered("<", size, value.type(EXACT))
        require(context, builder, builder.or_(small, builder.not_(whole)))
        # Adding 0 turns -0.0, which no int is, into 0.0.
        return either(builder, builder.select(whole, builder.fadd(value, zero), value), whole)

    return generate


def _call(context: Any, builder: Any, way: Any, result: Any, working: Any, values: Any) -> Any:
    signature = result(*[working] * len(values))
    if isinstance(way, FunctionType):
        return context.compile_internal(builder, way, signature, values)
    if isinstance(way, str):
        kind = ir.FunctionType(ir.DoubleType(), [value.type for value in values])
        function = cgutils.get_or_insert_function(builder.module, kind, way)
        for attribute in ("nobuiltin", "readnone", "nounwind"):  # or pow(x, 2) would become x * x
            function.attributes.add(attribute)
        return builder.call(function, values)
    return context.get_function(way, signature)(builder, values)


def _test(function: Any, operands: Any) -> Callable[..., Any] | None:
    """Comparisons with texts and None, and the truth of a text or of an event's tuple."""
    kinds, equal = set(operands), function in (operator.eq, operator.is_)
    with_none = types.none in kinds and function in IDENTITY + EQUALITY

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = cgutils.unpack_tuple(builder, args[0])
        if TEXT in kinds:
            given = zip(values, operands, strict=True)
            texts = [context.cast(builder, value, kind, TEXT) for value, kind in given]
            if function is bool:
                return builder.icmp_unsigned(">=", texts[0], texts[0].type(len(FALSE_TEXTS)))
            return builder.icmp_unsigned("==" if equal else "!=", *texts)
        if function is bool:
            return context.compile_internal(builder, _filled, BOOL(*operands), values)
        same = context.get_function(operator.is_, BOOL(*operands))(builder, values)
        return same if equal else builder.not_(same)

    texts = kinds == {TEXT} and function in (*EQUALITY, bool)
    tuples = function is bool and isinstance(operands[0], types.Array) and not operands[0].mutable
    return generate if with_none or texts or tuples else None


def _filled(values: Any) -> bool:
    return len(values) > 0


def _left_to_python(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    require(context, builder, cgutils.false_bit)
    return context.get_constant_null(signature.return_type)


@intrinsic
def left_to_python(typing: Any, operands: Any) -> Any:
    """Stands for a function whose last bit only Python knows, such as math.lgamma."""
    return (EITHER(operands), _left_to_python) if all(map(is_number, operands)) else None


@intrinsic
def is_float(typing: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        held = converted(EITHER, number)[1](context, builder, signature, args)
        return builder.not_(builder.extract_value(held, 1))

    return BOOL(number), generate
