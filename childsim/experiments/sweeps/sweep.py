"""`childsim.sweep`: every combination of some values, as one tidy table."""

import html
import logging
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from childsim.errors import InputError
from childsim.experiments.population import Progress
from childsim.experiments.sweeps import estimate, record
from childsim.experiments.sweeps.axes import read_axes
from childsim.experiments.sweeps.criterion import ADULT, Criterion
from childsim.experiments.sweeps.folder import FORMAT, Folder, read_manifest, read_rows
from childsim.experiments.sweeps.grid import Grid, column
from childsim.experiments.sweeps.pool import Pool, open_pool
from childsim.files import expanded, refuse_existing
from childsim.results.results import stored_shelf
from childsim.scenario.scenario import make_scenario

MAX_CELLS = 100_000_000
MAX_UNSAVED_CELLS = 1_000_000
SAMPLED_POINTS = 12

log = logging.getLogger("childsim")


@dataclass(repr=False, eq=False)
class Sweep:
    manifest: dict[str, Any]  # what made these results
    source: Path | pa.Table

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each cell and measure, with a column for each thing varied."""
        return pa.Table.from_batches(self.batches()).to_pandas()

    @property
    def means(self) -> pd.DataFrame:
        """A row for each cell, and a column for each measure."""
        cell = ["learner", "corpus", *self.varied]
        return self.summary.pivot_table("mean", cell, "measure", sort=False)

    @property
    def varied(self) -> dict[str, list[Any]]:
        """By column: its values."""
        return {column(name): values for name, values in self.manifest["vary"].items()}

    @property
    def criterion(self) -> Criterion:
        return Criterion.read(self.manifest["success"])

    @property
    def notes(self) -> list[str]:
        return list(self.manifest["notes"])

    def batches(self) -> Iterator[pa.RecordBatch]:
        """The summary a little at a time, for one too large to hold."""
        if isinstance(self.source, Path):
            return read_rows(self.source)
        return iter(self.source.to_batches())

    def __repr__(self) -> str:
        return "\n".join([repr(self.means.round(3)), *self.notes])

    def _repr_html_(self) -> str:
        table = self.means.to_html(max_rows=60, na_rep="", float_format="{:.3f}".format)
        return table + "<br>".join(f"<small>{html.escape(note)}</small>" for note in self.notes)


def sweep(
    scenario: Any = None,
    *,
    vary: Any = None,
    out: str | Path | None = None,
    cluster: Any = None,
    success: str | None = None,
    max_hours: float = estimate.MAX_HOURS,
    progress: Progress | None = None,
    **options: Any,
) -> Sweep:
    """Simulates each learner on each corpus at every combination of the values in `vary`.

        childsim.sweep(vary={"s": [2, 5, 10], "dir_unamb": "0:50:10"}, learners="dir-eo").summary

    `scenario` and `options` are as for `run`. With `out`, cells are saved in that folder as they
    come, and the same call carries on after an interruption. `cluster` is a Dask client or a
    scheduler's address. `success`, such as 'p_adult>0.8', is what the figures mark.
    """
    made = make_scenario(scenario, **options)
    axes = read_axes({} if vary is None else vary)
    if not axes and not made.vary:
        raise InputError("a sweep needs something to vary, as in --vary s=2,5,10")
    return _sweep(Grid(made, axes), out, cluster, success, max_hours, progress)


def sweep_again(
    stored: Sweep,
    *,
    out: str | Path | None = None,
    cluster: Any = None,
    max_hours: float = estimate.MAX_HOURS,
    progress: Progress | None = None,
    **options: Any,
) -> Sweep:
    if out is not None:
        refuse_existing(Path(out))  # or stored cells would pass for new ones
    manifest = stored.manifest
    scenario = make_scenario(manifest["scenario"], **options)
    grid = Grid(scenario, manifest["vary"], stored_shelf(manifest))
    return _sweep(grid, out, cluster, manifest["success"], max_hours, progress)


def _sweep(
    grid: Grid,
    out: str | Path | None,
    cluster: Any,
    success: str | None,
    max_hours: float,
    progress: Progress | None,
) -> Sweep:
    details = {"format": FORMAT, "cells": grid.cells, "vary": grid.axes}
    details["success"] = _criterion(grid, success)
    manifest = record.manifest("sweep", grid.planner, grid.described(), grid.notes(), **details)
    folder = None if out is None else Folder(expanded(out), manifest)
    if folder and folder.finished:
        log.warning("%s already holds this sweep, finished.", folder.path)
        if folder.parts.exists() or not (folder.path / "summary.csv").exists():
            with folder.claimed():
                folder.finish()
        return Sweep(manifest, folder.table.absolute())

    each = _seconds_each(grid)
    with open_pool(grid.planner, cluster) as pool:
        left = grid.cells - (folder.cells_done if folder else 0)
        estimate.check_time(left, each, pool.cores, max_hours)
        if grid.cells > (MAX_CELLS if folder else MAX_UNSAVED_CELLS):
            raise InputError(
                f"this sweep has {grid.cells:,} cells; the limit is {MAX_CELLS:,} with --out, "
                f"and {MAX_UNSAVED_CELLS:,} without"
            )
        if folder:
            _fill(folder, grid, pool, each, progress)
            return Sweep(manifest, folder.table.absolute())
        with closing(_results(grid, 0, pool, each, progress)) as results:
            return Sweep(manifest, pa.concat_tables(table for _, table in results))


def load_sweep(folder: Path) -> Sweep | None:
    """None unless the folder holds a sweep. This runs no code."""
    manifest = read_manifest(folder)
    if manifest is None:
        return None
    stored = Folder(folder, manifest)
    if not stored.finished:
        raise InputError(
            f"{folder}: this sweep has {stored.cells_done:,} of its {manifest['cells']:,} cells; "
            "run the same sweep again to finish it"
        )
    listed = {(each["learner"], each["corpus"]) for each in manifest["populations"]}
    first = next(read_rows(stored.table)).to_pylist()
    if not {(row["learner"], row["corpus"]) for row in first} <= listed:
        raise InputError(f"{folder}: damaged: its manifest and its table name different learners")
    return Sweep(manifest, stored.table.absolute())


def _fill(folder: Folder, grid: Grid, pool: Pool, each: float, progress: Progress | None) -> None:
    with folder.claimed():
        if first := folder.cells_done:
            log.warning(f"Carrying on in {folder.path}, from {first:,} of {grid.cells:,} cells.")
        try:
            with closing(_results(grid, first, pool, each, progress)) as results:
                folder.keep(results)
            folder.finish()
        except (KeyboardInterrupt, InputError) as error:
            kept = f"{folder.cells_done:,} of {grid.cells:,} cells are saved"
            if isinstance(error, InputError):
                raise InputError(f"{error} ({kept}, and the same sweep carries on)") from None
            log.warning("Stopped. %s, and the same sweep carries on.", kept)
            raise


def _results(
    grid: Grid, first: int, pool: Pool, each: float, progress: Progress | None
) -> Generator[tuple[range, pa.Table], None, None]:
    tasks = estimate.tasks_of(range(first, grid.cells), each, pool.cores)
    with closing(pool.map(grid.compute, tasks)) as tables:
        for cells, table in zip(tasks, tables, strict=True):
            yield cells, table
            if progress:
                progress(cells.stop / grid.cells)


def _seconds_each(grid: Grid) -> float:
    """From points all over the grid, and the one with the most of everything, which may fail."""
    chance = np.random.default_rng(0)
    points = [
        {name: values[chance.integers(len(values))] for name, values in grid.axes.items()}
        for _ in range(SAMPLED_POINTS)
    ]
    points.append({name: max(values) for name, values in grid.axes.items()})
    sample = [plan for point in points for plan in grid.plans(point)]
    return estimate.seconds_each(sample, grid.planner.scenario.engine)


def _criterion(grid: Grid, success: str | None) -> str:
    """Where there is no adult grammar, success is by default the first measure's."""
    known = [name for plan in grid.plans(grid.point(0)) for name in record.measures_of(plan)]
    criterion = Criterion.read(success or ADULT)
    if not success and criterion.measure not in known:
        criterion = criterion._replace(measure=known[0])
    record.require_measure(criterion, list(dict.fromkeys(known)), "these learners")
    return str(criterion)
