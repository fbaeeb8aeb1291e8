"""One turn of talk in every family of a cohort: what is due to be said, and what was."""

import random
from typing import Any

import numpy as np

from childsim.engine import noise, streams
from childsim.engine.compiled import lanes
from childsim.engine.compiled.urn import NOTHING
from childsim.engine.input import Dealt, Input


class Turn:
    """Each list has an entry for each family."""

    def __init__(self, input: Input, *, lucky: bool) -> None:
        self.input, self.size, phenomenon = input, len(input.infants), input.environment.phenomenon
        examples = [phenomenon.examples.get(kind, [None]) for kind in input.labels]
        self._events = np.fromiter((e for each in (*examples, [None]) for e in each), object)
        self._wordings, self._types = np.zeros((2, NOTHING + 1), int)
        self._wordings[: len(examples)] = list(map(len, examples))
        self._starts = np.cumsum(self._wordings) - self._wordings
        numbers = {kind: number for number, kind in enumerate(phenomenon.types)}
        self._types[: len(examples)] = [numbers.get(kind, 0) for kind in input.labels]
        self._wording, self._voice = input.stream("wording"), input.stream("speaker")
        self._luck = input.stream("luck") if lucky else None
        self.begin(None)

    def begin(self, dealt: Dealt | None) -> None:
        self.said: list[Any] = [None] * self.size
        self.speakers: list[Any] = [None] * self.size
        self.due: list[Any] = [None] * self.size  # what the corpus deals
        self.voices = [0] * self.size  # which caregiver it is dealt to
        self.lapses = [noise.ATTENTIVE] * self.size
        self.lucks = [0.0] * self.size
        if dealt is None:
            return
        labels = lanes.get(dealt.said.labels, 0, self.size)
        wordings = (_chance(self._wording, dealt) * self._wordings[labels]).astype(int)
        self.due = self._events[self._starts[labels] + wordings].tolist()
        if self._luck is not None:
            self.lucks = _chance(self._luck, dealt).tolist()
        if dealt.lapses is not None:
            causes = lanes.get(dealt.lapses.labels, 0, self.size)
            self.lapses = np.take(self.input.lapses.possible, causes, mode="clip").tolist()
        if len(voices := self.input.by_voice[dealt.period]) > 1:
            # Who speaks doesn't affect learning, so it is drawn afterwards, given the type.
            voices = np.broadcast_to(voices, (*voices.shape[:2], self.size))
            shares = voices[:, self._types[labels], np.arange(self.size)]
            shares = np.where(shares.any(axis=0), shares, voices.sum(axis=1))  # a slip's type
            self.voices = streams.choose(shares, _chance(self._voice, dealt)).tolist()

    def draw_afresh(self, row: int, chance: random.Random) -> None:
        """For an event that nobody was dealt, and so has no random numbers of its own."""
        changes = noise.lapses(self.input.environment.phenomenon, self.input.settings)
        weights = [np.broadcast_to(each.chance, self.size)[row] for each in changes]
        (self.lapses[row],) = chance.choices(range(len(weights)), weights)
        self.lucks[row] = chance.random()


def _chance(stream: np.ndarray, dealt: Dealt) -> np.ndarray:
    """Each infant's uniform number for the first of these events."""
    return streams.luck(streams.later(stream[0], dealt.first), stream[1])
