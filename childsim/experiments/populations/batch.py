"""Takes one batch of infants through the learning period, with either engine."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from childsim.engine import cohort as cohorts
from childsim.engine.beliefs import Beliefs
from childsim.engine.plan import Plan
from childsim.errors import InputError
from childsim.experiments.criterion import Criterion

ACQUISITION_OF = 20_000  # infants. Measuring at every age slows the rest by a quarter.
LONG_INPUT = 100_000  # events; past this, a batch pauses to report progress

Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class Batch:
    plans: Sequence[Plan]
    infants: np.ndarray
    engine: str = "compiled"
    tracked: int = 0  # infants numbered below this have their trajectories kept
    generation: int = 1
    grammars: Sequence[np.ndarray] | None = None
    success: Criterion | None = None  # for ages of acquisition
    ages: Sequence[float] = ()  # at which to track, in place of the usual ones; the last is the end


class Part(NamedTuple):
    """One plan's share of a batch, in order of the infants' numbers."""

    about: Columns  # infant, its draws, heard and taken_in
    measures: Columns
    heard: Counter[str]  # by type, summed over infants
    taken_in: Counter[str]
    trajectories: Columns
    grammars: np.ndarray | None
    acquisition: Columns  # infant, and the age from which it succeeds to the end; NaN if never


def tracked_ages(period: tuple[float, float]) -> list[float]:
    return np.linspace(*period, 33).tolist()


def run_batch(batch: Batch, report: Callable[[float], None] = lambda share: None) -> list[Part]:
    """`report` is told each further share of the batch that is done."""
    made, advance = _start(batch)
    groups = [cohorts.beliefs_of(made, number) for number in range(len(batch.plans))]
    tracking = batch.infants[0] < batch.tracked
    slow = batch.engine == "agents" or made[0].input.events.max() > LONG_INPUT
    period = batch.plans[0].environment.period
    followed = batch.infants[0] < ACQUISITION_OF or batch.plans[0].environment.replicates.count
    success = batch.success if followed else None
    ages = batch.ages or (tracked_ages(period) if tracking or slow or success else [period[1]])
    snapshots: list[list[Columns]] = [[] for _ in batch.plans]
    since: dict[Beliefs, Any] = {}
    for age in ages:
        advance(age)
        for own, group in zip(snapshots, groups, strict=True) if tracking or success else []:
            for beliefs in group:
                rows = np.flatnonzero(bool(success) | (beliefs.input.infants < batch.tracked))
                measures = _measures(beliefs, rows, strict=tracking)
                own += (
                    [_snapshot(beliefs.input.infants[rows], measures, age, batch.tracked)]
                    if tracking
                    else []
                )
                if success and measures.keys() >= set(success.measures):
                    met = success.met({name: {"mean": measures[name]} for name in success.measures})
                    since[beliefs] = np.where(met, np.fmin(since.get(beliefs, age), age), np.nan)
        report(1 / len(ages))
    parts = zip(batch.plans, groups, snapshots, strict=True)
    return [_part(*each, since, batch) for each in parts]


def _measures(beliefs: Beliefs, rows: np.ndarray, *, strict: bool) -> Columns:
    """A user's measure may be undefined at first, which matters only if it is to be kept."""
    try:
        return beliefs.measures(rows)
    except InputError:
        if strict:
            raise
        return {}


def _start(batch: Batch) -> tuple[list[cohorts.Cohort], Callable[[float], object]]:
    """The cohorts, and a function that takes them to an age."""
    if batch.engine == "compiled":
        made = cohorts.make_cohorts(batch.plans, batch.infants, batch.generation, batch.grammars)
        return made, lambda age: [cohort.fast_forward(age) for cohort in made]

    from childsim.model.model import Model  # Mesa is slow to import

    model = Model(
        plans=batch.plans,
        numbers=batch.infants,
        generation=batch.generation,
        grammars=batch.grammars,
    )

    def advance(age: float) -> None:
        model.step_until(age)
        model.gather()

    return model.cohorts, advance


def _snapshot(infants: np.ndarray, measures: Columns, age: float, tracked: int) -> Columns:
    columns, kept = {"infant": infants, "age": np.full(len(infants), age)}, infants < tracked
    return {name: values[kept] for name, values in (columns | measures).items()}


def _part(
    plan: Plan,
    groups: list[Beliefs],
    snapshots: list[Columns],
    since: dict[Beliefs, Any],
    batch: Batch,
) -> Part:
    about = [
        {"infant": each.input.infants}
        | cohorts.differences(plan, each)
        | {"heard": each.input.heard().sum(axis=0), "taken_in": each.taken_in()}
        for each in groups
    ]
    order = np.argsort(np.concatenate([each["infant"] for each in about]), kind="stable")
    acquisition = _stacked(
        [{"infant": x.input.infants, "age": since[x]} for x in groups if x in since]
    )
    if acquisition:
        rows = np.argsort(acquisition["infant"], kind="stable")
        if not plan.environment.replicates.count:
            rows = rows[acquisition["infant"][rows] < ACQUISITION_OF]
        acquisition = {name: values[rows] for name, values in acquisition.items()}
    trajectories = _stacked(snapshots)
    if trajectories:
        by_infant = np.argsort(trajectories["infant"], kind="stable")
        trajectories = {name: values[by_infant] for name, values in trajectories.items()}
    return Part(
        {name: values[order] for name, values in _stacked(about).items()},
        {name: values[order] for name, values in _stacked([m.measures() for m in groups]).items()},
        *cohorts.intake(groups),
        trajectories,
        cohorts.grammars(groups) if batch.generation < plan.lineage.count else None,
        acquisition,
    )


def _stacked(tables: list[Columns]) -> Columns:
    """One table under another, with gaps where one lacks a column."""
    models = {name: values for table in tables for name, values in table.items()}

    def gaps(table: Columns, like: np.ndarray) -> np.ndarray:
        return np.full(len(next(iter(table.values()))), np.nan if like.dtype == float else None)

    return {
        name: np.concatenate([t[name] if name in t else gaps(t, like) for t in tables])
        for name, like in models.items()
    }
