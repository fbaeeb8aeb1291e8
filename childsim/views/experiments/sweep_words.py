"""What a sweep shows, in a table and for a report."""

from collections.abc import Iterator
from typing import Any

from childsim.experiments.sweeps.sweep import Sweep
from childsim.learning.settings import shown
from childsim.phenomena import lazily
from childsim.results.manifest import population_names
from childsim.views.experiments.view import MAX_NAMED, VERBS, ExperimentView, ReportText, tally
from childsim.views.reporting import Finding, ReportTable
from childsim.views.words import listed

SHOWN_CELLS, SHOWN_MEASURES = 60, 9


def sweep_tables(sweep: Sweep) -> Iterator[ReportTable]:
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
    if too_long:
        notes.append(f"Success is {criterion}.")
    headers = [*sweep.varied, "Learner", *measures, "Verdict" if too_long else str(criterion)]
    title = f"{which} cells, at {sweep.period[1]:g} months (mean ± sd over infants)"
    yield ReportTable(title, headers, rows, " ".join(notes))


def sweep_text(sweep: Sweep) -> ReportText:
    names, varied, cells = population_names(sweep.manifest), sweep.varied, sweep.verdicts
    changing = [name for name, values in varied.items() if len(values) > 1]
    found = []
    for key, own in cells.groupby(["learner", "corpus"], sort=False):
        text = f"It {tally(own, 'cell')}."
        if len(changing) == 1 and len(own) <= MAX_NAMED:
            parts = (
                f"{VERBS[str(verdict)]} at {changing[0]} = {listed(map(shown, rows[changing[0]]))}"
                for verdict, rows in own.groupby("verdict", sort=False)
            )
            text = f"It {'; it '.join(parts)}."
        verdict = own.verdict.iloc[0] if own.verdict.nunique() == 1 else ""
        found.append(Finding(names[key], text, verdict))
    ranges = [f"{name} ({_values(values)})" for name, values in varied.items()]
    method = "A cell is one learner on one corpus"
    method += f", at one combination of {listed(ranges)}." if ranges else "."
    headline = f"Learning {tally(cells, 'cell')}."
    return ReportText(f"Where {sweep.criterion}", headline, [method], found)


def _values(values: list[Any]) -> str:
    if len(values) <= MAX_NAMED or isinstance(values[0], str):
        return ", ".join(map(shown, values))
    return f"{len(values):,} values from {shown(min(values))} to {shown(max(values))}"


VIEW = ExperimentView(sweep_tables, sweep_text, lazily(f"{__package__}.sweep_figures:charts"))
