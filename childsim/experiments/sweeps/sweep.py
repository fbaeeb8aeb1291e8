"""`childsim.sweep`: every combination of some values, as one tidy table."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self, Unpack

import numpy as np
import pandas as pd

from childsim.engine.plan import Plan
from childsim.errors import InputError
from childsim.experiments.cells import record
from childsim.experiments.cells.runner import run_cells
from childsim.experiments.experiment import Execution, Experiment, ExperimentOptions
from childsim.experiments.sweeps.axes import read_axes
from childsim.experiments.sweeps.grid import Grid, column
from childsim.results.criterion import Criterion
from childsim.scenario.options import takes_options
from childsim.scenario.scenario import Scenario, make_scenario

SAMPLED_POINTS = 12


class Sweep(Experiment):
    """`summary` has a row for each cell and measure, with a column for each thing varied."""

    KIND, TABLES = "sweep", ("summary",)
    ASKED = {"cells": int, "vary": dict[str, list[bool | int | float | str]], "success": str}
    ONLY_SHOWN = ("success",)

    @classmethod
    def find(
        cls, scenario: Scenario, asked: Mapping[str, Any], execution: Execution, counts: Any = None
    ) -> Self:
        grid = Grid(scenario, asked["vary"], counts)
        asked = {
            "cells": grid.cells,
            "vary": {grid.spelt[name]: values for name, values in grid.axes.items()},
            "success": _success(grid, scenario.success or asked.get("success")),
        }
        return run_cells(
            cls,
            record.manifest(cls.KIND, grid.planner, grid.described(), grid.notes(), **asked),
            lambda runner: {"summary": runner.rows(grid.compute, range(grid.cells))},
            execution,
            planner=grid.planner,
            cells=grid.cells,
            like=_sample(grid),
        )

    @property
    def means(self) -> pd.DataFrame:
        """A row for each cell, and a column for each measure."""
        cell = ["learner", "corpus", *self.varied]
        return self.summary.pivot_table("mean", cell, "measure", sort=False)

    @property
    def verdicts(self) -> pd.DataFrame:
        """A row for each cell: the first measure of success, and the verdict on all of them."""
        return self.criterion.judged(self.summary, ["learner", "corpus", *self.varied])

    @property
    def varied(self) -> dict[str, list[Any]]:
        """By column: its values."""
        return {column(name): values for name, values in self.manifest["vary"].items()}

    def _answer(self) -> pd.DataFrame:
        return self.means.round(3)


@takes_options
def sweep(
    scenario: Scenario | str | Path | dict[str, Any] | None = None,
    *,
    vary: Mapping[str, Any] | None = None,
    **options: Unpack[ExperimentOptions],
) -> Sweep:
    """Simulates each learner on each corpus at every combination of the values in `vary`.

        childsim.sweep(vary={"talk": [0.5, 1, 2], "miss_rate": "0:0.5:0.1"}).summary

    `scenario` and `options` are as for `run`. With `out`, cells are saved in that folder as they
    come, and the same call carries on after an interruption. `cluster` is a Dask client or a
    scheduler's address. `success`, one 'MEASURE>X' or several, is what the figures mark.
    """
    execution = Execution.taken_from(options)
    made = make_scenario(scenario, **options)
    axes = read_axes({} if vary is None else vary)
    if not axes and not made.vary:
        raise InputError("a sweep needs something to vary, as in --vary talk=0.5,1,2")
    return Sweep.find(made, {"vary": dict(zip(vary or {}, axes.values(), strict=True))}, execution)


def _sample(grid: Grid) -> list[Plan]:
    """From points all over the grid, and the one with the most of everything, which may fail."""
    rng = np.random.default_rng(0)
    points = [
        {name: values[rng.integers(len(values))] for name, values in grid.axes.items()}
        for _ in range(SAMPLED_POINTS)
    ]
    points.append({name: max(values) for name, values in grid.axes.items()})
    return [plan for point in points for plan in grid.plans(point)]


def _success(grid: Grid, given: str | Sequence[str] | None) -> str:
    """Where no learner has the usual measure, success is by default the first measure's."""
    known = record.measures_of(*grid.plans(grid.point(0)))
    criterion = Criterion.read(given or grid.planner.phenomenon.success or f"{known[0]}>0.8")
    if not given and not set(criterion.measures) <= set(known):
        criterion = Criterion.read(f"{known[0]}>0.8")
    record.require_measures(criterion, known, "these learners")
    return str(criterion)
