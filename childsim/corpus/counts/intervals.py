"""95% intervals for counts of events, in talk that varies between recordings and children."""

from typing import NamedTuple

import numpy as np

TAIL = 0.025
_NORMAL = 1.959963984540054


class Spread(NamedTuple):
    """How much a count varies between recordings, or between children."""

    variance: float
    freedom: float  # degrees of freedom: with few recordings, the variance is itself uncertain


def gamma_quantile(mean: float, variance: float, level: float | np.ndarray) -> np.ndarray:
    from scipy.special import gammaincinv

    if not (mean and variance):
        return np.full(np.shape(level), float(mean))
    return gammaincinv(mean**2 / variance, level) * variance / mean


def gamma_interval(count: float, variance: float, one_more: float) -> tuple[float, float]:
    """Fay & Feuer's (1997); for a plain count, the exact Poisson interval.

    `one_more` is what one more event would add to the count.
    """
    low = float(gamma_quantile(count, variance, TAIL))
    high = float(gamma_quantile(count + one_more, variance + one_more**2, 1 - TAIL))
    return min(low, count), max(high, count)


def clustered_interval(count: float, spread: Spread, other_variance: float) -> tuple[float, float]:
    """The gamma interval of a count with this variance, stretched as Student's t is to the normal.

    `other_variance` comes from elsewhere, and is taken as known.
    """
    from scipy.special import stdtrit

    if not (count and spread.variance):
        return count, count
    # As if from one cluster fewer: skewed rates make a few clusters look more alike than they are.
    own = spread.variance * (spread.freedom + 1) / spread.freedom
    variance = own + other_variance
    low, high = gamma_interval(count, variance, one_more=variance / count)
    t = float(stdtrit(spread.freedom, 1 - TAIL)) / _NORMAL
    stretch = ((t**2 * own + other_variance) / variance) ** 0.5
    return count * (low / count) ** stretch, count + (high - count) * stretch


def jackknife(without_each: np.ndarray, whole: np.ndarray, sizes: np.ndarray) -> list[Spread]:
    """For each type, from its estimates with each cluster left out, shaped (clusters, types).

    Clusters of unequal size count as fewer of equal size (Kish's effective number).
    """
    clusters = len(sizes)
    variances = ((without_each - whole) ** 2).sum(axis=0) * (clusters - 1) / clusters
    freedom = max(1.0, float(sizes.sum() ** 2 / (sizes**2).sum()) - 1)
    return [Spread(float(variance), freedom) for variance in variances]
