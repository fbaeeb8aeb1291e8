"""A learner's posterior and evidence, by adaptive importance sampling.

The first rounds only find where the posterior lies, and how many infants each draw needs. Every
figure comes from the fresh draws that follow, so nothing that was tuned can bias it.
"""

from dataclasses import dataclass
from math import ceil, hypot

import numpy as np
from scipy.special import logsumexp

from childsim.experiments.fitting import proposal, weights
from childsim.experiments.fitting.predictor import MOST_PARTS, Draws, Predictor, Simulated
from childsim.experiments.fitting.rounds import Rounds
from childsim.experiments.side_by_side import power_of_two, seed_for

FEWEST_INFANTS, MOST_INFANTS = 4, 2**15  # for one draw
FEWEST_DRAWS, MOST_DRAWS = 200, 500_000
MOST_ROUNDS, FEWEST_EFFECTIVE = 20, 400
# What may remain of the noise, in squared standard errors, and of the log likelihood's variance.
NOISE, VARIANCE = 0.1, 0.5
PROBES, PROBE_INFANTS = 64, 64


@dataclass
class Posterior:
    scores: np.ndarray
    log_weights: np.ndarray
    predicted: np.ndarray
    bias: float  # about how much the infants' noise may still move the log evidence
    infants: int  # for each draw
    simulated: int  # infants in all
    precision: float  # that was asked for

    def __post_init__(self) -> None:
        self.weights = weights.normalised(self.log_weights)
        self.effective = weights.effective(self.weights)
        self.log_evidence = float(logsumexp(self.log_weights) - np.log(len(self.weights)))
        self.error = hypot(max(1 / self.effective - 1 / len(self.weights), 0) ** 0.5, self.bias)

    @property
    def wanted(self) -> float:
        """The effective draws at which each mean is precise, in units of its sd."""
        return max(self.precision**-2, FEWEST_EFFECTIVE) if self.scores.shape[1] else 100

    @property
    def precise(self) -> bool:
        return self.error <= self.precision and self.effective >= self.wanted


class Sampler:
    def __init__(
        self, predictor: Predictor, seed: int, fewest: int, precision: float, budget: float
    ) -> None:
        """Work stops at about `budget` infants for each population. Each draw has the `fewest`."""
        self.predictor, self.precision, self.budget = predictor, precision, budget
        self.rng = np.random.default_rng(seed_for(seed, predictor.learner))
        self.fewest = self.infants = power_of_two(max(fewest, FEWEST_INFANTS))
        self.count_draws, self.spent = 4 if predictor.averages else 1, 0

    def run(self) -> Rounds[Posterior]:
        mixture, likely = yield from self._search()
        bias = yield from self._probe(likely)
        scores, logs, predicted = [], [], []
        too_noisy = bias > self.precision  # more draws would not make it precise
        count = FEWEST_DRAWS * (4 if self.predictor.unknowns and not too_noisy else 1)
        while True:
            scores.append(mixture.draw(self._affordable(count, 1), self.rng))
            found = yield self._ask(scores[-1], self.infants)
            logs.append(found.log_likelihood + mixture.log_prior_ratio(scores[-1]))
            predicted.append(found.predicted)
            posterior = Posterior(
                np.vstack(scores),
                np.concatenate(logs),
                np.vstack(predicted),
                bias,
                self.infants * self.predictor.community,
                self.spent * self.predictor.community * len(self.predictor.plans),
                self.precision,
            )
            done = len(posterior.weights)
            enough = posterior.precise or (too_noisy and posterior.effective >= FEWEST_DRAWS)
            if enough or self.spent >= self.budget or done >= MOST_DRAWS:
                return posterior
            short = max(
                posterior.wanted / posterior.effective, (posterior.error / self.precision) ** 2
            )
            count = min(ceil(done * min(1.1 * short - 1, 1 if too_noisy else 3)), MOST_DRAWS - done)

    def _search(self) -> Rounds[tuple[proposal.Mixture, np.ndarray]]:
        """Each round moves the mixture as far towards the posterior as its draws can support."""
        unknowns = self.predictor.unknowns
        mixture = proposal.prior(unknowns)
        count = 500 * (unknowns + 1) if unknowns else FEWEST_DRAWS
        arrived, before = 0, 0.0
        for _ in range(MOST_ROUNDS):
            scores = mixture.draw(self._affordable(count, 1 / 8), self.rng)
            found = yield self._ask(scores, self.infants)
            logs = found.log_likelihood + mixture.log_prior_ratio(scores)
            own, power = weights.tempered(logs, len(scores) / 8)
            share = weights.effective(own) / len(scores) if power == 1 else 0
            noisy = self._grow(found, own, power)
            if share < 0.6:
                mixture = proposal.fitted(scores, own, self.rng)
            arrived += power == 1
            settled = share > 0.4 or (arrived > 1 and share < 1.2 * before)
            if (settled and not noisy) or self.spent > self.budget / 2:
                break
            before = share
        return mixture, scores[weights.resampled(own, PROBES, self.rng)]

    def _grow(self, found: Simulated, own: np.ndarray, power: float) -> bool:
        """Takes more infants, or more draws of the counts, where luck is deciding the weights."""
        before = self.infants, self.count_draws
        if power**2 * (own * found.count_variance).sum() > 1 and self._room() > 1:
            self.count_draws *= 2
        variance = power**2 * (own * found.infant_variance).sum()
        if (excess := max(variance, power * (own * found.noise).sum())) > 1:
            self.infants *= min(power_of_two(excess), 4, self._room())
        return (self.infants, self.count_draws) != before

    def _probe(self, likely: np.ndarray) -> Rounds[float]:
        """Sets the infants for each draw, and gives the bias that may remain.

        The noise is measured on new infants, since weights favour draws whose infants were lucky.
        """
        size = max(self.infants, PROBE_INFANTS // min(self.predictor.community, MOST_PARTS))
        while True:
            found = yield self._ask(likely, size)
            noise, variance = found.noise * size, found.infant_variance * size  # of one infant
            # The correction is right to first order, so what it misses is of the second.
            second = float(np.mean(noise**2 / 2 + variance**2 / 20))
            needed = max(noise.mean() / NOISE, variance.mean() / VARIANCE)
            needed = min(max(needed, (3 * second / self.precision) ** 0.5), self._most())
            if needed <= 4 * size:  # or so few infants may have misled
                break
            size *= 8
        if needed > 1 / 4 or self.fewest > FEWEST_INFANTS:
            needed = max(needed, self.fewest)
            self.infants = MOST_PARTS * ceil(needed / MOST_PARTS)
        else:
            self.infants = FEWEST_INFANTS
        return min(second / self.infants**2, float(np.mean(noise + variance)) / self.infants)

    def _most(self) -> float:
        """Infants for one draw of settings and counts, such that the budget leaves enough draws."""
        return min(MOST_INFANTS, self.budget / (10 * FEWEST_DRAWS)) / self.count_draws

    def _room(self) -> int:
        """By what factor a draw may still grow."""
        return power_of_two(self._most() / self.infants / 2)

    def _affordable(self, count: int, share: float) -> int:
        left = (self.budget - self.spent) * share / (self.infants * self.count_draws)
        return max(min(count, ceil(left)), FEWEST_DRAWS)

    def _ask(self, scores: np.ndarray, infants: int) -> Draws:
        self.spent += len(scores) * infants * self.count_draws
        seed = int(self.rng.integers(2**62))
        return Draws(self.predictor.learner, scores, infants, self.count_draws, seed)
