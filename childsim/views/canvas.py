"""The part of the style that needs matplotlib: showing a figure, and writing it to files."""

from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.text import Text

PRINT_DPI, SCREEN_DPI = 300, 110
_OPTIONS: dict[str, dict[str, Any]] = {
    ".pdf": {"metadata": {"CreationDate": None}},  # without dates, a figure keeps its bytes
    ".svg": {"metadata": {"Date": None}},
    ".png": {"pil_kwargs": {"compress_level": 1}},
}


class NotebookFigure(Figure):
    """A figure that a notebook shows although pyplot doesn't know of it."""

    def _repr_png_(self) -> bytes:
        picture = BytesIO()
        self.savefig(picture, format="png", dpi=SCREEN_DPI)
        return picture.getvalue()


def save(figure: Figure, paths: list[Path]) -> list[Path]:
    """The figure's layout is fixed from then on."""
    # A ligature, as in "filter", would make a PDF hold its font twice.
    for text in figure.findobj(Text):
        text.set_fontfeatures(["-liga"])
    _lay_out(figure)
    # Many journals refuse Type 3 fonts, matplotlib's default.
    with rc_context({"pdf.fonttype": 42, "svg.hashsalt": "childsim"}):
        for path in paths:
            # By way of memory, since the PDF writer hides a full disk behind its own error.
            data = BytesIO()
            figure.savefig(data, format=path.suffix[1:], dpi=PRINT_DPI, **_OPTIONS[path.suffix])
            path.write_bytes(data.getvalue())
    return paths


def _lay_out(figure: Figure) -> None:
    """Once for all formats, which would each spend as long on it as on drawing."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
