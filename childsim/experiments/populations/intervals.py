"""Intervals for what more infants don't average out: a sample's error, and a community's drift.

Both come from replicates, which are further populations run beside the user's own.
docs/running.md gives the method, and scripts/check_intervals.py measures it.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import hypot

import numpy as np

from childsim.engine.cohort import one_of_each
from childsim.engine.environment import Replicates
from childsim.engine.plan import Plan
from childsim.errors import InputError, Uncompilable

DRAWS = 101  # of a sample's counts. The first is the counts as they stand.
FEW, MANY = 5, 80  # infants for each draw
COMMUNITIES, LARGE_COMMUNITIES = 40, 10  # the least and the greatest of 40 hold 95% of others
LARGE = 400  # infants

Moment = tuple[int, float | None, str]  # a generation, an age (None at its end), and a measure
Row = dict[str, float]
Run = Callable[[Sequence[Plan]], list[dict[Moment, np.ndarray]]]


def designs(plan: Plan, size: int = FEW) -> list[Replicates]:
    """A type that was never seen may be absent, or merely rare, so each is tried by itself."""
    environment = plan.environment
    if _is_one_case(plan):
        large = plan.infants > LARGE and not environment.samples
        design = Replicates(LARGE_COMMUNITIES if large else COMMUNITIES, plan.infants, paired=False)
    elif environment.samples:
        design = Replicates(DRAWS, min(size, plan.infants))
    else:
        return []
    return (
        [design, design._replace(unseen=True)]
        if environment.has_many_types or environment.has_unseen
        else [design]
    )


def _is_one_case(plan: Plan) -> bool:
    """One community, or one infant, shows nothing of how another would differ."""
    return plan.lineage.branches or plan.infants == 1


def cost(plan: Plan) -> int:
    """The infants in the plan's replicates."""
    return sum(each.count * each.size for each in designs(plan))


def widen(plans: Sequence[Plan], rows: Sequence[dict[Moment, Row]], run: Run) -> None:
    """Widens each row's ci_low and ci_high from the simulation's own error to the whole of it."""
    found = _replicated(dict(enumerate(plans)), FEW, run)
    noisy = {
        number: plans[number]
        for number, means in found.items()
        if not _is_one_case(plans[number]) and _too_noisy(rows[number], means)
    }
    for number, means in (found | _replicated(noisy, MANY, run)).items():
        interval = _of_communities if _is_one_case(plans[number]) else _of_a_sample
        for moment, row in rows[number].items():
            usable = [each[moment] for each in means if moment in each]
            ends = [
                end for each in usable if np.isfinite(each).all() for end in interval(row, each)
            ]
            if len(ends) < 2 * len(means):  # the measure is undefined under some plausible counts
                ends += [0, 1] if moment[2].startswith("p_") else [row["low"], row["high"]]
            ends = np.clip(ends, 0, 1).tolist() if moment[2].startswith("p_") else ends
            row["ci_low"], row["ci_high"] = min(row["mean"], *ends), max(row["mean"], *ends)


def quickest_engine(plans: Sequence[Plan]) -> str:
    """Both give the same bits, and replicates would take the agents too long."""
    try:
        for plan in plans:
            for beliefs in one_of_each(plan):
                beliefs.kernel()
    except Uncompilable:
        return "agents"
    return "compiled"


def _replicated(
    plans: dict[int, Plan], size: int, run: Run
) -> dict[int, list[dict[Moment, np.ndarray]]]:
    alike, found = defaultdict(dict), defaultdict(list)  # type: ignore[var-annotated]
    for number, plan in plans.items():
        # Real recordings hold only the counts that were found.
        sampling = plan.environment.sampling.replace("recordings", "shuffle")
        for design in designs(plan, size):
            alike[design][number] = replace(
                plan,
                environment=replace(plan.environment, replicates=design, sampling=sampling),
                infants=design.count * design.size,
            )
    for group in alike.values():
        for number, means in zip(group, _attempt(list(group.values()), run), strict=True):
            found[number].append(means)
    return found


def _attempt(plans: list[Plan], run: Run) -> list[dict[Moment, np.ndarray]]:
    """A rule may fail on counts that are plausible, though not on those that were found."""
    try:
        return run(plans)
    except InputError:
        return [{}] if len(plans) == 1 else [_attempt([plan], run)[0] for plan in plans]


def _too_noisy(rows: dict[Moment, Row], means: list[dict[Moment, np.ndarray]]) -> bool:
    """Whether differences between a few infants could be much of the difference between draws."""
    return any(
        row["infants"] > FEW and not row["sd"] ** 2 / FEW <= 0.1 * np.var(means[0][moment]) + 1e-7
        for moment, row in rows.items()
        if moment in means[0] and moment[1] is None
    )


def _of_a_sample(row: Row, means: np.ndarray) -> tuple[float, float]:
    """The same few infants hear each draw, so what differs between them cancels in the shifts."""
    down, up = np.quantile(means[1:] - means[0], [0.025, 0.975], method="weibull").tolist()
    error = row["ci_high"] - row["mean"]
    return row["mean"] - hypot(min(down, 0), error), row["mean"] + hypot(max(up, 0), error)


def _of_communities(row: Row, means: np.ndarray) -> tuple[float, float]:
    """Where another community's mean would fall."""
    from scipy.special import stdtrit

    margin = stdtrit(len(means) - 1, 0.975) * means.std(ddof=1) * (1 + 1 / len(means)) ** 0.5
    return float(min(means.min(), means.mean() - margin)), float(
        max(means.max(), means.mean() + margin)
    )
