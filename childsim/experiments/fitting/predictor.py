"""One learner's predictions for the data, and their likelihood, at many draws of its unknowns.

Each unknown is held as a standard normal score, whose level picks a quantile of its prior.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, ndtr, ndtri

from childsim.engine.environment import Replicates
from childsim.engine.plan import Plan
from childsim.experiments.cells.work import Simulate
from childsim.experiments.fitting.likelihood import Likelihood, Study
from childsim.experiments.fitting.matching import in_family, population_for
from childsim.experiments.fitting.study import linked
from childsim.experiments.plausible_counts import PlausibleCounts
from childsim.experiments.priors import Prior
from childsim.experiments.side_by_side import community_size, outcomes_at, seed_for, side_by_side

FEW_COUNTS = 12  # uncertain ones. So few are sampled with the settings; more are averaged over.
MOST_PARTS = 8  # into which a draw's infants are split, to measure the noise of their mean
MOST_CORRECTION = 2.0


class Draws(NamedTuple):
    """Some choices of the unknowns, to be simulated."""

    learner: str
    scores: np.ndarray  # a row for each
    infants: int  # for each draw, and within it, for each draw of the counts
    count_draws: int  # of the counts that are averaged over
    seed: int


class Simulated(NamedTuple):
    """Each has a row for each draw."""

    log_likelihood: np.ndarray  # corrected for the noise of so few infants
    noise: np.ndarray  # the variance of the predictions, in squared standard errors
    infant_variance: np.ndarray  # of the log likelihood, from that noise
    count_variance: np.ndarray  # of the log likelihood, from the draws of the counts
    predicted: np.ndarray  # a column for each observation


class Predictor:
    def __init__(self, plans: Sequence[Plan], priors: Sequence[Prior], study: Study) -> None:
        self.learner, self.priors = plans[0].learner, priors
        self.likelihood, end = Likelihood(study), plans[0].environment.period[1]
        self.wanted = [(x.measure, end if x.age is None else x.age) for x in study.observations]
        heard = [population_for(each.labels, plans) for each in study.observations]
        distinct = list(dict.fromkeys(heard))
        self.plans = [in_family(plans[number], family) for number, family in distinct]
        self.plan_of = np.array([distinct.index(each) for each in heard])
        self.samples: list[PlausibleCounts] = []
        self.sampled = [self._samples_of(plan) for plan in self.plans]
        # The counts of one set of corpora can be averaged over apart from those of another.
        self.sets = linked(
            {sample for row in each.rows for sample in self.sampled[self.plan_of[row]].values()}
            for each in study.groups
        )
        self.counts = sum(len(each.uncertain) for each in self.samples)
        self.averages = self.counts > FEW_COUNTS
        self.unknowns = len(priors) + (0 if self.averages else self.counts)
        self.community = community_size(plans[0])

    def simulate(self, draws: Draws, simulate: Simulate) -> Simulated:
        """Each draw's infants are split into parts, whose differences show the noise."""
        rng, likelihood = np.random.default_rng(draws.seed), self.likelihood
        parts = self._part_means(draws, rng, simulate)  # draws, count draws, parts, observations
        predicted = parts.mean(axis=2)
        # Shifts as large as the noise in `predicted`. Noise raises the mean of a likelihood by
        # about the mean change in its log, plus half the variance (Ceperley & Dewing 1999).
        shifts = (parts - predicted[:, :, None]) / (parts.shape[2] - 1) ** 0.5
        differences = likelihood.means - predicted
        logs = self._by_set(likelihood.logs(differences))
        up, down = (
            self._by_set(likelihood.logs(differences[:, :, None] + each)) - logs[:, :, None]
            for each in (shifts, -shifts)
        )
        noise = self._by_set(likelihood.distances(shifts)).mean(axis=2)
        variance, curvature = (((up - down) / 2) ** 2).mean(axis=2), ((up + down) / 2).mean(axis=2)
        logs -= np.clip(curvature + variance / 2, -MOST_CORRECTION, MOST_CORRECTION)
        # Among a draw's versions of the counts: each one's weight, and the mean of either half.
        shares = np.exp(logs - logsumexp(logs, axis=1, keepdims=True))
        halves = [_log_mean(each) for each in np.array_split(logs, min(2, logs.shape[1]), axis=1)]
        return Simulated(
            _log_mean(logs).sum(axis=-1),
            (shares * noise).sum(axis=(1, 2)),
            (shares * variance).sum(axis=(1, 2)),
            ((halves[0] - halves[-1]) ** 2 / 4).sum(axis=-1),
            self._one_of(predicted, shares, rng),
        )

    def _samples_of(self, plan: Plan) -> dict[int, int]:
        """From a corpus's number in the plan, to its number among all of the learner's samples."""
        environment, found = plan.environment, {}
        for number, corpus in enumerate(environment.distributions):
            if corpus in environment.samples:
                known = [each.corpus for each in self.samples]
                if corpus not in known:
                    self.samples.append(PlausibleCounts(corpus, environment))
                found[number] = [*known, corpus].index(corpus)
        return found

    def _part_means(self, draws: Draws, rng: np.random.Generator, simulate: Simulate) -> np.ndarray:
        shape, settings = (len(draws.scores), draws.count_draws), len(self.priors)
        scores = np.repeat(draws.scores, draws.count_draws, axis=0)
        of_counts = _stratified(*shape, self.counts, rng) if self.averages else scores[:, settings:]
        ends = np.cumsum([len(each.uncertain) for each in self.samples], dtype=int)
        counts = [
            x.at(own) for x, own in zip(self.samples, np.hsplit(of_counts, ends), strict=False)
        ]
        replicates = Replicates(len(scores), draws.infants * self.community, paired=False)
        parts = min(draws.infants, MOST_PARTS)
        means = np.empty((*shape, parts, len(self.wanted)))
        for number, plan in enumerate(self.plans):
            rows = np.flatnonzero(self.plan_of == number)
            own = {place: counts[sample] for place, sample in self.sampled[number].items()}
            seed, levels = seed_for(draws.seed, number), ndtr(scores[:, :settings])
            plan = side_by_side(plan, self.priors, levels, replicates, seed)
            found = outcomes_at(own, plan, [self.wanted[row] for row in rows], simulate)
            means[..., rows] = found.reshape(*shape, parts, -1, len(rows)).mean(axis=3)
        return means

    def _by_set(self, by_group: np.ndarray) -> np.ndarray:
        if not self.averages:
            return by_group.sum(axis=-1, keepdims=True)
        return np.stack([by_group[..., each].sum(axis=-1) for each in self.sets], axis=-1)

    def _one_of(
        self, predicted: np.ndarray, shares: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """The predictions under one draw of the counts, picked by its likelihood."""
        if not self.averages:
            return predicted[:, 0]
        picks = (shares.cumsum(axis=1)[:, :-1] < rng.random(shares[:, :1].shape)).sum(axis=1)
        found, draws = np.empty(predicted[:, 0].shape), np.arange(len(predicted))
        for groups, pick in zip(self.sets, picks.T, strict=True):
            rows = [row for each in groups for row in self.likelihood.groups[each].rows]
            found[:, rows] = predicted[draws, pick][:, rows]
        return found


def _log_mean(logs: np.ndarray) -> np.ndarray:
    return logsumexp(logs, axis=1) - np.log(logs.shape[1])


def _stratified(draws: int, each: int, counts: int, rng: np.random.Generator) -> np.ndarray:
    """Two independent Latin hypercubes for each draw, whose difference shows the error."""
    strata = max(each // 2, 1)
    shape = (draws * each // strata, strata, counts)
    levels = (rng.random(shape).argsort(axis=1) + rng.random(shape)) / strata
    return ndtri(levels).reshape(draws * each, counts)
