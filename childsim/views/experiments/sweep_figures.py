"""A sweep's figures: lines along the first thing varied, and heat maps of the first two."""

from collections.abc import Iterator
from itertools import islice
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import CenteredNorm

from childsim.errors import InputError
from childsim.experiments.sweeps.sweep import Sweep
from childsim.learning.settings import shown
from childsim.results.criterion import SUCCEEDS, UNCLEAR, Criterion
from childsim.results.manifest import population_names
from childsim.views.experiments import MAX_DRAWN_CELLS
from childsim.views.experiments.curves import INTERVALS, MOST_TICKS, curve, in_groups, level, x_axis
from childsim.views.figures.chart import TEXT, Chart
from childsim.views.figures.marks import chart, name_axes, panels, scale, title
from childsim.views.reporting import reporting
from childsim.views.style import COLOURS, INK, as_label

PANELS_IN_A_FIGURE, MAX_PANELS, MAX_LINES = 12, 48, 28
NAME = "Learner"  # a column of our own; no setting's name has a capital

Panel = tuple[str, pd.DataFrame]


def charts(sweep: Sweep) -> Iterator[Chart]:
    if sweep.manifest["cells"] > MAX_DRAWN_CELLS:
        raise InputError(f"figures are drawn for at most {MAX_DRAWN_CELLS:,} cells")
    varied = {name: values for name, values in sweep.varied.items() if len(values) > 1}
    names, criterion = population_names(sweep.manifest), sweep.criterion
    frame = sweep.verdicts if len(varied) > 1 else sweep.summary.copy()
    frame[NAME] = [names[pair] for pair in zip(frame.learner, frame.corpus, strict=True)]
    if len(varied) < 2:
        x = next(iter(varied), NAME)
        yield from _measures(frame, x, varied.get(x, [""]), sweep)
        return

    x, y, *others = varied
    groups = frame.groupby([NAME, *others], sort=False)
    found = [
        (", ".join([str(name), *map("{}={}".format, others, map(shown, values))]), rows)
        for (name, *values), rows in islice(groups, MAX_PANELS)
    ]
    cut = _cut(MAX_PANELS, groups.ngroups, "panels")
    for ending, own in in_groups(found, PANELS_IN_A_FIGURE):
        yield _heat_maps(ending, own, varied, criterion, frame["mean"], cut)
        if len(varied[y]) <= len(COLOURS):
            yield _lines(ending, own, varied, criterion, cut)


def _measures(frame: pd.DataFrame, x: str, values: list[Any], sweep: Sweep) -> Iterator[Chart]:
    """A panel for each measure, and a line for each learner."""
    criterion, own_words = sweep.criterion, reporting(sweep.phenomenon)
    learners = list(frame[NAME].unique())
    note = INTERVALS + _cut(MAX_LINES, len(learners), "learners")
    for ending, own in in_groups(learners[:MAX_LINES]):
        rows = frame[frame[NAME].isin(own)]
        figure = panels(rows.measure.nunique())
        for axes, (measure, all_of) in zip(
            figure.axes, rows.groupby("measure", sort=False), strict=True
        ):
            for name, line in all_of.groupby(NAME, sort=False):
                curve(axes, line[x], line, own.index(name), str(name))
            level(axes, criterion, str(measure))
            words = f"{sweep.phenomenon.describe(str(measure)).label} ({measure})"
            lines, unit = own_words.reference_lines(str(measure)), own_words.unit(str(measure))
            scale(axes, "y", str(measure), words, lines=lines, unit=unit)
            x_axis(axes, x, values)
            if x == NAME:
                axes.set(xticks=[], xlabel="")
        yield chart(f"lines{ending}", f"Beliefs by {x}", figure, note, own)


