"""The part of the style that needs matplotlib: showing a figure, and writing it to files."""

from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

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
    # Laid out once for all formats, which would each spend as long on that as on drawing.
    engine = figure.get_layout_engine()
    if engine:
        engine.execute(figure)
    figure.set_layout_engine(None)
    try:
        # Many journals refuse Type 3 fonts, matplotlib's default.
        with rc_context({"pdf.fonttype": 42, "svg.hashsalt": "childsim"}):
            for path in paths:
                # By way of memory, since the PDF writer hides a full disk behind its own error.
                data, options = BytesIO(), _OPTIONS[path.suffix]
                figure.savefig(data, format=path.suffix[1:], dpi=PRINT_DPI, **options)
                path.write_bytes(data.getvalue())
    finally:
        figure.set_layout_engine(engine)
    return paths
