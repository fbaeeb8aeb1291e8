"""One turn of talk in every family of a cohort: what is due to be said, and what was."""

import random
from typing import Any

import numpy as np

from childsim.engine import noise, streams
from childsim.engine.compiled import lanes
from childsim.engine.compiled.each_infant import by_infant
from childsim.engine.input import Dealt, Input


class Turn:
    """Each list has an entry for each family."""

    def __init__(self, input: Input, *, lucky: bool) -> None:
        self.input, self.size, self._lucky = input, len(input.infants), lucky
        self._events = np.fromiter((*input.environment.phenomenon.repertoire, None), object)
        self.begin(None)

    def begin(self, dealt: Dealt | None) -> None:
        self.said: list[Any] = [None] * self.size
        self.speakers: list[Any] = [None] * self.size
        self.due: list[Any] = [None] * self.size  # what the corpus deals
        self.voices = [0] * self.size  # which caregiver it is dealt to
        self.lapses = [noise.ATTENTIVE] * self.size
        self.lucks = [0.0] * self.size
        self.real = self.input.real_events() if dealt else []  # where a corpus is replayed
        if dealt is None:
            return
        self.due = self._events[self.input.said(dealt)[:, 0]].tolist()
        if self._lucky:
            self.lucks = self.input.chance("luck", dealt)[:, 0].tolist()
        if dealt.lapses is not None:
            causes = lanes.get(dealt.lapses.labels[:, :1], self.size)[0]
            self.lapses = np.take(self.input.lapses.possible, causes, mode="clip").tolist()
        if len(voices := self.input.by_voice[dealt.period]) > 1:
            # Who speaks doesn't affect learning, so it is drawn afterwards, given the type.
            voices = np.broadcast_to(voices, (*voices.shape[:2], self.size))
            kinds = by_infant(dealt.said, self.input.kinds, self.size)[:, 0]
            shares = voices[:, np.maximum(kinds, 0), np.arange(self.size)]
            shares = np.where(shares.any(axis=0), shares, voices.sum(axis=1))  # a slip's type
            self.voices = streams.choose(shares, self.input.chance("speaker", dealt)[:, 0]).tolist()

    def draw_afresh(self, row: int, chance: random.Random) -> None:
        """For an event that nobody was dealt, and so has no random numbers of its own."""
        changes = noise.lapses(self.input.environment.phenomenon, self.input.settings)
        weights = [np.broadcast_to(each.chance, self.size)[row] for each in changes]
        (self.lapses[row],) = chance.choices(range(len(weights)), weights)
        self.lucks[row] = chance.random()
