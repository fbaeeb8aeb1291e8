"""Deals some infants their events, in order of age. Both drivers get their events from here."""

import copy
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from childsim.engine import noise
from childsim.engine.by_type import ByType
from childsim.engine.compiled import lanes
from childsim.engine.compiled.each_infant import by_infant, lucks_of
from childsim.engine.compiled.large_urn import LargeUrn
from childsim.engine.compiled.replay import Replay
from childsim.engine.compiled.tally import LargeTally, OutcomeTally
from childsim.engine.compiled.urn import FEW_LABELS, Outcomes, Urn
from childsim.engine.environment import Environment, whole_counts
from childsim.engine.noise import Noise
from childsim.engine.recordings import RealEvent
from childsim.engine.sums import in_order
from childsim.errors import InputError
from childsim.learning.phenomenon import Speech

SLACK = 1e-7  # of an event, so that one due at exactly this age isn't lost to rounding


class Dealt(NamedTuple):
    """Some events for each infant, as indices of Input.labels."""

    said: Outcomes
    lapses: Outcomes | None  # indices of Input.lapses.possible
    perceived: Outcomes
    period: int
    first: np.ndarray  # each infant's first event's number, from 0


class Input:
    def __init__(
        self,
        environment: Environment,
        infants: np.ndarray,
        generation: int = 1,
        grammars: np.ndarray | None = None,
    ) -> None:
        """`grammars` has a column for each infant: what its caregivers learnt, on average."""
        self.environment, self.infants, self.generation = environment, infants, generation
        self.settings = environment.draw(environment.settings, generation, infants)
        self.families = environment.families(infants)
        self._streams: dict[str, np.ndarray] = {}
        speech = self._speech(grammars)
        lapses = noise.lapses(environment.phenomenon, self.settings)
        self.replace = speech.drawn or environment.sampling != "shuffle"
        numbers = environment.phenomenon.numbers
        # Shaped (periods, voices, types, infants or 1).
        self.by_voice = ByType.of(speech.counts, numbers).rows.transpose(1, 2, 0, 3)
        self.events, counts = self._counts(speech.drawn or self.settings.events is not None)
        expected = ByType(numbers, in_order(counts))
        self.expected = noise.expected_after(noise.expected_after(expected, speech.changes), lapses)

        present = np.flatnonzero(counts.any(axis=(0, 2))).tolist() or [0]
        types, self._weights = list(numbers), counts[:, present]
        self.labels = [types[kind] for kind in present]
        self._slips = Noise(speech.changes, lambda: self.stream("speaking"), self.labels)
        self.lapses = Noise(lapses, lambda: self.stream("listening"), self.labels)
        # Each label's type, by number. It is -1 for an uninformative one, and lastly for NOTHING.
        added = [numbers.get(kind, -1) for kind in self.labels[len(present) :]]
        self.kinds = np.array([*present, *added, -1], np.int32)

        large = len(self.labels) > FEW_LABELS
        if environment.stretches:
            self._urn: Any = Replay(self.stream("events"), large=large)
        else:
            self._urn = (LargeUrn if large else Urn)(self.stream("events"), replace=self.replace)
        self._fill(0)
        self._exact = not (self.replace or self._slips or self.lapses or large)
        if not self._exact:
            self._tally = (LargeTally if large else OutcomeTally)(len(self.labels), len(infants))
        self._period, self.spoken = 0, np.zeros(self.events.shape[1], np.int64)
        self._earlier = self.spoken  # the events of the periods that are over

    def _speech(self, grammars: np.ndarray | None) -> Speech:
        phenomenon = self.environment.phenomenon
        expected = self.environment.expected_events(self.infants, self.families, self.settings)
        by_type = ByType(phenomenon.numbers, expected.transpose(2, 0, 1, 3))
        return phenomenon.speak(by_type, self.settings, grammars)

    def _counts(self, exact_total: bool) -> tuple[np.ndarray, np.ndarray]:
        """The events in each period, and how many of each type: exactly, or on average."""
        weights = in_order(self.by_voice.swapaxes(0, 1))
        counts = whole_counts(weights, exact_total=exact_total)
        events = counts.sum(axis=1)
        if self.replace:
            total = in_order(weights.swapaxes(0, 1))[:, None]
            counts = weights * events[:, None] / np.where(total > 0, total, 1)
        return events, counts

    def _fill(self, period: int) -> None:
        if not self.environment.stretches:
            self._urn.fill(self._weights[period])
            return
        labels = {kind: label for label, kind in enumerate(self.labels)}
        recordings = [
            [event for event in recording if event.type in labels]
            for recording in self.environment.stretches[period].recordings
        ]
        if self.events[period].any() and not any(recordings):
            raise InputError("no recording holds a coded event, so none can be replayed")
        self._real = [event for recording in recordings for event in recording]
        self._urn.fill([[labels[event.type] for event in each] for each in recordings])

    def real_events(self) -> list[RealEvent | None]:
        """For each infant, the real event behind the first that it was last dealt, if any."""
        if not self.environment.stretches:
            return []
        places = self._urn.places[: len(self.infants), 0].tolist()
        return [None if place < 0 else self._real[place] for place in places]

    def stream(self, purpose: str) -> np.ndarray:
        if purpose not in self._streams:
            name = f"{purpose} {self.generation}"
            self._streams[purpose] = self.environment.stream(name, self.infants)
        return self._streams[purpose]

    def expected_intake(self, passes: np.ndarray) -> Any:
        """`passes` says of each type whether it counts."""
        intake = in_order(self.expected.rows[passes]) if passes.any() else np.zeros(1)
        intake = np.round(intake, 6)  # so that a whole number stays whole
        return intake if len(intake) > 1 else float(intake[0])

    def heard(self) -> np.ndarray:
        """Each infant's events so far, with a row for each label that it took them for."""
        if self._exact:  # whatever has left the urn, so nothing needs counting
            return self._weights[: self._period + 1].sum(axis=0) - self._urn.left()
        return self._tally.counts

    def said(self, dealt: Dealt) -> np.ndarray:
        """A row for each infant: its events' places in the phenomenon's repertoire, or -1."""
        first, wordings = self._wordings
        events = by_infant(dealt.said, first, len(self.infants))
        if wordings is not None:
            chance = self.chance("wording", dealt, events.shape[1])
            events += (chance * by_infant(dealt.said, wordings, len(self.infants))).astype(np.int32)
        return events

    @cached_property
    def _wordings(self) -> tuple[np.ndarray, np.ndarray | None]:
        """Of each label: its first event's place, and how many it has, if any has several."""
        counts = self.environment.phenomenon.wordings
        first = np.r_[np.cumsum(counts) - counts, -1][self.kinds].astype(np.int32)
        counts = np.r_[counts, 0][self.kinds].astype(np.int32)
        return first, counts if counts.max() > 1 else None

    def chance(self, purpose: str, dealt: Dealt, events: int = 1) -> np.ndarray:
        """A row for each infant: its uniform numbers for the first of these events."""
        return lucks_of(self.stream(purpose), dealt.first, events)

    def deal(
        self, age: float, at_once: int | None = None, *, wordings: bool = True
    ) -> Iterator[Dealt]:
        """Every event up to this age. Those of a period come evenly, the last at its end.

        Without `wordings` it is quicker, but `said` and `lapses` must not be read.
        """
        ages = self.environment.ages
        few = len(self.labels) <= FEW_LABELS
        spare = lanes.LANES if few else 64  # lanes that may be unused
        chunk = lanes.CHUNK if few and not wordings else lanes.CHUNK // 4  # of wider numbers
        at_once = at_once or max(chunk // (len(self.infants) + spare), 1)
        while True:
            period = self._period
            elapsed = min((age - ages[period]) / (ages[period + 1] - ages[period]), 1)
            target = (self.events[period] * elapsed + SLACK).astype(np.int64)
            left = np.maximum(target + self._earlier - self.spoken, 0)
            for _ in range(0, left.max(), at_once):
                due = np.minimum(left, at_once)
                said, _ = self._slips.apply(self._urn.deal(due), due)
                perceived, lapses = self.lapses.apply(said, due, keep=wordings)
                if not self._exact:
                    self._tally.add(perceived)
                first, self.spoken, left = self.spoken, self.spoken + due, left - due
                yield Dealt(said, lapses, perceived, period, first)
            if elapsed < 1 or period == len(self.events) - 1:
                return
            self._period, self._earlier = period + 1, self._earlier + self.events[period]
            self._fill(self._period)

    def spoken_to(self, row: int) -> int:
        return own(self.spoken, row)

    def total_for(self, row: int) -> int:
        return own(self.events.sum(axis=0), row)

    def age_at(self, row: int, event: int) -> float:
        """When an infant hears the event with this number, from 1."""
        ends = np.cumsum(self.events[:, min(row, self.events.shape[1] - 1)])
        period = int(np.searchsorted(ends, event))
        start = ends[period - 1] if period else 0
        return float(
            np.interp(event, [start, ends[period]], self.environment.ages[period : period + 2])
        )

    def age_of_next(self, row: int, kinds: Collection[str] | None = None) -> float | None:
        """When an infant will next be spoken to, or next perceive one of these types."""
        if kinds is None:
            spoken = self.spoken_to(row)
            return self.age_at(row, spoken + 1) if spoken < self.total_for(row) else None
        labels = [label for label, kind in enumerate(self.labels) if kind in kinds]
        block, lane = divmod(row, lanes.LANES)
        ahead = copy.deepcopy(self, {id(self.environment): self.environment})
        for dealt in ahead.deal(self.environment.period[1]):
            coming = dealt.perceived.labels[block, : dealt.perceived.lengths[block], lane]
            if len(found := np.flatnonzero(np.isin(coming, labels))):
                return self.age_at(row, own(dealt.first, row) + found[0] + 1)
        return None


def own(counts: np.ndarray, row: int) -> int:
    """One infant's count, from an array with one for each infant or one for all."""
    return int(counts[min(row, len(counts) - 1)])
