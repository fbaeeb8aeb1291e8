"""What the two searches show, in tables and for a report."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from childsim.experiments.searches.filters import NO_SUCCESS, SEARCH, FilterSearch
from childsim.experiments.searches.threshold import ThresholdSearch
from childsim.learning.settings import shown
from childsim.phenomena import lazily
from childsim.results.criterion import FAILS, SUCCEEDS
from childsim.results.manifest import population_names
from childsim.views.experiments.view import ExperimentView, ReportText, absent, number_or, tally
from childsim.views.reporting import Finding, ReportTable
from childsim.views.words import counted

SHOWN_SETS, SHOWN_VALUES = 16, 9


def filter_tables(search: FilterSearch) -> Iterator[ReportTable]:
    for key, sets in search.sets.groupby(SEARCH, sort=False):
        wins = (sets.verdict == SUCCEEDS).sum()
        title = f"{search_name(key)}: {wins} of {len(sets)} sets reach {search.manifest['success']}"
        best = sets[sets.verdict != FAILS].sort_values("minimal", ascending=False, kind="stable")
        if best.empty:
            first = search.criterion.first
            nearest = sets["mean"].max() if first.sign == ">" else sets["mean"].min()
            best = sets[sets["mean"] == nearest][:1]
            title += f"; the best {first.measure} is that of"
        summary = search.summary[(search.summary[SEARCH] == list(key)).all(axis=1)]
        means = summary.pivot_table("mean", "filter", "measure", sort=False)
        rows = [
            [
                row["filter"].replace(",", ", "),
                *(f"{mean:.3f}" for mean in means.loc[row["filter"]]),
                "succeeds, minimal" if row["minimal"] else row["verdict"],
            ]
            for row in best[:SHOWN_SETS].to_dict("records")
        ]
        lines = _roles(search, key)
        if (more := len(best) - SHOWN_SETS) > 0:
            lines.insert(0, f"There are {more} more sets; --out saves them all.")
        note = "\n".join(lines)
        yield ReportTable(title, ["Lets in", *means.columns, "Verdict"], rows, note)


def search_name(key: tuple[Any, ...]) -> str:
    learner, corpus, variant = key
    return f"{learner} on {corpus}, {variant}" if variant else f"{learner} on {corpus}"


def _roles(search: FilterSearch, key: tuple[Any, ...]) -> list[str]:
    types = search.types[(search.types[SEARCH] == list(key)).all(axis=1)]
    found = types[types.role != NO_SUCCESS].groupby("role")
    return [f"{str(role).capitalize()}: {', '.join(own.type)}." for role, own in found]


def threshold_tables(search: ThresholdSearch) -> Iterator[ReportTable]:
    manifest, names = search.manifest, population_names(search.manifest)
    rows = [
        [names[row["learner"], row["corpus"]], row["finding"], *_threshold(row)]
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


def filter_text(search: FilterSearch) -> ReportText:
    found = []
    for key, sets in search.sets.groupby(SEARCH, sort=False):
        said = [f"It {tally(sets, 'set')}.", *_roles(search, key)]
        found.append(Finding(search_name(key), " ".join(said)))
    method = "Each rule was paired with a filter for every set of the event types in its input."
    headline = f"Learning {tally(search.sets, 'set')}."
    return ReportText(f"Which filters give {search.criterion}", headline, [method], found)


def threshold_text(search: ThresholdSearch) -> ReportText:
    manifest, names = search.manifest, population_names(search.manifest)
    setting, scan = manifest["setting"], manifest["scan"]
    span = f"{setting} from {shown(scan[0])} to {shown(scan[-1])}"
    populations = search.thresholds.groupby(["learner", "corpus"], sort=False)
    found = [Finding(names[key], " ".join(_crossings(own, span))) for key, own in populations]
    crossing = int(populations.threshold.count().astype(bool).sum())
    headline = (
        f"Over {span}, a change between failure and success was found for {crossing} of "
        f"{counted(len(found), 'population')}."
    )
    method = (
        f"We tried {len(scan)} values of {span}, and then narrowed each change between failure and "
        f"success by repeated halving. Success was judged at {manifest['by_age']:g} months."
    )
    return ReportText(
        f"What value of {setting} gives {search.criterion}", headline, [method], found
    )


def _threshold(row: Any) -> list[str]:
    if absent(row["threshold"]):
        return ["", ""]
    sign = "≥" if row["succeeds"] == "above" else "≤"
    ends = f"{row['ci_low']:.7g} to {row['ci_high']:.7g}"
    return [f"{row['setting']} {sign} {row['threshold']:.7g}", ends]


def _crossings(rows: pd.DataFrame, span: str) -> Iterator[str]:
    for row in rows.to_dict("records"):
        if pd.isna(row["threshold"]):
            yield f"At the values tried, of {span}: {row['finding']}."
        else:
            yield (
                f"It {'starts' if row['succeeds'] == 'above' else 'stops'} succeeding at about "
                f"{row['setting']} = {row['threshold']:.6g} (95% interval {row['ci_low']:.6g} to "
                f"{row['ci_high']:.6g})."
            )


FILTER_VIEW = ExperimentView(
    filter_tables, filter_text, lazily(f"{__package__}.search_figures:filter_charts")
)
THRESHOLD_VIEW = ExperimentView(
    threshold_tables, threshold_text, lazily(f"{__package__}.search_figures:threshold_charts")
)