def _lines(
    ending: str, found: list[Panel], varied: dict[str, list[Any]], criterion: Criterion, cut: str
) -> Chart:
    (x, y, *_), figure = varied, panels(len(found))
    for axes, (words, rows) in zip(figure.axes, found, strict=True):
        for place, value in enumerate(varied[y]):
            line = rows[rows[y] == value]
            curve(axes, line[x], line, place, f"{y}={shown(value)}")
        level(axes, criterion, criterion.first.measure)
        scale(axes, "y", criterion.first.measure, words)
        name_axes(axes, y=criterion.first.measure)
        x_axis(axes, x, varied[x])
    heading = f"{criterion.first.measure} by {x} and {y}"
    return chart(f"lines{ending}", heading, figure, INTERVALS + cut)


def _heat_maps(
    ending: str,
    found: list[Panel],
    varied: dict[str, list[Any]],
    criterion: Criterion,
    means: pd.Series,
    cut: str,
) -> Chart:
    (x, y, *_), figure = varied, panels(len(found))
    across, up = (_in_order(varied[name]) for name in (x, y))
    # The colours part at the level of success, and mean the same in every panel.
    # The same distance from it is as strong a colour on either side.
    middle = criterion.first.level
    reach = max((means - middle).abs().max(), 1e-3)
    colours = "RdBu" if criterion.first.sign == ">" else "RdBu_r"
    norm = CenteredNorm(middle, reach)
    for axes, (words, rows) in zip(figure.axes, found, strict=True):
        table = rows.pivot(index=y, columns=x)
        grid, verdicts = (
            table[key].reindex(index=up, columns=across) for key in ("mean", "verdict")
        )
        image = axes.imshow(
            grid.to_numpy(float), origin="lower", aspect="auto", interpolation="nearest",
            norm=norm, cmap=colours,
        )  # fmt: skip
        _outline(axes, (verdicts == SUCCEEDS).to_numpy())
        axes.plot([], [], color=INK, label=as_label(f"Around the cells where {criterion}"))
        unclear = np.nonzero((verdicts == UNCLEAR).to_numpy())
        if len(unclear[0]):
            axes.plot(*unclear[::-1], ".", color=INK, markersize=3, label="Too near to tell")
        _ticks(axes.xaxis, across)
        _ticks(axes.yaxis, up)
        axes.grid(False)
        name_axes(axes, x=x, y=y)
        title(axes, words)
    bar = figure.colorbar(image, ax=figure.axes, aspect=30)
    ends = [means.min(), means.max(), middle - reach / 20, middle + reach / 20]
    bar.ax.set_ylim(min(ends), max(ends))
    bar.ax.axhline(middle, color=INK)
    bar.ax.tick_params(labelsize=TEXT)
    bar.set_label(as_label(f"Mean {criterion.first.measure}"), fontsize=TEXT)
    note = f"Each cell is a mean over infants. The values on each axis are spaced evenly.{cut}"
    return chart(f"heat-map{ending}", f"Where {criterion}", figure, note)


def _in_order(values: list[Any]) -> list[Any]:
    return values if isinstance(values[0], str) else sorted(values)


def _outline(axes: Axes, inside: np.ndarray) -> None:
    padded = np.pad(inside, 1)
    upright = np.argwhere(padded[1:-1, 1:] != padded[1:-1, :-1]) - 0.5
    flat = np.argwhere(padded[1:, 1:-1] != padded[:-1, 1:-1]) - 0.5
    edges = [[(x, y), (x, y + 1)] for y, x in upright] + [[(x, y), (x + 1, y)] for y, x in flat]
    lines = LineCollection(edges, colors=INK, linewidths=1.5, capstyle="projecting", clip_on=False)
    axes.add_collection(lines, autolim=False)


def _ticks(axis: Any, values: list[Any]) -> None:
    numbers = isinstance(values[0], float)
    places = range(0, len(values), ceil(len(values) / (MOST_TICKS if numbers else 12)))
    names = [f"{values[n]:.4g}" if numbers else as_label(shown(values[n])) for n in places]
    crowded = axis.axis_name == "x" and len("".join(names)) > 18
    axis.set_ticks(places, names, rotation=90 if crowded else 0)


def _cut(most: int, total: int, what: str) -> str:
    return f" Only the first {most} of {total:,} {what} are drawn." if total > most else ""
