"""What a reader must know before any of a fit's figures."""

import numpy as np
import pandas as pd

from childsim.errors import some

POOR_FIT = 0.01  # a p value
AS_GOOD, CLEARLY_BETTER = 3, 10  # Bayes factors
AT_PRIOR = 0.1  # the greatest gap between the two cumulative distributions


def conclusions(learners: pd.DataFrame, settings: pd.DataFrame) -> list[str]:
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
