"""Figures for a run by child, or by any other group: a panel for each learner."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from childsim.views.figures import marks
from childsim.views.figures.chart import Chart, new_figure
from childsim.views.run_view import PopulationResults, RunView
from childsim.views.style import COLOURS, FAINT, as_label, colour, marker

MAX_NAMED = 70  # rows. More than a page can name are drawn closer, without names.
ROW = 0.135  # inches
PANELS = 5  # in one figure

Panels = dict[str, list[PopulationResults]]  # by learner


def charts(run: RunView) -> Iterator[Chart]:
    learners = [(k, [x for x in own if not x.variant]) for k, own in run.by_learner.items()]
    noun, plural = run.group_noun
    judged = run.criterion.measures[:PANELS] if run.criterion else []
    for learner, own in learners if len(judged) > 1 else ():
        if all(map(own[0].has, judged)):
            note = f"{learner}: mean of {run.who(run.size)} and its 95% interval, {run.when}"
            title = f"Each condition of success, for each {noun}: {learner}"
            yield marks.chart("conditions", title, _conditions(run, own, judged), note)
    for first in range(0, len(learners), PANELS):
        panels = dict(learners[first : first + PANELS])
        note = f"Mean of {run.who(run.size)} and its 95% interval, sorted by the mean over learners"
        title = f"Outcome for each {noun}, {run.when}"
        yield marks.chart("each-group", title, _outcomes(run, panels), note)

        note = f"A line for each of the {plural}: the mean of {run.who(run.tracked)}"
        title = f"Learning for each {noun}"
        yield marks.chart("each-group-by-age", title, _by_age(run, panels), note)

        acquired = run.results.acquired
        if len(acquired) and acquired.query("measure == 'p_acquired'")["mean"].any():
            note = (
                f"Mean age from which {acquired.success.iloc[0]}, and its 95% interval. An infant "
                f"who never succeeds counts as {run.results.period[1]:g} months"
            )
            title = f"Age of acquisition for each {noun}"
            yield marks.chart("acquisition", title, _acquisition(run, panels), note)


def _conditions(run: RunView, own: list[PopulationResults], measures: list[str]) -> Figure:
    tables = [pd.DataFrame({x.corpus: x.summary.loc[name] for x in own}).T for name in measures]
    figure = _sorted_rows(tables, largest_first=True)
    for axes, name in zip(figure.axes, measures, strict=True):
        marks.measure_scale(axes, "x", run, name, own)
    return figure


def _outcomes(run: RunView, panels: Panels) -> Figure:
    tables = [
        pd.DataFrame({x.corpus: x.summary.loc[x.outcome] for x in own}).T for own in panels.values()
    ]
    figure = _sorted_rows(tables, largest_first=True)
    for axes, (learner, own) in zip(figure.axes, panels.items(), strict=True):
        marks.measure_scale(axes, "x", run, own[0].outcome, own, learner)
    return figure


def _acquisition(run: RunView, panels: Panels) -> Figure:
    ages = run.results.acquired.query("measure == 'mean_age'").set_index("corpus")
    tables = [
        ages[(ages.learner == learner) & ages.index.isin([each.corpus for each in own])]
        for learner, own in panels.items()
    ]
    figure, (first, last) = _sorted_rows(tables, largest_first=False), run.results.period
    for axes, learner in zip(figure.axes, panels, strict=True):
        marks.scale(axes, "x", "age", learner, unit="Age (months)")
        axes.set_xlim(first - 0.05 * (last - first), last + 0.05 * (last - first))
    return figure


def _by_age(run: RunView, panels: Panels) -> Figure:
    figure = marks.panels(len(panels))
    for place, (axes, (learner, own)) in enumerate(zip(figure.axes, panels.items(), strict=True)):
        measure = own[0].outcome
        means = pd.concat([x.trajectories.groupby("age")[measure].mean() for x in own], axis=1)
        lines = axes.plot(means, color=colour(place), linewidth=0.8)
        for number, (line, each) in enumerate(zip(lines, own, strict=True)):
            if len(own) <= len(COLOURS):  # few enough to tell apart
                line.set(color=colour(number), linewidth=1.5, label=as_label(each.corpus))
            else:
                line.set_alpha(max(len(own) ** -0.35, 0.1))
        marks.measure_scale(axes, "y", run, measure, own, learner)
        marks.name_axes(axes, x="Age (months)")
    return figure


def _sorted_rows(tables: Sequence[Any], *, largest_first: bool) -> Figure:
    """Each table is a panel, and has a mean and its interval for each group."""
    means = pd.concat([table["mean"].astype(float) for table in tables], axis=1).mean(axis=1)
    names = means.sort_values(ascending=not largest_first, kind="stable").index
    named = len(names) <= MAX_NAMED
    height = max(ROW * min(len(names), MAX_NAMED), 0.9) + 0.9
    figure = new_figure(1, len(tables), height)
    for place, (axes, table) in enumerate(zip(figure.axes, tables, strict=True)):
        _rows(axes, table[["mean", "ci_low", "ci_high"]].astype(float).reindex(names), place, named)
    if named:
        short = [name if len(name) <= 32 else f"…{name[-31:]}" for name in names]
        figure.axes[0].set_yticks(range(len(names)), list(map(as_label, short)))
    return figure


def _rows(axes: Axes, rows: pd.DataFrame, place: int, named: bool) -> None:
    y = np.arange(len(rows))
    if named:
        axes.hlines(y, 0, 1, transform=axes.get_yaxis_transform(), color=FAINT, linewidth=0.6)
    axes.hlines(y, rows.ci_low, rows.ci_high, color=colour(place), linewidth=1.2 if named else 0.3)
    axes.plot(rows["mean"], y, marker(place), color=colour(place), markersize=4 if named else 1)
    axes.set(ylim=(len(rows) - 0.3, -0.7), yticks=[])
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
