"""Which figures a run gets, and their captions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from childsim.experiments.runs.groups import Grouping
from childsim.views.figures import each_group, lines, rows
from childsim.views.figures.chart import Chart
from childsim.views.run_view import PopulationResults, RunView

MAX_ROWS = 14  # populations. With more groups, only the figures made for groups stay readable.


def results_charts(run: RunView) -> list[Chart]:
    charts, seen = [], Counter[str]()
    for chart in _charts(run):
        seen[chart.name] += 1
        number = seen[chart.name]
        charts.append(chart._replace(name=f"{chart.name}-{number}") if number > 1 else chart)
    return charts


def _charts(run: RunView) -> Iterator[Chart]:
    if run.grouped:
        yield from each_group.charts(run)
    yield from run.reporting.charts(run)
    if run.grouped and len(run.populations) > MAX_ROWS:
        return
    title, note = f"What infants believe {run.when}", rows.outcomes_note(run)
    plotted, some = run.reporting.plotted(run.measures), ""
    if len(plotted) < len(run.measures):
        some = f" {len(plotted)} of the {len(run.measures)} measures are shown."
        for plot in run.plots:
            yield Chart("outcomes", title, f"{note}.", rows.all_measures(run, plot))
    else:
        caption = f"{note}. A row is empty where its learner has no such measure."
        yield Chart("outcomes", title, caption, rows.outcomes(run))
    for plot in run.plots if run.generations > 1 else []:
        yield Chart(
            "generations",
            "From generation to generation",
            f"{lines.generations_note(run)}. Each generation is shown at the end of learning. The "
            "first hears the corpus; each later one hears speakers from the one before.",
            lines.generations(run, plot),
        )
    for plot in run.plots:
        caption = f"{lines.learning_note(run)}.{some}"
        yield Chart("learning", "How beliefs change with age", caption, lines.learning(run, plot))
    yield Chart(
        "intake",
        "What infants hear, and what their filters let in",
        f"{rows.intake_note(run)}, by the type that the infant took them for. Uninformative "
        "speech and missed events are left out.",
        rows.intake(run),
    )
    if run.size > 1:
        yield Chart(
            "spread",
            "How much infants differ",
            f"{rows.spread_note(run)}. A single spike means that the infants end alike.",
            rows.spread(run),
        )
    for plot in run.plots:
        alike: dict[tuple[str, str, bool], dict[PopulationResults, Grouping]] = defaultdict(dict)
        for each in plot:
            for grouping in each.groupings:
                words = run.draw_words(each, grouping.draw)
                alike[words, each.outcome, grouping.continuous][each] = grouping
        yield from (_by_draw(run, words, found) for (words, *_), found in alike.items())


def _by_draw(run: RunView, words: str, alike: dict[PopulationResults, Grouping]) -> Chart:
    first, *_ = alike.values()
    split = "in equal groups by their draw" if first.continuous else "group by group"
    note = f"{run.spread(run.examined)}, {split}, {run.when}{run.mix_caveat}"
    draw = lines.by_draw if first.continuous else rows.by_group
    name = "by-" + re.sub("[^a-z0-9]", "-", first.draw.lower())[:40]
    return Chart(name, f"Outcome by {words}", f"{note}.", draw(run, alike, note))
