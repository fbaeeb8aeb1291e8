"""What a sampled corpus's counts might really be. Fits and sensitivity analyses draw from this."""

import numpy as np
from scipy.special import ndtr

from childsim.corpus.distribution import Distribution
from childsim.engine.environment import Environment

GRID = np.linspace(-6, 6, 241)  # standard normal scores


class PlausibleCounts:
    def __init__(self, corpus: Distribution, environment: Environment) -> None:
        self.corpus, phenomenon = corpus, environment.phenomenon
        given = {x for x in phenomenon.settable_types if environment.settings[x] is not None}
        self.found = np.array([corpus.counts.get(kind, 0.0) for kind in phenomenon.types], float)
        quantiles: list[np.ndarray] = []
        rows, row_of = [], {}  # types with equal counts share a row of quantiles
        for kind, found in zip(phenomenon.types, self.found.tolist(), strict=True):
            alike = (
                corpus.counts.get(kind),
                corpus.standard_errors.get(kind),
                corpus.intervals.get(kind),
                kind in given,
            )
            if alike not in row_of:
                row_of[alike] = len(quantiles)
                drawn = found + 0 * GRID if kind in given else corpus.plausible(kind, ndtr(GRID))
                if environment.has_many_types:  # or each rare type's upward lean would add up
                    drawn *= found / (np.average(drawn, weights=np.exp(-(GRID**2) / 2)) or 1)
                quantiles.append(np.minimum(drawn, max(2 * found, corpus.utterances or 0)))
            rows.append(row_of[alike])
        self.quantiles = np.array(quantiles)
        self.uncertain = np.flatnonzero(np.ptp(self.quantiles, axis=1)[rows] > 0)
        self.rows = np.array(rows)[self.uncertain]

    def at(self, scores: np.ndarray) -> np.ndarray:
        """From (draws, uncertain types) of standard normal scores, to (types, draws) of counts."""
        places = np.interp(scores, GRID, np.arange(len(GRID)))
        below = np.minimum(places.astype(int), len(GRID) - 2)
        low, high = self.quantiles[self.rows, below], self.quantiles[self.rows, below + 1]
        counts = np.repeat(self.found[:, None], len(scores), axis=1)
        counts[self.uncertain] = (low + (places - below) * (high - low)).T
        return counts
