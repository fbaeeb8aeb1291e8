"""The values that something is varied over: a list, or a range such as 0:1:0.05."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import accumulate, islice, repeat, takewhile
from operator import add, mul
from typing import Any

from childsim.errors import InputError
from childsim.tables import plain_name

MAX_VALUES = 100_000  # of one setting
COMPARED = {"learner": "learners", "corpus": "corpus"}  # and the scenario's name for each
_SINGULAR = {"learners": "learner", "corpora": "corpus", "seeds": "seed"}
_NUMBER = r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}:{_NUMBER}(?::\s*(x?){_NUMBER})?", re.IGNORECASE)
_COMMA = re.compile(r",(?![^(]*\))")  # but not the one in uniform(2, 20)


def read_axes(vary: Any) -> dict[str, list[Any]]:
    if not isinstance(vary, Mapping):
        raise InputError("vary needs names and their values, as in {'talk': [0.5, 1, 2]}")
    axes = {}
    for key, given in vary.items():
        name = _SINGULAR.get(plain_name(str(key)), plain_name(str(key)))
        if name in axes:
            raise InputError(f"vary: {name} is given twice")
        values = list(islice(_values(name, given), MAX_VALUES + 1))
        if not 1 <= len(values) <= MAX_VALUES:
            raise InputError(f"vary {name}: give from 1 to {MAX_VALUES:,} values")
        axes[name] = values
    return axes


def _values(name: str, given: Any) -> Iterable[Any]:
    if isinstance(given, str):
        for text in map(str.strip, _COMMA.split(given)):
            yield from [text] if name in COMPARED else _from_text(name, text)
    elif isinstance(given, Iterable) and not isinstance(given, Mapping):
        for each in sorted(given, key=str) if isinstance(given, set | frozenset) else given:
            if isinstance(each, str) and name not in COMPARED:
                yield from _from_text(name, each.strip())
            else:
                yield each
    else:
        yield given


def _from_text(name: str, text: str) -> Iterable[Any]:
    if re.fullmatch(r"0\d+", text):  # the tail of 1,000 or of 0,05
        raise InputError(
            f"vary {name}: '{text}' looks like part of a number; "
            "commas separate values, so write 0.05 and 1000"
        )
    if ":" not in text:
        return [text]
    match = _RANGE.fullmatch(text)
    usage = InputError(
        f"vary {name}: write a range as FROM:TO, FROM:TO:STEP or FROM:TO:xFACTOR, rising, "
        f"with a step that fits in it (as in 2:10, 0:1:0.05 or 1:1000:x10), not {text!r}"
    )
    if not match:
        raise usage
    # In decimals, so that the fourth value of 0:1:0.1 is the 0.3 that a user would type.
    first, last, step = (Decimal(each) for each in (match[1], match[2], match[4] or 1))
    if not first < (first * step if match[3] else first + step) <= last or (match[3] and first < 0):
        raise usage
    values = accumulate(repeat(step), mul if match[3] else add, initial=first)
    within = takewhile(lambda each: each <= last, values)
    return (float(each) for each in within)
