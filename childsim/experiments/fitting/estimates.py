"""A fit's tables, from each learner's weighted draws. Each figure has its Monte Carlo error."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from childsim.errors import some
from childsim.experiments.fitting import weights
from childsim.experiments.fitting.likelihood import Study
from childsim.experiments.fitting.predictor import Predictor
from childsim.experiments.fitting.sampler import Posterior
from childsim.experiments.side_by_side import seed_for

CHAINS, MOST_KEPT = 4, 4000
POOR_FIT = 0.01  # a p value
AS_GOOD, CLEARLY_BETTER = 3, 10  # Bayes factors
AT_PRIOR = 0.1  # the greatest gap between the two cumulative distributions
FIGURES = [name + end for name in ("mean", "sd", "low", "high") for end in ("", "_error")]
Row = dict[str, Any]


def tables(
    study: Study, predictors: Mapping[str, Predictor], posteriors: Mapping[str, Posterior]
) -> dict[str, pd.DataFrame]:
    pairs = [(predictors[name], each) for name, each in posteriors.items()]
    return {
        "learners": pd.DataFrame(_learners(predictors, posteriors)),
        "settings": pd.DataFrame(
            [row for pair in pairs for row in _settings(*pair)],
            columns=["learner", "setting", "prior", *FIGURES, "shift"],
        ),
        "predictions": pd.DataFrame([row for pair in pairs for row in _predictions(study, *pair)]),
        "draws": pd.concat([_draws(*pair) for pair in pairs], ignore_index=True),
    }


def column(setting: str) -> str:
    """In the table of draws."""
    return f"setting_{setting}" if setting in ("learner", "chain", "draw") else setting


def _learners(
    predictors: Mapping[str, Predictor], posteriors: Mapping[str, Posterior]
) -> Iterator[Row]:
    """All are equally probable beforehand."""
    chances = weights.normalised(np.array([each.log_evidence for each in posteriors.values()]))
    errors = np.array([each.error for each in posteriors.values()])
    for number, (name, each) in enumerate(posteriors.items()):
        slopes = chances[number] * ((np.arange(len(chances)) == number) - chances)
        p_values = predictors[name].likelihood.p_values(each.predicted)
        p_value, p_error = weights.mean(p_values, each.weights)
        yield {
            "learner": name,
            "log_evidence": each.log_evidence,
            "log_evidence_error": each.error,
            "probability": chances[number],
            "probability_error": min(np.sqrt(((slopes * errors) ** 2).sum()), 0.5),
            "p_value": p_value,
            "p_value_error": p_error,
            "precise": each.precise,
            "effective_draws": each.effective,
            "draws": len(each.weights),
            "infants_per_draw": each.infants,
            "infants": each.simulated,
        }


def _settings(predictor: Predictor, posterior: Posterior) -> Iterator[Row]:
    """A setting whose values are words has a row for each, whose mean is its probability."""
    for prior, scores in zip(predictor.priors, posterior.scores.T, strict=False):
        levels, order = ndtr(scores), np.argsort(scores, kind="stable")
        # The greatest gap between the posterior's cumulative distribution and the prior's.
        shift = np.abs(np.cumsum(posterior.weights[order]) - levels[order]).max()
        values = prior.at(levels)
        named = {f"{prior.name}={each}": values == each for each in prior.options}
        for name, own in (named or {prior.name: values}).items():
            about = {"learner": predictor.learner, "setting": name, "shift": shift}
            about["prior"] = str(prior.distribution)
            yield about | weights.summary(own, posterior.weights)


def _predictions(study: Study, predictor: Predictor, posterior: Posterior) -> Iterator[Row]:
    names = list(dict.fromkeys(name for each in study.observations for name in each.labels))
    for number, each in enumerate(study.observations):
        yield (
            {"learner": predictor.learner, "measure": each.measure}
            | {"age": predictor.wanted[number][1]}
            | {name: each.labels.get(name, "") for name in names}
            | {"observed": each.mean, "standard_error": each.standard_error}
            | weights.summary(posterior.predicted[:, number], posterior.weights)
        )


def _draws(predictor: Predictor, posterior: Posterior) -> pd.DataFrame:
    """Of equal weight, and no more than the weighted ones are worth. ArviZ expects chains."""
    length = max(int(min(posterior.effective, MOST_KEPT)) // CHAINS, 10)
    rng = np.random.default_rng(seed_for(predictor.learner))
    kept = posterior.scores[weights.resampled(posterior.weights, CHAINS * length, rng)]
    chain, draw = np.divmod(np.arange(len(kept)), length)
    found = {"learner": predictor.learner, "chain": chain, "draw": draw}
    for prior, scores in zip(predictor.priors, kept.T, strict=False):
        values = prior.at(ndtr(scores))
        found[column(prior.name)] = values if prior.options else values.astype(float)
    return pd.DataFrame(found)


def conclusions(learners: pd.DataFrame, settings: pd.DataFrame) -> list[str]:
    """What a reader must know before any of these figures."""
    learners, found = learners.sort_values("log_evidence", ascending=False, kind="stable"), []
    best, behind = learners.iloc[0], learners.log_evidence.max() - learners.log_evidence
    if (learners.p_value < POOR_FIT).all():
        found.append(
            f"No learner fits the data (p < {POOR_FIT}), so the figures below only say what "
            "misses by least."
        )
    elif best.p_value < POOR_FIT:
        found.append(f"The most probable learner doesn't fit the data (p < {POOR_FIT}).")
    if len(close := learners.learner[behind < np.log(AS_GOOD)].tolist()) > 1:
        found.append(
            f"The data can't tell these learners apart: {some(close)}. None is {AS_GOOD} times as "
            "probable as another."
        )
    elif len(learners) > 1:
        verb = "lean only weakly towards" if behind.iloc[1] < np.log(CLEARLY_BETTER) else "favour"
        chance = "over 99%" if best.probability > 0.99 else f"{best.probability:.0%}"
        found.append(
            f"The data {verb} {best.learner}, with a probability of {chance} among these "
            f"{len(learners)} learners. Next is {learners.learner.iloc[1]}."
        )
    elif not found:
        found.append(f"{best.learner} is consistent with the data (p = {best.p_value:.2f}).")
    stuck: dict[str, dict[str, None]] = {}
    for row in settings[settings["shift"] < AT_PRIOR].itertuples():
        stuck.setdefault(str(row.learner), {})[str(row.setting).partition("=")[0]] = None
    if parts := [f"{', '.join(names)} for {learner}" for learner, names in stuck.items()]:
        found.append(f"The data leave these settings close to their priors: {'; '.join(parts)}.")
    if rough := learners.learner[~learners.precise].tolist():
        found.append(
            f"The Monte Carlo error is not yet small for {some(rough)}, and may be larger than "
            "shown. Raise --effort, or narrow the priors."
        )
    return found
