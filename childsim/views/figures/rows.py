"""Figures with a row for each population, or for each group of its infants."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from childsim.experiments.runs.groups import Grouping
from childsim.views.figures import marks
from childsim.views.figures.chart import TEXT, Chart
from childsim.views.run_view import PopulationResults, RunView
from childsim.views.style import COLOURS, INK, as_label

BINS = 50
HATCHES = ("", "////")  # for more event types than colours
MAX_TYPES, MAX_ROWS = 14, 60


def outcomes(run: RunView) -> Iterator[Chart]:
    """A plot for each measure. Where they are too many, a row for each, on one scale."""

    def draw(axes: Axes, each: PopulationResults, measure: str, y: int) -> None:
        marks.dot(axes, each.summary.loc[measure], y, each.place)

    title = f"What infants believe {run.when}"
    ranges = f". Ranges are of the first {run.examined:,}" if run.examined < run.size else ""
    note = f"{run.spread(run.size)}, {run.when}{ranges}{run.mix_caveat}"
    if len(run.reporting.plotted(run.measures)) >= len(run.measures):
        figure = _by_measure(run, run.measures, draw, 0.24)
        more = " A row is empty where its learner has no such measure."
        yield marks.chart("outcomes", title, figure, note, more=more)
        return
    unit, *others = {run.reporting.unit(name) for name in run.measures}
    if len(run.measures) > MAX_ROWS:
        note += f". The first {MAX_ROWS} measures are shown"
    for plot in run.plots:
        figure = _dots({each: each.summary.head(MAX_ROWS).rename(run.words) for each in plot})
        marks.name_axes(figure.axes[0], x=unit if unit and not others else "Value")
        yield marks.chart("outcomes", title, figure, note, [each.label for each in plot])


def spread(run: RunView) -> Chart:
    def draw(axes: Axes, each: PopulationResults, measure: str, y: int) -> None:
        counts, edges = np.histogram(each.infants[measure].dropna(), BINS, spans[measure])
        tops = y - 0.62 * counts / max(counts.max(), 1)
        axes.stairs(tops, edges, baseline=y, fill=True, color=COLOURS[each.place])

    spans = {}
    for name in run.outcomes:
        values = np.concatenate([each.infants[name] for each in run.populations])
        low, high = np.nanmin(values), np.nanmax(values)
        pad = 0.01 * abs(high) if np.isclose(low, high) else 0  # too narrow to cut into bins
        probability = name.startswith("p_")
        spans[name] = (min(low, 0), max(high, 1)) if probability else (low - pad, high + pad)
    figure = _by_measure(run, run.outcomes, draw, 0.45 if len(run.plots) == 1 else 0.3)
    note = f"Histograms of {run.who(run.examined)} {run.when}, each scaled to its own peak"
    more = " A single spike means that the infants end alike."
    return marks.chart("spread", "How much infants differ", figure, note, more=more)


def intake(run: RunView) -> Chart:
    populations = run.populations
    figure = marks.rows_figure([[each.label for each in populations]], 2, 0.3)
    heard = run.results.intake.groupby("type", sort=False).heard.sum()
    every = list(dict.fromkeys([*run.phenomenon.types, *heard.index]))
    kinds = [kind for kind in every if heard.get(kind)]
    if len(every) > MAX_TYPES:  # otherwise a type keeps its colour from run to run
        every = kinds = list(heard[kinds].nlargest(MAX_TYPES).index)
    most = max(each.intake.heard.sum() for each in populations) or 1
    titles = {"heard": "Events heard", "taken_in": "Events let in by the filter"}
    for axes, (column, title) in zip(figure.axes, titles.items(), strict=True):
        ends = np.zeros(len(populations))
        for kind in kinds:
            counts = [each.intake[column][each.intake.type == kind].sum() for each in populations]
            hatch, colour = divmod(every.index(kind), len(COLOURS))
            bars = axes.barh(range(len(ends)), counts, 0.65, ends, color=COLOURS[colour])
            for bar in bars:
                bar.set(hatch=HATCHES[hatch], edgecolor="white", linewidth=0)
            bars[0].set_label(as_label(run.type_words(kind)))
            ends = ends + counts
        totals = np.array([each.intake[column].sum() for each in populations])
        if len(kinds) < (heard > 0).sum():
            rest = axes.barh(range(len(ends)), totals - ends, 0.65, ends, color="#BBBBBB")
            rest[0].set_label("All rarer types")
        for y, total in enumerate(totals):
            axes.text(total, y, f" {total:,.0f}", va="center", fontsize=TEXT, color=INK)
        axes.set_xlim(0, most * 1.25)
        axes.locator_params("x", nbins=3, integer=True)
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.collections[0].remove()  # bars need no line to follow
        marks.name_axes(axes, x=title)
    title = "What infants hear, and what their filters let in"
    note = f"Mean events for each infant, {run.period}{run.last_generation}"
    caption = (
        f"{note}, by the type that the infant took them for. Uninformative speech and missed "
        "events are left out."
    )
    labels = list(map(run.type_words, kinds))
    return Chart("intake", title, caption, marks.legend(figure, note, labels))


def by_group(run: RunView, groupings: Mapping[PopulationResults, Grouping]) -> Figure:
    rows = {each: grouping.groups.set_index("name") for each, grouping in groupings.items()}
    figure, (first, *_) = _dots(rows), groupings
    marks.measure_scale(figure.axes[0], "x", run, first.outcome, groupings)
    words = f"{run.words(first.outcome)}, by {run.draw_words(first, groupings[first].draw)}"
    figure.axes[0].title.set_text(marks.wrapped(words, 60))
    return figure


def _dots(tables: Mapping[PopulationResults, Any]) -> Figure:
    """One plot, with a row for each name in the tables' indexes, and a mark for each table."""
    names = list(dict.fromkeys(name for table in tables.values() for name in table.index))
    figure = marks.rows_figure([names], 1, 0.12 + 0.1 * len(tables))
    for number, (each, table) in enumerate(tables.items()):
        shift = 0.7 * ((number + 0.5) / len(tables) - 0.5)
        for name, row in table.iterrows():
            marks.dot(figure.axes[0], row, names.index(name) + shift, each.place, each.label)
    return figure


def _by_measure(
    run: RunView,
    measures: Sequence[str],
    draw: Callable[[Axes, PopulationResults, str, int], None],
    row_height: float,
) -> Figure:
    columns = marks.grid_columns(len(measures))
    tables = [
        [each for each in run.populations if any(map(each.has, measures[start:][:columns]))]
        for start in range(0, len(measures), columns)
    ]
    labels = [[each.label for each in table] for table in tables]
    figure = marks.rows_figure(labels, columns, row_height)
    for spare in figure.axes[len(measures) :]:
        spare.remove()
    for number, (axes, measure) in enumerate(zip(figure.axes, measures, strict=True)):
        marked = run.reporting.reference_lines(measure)
        for y, each in enumerate(tables[number // columns]):
            if each.has(measure):
                draw(axes, each, measure, y)
                # Row by row, since the target differs between grammars.
                if not marked and not np.isnan(adult := each.summary.adult[measure]):
                    axes.plot([adult] * 2, [y - 0.5, y + 0.5], **marks.ADULT, **marks.GUIDE)
        marks.measure_scale(axes, "x", run, measure)
    return figure
