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
from childsim.results.criterion import Criterion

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
    environment, first = batch.plans[0].environment, batch.infants[0]
    tracking = first < batch.tracked
    success = batch.success if first < ACQUISITION_OF or environment.replicates.number else None
    slow = batch.engine == "agents" or made[0].input.events.max() > LONG_INPUT
    period = environment.period
    ages = batch.ages or (tracked_ages(period) if tracking or slow or success else [period[1]])
    histories = [
        _History(plan, cohorts.beliefs_of(made, number), batch.tracked if tracking else 0, success)
        for number, plan in enumerate(batch.plans)
    ]
    for age in ages:
        advance(age)
        if tracking or success:
            for history in histories:
                history.measure(age)
        report(1 / len(ages))
    return [history.part(batch.generation) for history in histories]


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


class _History:
    """What is kept of one plan's infants as they grow. A mix has several groups of them."""

    def __init__(
        self, plan: Plan, groups: list[Beliefs], tracked: int, success: Criterion | None
    ) -> None:
        self.plan, self.groups, self.tracked, self.success = plan, groups, tracked, success
        self.snapshots: list[Columns] = []
        self.succeeding_since: dict[Beliefs, Any] = {}

    def measure(self, age: float) -> None:
        for beliefs in self.groups:
            infants, success = beliefs.input.infants, self.success
            kept = infants < self.tracked
            rows = np.arange(len(infants)) if success else np.flatnonzero(kept)
            try:
                measures = beliefs.measures(rows)
            except InputError:
                if self.tracked:
                    raise
                continue  # a user's measure may be undefined at first, and this one isn't kept
            if self.tracked:
                columns = {"infant": infants[rows], "age": np.full(len(rows), age)} | measures
                self.snapshots.append(_take(columns, kept[rows]))
            if success and measures.keys() >= set(success.measures):
                met = success.met({name: {"mean": measures[name]} for name in success.measures})
                since = np.fmin(self.succeeding_since.get(beliefs, age), age)
                self.succeeding_since[beliefs] = np.where(met, since, np.nan)

    def part(self, generation: int) -> Part:
        about = _stacked([self._about(each) for each in self.groups])
        order = np.argsort(about["infant"], kind="stable")
        heard, taken_in = cohorts.intake(self.groups)
        are_caregivers = generation < self.plan.lineage.count
        return Part(
            about=_take(about, order),
            measures=_take(_stacked([each.measures() for each in self.groups]), order),
            heard=heard,
            taken_in=taken_in,
            trajectories=_by_infant(self.snapshots),
            grammars=cohorts.grammars(self.groups) if are_caregivers else None,
            acquisition=self._acquisition(),
        )

    def _about(self, beliefs: Beliefs) -> Columns:
        intake = {"heard": beliefs.input.heard().sum(axis=0), "taken_in": beliefs.taken_in()}
        return {"infant": beliefs.input.infants} | cohorts.differences(self.plan, beliefs) | intake

    def _acquisition(self) -> Columns:
        since = self.succeeding_since.items()
        found = _by_infant([{"infant": each.input.infants, "age": ages} for each, ages in since])
        if not found or self.plan.environment.replicates.number:
            return found
        return _take(found, found["infant"] < ACQUISITION_OF)


def _take(table: Columns, rows: np.ndarray) -> Columns:
    return {name: values[rows] for name, values in table.items()}


def _by_infant(tables: list[Columns]) -> Columns:
    table = _stacked(tables)
    return _take(table, np.argsort(table["infant"], kind="stable")) if table else {}


def _stacked(tables: list[Columns]) -> Columns:
    """One table under another, with gaps where one lacks a column."""
    if len(tables) == 1:
        return tables[0]
    models = {name: values for table in tables for name, values in table.items()}

    def gaps(table: Columns, like: np.ndarray) -> np.ndarray:
        return np.full(len(next(iter(table.values()))), np.nan if like.dtype == float else None)

    return {
        name: np.concatenate([t[name] if name in t else gaps(t, like) for t in tables])
        for name, like in models.items()
    }
