"""How long some cells will take: to refuse what can't finish, and to size the tasks."""

import logging
from collections.abc import Sequence
from math import ceil

from childsim.engine.cohort import BATCH
from childsim.engine.compiled.lanes import LANES
from childsim.engine.plan import Plan
from childsim.errors import InputError
from childsim.experiments.populations.batch_runner import PLANS_AT_ONCE
from childsim.experiments.populations.simulation import total_events

# Round figures for one core, good to a factor of about three.
EVENTS_A_SECOND = {"compiled": 5e8, "agents": 2e5}
SECONDS_A_BATCH = 0.002
SECONDS_A_SCORE = 1e-5  # a user's score is Python, called for each infant and test item

ANNOUNCED_SECONDS = 60
TASK_SECONDS, MOST_IN_A_TASK = 0.25, 200

log = logging.getLogger("childsim")


def seconds_each(sample: Sequence[Plan], engine: str) -> float:
    """For one cell like these, on one core."""
    infants, generations = sample[0].infants, sample[0].lineage.count
    events = total_events(sample) / len(sample)
    if engine == "compiled":  # idle lanes cost as much as busy ones
        events *= ceil(infants / LANES) * LANES / infants
    own = any(each.rule.own for each in sample[0].theories)
    scores = infants * len(sample[0].environment.phenomenon.test_items) if own else 0
    besides = SECONDS_A_BATCH * ceil(infants / BATCH) + SECONDS_A_SCORE * scores
    return events / EVENTS_A_SECOND[engine] + besides * generations


def check_time(cells: int, each: float, cores: int, max_hours: float) -> None:
    if not max_hours > 0:
        raise InputError(f"max_hours must be above 0, not {max_hours}")
    seconds = cells * each / min(cores, max(cells, 1))
    estimate = f"{cells:,} cells would take about {duration(seconds)} on {_several(cores, 'core')}"
    if seconds > max_hours * 3600:
        raise InputError(
            f"{estimate}, and the limit is {duration(max_hours * 3600)}; use fewer values or "
            "infants, or a cluster, or raise --max-hours"
        )
    if seconds > ANNOUNCED_SECONDS:
        log.warning("%s.", estimate)


def task_size(cells: int, each: float, cores: int) -> int:
    """Long enough that handing them out costs little, and short enough to share evenly."""
    size = ceil(max(TASK_SECONDS, cores / 50) / each)
    if size > PLANS_AT_ONCE / 4:
        size = ceil(size / PLANS_AT_ONCE) * PLANS_AT_ONCE
    return min(size, MOST_IN_A_TASK * ceil(cores / 50), ceil(cells / cores / 2))


def duration(seconds: float) -> str:
    units = {"year": 31_557_600, "day": 86_400, "hour": 3600, "minute": 60}
    unit = next((name for name, length in units.items() if seconds >= 2 * length), "second")
    return _several(ceil(float(f"{seconds / units.get(unit, 1):.2g}")), unit)


def _several(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
