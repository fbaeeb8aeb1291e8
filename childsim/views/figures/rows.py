"""Figures with a row for each population, or for each group of its infants."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from childsim.phenomena.anaphoric_one.types import TYPES
from childsim.views.figures import marks
from childsim.views.figures.factors import Factor
from childsim.views.figures.study import Population, Study
from childsim.views.style import COLOURS, INK, as_label

BINS = 50
HATCHES = ("", "////", "....", "xxxx")  # for more event types than colours


def outcomes_note(study: Study) -> str:
    note = f"{study.spread(study.size)}, {study.when}"
    if study.examined < study.size:
        note += f". Ranges are of the first {study.examined:,}"
    return note + study.mix_caveat


def outcomes(study: Study) -> Figure:
    def draw(axes: Axes, each: Population, measure: str, y: int) -> None:
        marks.dot(axes, each.summary.loc[measure], y, each.place)

    return marks.legend(_by_measure(study, study.measures, draw, 0.24), outcomes_note(study))


def spread_note(study: Study) -> str:
    return f"Histograms of {study.who(study.examined)} {study.when}, each scaled to its own peak"


def spread(study: Study) -> Figure:
    def draw(axes: Axes, each: Population, measure: str, y: int) -> None:
        counts, edges = np.histogram(each.infants[measure].dropna(), BINS, spans[measure])
        tops = y - 0.62 * counts / max(counts.max(), 1)
        axes.stairs(tops, edges, baseline=y, fill=True, color=COLOURS[each.place])

    spans = {}
    for name in study.leads:
        values = np.concatenate([each.infants[name] for each in study.populations])
        low, high = np.nanmin(values), np.nanmax(values)
        pad = 0.01 * abs(high) if np.isclose(low, high) else 0  # too narrow to cut into bins
        probability = name.startswith("p_")
        spans[name] = (min(low, 0), max(high, 1)) if probability else (low - pad, high + pad)
    figure = _by_measure(study, study.leads, draw, 0.45 if len(study.pages) == 1 else 0.3)
    return marks.legend(figure, spread_note(study))


def intake_note(study: Study) -> str:
    generations = study.scenario.generations
    last = f" in generation {generations.count}" if generations else ""
    return f"Mean events for each infant{last}, from 14 to 18 months"


def intake(study: Study) -> Figure:
    populations, table = study.populations, study.results.intake
    figure = marks.rows_figure([[each.label for each in populations]], 2, 0.3)
    heard = list(table.type[table.heard > 0].unique())
    every = heard if study.declared else list(TYPES)  # a type keeps its colour from run to run
    kinds = [kind for kind in every if kind in heard]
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
            bars[0].set_label(as_label(study.type_words(kind)))
            ends = ends + counts
        for y, total in enumerate(ends):
            axes.text(total, y, f" {total:,.0f}", va="center", fontsize=marks.TEXT - 1, color=INK)
        axes.set_xlim(0, most * 1.25)
        axes.locator_params("x", nbins=3, integer=True)
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.collections[0].remove()  # bars need no line to follow
        marks.name_axes(axes, x=title)
    return marks.legend(figure, intake_note(study), list(map(study.type_words, kinds)))


def by_group(study: Study, factors: Sequence[Factor], note: str) -> Figure:
    names = list(dict.fromkeys(name for factor in factors for name in factor.groups.name))
    figure = marks.rows_figure([names], 1, 0.2 + 0.1 * len(factors))
    axes, page = figure.axes[0], [factor.population for factor in factors]
    for number, (factor, each) in enumerate(zip(factors, page, strict=True)):
        shift = 0.7 * ((number + 0.5) / len(factors) - 0.5)
        for row in factor.groups.to_dict("records"):
            marks.dot(axes, row, names.index(row["name"]) + shift, each.place, each.label)
    measure = page[0].lead
    marks.adult_lines(axes, (each.summary.adult[measure] for each in page), "x")
    marks.scale(axes, "x", measure, f"{study.words(measure)}, by {factors[0].words}")
    return marks.legend(figure, note, [each.label for each in page])


def _by_measure(
    study: Study,
    measures: Sequence[str],
    draw: Callable[[Axes, Population, str, int], None],
    row_height: float,
) -> Figure:
    columns = marks.grid_columns(len(measures))
    tables = [
        [each for each in study.populations if any(map(each.has, measures[start:][:columns]))]
        for start in range(0, len(measures), columns)
    ]
    labels = [[each.label for each in table] for table in tables]
    figure = marks.rows_figure(labels, columns, row_height)
    for spare in figure.axes[len(measures) :]:
        spare.remove()
    for number, (axes, measure) in enumerate(zip(figure.axes, measures, strict=True)):
        looking = study.is_looking(measure)
        for y, each in enumerate(tables[number // columns]):
            if each.has(measure):
                draw(axes, each, measure, y)
                # Row by row, since the target differs between grammars.
                if not looking and not np.isnan(adult := each.summary.adult[measure]):
                    axes.plot([adult] * 2, [y - 0.5, y + 0.5], **marks.ADULT, **marks.GUIDE)
        marks.scale(axes, "x", measure, study.words(measure), looking=looking)
    return figure
