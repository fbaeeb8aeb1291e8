"""Figures with a line for each population: over age, over generations and over a drawn setting."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from childsim.experiments.runs.groups import Grouping, middle
from childsim.views.figures import marks
from childsim.views.figures.chart import Chart
from childsim.views.run_view import PopulationResults, RunView
from childsim.views.style import colour

Lines = Sequence[PopulationResults]


def learning(run: RunView, plot: Lines) -> Chart:
    def by_age(each: PopulationResults, measure: str) -> Any:
        ages = each.trajectories.age
        return middle(each.trajectories.reindex(columns=[measure])[measure].groupby(ages))

    figure = _by_measure(run, plot, run.measures, by_age, "Age (months)")
    exact = ". The counts are taken as exact" if run.counts_as_exact else ""
    note = run.spread(run.tracked) + run.last_generation + exact + run.mix_caveat
    shown, every = len(run.reporting.plotted(run.measures)), len(run.measures)
    more = f" {shown} of the {every} measures are shown." if shown < every else ""
    labels = [each.label for each in plot]
    return marks.chart("learning", "How beliefs change with age", figure, note, labels, more)


def generations(run: RunView, plot: Lines) -> Chart:
    measures = run.outcomes if run.criterion else run.measures
    figure = _by_measure(run, plot, measures, lambda each, x: each.by_generation[x], "Generation")
    note = f"{run.spread(run.size)}. Dotted lines hold the {marks.INTERVAL}"
    more = (
        " Each generation is shown at the end of learning. The first hears the corpus; each later "
        "one hears speakers from the one before."
    )
    labels = [each.label for each in plot]
    return marks.chart("generations", "From generation to generation", figure, note, labels, more)


def by_draw(run: RunView, groupings: Mapping[PopulationResults, Grouping]) -> Figure:
    figure, (first, *_) = marks.panels(1), groupings
    axes = figure.axes[0]
    for each, grouping in groupings.items():
        groups = grouping.groups
        marks.band(axes, groups["at"], groups, each.place, each.label)
    marks.measure_scale(axes, "y", run, first.outcome, groupings)
    marks.name_axes(axes, x=run.draw_words(first, groupings[first].draw))
    return figure


def _by_measure(
    run: RunView,
    plot: Lines,
    measures: Sequence[str],
    rows_of: Callable[[PopulationResults, str], Any],
    across: str,
) -> Figure:
    measures = run.reporting.plotted([x for x in measures if any(each.has(x) for each in plot)])
    figure = marks.panels(len(measures))
    for axes, measure in zip(figure.axes, measures, strict=True):
        shown = [each for each in plot if each.has(measure)]
        for each in shown:
            rows = rows_of(each, measure)
            marks.band(axes, rows.index, rows, each.place, each.label)
            if "ci_low" in rows:
                axes.plot(rows[["ci_low", "ci_high"]], ":", color=colour(each.place), linewidth=1)
        ticks = 10 if len(measures) == 1 and across == "Generation" else 5
        axes.xaxis.set_major_locator(
            MaxNLocator(ticks, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10])
        )
        marks.measure_scale(axes, "y", run, measure, shown)
        marks.name_axes(axes, x=across)
    return figure
