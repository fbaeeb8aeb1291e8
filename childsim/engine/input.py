"""Deals some infants their events, in order of age. Both drivers get their events from here."""

import copy
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np

from childsim.engine import noise
from childsim.engine.compiled import lanes
from childsim.engine.compiled.urn import Outcomes, Urn, add_to_tally
from childsim.engine.environment import Environment, in_order, whole_counts
from childsim.engine.noise import Noise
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
        speech = self._speech(grammars)
        lapses = noise.lapses(environment.phenomenon, self.settings)
        self.replace = speech.drawn or environment.sampling == "draw"
        types = list(environment.phenomenon.types)
        # Shaped (periods, voices, types, infants or 1).
        self.by_voice = np.stack(np.broadcast_arrays(*map(speech.counts.__getitem__, types)), 2)
        self.events, counts = self._counts(speech.drawn or self.settings.events is not None)
        expected = dict(zip(types, in_order(counts), strict=True))
        self.expected = noise.expected_after(noise.expected_after(expected, speech.changes), lapses)

        present = np.flatnonzero(counts.any(axis=(0, 2))).tolist() or [0]
        self.labels, self._weights = [types[kind] for kind in present], counts[:, present]
        self._urn = Urn(self.stream("events"), replace=self.replace)
        self._urn.fill(self._weights[0])
        self._slips = Noise(speech.changes, lambda: self.stream("speaking"), self.labels)
        self.lapses = Noise(lapses, lambda: self.stream("listening"), self.labels)

        self._exact = not (self.replace or self._slips or self.lapses)
        self._tally = lanes.table(len(self.labels), len(infants), np.int32)
        self._tally[:] = 0
        self._period, self.spoken = 0, np.zeros(self.events.shape[1], np.int64)

    def _speech(self, grammars: np.ndarray | None) -> Speech:
        phenomenon = self.environment.phenomenon
        expected = np.moveaxis(self.environment.expected_events(self.infants, self.settings), 2, 0)
        counts = dict(zip(phenomenon.types, expected, strict=True))
        return phenomenon.speak(counts, self.settings, grammars)

    def _counts(self, exact_total: bool) -> tuple[np.ndarray, np.ndarray]:
        """The events in each period, and how many of each type: exactly, or on average."""
        weights = in_order(np.moveaxis(self.by_voice, 1, 0))
        counts = whole_counts(weights, exact_total=exact_total)
        events = counts.sum(axis=1)
        if self.replace:
            total = in_order(np.moveaxis(weights, 1, 0))[:, None]
            counts = weights * events[:, None] / np.where(total > 0, total, 1)
        return events, counts

    def stream(self, purpose: str) -> np.ndarray:
        return self.environment.stream(f"{purpose} {self.generation}", self.infants)

    def expected_intake(self, passes: Collection[str]) -> Any:
        intake = sum(
            (count for kind, count in self.expected.items() if kind in passes), np.zeros(1)
        )
        intake = np.round(intake, 6)  # so that a whole number stays whole
        return intake if len(intake) > 1 else float(intake[0])

    def heard(self) -> dict[str, np.ndarray]:
        """Each infant's events so far, by the type that it took them for."""
        if self._exact:  # whatever has left the urn, so nothing needs counting
            filled = self._weights[: self._period + 1].sum(axis=0)
            return dict(zip(self.labels, filled - self._urn.left(), strict=True))
        rows = enumerate(self.labels)
        return {kind: lanes.get(self._tally, row, len(self.infants)) for row, kind in rows}

    def deal(self, age: float, at_once: int | None = None) -> Iterator[Dealt]:
        """Every event up to this age. Those of a period come evenly, the last at its end."""
        ages = self.environment.ages
        at_once = at_once or max(lanes.CHUNK // (len(self.infants) + lanes.LANES), 1)
        while True:
            period = self._period
            elapsed = min((age - ages[period]) / (ages[period + 1] - ages[period]), 1)
            target = (self.events[period] * elapsed + SLACK).astype(np.int64)
            target += self.events[:period].sum(axis=0)
            target = np.maximum(target, self.spoken)
            while (due := np.minimum(target - self.spoken, at_once)).any():
                said, _ = self._slips.apply(self._urn.deal(due), due)
                perceived, lapses = self.lapses.apply(said, due)
                if not self._exact:
                    add_to_tally(perceived, self._tally)
                first, self.spoken = self.spoken, self.spoken + due
                yield Dealt(said, lapses, perceived, period, first)
            if elapsed < 1 or period == len(self.events) - 1:
                return
            self._period += 1
            self._urn.fill(self._weights[self._period])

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
