"""One tab's model, moved on by events, days or months, with what the page needs of its past."""

from collections import Counter, defaultdict
from itertools import islice
from typing import NamedTuple

import numpy as np

from childsim.engine.cohort import beliefs_of, intake
from childsim.experiments.populations.statistics import Summary
from childsim.model.model import Model
from childsim.views.chain import Follower
from childsim.views.page.setups import Setup

STRIDES = {"event": 0.0, "day": 1 / 30, "month": 1.0}  # in months
MISSED, OTHERS = "(missed)", "(all others)"
MOST_TYPES, MOST_MEASURES = 30, 100  # the commonest, and the first
# How far through learning a fast-forward notes the beliefs: most often at first, when they move.
STOPS = np.linspace(0, 1, 21) ** 2
MOST_POINTS = 800  # on a curve
FEW_STEPS = 3  # stepping the agents is as quick as a fast-forward up to here
ROUNDING = 1e-10  # months


class MeanAndRange(NamedTuple):
    mean: float
    low: float  # the middle 95% of infants lie between low and high
    high: float


class CurvePoint(NamedTuple):
    at: float  # an age, or a generation
    spreads: list[dict[str, MeanAndRange]]  # for each plan, by measure


class LiveRun:
    def __init__(self, setup: Setup, number: int = 0, lead: int = 0) -> None:
        """Events are counted for the infant with this number, under the plan numbered `lead`."""
        self.setup, self.plans, self.number, self.lead = setup, setup.plans, number, lead
        self.ages = self.plans[0].environment.period
        self.generations: list[CurvePoint] = []
        self._begin(Model(plans=self.plans))

    def follow(self, number: int) -> None:
        self.number = number
        self._followers: dict[int, Follower] = {}

    def follower(self, plan: int) -> Follower:
        """The followed infant under one plan, at its latest event however long ago that was."""
        own = self.plans[plan]
        if plan not in self._followers:
            compiled = self.setup.compiled
            self._followers[plan] = Follower(own, self.number, self.model, compiled=compiled)
        infant = self.model.infant(own.learner, self.number, own.corpus)
        self._followers[plan].hear(infant.peers.input.spoken_to(infant.row))
        return self._followers[plan]

    def step(self, stride: str) -> None:
        if stride != "event":
            self.go_to(self.model.age + STRIDES[stride])
        elif not self.skip_to(None):
            self.go_to(self.ages[1])

    def skip_to(self, kind: str | None) -> bool:
        """To the infant's next event of this type, or of any. False if it has no more."""
        follower = self.follower(self.lead)
        age = follower.model.age_of_next(follower.infant, [kind] if kind else None)
        if age is not None:
            self.go_to(age)
        return age is not None

    def go_to(self, age: float) -> None:
        model, (first, last) = self.model, self.ages
        age = last if age > last - ROUNDING else age
        if age <= model.age:
            return
        stops = [
            stop for stop in (first + (last - first) * STOPS).tolist() if model.age < stop < age
        ]
        if age <= model.age_after(FEW_STEPS):
            model.step_until(age)
        elif self.setup.compiled:
            model.fast_forward(age=age, stops=stops, at_stop=self._record)
        else:
            for stop in stops:
                model.step_until(stop)
                model.gather()
                self._record(stop)
            model.step_until(age)
        model.gather()
        self._record(age)
        if not model.running:
            self.generations.append(CurvePoint(model.generation, self.history[-1].spreads))

    def next_generation(self) -> None:
        """These infants first hear the rest of their input."""
        self.go_to(self.ages[1])
        if self.model.generation < self.plans[0].lineage.count:
            self._begin(self.model.next_generation())

    def tally(self, plan: int) -> dict[str, tuple[float, float]]:
        """By type, the mean events so far that an infant has taken in, and heard."""
        groups = beliefs_of(self.model.cohorts, plan)
        heard, taken = intake(groups)
        missed = sum(int(np.resize(e.input.spoken, e.size).sum()) for e in groups) - heard.total()
        counts = {
            kind: (taken.pop(kind, 0), heard.pop(kind)) for kind in self.kinds if kind in heard
        }
        if heard:
            counts[OTHERS] = taken.total(), heard.total()
        if missed:
            counts[MISSED] = 0, missed
        size = self.plans[plan].infants
        return {kind: (some / size, whole / size) for kind, (some, whole) in counts.items()}

    def _begin(self, model: Model) -> None:
        self.model, expected = model, Counter[str]()
        for each in (cohort.input for cohort in model.cohorts):
            expected.update({kind: np.sum(each.expected.get(kind, 0)) for kind in each.labels})
        commonest = dict(expected.most_common(MOST_TYPES))
        self.kinds = [kind for kind in expected if kind in commonest]
        self.history: list[CurvePoint] = []
        self.follow(self.number)
        self._record(model.age)

    def _record(self, age: float) -> None:
        history, closest = self.history, (self.ages[1] - self.ages[0]) / MOST_POINTS
        if len(history) > 1 and history[-1].at - history[-2].at < closest:
            history.pop()
        history.append(CurvePoint(age, [self._spreads(plan) for plan in range(len(self.plans))]))

    def _spreads(self, plan: int) -> dict[str, MeanAndRange]:
        summaries: dict[str, Summary] = defaultdict(Summary)
        for beliefs in beliefs_of(self.model.cohorts, plan):
            for name, values in islice(beliefs.measures().items(), MOST_MEASURES):
                summaries[name].add(values)
        rows = {name: summary.row() for name, summary in summaries.items()}
        return {
            name: MeanAndRange(row["mean"], row["low"], row["high"]) for name, row in rows.items()
        }
