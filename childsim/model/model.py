"""The Mesa model. Stepping it and fast-forwarding it give the same bits, in any mixture."""

import io
import pickle
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, Unpack

import cloudpickle
import mesa
import numpy as np
import pandas as pd
from mesa.agent import AgentSet

from childsim.engine import cohort as cohorts
from childsim.engine.plan import Plan
from childsim.errors import InputError, Uncompilable, unknown
from childsim.model.agents import Caregiver, Infant, Peers, give_attributes
from childsim.model.batch_runs import collector_for, with_own_seed
from childsim.model.clock import Clock
from childsim.model.turn import Turn
from childsim.scenario.options import Options, takes_options
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import Scenario, make_scenario

MAX_AGENTS = 200_000
STAGES = {Caregiver: ("speak",), Infant: ("classify", "filter", "update")}
_COMPILED = {stage: getattr(agent, stage) for agent, stages in STAGES.items() for stage in stages}


class Model(mesa.Model):
    """Caregivers speak; infants classify, filter and update. Takes the options of `childsim.run`.

    A step lasts as long as one event does for the infant who hears most. A `datacollector`
    collects at the start and after each step or fast-forward.
    """

    steps: int
    running: bool

    @takes_options
    def __init__(
        self,
        scenario: Scenario | str | Path | dict[str, Any] | None = None,
        *,
        infant_class: type[Infant] = Infant,
        caregiver_class: type[Caregiver] = Caregiver,
        rng: int | np.random.Generator | np.random.SeedSequence | None = None,
        datacollector: mesa.DataCollector | None = None,
        plans: Sequence[Plan] | None = None,
        numbers: np.ndarray | None = None,
        generation: int = 1,
        grammars: Sequence[np.ndarray] | None = None,
        **options: Unpack[Options],
    ) -> None:
        """childsim's own code gives `plans` for a scenario, and `numbers` for only some infants."""
        for given, base in (infant_class, Infant), (caregiver_class, Caregiver):
            if not (isinstance(given, type) and issubclass(given, base)):
                raise InputError(f"{given!r} is not a subclass of childsim.{base.__name__}")
        options["seed"] = _seed(rng, options.get("seed"))
        self.plans = plans or Planner(with_own_seed(make_scenario(scenario, **options))).plans()
        environment = self.plans[0].environment
        super().__init__(
            rng=environment.seed if generation == 1 else [environment.seed, generation]
        )
        size = self.plans[0].infants if numbers is None else len(numbers)
        if size * len(self.plans) > MAX_AGENTS:
            raise InputError(
                f"a model holds at most {MAX_AGENTS:,} infants; childsim.run takes more"
            )
        self.phenomenon, self.period = environment.phenomenon, environment.period
        self.age, self.generation, self.grammars = self.period[0], generation, grammars
        self.infant_class, self.caregiver_class = infant_class, caregiver_class
        self.infants, self.caregivers = AgentSet([], self.random), AgentSet([], self.random)
        self.cohorts = cohorts.make_cohorts(
            self.plans,
            np.arange(size) if numbers is None else numbers,
            generation,
            grammars,
            apart=caregiver_class is not Caregiver,  # she may answer to her own infant
        )
        self.peers: list[Peers] = []
        self.turns = [self._populate(cohort) for cohort in self.cohorts]
        self._clock = Clock([cohort.input for cohort in self.cohorts])
        self._lost_a_caregiver = False
        self.datacollector = collector_for(self, datacollector)
        self._name_measures()
        self._collect()

    def step(self) -> None:
        self._take_turn(self.age_after(1), even_in_silence=True)
        self._collect()

    def step_until(self, age: float) -> None:
        """Steps the agents up to an age in months."""
        while self.running and self.age_after(1) <= age:
            self.step()
        self._take_turn(self._within(age))

    def fast_forward(
        self,
        steps: int | None = None,
        *,
        age: float | None = None,
        stops: Sequence[float] = (),
        at_stop: Callable[[float], None] = lambda age: None,
    ) -> None:
        """Advances by some steps, to an age, or to the end, with compiled code where it can.

        At each of the ages in `stops`, `at_stop` can read the cohorts' arrays.
        """
        age = self._within(self.age_after(steps) if steps is not None else age)
        if age == self.age:
            return
        steps_before = self.steps
        to_go = self._clock.steps_to(age) - self._clock.steps_to(self.age)
        stops = [stop for stop in stops if stop < age]
        run = self._run_compiled if self.compilable else self._run_agents
        collector, self.datacollector = self.datacollector, None
        try:
            run(age, stops, at_stop)
        finally:
            self.datacollector = collector
        self._skip(steps_before + max(to_go, 1) - self.steps)
        self._collect()

    @property
    def compilable(self) -> bool:
        """Whether compiled code would do just what these agents do."""
        if self._lost_a_caregiver or type(self).step is not Model.step:
            return False
        if len(getattr(self, "_event_list", ())) > 1:  # the user scheduled more than the next step
            return False
        for agents, base in (self.caregivers, Caregiver), (self.infants, Infant):
            for stage in STAGES[base]:
                usual = _COMPILED[stage]
                if any(getattr(m, "__func__", None) is not usual for m in agents.get(stage)):
                    return False
        try:
            return all(peers.beliefs.compiled for peers in self.peers)
        except Uncompilable:
            return False

    @property
    def total_steps(self) -> int:
        return self._clock.steps[-1]

    def age_after(self, steps: int) -> float:
        return self._clock.age_at(self._clock.steps_to(self.age) + steps)

    def age_of_next(self, infant: Infant, kinds: Collection[str] | None = None) -> float | None:
        """When the infant is next due to be spoken to, or to perceive one of these types."""
        return infant.peers.input.age_of_next(infant.row, kinds)

    def infant(self, learner: str, number: int = 0, corpus: str | None = None) -> Infant:
        for peers in self.peers:
            if peers.plan.learner == learner and corpus in (None, peers.plan.corpus):
                for row in np.flatnonzero((peers.input.infants == number) & peers.present):
                    return peers.infants[row]
        if learner not in (learners := [plan.learner for plan in self.plans]):
            raise unknown("learner", learner, learners)
        raise InputError(f"there is no infant {number}; they are numbered from 0")

    def gather(self) -> None:
        """Brings the cohorts' arrays up to date with the agents."""
        for peers in self.peers:
            peers.gather()

    def beliefs(self) -> pd.DataFrame:
        """A row for each infant, with every measure as it stands."""
        self.gather()
        frames = []
        for each in self.peers:
            columns = each.plan.columns | {"infant": each.input.infants} | each.beliefs.measures()
            frames.append(pd.DataFrame(columns)[each.present].sort_values("infant"))
        return pd.concat(frames, ignore_index=True)

    def next_generation(self) -> "Model":
        """The model in which these infants, with what they know now, are the caregivers."""
        if not self.plans[0].lineage.asked_for:
            raise InputError("give the scenario generations, as in Model(generations=10)")
        if not all(peers.present.all() for peers in self.peers):
            raise InputError("an infant was removed, so the next generation would lack a caregiver")
        self.gather()
        learnt = []
        for number, plan in enumerate(self.plans):
            grammars = cohorts.grammars(cohorts.beliefs_of(self.cohorts, number))
            learnt.append(plan.lineage.inherited(grammars, self.generation + 1))
        return Model(
            datacollector=self.datacollector,
            plans=self.plans,
            infant_class=self.infant_class,
            caregiver_class=self.caregiver_class,
            generation=self.generation + 1,
            grammars=learnt,
        )

    def deregister_agent(self, agent: mesa.Agent) -> None:
        super().deregister_agent(agent)
        if isinstance(agent, Infant):
            self.infants.discard(agent)
            agent.peers.present[agent.row] = False
        elif isinstance(agent, Caregiver):
            self.caregivers.discard(agent)
            self._lost_a_caregiver = True

    def reset_rng(self, rng: Any = None) -> None:
        raise InputError("a model's events are fixed by its seed; make a new one with rng=")

    def __reduce__(self) -> tuple[Any, ...]:
        """Rules and Mesa's reporters hold local functions, which only cloudpickle can save."""
        model = self

        class Pickler(cloudpickle.Pickler):
            def reducer_override(self, value: Any) -> Any:
                if value is model:
                    return object.__new__, (type(model),), vars(model)
                return super().reducer_override(value)

        Pickler(saved := io.BytesIO()).dump(self)
        return _unpickled, (saved.getvalue(),)

    def _take_turn(self, age: float, *, even_in_silence: bool = False) -> None:
        """Up to an age within this step. One that spans two periods may need a second turn."""
        deals = [cohort.input.deal(age, at_once=1) for cohort in self.cohorts]
        first = True
        while any(dealt := [next(deal, None) for deal in deals]) or (first and even_in_silence):
            for turn, events in zip(self.turns, dealt, strict=True):
                turn.begin(events)
            caregivers, infants = self.caregivers, self.infants
            if not first:  # the others keep what they made of the first turn
                caregivers = caregivers.select(lambda each: each.due is not None)
                infants = infants.select(lambda each: each.turn.due[each.row] is not None)
            _take_stages(caregivers, infants)
            first = False
        self.age, self.running = age, self.running and age < self.period[1]

    def _run_agents(self, age: float, stops: Sequence[float], at_stop: Callable) -> None:
        for stop in stops:
            self.step_until(stop)
            self.gather()
            at_stop(stop)
        self.step_until(age)

    def _run_compiled(self, age: float, stops: Sequence[float], at_stop: Callable) -> None:
        self.gather()
        before = [peers.beliefs.taken_in() for peers in self.peers]
        for stop in (*stops, age):
            for cohort in self.cohorts:
                cohort.fast_forward(stop)
            if stop < age:
                at_stop(stop)
        for peers, taken_in in zip(self.peers, before, strict=True):
            peers.scatter(peers.beliefs.taken_in() - taken_in)
        for turn in self.turns:
            turn.begin(None)
        self.age, self.running = age, age < self.period[1]

    def _skip(self, steps: int) -> None:
        """A DataCollector keeps one row for each step, or from Mesa 3.4 on, for each time."""
        self.steps += steps
        if steps and hasattr(self, "time"):
            self.time += steps  # type: ignore[has-type]
        if steps and (next_step := getattr(self, "_default_schedule", None)):
            next_step.pause()
            next_step.resume()

    def _within(self, age: float | None) -> float:
        return self.period[1] if age is None else min(max(age, self.age), self.period[1])

    def _collect(self) -> None:
        if self.datacollector:
            self.datacollector.collect(self)

    def _name_measures(self) -> None:
        for peers in self.peers:
            with np.errstate(all="ignore"):
                names = [*self.phenomenon.measures, *peers.infants[0].beliefs]
            give_attributes(names, peers.infants[0])

    def _populate(self, cohort: cohorts.Cohort) -> Turn:
        environment = cohort.input.environment
        lucky = any(beliefs.theory.rule.uses_luck for _, beliefs in cohort.beliefs)
        turn, families = Turn(cohort.input, lucky=lucky), []
        for row, number in enumerate(cohort.input.families):
            household = environment.households[number]
            families.append([
                self.caregiver_class(self, voice.name, household.name, turn, row, place)
                for place, voice in enumerate(household.voices)
            ])  # fmt: skip
        for number, beliefs in cohort.beliefs:
            peers = Peers(self.plans[number], beliefs, turn)
            self.peers.append(peers)
            for row, caregivers in enumerate(families):
                infant = self.infant_class(self, peers, row, caregivers)
                peers.infants.append(infant)
                self.infants.add(infant)
                for caregiver in caregivers:
                    caregiver.infants.append(infant)
                    self.caregivers.add(caregiver)
        return turn


def _take_stages(caregivers: AgentSet, infants: AgentSet) -> None:
    """`AgentSet.do` for each stage in turn, spelt out because that takes half the time."""
    for caregiver in list(caregivers):
        caregiver.speak()
    present = list(infants)
    for infant in present:
        infant.classify()
    present = present if len(present) == len(infants) else list(infants)  # one was removed
    for infant in present:
        infant.filter()
    for infant in present if len(present) == len(infants) else list(infants):
        infant.update()


def _seed(rng: Any, seed: int | None) -> int | None:
    if rng is None:
        return seed
    if seed is not None:
        raise InputError("give a model rng or seed, not both")
    if isinstance(rng, int | np.integer):
        return int(rng)
    return int(np.random.default_rng(rng).integers(2**63))


def _unpickled(saved: bytes) -> Model:
    model = pickle.loads(saved)
    model._name_measures()
    return model
