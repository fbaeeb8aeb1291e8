"""One learner's Sobol indices, from Saltelli's design, with intervals for every source of error."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from childsim.engine.environment import Replicates
from childsim.engine.plan import Plan
from childsim.experiments.cells.runner import Runner
from childsim.experiments.cells.work import Simulate
from childsim.experiments.plausible_counts import PlausibleCounts
from childsim.experiments.priors import Prior
from childsim.experiments.side_by_side import (
    as_table,
    community_size,
    infants_in_a_cell,
    outcomes_at,
    power_of_two,
    seed_for,
    side_by_side,
)
from childsim.learning.settings import shown

MOST_INFANTS = 512  # at each point, unless the user gives more
NOISE = 0.01  # the share of the variance that may come from simulating so few
RESAMPLES, CONSTANT = 200, 1e-10
VERSIONS, VERSION_SAMPLES, VERSION_INFANTS = 40, 64, 16  # of a sample's plausible counts
INDICES = {"first_order": "S1", "total": "ST"}  # and SALib's names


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
    def compared(self) -> int:
        """How many points are compared with each other, and so must have the same infants."""
        return len(self.ranges) + 2

    @property
    def seed(self) -> int:
        return seed_for(self.plan.lineage.seed) % 2**32

    def rows(self, runner: Runner, samples: int) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each with the name of its table."""
        from SALib.sample import sobol  # slow to import

        levels = sobol.sample(self.problem, samples, calc_second_order=False, seed=self.seed)
        infants = self._infants_needed(runner, levels[:: self.compared][:64])
        means, within = self._run(runner, levels, infants)
        # In each group of points that are compared, the first and the last are independent.
        apart = np.isin(np.arange(len(levels)) % self.compared, (0, self.compared - 1))
        versions = np.empty((len(self.measures), 0))
        if self.plan.environment.samples:
            some = levels[: VERSION_SAMPLES * self.compared]
            versions = self._run(runner, some, min(infants, VERSION_INFANTS), VERSIONS)[0].T
        by_measure = zip(self.measures, means.T, within.T, versions, strict=True)
        for measure, values, variances, again in by_measure:
            about = self.plan.columns | {"measure": measure}
            if _is_constant(values.reshape(-1, self.compared)):  # all that differs is the infants
                values = np.full(len(values), values.mean())
            noise = min(_noise(values, variances / infants), 1)
            low, high = np.quantile(values[apart], [0.025, 0.975])
            spread = {"age": self.age, "mean": values[apart].mean(), "sd": values[apart].std()}
            spread |= {"low": low, "high": high, "noise": noise}
            yield "spread", about | spread | {"infants": infants * community_size(self.plan)}
            for row in _indices(self, values, again, noise):
                yield "indices", about | row
            for row in _effects(self, levels[apart], values[apart]):
                yield "effects", about | row

    def _infants_needed(self, runner: Runner, levels: np.ndarray) -> int:
        """Or communities, at each point, judging by a trial at these."""
        community = community_size(self.plan)
        fewest = max(self.plan.infants // community, 4)
        means, within = self._run(runner, levels, fewest)
        needed = power_of_two(max(map(_noise, means.T, within.T)) / NOISE)
        return max(fewest, min(needed, MOST_INFANTS // min(community, 64)))

    def _run(self, runner: Runner, levels: np.ndarray, infants: int, versions: int = 0) -> Any:
        """Means, and variances between infants, each shaped (points, measures).

        All the points come again, with the same infants, for further `versions` of the counts.
        """
        size = max(infants_in_a_cell(self.plan) // (infants * self.compared), 1) * self.compared
        starts = range(0, len(levels), size)
        cells = [(at, levels[at : at + size], n) for n in range(versions + 1) for at in starts]
        runner.expect_more(len(cells))
        rows = runner.frame(partial(self._compute, infants), cells).to_numpy()
        return np.array(np.hsplit(rows, 2))

    def _compute(self, infants: int, cells: Sequence[Any], simulate: Simulate) -> pa.Table:
        rows, wanted = [], [(name, self.age) for name in self.measures]
        for at, levels, version in cells:
            seed = seed_for(self.plan.environment.seed, at)
            replicates = Replicates(len(levels), infants * community_size(self.plan))
            plan = side_by_side(self.plan, self.ranges, levels, replicates, seed)
            counts = self._plausible(version, len(levels)) if version else {}
            found = outcomes_at(counts, plan, wanted, simulate)
            found = found.reshape(len(levels), infants, -1, len(wanted)).mean(axis=2)
            rows.append(np.hstack([found.mean(axis=1), found.var(axis=1, ddof=1)]))
        return as_table(rows)

    def _plausible(self, version: int, points: int) -> dict[int, np.ndarray]:
        environment, found = self.plan.environment, {}
        rng = np.random.default_rng(seed_for(environment.seed, "counts", version))
        for corpus in environment.samples:
            counts = PlausibleCounts(corpus, environment)
            drawn = counts.at(rng.standard_normal((1, len(counts.uncertain))))
            found[environment.distributions.index(corpus)] = drawn.repeat(points, axis=1)
        return found


def _is_constant(values: np.ndarray) -> bool:
    """Along the last axis."""
    return bool(np.ptp(values, axis=-1).max() <= CONSTANT * np.abs(values).max())


def _noise(means: np.ndarray, variances: np.ndarray) -> float:
    """The infants' own variance, against that between the points."""
    if _is_constant(means):
        return 0.0
    return float(variances.mean() / means.var())


def _indices(
    analysis: Analysis, values: np.ndarray, again: np.ndarray, noise: float
) -> Iterator[dict[str, Any]]:
    """A measure that never changes has no variance to share out, and so no indices."""
    from SALib.analyze import sobol

    found: Any = None
    if not _is_constant(values):
        found = sobol.analyze(
            analysis.problem, values, False, num_resamples=RESAMPLES, seed=analysis.seed + 1
        )
    shifts = _shifts(analysis, again)
    for number, each in enumerate(analysis.ranges):
        row: dict[str, Any] = {"setting": each.name, "range": str(each.distribution)}
        for name, key in INDICES.items():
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
    for key in INDICES.values():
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
            spread = {"mean": values[at == value].mean(), "low": low, "high": high}
            yield {"setting": each.name} | place | spread
