"""The four island plots, and each child's interactions."""

from collections.abc import Iterator, Sequence

import pandas as pd
from matplotlib.figure import Figure

from childsim import Chart, PopulationResults, RunView, marks
from childsim.phenomena.wh_dependencies.islands import ISLANDS, LOG_PROBABILITY, SHORT

TITLE = "The four islands"
READING = "An island shows as a gap between the lines' long ends"


def charts(run: RunView) -> Iterator[Chart]:
    """One for each population, or for all the groups that one learner hears."""
    scored = [x for x in run.populations if all(map(x.has, ISLANDS)) and not x.variant]
    together: dict[str, list[PopulationResults]] = {}
    for each in scored:
        together.setdefault(each.learner if run.grouped else each.label, []).append(each)
    for label, own in together.items():
        if run.grouped:
            note = f"{label}: a thin line for each of the {len(own):,} {run.group_noun[1]}"
            note += f", and a thick one for their median, {run.when}. {READING}"
        else:
            note = f"{label}: mean of {run.who(run.size)} and its 95% interval, {run.when}"
            note += f". {READING}"
        figure = island_plots([each.summary for each in own])
        yield Chart("islands", f"{TITLE}: {label}", f"{note}.", marks.legend(figure, note))


def island_plots(summaries: Sequence[pd.DataFrame]) -> Figure:
    """Each summary is one population's, with a row for each path."""
    figure = marks.panels(len(ISLANDS))
    means = pd.concat([each["mean"] for each in summaries], axis=1)
    for axes, island in zip(figure.axes, ISLANDS.values(), strict=True):
        lines = {"No island": island.no_island, "Island": island.island}
        for place, (label, long) in enumerate(lines.items()):
            ends = means.loc[[SHORT, long]]
            style: marks.Style = marks.pen(place) | {"linestyle": ("-", "--")[place]}
            if len(summaries) > 1:
                faint = max(len(summaries) ** -0.5, 0.08)
                axes.plot([0, 1], ends, color=style["color"], linewidth=0.7, alpha=faint)
            else:
                rows = summaries[0].loc[[SHORT, long]]
                axes.vlines([0, 1], rows.ci_low, rows.ci_high, color=style["color"])
            axes.plot([0, 1], ends.median(axis=1), label=label, linewidth=2, zorder=3, **style)
        marks.scale(axes, "y", "", f"{island.name} island", unit=LOG_PROBABILITY)
        axes.set_xticks([0, 1], ["Short", "Long"])
        axes.set_xlim(-0.2, 1.2)
    low = min(axes.get_ylim()[0] for axes in figure.axes)
    for axes in figure.axes:
        axes.set_ylim(low, 0)
    return figure
