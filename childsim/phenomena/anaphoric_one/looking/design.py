"""A study's size and noise. How trials scatter is our assumption, not the papers'."""

from bisect import bisect_left
from dataclasses import dataclass
from math import inf

import numpy as np
from scipy import stats
from statsmodels.stats.power import TTestIndPower

from childsim.errors import InputError

STUDIES = 4000  # simulated, for each learner
MAX_TRIALS_IN_ALL, MAX_NEEDED = 10_000, 10**7
ONE_LOOK = 0.5  # the largest sd that a share can have: all or nothing


@dataclass(frozen=True)
class Design:
    cohort: int
    trials: int
    trial_sd: float
    infant_sd: float
    power: float
    alpha: float

    def __post_init__(self) -> None:
        whole = all(isinstance(each, int | np.integer) for each in (self.cohort, self.trials))
        if not whole or self.cohort < 2 or not 0 < self.cohort * self.trials <= MAX_TRIALS_IN_ALL:
            raise InputError(
                "a study needs a cohort of 2 or more infants and 1 or more trials each, "
                f"and at most {MAX_TRIALS_IN_ALL:,} trials in all"
            )
        if not (0.01 <= self.trial_sd <= ONE_LOOK and 0 <= self.infant_sd <= ONE_LOOK):
            raise InputError("trial_sd must be from 0.01 to 0.5, and infant_sd from 0 to 0.5")
        if not (1e-6 <= self.alpha <= 0.25 and 0.5 <= self.power <= 0.9999):
            raise InputError("alpha must be from 0.000001 to 0.25, and power from 0.5 to 0.9999")

    def score_variance(self, preferences: np.ndarray) -> float:
        """Of one infant's mean over its trials, by the law of total variance."""
        own, each = (self.infant_sd / ONE_LOOK) ** 2, (self.trial_sd / ONE_LOOK) ** 2
        room = np.mean(preferences * (1 - preferences))
        return float(np.var(preferences) + room * (own + (1 - own) * each / self.trials))

    def studies(self, preferences: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Two rows: the mean and the variance of the scores in each simulated study."""
        found = []
        for _ in range(STUDIES // 100):
            drawn = rng.choice(preferences, (100, self.cohort))
            own = _scattered(drawn, self.infant_sd, rng)
            each = np.broadcast_to(own, (self.trials, *own.shape))
            scores = _scattered(each, self.trial_sd, rng).mean(axis=0)
            found.append([scores.mean(axis=1), scores.var(axis=1, ddof=1)])
        return np.hstack(found)

    def infants_needed(self, difference: float, variances: float) -> float:
        """In each group. `variances` is the two groups' sum."""
        effect = min(difference / max(variances / 2, 1e-300) ** 0.5, 1e4)  # Cohen's d

        def enough(size: int) -> bool:
            # Only a difference in the true direction counts. Far in the tail, power is NaN.
            power = TTestIndPower().power(effect, size, self.alpha / 2, alternative="larger")
            return not power < self.power

        needed = bisect_left(range(MAX_NEEDED), True, lo=2, key=enough)
        return inf if needed == MAX_NEEDED else needed

    def critical(self, freedom: int) -> float:
        return float(stats.t.isf(self.alpha / 2, freedom))


def _scattered(shares: np.ndarray, sd: float, rng: np.random.Generator) -> np.ndarray:
    """Beta-distributed shares with these means. `sd` is their spread at a mean of one half."""
    if sd < 1e-6:
        return shares
    if sd == ONE_LOOK:
        return (rng.random(shares.shape) < shares).astype(float)
    weight, shares = (ONE_LOOK / sd) ** 2 - 1, np.clip(shares, 1e-12, 1 - 1e-12)
    return rng.beta(shares * weight, (1 - shares) * weight)
