"""Each kind of experiment has a file of words, which ends with its view, and one of figures."""

import re
from pathlib import Path
from pkgutil import resolve_name

from childsim.errors import InputError
from childsim.experiments.cells.folder import read_manifest
from childsim.experiments.experiment import Experiment
from childsim.files import new_folder
from childsim.phenomena import EXPERIMENTS
from childsim.views.experiments.view import ExperimentView

MAX_DRAWN_CELLS = 100_000
VIEWS = {
    "sweep": f"{__name__}.sweep_words:VIEW",
    "filter search": f"{__name__}.search_words:FILTER_VIEW",
    "threshold search": f"{__name__}.search_words:THRESHOLD_VIEW",
    "fit": f"{__name__}.fit_words:VIEW",
    "sensitivity analysis": f"{__name__}.sensitivity_words:VIEW",
} | {kind: view for kind, (_, view) in EXPERIMENTS.items()}


def view_of(result: Experiment) -> ExperimentView:
    return resolve_name(VIEWS[result.KIND])


def save_figures(result: Experiment, folder: Path) -> Path | None:
    """Figures that are there already stay. Those for another criterion get their own folder."""
    from childsim.views.figures.chart import save_charts  # slow to import

    if result.manifest.get("cells", 0) > MAX_DRAWN_CELLS:
        return None
    name, success = "figures", result.manifest.get("success", "")
    if read_manifest(folder).get("success", "") != success:
        words = success.replace(">", "above").replace("<", "below")
        name += "-" + re.sub(r"[^\w.-]", "-", words)
    if not (folder / name).exists():
        try:
            with new_folder(folder / name) as draft:
                save_charts(list(view_of(result).charts(result)), draft)
        except InputError as error:
            raise InputError(f"{error} (the tables are saved in {folder})") from None
    return folder / name
