"""Experiments' results for the terminal and as JSON."""

import json
from collections.abc import Iterator
from typing import Any

from childsim.experiments.findings import Findings
from childsim.experiments.fitting.fit import Fit
from childsim.experiments.sensitivity import Sensitivity
from childsim.scenario.scenario import make_scenario
from childsim.views.experiments.account import absent
from childsim.views.experiments.fit_words import fit_json, fit_tables
from childsim.views.experiments.search_words import filter_tables, threshold_tables
from childsim.views.experiments.sensitivity_words import sensitivity_findings, sensitivity_tables
from childsim.views.experiments.sweep_words import sweep_tables
from childsim.views.reporting import ReportTable
from childsim.views.terminal import console, table

TABLES: dict[str, Any] = {
    "sweep": sweep_tables,
    "filter search": filter_tables,
    "threshold search": threshold_tables,
    "fit": fit_tables,
    "sensitivity analysis": sensitivity_tables,
}
ABOUT = ("success", "seed", "cells", "vary", "ranges", "notes")


def json_text(result: Findings) -> Iterator[str]:
    """One object, a line at a time, since a sweep's may be larger than memory."""
    if isinstance(result, Fit):
        yield json.dumps(fit_json(result), indent=1, allow_nan=False) + "\n"
        return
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


def show(result: Any) -> None:
    console().print(*_first_lines(result), sep="\n")
    for each in tables_of(result):
        console().print(f"\n{each.title}", style="bold")
        console().print(table(each.headers, each.rows))
        if each.note:
            console().print(each.note)
    console().print("", *result.notes, sep="\n")


def _first_lines(result: Any) -> list[str]:
    if isinstance(result, Fit):
        return result.conclusions
    if isinstance(result, Sensitivity):
        return [f"{each.subject}: {each.text}" for each in sensitivity_findings(result)]
    scenario = make_scenario(result.manifest["scenario"])
    seed = "" if "seed" in result.manifest.get("vary", ()) else f" (seed {scenario.seed})"
    return [f"{scenario.population:,} infants for each learner{seed}"]


def tables_of(result: Any) -> list[ReportTable]:
    """A phenomenon's own experiment has a method that gives them."""
    return list(TABLES[result.KIND](result) if result.KIND in TABLES else result.shown())
