"""Runs whole populations, batch by batch and generation by generation, on any number of threads."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from childsim.engine.cohort import batch_size
from childsim.engine.environment import MAX_EVENTS
from childsim.engine.input import Input
from childsim.engine.plan import Plan
from childsim.errors import InputError
from childsim.experiments.criterion import Criterion
from childsim.experiments.populations import intervals as replicates
from childsim.experiments.populations.batch import Batch, Columns, Part, run_batch
from childsim.experiments.populations.pools import in_threads, threads_for
from childsim.experiments.populations.statistics import Summary
from childsim.scenario.corpora import Progress

PLANS_AT_ONCE = 10  # that share one dealing of events
MAX_WORK = {"compiled": 2e13, "agents": 2e10}  # events in all: several hours on one core

EVER = float("inf")  # in place of an age, for what concerns the whole period
Rows = dict[str, dict[str, float]]  # by measure: its mean, spread and interval
Derive = Callable[[Plan, Part], Columns]


@dataclass
class Outcome:
    """What became of a plan's last generation, and the measures of every generation."""

    plan: Plan
    generations: list[Rows] = field(default_factory=list)
    by_age: dict[float, Rows] = field(default_factory=dict)
    heard: Counter[str] = field(default_factory=Counter)
    taken_in: Counter[str] = field(default_factory=Counter)
    trajectories: list[Columns] = field(default_factory=list)
    acquisition: list[Columns] = field(default_factory=list)
    acquired: Rows = field(default_factory=dict)  # p_acquired, and mean_age
    grammars: np.ndarray | None = None  # what the last generation's caregivers spoke from

    @property
    def measures(self) -> Rows:
        return self.generations[-1]


def simulate(
    plans: Sequence[Plan],
    *,
    engine: str = "compiled",
    workers: int | None = None,
    tracked: int = 0,
    ages: Sequence[float] = (),
    every_age: Sequence[str] = (),
    intervals: bool = True,
    success: Criterion | None = None,
    derive: Derive | None = None,
    keep: Callable[[Plan, Part], None] | None = None,
    progress: Progress | None = None,
) -> list[Outcome]:
    """The plans share a population size and a lineage.

    The measures in `every_age` fill `by_age`, and `success` gives ages of acquisition. `derive`
    adds measures of its own to each batch's, and `keep` is handed each batch. Without `intervals`,
    those cover only the simulation's own error.
    """
    _refuse_absurd(plans, engine)
    driver = _Driver(engine, threads_for(engine, workers), every_age, success, derive, progress)
    driver.ages = ages
    driver.expect(plans, replicates.cost if intervals else lambda plan: 0)
    outcomes = [Outcome(plan) for plan in plans]
    rows: list[dict[replicates.Moment, dict[str, float]]] = [{} for _ in plans]
    for generation, parts in driver.generations(plans, tracked):
        summaries: list[dict[replicates.Moment, Summary]] = [defaultdict(Summary) for _ in plans]
        for number, part in parts:
            for moment, _, values in driver.values(plans[number], generation, part):
                summaries[number][moment].add(values)
            if generation == plans[0].lineage.count:
                _add(outcomes[number], part, tracked)
                if keep:
                    keep(plans[number], part)
        for own, found in zip(rows, summaries, strict=True):
            own |= {moment: summary.row() for moment, summary in found.items()}
    for outcome, grammars in zip(outcomes, driver.grammars, strict=False):
        outcome.grammars = grammars
    if intervals:
        replicates.widen(plans, rows, driver.replicate_means)
    for outcome, own in zip(outcomes, rows, strict=True):
        outcome.generations = [{} for _ in range(outcome.plan.lineage.count)]
        for (generation, age, measure), row in own.items():
            at = outcome.generations[generation - 1]
            (at if age is None else outcome.by_age.setdefault(age, {}))[measure] = row
        outcome.acquired = outcome.by_age.pop(EVER, {})
    if progress:
        progress(1)
    return outcomes


def total_events(plans: Sequence[Plan]) -> float:
    """About how many events are simulated for the plans, with those for their intervals."""
    total = 0.0
    for group in _sharing(plans):
        plan = plans[group[0]]
        each = (
            Input(plan.environment, np.arange(min(plan.infants, batch_size(plan), 64)))
            .events.sum(axis=0)
            .mean()
        )
        total += each * (plan.infants + replicates.cost(plan)) * plan.lineage.count * len(group)
    return total


