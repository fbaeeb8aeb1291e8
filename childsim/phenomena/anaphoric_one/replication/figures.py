"""Pearl & Lidz's figures 20, 21 and A1 redrawn, and Pearl & Mis's table 2 against our values."""

import json
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from childsim.files import new_folder
from childsim.phenomena.anaphoric_one.measures import MEASURES
from childsim.phenomena.anaphoric_one.replication import INFANTS, Replication
from childsim.phenomena.anaphoric_one.replication.curves import UNFILTERED, Curves, trace
from childsim.phenomena.anaphoric_one.report import OneReporting
from childsim.results.results import write_csv
from childsim.views.figures import marks
from childsim.views.figures.chart import Chart, save_charts
from childsim.views.style import INK, pen

REPORTING = OneReporting()
SPREAD = f"Mean and middle 95% of {INFANTS:,} infants"
FILTERS = {
    UNFILTERED: "No filter",
    "no-type-2": "No type II data",
    "semantics-only": "Semantics only",
    "both-filters": "Both filters",
}
RING: marks.Style = {"marker": "o", "markersize": 9, "fillstyle": "none", "linestyle": "none"}
PUBLISHED: marks.Style = RING | {"color": INK, "markeredgewidth": 0.8, "label": "Published mean"}
BOX: marks.Style = RING | {"marker": "s", "markersize": 13}


def save(replication: Replication, folder: Path) -> None:
    """The figures, with their numbers beside them."""
    curves = trace(replication.seed)
    with new_folder(folder) as draft:
        save_charts(replication_charts(replication, curves), draft)
        write_csv(curves.learning, draft / "pearl-lidz-figures-20-21.csv")
        write_csv(curves.periods, draft / "pearl-lidz-figure-a1.csv")
        write_csv(replication.figures, draft / "figures.csv")
        write_csv(replication.examples, draft / "examples.csv")
        (draft / "replication.json").write_text(json.dumps(replication.as_json(), indent=1))


def replication_charts(replication: Replication, curves: Curves) -> list[Chart]:
    published = replication.figures.set_index("id").published
    unfiltered = [(UNFILTERED, x, MEASURES[x].label) for x in ("p_adult", "p_nbar", "p_prop")]
    filtered = [(learner, "p_adult", words) for learner, words in FILTERS.items()]
    ends = curves.periods["mean"]
    return [
        Chart(
            "pearl-lidz-figure-20",
            "The learner with no filter, after Pearl & Lidz (2009), figure 20",
            f"{SPREAD}, whose events are drawn independently. The adult reading is the product "
            "of the other two beliefs. Rings are the published final means.",
            _learning(curves, published, unfiltered, "Probability"),
        ),
        Chart(
            "pearl-lidz-figure-21",
            "Learning under each filter, after Pearl & Lidz (2009), figure 21",
            f"{SPREAD}. Events are counted before filtering. The filtered learners hear exactly "
            "the corpus's counts, and take larger steps, since fewer events reach them. "
            "'Semantics only' and 'Both filters' coincide. Rings are the published final means.",
            _learning(curves, published, filtered, "Probability of the adult reading"),
        ),
        Chart(
            "pearl-lidz-figure-a1",
            "The length of the learning period, after Pearl & Lidz (2009), figure A1",
            f"{SPREAD} with no filter, who each draw t events. The values of t are childsim's "
            f"choice. The means run from {ends.min():.3f} to {ends.max():.3f}.",
            _periods(curves, published[f"{UNFILTERED}/p_adult"]),
        ),
        Chart(
            "pearl-mis-table-2",
            "Pearl & Mis (2016), table 2 of the supplement, against childsim",
            f"Means of {INFANTS:,} infants (filled marks) and the published means (rings). "
            f"{' '.join(replication.notes)}",
            _table_2(replication.figures),
        ),
    ]


def _learning(curves: Curves, published: Any, lines: list[tuple[str, str, str]], y: str) -> Figure:
    figure = marks.panels(1)
    axes, by_line = figure.axes[0], curves.learning.groupby(["learner", "measure"])
    for place, (learner, measure, words) in enumerate(lines):
        rows = by_line.get_group((learner, measure))
        marks.band(axes, rows.events, rows, place, words)
        end, value = rows.events.iloc[-1], published[f"{learner}/{measure}"]
        axes.plot(end, value, **PUBLISHED)
        ours = f"{rows['mean'].iloc[-1]:.3f}"
        above: marks.Style = {"textcoords": "offset points", "ha": "center", "fontsize": 9}
        axes.annotate(ours, (end, rows["mean"].iloc[-1]), (0, 8), **above)
    _finish(axes, "Events heard", y)
    note = f"{SPREAD}. Numbers are childsim's final means"
    return marks.legend(figure, note, [words for *_, words in lines])


def _periods(curves: Curves, published: float) -> Figure:
    figure = marks.panels(1)
    axes = figure.axes[0]
    marks.band(axes, curves.periods.t, curves.periods, 0, FILTERS[UNFILTERED])
    axes.axhline(published, color=INK, linewidth=0.8, label=f"Published ({published:.3f})")
    axes.set_xscale("log")
    _finish(axes, "Events in the learning period, t", "Final probability of the adult reading")
    return marks.legend(figure, SPREAD)


def _finish(axes: Axes, x: str, y: str) -> None:
    marks.adult_lines(axes, [1])
    axes.set(ylim=(0, 1.05))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    marks.name_axes(axes, x=x, y=y)


def _table_2(figures: Any) -> Figure:
    table = figures[figures.source.str.endswith("table 2")]
    salient = table.settings.str.removeprefix("s=").replace("", "any")
    columns, learners = list(salient.unique()), list(table.learner.unique())
    table = table.assign(x=salient.map(columns.index))
    figure = marks.panels(table.measure.nunique())
    for axes, (measure, rows) in zip(
        figure.axes, table.groupby("measure", sort=False), strict=True
    ):
        for learner, own in rows.groupby("learner"):
            style: marks.Style = pen(learners.index(learner)) | {"markersize": 4, "linewidth": 1}
            axes.plot(own.x, own.value, label=learner, **style)
            if len(apart := own[~own.agrees]):
                label = f"{learner}: beyond the tolerance"
                axes.plot(apart.x, apart.published, color=style["color"], label=label, **BOX)
        axes.plot(rows.x, rows.published, **PUBLISHED)
        lines, unit = REPORTING.reference_lines(measure), REPORTING.unit(measure)
        marks.adult_lines(axes, [] if lines else [1])
        marks.scale(axes, "y", measure, MEASURES[measure].label, lines=lines, unit=unit)
        axes.set_xticks(range(len(columns)), columns)
        marks.name_axes(axes, x="Salient properties in a scene, s")
    note = (
        "Filled marks are childsim's means, with looking computed from the mean beliefs. The "
        "input counts were recalled, not read from the paper, so rule and counts are checked "
        "together"
    )
    return marks.legend(figure, note, learners)
