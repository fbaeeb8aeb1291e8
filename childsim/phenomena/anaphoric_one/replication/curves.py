"""The data behind Pearl & Lidz's (2009) figures 20, 21 and A1."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from childsim.engine.input import SLACK
from childsim.engine.plan import Plan
from childsim.experiments.populations.simulation import Outcome, simulate
from childsim.phenomena.anaphoric_one.replication import INFANTS
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import make_scenario

UNFILTERED = "equal-opportunity"
# As in published.csv, so that each curve ends on the value that `replicate` prints.
SAMPLINGS = {UNFILTERED: "draw"} | dict.fromkeys(
    ("no-type-2", "semantics-only", "both-filters"), "shuffle"
)
PERIODS = (10, 20, 50, 100, 200, 500, 1000, 2000, 4017, 10_000, 20_000)


class Curves(NamedTuple):
    """Both have the mean over infants, and their middle 95% from low to high."""

    learning: pd.DataFrame  # by learner, measure and events heard
    periods: pd.DataFrame  # the unfiltered learner's final p_adult, by t


def trace(seed: int) -> Curves:
    def plan(learner: str, **settings: Any) -> Plan:
        shared = {"sampling": SAMPLINGS[learner], "infants": INFANTS, "seed": seed}
        return Planner(make_scenario(shared, learner=learner, settings=settings)).plans()[0]

    learnt = simulate([plan(learner) for learner in SAMPLINGS], tracked=INFANTS)
    finals = simulate([plan(UNFILTERED, events=t, t=t) for t in PERIODS])
    periods = pd.DataFrame([each.measures["p_adult"] for each in finals]).assign(t=PERIODS)
    learning = pd.DataFrame([row for each in learnt for row in _rows(each)])
    return Curves(learning, periods[["t", "mean", "low", "high"]])


def _rows(outcome: Outcome) -> list[dict[str, Any]]:
    (tracked,) = outcome.trajectories
    first, last = outcome.plan.environment.period
    elapsed = (np.unique(tracked["age"]) - first) / (last - first)
    events = (elapsed * outcome.heard.total() / INFANTS + SLACK).astype(int)
    rows = []
    for measure in outcome.measures:
        values = tracked[measure].reshape(INFANTS, len(events))
        summary = zip(events, values.mean(0), *np.quantile(values, [0.025, 0.975], 0), strict=True)
        names = {"learner": outcome.plan.learner, "measure": measure}
        rows += [
            names | {"events": heard, "mean": mean, "low": low, "high": high}
            for heard, mean, low, high in summary
        ]
    return rows
