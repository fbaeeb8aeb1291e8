"""A figure with the words that go with it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

from childsim.views.style import save_figure


class Chart(NamedTuple):
    name: str  # fit for a file
    title: str
    caption: str
    figure: Figure


def save_charts(charts: Sequence[Chart], folder: Path) -> None:
    for chart in charts:
        save_figure(chart.figure, folder, chart.name)
    captions = (f"{chart.name}\n{chart.title}. {chart.caption}\n" for chart in charts)
    (folder / "captions.txt").write_text("\n".join(captions), encoding="utf-8")
