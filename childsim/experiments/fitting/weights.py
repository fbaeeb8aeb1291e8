"""Estimates from weighted draws, each with its Monte Carlo error."""

import numpy as np


def normalised(logs: np.ndarray) -> np.ndarray:
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()


def effective(weights: np.ndarray) -> float:
    """How many independent draws of equal weight would say as much."""
    return float(1 / (weights**2).sum())


def tempered(logs: np.ndarray, least: float) -> tuple[np.ndarray, float]:
    """The weights to the greatest power, up to 1, at which they are worth `least` draws."""
    power = 1.0
    while effective(weights := normalised(power * logs)) < least and power > 1e-30:
        power *= 0.8
    return weights, power


def mean(values: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    middle = (weights * values).sum()
    return float(middle), float(np.sqrt(((weights * (values - middle)) ** 2).sum()))


def summary(values: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    """The mean, the standard deviation and the middle 95%."""
    values, found = values.astype(float), {}
    found["mean"], found["mean_error"] = mean(values, weights)
    variance, error = mean((values - found["mean"]) ** 2, weights)
    found["sd"], found["sd_error"] = variance**0.5, error / (2 * variance**0.5 or 1)
    order = np.argsort(values, kind="stable")
    rising, below = values[order], np.cumsum(weights[order])

    def quantile(level: float) -> float:
        return float(rising[min(int(np.searchsorted(below, level)), len(rising) - 1)])

    for name, level in (("low", 0.025), ("high", 0.975)):
        found[name] = quantile(level)
        spread = np.sqrt(((weights * ((values <= found[name]) - level)) ** 2).sum())
        found[f"{name}_error"] = (quantile(level + spread) - quantile(level - spread)) / 2
    return found


def resampled(weights: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """The numbers of draws that can stand for these with equal weights, in a random order."""
    levels = (rng.permutation(count) + rng.random()) / count
    return np.minimum(np.searchsorted(np.cumsum(weights), levels), len(weights) - 1)
