"""Four updates for a declared phenomenon. The state has a cell for each hypothesis h."""

from collections.abc import Callable
from typing import Any

import numpy as np

from childsim.engine.sums import in_order
from childsim.errors import InputError
from childsim.learning.arrays import Array, Cells
from childsim.learning.rule import Numbers, Rule, Settings, State
from childsim.learning.settings import Setting, T, period
from childsim.phenomena.declared.hypotheses import Hypotheses


def evidence(p: Cells, likelihood: Cells) -> float:
    """The denominator of Bayes' rule, on beliefs or on counts in proportion to them."""
    total = 0.0
    for h in range(len(p)):
        total += p[h] * likelihood[h]
    return total


def conservative(kind: str, p: Cells, left: float, *, likelihoods: Cells, step: float) -> float:
    """Pearl & Lidz: a step of 1 / (t + 1) towards the posterior, for the first t events."""
    likelihood = likelihoods[kind]
    scale, step = 1 / evidence(p, likelihood), step if left > 0 else 0.0
    for h in range(len(p)):
        p[h] += (p[h] * likelihood[h] * scale - p[h]) * step
    return left - 1


def counting(kind: str, counts: Cells, *, likelihoods: Cells) -> None:
    """Pearl & Mis: each hypothesis's count grows by its posterior."""
    likelihood = likelihoods[kind]
    scale = 1 / evidence(counts, likelihood)
    for h in range(len(counts)):
        counts[h] += counts[h] * likelihood[h] * scale


def bayes(kind: str, logs: Cells, *, log_likelihoods: Cells) -> None:
    """Exact Bayes, in logs so that no belief underflows."""
    log_likelihood = log_likelihoods[kind]
    for h in range(len(logs)):
        logs[h] += log_likelihood[h]


def variational(kind: str, p: Cells, *, likelihoods: Cells, gamma: float, luck: float) -> None:
    """Yang (2002): sample a grammar; reward it if it parses the event, and punish it if not."""
    likelihood = likelihoods[kind]
    chosen, parses, below = 0, likelihood[0] > 0, p[0]
    for h in range(1, len(p)):
        chosen, parses = (h, likelihood[h] > 0) if luck >= below else (chosen, parses)
        below += p[h]
    for_chosen, for_others = (1.0, 0.0) if parses else (0.0, 1 / (len(p) - 1))
    for h in range(len(p)):
        p[h] += gamma * ((for_chosen if h == chosen else for_others) - p[h])


MEANINGS = {
    "conservative": "small steps towards the posterior (Pearl & Lidz 2009)",
    "counting": "each event adds its posterior to the counts (Pearl & Mis 2016)",
    "bayes": "exact Bayes",
    "variational": "sample a grammar, then reward or punish it (Yang 2002)",
}
SETTINGS = {
    "conservative": (T,),
    "counting": (Setting("prior_weight", 1.0, "pseudo-counts for each hypothesis", 1e-6, 1e6),),
    "bayes": (),
    "variational": (Setting("gamma", 0.01, "the learning rate γ"),),
}


def tabular_rules(hypotheses: Hypotheses) -> list[Rule]:
    names, count = [f"p_{name}" for name in hypotheses.names], len(hypotheses.names)

    def priors(s: Settings, change: Callable[[Any], Any] = lambda prior: prior) -> Array:
        return Array(count, start=change(hypotheses.priors(s)))

    def likelihoods(s: Settings, change: Callable[[Any], Any] = lambda each: each) -> Array:
        with np.errstate(divide="ignore"):
            return Array(hypotheses.types, count, start=change(hypotheses.likelihoods(s)))

    def shares(state: State, settings: Settings = None) -> dict[str, Numbers]:
        values = np.asarray(state[0])
        return dict(zip(names, values / in_order(values), strict=True))

    def from_logs(state: State, settings: Settings) -> dict[str, Numbers]:
        logs = np.asarray(state[0])
        if np.isinf(top := logs.max(axis=0)).any():
            raise InputError(
                "bayes: no one hypothesis allows all the events that an infant heard; "
                "give each type some likelihood, or choose another learner"
            )
        return shares((np.exp(logs - top),))

    def make(update: Callable[..., Any], prepare: Any, measures: Any = shares) -> Rule:
        name = update.__name__
        settings = (*SETTINGS[name], *hypotheses.settings)
        return Rule(name, MEANINGS[name], update, settings, prepare, measures)

    def counts(s: Settings) -> Array:
        return priors(s, lambda prior: prior * count * s.prior_weight)

    def step(s: Settings) -> Numbers:
        return 1 / (period(s) + 1)

    return [
        make(conservative, lambda s: ((priors(s), period(s)), (likelihoods(s), step(s)))),
        make(counting, lambda s: ((counts(s),), (likelihoods(s),))),
        make(bayes, lambda s: ((priors(s, np.log),), (likelihoods(s, np.log),)), from_logs),
        make(variational, lambda s: ((priors(s),), (likelihoods(s), s.gamma))),
    ]
