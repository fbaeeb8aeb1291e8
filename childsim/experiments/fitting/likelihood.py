"""The observed means, and how probable they are given a learner's predictions."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import special


@dataclass
class ObservedMean:
    """One group's mean on one measure."""

    measure: str
    age: float | None  # in months; None for the end of the period
    labels: dict[str, str]  # such as its group, and the child whose corpus was heard
    mean: float
    standard_error: float
    infants: int | None = None


@dataclass
class ErrorGroup:
    """Observations whose errors hang together. They are normal, or with `df`, Student's t."""

    rows: list[int]
    df: float | None = None
    stretch: float = 1.0  # of the squared standard errors
    correlations: list[list[float]] = field(default_factory=list)  # none if empty


@dataclass
class Study:
    """Plain data, stored whole, so that a rerun needs no file. It holds no infant's own rows."""

    observations: list[ObservedMean]
    groups: list[ErrorGroup]  # each observation is in one
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        """For one that is read back from a folder."""
        rows = sorted(row for each in self.groups for row in each.rows)
        sizes = [each.standard_error for each in self.observations]
        sizes += [x for each in self.groups for x in (each.stretch, each.df or 1, len(each.rows))]
        if rows != list(range(len(self.observations))) or not all(size > 0 for size in sizes):
            raise ValueError("each observation must be in one group, with an error above zero")


class Likelihood:
    """In each array, the last axis is the observations, or else the groups of errors."""

    def __init__(self, study: Study) -> None:
        self.groups = groups = study.groups
        self.means = np.array([each.mean for each in study.observations])
        self.scales = np.array([each.standard_error for each in study.observations])
        for each in groups:
            self.scales[each.rows] *= each.stretch**0.5
        self.roots = {
            n: np.linalg.cholesky(each.correlations)
            for n, each in enumerate(groups)
            if each.correlations
        }
        self.sizes = np.array([len(each.rows) for each in groups])
        self.is_t = np.array([each.df is not None for each in groups])
        self.df = np.array([each.df or 1.0 for each in groups])

    def distances(self, differences: np.ndarray) -> np.ndarray:
        """For each group of errors, the squared length of the differences, in standard errors."""
        z = differences / self.scales
        for number, root in self.roots.items():
            rows = self.groups[number].rows
            z[..., rows] = np.einsum("ij,...j->...i", np.linalg.inv(root), z[..., rows])
        order = [row for each in self.groups for row in each.rows]
        return np.add.reduceat(z[..., order] ** 2, np.cumsum(self.sizes) - self.sizes, axis=-1)

    def logs(self, differences: np.ndarray) -> np.ndarray:
        """For each group of errors, the log density of observed minus predicted."""
        distances = self.distances(differences)
        logs = -distances / 2
        if self.is_t.any():
            heavy = -(self.df + self.sizes) / 2 * np.log1p(distances / self.df)
            logs = np.where(self.is_t, heavy, logs)
        return logs + self._constants

    def p_values(self, predicted: np.ndarray) -> np.ndarray:
        """The chance of data at least as far from each prediction as those observed."""
        distances = self.distances(self.means - predicted)
        tails = np.maximum(special.fdtrc(self.sizes, self.df, distances / self.sizes), 1e-300)
        as_normal = np.where(self.is_t, special.chdtri(self.sizes, tails), distances)
        return special.chdtrc(self.sizes.sum(), as_normal.sum(axis=-1))

    def errors(self, studies: int, rng: np.random.Generator) -> np.ndarray:
        """A row for each study like this one: how far its means fall from the truth."""
        z = rng.standard_normal((studies, len(self.means)))
        for number, each in enumerate(self.groups):
            if number in self.roots:
                z[:, each.rows] = np.einsum("ij,sj->si", self.roots[number], z[:, each.rows])
            if each.df:
                z[:, each.rows] /= np.sqrt(rng.chisquare(each.df, (studies, 1)) / each.df)
        return z * self.scales

    @cached_property
    def _constants(self) -> np.ndarray:
        df, sizes = self.df, self.sizes
        volumes = np.array([np.log(self.scales[each.rows]).sum() for each in self.groups])
        for number, root in self.roots.items():
            volumes[number] += np.log(root.diagonal()).sum()
        heavy = special.gammaln((df + sizes) / 2) - special.gammaln(df / 2)
        heavy -= sizes / 2 * np.log(df * np.pi)
        return np.where(self.is_t, heavy, -sizes / 2 * np.log(2 * np.pi)) - volumes
