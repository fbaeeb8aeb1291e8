"""One dealt event for each family, as the agents need it: who says what, and who is listening."""

from typing import Any

import numpy as np

from childsim.engine import streams
from childsim.engine.compiled import lanes
from childsim.engine.compiled.urn import NOTHING
from childsim.engine.talk import Dealt, Talk
from childsim.phenomena.anaphoric_one.speech import spoken


class Script:
    def __init__(self, talk: Talk) -> None:
        self.talk, self.size, phenomenon = talk, len(talk.infants), talk.environment.phenomenon
        kinds = [kind if kind in phenomenon.types else None for kind in talk.labels]
        self._wordings = len(next(iter(phenomenon.examples.values())))
        self._repertoire = np.full((NOTHING + 1, self._wordings), None, object)
        self._types = np.zeros(NOTHING + 1, int)
        for label, kind in enumerate(kinds):
            if kind:
                self._types[label] = list(phenomenon.types).index(kind)
                for wording, event in enumerate(spoken(phenomenon, kind)):
                    self._repertoire[label, wording] = event
        self._wording, self._speaker = talk.stream("wording"), talk.stream("speaker")
        self.clear()

    def clear(self) -> None:
        self.events: list[Any] = [None] * self.size
        self.speakers = [0] * self.size
        self.lapses: list[int] = []

    def cue(self, dealt: Dealt) -> None:
        said = lanes.get(dealt.said.labels, 0, self.size)
        wordings = (chance(self._wording, dealt) * self._wordings).astype(int)
        self.events = self._repertoire[said, wordings].tolist()
        if dealt.lapses is not None:
            causes = lanes.get(dealt.lapses.labels, 0, self.size)
            self.lapses = np.take(self.talk.lapses.possible, causes, mode="clip").tolist()
        voices = self.talk.by_voice[dealt.period]
        if len(voices) > 1:
            # Who speaks doesn't affect learning, so it is drawn afterwards, given the type.
            voices = np.broadcast_to(voices, (*voices.shape[:2], self.size))
            shares = voices[:, self._types[said], np.arange(self.size)]
            shares = np.where(shares.any(axis=0), shares, voices.sum(axis=1))  # a slip's type
            speakers = streams.choose(shares, chance(self._speaker, dealt))
            self.speakers = np.where(said == NOTHING, 0, speakers).tolist()


def chance(stream: np.ndarray, dealt: Dealt) -> np.ndarray:
    """Each infant's uniform number for the first of these events."""
    return streams.luck(streams.later(stream[0], dealt.first), stream[1])
