"""What it takes to show a kind of experiment, and the words that the kinds share."""

import json
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import pandas as pd

from childsim.experiments.experiment import Experiment
from childsim.results.criterion import FAILS, SUCCEEDS, UNCLEAR
from childsim.scenario.scenario import make_scenario
from childsim.views.reporting import Finding, ReportTable
from childsim.views.words import counted, listed

MAX_NAMED = 8  # values or sets in one sentence
VERBS = {SUCCEEDS: "succeeds", FAILS: "fails", UNCLEAR: "is unclear"}
ABOUT = ("success", "seed", "cells", "vary", "ranges", "notes")  # of the manifest, for --json


class ReportText(NamedTuple):
    """The part of a report that depends on the kind of experiment."""

    title: str
    headline: str
    methods: list[str]  # paragraphs
    findings: list[Finding]


def infants_in(result: Experiment) -> str:
    return counted(make_scenario(result.manifest["scenario"]).population, "infant")


def seed_of(result: Experiment) -> str:
    varied = "seed" in result.manifest.get("vary", ())
    return "" if varied else f" (seed {result.manifest['seed']})"


def _size_and_seed(result: Experiment) -> list[str]:
    return [f"{infants_in(result)} for each learner{seed_of(result)}"]


def _every_table(result: Experiment) -> Iterator[str]:
    """One object, a line at a time, since a sweep's may be larger than memory."""
    about = {key: result.manifest[key] for key in ABOUT if key in result.manifest}
    yield json.dumps(about, indent=1).removesuffix("\n}")
    for name in result.TABLES:
        yield f',\n "{name}": ['
        rows = (row for piece in result.pieces(name) for row in piece.to_pylist())
        for number, row in enumerate(rows):
            plain = {key: None if absent(value) else value for key, value in row.items()}
            yield f"{',' if number else ''}\n  {json.dumps(plain)}"
        yield "\n ]"
    yield "\n}\n"


class ExperimentView(NamedTuple):
    """Each function takes the experiment's results."""

    tables: Callable[[Any], Iterable[ReportTable]]
    text: Callable[[Any], ReportText]
    charts: Callable[[Any], Iterable[Any]]  # given `lazily`, since matplotlib is slow to import
    first_lines: Callable[[Any], list[str]] = _size_and_seed  # in a terminal
    json: Callable[[Any], Iterable[str]] = _every_table


def tally(rows: pd.DataFrame, noun: str) -> str:
    counts = rows.verdict.value_counts()
    parts = [f"{verb} in {counts[name]:,}" for name, verb in VERBS.items() if name in counts]
    return f"{listed(parts)} of {counted(len(rows), noun)}"


def number_or(value: float, style: str, otherwise: str) -> str:
    return otherwise if absent(value) else format(value, style)


def absent(value: Any) -> bool:
    return pd.isna(value) or value == math.inf
