"""The marks that figures share: panels, scales, lines with bands, targets and the legend."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from math import ceil
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from childsim.views.figures.chart import TEXT, Chart, new_figure
from childsim.views.style import COLOURS, FAINT, GREY, INK, as_label, colour, pen

if TYPE_CHECKING:
    from childsim.views.run_view import PopulationResults, RunView

Style = dict[str, Any]

ADULT: Style = {"label": "Adult target", "linestyle": (0, (4, 2))}
DASHES = ("-.", (0, (1, 1.5)), (0, (8, 2)), (0, (5, 1, 1, 1, 1, 1)))
INTERVAL = "95% interval of the mean"
GUIDE: Style = {"color": GREY, "linewidth": 1, "zorder": 1}


def wrapped(text: str, width: int) -> str:
    return as_label(fill(text, width))


def grid_columns(panels: int) -> int:
    return 2 if panels == 4 else min(panels, 3)


def panels(count: int) -> Figure:
    """A grid of `count` plots that fills the page's width."""
    columns = grid_columns(count)
    rows = ceil(count / columns)
    figure = new_figure(rows, columns, rows * (3.3, 2.6, 2.3)[columns - 1])
    for spare in figure.axes[count:]:
        spare.remove()
    for axes in figure.axes:
        axes.grid(axis="y", color=FAINT, linewidth=0.6)
    return figure


def _across(axes: Axes) -> int:
    return int(axes.get_gridspec().ncols)  # type: ignore[union-attr]


