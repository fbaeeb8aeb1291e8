"""Infants who are advanced together, since every learner among them hears the same events."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from childsim.engine import streams
from childsim.engine.beliefs import Beliefs, footprint
from childsim.engine.compiled.lanes import LANES
from childsim.engine.input import Input
from childsim.engine.plan import Plan
from childsim.learning.settings import Drawn

BATCH = 8192  # infants, where they lie side by side
BATCH_CELLS = 2**24  # of 8 bytes, where they don't
COPIES_OF_COUNTS = 3  # that the input makes while it is set up


class Cohort(NamedTuple):
    input: Input
    beliefs: list[tuple[int, Beliefs]]  # each with its plan's number

    def fast_forward(self, age: float) -> None:
        wordings = any(beliefs.has_wordings for _, beliefs in self.beliefs)
        for dealt in self.input.deal(age, wordings=wordings):
            for _, beliefs in self.beliefs:
                beliefs.learn(dealt)


def make_cohorts(
    plans: Sequence[Plan],
    infants: np.ndarray,
    generation: int = 1,
    grammars: Sequence[np.ndarray] | None = None,
    *,
    apart: bool = False,
) -> list[Cohort]:
    """`grammars` has, for each plan, what the caregivers of its whole population learnt.

    With `apart`, no two learners share a cohort. They are still dealt the same events.
    """
    cohorts: list[Cohort] = []
    shared: list[Cohort] = []
    for number, plan in enumerate(plans):
        environment, mixed = plan.environment, len(plan.theories) > 1
        alone = apart or mixed or grammars is not None
        if mixed:
            chance = environment.uniform(f"learner {generation}", infants)
            drawn = streams.choose(plan.shares, chance)
        for place, theory in enumerate(plan.theories):
            own = infants[drawn == place] if mixed else infants
            if not len(own):
                continue
            same = (each for each in shared if not alone and each.input.environment == environment)
            cohort = next(same, None)
            if cohort is None:
                # A block of infants takes as long as the one who hears most, so sort them.
                own = own[np.argsort(environment.talkativeness(own, generation), kind="stable")]
                inherited = None if grammars is None else grammars[number][:, own]
                cohort = Cohort(Input(environment, own, generation, inherited), [])
                cohorts.append(cohort)
                shared += [] if alone else [cohort]
            cohort.beliefs.append((number, Beliefs(theory, cohort.input)))
    return cohorts


def batch_size(plan: Plan) -> int:
    """How many infants to take at once. It depends on nothing else, and so nor do their sums."""
    environment, phenomenon = plan.environment, plan.environment.phenomenon
    sizes = [footprint(theory, environment) for theory in plan.theories]
    if all(size is None for size in sizes):
        return BATCH
    voices = max(len(household.voices) for household in environment.households)
    differs = environment.differs or plan.lineage.count > 1
    per_type = 1 + differs * COPIES_OF_COUNTS * voices * len(environment.ages)
    cells = max(size or 0 for size in sizes) + per_type * len(phenomenon.types)
    return max(1, min(BATCH_CELLS // cells, LANES))


def beliefs_of(cohorts: Iterable[Cohort], plan: int) -> list[Beliefs]:
    """Several where the plan's learner is a mix."""
    return [each for cohort in cohorts for number, each in cohort.beliefs if number == plan]


def one_of_each(plan: Plan) -> list[Beliefs]:
    """A newborn of each of the plan's learners, to ask what it measures and what it draws."""
    alone = [replace(plan, theories=(theory,), shares=(1.0,)) for theory in plan.theories]
    return [each for cohort in make_cohorts(alone, np.arange(1)) for _, each in cohort.beliefs]


def differences(plan: Plan, beliefs: Beliefs) -> dict[str, np.ndarray]:
    """Whatever was drawn for each infant."""
    environment, found = plan.environment, {}
    if len(environment.households) > 1:
        names = np.array([household.name for household in environment.households])
        found["family"] = names[beliefs.input.families]
    if len(plan.theories) > 1:
        found["drawn_learner"] = np.full(beliefs.size, beliefs.theory.name)
    for given, drawn in (
        (environment.settings, beliefs.input.settings),
        (beliefs.theory.settings, beliefs.settings),
    ):
        found |= {name: getattr(drawn, name) for name in given if isinstance(given[name], Drawn)}
    return found


def intake(groups: Iterable[Beliefs]) -> tuple[Counter[str], Counter[str]]:
    """By type, summed over the infants: the events heard so far, and those taken in."""
    heard, taken_in = Counter[str](), Counter[str]()
    for beliefs in groups:
        labels, totals = beliefs.input.labels, beliefs.input.heard().sum(axis=1).tolist()
        heard.update(dict(zip(labels, totals, strict=True)))
        taken_in.update(dict(compress(zip(labels, totals, strict=True), beliefs.passing)))
    return heard, taken_in


def grammars(groups: Sequence[Beliefs]) -> np.ndarray:
    """What each infant will speak from when grown up: a column for each, in order of number."""
    order = np.argsort(np.concatenate([each.input.infants for each in groups]), kind="stable")
    return np.hstack([each.grammar() for each in groups])[:, order]
