"""How much of an event type, or what value of a setting, a learner needs; and by what age."""

from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from childsim.errors import InputError
from childsim.experiments.batch import TRACKED_AGES
from childsim.experiments.population import PLANS_AT_ONCE, Outcome, Progress
from childsim.experiments.searches import crossings
from childsim.experiments.searches.findings import Findings, scenario_for
from childsim.experiments.statistics import Summary
from childsim.experiments.sweeps import estimate, record
from childsim.experiments.sweeps.criterion import ADULT, FAILS, SUCCEEDS, Criterion
from childsim.experiments.sweeps.grid import OPTIONS, Grid, simulate_at
from childsim.experiments.sweeps.pool import Pool, Simulate, open_pool
from childsim.learning.settings import shown
from childsim.scenario.scenario import FIRST_AGE, LAST_AGE
from childsim.tables import plain_name

MAX_INFANTS, MAX_POINTS = 50_000, 1000
TRACKED_AT_ONCE = 10_000  # infants' trajectories, in one task
USUAL_REFINEMENT = 30  # cells for each learner, after the scan
THRESHOLD_COLUMNS = ["learner", "corpus", "setting", "finding", "succeeds"]
THRESHOLD_COLUMNS += ["threshold", "ci_low", "ci_high", "by_age"]

Probe = tuple[float, int]  # a value, and a population's number


@dataclass(repr=False, eq=False)
class ThresholdSearch(Findings):
    thresholds: pd.DataFrame  # a row for each crossing, or one that says why there is none
    curve: pd.DataFrame  # every value tried, with the age from which the learner succeeds


def search_threshold(
    scenario: Any = None,
    *,
    setting: str,
    between: tuple[float, float],
    by_age: float = LAST_AGE,
    success: str = ADULT,
    points: int = 33,
    out: str | Path | None = None,
    cluster: Any = None,
    max_hours: float = estimate.MAX_HOURS,
    progress: Progress | None = None,
    **options: Any,
) -> ThresholdSearch:
    """Finds the values of `setting` at which each learner starts or stops succeeding `by_age`.

        childsim.search_threshold(setting="dir_unamb", between=(0, 2000), learners="dir-eo")

    It scans `points` values, then narrows each crossing. `scenario` and `options` are as for `run`.
    """
    criterion, setting = Criterion.read(success), plain_name(setting)
    if by_age not in TRACKED_AGES:
        raise InputError(f"by_age must be from {FIRST_AGE:g} to {LAST_AGE:g} months, in eighths")
    by_age = float(by_age)
    made = scenario_for("a threshold search", scenario, out, MAX_INFANTS, **options)
    grid = Grid(made, {setting: between})
    whole = setting in ("events", *map(plain_name, grid.planner.phenomenon.types))
    scan = _scan(setting, grid.axes.get(setting, []), points, whole)
    plans = grid.described()
    for plan in grid.plans(grid.point(0)):
        record.require_measure(criterion, record.measures_of(plan), plan.learner)

    ends = [plan for value in (scan[0], scan[-1]) for plan in grid.plans({setting: value})]
    cells = len(plans) * (len(scan) + USUAL_REFINEMENT)
    prober = _Prober(grid, setting, criterion, by_age)
    with open_pool(grid.planner, cluster) as pool:
        estimate.check_time(cells, estimate.seconds_each(ends, made.engine), pool.cores, max_hours)
        curves = _Curves(prober, pool, lambda done: progress and progress(min(done / cells, 0.99)))
        curves.add([(value, number) for value in scan for number in range(len(plans))])
        found = {number: crossings.brackets(curve) for number, curve in curves.readings.items()}
        while probes := [
            (value, number)
            for number, brackets in found.items()
            for bracket in brackets
            for value in sorted(crossings.to_try(curves.readings[number], bracket, whole))
        ]:
            curves.add(probes)

    rows, notes = [], grid.notes() + _notes(criterion, by_age, scan)
    for number, plan in enumerate(plans):
        curve, brackets = curves.readings[number], found[number]
        about: dict[str, Any] = {"learner": plan.learner, "corpus": plan.corpus, "setting": setting}
        about |= {"finding": crossings.finding(curve, brackets), "by_age": by_age}
        rows += [about | crossings.crossing(curve, each, whole) for each in brackets] or [about]
        if doubts := crossings.doubtful(curve, brackets):
            notes.append(
                f"{plan.learner} on {plan.corpus} is too near the level to tell at "
                f"{len(doubts)} of the values from {doubts[0]:g} to {doubts[-1]:g}, and may "
                "cross there."
            )
    details = {"success": str(criterion), "setting": setting, "scan": scan, "by_age": by_age}
    search = ThresholdSearch(
        record.manifest("threshold search", grid.planner, plans, notes, **details),
        pd.DataFrame(rows, columns=THRESHOLD_COLUMNS),
        pd.DataFrame(curves.rows[probe] for probe in sorted(curves.rows, key=lambda x: x[::-1])),
    )
    if out is not None:
        search.save(out)
    return search


