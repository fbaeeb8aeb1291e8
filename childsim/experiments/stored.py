"""`childsim.load` and `childsim.rerun`, for the folder of a run or of a sweep."""

from pathlib import Path
from typing import Any

from childsim.experiments import results
from childsim.experiments.sweeps.folder import read_manifest


def load(folder: str | Path) -> Any:
    """Opens the folder of a run, as Results, or of a sweep, as a Sweep. This runs no code."""
    folder = Path(folder).expanduser()
    if read_manifest(folder) is None:
        return results.load(folder)
    from childsim.experiments.sweeps.sweep import load_sweep  # the simulator is slow to import

    return load_sweep(folder)


def rerun(stored: Any, **options: Any) -> Any:
    """Repeats a run or a sweep from its own scenario and counts, with no need of the corpus.

    `options` are laid over the scenario. With `out`, the results are saved in that new folder.
    """
    from childsim.experiments import run
    from childsim.experiments.sweeps import sweep

    stored = load(stored) if isinstance(stored, str | Path) else stored
    again: Any = sweep.sweep_again if isinstance(stored, sweep.Sweep) else run.rerun
    return again(stored, **options)
