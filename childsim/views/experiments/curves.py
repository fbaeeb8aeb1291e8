"""Marks that the figures of sweeps and searches share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullLocator

from childsim.learning.settings import shown
from childsim.results.criterion import Criterion
from childsim.views.figures.marks import GUIDE, band, name_axes, wrapped
from childsim.views.style import COLOURS, as_label

INTERVALS = "Means over infants, each with its 95% interval."
MOST_TICKS = 6


def in_groups(items: list[Any], size: int = len(COLOURS)) -> list[tuple[str, list[Any]]]:
    """As many as one figure can tell apart, each group with an ending for its figure's name."""
    starts = enumerate(range(0, len(items), size), start=1)
    return [(f"-{n}" if n > 1 else "", items[start : start + size]) for n, start in starts]


def curve(axes: Axes, x: Any, rows: pd.DataFrame, place: int, label: str) -> None:
    """Text on the x axis has no order, so its points aren't joined."""
    if pd.api.types.is_float_dtype(x):
        order = np.argsort(x.to_numpy())
        ranged = rows.assign(low=rows.ci_low, high=rows.ci_high).iloc[order]
        band(axes, x.iloc[order], ranged, place, label)
        return
    names = [wrapped(shown(value), 14) for value in x]
    errors = [rows["mean"] - rows.ci_low, rows.ci_high - rows["mean"]]
    axes.errorbar(names, rows["mean"], np.abs(errors), fmt="none", color=COLOURS[place])
    band(axes, names, rows.assign(low=np.nan, high=np.nan), place, label)
    axes.lines[-1].set(linestyle="none", markevery=1)
    axes.tick_params(axis="x", labelrotation=90 if len("".join(names)) > 24 else 0)
    axes.margins(x=0.2)


def x_axis(axes: Axes, name: str, values: Sequence[Any]) -> None:
    name_axes(axes, x=name)
    if isinstance(values[0], float) and min(values) > 0:
        low, middle, high = np.quantile(values, [0, 0.5, 1])
        if middle - low < (high - low) / 5:  # most of the values would be bunched at the left
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:g}")
            axes.xaxis.set_minor_locator(NullLocator())
            if len(values) <= MOST_TICKS:
                axes.set_xticks(values)
            elif high <= 100 * low:
                axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))


def level(axes: Axes, criterion: Criterion, measure: str) -> None:
    """The dashed lines at which a measure meets its conditions."""
    for each in (each for each in criterion.conditions if each.measure == measure):
        axes.axhline(each.level, linestyle="--", label=as_label(f"Success: {criterion}"), **GUIDE)
