"""Runs whole populations, batch by batch and generation by generation, on any number of threads."""

import os
import threading
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from childsim.engine.talk import Talk
from childsim.errors import InputError
from childsim.experiments.batch import Batch, Columns, Part, run_batch
from childsim.experiments.statistics import Summary
from childsim.scenario.households import Progress
from childsim.scenario.input_settings import MAX_EVENTS
from childsim.scenario.plan import Plan

BATCH = 8192  # infants. Fixed, so that sums don't depend on the number of workers.
PLANS_AT_ONCE = 10  # that share one dealing of events
MAX_WORK = {"compiled": 2e13, "agents": 2e10}  # events in all: several hours on one core

Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass
class Outcome:
    """What became of a plan's last generation, and the measures of every generation."""

    plan: Plan
    generations: list[dict[str, dict[str, float]]] = field(default_factory=list)
    heard: Counter[str] = field(default_factory=Counter)
    taken_in: Counter[str] = field(default_factory=Counter)
    trajectories: list[Columns] = field(default_factory=list)

    @property
    def measures(self) -> dict[str, dict[str, float]]:
        return self.generations[-1]


def simulate(
    plans: Sequence[Plan],
    *,
    engine: str = "compiled",
    workers: int | None = None,
    tracked: int = 0,
    keep: Callable[[Plan, Part], None] | None = None,
    progress: Progress | None = None,
) -> list[Outcome]:
    """The plans share a population size and a lineage. `keep` is handed each infant's results."""
    size, lineage = plans[0].infants, plans[0].lineage
    if size * len(plans) * lineage.count * MAX_EVENTS > MAX_WORK[engine]:
        _refuse_absurd(plans, engine)
    workers = 1 if engine == "agents" else workers or available_cores()
    outcomes = [Outcome(plan) for plan in plans]
    meter = _Meter(size * len(plans) * lineage.count, progress)
    grammars: list[np.ndarray] = []

    def work(task: tuple[int, list[int], int]) -> list[tuple[int, Part]]:
        generation, numbers, first = task
        infants = np.arange(first, min(first + BATCH, size))
        batch = Batch(
            [plans[number] for number in numbers],
            infants,
            engine,
            tracked if generation == lineage.count else 0,
            generation,
            [grammars[number] for number in numbers] if grammars else None,
        )
        parts = run_batch(batch, lambda share: meter.add(share * len(infants) * len(numbers)))
        return list(zip(numbers, parts, strict=True))

    for generation in range(1, lineage.count + 1):
        summaries: list[dict[str, Summary]] = [defaultdict(Summary) for _ in plans]
        learnt: list[list[Any]] = [[] for _ in plans]
        groups = [[number] for number in range(len(plans))] if grammars else _sharing(plans)
        tasks = [(generation, group, first) for group in groups for first in range(0, size, BATCH)]
        with closing(in_threads(work, tasks, min(workers, len(tasks)), meter.stop)) as done:
            for number, part in (pair for pairs in done for pair in pairs):
                for name, values in part.measures.items():
                    summaries[number][name].add(values)
                learnt[number].append(part.grammars)
                if generation == lineage.count:
                    outcomes[number].heard.update(part.heard)
                    outcomes[number].taken_in.update(part.taken_in)
                    outcomes[number].trajectories += (
                        [part.trajectories] if part.trajectories else []
                    )
                    if keep:
                        keep(plans[number], part)
        for outcome, summary in zip(outcomes, summaries, strict=True):
            entangled = outcome.plan.entangled
            outcome.generations.append({k: v.row(entangled=entangled) for k, v in summary.items()})
        if generation < lineage.count:
            grammars = [lineage.inherited(np.hstack(each), generation + 1) for each in learnt]
    return outcomes


def total_events(plans: Sequence[Plan]) -> float:
    """About how many events the plans' infants hear in all."""
    total = 0.0
    for group in _sharing(plans):
        plan = plans[group[0]]
        each = Talk(plan.environment, np.arange(min(plan.infants, 64))).events.sum(axis=0).mean()
        total += each * plan.infants * plan.lineage.count * len(group)
    return total


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    workers: int,
    stop: Callable[[], None] = lambda: None,
) -> Generator[Result, None, None]:
    """Yields results in order, and holds only a few. The kernels release the GIL."""
    if workers == 1:
        yield from map(work, tasks)
        return
    with ThreadPoolExecutor(workers) as pool:
        waiting: deque[Any] = deque()
        try:
            for task in tasks:
                waiting.append(pool.submit(work, task))
                if len(waiting) > 2 * workers:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        except BaseException:
            stop()
            pool.shutdown(cancel_futures=True)
            raise


def _sharing(plans: Sequence[Plan]) -> list[list[int]]:
    """Groups the plans that hear the same events."""
    groups: list[list[int]] = []
    for number, plan in enumerate(plans):
        for group in groups:
            if len(group) < PLANS_AT_ONCE and plans[group[0]].environment == plan.environment:
                group.append(number)
                break
        else:
            groups.append([number])
    return groups


def _refuse_absurd(plans: Sequence[Plan], engine: str) -> None:
    if (events := total_events(plans)) > MAX_WORK[engine]:
        raise InputError(
            f"this run has {events:.1e} events, and the {engine} engine's limit is "
            f"{MAX_WORK[engine]:.0e}; use fewer infants, learners or generations"
        )


class _Meter:
    """Adds up the threads' progress, and ends their work early once the run has failed."""

    def __init__(self, total: float, progress: Progress | None) -> None:
        self.total, self.progress, self.done = total, progress, 0.0
        self.stopped, self.lock = False, threading.Lock()

    def add(self, amount: float) -> None:
        if self.stopped:
            raise InterruptedError
        with self.lock:
            self.done += amount
            if self.progress:
                self.progress(min(self.done / self.total, 1))

    def stop(self) -> None:
        self.stopped = True
