"""A run's results, for the terminal and as JSON."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from childsim.results.manifest import is_grouped
from childsim.results.results import Results, records
from childsim.results.reversals import corpora_in, sentences
from childsim.views.terminal import console, print_table
from childsim.views.words import counted, events, interval, number

SHOWN_GENERATIONS, SHOWN_TYPES = 11, 8
CELL_WIDTH = 12  # characters


def as_json(results: Results) -> dict[str, Any]:
    learners: dict[str, dict[str, Any]] = {}
    for row in records(results.summary.drop(columns="adult")):
        label = results.label(row.pop("learner"), row.pop("corpus"))
        learners.setdefault(label, {})[row.pop("measure")] = row
    found = {"learners": learners, "intake": records(results.intake)}
    if results.scenario.generations:
        found["generations"] = records(results.generations.drop(columns="adult"))
    for name in "acquired", "reversals":
        if len(frame := getattr(results, name)):
            found[name] = records(frame)
    if len(verdicts := _verdicts(results)):
        found["verdicts"] = records(verdicts)
    return found | {"seed": results.scenario.seed, "notes": results.notes}


def show(results: Results) -> None:
    out, scenario = console(), results.scenario
    start, end = results.period
    last = f", in generation {scenario.generations.count}" if scenario.generations else ""
    out.print(
        f"{counted(scenario.population, 'infant')} for each learner, "
        f"from {start:g} to {end:g} months{last} "
        f"(seed {scenario.seed}, sampling {scenario.sampling})"
    )
    if said := sentences(results.reversals, corpora_in(results.manifest)):
        out.print("\nWhat the conclusion rests on", style="bold")
        out.print("\n".join(said))
    notes, results = list(results.manifest["notes"]), _without_variants(results)
    if scenario.coding_choices:
        notes.append("The numbers under each other coding are in --json and --out.")
    if is_grouped(results.manifest):
        _show_groups(results)
    else:
        _show_populations(results)
    if len(verdicts := _verdicts(results)):
        note = "A verdict goes by the means' 95% intervals, and is unclear where they don't decide."
        _print_grid(f"Whether {results.criterion}", verdicts, lambda row: row["verdict"], note)
    if len(results.acquired) and (scenario.success or scenario.period or scenario.follow_age):
        _show_acquisition(results)
    if scenario.generations:
        _show_generations(results)
    out.print("", *notes, sep="\n")


def _verdicts(results: Results) -> pd.DataFrame:
    """Wherever they can't be read off one number: for groups, or for several conditions."""
    criterion = results.criterion
    if not criterion or not (is_grouped(results.manifest) or len(criterion.measures) > 1):
        return pd.DataFrame()
    return results.verdicts[["learner", "corpus", "verdict"]]


def _without_variants(results: Results) -> Results:
    plain = [each for each in results.manifest["populations"] if not each["variant"]]
    corpora = {each["corpus"] for each in plain}
    frames = {name: getattr(results, name) for name in ("summary", "intake", "acquired")}
    kept: dict[str, Any] = {k: x[x.corpus.isin(corpora)] for k, x in frames.items() if len(x)}
    return replace(results, manifest=results.manifest | {"populations": plain}, **kept)


def _show_groups(results: Results) -> None:
    """A row for each group, and a column for each learner's main measure."""
    summary, criterion = results.summary, results.criterion
    heard = results.intake.groupby(["corpus", "learner"]).heard.sum().groupby("corpus").first()
    judged = summary[summary.measure.isin(criterion.measures if criterion else [])]
    others = summary[~summary.learner.isin(judged.learner)]
    firsts = others[others.measure == others.groupby("learner").measure.transform("first")]
    for measure, rows in pd.concat([judged, firsts]).groupby("measure", sort=False):
        meaning, end = results.phenomenon.describe(str(measure)).meaning, results.period[1]
        title = f"{measure} at {end:g} months (mean, and its 95% interval)"
        _print_grid(title, rows, _estimate, f"{measure}: {meaning}", heard)
    console().print("Every measure is in --json and --out.")


def _show_acquisition(results: Results) -> None:
    acquired, age = results.acquired, "{mean:.1f} ({ci_low:.1f}-{ci_high:.1f})"
    shares, ages = (acquired[acquired.measure == name] for name in ("p_acquired", "mean_age"))
    _print_grid(f"The share of infants who end with {acquired.success.iloc[0]}", shares, _estimate)
    if len(ages := ages[ages.learner.isin(shares.learner[shares["mean"] > 0])]):
        note = f"An infant who never succeeds counts as {results.period[1]:g} months."
        _print_grid("Their mean age of acquisition, in months", ages, age.format_map, note)


