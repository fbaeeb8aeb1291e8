"""`childsim.sensitivity`: Sobol indices of the population's mean, over ranges of settings."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self, Unpack

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import Field

from childsim.engine.cohort import BATCH
from childsim.engine.environment import Replicates
from childsim.engine.plan import Plan
from childsim.errors import InputError, some
from childsim.experiments import priors as unknowns
from childsim.experiments.cells import record
from childsim.experiments.cells.execution import MAX_HOURS, Execution
from childsim.experiments.cells.runner import Runner, run_cells
from childsim.experiments.cells.work import Simulate
from childsim.experiments.findings import Findings
from childsim.experiments.plausible_counts import PlausibleCounts
from childsim.experiments.priors import Prior
from childsim.experiments.side_by_side import (
    as_table,
    common_measures,
    community_size,
    infants_in_a_cell,
    outcomes_at,
    power_of_two,
    seed_for,
    side_by_side,
    with_infants,
)
from childsim.learning.settings import shown
from childsim.results.criterion import Criterion
from childsim.scenario.corpora import Progress
from childsim.scenario.options import Options, takes_options
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import Scenario, make_scenario

SAMPLES, MAX_SAMPLES, MAX_MEASURES = 1024, 2**16, 12
FEWEST_INFANTS, MOST_INFANTS = 8, 512  # at each point, unless the user gives more
NOISE = 0.01  # the share of the variance that may come from simulating so few
RESAMPLES, CONSTANT = 200, 1e-10
VERSIONS, VERSION_SAMPLES, VERSION_INFANTS = 40, 64, 16  # of a sample's plausible counts
INDICES = ("first_order", "total")


class Sensitivity(Findings):
    """`indices` has each setting's shares of a measure's variance, and `spread` says how large
    that variance is. `effects` has the measure's mean in each tenth of each setting's range."""

    KIND, TABLES = "sensitivity analysis", ("indices", "spread", "effects")
    CHOOSES_INFANTS = True
    ASKED = {
        "ranges": dict[str, str],
        "measures": list[str],
        "samples": Annotated[int, Field(ge=64, le=MAX_SAMPLES)],
        "age": float | None,
    }

    @classmethod
    def find(
        cls, scenario: Scenario, asked: Mapping[str, Any], execution: Execution, counts: Any = None
    ) -> Self:
        planner = Planner(with_infants(scenario, FEWEST_INFANTS), counts)
        plans, ranges = unknowns.planned(planner, asked["ranges"], "range")
        first, last = planner.period
        if not first <= (age := last if asked["age"] is None else asked["age"]) <= last:
            raise InputError(
                f"the age {age:g} is outside the learning period, {first:g} to {last:g} months"
            )
        analyses = [
            Analysis(plan, ranges[plan.learner], _measures(plan, asked["measures"]), age)
            for plan in plans
            if ranges[plan.learner]
        ]
        plans = unknowns.described([each.plan for each in analyses], ranges)
        options = {key: asked[key] for key in cls.ASKED}
        notes = unknowns.notes(asked["ranges"], ranges)
        manifest = record.manifest(cls.KIND, planner, plans, notes, **options)
        points = sum(len(each.ranges) + 2 for each in analyses) * asked["samples"]
        return run_cells(
            cls,
            manifest,
            partial(_tables, analyses, manifest),
            execution,
            planner=planner,
            cells=len(analyses) + points * planner.scenario.population // BATCH,
            like=[replace(each.plan, infants=BATCH) for each in analyses],
        )


class Analysis(NamedTuple):
    """Of one learner on one corpus."""

    plan: Plan
    ranges: Sequence[Prior]
    measures: list[str]
    age: float

    @property
    def problem(self) -> dict[str, Any]:
        """For SALib, whose points are levels from 0 to 1 within each range."""
        names = [each.name for each in self.ranges]
        return {"num_vars": len(names), "names": names, "bounds": [[0, 1]] * len(names)}

    @property
    def community(self) -> int:
        return community_size(self.plan)

    def run(self, runner: Runner, levels: np.ndarray, infants: int, versions: int = 0) -> Any:
        """Means, and variances between infants, each shaped (points, measures).

        All the points come again, with the same infants, for further `versions` of the counts.
        """
        compared = len(self.ranges) + 2  # points, which must have the same infants
        size = max(infants_in_a_cell(self.plan) // (infants * compared), 1) * compared
        starts = range(0, len(levels), size)
        cells = [(at, levels[at : at + size], n) for n in range(versions + 1) for at in starts]
        runner.expect_more(len(cells))
        rows = runner.frame(partial(self._compute, infants), cells).to_numpy()
        return np.array(np.hsplit(rows, 2))

    def _compute(self, infants: int, cells: Sequence[Any], simulate: Simulate) -> pa.Table:
        rows, wanted = [], [(name, self.age) for name in self.measures]
        for at, levels, version in cells:
            seed = seed_for(self.plan.environment.seed, at)
            replicates = Replicates(len(levels), infants * self.community)
            plan = side_by_side(self.plan, self.ranges, levels, replicates, seed)
            counts = self._plausible(version, len(levels)) if version else {}
            found = outcomes_at(counts, plan, wanted, simulate)
            found = found.reshape(len(levels), infants, -1, len(wanted)).mean(axis=2)
            rows.append(np.hstack([found.mean(axis=1), found.var(axis=1, ddof=1)]))
        return as_table(rows)

    def _plausible(self, version: int, points: int) -> dict[int, np.ndarray]:
        environment, found = self.plan.environment, {}
        chance = np.random.default_rng(seed_for(environment.seed, "counts", version))
        for corpus in environment.samples:
            counts = PlausibleCounts(corpus, environment)
            drawn = counts.at(chance.standard_normal((1, len(counts.uncertain))))
            found[environment.distributions.index(corpus)] = drawn.repeat(points, axis=1)
        return found


@takes_options
def sensitivity(
    scenario: Scenario | str | Path | dict[str, Any] | None = None,
    *,
    ranges: Mapping[str, Any],
    measure: str | Sequence[str] = (),
    age: float | None = None,
    samples: int = SAMPLES,
    out: str | Path | None = None,
    cluster: Any = None,
    max_hours: float = MAX_HOURS,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Sensitivity:
    """Shares out the variance of a measure among the settings and counts that cause it.

        childsim.sensitivity(ranges={"talk": (0.5, 2), "miss_rate": "beta(2, 8)"}).indices

    A range is a pair of limits, or a distribution. `measure` is one or several: by default those
    that define success. `age` is by default the end of the period. Each learner is simulated at
    `samples` x (settings + 2) points. The rest is as for `sweep`.
    """
    given = unknowns.read_priors(ranges, "range")
    if not given:
        raise InputError("give at least one range, as in --range talk=0.5:2")
    if not 64 <= samples <= MAX_SAMPLES:
        raise InputError(f"samples must be from 64 to {MAX_SAMPLES:,}")
    measures = list(dict.fromkeys([measure] if isinstance(measure, str) else measure))
    age = None if age is None else float(age)
    asked = {"ranges": given, "measures": measures, "samples": power_of_two(samples), "age": age}
    execution = Execution(out, cluster, max_hours, progress)
    return Sensitivity.find(make_scenario(scenario, **options), asked, execution)


def _measures(plan: Plan, given: list[str]) -> list[str]:
    known, success = common_measures(plan), plan.environment.phenomenon.success
    for name in (name for name in given if name not in known):
        raise InputError(
            f"the learner {plan.learner} has no measure '{name}'; its measures are "
            + some(known, 12)
        )
    usual = [x for x in Criterion.read(success).measures if x in known] if success else []
    return given or (usual or known)[:MAX_MEASURES]


def _tables(
    analyses: Sequence[Analysis], manifest: dict[str, Any], runner: Runner
) -> dict[str, pd.DataFrame]:
    from SALib.sample import sobol  # slow to import

    found: dict[str, list[dict[str, Any]]] = {name: [] for name in Sensitivity.TABLES}
    for each in analyses:
        seed, step = seed_for(manifest["seed"]) % 2**32, len(each.ranges) + 2
        levels = sobol.sample(each.problem, manifest["samples"], calc_second_order=False, seed=seed)
        infants = max(each.plan.infants // each.community, 4)
        means, within = each.run(runner, levels[::step][:64], infants)
        needed = power_of_two(max(map(_noise, means.T, within.T)) / NOISE)
        infants = max(infants, min(needed, MOST_INFANTS // min(each.community, 64)))
        means, within = each.run(runner, levels, infants)
        # In each group of points that are compared, the first and the last are independent.
        apart = np.isin(np.arange(len(levels)) % step, (0, step - 1))
        versions = np.empty((len(each.measures), 0))
        if each.plan.environment.samples:
            some_points, few = levels[: VERSION_SAMPLES * step], min(infants, VERSION_INFANTS)
            versions = each.run(runner, some_points, few, VERSIONS)[0].T
        by_measure = zip(each.measures, means.T, within.T, versions, strict=True)
        for measure, values, variances, again in by_measure:
            about = each.plan.columns | {"measure": measure}
            if _is_constant(values.reshape(-1, step)):  # all that differs is the infants
                values = np.full(len(values), values.mean())
            noise = min(_noise(values, variances / infants), 1)
            low, high = np.quantile(values[apart], [0.025, 0.975])
            found["spread"].append(
                about
                | {"age": each.age, "mean": values[apart].mean(), "sd": values[apart].std()}
                | {"low": low, "high": high, "noise": noise, "infants": infants * each.community}
            )
            found["indices"] += (about | row for row in _indices(each, values, again, seed, noise))
            found["effects"] += (about | x for x in _effects(each, levels[apart], values[apart]))
    return {name: pd.DataFrame(rows) for name, rows in found.items()}


def _is_constant(values: np.ndarray) -> bool:
    """Along the last axis."""
    return bool(np.ptp(values, axis=-1).max() <= CONSTANT * np.abs(values).max())


def _noise(means: np.ndarray, variances: np.ndarray) -> float:
    """The infants' own variance, against that between the points."""
    if _is_constant(means):
        return 0.0
    return float(variances.mean() / means.var())


