"""`simulate`: from plans to their populations' means, spreads and intervals."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np

from childsim.engine.cohort import batch_size
from childsim.engine.environment import MAX_EVENTS
from childsim.engine.input import Input
from childsim.engine.plan import Plan
from childsim.errors import InputError
from childsim.experiments.populations.batch import Columns, Part
from childsim.experiments.populations.batch_runner import BatchRunner, sharing_events
from childsim.experiments.populations.intervals import (
    Moment,
    Row,
    quickest_engine,
    replicate_infants,
    widen,
)
from childsim.experiments.populations.pools import threads_for
from childsim.experiments.populations.statistics import Summary
from childsim.results.criterion import Criterion
from childsim.scenario.corpora import Progress

MAX_WORK = {"compiled": 2e13, "agents": 2e10}  # events in all: several hours on one core

EVER = float("inf")  # in place of an age, for what concerns the whole period
Rows = dict[str, Row]  # by measure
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

    def add(self, part: Part, *, with_trajectories: bool) -> None:
        self.heard.update(part.heard)
        self.taken_in.update(part.taken_in)
        if part.acquisition:
            self.acquisition.append(part.acquisition)
        if with_trajectories and part.trajectories:
            self.trajectories.append(part.trajectories)

    def set_rows(self, rows: dict[Moment, Row]) -> None:
        self.generations = [{} for _ in range(self.plan.lineage.count)]
        for (generation, age, measure), row in rows.items():
            if age is None:
                self.generations[generation - 1][measure] = row
            elif age == EVER:
                self.acquired[measure] = row
            else:
                self.by_age.setdefault(age, {})[measure] = row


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
    sizes = (plan.infants + (replicate_infants(plan) if intervals else 0) for plan in plans)
    last = plans[0].lineage.count
    runner = BatchRunner(threads_for(engine, workers), success, ages, progress, sum(sizes) * last)
    outcomes = [Outcome(plan) for plan in plans]
    rows: list[dict[Moment, Row]] = [{} for _ in plans]
    with closing(runner.run(plans, engine, plans[0].infants if every_age else tracked)) as run:
        for generation, parts in groupby(run, lambda each: each.generation):
            summaries: dict[tuple[int, Moment], Summary] = defaultdict(Summary)
            for finished in parts:
                number, part, plan = finished.number, finished.part, plans[finished.number]
                for moment, _, values in _values(plan, generation, part, every_age, derive):
                    summaries[number, moment].add(values)
                if generation == last:
                    outcomes[number].add(part, with_trajectories=bool(tracked))
                    if keep:
                        keep(plan, part)
            for (number, moment), summary in summaries.items():
                rows[number][moment] = summary.row()
    for outcome, grammars in zip(outcomes, runner.grammars, strict=False):
        outcome.grammars = grammars
    if intervals:
        widen(plans, rows, lambda plans: _replicate_means(plans, runner, engine, every_age, derive))
    for outcome, own in zip(outcomes, rows, strict=True):
        outcome.set_rows(own)
    if progress:
        progress(1)
    return outcomes


def total_events(plans: Sequence[Plan]) -> float:
    """About how many events are simulated for the plans, with those for their intervals."""
    total = 0.0
    for group in sharing_events(plans):
        plan = plans[group[0]]
        some = Input(plan.environment, np.arange(min(plan.infants, batch_size(plan), 64)))
        each = some.events.sum(axis=0).mean()
        total += each * (plan.infants + replicate_infants(plan)) * plan.lineage.count * len(group)
    return total


def _values(
    plan: Plan, generation: int, part: Part, every_age: Sequence[str], derive: Derive | None
) -> Iterator[tuple[Moment, np.ndarray, np.ndarray]]:
    """Each measure at each moment that is summarised: the infants, and their values."""
    derived = derive(plan, part) if derive else {}
    for name, values in (part.measures | derived).items():
        yield Moment(generation, None, name), part.about["infant"], values
    if part.acquisition:
        infants, ages = part.acquisition["infant"], part.acquisition["age"]
        yield Moment(generation, EVER, "p_acquired"), infants, np.isfinite(ages).astype(float)
        end = plan.environment.period[1]  # for an infant who never succeeds
        yield Moment(generation, EVER, "mean_age"), infants, np.fmin(ages, end)
    tracked = part.trajectories
    if names := [name for name in every_age if name in tracked]:
        for age in np.unique(tracked["age"]).tolist():
            now = tracked["age"] == age
            for name in names:
                yield Moment(generation, age, name), tracked["infant"][now], tracked[name][now]


def _replicate_means(
    plans: Sequence[Plan],
    runner: BatchRunner,
    engine: str,
    every_age: Sequence[str],
    derive: Derive | None,
) -> list[dict[Moment, np.ndarray]]:
    """For plans that are made of replicates, the mean of each."""
    sums: list[dict[Moment, Any]] = [defaultdict(int) for _ in plans]
    replicates = plans[0].environment.replicates
    engine = engine if engine == "compiled" else quickest_engine(plans)
    with closing(runner.run(plans, engine, plans[0].infants if every_age else 0)) as run:
        for generation, number, part in run:
            for moment, infants, values in _values(
                plans[number], generation, part, every_age, derive
            ):
                which = infants // replicates.size
                totals = np.bincount(which, np.nan_to_num(values), replicates.number)
                counts = np.bincount(which, ~np.isnan(values), replicates.number)
                sums[number][moment] += np.array([totals, counts])
    with np.errstate(invalid="ignore"):
        return [{moment: total / n for moment, (total, n) in own.items()} for own in sums]


def _refuse_absurd(plans: Sequence[Plan], engine: str) -> None:
    most = sum(plan.infants * plan.lineage.count for plan in plans) * MAX_EVENTS
    if most > MAX_WORK[engine] and (events := total_events(plans)) > MAX_WORK[engine]:
        raise InputError(
            f"this run has {events:.1e} events, and the {engine} engine's limit is "
            f"{MAX_WORK[engine]:.0e}; use fewer infants, learners or generations"
        )
