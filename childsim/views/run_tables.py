"""A run's results, for the terminal and as JSON."""

from typing import Any

import pandas as pd
from rich.table import Table

from childsim.experiments.criterion import Criterion
from childsim.results.results import Results
from childsim.views.reporting import reporting
from childsim.views.terminal import console, table
from childsim.views.words import counted, events, interval, number

SHOWN_GENERATIONS = 11
CELL_WIDTH = 12  # characters


def as_json(results: Results) -> dict[str, Any]:
    learners: dict[str, dict[str, Any]] = {}
    for row in results.summary.drop(columns="adult").to_dict("records"):
        label = results.label(row.pop("learner"), row.pop("corpus"))
        learners.setdefault(label, {})[row.pop("measure")] = row
    found = {"learners": learners, "intake": results.intake.to_dict("records")}
    if results.scenario.generations:
        found["generations"] = results.generations.drop(columns="adult").to_dict("records")
    return found | {"seed": results.scenario.seed, "notes": results.notes}


def show(results: Results) -> None:
    out, scenario = console(), results.scenario
    phenomenon = results.phenomenon
    start, end = results.period
    last = f", in generation {scenario.generations.count}" if scenario.generations else ""
    out.print(
        f"{counted(scenario.population, 'infant')} for each learner, "
        f"from {start:g} to {end:g} months{last} "
        f"(seed {scenario.seed}, sampling {scenario.sampling})"
    )
    out.print("\nWhat each infant heard, and what its filter let in", style="bold")
    out.print(
        table(
            ["Learner", "Corpus", "Heard", "Let in", "Its filter passes"], _intake(results), (2, 3)
        )
    )
    out.print()
    for line in _inputs(results):
        out.print(line)

    found = list(results.summary.measure.unique())
    measures = sorted(found, key=[*phenomenon.measures, *found].index)
    out.print(
        f"\nWhat they believe at {end:g} months (mean, its 95% interval, ± sd over infants)",
        style="bold",
    )
    names = max(len(results.label(*each)) for each in results.means.index)
    fits = min(names, 24) + CELL_WIDTH * len(measures) <= out.width
    out.print(_side_by_side(results, measures) if fits else _one_under_another(results))
    out.print()
    for name in measures:
        out.print(f"{name:10} {phenomenon.describe(name).meaning}")
    if scenario.generations:
        _show_generations(results, reporting(phenomenon).criterion(phenomenon))
    out.print()
    for note in results.notes:
        out.print(note)


def _intake(results: Results) -> list[list[str]]:
    totals = results.intake.groupby(["learner", "corpus"])[["heard", "taken_in"]].sum()
    rows = []
    for each in results.manifest["populations"]:
        names, theories = [each["learner"], each["corpus"]], each["theories"]
        mix = ", ".join(f"{theory['share']:.0%} as {theory['name']}" for theory in theories)
        passes = mix if len(theories) > 1 else theories[0]["filter"]
        rows.append([*names, *map(events, totals.loc[tuple(names)]), passes])
    return rows


def _inputs(results: Results) -> list[str]:
    hearers: dict[tuple[str, str], list[str]] = {}
    for (learner, corpus), rows in results.intake.groupby(["learner", "corpus"], sort=False):
        counts = (f"{events(n)} {kind}" for kind, n in zip(rows.type, rows.heard, strict=True))
        hearers.setdefault((str(corpus), ", ".join(counts)), []).append(str(learner))
    corpora = [corpus for corpus, _ in hearers]
    return [
        corpus + f", for {', '.join(names)}" * (corpora.count(corpus) > 1) + f": {counts}"
        for (corpus, counts), names in hearers.items()
    ]


def _cells(row: Any) -> list[str]:
    return [number(row["mean"]), interval(row, "-"), f"±{number(row['sd'])}"]


def _side_by_side(results: Results, measures: list[str]) -> Table:
    rows = []
    for names, own in results.summary.groupby(["learner", "corpus"], sort=False):
        cells = {row["measure"]: "\n".join(_cells(row)) for row in own.to_dict("records")}
        rows.append([results.label(*names), *(cells.get(name, "") for name in measures)])
    adult = results.summary.dropna(subset="adult").groupby("measure").adult.unique()
    targets = [" or ".join(map(number, adult.get(name, []))) for name in measures]
    rows += [["An adult", *targets]] * any(targets)
    return table(["Learner", *measures], rows, range(1, 1 + len(measures)))


def _one_under_another(results: Results) -> Table:
    rows = [
        [results.label(row["learner"], row["corpus"]), row["measure"], *_cells(row)]
        + ["" if pd.isna(row["adult"]) else number(row["adult"])]
        for row in results.summary.to_dict("records")
    ]
    return table(
        ["Learner", "Measure", "Mean", "95% interval", "sd", "An adult"], rows, range(2, 6)
    )


def _show_generations(results: Results, success: Criterion | None) -> None:
    frame, out = results.generations, console()
    judged = success.first.measure if success else ""
    measure = judged if judged in set(frame.measure) else frame.measure.iloc[0]
    means = frame[frame.measure == measure].pivot_table(
        "mean", "generation", ["learner", "corpus"], sort=False
    )
    spaced = pd.Series(range(SHOWN_GENERATIONS)) * (len(means) - 1) // (SHOWN_GENERATIONS - 1)
    rows = [
        [str(generation), *(f"{x:.3f}" for x in row)]
        for generation, row in means.iloc[spaced.unique()].iterrows()
    ]
    out.print(f"\nMean {measure}, generation by generation", style="bold")
    out.print(table(["Generation", *(results.label(*names) for names in means)], rows, range(99)))
