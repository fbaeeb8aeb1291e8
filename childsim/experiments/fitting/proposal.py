"""Where to draw next: a mixture of normal distributions, fitted to weighted draws.

It uses einsum throughout, whose sums don't depend on the number of threads.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

MOST_COMPONENTS, STEPS = 24, 12
# Shares of the draws that come from the prior, and from each component made wider.
# They keep every weight finite, wherever the mixture is too narrow.
FROM_PRIOR, FROM_WIDE = 0.05, 0.15


class Mixture(NamedTuple):
    shares: np.ndarray
    means: np.ndarray
    roots: np.ndarray  # Cholesky factors of the covariances

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        which = rng.choice(len(self.shares), count, p=self.shares)
        scores = rng.standard_normal((count, self.means.shape[1]))
        return self.means[which] + np.einsum("nij,nj->ni", self.roots[which], scores)

    def logs(self, points: np.ndarray) -> np.ndarray:
        """For each component and point: the log of its share times its density, less a constant."""
        found = np.empty((len(self.shares), len(points)))
        for own, share, mean, root in zip(found, *self, strict=True):
            z = np.einsum("ij,jn->in", np.linalg.inv(root), (points - mean).T.copy())
            own[:] = np.log(share) - np.log(root.diagonal()).sum() - (z**2).sum(axis=0) / 2
        return found

    def log_prior_ratio(self, points: np.ndarray) -> np.ndarray:
        """The prior's density over this mixture's."""
        return -(points**2).sum(axis=1) / 2 - logsumexp(self.logs(points), axis=0)


def prior(unknowns: int) -> Mixture:
    return Mixture(np.ones(1), np.zeros((1, unknowns)), np.eye(unknowns)[None])


def fitted(points: np.ndarray, weights: np.ndarray, rng: np.random.Generator) -> Mixture:
    """By expectation-maximisation, with as many components as the draws can support."""
    unknowns = points.shape[1]
    if not unknowns:
        return prior(0)
    kept = weights > 1e-4 * weights.mean()
    points, weights = points[kept], weights[kept] / weights[kept].sum()
    effective = 1 / (weights**2).sum()
    count = int(np.clip(effective / (4 * (unknowns + 1) ** 1.5), 1, MOST_COMPONENTS))
    whole = _components(points, weights[None], np.zeros((unknowns, unknowns)))
    centres = points[rng.choice(len(points), count, replace=False, p=weights)]
    mixture = Mixture(np.full(count, 1 / count), centres, whole.roots.repeat(count, axis=0) / 2)
    for _ in range(STEPS):
        logs = mixture.logs(points)
        owned = np.exp(logs - logsumexp(logs, axis=0)) * weights
        usual = np.einsum("k,kij,klj->il", mixture.shares, mixture.roots, mixture.roots)
        mixture = _components(points, owned[owned.sum(axis=1) > 1e-3], usual)
    shares, means, roots = mixture
    return Mixture(
        np.r_[shares * (1 - FROM_PRIOR - FROM_WIDE), shares * FROM_WIDE, FROM_PRIOR],
        np.vstack([means, means, prior(unknowns).means]),
        np.vstack([roots * 1.1, _widened(roots), prior(unknowns).roots]),
    )


def _widened(roots: np.ndarray) -> np.ndarray:
    """Up to three times, but not past the prior's width, where a count may be absurdly large."""
    directions, widths, _ = np.linalg.svd(roots)
    widths = np.clip(1, 1.1 * widths, 3 * widths)
    return np.linalg.cholesky(np.einsum("kij,kj,klj->kil", directions, widths**2, directions))


def _components(points: np.ndarray, owned: np.ndarray, usual: np.ndarray) -> Mixture:
    """One that rests on few points leans on the `usual` covariance, as if on two more."""
    shares = owned.sum(axis=1)
    owned = owned / shares[:, None]
    means, roots = np.einsum("kn,ni->ki", owned, points), []
    for own, mean in zip(owned, means, strict=True):
        centred, effective = (points - mean).T.copy(), 1 / (own**2).sum()
        covariance = np.einsum("in,jn->ij", centred * own, centred)
        covariance = (effective * covariance + 2 * usual) / (effective + 2)
        roots.append(np.linalg.cholesky(covariance + 1e-14 * np.eye(len(mean))))
    return Mixture(shares / shares.sum(), means, np.array(roots))
