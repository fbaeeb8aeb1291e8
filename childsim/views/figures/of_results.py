"""Which figures a run gets."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from childsim.experiments.runs.groups import Grouping
from childsim.views.figures import each_group, lines, marks, rows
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
    yield from rows.outcomes(run)
    if run.generations > 1:
        yield from (lines.generations(run, plot) for plot in run.plots)
    yield from (lines.learning(run, plot) for plot in run.plots)
    yield rows.intake(run)
    if run.size > 1:
        yield rows.spread(run)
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
    return marks.chart(
        name, f"Outcome by {words}", draw(run, alike), note, [x.label for x in alike]
    )
