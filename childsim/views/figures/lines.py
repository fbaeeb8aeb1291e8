"""Figures with a line for each population: over age, over generations and over a drawn setting."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from childsim.experiments.runs.groups import Grouping, middle
from childsim.views.figures import marks
from childsim.views.run_view import PopulationResults, RunView
from childsim.views.style import colour

Lines = Sequence[PopulationResults]


def learning_note(run: RunView) -> str:
    exact = ". The counts are taken as exact" if run.counts_as_exact else ""
    return run.spread(run.tracked) + run.last_generation + exact + run.mix_caveat


def learning(run: RunView, plot: Lines) -> Figure:
    def by_age(each: PopulationResults, measure: str) -> Any:
        ages = each.trajectories.age
        return middle(each.trajectories.reindex(columns=[measure])[measure].groupby(ages))

    figure = _by_measure(run, plot, run.measures, by_age, "Age (months)")
    return marks.legend(figure, learning_note(run), [each.label for each in plot])


def generations_note(run: RunView) -> str:
    return f"{run.spread(run.size)}. Dotted lines hold the {marks.INTERVAL}"


def generations(run: RunView, plot: Lines) -> Figure:
    def by_generation(each: PopulationResults, measure: str) -> Any:
        return each.by_generation[measure]

    measures = run.outcomes if run.criterion else run.measures
    figure = _by_measure(run, plot, measures, by_generation, "Generation")
    return marks.legend(figure, generations_note(run), [each.label for each in plot])


def by_draw(run: RunView, groupings: Mapping[PopulationResults, Grouping], note: str) -> Figure:
    figure, (first, *_) = marks.panels(1), groupings
    axes = figure.axes[0]
    for each, grouping in groupings.items():
        groups = grouping.groups
        marks.band(axes, groups["at"], groups, each.place, each.label)
    marks.measure_scale(axes, "y", run, first.outcome, groupings)
    marks.name_axes(axes, x=run.draw_words(first, groupings[first].draw))
    return marks.legend(figure, note, [each.label for each in groupings])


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
