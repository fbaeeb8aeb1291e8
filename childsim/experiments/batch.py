"""Takes one batch of infants from 14 to 18 months, with either engine."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from childsim.engine.cohort import differences, grammar, make_cohorts
from childsim.engine.minds import Minds
from childsim.scenario.plan import Plan
from childsim.scenario.scenario import FIRST_AGE, LAST_AGE

TRACKED_AGES = np.linspace(FIRST_AGE, LAST_AGE, 33).tolist()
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


class Part(NamedTuple):
    """One plan's share of a batch, in order of the infants' numbers."""

    about: Columns  # infant, its draws, heard and taken_in
    measures: Columns
    heard: Counter[str]  # by type, summed over infants
    taken_in: Counter[str]
    trajectories: Columns
    grammars: np.ndarray | None


def run_batch(batch: Batch, report: Callable[[float], None] = lambda share: None) -> list[Part]:
    """`report` is told each further share of the batch that is done."""
    if batch.engine == "agents":
        from childsim.model.model import Model  # Mesa is slow to import

        model = Model(
            plans=batch.plans,
            numbers=batch.infants,
            generation=batch.generation,
            grammars=batch.grammars,
        )
        cohorts = model.cohorts
    else:
        cohorts = make_cohorts(batch.plans, batch.infants, batch.generation, batch.grammars)
    groups = [group for cohort in cohorts for group in cohort.groups]
    tracking = batch.infants[0] < batch.tracked
    slow = batch.engine == "agents" or cohorts[0].talk.events.max() > LONG_INPUT
    ages = TRACKED_AGES if tracking or slow else [LAST_AGE]
    snapshots: list[list[Columns]] = [[] for _ in batch.plans]
    for age in ages:
        if batch.engine == "agents":
            model.step_until(age)
            model.gather()
        else:
            for cohort in cohorts:
                cohort.fast_forward(age)
        for plan, minds in groups if tracking else []:
            kept = minds.talk.infants < batch.tracked
            columns = {"infant": minds.talk.infants, "age": np.full(minds.size, age)}
            snapshots[plan].append({k: v[kept] for k, v in (columns | minds.measures()).items()})
        report(1 / len(ages))
    return [
        _part(plan, [minds for own, minds in groups if own == number], snapshots[number], batch)
        for number, plan in enumerate(batch.plans)
    ]


def _part(plan: Plan, groups: list[Minds], snapshots: list[Columns], batch: Batch) -> Part:
    heard, taken_in, about = Counter[str](), Counter[str](), []
    for minds in groups:
        counts = minds.talk.heard()
        totals = {kind: int(count.sum()) for kind, count in counts.items()}
        heard.update(totals)
        taken_in.update({kind: n for kind, n in totals.items() if kind in minds.theory.passes})
        about.append(
            {"infant": minds.talk.infants}
            | differences(plan, minds)
            | {"heard": np.sum(list(counts.values()), axis=0), "taken_in": minds.taken_in(counts)}
        )
    order = np.argsort(np.concatenate([each["infant"] for each in about]), kind="stable")
    trajectories = _stacked(snapshots)
    if trajectories:
        by_infant = np.argsort(trajectories["infant"], kind="stable")
        trajectories = {name: values[by_infant] for name, values in trajectories.items()}
    has_children = batch.generation < plan.lineage.count
    return Part(
        {name: values[order] for name, values in _stacked(about).items()},
        {name: values[order] for name, values in _stacked([m.measures() for m in groups]).items()},
        heard,
        taken_in,
        trajectories,
        np.hstack([grammar(minds) for minds in groups])[:, order] if has_children else None,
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
