"""A run's results, for the terminal and as JSON."""

from typing import Any

import pandas as pd

from childsim.learning.measures import MEASURES, describe
from childsim.results.results import Results
from childsim.views.terminal import console, table

SHOWN_GENERATIONS = 11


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
    last = f", in generation {scenario.generations.count}" if scenario.generations else ""
    out.print(
        f"{scenario.population:,} infants for each learner, from 14 to 18 months{last} "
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

    measures = sorted(
        results.summary.measure.unique(), key=lambda name: [*MEASURES, name].index(name)
    )
    spread = "95% interval" if scenario.resample else "± sd over infants"
    out.print(f"\nWhat they believe at 18 months (mean, {spread})", style="bold")
    out.print(table(["Learner", *measures], _beliefs(results, measures), range(1, 99)))
    out.print()
    for name in measures:
        out.print(f"{name:10} {describe(name).meaning}")
    if scenario.generations:
        _show_generations(results)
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
        rows.append([*names, *map(_count, totals.loc[tuple(names)]), passes])
    return rows


def _inputs(results: Results) -> list[str]:
    hearers: dict[tuple[str, str], list[str]] = {}
    for (learner, corpus), rows in results.intake.groupby(["learner", "corpus"], sort=False):
        counts = (f"{_count(n)} {kind}" for kind, n in zip(rows.type, rows.heard, strict=True))
        hearers.setdefault((str(corpus), ", ".join(counts)), []).append(str(learner))
    corpora = [corpus for corpus, _ in hearers]
    return [
        corpus + f", for {', '.join(names)}" * (corpora.count(corpus) > 1) + f": {counts}"
        for (corpus, counts), names in hearers.items()
    ]


def _beliefs(results: Results, measures: list[str]) -> list[list[str]]:
    def cell(row: Any) -> str:
        ranged = f"{row['low']:.2f}-{row['high']:.2f}"
        return f"{row['mean']:.3f}\n" + (
            ranged if results.scenario.resample else f"±{row['sd']:.3f}"
        )

    rows = []
    for names, own in results.summary.groupby(["learner", "corpus"], sort=False):
        cells = {row["measure"]: cell(row) for row in own.to_dict("records")}
        rows.append([results.label(*names), *(cells.get(name, "") for name in measures)])
    adult = results.summary.dropna().groupby("measure").adult.unique()
    targets = [" or ".join(f"{x:.3f}" for x in adult.get(name, [])) for name in measures]
    return rows + ([["An adult", *targets]] if any(targets) else [])


def _show_generations(results: Results) -> None:
    frame, out = results.generations, console()
    measure = "p_adult" if "p_adult" in set(frame.measure) else frame.measure.iloc[0]
    means = frame[frame.measure == measure].pivot_table(
        "mean", "generation", ["learner", "corpus"], sort=False
    )
    spaced = pd.Series(range(SHOWN_GENERATIONS)) * (len(means) - 1) // (SHOWN_GENERATIONS - 1)
    rows = [
        [str(number), *(f"{x:.3f}" for x in row)]
        for number, row in means.iloc[spaced.unique()].iterrows()
    ]
    out.print(f"\nMean {measure}, generation by generation", style="bold")
    out.print(table(["Generation", *(results.label(*names) for names in means)], rows, range(99)))


def _count(events: float) -> str:
    return f"{events:,.1f}".removesuffix(".0")