@dataclass
class _Prober:
    """The part that goes to the workers."""

    grid: Grid
    setting: str
    criterion: Criterion
    by_age: float

    def run(self, probes: list[Probe], simulate: Simulate) -> list[dict[str, Any]]:
        points = [{self.setting: value} for value, _ in probes]
        plans = [self.grid.plans({self.setting: value})[number] for value, number in probes]
        outcomes = simulate_at(points, plans, simulate, tracked=plans[0].infants)
        return [self._row(value, each) for (value, _), each in zip(probes, outcomes, strict=True)]

    def _row(self, value: float, outcome: Outcome) -> dict[str, Any]:
        plan, measure = outcome.plan, self.criterion.measure
        summaries = {age: Summary() for age in TRACKED_AGES}
        for batch in (each for each in outcome.trajectories if measure in each):
            for age, summary in summaries.items():
                summary.add(batch[measure][batch["age"] == age])
        if not summaries[LAST_AGE].count:
            raise InputError(f"no infant in '{plan.learner}' has {measure}; use more infants")
        rows = {age: s.row(entangled=plan.entangled) for age, s in summaries.items()}
        verdicts = np.array([self.criterion.verdict(row) for row in rows.values()])
        means = np.array([row["mean"] for row in rows.values()])
        return (
            {"learner": plan.learner, "corpus": plan.corpus, "value": value, "measure": measure}
            | rows[self.by_age]
            | {
                "verdict": self.criterion.verdict(rows[self.by_age]),
                "age": _from_then_on(self.criterion.met(means)),
                "age_low": _from_then_on(verdicts != FAILS),
                "age_high": _from_then_on(verdicts == SUCCEEDS),
            }
        )


class _Curves:
    """Everything tried so far."""

    def __init__(self, prober: _Prober, pool: Pool, report: Any) -> None:
        self.prober, self.pool, self.report = prober, pool, report
        self.rows: dict[Probe, dict[str, Any]] = {}
        self.readings: dict[int, dict[float, crossings.Reading]] = defaultdict(dict)

    def add(self, probes: list[Probe]) -> None:
        most = min(TRACKED_AT_ONCE // self.prober.grid.planner.scenario.population, PLANS_AT_ONCE)
        size = max(min(most, len(probes) // self.pool.cores), 1)
        tasks = [probes[first : first + size] for first in range(0, len(probes), size)]
        with closing(self.pool.map(self.prober.run, tasks)) as results:
            for task, rows in zip(tasks, results, strict=True):
                for (value, number), row in zip(task, rows, strict=True):
                    self.rows[value, number] = row
                    met = self.prober.criterion.met(row["mean"])
                    self.readings[number][value] = crossings.Reading(row["verdict"], met)
                self.report(len(self.rows))


def _scan(setting: str, ends: list[Any], points: int, whole: bool) -> list[float]:
    """Evenly spaced, or in even ratios where the ends are far apart."""
    if setting in OPTIONS or not ends or not isinstance(ends[0], float):
        raise InputError(f"a threshold search needs a setting that is a number, not {setting}")
    if len(ends) != 2 or ends[0] > ends[1] or (whole and not all(x.is_integer() for x in ends)):
        raise InputError(f"between needs two {'whole ' * whole}numbers, the lower first")
    if points not in range(2, MAX_POINTS + 1):
        raise InputError(f"points must be from 2 to {MAX_POINTS}, not {points}")
    low, high = ends
    spaced = np.geomspace if low > 0 and high >= 20 * low else np.linspace
    values = spaced(low, high, int(points))
    return np.unique(values.round() if whole else values).tolist()


def _from_then_on(holds: np.ndarray) -> float:
    """The first age from which it holds to the end; NaN if there is none."""
    lasting = np.logical_and.accumulate(holds[::-1]).sum()
    return TRACKED_AGES[-lasting] if lasting else np.nan


def _notes(criterion: Criterion, by_age: float, scan: list[float]) -> list[str]:
    return [
        f"Success is mean {criterion} at {by_age:g} months. A threshold's 95% interval holds the "
        "values at which the mean's own interval holds that level.",
        f"The scan tried {len(scan)} values from {shown(scan[0])} to {shown(scan[-1])}. Two "
        "crossings between neighbouring values would be missed.",
        "An age is the first eighth of a month from which the learner succeeds until 18 months.",
    ]
