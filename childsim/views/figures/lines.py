"""Figures with a line for each population: over age, over generations and over a drawn setting."""

from collections.abc import Callable, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from childsim.views.figures import marks
from childsim.views.figures.factors import Factor, middle
from childsim.views.figures.study import Population, Study

Page = Sequence[Population]


def learning_note(study: Study) -> str:
    generations = study.scenario.generations
    last = f", in generation {generations.count}" if generations else ""
    return study.spread(study.tracked) + last + study.mix_caveat


def learning(study: Study, page: Page) -> Figure:
    def by_age(each: Population, measure: str) -> Any:
        ages = each.trajectories.age
        return middle(each.trajectories.reindex(columns=[measure])[measure].groupby(ages))

    figure = _by_measure(study, page, study.measures, by_age, "Age (months)")
    return marks.legend(figure, learning_note(study), [each.label for each in page])


def generations_note(study: Study) -> str:
    return f"Generations are childsim's extension of the papers. {study.spread(study.size)}"


def generations(study: Study, page: Page) -> Figure:
    def by_generation(each: Population, measure: str) -> Any:
        return each.generations[each.generations.measure == measure].set_index("generation")

    measures = study.measures if study.declared else study.leads
    figure = _by_measure(study, page, measures, by_generation, "Generation")
    return marks.legend(figure, generations_note(study), [each.label for each in page])


def by_draw(study: Study, factors: Sequence[Factor], note: str) -> Figure:
    figure, page = marks.panels(1), [factor.population for factor in factors]
    for factor, each in zip(factors, page, strict=True):
        marks.band(figure.axes[0], factor.groups["at"], factor.groups, each.place, each.label)
    _finish(figure.axes[0], study, page, page[0].lead, factors[0].words)
    return marks.legend(figure, note, [each.label for each in page])


def _by_measure(
    study: Study,
    page: Page,
    measures: Sequence[str],
    rows_of: Callable[[Population, str], Any],
    across: str,
) -> Figure:
    measures = [name for name in measures if any(each.has(name) for each in page)]
    figure = marks.panels(len(measures))
    for axes, measure in zip(figure.axes, measures, strict=True):
        shown = [each for each in page if each.has(measure)]
        for each in shown:
            rows = rows_of(each, measure)
            marks.band(axes, rows.index, rows, each.place, each.label)
        ticks = 10 if len(measures) == 1 and across == "Generation" else 5
        axes.xaxis.set_major_locator(
            MaxNLocator(ticks, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10])
        )
        _finish(axes, study, shown, measure, across)
    return figure


def _finish(axes: Axes, study: Study, page: Page, measure: str, across: str) -> None:
    looking = study.is_looking(measure)
    if not looking:
        marks.adult_lines(axes, (each.summary.adult[measure] for each in page))
    marks.scale(axes, "y", measure, study.words(measure), looking=looking)
    marks.name_axes(axes, x=across)
