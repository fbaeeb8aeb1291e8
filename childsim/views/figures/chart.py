"""A figure with the words that go with it."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

from childsim.views.style import save_figure

NO_GLYPH = "some names show as boxes in the figures; set font.family in your matplotlibrc"


class Chart(NamedTuple):
    name: str  # fit for a file
    title: str
    caption: str
    figure: Figure


def save_charts(charts: Sequence[Chart], folder: Path) -> None:
    with warnings.catch_warnings(record=True) as caught:
        for chart in charts:
            save_figure(chart.figure, folder, chart.name)
    # matplotlib warns of each character that its font lacks, each time that it is drawn.
    said = (NO_GLYPH if "Glyph" in str(each.message) else str(each.message) for each in caught)
    for text in dict.fromkeys(said):
        warnings.warn(text, stacklevel=1)
    captions = (f"{chart.name}\n{chart.title}. {chart.caption}\n" for chart in charts)
    (folder / "captions.txt").write_text("\n".join(captions), encoding="utf-8")