def name_axes(axes: Axes, **labels: str) -> None:
    for axis, label in labels.items():
        getattr(axes, f"set_{axis}label")(
            wrapped(label, 80 // _across(axes) if axis == "x" else 80), fontsize=TEXT, color=INK
        )


def title(axes: Axes, words: str) -> None:
    # With its y given, matplotlib need not measure the ticks again each time that it draws.
    axes.set_title(wrapped(words, 60 // _across(axes)), fontsize=TEXT + 1, y=1)


def band(axes: Axes, x: Any, rows: Any, place: int, label: str) -> None:
    """A line through the rows' means, and a band from their low to their high."""
    every = max(len(rows) // 4, 1) if len(rows) > 12 else 1
    first = place * every // len(COLOURS)  # staggered, so that a line shows under its twin
    style: Style = pen(place) | {"markevery": (first, every), "linewidth": 1.5}
    axes.plot(x, rows["mean"], label=as_label(label), **style)
    axes.fill_between(x, rows["low"], rows["high"], color=colour(place), alpha=0.18, linewidth=0)


def dot(axes: Axes, row: Any, y: float, place: int, label: str | None = None) -> None:
    """A mark at the row's mean, a bar from its low to its high, and whiskers for any interval."""
    if "ci_low" in row:
        whisker: Style = {"color": INK, "linewidth": 0.8, "marker": "|", "label": INTERVAL}
        axes.plot([row["ci_low"], row["ci_high"]], [y, y], **whisker)
    bar: Style = {"linewidth": 5, "alpha": 0.4, "solid_capstyle": "butt"}
    axes.plot([row["low"], row["high"]], [y, y], color=colour(place), **bar)
    mark: Style = pen(place) | {"linestyle": "none", "label": label and as_label(label)}
    axes.plot(row["mean"], y, **mark)


def scale(
    axes: Axes,
    axis: str,
    measure: str,
    words: str,
    *,
    lines: Mapping[str, float] | None = None,
    unit: str = "",
) -> None:
    """Titles a plot with its measure, and sets and labels the axis that carries it.

    `lines` are values to mark, by name. A probability shows all of 0 to 1, unless it has a `unit`.
    """
    across = _across(axes)
    title(axes, words)
    low, high = getattr(axes.dataLim, f"interval{axis}")
    bounded = not unit and measure.startswith("p_") and -1e-9 <= low <= high <= 1 + 1e-9
    for (name, value), dashes in zip((lines or {}).items(), cycle(DASHES)):
        _guide(axes, axis, value, {"label": as_label(f"{name} ({value:g})"), "linestyle": dashes})
    if bounded:
        ticks = np.linspace(0, 1, 3 if across > 1 else 5)
        getattr(axes, f"set_{axis}ticks")(ticks, [f"{tick:g}" for tick in ticks])
        getattr(axes, f"set_{axis}lim")(-0.06, 1.06)
    else:
        axes.margins(**{axis: 0.06})  # type: ignore[arg-type]
        axes.locator_params(axis, nbins=3 if across > 2 else 4)  # type: ignore[arg-type]
        axes.ticklabel_format(axis=axis, useOffset=False)  # type: ignore[arg-type]
    name_axes(axes, **{axis: unit or ("Probability" if bounded else "Value")})


def measure_scale(
    axes: Axes,
    axis: str,
    run: "RunView",
    measure: str,
    plot: Iterable["PopulationResults"] = (),
    heading: str = "",
) -> None:
    """`scale` in the phenomenon's words. It marks the adult targets of those in `plot`."""
    lines, unit = run.reporting.reference_lines(measure), run.reporting.unit(measure)
    if not lines:
        adult_lines(axes, (each.summary.adult[measure] for each in plot), axis)
    scale(axes, axis, measure, heading or run.words(measure), lines=lines, unit=unit)
    if heading:
        name_axes(axes, **{axis: run.words(measure)})


def adult_lines(axes: Axes, values: Iterable[float], axis: str = "y") -> None:
    """Learners with different grammars can have different targets."""
    targets = sorted({value for value in values if not np.isnan(value)}, reverse=True)
    for number, value in enumerate(targets):
        other = {"label": "Adult target of another rule", "linestyle": DASHES[2]}
        _guide(axes, axis, value, other if number else ADULT)


def _guide(axes: Axes, axis: str, value: float, style: Style) -> None:
    (axes.axvline if axis == "x" else axes.axhline)(value, **style, **GUIDE)


def legend(figure: Figure, note: str, first: Sequence[str] = ()) -> Figure:
    """Under the plots, with a note that keeps the figure true when it is parted from its caption.

    The labels in `first` lead, in that order. The figure grows to make room.
    """
    found: dict[str, Any] = dict.fromkeys(map(as_label, first))
    for artist in (each for axes in figure.axes for each in (*axes.lines, *axes.patches)):
        label = str(artist.get_label() or "")
        if label in found or (label and not label.startswith("_")):
            found[label] = found.get(label) or artist
    found = {fill(label, 85): artist for label, artist in found.items() if artist}
    widest = max(map(len, found), default=0)
    columns = max(min(104 // (widest + 6), len(found), 4), 1)
    note = wrapped(note, 100)
    lines = ceil(sum(label.count("\n") + 1 for label in found) / columns) + note.count("\n") + 1
    figure.set_figheight(figure.get_figheight() + 0.2 * lines + 0.15)
    made = figure.legend(
        found.values(),
        found,
        loc="outside lower center",
        ncols=columns,
        title=note,
        frameon=False,
        fontsize=TEXT,
        title_fontsize=TEXT,
        columnspacing=1.2,
    )
    made.get_title().set(color=GREY, multialignment="center")
    return figure


def chart(
    name: str, title: str, figure: Figure, note: str, first: Sequence[str] = (), more: str = ""
) -> Chart:
    """The note goes in the `legend`, and starts the caption, which may say `more`."""
    return Chart(name, title, f"{note.removesuffix('.')}.{more}", legend(figure, note, first))


def rows_figure(tables: Sequence[Sequence[str]], columns: int, row_height: float = 0.24) -> Figure:
    """Plots with a named row for each item. `tables` has the names for each row of plots."""
    names = [[wrapped(name, 30) for name in table] for table in tables]
    lines = max(name.count("\n") + 1 for table in names for name in table)
    heights = [max(row_height, 0.15 * lines + 0.06) * (len(table) + 0.4) for table in names]
    figure = new_figure(
        len(tables), columns, sum(heights) + 0.85 * len(tables), height_ratios=heights
    )
    for number, axes in enumerate(figure.axes):
        table = names[number // columns]
        axes.set_ylim(len(table) - 0.3, -0.7)
        named = [] if number % columns else table
        axes.set_yticks(range(len(named)), named)
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
        across = axes.get_yaxis_transform()
        axes.hlines(range(len(table)), 0, 1, transform=across, color=FAINT, linewidth=0.6, zorder=0)
    return figure
