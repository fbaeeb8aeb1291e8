"""Built-in functions, written as a rule would write them, and compiled as a rule's helpers are."""

import math
import operator
import sys
from typing import Any

from childsim.engine.compiled.arithmetic import is_float, left_to_python

COMPENSATED = sys.version_info >= (3, 12)  # from when sum() makes up for its rounding


def smallest(values: Any) -> Any:
    best = values[0]
    for value in values:
        best = value if value < best else best  # noqa: FURB136
    return best


def largest(values: Any) -> Any:
    best = values[0]
    for value in values:
        best = value if value > best else best  # noqa: FURB136
    return best


def total(values: Any, start: Any) -> Any:
    so_far, lost = start, 0.0
    for value in values:
        new = so_far + value
        if COMPENSATED:
            error = (so_far - new) + value if abs(so_far) >= abs(value) else (value - new) + so_far
            if error and not (is_float(so_far) and is_float(value)):
                left_to_python(())  # type: ignore[call-arg]
            lost += error
        so_far = new
    return so_far + lost if lost and math.isfinite(lost) else so_far


def contains(values: Any, wanted: Any) -> bool:
    found = False
    for value in values:
        found |= value == wanted
    if wanted != wanted:  # nan is in a list that holds the very same object
        left_to_python(())  # type: ignore[call-arg]
    return found


def any_true(values: Any) -> bool:
    found = False
    for value in values:
        found |= bool(value)
    return found


def all_true(values: Any) -> bool:
    found = True
    for value in values:
        found &= bool(value)
    return found


def negation(value: Any) -> bool:
    return bool(value) ^ True


def logarithm(x: float, base: float) -> float:
    return math.log(x) / math.log(base)


def quotient_and_remainder(a: Any, b: Any) -> Any:
    return a // b, a % b


LIBRARY = {  # by function and number of arguments
    (min, 1): smallest,
    (max, 1): largest,
    (sum, 2): total,
    (any, 1): any_true,
    (all, 1): all_true,
    (operator.contains, 2): contains,
    (operator.not_, 1): negation,
    (math.log, 2): logarithm,
    (divmod, 2): quotient_and_remainder,
}