def _print_grid(
    title: str, rows: pd.DataFrame, cell: Callable[[Any], str], note: str = "", heard: Any = None
) -> None:
    """A row for each corpus, with any events `heard`, and a column for each learner."""
    cells = {(row["corpus"], row["learner"]): cell(row) for row in records(rows)}
    learners, counts = list(rows.learner.unique()), [] if heard is None else ["Events"]
    lines = [
        [name, *(events(heard[name]) for _ in counts)]
        + [cells.get((name, x), "") for x in learners]
        for name in rows.corpus.unique()
    ]
    print_table(title, ["Input", *counts, *learners], lines, range(1, 2 + len(learners)), note)


def _estimate(row: Any) -> str:
    between = " to " if row["ci_low"] < 0 else "-"
    return f"{row['mean']:.2f} ({row['ci_low']:.2f}{between}{row['ci_high']:.2f})"


def _show_populations(results: Results) -> None:
    out, phenomenon, end = console(), results.phenomenon, results.period[1]
    title = "What each infant heard, and what its filter let in"
    headers = ["Learner", "Corpus", "Heard", "Let in", "Its filter passes"]
    print_table(title, headers, _intake(results), (2, 3))
    out.print("", *_inputs(results), sep="\n")

    found = list(results.summary.measure.unique())
    measures = sorted(found, key=[*phenomenon.measures, *found].index)
    title = f"What they believe at {end:g} months (mean, its 95% interval, ± sd over infants)"
    longest = max(len(results.label(*each)) for each in results.means.index)
    fits = min(longest, 24) + CELL_WIDTH * len(measures) <= out.width
    if fits:
        _print_side_by_side(title, results, measures)
    else:
        _print_one_under_another(title, results)
    out.print()
    alike: dict[str, list[str]] = {}
    for name in measures:
        alike.setdefault(phenomenon.describe(name).meaning, []).append(name)
    for meaning, (first, *others) in alike.items():
        names = f"{first} and {counted(len(others), 'other')}:" if others else first
        out.print(f"{names:10} {meaning}")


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
        shown = rows if len(rows) <= SHOWN_TYPES else rows.nlargest(SHOWN_TYPES, "heard")
        counts = [f"{events(n)} {kind}" for kind, n in zip(shown.type, shown.heard, strict=True)]
        if rarer := len(rows) - len(shown):
            rest = rows.heard.drop(shown.index).sum()
            counts.append(f"and {events(rest)} of {counted(rarer, 'rarer type')}")
        hearers.setdefault((str(corpus), ", ".join(counts)), []).append(str(learner))
    corpora = [corpus for corpus, _ in hearers]
    return [
        f"{corpus}, for {', '.join(names)}: {counts}"
        if corpora.count(corpus) > 1
        else f"{corpus}: {counts}"
        for (corpus, counts), names in hearers.items()
    ]


def _cells(row: Any) -> list[str]:
    return [number(row["mean"]), interval(row, "-"), f"±{number(row['sd'])}"]


def _print_side_by_side(title: str, results: Results, measures: list[str]) -> None:
    rows = []
    for names, own in results.summary.groupby(["learner", "corpus"], sort=False):
        cells = {row["measure"]: "\n".join(_cells(row)) for row in own.to_dict("records")}
        rows.append([results.label(*names), *(cells.get(name, "") for name in measures)])
    adult = results.summary.dropna(subset="adult").groupby("measure").adult.unique()
    targets = [" or ".join(map(number, adult.get(name, []))) for name in measures]
    if any(targets):
        rows.append(["An adult", *targets])
    print_table(title, ["Learner", *measures], rows, range(1, 1 + len(measures)))


def _print_one_under_another(title: str, results: Results) -> None:
    rows = [
        [results.label(row["learner"], row["corpus"]), row["measure"], *_cells(row)]
        + ["" if pd.isna(row["adult"]) else number(row["adult"])]
        for row in results.summary.to_dict("records")
    ]
    headers = ["Learner", "Measure", "Mean", "95% interval", "sd", "An adult"]
    print_table(title, headers, rows, range(2, 6))


def _show_generations(results: Results) -> None:
    frame, success = results.generations, results.criterion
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
    headers = ["Generation", *(results.label(*names) for names in means)]
    print_table(f"Mean {measure}, generation by generation", headers, rows, range(len(headers)))
