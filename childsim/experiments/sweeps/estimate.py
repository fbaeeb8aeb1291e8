"""How long some cells will take: to refuse what can't finish, and to size the tasks."""

import logging
from collections.abc import Sequence
from math import ceil

from childsim.engine.compiled.lanes import LANES
from childsim.errors import InputError
from childsim.experiments.population import BATCH, PLANS_AT_ONCE, total_events
from childsim.scenario.plan import Plan

# Round figures for one core, good to a factor of about three.
EVENTS_A_SECOND = {"compiled": 5e8, "agents": 2e5}
SECONDS_A_BATCH = 0.002

MAX_HOURS = 24.0
ANNOUNCED_SECONDS = 60
TASK_SECONDS, MOST_IN_A_TASK = 0.25, 200

log = logging.getLogger("childsim")


def seconds_each(sample: Sequence[Plan], engine: str) -> float:
    """For one cell like these, on one core."""
    infants, generations = sample[0].infants, sample[0].lineage.count
    events = total_events(sample) / len(sample)
    if engine == "compiled":  # idle lanes cost as much as busy ones
        events *= ceil(infants / LANES) * LANES / infants
    return events / EVENTS_A_SECOND[engine] + SECONDS_A_BATCH * ceil(infants / BATCH) * generations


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


def tasks_of(cells: range, each: float, cores: int) -> Sequence[range]:
    """Long enough that handing them out costs little, and short enough to share evenly."""
    size = ceil(max(TASK_SECONDS, cores / 50) / each)
    if size > PLANS_AT_ONCE / 4:
        size = ceil(size / PLANS_AT_ONCE) * PLANS_AT_ONCE
    size = min(size, MOST_IN_A_TASK * ceil(cores / 50), max(ceil(len(cells) / cores / 2), 1))
    return _Slices(cells, size)


class _Slices(Sequence[range]):
    """Made as they are asked for, since there may be millions."""

    def __init__(self, cells: range, size: int) -> None:
        self.cells, self.size, self.starts = cells, size, range(0, len(cells), size)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, number: int) -> range:  # type: ignore[override]
        start = self.starts[number]
        return self.cells[start : start + self.size]


def duration(seconds: float) -> str:
    units = {"year": 31_557_600, "day": 86_400, "hour": 3600, "minute": 60}
    unit = next((name for name, length in units.items() if seconds >= 2 * length), "second")
    return _several(ceil(float(f"{seconds / units.get(unit, 1):.2g}")), unit)


def _several(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
