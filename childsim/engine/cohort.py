"""Infants who are advanced together, since every learner among them hears the same events."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from childsim.engine import streams
from childsim.engine.minds import Minds
from childsim.engine.talk import Talk
from childsim.errors import InputError
from childsim.learning.settings import Drawn
from childsim.scenario.plan import Plan


class Group(NamedTuple):
    """The part of a plan's population that a cohort holds."""

    plan: int
    minds: Minds


class Cohort(NamedTuple):
    talk: Talk
    groups: list[Group]

    def fast_forward(self, age: float) -> None:
        for dealt in self.talk.deal(age):
            for group in self.groups:
                group.minds.learn(dealt)


def make_cohorts(
    plans: Sequence[Plan],
    infants: np.ndarray,
    generation: int = 1,
    grammars: Sequence[np.ndarray] | None = None,
) -> list[Cohort]:
    """`grammars` has, for each plan, what the caregivers of its whole population learnt."""
    cohorts: list[Cohort] = []
    shared: list[Cohort] = []
    for number, plan in enumerate(plans):
        environment, mixed = plan.environment, len(plan.theories) > 1
        alone = mixed or grammars is not None
        if mixed:
            chance = streams.uniform(environment.seed, f"learner {generation}", infants)
            drawn = streams.choose(plan.shares, chance)
        for place, theory in enumerate(plan.theories):
            own = infants[drawn == place] if mixed else infants
            if not len(own):
                continue
            same = (each for each in shared if not alone and each.talk.environment == environment)
            cohort = next(same, None)
            if cohort is None:
                own = own[np.argsort(environment.talkativeness(own, generation), kind="stable")]
                inherited = None if grammars is None else grammars[number][:, own]
                cohort = Cohort(Talk(environment, own, generation, inherited), [])
                cohorts.append(cohort)
                shared += [] if alone else [cohort]
            cohort.groups.append(Group(number, Minds(theory, cohort.talk)))
    return cohorts


def one_of_each(plan: Plan) -> list[Minds]:
    """A newborn of each of the plan's learners, to ask what it measures and what it draws."""
    alone = [replace(plan, theories=(theory,), shares=(1.0,)) for theory in plan.theories]
    return [group.minds for cohort in make_cohorts(alone, np.arange(1)) for group in cohort.groups]


def differences(plan: Plan, minds: Minds) -> dict[str, np.ndarray]:
    """Whatever was drawn for each infant."""
    talk, environment, found = minds.talk, plan.environment, {}
    if len(environment.households) > 1:
        names = np.array([household.name for household in environment.households])
        found["family"] = names[environment.families(talk.infants)]
    if len(plan.theories) > 1:
        found["drawn_learner"] = np.full(minds.size, minds.theory.name)
    for given, drawn in (
        (environment.settings, talk.settings),
        (minds.theory.settings, minds.settings),
    ):
        found |= {name: getattr(drawn, name) for name in given if isinstance(given[name], Drawn)}
    return found


def grammar(minds: Minds) -> np.ndarray:
    """What each infant will speak from when grown up, a column for each.

    For *one*, how often it includes the property. For a declared phenomenon, a hypothesis sampled
    from its beliefs.
    """
    talk, rule = minds.talk, minds.theory.rule
    hypotheses = talk.environment.phenomenon.priors
    if rule.speaks:
        return np.clip([rule.speaks(minds.state, minds.settings)], 0, 1)
    measures = minds.measures()
    needed = [f"p_{name}" for name in hypotheses] or ["p_adult"]
    if not measures.keys() >= set(needed):
        raise InputError(f"for generations, rule '{rule.name}' must report {', '.join(needed)}")
    beliefs = np.clip([measures[name] for name in needed], 0, 1)
    if not hypotheses:
        return beliefs
    chance = streams.uniform(talk.environment.seed, f"grammar {talk.generation}", talk.infants)
    return np.eye(len(hypotheses))[:, streams.choose(beliefs, chance)]