def _indices(
    analysis: Analysis, values: np.ndarray, again: np.ndarray, seed: int, noise: float
) -> Iterator[dict[str, Any]]:
    """A measure that never changes has no variance to share out, and so no indices."""
    from SALib.analyze import sobol

    found: Any = None
    if not _is_constant(values):
        found = sobol.analyze(
            analysis.problem, values, False, num_resamples=RESAMPLES, seed=seed + 1
        )
    shifts = _shifts(analysis, again)
    for number, each in enumerate(analysis.ranges):
        row: dict[str, Any] = {"setting": each.name, "range": str(each.distribution)}
        for name, key in zip(INDICES, ("S1", "ST"), strict=True):
            index, margin = (found[k][number] if found else np.nan for k in (key, f"{key}_conf"))
            margin += noise * (margin > 0)  # which can shift an index by as much
            down, up = np.hypot(margin, shifts[key][:, number])
            ends = np.clip([index, index - down, index + up], 0, 1).tolist()
            row |= dict(zip((name, f"{name}_low", f"{name}_high"), ends, strict=True))
        yield row


def _shifts(analysis: Analysis, again: np.ndarray) -> dict[str, np.ndarray]:
    """How far each index moves down and up from the counts found, over their plausible versions."""
    from SALib.analyze import sobol

    versions = np.split(again, VERSIONS + 1) if len(again) else []
    found = [
        sobol.analyze(analysis.problem, each, False, num_resamples=2, seed=1)
        for each in versions
        if not _is_constant(each.reshape(VERSION_SAMPLES, -1))
    ]
    shifts = {}
    for key in "S1", "ST":
        own = np.array([each[key] for each in found] or np.zeros((1, len(analysis.ranges))))
        shifts[key] = np.array([own[0] - own.min(axis=0), own.max(axis=0) - own[0]])
    return shifts


def _effects(
    analysis: Analysis, levels: np.ndarray, values: np.ndarray
) -> Iterator[dict[str, Any]]:
    for each, own in zip(analysis.ranges, levels.T, strict=True):
        chosen = each.distribution.distribution == "choice"
        at = each.at(own if chosen else (np.floor(own * 10) + 0.5) / 10)
        for value in np.unique(at).tolist():
            low, high = np.quantile(values[at == value], [0.025, 0.975])
            place = {"value": np.nan if each.options else float(value), "label": shown(value)}
            yield (
                {"setting": each.name}
                | place
                | {"mean": values[at == value].mean(), "low": low, "high": high}
            )
