"""`childsim.load` and `childsim.rerun`, for the folder of a run or of any experiment."""

import warnings
from collections.abc import Iterator
from dataclasses import fields, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Unpack

import pandas as pd

from childsim.errors import InputError
from childsim.experiments.cells.folder import read_manifest
from childsim.experiments.cells.pieces import Rows, read_rows
from childsim.experiments.comparison import differing, differing_in_copy
from childsim.experiments.experiment import Execution, Experiment, ExperimentOptions
from childsim.files import expanded, refuse_existing
from childsim.phenomena import EXPERIMENTS
from childsim.results import results
from childsim.results.results import Results
from childsim.scenario.options import takes_options
from childsim.scenario.scenario import make_scenario
from childsim.scenario.stored_counts import StoredCounts

# By name, since the simulator is slow to import.
KINDS = {
    "sweep": "childsim.experiments.sweeps.sweep:Sweep",
    "filter search": "childsim.experiments.searches.filters:FilterSearch",
    "threshold search": "childsim.experiments.searches.threshold:ThresholdSearch",
    "fit": "childsim.experiments.fitting.fit:Fit",
    "sensitivity analysis": "childsim.experiments.sensitivity:Sensitivity",
} | {kind: findings for kind, (findings, _) in EXPERIMENTS.items()}
HARMLESS = {"engine", "workers", "code"}  # these change no number
REDEFINED_SINCE_FORMAT_1 = ("ci_low", "ci_high", "needed_low", "needed_high", "adult")


def load(folder: str | Path, *, code: Any = None) -> Any:
    """Opens the folder of a run or an experiment. This runs no code."""
    folder = expanded(folder)
    manifest = read_manifest(folder)
    if manifest.get("kind") not in KINDS:
        return results.load(folder, code)
    return resolve_name(KINDS[manifest["kind"]]).load(folder, manifest, code)


@takes_options
def rerun(
    stored: Results | Experiment | str | Path,
    *,
    check: bool = True,
    **options: Unpack[ExperimentOptions],
) -> Any:
    """Repeats a run or an experiment from its own scenario and counts, without the corpus.

    `options` are laid over the scenario. With `out`, the results are saved in that new folder.
    It warns if the numbers should have come out the same, and any stored table differs.
    """
    from childsim.experiments.runs.run import run_planned
    from childsim.scenario.planner import Planner

    old = load(stored) if isinstance(stored, str | Path) else stored
    out, cluster, _, progress = execution = Execution.taken_from(options)
    if out is not None:
        refuse_existing(Path(out))  # or stored cells would pass for new ones
    scenario = make_scenario(make_scenario(old.manifest["scenario"], code=old.code), **options)
    named = {name for name in ("corpus", "families", "child_table") if options.get(name)}
    counts = StoredCounts(old.manifest, scenario.model_dump(mode="json", include=named))
    new: Results | Experiment
    if isinstance(old, Experiment):
        new = old.find(scenario, old.manifest, execution, counts)
    elif cluster is None:
        new = run_planned(Planner(scenario, counts), out=out, progress=progress)
    else:
        raise InputError("a cluster runs sweeps, searches and fits, not a single run")
    if check and options.keys() <= HARMLESS and (why := difference(old, new)):
        warnings.warn(why, stacklevel=2)
    return new


def difference(
    stored: Results | Experiment, fresh: Results | Experiment, exactly: bool = False
) -> str:
    """Empty where every stored table, and each copy of one as CSV, has the fresh numbers.

    Unless `exactly`, columns that have been redefined since they were stored may differ.
    """
    older = stored.manifest["format"] == 1
    but = REDEFINED_SINCE_FORMAT_1 if older and not exactly else ()
    tables = zip(
        _tables(stored if exactly else _widened(stored, fresh)), _tables(fresh), strict=True
    )
    places = [
        f"{name}: {place}"
        for (name, old), (_, new) in tables
        if not (older and name in results.OPTIONAL) and (place := differing(old, new, but=but))
    ]
    if places:
        causes = {"own_rules": "your rule has changed", "versions": "the installed versions differ"}
        found = [why for k, why in causes.items() if stored.manifest.get(k) != fresh.manifest[k]]
        if older and isinstance(stored, Experiment) and "cells" not in stored.manifest:
            found.append("its verdicts rested on an older childsim's intervals")
        found.insert(0, f"these numbers differ from the stored ones ({'; '.join(places)})")
        return "; ".join(found)
    for name, rows in _tables(stored):
        copy = stored.folder and stored.folder / f"{name}.csv"
        if copy and copy.exists() and (place := differing_in_copy(copy, rows)):
            places.append(f"{copy.name}: {place}")
    if places:
        return f"a CSV file differs from the numbers that were saved ({'; '.join(places)})"
    return ""


def _widened(stored: Results | Experiment, fresh: Any) -> Results | Experiment:
    """Intervals of acquisition that now reach a limit, such as a share of 0, once stopped short."""
    if isinstance(stored, Experiment) or stored.acquired.shape != fresh.acquired.shape:
        return stored
    ends = fresh.acquired.filter(["ci_low", "ci_high"])
    acquired = stored.acquired.copy()
    acquired.update(ends.where(ends.isin([0, 1, *fresh.period])))
    return replace(stored, acquired=acquired)


def _tables(found: Results | Experiment) -> Iterator[tuple[str, Rows]]:
    if isinstance(found, Experiment):
        yield from ((name, found.pieces(name)) for name in found.TABLES)
        return
    for field in fields(found):
        if isinstance(frame := getattr(found, field.name), pd.DataFrame):
            yield field.name, frame
    yield "infants", read_rows(found.infants_file) if found.infants_file else []
