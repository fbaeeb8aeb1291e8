"""How every picture looks, and how it is saved. matplotlib loads only when one is drawn."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's (2008) palette for colour-blind readers, less its yellow: too faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "osD^vPX"  # so that lines can be told apart without colour
INK, GREY, FAINT = "#222222", "#666666", "#E6E6E6"
FORMATS = ("pdf", "svg", "png")


def colour(place: int) -> str:
    return COLOURS[place % len(COLOURS)]


def marker(place: int) -> str:
    """Shifted each time that the colours start again, so that 49 lines all differ."""
    return MARKERS[(place + place // len(COLOURS)) % len(MARKERS)]


def pen(place: int) -> dict[str, Any]:
    """matplotlib's keywords for the line in this place, counted from 0."""
    dashes = ("-", "--", ":", "-.")[place // len(COLOURS) % 4]
    return {"color": colour(place), "marker": marker(place), "linestyle": dashes, "markersize": 4.5}


def as_label(text: object) -> str:
    """Text that matplotlib shows as it is, where two dollar signs would start a formula."""
    text = re.sub(r"[\x00-\x09\x0b-\x1f]", " ", str(text))  # these would make an SVG file invalid
    # The font's own prime is so small that it is missed; this twin of it is larger.
    return text.replace("$", r"\$").replace("′", "ʹ")


def new_figure(
    rows: int = 1, columns: int = 1, *, size: tuple[float, float] = (6.5, 4.0), **subplots: Any
) -> "Figure":
    """A styled figure of `size` inches, with a grid of plots in `figure.axes`.

    Other keywords go to `Figure.subplots`. Neither pyplot nor the user's rcParams are touched.
    """
    from childsim.views.canvas import NotebookFigure

    figure = NotebookFigure(figsize=size, layout="constrained", facecolor="white")
    figure.get_layout_engine().set(w_pad=0.07, h_pad=0.07)  # type: ignore[union-attr, call-arg]
    for axes in figure.subplots(rows, columns, squeeze=False, **subplots).flat:
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color(GREY)
        axes.tick_params(color=GREY, labelcolor=INK, labelsize=9)
        axes.set_prop_cycle(color=COLOURS)
        axes.set_axisbelow(True)
    return figure


def save_figure(figure: "Figure", folder: Path, name: str) -> list[Path]:
    """Write NAME.pdf, NAME.svg and NAME.png into a folder that exists."""
    from childsim.views.canvas import save

    return save(figure, [Path(folder) / f"{name}.{ending}" for ending in FORMATS])