@dataclass
class _Driver:
    engine: str
    workers: int
    every_age: Sequence[str]
    success: Criterion | None
    derive: Derive | None
    progress: Progress | None
    grammars: list[np.ndarray] = field(default_factory=list)  # of the latest caregivers
    ages: Sequence[float] = ()  # at which infants are tracked, if not the usual ones
    total: float = 1
    done: float = 0
    stopped: bool = False
    lock: Any = field(default_factory=threading.Lock)

    def expect(self, plans: Sequence[Plan], more: Callable[[Plan], int]) -> None:
        self.total = sum((plan.infants + more(plan)) * plan.lineage.count for plan in plans)

    def generations(
        self, plans: Sequence[Plan], tracked: int = 0, engine: str = ""
    ) -> Iterator[tuple[int, Iterator[tuple[int, Part]]]]:
        """For each generation, its batches in order, each with its plan's number."""
        lineage, self.grammars = plans[0].lineage, []
        tracked = plans[0].infants if self.every_age else tracked
        for generation in range(1, lineage.count + 1):
            learnt: list[list[Any]] = [[] for _ in plans]
            last = generation == lineage.count
            given = {"engine": engine or self.engine, "generation": generation}
            given |= (
                {"tracked": tracked, "success": self.success, "ages": self.ages} if last else {}
            )
            with closing(self._batches(plans, learnt, given)) as parts:
                yield generation, parts
            if not last:
                self.grammars = [
                    lineage.inherited(np.hstack(each), generation + 1) for each in learnt
                ]

    def values(
        self, plan: Plan, generation: int, part: Part
    ) -> Iterator[tuple[replicates.Moment, np.ndarray, np.ndarray]]:
        """Each measure at each moment that is summarised: the infants, and their values."""
        derived = self.derive(plan, part) if self.derive else {}
        for name, values in (part.measures | derived).items():
            yield (generation, None, name), part.about["infant"], values
        if part.acquisition:  # an infant who never succeeds counts as the period's last age
            infants, ages = part.acquisition.values()
            yield (generation, EVER, "p_acquired"), infants, np.isfinite(ages) * 1.0
            yield (generation, EVER, "mean_age"), infants, np.fmin(ages, plan.environment.period[1])
        tracked = part.trajectories
        for age in np.unique(tracked["age"]).tolist() if self.every_age and tracked else []:
            now = tracked["age"] == age
            for name in filter(tracked.__contains__, self.every_age):
                yield (generation, age, name), tracked["infant"][now], tracked[name][now]

    def replicate_means(self, plans: Sequence[Plan]) -> list[dict[replicates.Moment, np.ndarray]]:
        """For plans that are made of replicates, the mean of each."""
        sums: list[dict[replicates.Moment, Any]] = [defaultdict(int) for _ in plans]
        count, size = plans[0].environment.replicates[:2]
        engine = self.engine if self.engine == "compiled" else replicates.quickest_engine(plans)
        for generation, parts in self.generations(plans, engine=engine):
            for number, part in parts:
                for moment, infants, values in self.values(plans[number], generation, part):
                    has = ~np.isnan(values)
                    totals = (
                        np.bincount(infants // size, x, count) for x in (np.nan_to_num(values), has)
                    )
                    sums[number][moment] += np.array(list(totals))
        with np.errstate(invalid="ignore"):
            return [{moment: total / n for moment, (total, n) in own.items()} for own in sums]

    def _batches(
        self, plans: Sequence[Plan], learnt: list[list[Any]], given: dict[str, Any]
    ) -> Any:
        size, grammars = plans[0].infants, self.grammars

        def work(task: tuple[list[int], tuple[int, int]]) -> list[tuple[int, Part]]:
            numbers, (first, last) = task
            infants = np.arange(first, last)
            inherited = [grammars[number] for number in numbers] if grammars else None
            batch = Batch(
                [plans[number] for number in numbers], infants, grammars=inherited, **given
            )
            parts = run_batch(
                batch, lambda share: self._report(share * len(infants) * len(numbers))
            )
            return list(zip(numbers, parts, strict=True))

        groups = [[number] for number in range(len(plans))] if grammars else _sharing(plans)
        tasks = [
            (group, bounds)
            for group in groups
            for bounds in pairwise([*range(0, size, batch_size(plans[group[0]])), size])
        ]
        self.stopped = False
        with closing(in_threads(work, tasks, self.workers, self._stop)) as done:
            for number, part in (pair for pairs in done for pair in pairs):
                learnt[number].append(part.grammars)
                yield number, part

    def _report(self, infants: float) -> None:
        if self.stopped:  # another thread has failed
            raise InterruptedError
        with self.lock:
            self.done += infants
            if self.progress:
                self.progress(min(self.done / self.total, 1))

    def _stop(self) -> None:
        self.stopped = True


def _add(outcome: Outcome, part: Part, tracked: int) -> None:
    outcome.heard.update(part.heard)
    outcome.taken_in.update(part.taken_in)
    outcome.acquisition += [part.acquisition] if part.acquisition else []
    if tracked and part.trajectories:
        outcome.trajectories.append(part.trajectories)


def _sharing(plans: Sequence[Plan]) -> list[list[int]]:
    """Groups the plans that hear the same events."""
    groups: list[list[int]] = []
    by_corpus: dict[tuple[str, int], list[list[int]]] = defaultdict(list)
    for number, plan in enumerate(plans):
        alike = by_corpus[plan.variant_of or plan.corpus, batch_size(plan)]
        for group in alike:
            if len(group) < PLANS_AT_ONCE and plans[group[0]].environment == plan.environment:
                group.append(number)
                break
        else:
            groups.append([number])
            alike.append(groups[-1])
    return groups


def _refuse_absurd(plans: Sequence[Plan], engine: str) -> None:
    most = sum(plan.infants * plan.lineage.count for plan in plans) * MAX_EVENTS
    if most > MAX_WORK[engine] and (events := total_events(plans)) > MAX_WORK[engine]:
        raise InputError(
            f"this run has {events:.1e} events, and the {engine} engine's limit is "
            f"{MAX_WORK[engine]:.0e}; use fewer infants, learners or generations"
        )
