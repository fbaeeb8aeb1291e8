"""Making a figure, and saving it with the words that go with it."""

import warnings
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text

from childsim.views.style import COLOURS, GREY, INK

WIDTH = 7.0  # inches: a journal's full page
TEXT = 9  # points, which is 12 px: nothing is smaller
PRINT_DPI, SCREEN_DPI = 300, 110
FORMATS: dict[str, dict[str, Any]] = {
    "pdf": {"metadata": {"CreationDate": None}},  # without dates, a figure keeps its bytes
    "svg": {"metadata": {"Date": None}},
    "png": {"pil_kwargs": {"compress_level": 1}},
}
NO_GLYPH = "some names show as boxes in the figures; set font.family in your matplotlibrc"


class Chart(NamedTuple):
    name: str  # fit for a file
    title: str
    caption: str
    figure: Figure


class NotebookFigure(Figure):
    """A figure that a notebook shows although pyplot doesn't know of it."""

    def _repr_png_(self) -> bytes:
        picture = BytesIO()
        self.savefig(picture, format="png", dpi=SCREEN_DPI)
        return picture.getvalue()


def new_figure(rows: int, columns: int, height: float, **subplots: Any) -> Figure:
    """With a grid of plots in `figure.axes`. Neither pyplot nor the user's rcParams are touched."""
    layout = ConstrainedLayoutEngine(w_pad=0.07, h_pad=0.07)
    figure = NotebookFigure(figsize=(WIDTH, height), layout=layout, facecolor="white")
    for axes in figure.subplots(rows, columns, squeeze=False, **subplots).flat:
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color(GREY)
        axes.tick_params(color=GREY, labelcolor=INK, labelsize=TEXT)
        axes.set_prop_cycle(color=COLOURS)
        axes.set_axisbelow(True)
    return figure


def save_charts(charts: Sequence[Chart], folder: Path) -> None:
    with warnings.catch_warnings(record=True) as caught:
        for chart in charts:
            _save(chart.figure, folder, chart.name)
    # matplotlib warns of each character that its font lacks, each time that it is drawn.
    said = (NO_GLYPH if "Glyph" in str(each.message) else str(each.message) for each in caught)
    for text in dict.fromkeys(said):
        warnings.warn(text, stacklevel=1)
    captions = (f"{chart.name}\n{chart.title}. {chart.caption}\n" for chart in charts)
    (folder / "captions.txt").write_text("\n".join(captions), encoding="utf-8")


def _save(figure: Figure, folder: Path, name: str) -> None:
    # A ligature, as in "filter", would make a PDF hold its font twice.
    for text in figure.findobj(Text):
        text.set_fontfeatures(["-liga"])
    # Laid out once for all formats, which would each spend as long on it as on drawing.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    # Many journals refuse Type 3 fonts, matplotlib's default.
    with rc_context({"pdf.fonttype": 42, "svg.hashsalt": "childsim"}):
        for ending, options in FORMATS.items():
            # By way of memory, since the PDF writer hides a full disk behind its own error.
            data = BytesIO()
            figure.savefig(data, format=ending, dpi=PRINT_DPI, **options)
            Path(folder, f"{name}.{ending}").write_bytes(data.getvalue())
