"""What infants hear: their families' talk, as expected numbers of events by type and period."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from childsim.corpus.distribution import Distribution
from childsim.engine import streams
from childsim.errors import InputError
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.settings import Value
from childsim.scenario.input_settings import MAX_EVENTS
from childsim.scenario.scenario import LAST_AGE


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


@dataclass(frozen=True)
class Environment:
    """Learners in equal environments hear the same events."""

    phenomenon: Phenomenon
    households: tuple[Household, ...]
    settings: Mapping[str, Value]
    sampling: str
    resample: bool
    seed: int

    @cached_property
    def distributions(self) -> list[Distribution]:
        found: list[Distribution] = []
        for voice in (voice for household in self.households for voice in household.voices):
            found += [each for _, each in voice.schedule if each not in found]
        return found

    @cached_property
    def ages(self) -> list[float]:
        """The bounds of the periods within which nobody's speech changes."""
        voices = [voice for household in self.households for voice in household.voices]
        return sorted({age for voice in voices for age, _ in voice.schedule} | {LAST_AGE})

    def families(self, infants: np.ndarray) -> np.ndarray:
        shares = [household.share for household in self.households]
        return streams.choose(shares, streams.uniform(self.seed, "family", infants))

    def talkativeness(self, infants: np.ndarray, generation: int) -> np.ndarray:
        """Roughly how much each infant hears. Like beside like leaves fewer lanes idle."""
        amount = np.ones(len(infants))
        if len(self.households) > 1:
            amount *= np.array([each.talk for each in self.households])[self.families(infants)]
        scales = {name: self.settings[name] for name in ("talk", "events", "exposure")}
        for scale in vars(streams.draw_settings(scales, self.seed, generation, infants)).values():
            amount *= 1 if scale is None else scale
        return amount

    def expected_events(self, infants: np.ndarray, settings: SimpleNamespace) -> np.ndarray:
        """Shaped (periods, voices, types, infants); the last is 1 where all hear the same."""
        counts = [self._counts(each, settings, infants) for each in self.distributions]
        several = len(self.households) > 1
        scales = (settings.talk, settings.events, *(each[0] for each in counts))
        width = len(infants) if several else max(map(np.size, scales))
        voices = max(len(household.voices) for household in self.households)
        expected = np.zeros((len(self.ages) - 1, voices, len(self.phenomenon.types), width))
        families = self.families(infants) if several else np.zeros(1, int)
        for number, household in enumerate(self.households):
            for place, voice in enumerate(household.voices):
                for period, length in enumerate(np.diff(self.ages) / np.ptp(self.ages)):
                    current = [each for age, each in voice.schedule if age <= self.ages[period]][-1]
                    share = length * voice.share * (families == number)
                    expected[period, place] += counts[self.distributions.index(current)] * share
        if settings.events is not None:
            total = in_order(expected.reshape(-1, width))
            expected = expected / np.where(total > 0, total, 1) * settings.events
        expected *= settings.talk * np.array([each.talk for each in self.households])[families]
        if (most := expected.sum(axis=(0, 1, 2)).max()) > MAX_EVENTS + 0.5:
            raise InputError(
                f"an infant would hear {most:,.0f} events, and the limit is {MAX_EVENTS:,}; "
                "if the counts are a sample, give its number of utterances"
            )
        return expected

    def _counts(self, corpus: Distribution, settings: Any, infants: np.ndarray) -> np.ndarray:
        """A whole input's counts, shaped (types, infants or 1)."""
        rows = []
        for kind in self.phenomenon.types:
            count: Any = corpus.counts.get(kind, 0.0)
            if corpus.utterances is not None:
                if self.resample and count:
                    count = self._resampled(corpus, kind, infants)
                count = count * settings.exposure / corpus.utterances
            given = getattr(settings, kind)
            rows.append(np.atleast_1d(count if given is None else given))
        return np.array(np.broadcast_arrays(*rows), float)

    def _resampled(self, corpus: Distribution, kind: str, infants: np.ndarray) -> np.ndarray:
        """A Bayesian bootstrap: gamma, with the count's mean and standard error."""
        from scipy.special import gammaincinv

        count = corpus.counts[kind]
        scale = max(corpus.standard_errors.get(kind, count**0.5) ** 2 / count, 1e-12)
        purpose = f"resample {self.distributions.index(corpus)} {kind}"
        return gammaincinv(count / scale, streams.uniform(self.seed, purpose, infants)) * scale


def in_order(rows: Any) -> Any:
    """A sum over the first axis. numpy's own order, and so its bits, depends on the shape."""
    return sum(rows[1:], rows[0])


def whole_counts(expected: np.ndarray, *, exact_total: bool) -> np.ndarray:
    """Rounds (periods, types, infants), keeping each type's total, or the grand total, nearest."""
    by_type = expected.transpose(1, 0, 2)
    runs = by_type.reshape(1, -1, by_type.shape[2]) if exact_total else by_type
    rounded = np.diff(np.floor(np.cumsum(runs, axis=1) + (0.5 + 1e-7)), axis=1, prepend=0)
    return rounded.reshape(by_type.shape).transpose(1, 0, 2).astype(np.int64)
