"""The agents. Each method without arguments is one stage of the model's step."""

from typing import Any

import mesa
import numpy as np

from childsim.engine.minds import Minds
from childsim.engine.noise import MISSED
from childsim.learning.inspection import failure
from childsim.learning.measures import MEASURES
from childsim.learning.rule import State, positional
from childsim.model.script import Script
from childsim.phenomena.anaphoric_one.types import UNINFORMATIVE


class Home:
    """Where a family's latest event is heard. Learners that are compared share a home."""

    __slots__ = ("event", "family", "speaker")

    def __init__(self, family: str) -> None:
        self.family = family
        self.event: Any = None
        self.speaker: Caregiver | None = None


class Caregiver(mesa.Agent):
    def __init__(
        self, model: mesa.Model, name: str, home: Home, script: Script, row: int, voice: int
    ) -> None:
        super().__init__(model)
        self.name, self.home, self.script, self.row, self.voice = name, home, script, row, voice

    def speak(self) -> None:
        script, row = self.script, self.row
        if script.speakers[row] == self.voice:
            home = self.home
            home.event, home.speaker = script.events[row], self


class Infant(mesa.Agent):
    """After a step, `event`, `kind`, `passed` and `before` tell what this infant made of it."""

    def __init__(self, model: mesa.Model, learning: "Learning", home: Home, row: int) -> None:
        super().__init__(model)
        self.learning, self.home, self.row = learning, home, row
        self.number = int(learning.minds.talk.infants[row])
        self.constants = tuple(
            each[row] if isinstance(each, list) else each for each in learning.constants
        )
        self.state: State = ()
        self.before: State = ()
        self.event: Any = None  # as perceived; None if nothing was said, or it was missed
        self.kind: str | None = None
        self.passed = False
        self.taken_in = 0

    def classify(self) -> None:
        learning, event = self.learning, self.home.event
        lapses = learning.script.lapses
        if lapses and event is not None and (lapse := lapses[self.row]):
            event = None if lapse == MISSED else learning.misperceive(event)
        self.event = event
        self.kind = None if event is None else learning.classify(event)

    def filter(self) -> None:
        kind = self.kind
        self.passed = (
            kind is not None and kind != UNINFORMATIVE and self.learning.lets_in(self.event)
        )

    def update(self) -> None:
        self.before = state = self.state
        if self.passed:
            learning = self.learning
            try:
                self.state = learning.step(
                    self.kind, state, self.constants, learning.lucks[self.row]
                )
            except Exception as error:
                raise failure(learning.theory.rule.name, error) from error
            self.taken_in += 1

    @property
    def learner(self) -> str:
        return self.learning.name

    @property
    def age(self) -> float:
        return float(self.model.age)

    @property
    def settings(self) -> Any:
        values = vars(self.learning.minds.settings)
        own = {k: v[self.row].item() if isinstance(v, np.ndarray) else v for k, v in values.items()}
        return type(self.learning.minds.settings)(**own)

    @property
    def beliefs(self) -> dict[str, float]:
        """Every measure, by name."""
        return self.measures(self.state)

    def measures(self, state: State) -> dict[str, float]:
        found = self.learning.theory.rule.measures(tuple(map(np.float64, state)), self.settings)
        return {name: float(value) for name, value in found.items()}


def _measure(name: str) -> property:
    return property(lambda infant: infant.beliefs.get(name), doc=f"{name}; None if it has none.")


for _name in MEASURES:  # so that a DataCollector can ask for "p_nbar"
    setattr(Infant, _name, _measure(_name))


class Learning:
    """What the infants of one group share: their filter and rule, ready to call."""

    def __init__(self, name: str, corpus: str, minds: Minds, script: Script) -> None:
        theory, phenomenon = minds.theory, minds.talk.environment.phenomenon
        self.name, self.corpus, self.theory, self.minds, self.script = (
            name,
            corpus,
            theory,
            minds,
            script,
        )
        self.classify, self.misperceive = phenomenon.classify, phenomenon.misperceive
        self.lets_in = theory.filter or (lambda event: self.classify(event) in theory.passes)
        self.step = step = theory.rule.step(positional(theory.rule.update))
        if theory.rule.packed:
            numbers = {kind: number for number, kind in enumerate(phenomenon.types)}
            self.step = lambda kind, *rest: step(numbers[kind], *rest)
        self.constants = [np.asarray(each, float).tolist() for each in minds.constants]
        self.lucks = [0.0] * minds.size
        self.infants: list[Infant] = []

    def gather(self) -> None:
        """Copies the infants' states into the compiled driver's table."""
        self.minds.state = tuple(np.array([infant.state for infant in self.infants]).T)

    def scatter(self) -> None:
        """Copies them back. No one event stands for the stretch that was fast-forwarded."""
        states = zip(*(row.tolist() for row in self.minds.state), strict=True)
        for infant, state, taken in zip(
            self.infants, states, self.minds.taken_in(self.minds.talk.heard()).tolist(), strict=True
        ):
            infant.state = infant.before = state
            infant.event = infant.kind = infant.home.event = None
            infant.passed, infant.taken_in = False, taken
