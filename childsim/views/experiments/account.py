"""What the words about every kind of experiment share."""

import math
from typing import Any, NamedTuple

import pandas as pd

from childsim.results.criterion import FAILS, SUCCEEDS, UNCLEAR
from childsim.views.reporting import Finding
from childsim.views.words import counted, listed

MAX_NAMED = 8  # values or sets in one sentence
VERBS = {SUCCEEDS: "succeeds", FAILS: "fails", UNCLEAR: "is unclear"}


class Account(NamedTuple):
    """The part of a report that depends on the kind of experiment."""

    title: str
    headline: str
    methods: list[str]  # paragraphs
    findings: list[Finding]


def tally(rows: pd.DataFrame, noun: str) -> str:
    counts = rows.verdict.value_counts()
    parts = [f"{verb} in {counts[name]:,}" for name, verb in VERBS.items() if name in counts]
    return f"{listed(parts)} of {counted(len(rows), noun)}"


def number_or(value: float, style: str, otherwise: str) -> str:
    return otherwise if absent(value) else format(value, style)


def absent(value: Any) -> bool:
    return pd.isna(value) or value == math.inf
