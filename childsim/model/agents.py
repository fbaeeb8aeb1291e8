"""The agents. `speak`, `classify`, `filter` and `update` are the stages of a step."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import mesa
import numpy as np

from childsim.engine.beliefs import Beliefs
from childsim.engine.noise import MISSED
from childsim.engine.plan import Plan
from childsim.engine.recordings import RealEvent
from childsim.learning.arrays import Cells
from childsim.learning.inspection import failure
from childsim.learning.phenomenon import UNINFORMATIVE
from childsim.learning.rule import State
from childsim.model.turn import Turn

COPIED_CELLS = 2**16  # arrays up to this size are copied in each step, so `before` keeps the old


class Caregiver(mesa.Agent):
    """To change what she says, override `speak`, and call `say` or stay silent."""

    def __init__(
        self, model: mesa.Model, name: str, family: str, turn: Turn, row: int, voice: int
    ) -> None:
        super().__init__(model)
        self.name, self.family, self.turn, self.row, self.voice = name, family, turn, row, voice
        self.infants: list[Infant] = []  # several where learners that are compared share her

    def speak(self) -> None:
        turn, row = self.turn, self.row
        if turn.voices[row] == self.voice:  # say(self.due), spelt out since it is the inner loop
            turn.said[row], turn.speakers[row] = turn.due[row], self

    def say(self, event: Any) -> None:
        """Says an event, or one of the type with this name. An infant hears one in each step."""
        turn, row, phenomenon = self.turn, self.row, self.model.phenomenon
        if isinstance(event, str):
            event = self.random.choice(phenomenon.examples[phenomenon.type_named(event)])
        if event is None:
            return
        if turn.due[row] is None:
            turn.draw_afresh(row, self.random)
        turn.said[row], turn.speakers[row] = event, self
        turn.voices[row] = self.voice if turn.voices[row] == self.voice else -1  # she interrupts

    @property
    def due(self) -> Any:
        """The event that the corpus deals her in this step, or None."""
        return self.turn.due[self.row] if self.turn.voices[self.row] == self.voice else None

    @property
    def infant(self) -> "Infant":
        return self.infants[0]


class Infant(mesa.Agent):
    """Each stage leaves its answer on the infant, where the next stage reads it."""

    event: Any  # as perceived; None if nothing was said, or it was missed
    kind: str | None
    passed: bool
    taken_in: int
    state: State
    before: State

    def __init__(
        self, model: mesa.Model, peers: "Peers", row: int, caregivers: list[Caregiver]
    ) -> None:
        super().__init__(model)
        self.peers, self.turn, self.row, self.caregivers = peers, peers.turn, row, caregivers
        self.number = int(peers.input.infants[row])
        self.constants = peers.beliefs.constants_of(row)
        self.state = self.before = peers.first_states[row]
        self.event, self.kind, self.passed, self.taken_in = None, None, False, 0

    def classify(self) -> None:
        """Sets `event` and `kind`."""
        turn, row = self.turn, self.row
        event = turn.said[row]
        if turn.lapses[row] and event is not None:
            event = None if turn.lapses[row] == MISSED else self.peers.misperceive(event)
        self.event = event
        self.kind = None if event is None else self.peers.classify(event)

    def filter(self) -> None:
        """Sets `passed`."""
        kind = self.kind
        self.passed = kind is not None and kind != UNINFORMATIVE and self.peers.lets_in(self.event)

    def update(self) -> None:
        """Sets `state`, if an informative event has passed."""
        self.before = state = self.state
        if self.passed and (kind := self.kind) is not None and kind != UNINFORMATIVE:
            peers = self.peers
            given = self.event if peers.reads_event else kind
            if peers.copies:
                state = tuple([each.copy() if type(each) is Cells else each for each in state])
            try:
                self.state = peers.step(given, state, self.constants, self.turn.lucks[self.row])
            except Exception as error:
                raise failure(self.peers.theory.rule.name, error) from error
            self.taken_in += 1

    @property
    def learner(self) -> str:
        return self.peers.plan.learner

    @property
    def age(self) -> float:
        return float(self.model.age)

    @property
    def family(self) -> str:
        return self.caregivers[0].family

    @property
    def said(self) -> Any:
        """What was said to it in the last step, whether or not it was listening."""
        return self.turn.said[self.row]

    @property
    def recorded(self) -> RealEvent | None:
        """Where a corpus is replayed, the real event that `said` stands for."""
        turn, row = self.turn, self.row
        return turn.real[row] if turn.real and self.said is turn.due[row] else None

    @property
    def speaker(self) -> Caregiver | None:
        return None if self.said is None else self.turn.speakers[self.row]

    @cached_property
    def settings(self) -> Any:
        shared = self.peers.beliefs.settings
        return type(shared)(
            **{
                name: value[self.row].item() if isinstance(value, np.ndarray) else value
                for name, value in vars(shared).items()
            }
        )

    @property
    def beliefs(self) -> dict[str, float]:
        """Every measure, by name. Each is also an attribute."""
        return self.measures(self.state)

    def measures(self, state: State) -> dict[str, float]:
        state = tuple(each if isinstance(each, np.ndarray) else np.float64(each) for each in state)
        found = self.peers.theory.rule.measures(state, self.settings)
        found = self.peers.input.environment.phenomenon.with_contrasts(found)
        return {name: float(value) for name, value in found.items()}


def give_attributes(measures: Iterable[str], infant: Infant) -> None:
    """So that a DataCollector can ask for a measure. `__getattr__` would slow every stage."""

    def attribute(name: str) -> property:
        return property(lambda each: each.beliefs.get(name), doc=f"{name}; None if it has none.")

    taken = set(dir(infant))
    for name in measures:
        if name not in taken:
            setattr(Infant, name, attribute(name))
        if not hasattr(Caregiver, name):  # `agent_reporters` asks her too
            setattr(Caregiver, name, None)


class Peers:
    """The infants of a cohort who share a learner, and their rows in the engine's arrays."""

    def __init__(self, plan: Plan, beliefs: Beliefs, turn: Turn) -> None:
        self.plan, self.beliefs, self.input, self.turn = plan, beliefs, beliefs.input, turn
        self.theory, phenomenon = beliefs.theory, plan.environment.phenomenon
        self.classify = phenomenon.classify
        self.lets_in = self.theory.filter or self._is_listed
        self.misperceive: Any = phenomenon.misperceive
        self.step, self.reads_event = beliefs.step, self.theory.rule.reads_event
        self.copies = beliefs.layout.has_arrays and beliefs.layout.size <= COPIED_CELLS
        self.first_states = beliefs.states()
        self.infants: list[Infant] = []  # by row, with any that were removed
        self.present = np.ones(beliefs.size, bool)

    def _is_listed(self, event: Any) -> bool:
        return self.classify(event) in self.theory.passing

    def gather(self) -> None:
        """Copies the infants' states into the arrays."""
        self.beliefs.set_states([infant.state for infant in self.infants])

    def scatter(self, taken_in: np.ndarray) -> None:
        """Copies them back. No one event stands for the stretch that was fast-forwarded."""
        states = self.beliefs.states()
        rows = zip(self.infants, states, taken_in.tolist(), self.present.tolist(), strict=True)
        for infant, state, taken, present in rows:
            if present:
                infant.state = infant.before = state
                infant.event, infant.kind, infant.passed = None, None, False
                infant.taken_in += taken
