"""How much of an event type, or what value of a setting, a learner needs; and by what age."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, Unpack

import numpy as np
import pandas as pd
import pyarrow as pa

from childsim.engine.plan import Plan
from childsim.errors import InputError
from childsim.experiments.cells import record
from childsim.experiments.cells.runner import Runner, run_cells
from childsim.experiments.cells.work import Simulate, simulate_at
from childsim.experiments.experiment import Execution, Experiment, ExperimentOptions
from childsim.experiments.populations.batch import tracked_ages
from childsim.experiments.populations.simulation import Outcome
from childsim.experiments.searches import crossings
from childsim.experiments.sweeps.grid import OPTIONS, Grid
from childsim.learning.settings import shown
from childsim.results.criterion import FAILS, SUCCEEDS, Criterion
from childsim.scenario.options import takes_options
from childsim.scenario.scenario import Scenario, make_scenario
from childsim.tables import plain_name

MAX_INFANTS, MAX_POINTS = 50_000, 1000
TRACKED_AT_ONCE = 10_000  # infants' trajectories, in one task
USUAL_REFINEMENT = 30  # cells for each learner, after the scan
NO_CROSSING = dict.fromkeys(("succeeds", "threshold", "ci_low", "ci_high"), np.nan)

Probe = tuple[float, int]  # a value, and a population's number


class ThresholdSearch(Experiment):
    """`thresholds` has a row for each crossing, and `curve` one for each value tried."""

    KIND, TABLES = "threshold search", ("thresholds", "curve")
    ASKED = {"success": str, "setting": str, "scan": list[float], "by_age": float}

    @classmethod
    def find(
        cls, scenario: Scenario, asked: Mapping[str, Any], execution: Execution, counts: Any = None
    ) -> Self:
        """Where `asked` has no scan yet, it has `between` and `points` to make one."""
        record.require_infants(cls.KIND, scenario, MAX_INFANTS)
        setting, by_age, scan = plain_name(asked["setting"]), asked["by_age"], asked.get("scan")
        grid = Grid(scenario, {setting: scan or asked.get("between")}, counts)
        whole = setting in ("events", *map(plain_name, grid.planner.phenomenon.types))
        scan = scan or _scan(setting, grid.axes.get(setting, []), asked["points"], whole)
        ends = [plan for value in (scan[0], scan[-1]) for plan in grid.plans({setting: value})]
        criterion = record.criterion_for(grid.planner, ends, asked.get("success"))
        ages, plans = tracked_ages(ends[0].environment.period), grid.described()
        by_age = _measured_by(by_age, ages)
        search = _Search(grid, setting, criterion, by_age, whole)
        notes = grid.notes() + _notes(criterion, by_age, scan, ages)
        asked = {"success": str(criterion), "setting": setting, "scan": scan, "by_age": by_age}
        manifest = record.manifest(cls.KIND, grid.planner, plans, notes, **asked)
        return run_cells(
            cls,
            manifest,
            lambda runner: search.tables(runner, scan, manifest["notes"]),
            execution,
            planner=grid.planner,
            cells=len(plans) * (len(scan) + USUAL_REFINEMENT),
            like=ends,
        )


@takes_options
def search_threshold(
    scenario: Scenario | str | Path | dict[str, Any] | None = None,
    *,
    setting: str,
    between: tuple[float, float],
    by_age: float | None = None,
    points: int = 33,
    **options: Unpack[ExperimentOptions],
) -> ThresholdSearch:
    """Finds the values of `setting` at which each learner starts or stops succeeding `by_age`.

        childsim.search_threshold(setting="events", between=(0, 2000))

    It scans `points` values, then narrows each crossing. `scenario` and `options` are as for `run`.
    """
    execution = Execution.taken_from(options)
    asked = {"setting": setting, "between": between, "points": points, "by_age": by_age}
    return ThresholdSearch.find(make_scenario(scenario, **options), asked, execution)


@dataclass
class _Search:
    grid: Grid
    setting: str
    criterion: Criterion
    by_age: float
    whole: bool  # whether the setting is a count

    def tables(self, runner: Runner, scan: list[float], notes: list[str]) -> dict[str, Any]:
        """Scans, and then halves the gaps around each crossing, round by round."""
        curves: list[dict[float, crossings.Judgement]] = [{} for _ in range(self.grid.populations)]
        together = max(TRACKED_AT_ONCE // self.grid.planner.scenario.population, 1)
        probes = [(value, number) for value in scan for number in range(len(curves))]
        rounds, found = list[pd.DataFrame](), list[list[tuple[float, float]]]()
        while probes:
            rounds.append(runner.frame(self.run, probes, together))
            for row in rounds[-1].to_dict("records"):
                judgement = crossings.Judgement(row["verdict"], row["met"])
                curves[row["number"]][row["value"]] = judgement
            found = found or list(map(crossings.brackets, curves))
            probes = [
                (value, number)
                for number, brackets in enumerate(found)
                for bracket in brackets
                for value in sorted(crossings.to_try(curves[number], bracket, self.whole))
            ]
        rows = []
        for plan, curve, brackets in zip(self.grid.described(), curves, found, strict=True):
            rows += self._thresholds(plan, curve, brackets)
            if doubts := crossings.doubtful(curve, brackets):
                notes.append(
                    f"{plan.learner} on {plan.corpus} is too near the level to tell at "
                    f"{len(doubts)} of the values from {doubts[0]:g} to {doubts[-1]:g}, and may "
                    "cross there."
                )
        tried = pd.concat(rounds).sort_values(["number", "value"]).drop(columns=["number", "met"])
        return {"thresholds": pd.DataFrame(rows), "curve": tried}

    def _thresholds(
        self, plan: Plan, curve: crossings.Curve, brackets: list[tuple[float, float]]
    ) -> list[dict[str, Any]]:
        about = {"setting": self.setting, "finding": crossings.finding(curve, brackets)}
        row = plan.columns | about | NO_CROSSING | {"by_age": self.by_age}
        return [row | crossings.crossing(curve, each, self.whole) for each in brackets] or [row]

    def run(self, probes: list[Probe], simulate: Simulate) -> pa.Table:
        points = [{self.setting: value} for value, _ in probes]
        plans = [self.grid.plans({self.setting: value})[number] for value, number in probes]
        outcomes = simulate_at(points, plans, simulate, every_age=self.criterion.measures)
        return pa.Table.from_pylist(list(map(self._row, probes, outcomes)))

    def _row(self, probe: Probe, outcome: Outcome) -> dict[str, Any]:
        value, number = probe
        plan, criterion = outcome.plan, self.criterion
        ages = sorted(outcome.by_age)
        by_age = {measure: _by_age(outcome, measure) for measure in criterion.measures}
        verdicts, met = criterion.verdict(by_age), criterion.met(by_age)
        then, measure = ages.index(self.by_age), criterion.first.measure
        return (
            plan.columns
            | {"value": value, "measure": measure}
            | {name: values[then] for name, values in by_age[measure].items()}
            | {
                "verdict": verdicts[then],
                "age": _from_then_on(ages, met),
                "age_low": _from_then_on(ages, verdicts != FAILS),
                "age_high": _from_then_on(ages, verdicts == SUCCEEDS),
                "number": number,
                "met": met[then],
            }
        )


def _by_age(outcome: Outcome, measure: str) -> dict[str, np.ndarray]:
    if measure not in outcome.measures:
        raise InputError(f"no infant in '{outcome.plan.learner}' has {measure}; use more infants")
    rows = [outcome.by_age[age][measure] for age in sorted(outcome.by_age)]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def _measured_by(age: float | None, ages: list[float]) -> float:
    """The last age, up to this one, at which infants are measured."""
    if age is not None and not ages[0] <= age <= ages[-1]:
        raise InputError(f"by_age must be from {ages[0]:g} to {ages[-1]:g} months, not {age}")
    return max(each for each in ages if age is None or each <= age + 1e-9)


def _scan(setting: str, ends: list[Any], points: int, whole: bool) -> list[float]:
    """Evenly spaced, or in even ratios where the ends are far apart."""
    if setting in OPTIONS or not ends or not isinstance(ends[0], float):
        raise InputError(f"a threshold search needs a setting that is a number, not {setting}")
    if len(ends) != 2 or ends[0] > ends[1] or (whole and not all(x.is_integer() for x in ends)):
        numbers = "whole numbers" if whole else "numbers"
        raise InputError(f"between needs two {numbers}, the lower first")
    if points not in range(2, MAX_POINTS + 1):
        raise InputError(f"points must be from 2 to {MAX_POINTS}, not {points}")
    low, high = ends
    spaced = np.geomspace if low > 0 and high >= 20 * low else np.linspace
    values = spaced(low, high, int(points))
    return np.unique(values.round() if whole else values).tolist()


def _from_then_on(ages: list[float], holds: np.ndarray) -> float:
    """The first age from which it holds to the end; NaN if there is none."""
    lasting = np.logical_and.accumulate(holds[::-1]).sum()
    return ages[-lasting] if lasting else np.nan


def _notes(criterion: Criterion, by_age: float, scan: list[float], ages: list[float]) -> list[str]:
    return [
        f"Success is mean {criterion} at {by_age:g} months. A threshold's 95% interval holds the "
        "values at which the mean's own interval holds that level.",
        f"The scan tried {len(scan)} values from {shown(scan[0])} to {shown(scan[-1])}. Two "
        "crossings between neighbouring values would be missed.",
        f"Infants are measured every {ages[1] - ages[0]:g} months. An age is the first from which "
        f"the learner succeeds until {ages[-1]:g} months.",
    ]
