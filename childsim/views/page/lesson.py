"""One tab's model, moved on by events, days or months, with what the page needs of its past."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from childsim.engine.minds import Minds
from childsim.experiments.statistics import Summary
from childsim.model.agents import Infant
from childsim.model.model import MONTHS, Model
from childsim.scenario.scenario import FIRST_AGE, LAST_AGE
from childsim.views.chain import Chain, chain, events_spoken, step_onto
from childsim.views.page.choices import Course

STRIDES = {"event": 0.0, "day": 1 / 30, "month": 1.0}  # in months
MISSED = "(missed)"
# A fast-forward notes the beliefs at these ages: closest at first, when they move fastest.
STOPS = (FIRST_AGE + MONTHS * np.linspace(0, 1, 21) ** 2).tolist()
CLOSEST = 0.005  # months between points that are kept
FEW_STEPS = 3  # stepping the agents is as quick as a fast-forward up to here
ROUNDING = 1e-10  # months


class Spread(NamedTuple):
    mean: float
    low: float  # the middle 95% of infants lie between low and high
    high: float


class Point(NamedTuple):
    at: float  # an age, or a generation
    spreads: list[dict[str, Spread]]  # for each plan, by measure


class Lesson:
    def __init__(self, course: Course, infant: int = 0, lead: int = 0) -> None:
        """Events are counted for one infant, under the plan numbered `lead`."""
        self.course, self.plans, self.number, self.lead = course, course.plans, infant, lead
        self.generations: list[Point] = []
        self._begin(Model(plans=self.plans))

    def infant(self, plan: int) -> Infant:
        return self.model.infant(self.plans[plan].learner, self.number, self.plans[plan].corpus)

    def follow(self, number: int) -> None:
        self.number, self._spoken = number, [-1] * len(self.plans)
        self.chains: dict[int, Chain] = {}
        self._note_chains()

    def step(self, stride: str) -> None:
        if stride == "event":
            event = self.model.age_of_next(self.infant(self.lead))
            self._go(event, LAST_AGE if event is None else event)
        else:
            self._go_to(self.model.age + STRIDES[stride])

    def skip_to(self, kind: str) -> bool:
        """False, with nothing moved, if the infant will perceive no more of this type."""
        event = self.model.age_of_next(self.infant(self.lead), [kind])
        if event is not None:
            self._go(event, event)
        return event is not None

    def next_generation(self) -> None:
        """These infants first hear the rest of their input."""
        self._go_to(LAST_AGE)
        if self.model.generation < self.plans[0].lineage.count:
            self._begin(self.model.next_generation())

    def minds(self, plan: int) -> Iterator[Minds]:
        """Several for a mix of learners."""
        groups = (group for cohort in self.model.cohorts for group in cohort.groups)
        return (group.minds for group in groups if group.plan == plan)

    def tally(self, plan: int) -> dict[str, tuple[float, float]]:
        """By type, the mean events so far that an infant has taken in, and heard."""
        heard: Counter[str] = Counter()
        taken: Counter[str] = Counter()
        missed = 0
        for minds in self.minds(plan):
            counts = {kind: int(each.sum()) for kind, each in minds.talk.heard().items()}
            heard.update(counts)
            taken.update({kind: n for kind, n in counts.items() if kind in minds.theory.passes})
            missed += int(np.resize(minds.talk.spoken, minds.size).sum()) - sum(counts.values())
        heard.update({MISSED: missed} if missed else {})
        size = self.plans[plan].infants
        return {kind: (taken[kind] / size, count / size) for kind, count in heard.items()}

    def _begin(self, model: Model) -> None:
        self.model = model
        self.history: list[Point] = []
        self.follow(self.number)
        self._record(model.age)

    def _go_to(self, age: float) -> None:
        age = LAST_AGE if age > LAST_AGE - ROUNDING else age
        infant = self.infant(self.lead)
        talk, row = infant.learning.minds.talk, infant.row
        coming = range(talk.spoken_to(row) + 1, talk.total_for(row) + 1)
        due = bisect_right(coming, age + ROUNDING, key=lambda event: talk.age_at(row, event))
        self._go(talk.age_at(row, coming[due - 1]) if due else None, age)

    def _go(self, event: float | None, age: float) -> None:
        """To an age, through the scheduler for the infant's last event, so that it can be shown."""
        if not self.model.running:
            return
        if event is not None:
            step_onto(self.model, event, self._advance)
            self._note_chains()
        self._advance(age)
        self._note_chains()
        self.model.gather()
        self._record(self.model.age)
        if not self.model.running:
            self.generations.append(Point(self.model.generation, self.history[-1].spreads))

    def _advance(self, age: float) -> None:
        model = self.model
        stops = [stop for stop in STOPS if model.age < stop < age]
        if age <= model.age_after(FEW_STEPS):
            model.step_until(age)
        elif self.course.compiled:
            model.fast_forward(age=age, stops=stops, at_stop=self._record)
        else:
            for stop in stops:
                model.step_until(stop)
                model.gather()
                self._record(stop)
            model.step_until(age)

    def _note_chains(self) -> None:
        """An infant's chain stands until it is next spoken to."""
        for plan, before in enumerate(self._spoken):
            infant = self.infant(plan)
            if (spoken := events_spoken(infant)) != before:
                self.chains[plan], self._spoken[plan] = chain(infant), spoken

    def _record(self, age: float) -> None:
        if len(self.history) > 1 and self.history[-1].at - self.history[-2].at < CLOSEST:
            self.history.pop()
        self.history.append(Point(age, [self._spreads(plan) for plan in range(len(self.plans))]))

    def _spreads(self, plan: int) -> dict[str, Spread]:
        summaries: dict[str, Summary] = defaultdict(Summary)
        for minds in self.minds(plan):
            for name, values in minds.measures().items():
                summaries[name].add(values)
        rows = {name: summary.row() for name, summary in summaries.items()}
        return {name: Spread(row["mean"], row["low"], row["high"]) for name, row in rows.items()}
