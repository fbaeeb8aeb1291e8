"""What a sampled corpus's counts might really be. Fits and sensitivity analyses draw from this."""

import numpy as np
from scipy.special import ndtr

from childsim.corpus.distribution import Distribution
from childsim.engine.environment import Environment

GRID = np.linspace(-6, 6, 241)  # standard normal scores


class PlausibleCounts:
    def __init__(self, corpus: Distribution, environment: Environment) -> None:
        self.corpus, phenomenon = corpus, environment.phenomenon
        self.found = np.array([corpus.counts.get(kind, 0.0) for kind in phenomenon.types], float)
        self.quantiles, rows = environment.quantiles(
            corpus, ndtr(GRID), np.exp(-(GRID**2) / 2), unseen=not environment.has_many_types
        )
        free = [kind not in environment.set_types for kind in phenomenon.types]
        self.uncertain = np.flatnonzero((np.ptp(self.quantiles, axis=1)[rows] > 0) & free)
        self.rows = rows[self.uncertain]

    def at(self, scores: np.ndarray) -> np.ndarray:
        """From (draws, uncertain types) of standard normal scores, to (types, draws) of counts."""
        places = np.interp(scores, GRID, np.arange(len(GRID)))
        below = np.minimum(places.astype(int), len(GRID) - 2)
        low, high = self.quantiles[self.rows, below], self.quantiles[self.rows, below + 1]
        counts = np.repeat(self.found[:, None], len(scores), axis=1)
        counts[self.uncertain] = (low + (places - below) * (high - low)).T
        return counts
