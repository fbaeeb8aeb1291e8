"""The Mesa model. Stepping it and fast-forwarding it give the same bits, in any mixture."""

import copy
import math
from collections.abc import Callable, Collection, Sequence
from typing import Any

import mesa
import numpy as np
import pandas as pd

from childsim.engine.cohort import Cohort, grammar, make_cohorts
from childsim.engine.compiled import lanes
from childsim.engine.talk import SLACK, own
from childsim.errors import InputError, unknown
from childsim.model.agents import Caregiver, Home, Infant, Learning
from childsim.model.script import Script, chance
from childsim.scenario.plan import Plan, Planner
from childsim.scenario.scenario import FIRST_AGE, LAST_AGE, make_scenario

MAX_AGENTS = 200_000
MONTHS = LAST_AGE - FIRST_AGE


class Model(mesa.Model):
    """Caregivers speak; infants classify, filter and update. Takes the options of `childsim.run`.

    A step lasts as long as one event does for the infant who hears most. A `datacollector`
    collects at the start and after each step or fast-forward.
    """

    def __init__(
        self,
        scenario: Any = None,
        *,
        datacollector: mesa.DataCollector | None = None,
        plans: Sequence[Plan] | None = None,
        numbers: np.ndarray | None = None,
        generation: int = 1,
        grammars: Sequence[np.ndarray] | None = None,
        **options: Any,
    ) -> None:
        """The drivers give `plans` in place of a scenario, and `numbers` for some infants."""
        self.plans = plans or Planner(make_scenario(scenario, **options)).plans()
        super().__init__(rng=self.plans[0].environment.seed)
        size = self.plans[0].infants if numbers is None else len(numbers)
        if size * len(self.plans) > MAX_AGENTS:
            raise InputError(
                f"a model holds at most {MAX_AGENTS:,} infants; childsim.run takes more"
            )
        numbers = np.arange(size) if numbers is None else numbers
        self.age, self.generation, self.datacollector = FIRST_AGE, generation, datacollector
        self.grammars = grammars
        self.cohorts = make_cohorts(self.plans, numbers, generation, grammars)
        self.scripts = [Script(cohort.talk) for cohort in self.cohorts]
        self.learnings = [
            self._populate(*each) for each in zip(self.cohorts, self.scripts, strict=True)
        ]
        self.caregivers, self.infants = self.agents_by_type[Caregiver], self.agents_by_type[Infant]
        busiest = max(
            (cohort.talk.events.max(axis=1) / np.diff(cohort.talk.environment.ages)).max()
            for cohort in self.cohorts
        )
        self.total_steps = max(math.ceil(busiest * MONTHS - SLACK), 1)
        self._collect()

    def step(self) -> None:
        self._converse(self.age_after(1), even_in_silence=True)
        self._collect()

    def step_until(self, age: float) -> None:
        """Steps the agents up to an age in months."""
        while self.running and self.age_after(1) <= age:
            self.step()
        self._converse(min(max(age, self.age), LAST_AGE))

    def fast_forward(
        self,
        steps: int | None = None,
        *,
        age: float | None = None,
        stops: Sequence[float] = (),
        at_stop: Callable[[float], None] = lambda age: None,
    ) -> None:
        """Advances the same agents with compiled code: by some steps, to an age, or to the end.

        At each of the ages in `stops`, `at_stop` can read the cohorts' `Minds`.
        """
        age = self.age_after(steps) if steps is not None else LAST_AGE if age is None else age
        age = min(max(age, self.age), LAST_AGE)
        self.gather()
        for stop in (*stops, age):
            for cohort in self.cohorts:
                cohort.fast_forward(stop)
            if stop < age:
                at_stop(stop)
        for learning in (each for learnings in self.learnings for each in learnings):
            learning.scatter()
        self._reach(age)
        self._collect()

    def age_after(self, steps: int) -> float:
        done = math.floor((self.age - FIRST_AGE) / MONTHS * self.total_steps + SLACK)
        return FIRST_AGE + MONTHS * min(done + steps, self.total_steps) / self.total_steps

    def age_of_next(self, infant: Infant, kinds: Collection[str] | None = None) -> float | None:
        """When the infant will next be spoken to, or next perceive one of these types."""
        talk, row = infant.learning.minds.talk, infant.row
        spoken, total = talk.spoken_to(row), talk.total_for(row)
        if kinds is None:
            return talk.age_at(row, spoken + 1) if spoken < total else None
        labels = [label for label, kind in enumerate(talk.labels) if kind in kinds]
        for dealt in copy.deepcopy(talk, {id(talk.environment): talk.environment}).deal(LAST_AGE):
            block, lane = divmod(row, lanes.LANES)
            coming = dealt.perceived.labels[block, : dealt.perceived.lengths[block], lane]
            if len(found := np.flatnonzero(np.isin(coming, labels))):
                return talk.age_at(row, own(dealt.first, row) + found[0] + 1)
        return None

    def infant(self, learner: str, number: int = 0, corpus: str | None = None) -> Infant:
        for learning in (each for learnings in self.learnings for each in learnings):
            if learning.name == learner and corpus in (None, learning.corpus):
                for row in np.flatnonzero(learning.minds.talk.infants == number):
                    return learning.infants[row]
        if learner not in (learners := [plan.learner for plan in self.plans]):
            raise unknown("learner", learner, learners)
        raise InputError(f"there is no infant {number}; they are numbered from 0")

    def gather(self) -> None:
        for learnings in self.learnings:
            for learning in learnings:
                learning.gather()

    def beliefs(self) -> pd.DataFrame:
        """A row for each infant, with every measure as it stands."""
        self.gather()
        frames = [
            pd.DataFrame(
                {"learner": each.name, "corpus": each.corpus, "infant": each.minds.talk.infants}
                | each.minds.measures()
            ).sort_values("infant")
            for learnings in self.learnings
            for each in learnings
        ]
        return pd.concat(frames, ignore_index=True)

    def next_generation(self) -> "Model":
        """The model in which these infants, with what they know now, are the caregivers."""
        if not self.plans[0].lineage.declared:
            raise InputError("give the scenario generations, as in Model(generations=10)")
        self.gather()
        grammars = []
        for number, plan in enumerate(self.plans):
            minds = [g.minds for cohort in self.cohorts for g in cohort.groups if g.plan == number]
            order = np.argsort(np.concatenate([each.talk.infants for each in minds]))
            learnt = np.hstack([grammar(each) for each in minds])[:, order]
            grammars.append(plan.lineage.inherited(learnt, self.generation + 1))
        return Model(plans=self.plans, generation=self.generation + 1, grammars=grammars)

    def _converse(self, age: float, *, even_in_silence: bool = False) -> None:
        deals = [cohort.talk.deal(age, at_once=1) for cohort in self.cohorts]
        first_round = True
        while any(dealt := [next(deal, None) for deal in deals]) or (
            first_round and even_in_silence
        ):
            for script, learnings, events in zip(self.scripts, self.learnings, dealt, strict=True):
                script.cue(events) if events else script.clear()
                for learning in learnings:
                    if events and learning.theory.rule.uses_luck:
                        learning.lucks = chance(learning.minds.luck, events).tolist()
            caregivers, infants = self.caregivers, self.infants
            if not first_round:  # a step that spans two periods: keep what the first one's heard
                caregivers = caregivers.select(lambda each: each.script.events[each.row])
                infants = infants.select(lambda each: each.learning.script.events[each.row])
            caregivers.do("speak")
            infants.do("classify")
            infants.do("filter")
            infants.do("update")
            first_round = False
        self._reach(age)

    def _reach(self, age: float) -> None:
        self.age, self.running = age, age < LAST_AGE

    def _collect(self) -> None:
        if self.datacollector:
            self.datacollector.collect(self)

    def _populate(self, cohort: Cohort, script: Script) -> list[Learning]:
        environment, homes = cohort.talk.environment, []
        for row, family in enumerate(environment.families(cohort.talk.infants)):
            household = environment.households[family]
            homes.append(Home(household.name))
            for place, voice in enumerate(household.voices):
                Caregiver(self, voice.name, homes[-1], script, row, place)
        learnings = []
        for number, minds in cohort.groups:
            learning = Learning(
                self.plans[number].learner, self.plans[number].corpus, minds, script
            )
            learning.infants = [Infant(self, learning, home, row) for row, home in enumerate(homes)]
            learning.scatter()
            learnings.append(learning)
        return learnings
