"""The figures of any experiment, and where they are saved."""

import re
from pathlib import Path
from typing import Any

from childsim.experiments.cells.folder import read_manifest
from childsim.experiments.findings import Findings
from childsim.files import new_folder
from childsim.views.experiments.fit_figures import fit_charts
from childsim.views.experiments.search_figures import filter_charts, threshold_charts
from childsim.views.experiments.sensitivity_figures import sensitivity_charts
from childsim.views.experiments.sweep_figures import MAX_DRAWN_CELLS, sweep_charts
from childsim.views.figures.chart import Chart, save_charts

CHARTS: dict[str, Any] = {
    "sweep": sweep_charts,
    "filter search": filter_charts,
    "threshold search": threshold_charts,
    "fit": fit_charts,
    "sensitivity analysis": sensitivity_charts,
}


def experiment_charts(result: Any) -> list[Chart]:
    """A phenomenon's own experiment has a method that draws it."""
    return list(CHARTS[result.KIND](result) if result.KIND in CHARTS else result.charts())


def save_figures(result: Findings, folder: Path) -> Path | None:
    """Figures that are there already stay. Those for another criterion get their own folder."""
    if result.manifest.get("cells", 0) > MAX_DRAWN_CELLS:
        return None
    name, success = "figures", result.manifest.get("success", "")
    if read_manifest(folder).get("success", "") != success:
        words = success.replace(">", "above").replace("<", "below")
        name += "-" + re.sub(r"[^\w.-]", "-", words)
    if not (folder / name).exists():
        with new_folder(folder / name) as draft:
            save_charts(experiment_charts(result), draft)
    return folder / name
