"""Intervals for what more infants don't average out: a sample's error, and a community's drift.

Both come from replicates, which are further populations run beside the user's own.
docs/running.md gives the method, and scripts/check_intervals.py measures it.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import hypot
from typing import Any, NamedTuple

import numpy as np

from childsim.engine.cohort import one_of_each
from childsim.engine.environment import Replicates
from childsim.engine.plan import Plan
from childsim.errors import InputError, Uncompilable
from childsim.experiments.populations.statistics import Z_95

DRAWS = 101  # of a sample's counts. The first is the counts as they stand.
FEW, MANY = 5, 80  # infants for each draw
COMMUNITIES, LARGE_COMMUNITIES = 40, 10  # the least and the greatest of 40 hold 95% of others
LARGE = 400  # infants


class Moment(NamedTuple):
    generation: int
    age: float | None  # None at the generation's end
    measure: str


Row = dict[str, float]  # a mean, with its spread and its interval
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
    if environment.has_many_types or environment.has_unseen:
        return [design, design._replace(unseen=True)]
    return [design]


def _is_one_case(plan: Plan) -> bool:
    """One community, or one infant, shows nothing of how another would differ."""
    return plan.lineage.branches or plan.infants == 1


def replicate_infants(plan: Plan) -> int:
    return sum(each.number * each.size for each in designs(plan))


def widen(plans: Sequence[Plan], rows: Sequence[dict[Moment, Row]], run: Run) -> None:
    """Widens each row's ci_low and ci_high from the simulation's own error to the whole of it."""
    for plan, own in zip(plans, rows, strict=True):
        for moment, row in own.items():
            if moment.measure.startswith("p_") and _is_all_or_none(plan, row):
                _allow_for_rare_outcomes(row)
    found = _replicated(dict(enumerate(plans)), FEW, run)
    noisy = {
        number: plans[number]
        for number, means in found.items()
        if not _is_one_case(plans[number]) and _too_noisy(rows[number], means)
    }
    for number, means in (found | _replicated(noisy, MANY, run)).items():
        # Unseen types pull both ways, so with many types, few draws reach either end.
        tail = 0 if plans[number].environment.has_many_types else 0.025
        one_case = _is_one_case(plans[number])
        interval: Any = _of_communities if one_case else partial(_of_a_sample, tail=tail)
        for moment, row in rows[number].items():
            usable = [each[moment] for each in means if moment in each]
            ends = [
                end for each in usable if np.isfinite(each).all() for end in interval(row, each)
            ]
            is_probability = moment.measure.startswith("p_")
            if len(ends) < 2 * len(means):  # the measure is undefined under some plausible counts
                ends += [0, 1] if is_probability else [row["low"], row["high"]]
            if is_probability:
                ends = np.clip(ends, 0, 1).tolist()
            if not one_case:
                ends += _limits_reached(plans[number], moment.measure, usable, tail)
            row["ci_low"], row["ci_high"] = min(row["mean"], *ends), max(row["mean"], *ends)


def _allow_for_rare_outcomes(row: Row) -> None:
    """Even where all ended alike, some share of other infants might not (Wilson's interval)."""
    share, extra = min(max(row["mean"], 0), 1), Z_95**2 / row["infants"]
    margin = (extra * share * (1 - share) + extra**2 / 4) ** 0.5
    low, high = ((share + extra / 2 + each) / (1 + extra) for each in (-margin, margin))
    row["ci_low"], row["ci_high"] = min(max(low, 0.0), share), max(min(high, 1.0), share)


def _is_all_or_none(plan: Plan, row: Row) -> bool:
    """Whether each infant ends at 0 or 1, and chance may decide which."""
    if row["mean"] * (1 - row["mean"]) - row["sd"] ** 2 * (1 - 1 / row["infants"]) > 1e-3:
        return False
    environment = plan.environment
    noisy = any(environment.settings.get(name) for name in ("miss_rate", "mistake_rate"))
    varied = noisy or environment.differs or environment.sampling in ("draw", "recordings")
    return varied or row["sd"] > 0.01


def quickest_engine(plans: Sequence[Plan]) -> str:
    """Both give the same bits, and replicates would take the agents too long."""
    try:
        for plan in plans:
            for beliefs in one_of_each(plan):
                _ = beliefs.compiled
    except Uncompilable:
        return "agents"
    return "compiled"


def _replicated(
    plans: dict[int, Plan], size: int, run: Run
) -> dict[int, list[dict[Moment, np.ndarray]]]:
    alike: dict[Replicates, dict[int, Plan]] = defaultdict(dict)
    found = defaultdict(list)
    for number, plan in plans.items():
        # Real recordings hold only the counts that were found.
        sampling = plan.environment.sampling.replace("recordings", "shuffle")
        for design in designs(plan, size):
            alike[design][number] = replace(
                plan,
                environment=replace(plan.environment, replicates=design, sampling=sampling),
                infants=design.number * design.size,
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
        if moment in means[0] and moment.age is None
    )


def _of_a_sample(row: Row, means: np.ndarray, tail: float) -> tuple[float, float]:
    """The same few infants hear each draw, so what differs between them cancels in the shifts."""
    down, up = np.quantile(means[1:] - means[0], [tail, 1 - tail], method="weibull").tolist()
    below, above = row["mean"] - row["ci_low"], row["ci_high"] - row["mean"]
    return row["mean"] - hypot(min(down, 0), below), row["mean"] + hypot(max(up, 0), above)


def _limits_reached(plan: Plan, measure: str, means: list[np.ndarray], tail: float) -> list[float]:
    """Where draws put every infant at a limit, as when none succeeds, shifts can fall short."""
    limits = (0.0, 1.0) if measure.startswith("p_") else ()
    return [
        limit
        for limit in (plan.environment.period if measure == "mean_age" else limits)
        if any(np.mean(abs(each[1:] - limit) <= 1e-14 * limit) > tail for each in means)
    ]


def _of_communities(row: Row, means: np.ndarray) -> tuple[float, float]:
    """Where another community's mean would fall."""
    from scipy.special import stdtrit

    margin = stdtrit(len(means) - 1, 0.975) * means.std(ddof=1) * (1 + 1 / len(means)) ** 0.5
    low, high = min(means.min(), means.mean() - margin), max(means.max(), means.mean() + margin)
    return float(low), float(high)
