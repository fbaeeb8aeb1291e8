"""Deals some infants their events, in order of age. Both drivers get their events from here."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

import numpy as np

from childsim.engine import noise, streams
from childsim.engine.compiled import lanes
from childsim.engine.compiled.urn import NOTHING, Outcomes, Urn, add_to_tally, relabel
from childsim.engine.environment import Environment, in_order, whole_counts

SLACK = 1e-7  # of an event, so that one due at exactly this age isn't lost to rounding


class Dealt(NamedTuple):
    """Some events for each infant, as indices of Talk.labels."""

    said: Outcomes
    lapses: Outcomes | None  # indices of Talk.lapses.possible
    perceived: Outcomes
    period: int
    first: np.ndarray  # each infant's first event's number, from 0


class Twist:
    """Deals one of `noise`'s outcomes for each event, and changes its label to match."""

    def __init__(
        self, outcomes: list[noise.Outcome], stream: Callable[[], np.ndarray], labels: list[str]
    ) -> None:
        """Adds to `labels` any type that the outcomes can lead to."""
        self.possible = [number for number, each in enumerate(outcomes) if each.possible]
        changes, before = [], list(labels)
        for cause, number in enumerate(self.possible):
            if outcomes[number].lost:
                changes.append((cause, NOTHING, NOTHING))
            for old, new in outcomes[number].changes.items():
                if old in before and new != old:
                    labels += [] if new in labels else [new]
                    changes.append((cause, labels.index(old), labels.index(new)))
        self.changes, self.changed = np.array(changes, np.uint8), np.empty(0, np.uint8)
        if changes:
            self.urn = Urn(stream(), replace=True)
            chances = (np.atleast_1d(outcomes[number].chance) for number in self.possible)
            self.urn.fill(np.array(np.broadcast_arrays(*chances)))

    def apply(self, dealt: Outcomes, due: np.ndarray) -> tuple[Outcomes, Outcomes | None]:
        if not len(self.changes):
            return dealt, None
        causes = self.urn.deal(due)
        if self.changed.shape != causes.labels.shape:
            self.changed = lanes.table(causes.labels.shape[1], self.urn.infants, np.uint8)
        return relabel(dealt, causes, self.changes, self.changed), causes


class Talk:
    def __init__(
        self,
        environment: Environment,
        infants: np.ndarray,
        generation: int = 1,
        grammars: np.ndarray | None = None,
    ) -> None:
        """`grammars` has a column for each infant: what its caregivers learnt, on average."""
        self.environment, self.infants, self.generation = environment, infants, generation
        phenomenon, types = environment.phenomenon, list(environment.phenomenon.types)
        self.settings = settings = streams.draw_settings(
            environment.settings, environment.seed, generation, infants
        )
        self.by_voice = environment.expected_events(infants, settings)
        self.replace, exact_total = environment.sampling == "draw", settings.events is not None
        speaking = noise.speaking(getattr(settings, "slip_rate", 0.0))
        if grammars is not None and phenomenon.declared:
            rows = [np.array(list(row.values())) for row in phenomenon.likelihoods.values()]
            shares = in_order([np.outer(*pair) for pair in zip(rows, grammars, strict=True)])
            self.by_voice = in_order(np.moveaxis(self.by_voice, 2, 0))[:, :, None] * shares
            self.replace = exact_total = True  # rounded counts would lose the speaker's chance
        elif grammars is not None:
            same, other = types.index("dir_ref_syn_amb"), types.index("different_property")
            self.by_voice[:, :, same] += self.by_voice[:, :, other]  # now the speaker decides
            self.by_voice[:, :, other] = 0
            speaking = noise.speaking(settings.slip_rate, grammars[0], settings.s)
        listening = noise.listening(
            phenomenon, settings.miss_rate, getattr(settings, "mistake_rate", 0.0)
        )

        weights = in_order(np.moveaxis(self.by_voice, 1, 0))
        counts = whole_counts(weights, exact_total=exact_total)
        self.events = counts.sum(axis=1)  # (periods, infants or 1)
        if self.replace:
            total = in_order(np.moveaxis(weights, 1, 0))[:, None]
            counts = weights * self.events[:, None] / np.where(total > 0, total, 1)
        expected = dict(zip(types, in_order(counts), strict=True))
        self.expected = noise.expected_after(noise.expected_after(expected, speaking), listening)

        present = np.flatnonzero(counts.any(axis=(0, 2))).tolist() or [0]
        self.labels = [types[kind] for kind in present]
        self._weights = counts[:, present]
        self._urn = Urn(self.stream("events"), replace=self.replace)
        self._urn.fill(self._weights[0])
        self._slips = Twist(speaking, lambda: self.stream("speaking"), self.labels)
        self.lapses = Twist(listening, lambda: self.stream("listening"), self.labels)
        self._tally = lanes.table(len(self.labels), len(infants), np.int32)
        self._tally[:] = 0
        self._period = 0
        self._exact = not (self.replace or len(self._slips.changes) or len(self.lapses.changes))
        self.spoken = np.zeros(self.events.shape[1], np.int64)

    def stream(self, purpose: str) -> np.ndarray:
        return streams.stream(self.environment.seed, f"{purpose} {self.generation}", self.infants)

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


def own(counts: np.ndarray, row: int) -> int:
    """One infant's count, from an array with one for each infant or one for all."""
    return int(counts[min(row, len(counts) - 1)])
