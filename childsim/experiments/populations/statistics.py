"""Summaries that are built batch by batch, so that memory doesn't grow with the population."""

import math

import numpy as np

RANGE_FROM = 100_000  # the 95% range is that of this many infants at most
Z_95 = 1.959964
FEW_INFANTS = 30  # below this, a mean's interval needs Student's t


class Summary:
    def __init__(self) -> None:
        self.count, self.origin, self.total, self.squares = 0, 0.0, 0.0, 0.0
        self.sample: list[np.ndarray] = []

    def add(self, values: np.ndarray) -> None:
        values = values[~np.isnan(values)]  # in a mix, not every learner has every measure
        if not len(values):
            return
        if not self.count:
            self.origin = float(values[0])  # so that identical infants have an sd of exactly 0
        if self.count < RANGE_FROM:
            self.sample.append(values[: RANGE_FROM - self.count])
        offsets = values - self.origin
        self.count += len(values)
        self.total += float(offsets.sum())
        self.squares += float((offsets * offsets).sum())

    def row(self) -> dict[str, float]:
        """low and high hold the middle 95% of infants; ci_low and ci_high, the mean's own error."""
        mean = self.origin + self.total / self.count
        sd = (max(self.squares - self.total**2 / self.count, 0) / max(self.count - 1, 1)) ** 0.5
        ordered = np.sort(np.concatenate(self.sample))
        low, high = (_between(ordered, (len(ordered) - 1) * share) for share in (0.025, 0.975))
        margin = _critical(self.count) * sd / self.count**0.5
        ci_low, ci_high = mean - margin, mean + margin
        spread = {"sd": sd, "low": low, "high": high, "ci_low": ci_low, "ci_high": ci_high}
        return {"mean": mean} | spread | {"infants": self.count}


def _between(ordered: np.ndarray, place: float) -> float:
    below, above = ordered.item(int(place)), ordered.item(math.ceil(place))
    return (above - below) * (place - int(place)) + below


def _critical(infants: int) -> float:
    if infants >= FEW_INFANTS:
        return Z_95
    from scipy.special import stdtrit

    return float(stdtrit(max(infants - 1, 1), 0.975))
