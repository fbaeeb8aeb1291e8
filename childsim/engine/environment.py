"""What infants hear: their families' talk, as expected numbers of events by type and period."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from childsim.corpus.distribution import Distribution
from childsim.engine import streams
from childsim.engine.recordings import Stretch, as_heard, events_of
from childsim.engine.sums import in_order, running_sums
from childsim.errors import InputError
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.settings import Drawn, Value

IN_ORDER = ("as-heard", "recordings")  # the samplings that keep the order of real events
FEW_TYPES = 8
MAX_EVENTS = 10_000_000  # for one infant


class Voice(NamedTuple):
    """A caregiver: her share of the talk, and what she says from each age on."""

    name: str
    share: float
    schedule: tuple[tuple[float, Distribution], ...]


class Household(NamedTuple):
    name: str
    share: float
    talk: float
    voices: tuple[Voice, ...]


class Replicates(NamedTuple):
    """A population made of several, one after another, each with its own draw of any sample."""

    number: int = 0
    size: int = 0  # infants in each
    paired: bool = True  # they share their random numbers
    unseen: bool = False  # types that were never seen are drawn too


@dataclass(frozen=True, eq=False)
class PerReplicate:
    """A setting's values, or a corpus's counts by type. The last axis is the replicates."""

    values: np.ndarray


@dataclass(frozen=True)
class Environment:
    """Learners in equal environments hear the same events."""

    phenomenon: Phenomenon
    households: tuple[Household, ...]
    settings: Mapping[str, Value]
    sampling: str
    resample: bool
    seed: int
    period: tuple[float, float]  # the first and last age of learning, in months
    replicates: Replicates = Replicates()
    chosen_counts: tuple[PerReplicate, ...] = ()  # of each distribution, in place of draws

    def uniform(self, purpose: str, infants: np.ndarray) -> np.ndarray:
        return streams.uniform(self.seed, purpose, self._identities(infants))

    def stream(self, purpose: str, infants: np.ndarray) -> np.ndarray:
        return streams.stream(self.seed, purpose, self._identities(infants))

    def draw(self, settings: Mapping[str, Value], generation: int, infants: np.ndarray) -> Any:
        drawn = streams.draw_settings(settings, self.seed, generation, self._identities(infants))
        for name, value in settings.items():
            if isinstance(value, PerReplicate):
                setattr(drawn, name, value.values[infants // self.replicates.size])
        return drawn

    def _identities(self, infants: np.ndarray) -> np.ndarray:
        count, size, paired, _ = self.replicates
        return infants % size if count and paired else infants

    @property
    def samples(self) -> list[Distribution]:
        """The corpora that are not an infant's whole input."""
        return [x for x in self.distributions if x.utterances and self.sampling != "as-heard"]

    @cached_property
    def set_types(self) -> set[str]:
        """Those whose count the user has set."""
        return {kind for kind in self.phenomenon.settable_types if self.settings[kind] is not None}

    @property
    def has_unseen(self) -> bool:
        """Whether a sample lacks a type that may yet occur."""
        return any(
            not each.counts.get(kind) and each.plausible(kind, np.array([0.975])).any()
            for each in self.samples
            for kind in self.phenomenon.types
            if kind not in self.set_types
        )

    @property
    def has_many_types(self) -> bool:
        """A rare type's plausible counts lean upwards, to be safe. Over many types that adds up
        to a bias, so there are also replicates in which each type's mean is the count found."""
        return bool(self.samples) and len(self.phenomenon.types) > FEW_TYPES

    @cached_property
    def distributions(self) -> list[Distribution]:
        return distributions_in(self.households)

    @cached_property
    def stretches(self) -> list[Stretch]:
        """For each period, the real recordings that are heard in it, if their order is kept."""
        schedule, types = self.households[0].voices[0].schedule, self.phenomenon.types
        if self.sampling == "as-heard":
            return as_heard(schedule[0][1], types, *self.period)
        return [
            Stretch(age, [events_of(each, types) for each in corpus.heard])
            for age, corpus in schedule
            if self.sampling == "recordings"
        ]

    @cached_property
    def ages(self) -> list[float]:
        """The bounds of the periods within which nobody's speech changes."""
        if self.stretches:
            return [*(each.start for each in self.stretches), self.period[1]]
        voices = [voice for household in self.households for voice in household.voices]
        return sorted({age for voice in voices for age, _ in voice.schedule} | {self.period[1]})

    @property
    def differs(self) -> bool:
        """Whether infants of the first generation can expect to hear different things."""
        drawn = any(isinstance(each, Drawn) for each in self.settings.values())
        return drawn or self.resample or self.replicates.number > 0 or len(self.households) > 1

    def families(self, infants: np.ndarray) -> np.ndarray:
        if len(self.households) == 1:
            return np.zeros(len(infants), int)
        shares = [household.share for household in self.households]
        return streams.choose(shares, self.uniform("family", infants))

    def talkativeness(self, infants: np.ndarray, generation: int) -> np.ndarray:
        """Roughly how much each infant hears."""
        amount = np.ones(len(infants))
        if len(self.households) > 1:
            amount *= np.array([each.talk for each in self.households])[self.families(infants)]
        scales = {name: self.settings[name] for name in ("talk", "events", "exposure")}
        for scale in vars(self.draw(scales, generation, infants)).values():
            amount *= 1 if scale is None else scale
        if totals := [each.values.sum(axis=0) for each in self.chosen_counts]:
            amount *= np.sum(totals, axis=0)[infants // self.replicates.size]
        return amount

    def expected_events(
        self, infants: np.ndarray, families: np.ndarray, settings: SimpleNamespace
    ) -> np.ndarray:
        """Shaped (periods, voices, types, infants); the last is 1 where all hear the same."""
        if self.sampling == "as-heard":
            return self._as_heard
        counts = [self._counts(each, settings, infants) for each in self.distributions]
        several = len(self.households) > 1
        scales = (settings.talk, settings.events, *(each[0] for each in counts))
        width = len(infants) if several else max(map(np.size, scales))
        voices = max(len(household.voices) for household in self.households)
        expected = np.zeros((len(self.ages) - 1, voices, len(self.phenomenon.types), width))
        families = families if several else families[:1]
        lengths = [
            (end - start) / (self.ages[-1] - self.ages[0]) for start, end in pairwise(self.ages)
        ]
        for number, household in enumerate(self.households):
            for place, voice in enumerate(household.voices):
                for period, length in enumerate(lengths):
                    current = [each for age, each in voice.schedule if age <= self.ages[period]][-1]
                    share = length * voice.share * (families == number)
                    expected[period, place] += counts[self.distributions.index(current)] * share
        if settings.events is not None:
            total = in_order(expected.reshape(-1, width))
            expected = expected / np.where(total > 0, total, 1) * settings.events
        expected *= settings.talk * np.array([each.talk for each in self.households])[families]
        if (
            self.replicates.number and not self.chosen_counts
        ):  # a plausible count may pass the limit
            expected /= np.maximum(in_order(expected.reshape(-1, width)) / MAX_EVENTS, 1)
        if (most := expected.sum(axis=(0, 1, 2)).max()) > MAX_EVENTS + 0.5:
            raise InputError(
                f"an infant would hear {most:,.0f} events, and the limit is {MAX_EVENTS:,}; "
                "if the counts are a sample, give its number of utterances"
            )
        return expected

    @cached_property
    def _as_heard(self) -> np.ndarray:
        counts = np.zeros((len(self.stretches), 1, len(self.phenomenon.types), 1))
        for own, (_, recordings) in zip(counts, self.stretches, strict=True):
            for event in (event for recording in recordings for event in recording):
                own[0, self.phenomenon.numbers[event.type]] += 1
        return counts

    def _counts(self, corpus: Distribution, settings: Any, infants: np.ndarray) -> np.ndarray:
        """A whole input's counts, shaped (types, infants or 1)."""
        number, numbers = self.distributions.index(corpus), self.phenomenon.numbers
        counts = self._found[number][:, None]
        if corpus.utterances is not None:
            if self.chosen_counts:
                counts = self.chosen_counts[number].values[:, infants // self.replicates.size]
            elif self.replicates.number:
                counts = self._plausible(number, infants // self.replicates.size)
            elif self.resample:
                counts = self._resampled(number, infants)
            counts = counts * settings.exposure / corpus.utterances
        for kind in self.phenomenon.settable_types:
            if (given := getattr(settings, kind)) is not None:
                counts = counts + np.zeros(np.size(given))  # a copy, and as wide as it must be
                counts[numbers[kind]] = given
        return counts

    @cached_property
    def _found(self) -> list[np.ndarray]:
        """Each corpus's count of each type."""
        types = self.phenomenon.types
        return [
            np.array([c.counts.get(kind, 0) for kind in types], float) for c in self.distributions
        ]

    def _plausible(self, number: int, replicates: np.ndarray) -> np.ndarray:
        """The count in these replicates. The first has the count found; the rest, its quantiles."""
        known = vars(self).setdefault("_quantiles", {})
        if number not in known:
            known[number] = self._quantiles_of(number)
        quantiles, rows, ranks = known[number]
        return quantiles[rows[:, None], ranks[:, replicates]]

    def _quantiles_of(self, number: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each type takes its quantiles in an order of its own."""
        count, _, _, unseen = self.replicates
        levels, draws = (np.arange(count - 1) + 0.5) / (count - 1), np.arange(count - 1)
        quantiles, rows = self.quantiles(self.distributions[number], levels, unseen=unseen)
        found = np.empty(len(quantiles))
        found[rows] = self._found[number]
        ranks = np.zeros((len(rows), count), np.uint8)
        for kind, own in zip(self.phenomenon.types, ranks, strict=True):
            own[1:] = 1 + streams.uniform(self.seed, f"plausible {number} {kind}", draws).argsort()
        return np.column_stack([found, quantiles]), rows, ranks

    def quantiles(
        self, corpus: Distribution, levels: np.ndarray, weights: Any = None, *, unseen: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """Rows of plausible counts at these levels, and each type's row: equal counts share one.

        Unless `unseen`, a type that was never seen stays at 0, and among many types each one's
        mean, under the levels' `weights`, is the count found.
        """
        quantiles, rows, row_of = [], [], {}  # type: Any, Any, Any
        for kind in self.phenomenon.types:
            found = corpus.counts.get(kind, 0.0)
            known = corpus.counts, corpus.standard_errors, corpus.intervals
            if (alike := tuple(each.get(kind) for each in known)) not in row_of:
                drawn = corpus.plausible(kind, levels) if found or unseen else 0 * levels
                if found and self.has_many_types and not unseen:
                    drawn *= found / np.average(drawn, weights=weights)
                row_of[alike] = len(quantiles)
                quantiles.append(np.minimum(drawn, max(2 * found, corpus.utterances or 0)))
            rows.append(row_of[alike])
        return np.array(quantiles), np.array(rows)

    def _resampled(self, number: int, infants: np.ndarray) -> np.ndarray:
        """A Bayesian bootstrap: gamma, with each count's mean and standard error."""
        from scipy.special import gammaincinv

        corpus, counts = (
            self.distributions[number],
            np.zeros((len(self.phenomenon.types), len(infants))),
        )
        for kind, own in zip(self.phenomenon.types, counts, strict=True):
            if count := corpus.counts.get(kind):
                scale = max(corpus.standard_errors.get(kind, count**0.5) ** 2 / count, 1e-12)
                chance = self.uniform(f"resample {number} {kind}", infants)
                own[:] = gammaincinv(count / scale, chance) * scale
        return counts


def distributions_in(households: Sequence[Household]) -> list[Distribution]:
    found: list[Distribution] = []
    for voice in (voice for household in households for voice in household.voices):
        found += [each for _, each in voice.schedule if each not in found]
    return found


def whole_counts(expected: np.ndarray, *, exact_total: bool) -> np.ndarray:
    """Rounds (periods, types, infants), keeping each type's total, or the grand total, nearest."""
    types, periods = expected.shape[1], len(expected)
    runs = expected.swapaxes(0, 1).reshape(types * periods, -1) if exact_total else expected
    rounded = np.floor(running_sums(runs) + (0.5 + 1e-7)).astype(np.int64)
    rounded[1:] -= rounded[:-1].copy()
    return rounded.reshape(types, periods, -1).swapaxes(0, 1) if exact_total else rounded
