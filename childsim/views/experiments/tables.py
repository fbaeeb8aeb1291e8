"""Experiments' results for the terminal and as JSON."""

import json
import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from childsim.experiments.criterion import FAILS, SUCCEEDS
from childsim.experiments.findings import Findings
from childsim.experiments.fitting.fit import Fit
from childsim.experiments.searches.filters import NO_SUCCESS, SEARCH, FilterSearch
from childsim.experiments.searches.threshold import ThresholdSearch
from childsim.experiments.sensitivity import Sensitivity
from childsim.experiments.sweeps.sweep import Sweep
from childsim.learning.settings import shown
from childsim.results.manifest import population_names
from childsim.scenario.scenario import make_scenario
from childsim.views.experiments.fit_words import fit_json, fit_tables
from childsim.views.experiments.sensitivity_words import sensitivity_findings, sensitivity_tables
from childsim.views.reporting import ReportTable
from childsim.views.terminal import console, table

SHOWN_CELLS, SHOWN_MEASURES, SHOWN_SETS, SHOWN_VALUES = 60, 9, 16, 9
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
            plain = {key: None if _absent(value) else value for key, value in row.items()}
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


def _of_sweep(sweep: Sweep) -> Iterator[ReportTable]:
    criterion, names = sweep.criterion, population_names(sweep.manifest)
    cells: dict[tuple[Any, ...], dict[str, Any]] = {}
    for row in (row for piece in sweep.pieces("summary") for row in piece.to_pylist()):
        key = (*(shown(row[name]) for name in sweep.varied), names[row["learner"], row["corpus"]])
        if key not in cells and len(cells) == SHOWN_CELLS:
            break
        cells.setdefault(key, {})[row["measure"]] = row
    measures, notes = list(dict.fromkeys(name for cell in cells.values() for name in cell)), []
    if len(measures) > SHOWN_MEASURES:
        notes.append(f"All {len(measures):,} measures are in --json and --out.")
        measures = criterion.measures
    rows = [
        [
            *key,
            *(f"{cell[m]['mean']:.3f} ±{cell[m]['sd']:.3f}" if m in cell else "" for m in measures),
            criterion.verdict(cell) if cell.keys() >= set(criterion.measures) else "",
        ]
        for key, cell in cells.items()
    ]
    total = sweep.manifest["cells"]
    which = f"The first {len(cells)} of {total:,}" if total > len(cells) else f"All {total}"
    too_long = len(criterion.conditions) > 2  # for a column's heading
    notes += [f"Success is {criterion}."] * too_long
    headers = [*sweep.varied, "Learner", *measures, "Verdict" if too_long else str(criterion)]
    title = f"{which} cells, at {sweep.period[1]:g} months (mean ± sd over infants)"
    yield ReportTable(title, headers, rows, " ".join(notes))


def _of_filters(search: FilterSearch) -> Iterator[ReportTable]:
    for key, sets in search.sets.groupby(SEARCH, sort=False):
        learner, corpus, variant = key
        wins = (sets.verdict == SUCCEEDS).sum()
        title = f"{learner} on {corpus}{f', {variant}' if variant else ''}: {wins} of "
        title += f"{len(sets)} sets reach {search.manifest['success']}"
        listed = sets[sets.verdict != FAILS].sort_values("minimal", ascending=False, kind="stable")
        if listed.empty:
            first = search.criterion.first
            nearest = sets["mean"].max() if first.sign == ">" else sets["mean"].min()
            listed, title = (
                sets[sets["mean"] == nearest][:1],
                f"{title}; the best {first.measure} is that of",
            )
        summary = search.summary[(search.summary[SEARCH] == list(key)).all(axis=1)]
        means = summary.pivot_table("mean", "filter", "measure", sort=False)
        rows = [
            [
                row["filter"].replace(",", ", "),
                *(f"{mean:.3f}" for mean in means.loc[row["filter"]]),
                "succeeds, minimal" if row["minimal"] else row["verdict"],
            ]
            for row in listed[:SHOWN_SETS].to_dict("records")
        ]
        more = len(listed) - SHOWN_SETS
        lines = [f"There are {more} more sets; --out saves them all."] * (more > 0)
        note = "\n".join([*lines, *roles(search, key)])
        yield ReportTable(title, ["Lets in", *means.columns, "Verdict"], rows, note)


def roles(search: FilterSearch, key: tuple[Any, ...]) -> list[str]:
    types = search.types[(search.types[SEARCH] == list(key)).all(axis=1)]
    found = types[types.role != NO_SUCCESS].groupby("role")
    return [f"{str(role).capitalize()}: {', '.join(own.type)}." for role, own in found]


def _of_thresholds(search: ThresholdSearch) -> Iterator[ReportTable]:
    manifest, names = search.manifest, population_names(search.manifest)
    rows = [
        [names[row["learner"], row["corpus"]], row["finding"], "", ""]
        if _absent(row["threshold"])
        else [
            names[row["learner"], row["corpus"]],
            row["finding"],
            f"{row['setting']} {'≥' if row['succeeds'] == 'above' else '≤'} {row['threshold']:.7g}",
            f"{row['ci_low']:.7g} to {row['ci_high']:.7g}",
        ]
        for row in search.thresholds.round(12).to_dict("records")
    ]
    title = f"Where {manifest['success']} at {manifest['by_age']:g} months"
    yield ReportTable(title, ["Learner", "Finding", "Succeeds at", "95% interval"], rows)
    scan = manifest["scan"]
    values = sorted({scan[(len(scan) - 1) * n // (SHOWN_VALUES - 1)] for n in range(SHOWN_VALUES)})
    ages = search.curve.set_index(["value", "learner", "corpus"]).age
    rows = [
        [f"{x:.7g}", *(number_or(ages[x, *key], "g", "never") for key in names)] for x in values
    ]
    title = "The age in months from which it succeeds"
    yield ReportTable(title, [manifest["setting"], *names.values()], rows)


TABLES: dict[str, Any] = {
    "sweep": _of_sweep,
    "filter search": _of_filters,
    "threshold search": _of_thresholds,
    "fit": fit_tables,
    "sensitivity analysis": sensitivity_tables,
}


def number_or(value: float, style: str, otherwise: str) -> str:
    return otherwise if _absent(value) else format(value, style)


def _absent(value: Any) -> bool:
    return pd.isna(value) or value == math.inf
