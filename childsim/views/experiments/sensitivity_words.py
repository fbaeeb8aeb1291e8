"""What a sensitivity analysis shows, in sentences and tables."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from childsim.experiments.sensitivity import Sensitivity
from childsim.experiments.sobol import INDICES, NOISE
from childsim.phenomena import lazily
from childsim.results.manifest import population_names
from childsim.views.experiments.view import MAX_NAMED, ExperimentView, ReportText
from childsim.views.reporting import Finding, ReportTable
from childsim.views.words import listed, percent

KEY = ["learner", "corpus", "measure"]
SLIGHT = 0.01  # a change in a share, too small to matter
MEANING = (
    "Alone (the first-order index) is the share of the variance that the setting causes by itself. "
    "In all (the total index) adds what it causes together with others."
)


class AnalysedMeasure(NamedTuple):
    name: str  # with its population's
    spread: Any
    indices: pd.DataFrame  # the greatest first


def each_measure(result: Sensitivity) -> Iterator[AnalysedMeasure]:
    names, indices = population_names(result.manifest), result.indices.groupby(KEY, sort=False)
    for spread in result.spread.to_dict("records"):
        key = tuple(spread[name] for name in KEY)
        own = indices.get_group(key).sort_values("total", ascending=False, kind="stable")
        population = names[spread["learner"], spread["corpus"]]
        yield AnalysedMeasure(f"{population}, {spread['measure']}", spread, own)


def sensitivity_findings(result: Sensitivity) -> list[Finding]:
    """A share of the variance means nothing without the variance, so that comes first."""
    found = []
    for name, spread, indices in each_measure(result):
        if indices.total.isna().all():
            found.append(Finding(name, f"It is {spread['mean']:.4g} whatever these settings are."))
            continue
        width, top = spread["high"] - spread["low"], indices.iloc[0]
        digits = 3 if width > 0.01 * abs(spread["mean"]) else 7
        text = f"At 95% of the points it is from {spread['low']:.{digits}g} to "
        text += f"{spread['high']:.{digits}g}."
        if spread["measure"].startswith("p_") and spread["sd"] < SLIGHT / 4:
            text += " That is too slight for any of these settings to matter much."
        if spread["noise"] > 5 * NOISE:
            text += f" Chance among the simulated infants is {percent(spread['noise'])} of the"
            text += " variance, so the indices are rough; raise --infants."
        rivals = indices[indices.total_high >= top.total_low].setting
        if top.total_low == 0:
            text += " No setting has a clear effect."
        elif len(rivals) > 1:
            text += f" It depends most on {listed(rivals)}, whose intervals overlap."
        else:
            text += f" It depends most on {top.setting}, which has a part in {top.total:.0%} of"
            text += " that variance."
        found.append(Finding(name, text))
    return found


def sensitivity_tables(result: Sensitivity) -> Iterator[ReportTable]:
    rows = [
        [name, row["setting"], row["range"], *(_index(row, each) for each in INDICES)]
        for name, _, indices in each_measure(result)
        for row in indices.to_dict("records")
    ]
    title = f"Sobol indices at {result.spread.age.iloc[0]:g} months, with 95% intervals"
    yield ReportTable(title, ["Learner", "Setting", "Range", "Alone", "In all"], rows, MEANING)


def sensitivity_text(result: Sensitivity) -> ReportText:
    found = sensitivity_findings(result)
    title = f"What matters to {listed(result.spread.measure.unique()[:MAX_NAMED])}"
    return ReportText(title, f"For {found[0].subject}: {found[0].text}", _methods(result), found)


def _methods(result: Sensitivity) -> list[str]:
    ranges = [f"{name} ~ {text}" for name, text in result.manifest["ranges"].items()]
    return [
        f"We drew {listed(ranges)} independently, in Saltelli's design with "
        f"{result.manifest['samples']:,} base samples, and took the mean of at least "
        f"{result.spread.infants.min():,} simulated infants at each point. SALib gave the Sobol "
        "indices and their bootstrap intervals. We widened each interval by the share of the "
        "variance that is chance among the infants, and kept it within 0 to 1."
    ]


def _index(row: Any, name: str) -> str:
    if pd.isna(row[name]):
        return "no variance"
    return f"{row[name]:.2f} ({row[f'{name}_low']:.2f} to {row[f'{name}_high']:.2f})"


def _first_lines(result: Sensitivity) -> list[str]:
    return [f"{each.subject}: {each.text}" for each in sensitivity_findings(result)]


VIEW = ExperimentView(
    sensitivity_tables,
    sensitivity_text,
    lazily(f"{__package__}.sensitivity_figures:charts"),
    _first_lines,
)
