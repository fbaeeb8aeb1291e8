"""The figures of any experiment, and where they are saved."""

import re
from pathlib import Path
from typing import Any

from childsim.experiments.searches.filters import FilterSearch
from childsim.experiments.searches.threshold import ThresholdSearch
from childsim.experiments.sweeps.sweep import Sweep, load_sweep
from childsim.files import new_folder
from childsim.phenomena.anaphoric_one.looking import Looking
from childsim.views.experiments.of_findings import filter_charts, looking_charts, threshold_charts
from childsim.views.experiments.of_sweep import MAX_DRAWN_CELLS, sweep_charts
from childsim.views.figures.chart import Chart, save_charts

CHARTS: dict[type, Any] = {
    Sweep: sweep_charts,
    FilterSearch: filter_charts,
    ThresholdSearch: threshold_charts,
    Looking: looking_charts,
}


def experiment_charts(result: Any) -> list[Chart]:
    return list(CHARTS[type(result)](result))


def save_figures(result: Any, folder: Path) -> None:
    (folder / "figures").mkdir()
    save_charts(experiment_charts(result), folder / "figures")


def save_sweep_figures(sweep: Sweep, folder: Path) -> Path | None:
    """Figures that are there already stay. Those for another criterion get their own folder."""
    if sweep.manifest["cells"] > MAX_DRAWN_CELLS:
        return None
    stored, name = load_sweep(folder), "figures"
    if stored and stored.criterion != sweep.criterion:
        words = str(sweep.criterion).replace(">", "above").replace("<", "below")
        name += "-" + re.sub(r"[^\w.-]", "-", words)
    if not (folder / name).exists():
        with new_folder(folder / name) as draft:
            save_charts(sweep_charts(sweep), draft)
    return folder / name
