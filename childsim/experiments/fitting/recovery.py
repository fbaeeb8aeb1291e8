"""The recovery check: would a study of this size find the right learner and settings?

Studies are simulated from each learner's prior. To fit so many, one set of draws from each prior
is simulated once, and then weighted by each study in turn.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logsumexp, ndtr

from childsim.experiments.fitting import weights
from childsim.experiments.fitting.predictor import Draws, Predictor
from childsim.experiments.fitting.rounds import Rounds
from childsim.experiments.fitting.sampler import FEWEST_INFANTS, NOISE
from childsim.experiments.side_by_side import power_of_two, seed_for

FIRST_DRAWS, MOST_DRAWS, MOST_INFANTS = 2000, 64_000, 1024
ENOUGH = 50  # effective draws, for one study
ROUGH = 0.05  # the share of studies that may have fewer
COLUMNS = {
    "recovery": ["learner", "chosen", "share", "share_error"],
    "recovered_settings": ["learner", "setting", "covered", "covered_error"]
    + ["miss", "miss_error", "prior_sd"],
}


class SimulatedStudies(NamedTuple):
    """One learner's simulated studies, and its draws from the prior."""

    truths: np.ndarray  # scores, a row for each study
    studies: np.ndarray  # the means that each found
    scores: np.ndarray
    predicted: np.ndarray
    rough: float  # the share of its own studies that the draws don't fit precisely


def simulate_studies(
    predictor: Predictor, studies: int, seed: int, budget: float
) -> Rounds[SimulatedStudies]:
    rng = np.random.default_rng(seed_for(seed, predictor.learner, "recovery"))

    def from_prior(count: int, infants: int) -> Draws:
        scores = rng.standard_normal((count, predictor.unknowns))
        return Draws(predictor.learner, scores, infants, 1, int(rng.integers(2**62)))

    probed = yield from_prior(64, 64)
    needed = power_of_two(max(probed.noise.mean() * 64 / NOISE, FEWEST_INFANTS))
    infants = min(needed, MOST_INFANTS, power_of_two(max(budget / FIRST_DRAWS / 2, FEWEST_INFANTS)))
    truths = from_prior(studies, 4 * infants)
    found = (yield truths).predicted + predictor.likelihood.errors(studies, rng)
    scores, predicted = truths.scores[:0], found[:0]
    while True:
        more = from_prior(max(len(scores), FIRST_DRAWS), infants)
        predicted = np.vstack([predicted, (yield more).predicted])
        scores = np.vstack([scores, more.scores])
        logs = (predictor.likelihood.logs(each - predicted).sum(axis=1) for each in found)
        rough = float(np.mean([weights.effective(weights.normalised(x)) < ENOUGH for x in logs]))
        if rough <= ROUGH or len(scores) >= MOST_DRAWS or 2 * len(scores) * infants > budget:
            return SimulatedStudies(
                truths.scores, found, scores, predicted, max(rough, infants < needed)
            )


def tables(
    predictors: Mapping[str, Predictor], simulated: Mapping[str, SimulatedStudies]
) -> dict[str, pd.DataFrame]:
    settings = (row for x, own in simulated.items() for row in _settings(predictors[x], own))
    both = zip(COLUMNS.items(), (_chosen(predictors, simulated), settings), strict=True)
    return {name: pd.DataFrame(rows, columns=columns) for (name, columns), rows in both}


def _chosen(
    predictors: Mapping[str, Predictor], simulated: Mapping[str, SimulatedStudies]
) -> Iterator[dict[str, Any]]:
    """How often each learner's studies chose each learner. A tie is shared."""
    for learner, own in simulated.items():
        likelihood, wins = predictors[learner].likelihood, []
        for study in own.studies:
            logs = (likelihood.logs(study - x.predicted).sum(axis=1) for x in simulated.values())
            evidence = np.array([logsumexp(x) - np.log(len(x)) for x in logs])
            best = evidence >= evidence.max() - 1e-9
            wins.append(best / best.sum())
        for name, share in zip(simulated, np.mean(wins, axis=0).tolist(), strict=True):
            yield {"learner": learner, "chosen": name} | _share("share", share, len(wins))


def _settings(predictor: Predictor, own: SimulatedStudies) -> Iterator[dict[str, Any]]:
    """How well each setting that is a number came back."""
    numbers = {n: prior for n, prior in enumerate(predictor.priors) if not prior.options}
    drawn = {n: prior.at(ndtr(own.scores[:, n])).astype(float) for n, prior in numbers.items()}
    orders = {n: np.argsort(values, kind="stable") for n, values in drawn.items()}
    estimates = defaultdict(list)
    for study in own.studies:
        shares = weights.normalised(predictor.likelihood.logs(study - own.predicted).sum(axis=1))
        for n, values in drawn.items():
            ends = np.searchsorted(np.cumsum(shares[orders[n]]), [0.025, 0.975])
            estimates[n].append([(shares * values).sum(), *values[orders[n][ends]]])
    for n, prior in numbers.items():
        truths, (means, lows, highs) = prior.at(ndtr(own.truths[:, n])), np.array(estimates[n]).T
        covered = float(np.mean((lows <= truths) & (truths <= highs)))
        squares = (means - truths) ** 2
        miss = float(squares.mean() ** 0.5)
        error = float(squares.std() / len(squares) ** 0.5 / (2 * miss or 1))
        yield (
            {"learner": predictor.learner, "setting": prior.name}
            | _share("covered", covered, len(truths))
            | {"miss": miss, "miss_error": error, "prior_sd": float(drawn[n].std())}
        )


def _share(name: str, share: float, studies: int) -> dict[str, float]:
    """Its error is Agresti and Coull's, which isn't zero at none or all."""
    middling = (share * studies + 2) / (studies + 4)
    return {name: share, f"{name}_error": (middling * (1 - middling) / (studies + 4)) ** 0.5}
