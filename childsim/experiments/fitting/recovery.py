"""The recovery check: would a study of this size find the right learner and settings?

Studies are simulated from each learner's prior. To fit so many, one set of draws from each prior
is simulated once, and then weighted by each study in turn.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.special import logsumexp, ndtr

from childsim.experiments.fitting import weights
from childsim.experiments.fitting.predictor import Draws, Predictor
from childsim.experiments.fitting.rounds import Asking
from childsim.experiments.fitting.sampler import FEWEST_INFANTS, NOISE
from childsim.experiments.side_by_side import power_of_two, seed_for

FIRST_DRAWS, MOST_DRAWS, MOST_INFANTS = 2000, 64_000, 1024
ENOUGH = 50  # effective draws, for one study


class SimulatedStudies(NamedTuple):
    """One learner's simulated studies, and its draws from the prior."""

    truths: np.ndarray  # scores, a row for each study
    studies: np.ndarray  # the means that each found
    scores: np.ndarray
    predicted: np.ndarray
    rough: float  # the share of its own studies that the draws don't fit precisely


def simulate_studies(
    predictor: Predictor, studies: int, seed: int, budget: float
) -> Asking[SimulatedStudies]:
    chance = np.random.default_rng(seed_for(seed, predictor.learner, "recovery"))

    def from_prior(count: int, infants: int) -> Draws:
        scores = chance.standard_normal((count, predictor.unknowns))
        return Draws(predictor.learner, scores, infants, 1, int(chance.integers(2**62)))

    probed = yield from_prior(64, 64)
    needed = power_of_two(max(probed.noise.mean() * 64 / NOISE, FEWEST_INFANTS))
    infants = min(needed, MOST_INFANTS, power_of_two(max(budget / FIRST_DRAWS / 2, FEWEST_INFANTS)))
    truths = from_prior(studies, 4 * infants)
    found = (yield truths).predicted + predictor.likelihood.errors(studies, chance)
    scores, predicted = truths.scores[:0], found[:0]
    while True:
        more = from_prior(max(len(scores), FIRST_DRAWS), infants)
        predicted = np.vstack([predicted, (yield more).predicted])
        scores = np.vstack([scores, more.scores])
        logs = (predictor.likelihood.logs(each - predicted).sum(axis=1) for each in found)
        rough = float(np.mean([weights.effective(weights.normalised(x)) < ENOUGH for x in logs]))
        if rough <= 0.05 or len(scores) >= MOST_DRAWS or 2 * len(scores) * infants > budget:
            return SimulatedStudies(
                truths.scores, found, scores, predicted, max(rough, infants < needed)
            )


def recovered(
    predictors: Mapping[str, Predictor], simulated: Mapping[str, SimulatedStudies]
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Rows on how often each learner was chosen, and on how well each setting came back."""
    chosen, settings = [], []
    for learner, own in simulated.items():
        likelihood, priors = predictors[learner].likelihood, predictors[learner].priors
        numbers = {
            n: (x.at(ndtr(own.truths[:, n])) * 1.0, x.at(ndtr(own.scores[:, n])) * 1.0)
            for n, x in enumerate(priors)
            if not x.options
        }
        orders = {n: np.argsort(values, kind="stable") for n, (_, values) in numbers.items()}
        wins, estimates = [], {n: [] for n in numbers}  # type: Any, Any
        for study in own.studies:
            logs = {
                k: likelihood.logs(study - x.predicted).sum(axis=1) for k, x in simulated.items()
            }
            evidence = np.array([logsumexp(x) - np.log(len(x)) for x in logs.values()])
            best = evidence >= evidence.max() - 1e-9
            wins.append(best / best.sum())
            shares = weights.normalised(logs[learner])
            for n, (_, values) in numbers.items():
                ends = np.searchsorted(np.cumsum(shares[orders[n]]), [0.025, 0.975])
                estimates[n].append([(shares * values).sum(), *values[orders[n][ends]]])
        for name, share in zip(simulated, np.mean(wins, axis=0).tolist(), strict=True):
            chosen.append({"learner": learner, "chosen": name} | _share("share", share, len(wins)))
        for n, (truths, values) in numbers.items():
            means, lows, highs = np.array(estimates[n]).T
            covered = float(np.mean((lows <= truths) & (truths <= highs)))
            misses = (means - truths) ** 2
            miss = float(misses.mean() ** 0.5)
            settings.append(
                {"learner": learner, "setting": priors[n].name}
                | _share("covered", covered, len(truths))
                | {
                    "miss": miss,
                    "miss_error": float(misses.std() / len(misses) ** 0.5 / (2 * miss or 1)),
                }
                | {"prior_sd": float(values.std())}
            )
    return chosen, settings


def _share(name: str, share: float, studies: int) -> dict[str, float]:
    """Its error is Agresti and Coull's, which isn't zero at none or all."""
    middling = (share * studies + 2) / (studies + 4)
    return {name: share, f"{name}_error": (middling * (1 - middling) / (studies + 4)) ** 0.5}
