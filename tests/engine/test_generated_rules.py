"""Random expressions of all that a rule may use. To try more seeds: python THIS_FILE 2 50."""

import math
import random
import struct
import sys

import numba
import numpy as np
import pytest

from childsim.engine.compiled.containers import writer
from childsim.engine.compiled.intrinsics import attempt, start
from childsim.engine.compiled.jit import inline
from childsim.engine.compiled.translator import Translator
from childsim.learning.layout import Layout

FLOATS = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, -2.5, 3.0, 0.125, 70.0, 1e-300, 1e300, math.inf, math.nan]
WHOLE = [
    *("int({x})", "round({x})", "math.floor({x})", "math.ceil({x})", "math.trunc({x})"),
    *("({n} + {n})", "({n} - {n})", "({n} * {n})", "({n} // {n})", "({n} % {n})", "(-{n})"),
    *("({n} & {n})", "({n} ^ {n})", "({n} | {n})", "({n} >> {n})", "({n} << i)", "abs({n})"),
    *("({x} < {x})", "({x} == {x})", "({x} != {x})", "({x} >= {x})", "(not {x})", "bool({x})"),
    *("({x} in (1, 0.5, {x}))", "math.isnan({x})", "len(range({n} % 9))", "min({n}, {n})"),
    *("any([{x}, {x}])", "all([{x}, {x}])"),
]
ANY = [
    *(f"({{x}} {sign} {{x}})" for sign in ("+", "-", "*", "/", "//", "%", "and", "or")),
    *("({x} ** i)", "({x} ** 2)", "({x} ** 0.5)", "(2 ** -i)", "(3 ** j)", "({x} ** a)"),
    *("(-{x})", "abs({x})", "float({x})", "round({x}, 2)", "({x} if {x} else {x})", "{n}", "{n}"),
    *("min({x}, {x})", "max({x}, {x}, {x})", "sum([{x}, {x}, {x}])", "divmod({x}, {x})[1]"),
    *("STEPS[{n}]", "[{x}, {x}][{n}]", "compounded({x}, i)", "sometimes({x})"),
    *("sum(STEPS[1:], {x})", "round({x}, ndigits=1)"),
    *(f"math.{f}({{x}})" for f in ["exp", "log", "log2", "log1p", "sqrt", "tanh", "acos", "erf"]),
    *(f"math.{f}({{x}}, {{x}})" for f in ["log", "pow", "atan2", "fmod", "copysign"]),
]
HELPERS = """
import math
STEPS = [1, 0.5, -3, True]
def compounded(x, times):
    product = 1
    for lag in range(times):
        product = product * x + 2 ** -lag * (lag > 40)
    return product
def sometimes(x):
    if x > 0:
        y = x
    return y
"""


def expression(chance, depth, whole=False):
    if not depth:
        ints = ["i", "j", "(a > 0)", "(i + 1)"]
        return chance.choice(ints if whole else [*ints, *"aabbb", "(j if b > 1 else a)"])
    form = chance.choice(WHOLE if whole else ANY)
    while "{x}" in form or "{n}" in form:
        slot = "{n}" if "{n}" in form else "{x}"
        form = form.replace(slot, expression(chance, chance.randrange(depth), slot == "{n}"), 1)
    return form


def compare(seed, expressions=40, inputs=150):
    """Each case in which compiled code gave an answer that Python doesn't, and the share of
    Python's answers that compiled code gave by itself."""
    chance = random.Random(seed)
    texts = [expression(chance, 2) for _ in range(expressions)]
    branches = "".join(f"    if which == {n}: return {text}\n" for n, text in enumerate(texts))
    names = {"__name__": "generated"}
    exec(f"{HELPERS}def rule(which, a, b, i, j):\n{branches}    return 0.0", names)
    rule = names["rule"]
    translated = Translator(rule).function(rule)
    write = writer(Layout((0.0,), dict).slots)
    step = inline(lambda out, args: write(out, translated(*args)))
    compiled, out = numba.njit(lambda out, args: attempt(step, (start(out), args))), np.zeros(1)
    wrong, given = [], []
    for which, text in enumerate(texts):
        for _ in range(inputs):
            floats = (chance.choice([chance.choice(FLOATS), chance.gauss(0, 3)]) for _ in "ab")
            args = (*floats, chance.randint(-3, 5), chance.choice([0, 1, -1, 2, 7, -9, 40, 70]))
            sure, answer = compiled(out, (which, *args)), out.item()
            try:
                expected = float(rule(which, *args))
                given.append(sure)
            except (ArithmeticError, ValueError, TypeError, IndexError, NameError) as error:
                expected = error
            if sure and bits(answer) != bits(expected):
                wrong.append((text, args, answer, expected))
    return wrong, np.mean(np.array(given, bool))


def bits(value):
    return struct.pack("d", value) if isinstance(value, float) and value == value else repr(value)


@pytest.mark.parametrize("seed", range(2))
def test_generated_expressions(seed):
    wrong, share_compiled = compare(seed)
    assert not wrong
    assert share_compiled > 0.9


if __name__ == "__main__":
    for seed in range(*map(int, sys.argv[1:])):
        wrong, share = compare(seed)
        print(f"seed {seed}: {len(wrong)} wrong, {share:.0%} compiled", *wrong[:3], flush=True)
