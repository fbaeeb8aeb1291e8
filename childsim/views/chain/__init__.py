"""One event's whole chain as plain data: from what was said to what the infant now believes.

`html.py` and `text.py` show it, in the words and drawings of the phenomenon's `Explainer`.
"""

import copy
import random
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from childsim.engine.plan import Plan
from childsim.learning.phenomenon import UNINFORMATIVE, Measure
from childsim.learning.theory import Theory
from childsim.model.agents import Infant
from childsim.model.model import Model
from childsim.views.chain.explainer import Picture, WeighedReading, explainer


class HeardEvent(NamedTuple):
    """What reached the infant."""

    age: float
    number: int  # of the event, from 1; 0 for one that a student typed
    speaker: str
    utterance: str
    missed: bool
    pictures: dict[str, Picture]
    mistaken: Picture | None = None  # the scene as the infant took it, if that differs


@dataclass(frozen=True)
class Chain:
    learner: str
    infant: int
    heard: HeardEvent | None  # None before the infant is first spoken to
    kind: str | None
    kind_label: str
    kind_reason: str
    passed: bool
    filter_reason: str
    weighs: bool  # whether the rule ever gives readings
    readings: tuple[WeighedReading, ...]
    change: str
    before: dict[str, float]
    after: dict[str, float]
    measures: dict[str, Measure]


class Follower:
    """One infant, in a model of its own. It hears and learns as it does among the others."""

    def __init__(
        self, plan: Plan, number: int, among: Model | None = None, *, compiled: bool = False
    ) -> None:
        """It is of the same generation as the model `among`, or else of the first."""
        inherited: dict[str, Any] = {}
        if among and among.grammars:
            place = list(map(id, among.plans)).index(id(plan))
            inherited = {"generation": among.generation, "grammars": [among.grammars[place]]}
        self.model = Model(plans=[plan], numbers=np.array([number]), **inherited)
        self.infant = self.model.infant(plan.learner, number)
        self.explainer, self.compiled = explainer(plan.environment.phenomenon), compiled
        self.input, self.spoken = self.infant.peers.input, 0
        self.chain = self._chain(self.infant, None)

    def hear(self, event: int) -> Chain:
        """Goes on to the event with this number, which the scheduler's last step then is."""
        if event > self.spoken:
            model, infant, age = self.model, self.infant, self.input.age_at(0, event)
            if self.compiled and event > self.spoken + 1:
                model.fast_forward(age=self.input.age_at(0, event - 1))
            model.step_until(age)
            assert infant.speaker
            family = f" ({infant.family})" if len(self.input.environment.households) > 1 else ""
            heard = self._heard(infant, age, event, infant.speaker.name + family)
            self.chain, self.spoken = self._chain(infant, heard), event
        return self.chain

    def imagine(self, event: Any) -> Chain:
        """What the infant would make of an event now. A copy hears it, so nothing changes."""
        twin = copy.copy(self.infant)
        twin.turn = copy.copy(twin.turn)
        twin.turn.begin(None)
        twin.turn.said[0], twin.turn.lucks[0] = event, random.random()
        twin.classify()
        twin.filter()
        twin.update()
        return self._chain(twin, self._heard(twin, twin.age, 0, "you"))

    def _heard(self, infant: Infant, age: float, number: int, speaker: str) -> HeardEvent:
        pictures, missed = self.explainer.pictures(infant.said), infant.event is None
        seen = None if missed else self.explainer.pictures(infant.event).get("scene")
        mistaken = None if seen == pictures.get("scene") else seen
        words = getattr(infant.said, "utterance", "") or self.explainer.words(infant.said, number)
        utterance = str(words or infant.peers.classify(infant.said))
        if real := infant.recorded:  # the event is an invented one of the same type
            utterance = real.text or f"({real.file}, line {real.line})"
            pictures = pictures if self.explainer.pictures_show_type else {}
            mistaken = None
        return HeardEvent(age, number, speaker, utterance, missed, pictures, mistaken)

    def _chain(self, infant: Infant, heard: HeardEvent | None) -> Chain:
        theory, kind, words = infant.peers.theory, infant.kind, self.explainer
        before, after = infant.measures(infant.before), infant.beliefs
        unmoved = "This event changes no measure." if before == after else ""
        role = "" if theory.name == infant.learner else f" (as {theory.name})"
        return Chain(
            learner=infant.learner + role,
            infant=infant.number,
            heard=heard,
            kind=kind,
            kind_label=words.label(kind) if kind else "",
            kind_reason=self._reason(infant, kind) if kind else "",
            passed=infant.passed,
            filter_reason=self._filter_reason(theory, kind),
            weighs=bool(theory.rule.readings),
            readings=tuple(words.readings(infant)) if infant.passed else (),
            change=(words.change(infant) or unmoved) if infant.passed else "",
            before=before,
            after=after,
            measures={name: self.model.phenomenon.describe(name) for name in after},
        )

    def _reason(self, infant: Infant, kind: str) -> str:
        if infant.recorded:
            why = "it was coded so" if kind == infant.recorded.type else "by a slip or a mistake"
            invented = infant.peers.theory.rule.readings and not self.explainer.pictures_show_type
            return f"{why} (any words weighed below are only an example)" if invented else why
        return self.explainer.reason(infant.event, kind)

    def _filter_reason(self, theory: Theory, kind: str | None) -> str:
        if kind is None:
            return "nothing reached the filter"
        if kind == UNINFORMATIVE:
            return "no learner uses an uninformative event"
        return f"its filter passes {'' if kind in theory.passes else 'only '}{theory.filter_words}"


def first_steps(plan: Plan, n: int, number: int = 0) -> list[Chain]:
    """The first n events of one infant, or all if it hears fewer. It is of generation 1."""
    follower = Follower(plan, number)
    return [follower.hear(event + 1) for event in range(min(n, follower.input.total_for(0)))]
