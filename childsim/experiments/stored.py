"""`childsim.load` and `childsim.rerun`, for the folder of a run or of a sweep."""

import warnings
from pathlib import Path
from typing import Any

from childsim.experiments.sweeps.folder import read_manifest
from childsim.files import expanded
from childsim.results import results

HARMLESS = {"out", "progress", "engine", "workers", "cluster"}  # these change no number


def load(folder: str | Path) -> Any:
    """Opens the folder of a run, as Results, or of a sweep, as a Sweep. This runs no code."""
    folder = expanded(folder)
    if read_manifest(folder) is None:
        return results.load(folder)
    from childsim.experiments.sweeps.sweep import load_sweep  # the simulator is slow to import

    return load_sweep(folder)


def rerun(stored: Any, *, check: bool = True, **options: Any) -> Any:
    """Repeats a run or a sweep from its own scenario and counts, with no need of the corpus.

    `options` are laid over the scenario. With `out`, the results are saved in that new folder.
    It warns if the numbers should have come out the same, and did not.
    """
    from childsim.experiments import run
    from childsim.experiments.sweeps import sweep

    stored = load(stored) if isinstance(stored, str | Path) else stored
    again: Any = sweep.sweep_again if isinstance(stored, sweep.Sweep) else run.rerun
    found = again(stored, **options)
    if check and options.keys() <= HARMLESS and (why := difference(stored, found)):
        warnings.warn(why, stacklevel=2)
    return found


def difference(stored: Any, again: Any) -> str:
    """Empty where the numbers are the same."""
    if again.summary.equals(stored.summary):
        return ""
    causes = {"own_rules": "your rule has changed", "versions": "the installed versions differ"}
    found = [text for key, text in causes.items() if stored.manifest[key] != again.manifest[key]]
    return "; ".join(["these numbers differ from the stored ones", *found])
