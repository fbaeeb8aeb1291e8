"""Four updates for a declared phenomenon, with any number of hypotheses.

The state has a number for each hypothesis. The constants are one setting, then the likelihoods,
type by type.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from childsim.errors import InputError
from childsim.learning.rule import Numbers, Rule, Settings, State
from childsim.learning.settings import Setting, T, period


def replaced(values: State, index: int, value: float) -> State:
    return values[:index] + (value,) + values[index + 1 :]


def posterior(kind: int, p: State, constants: State) -> State:
    """Bayes' rule, on beliefs or on counts in proportion to them."""
    total = 0.0
    for h in range(len(p)):
        p = replaced(p, h, p[h] * constants[1 + kind * len(p) + h])
        total += p[h]
    scale = 1 / total
    for h in range(len(p)):
        p = replaced(p, h, p[h] * scale)
    return p


def conservative(kind: int, state: State, constants: State) -> State:
    """Pearl & Lidz: a step of 1 / (t + 1) towards the posterior, for the first t events."""
    p, left = state[:-1], state[-1]
    phi, step = posterior(kind, p, constants), constants[0] * (left > 0)
    for h in range(len(p)):
        p = replaced(p, h, p[h] + (phi[h] - p[h]) * step)
    return p + (left - 1,)


def counting(kind: int, counts: State, constants: State) -> State:
    """Pearl & Mis: each hypothesis's count grows by its posterior."""
    phi = posterior(kind, counts, constants)
    for h in range(len(counts)):
        counts = replaced(counts, h, counts[h] + phi[h])
    return counts


def bayes(kind: int, logs: State, constants: State) -> State:
    """Exact Bayes, in logs so that no belief underflows."""
    for h in range(len(logs)):
        logs = replaced(logs, h, logs[h] + constants[1 + kind * len(logs) + h])
    return logs


def variational(kind: int, p: State, constants: State, luck: float) -> State:
    """Yang (2002): sample a grammar; reward it if it parses the event, and punish it if not."""
    chosen, likelihood, below = 0.0, constants[1 + kind * len(p)], p[0]
    for h in range(1, len(p)):
        reached, own = luck >= below, constants[1 + kind * len(p) + h]
        chosen, likelihood = (float(h), own) if reached else (chosen, likelihood)
        below += p[h]
    for_chosen, for_others = (1.0, 0.0) if likelihood > 0 else (0.0, 1 / (len(p) - 1))
    for h in range(len(p)):
        target = for_chosen if h == chosen else for_others
        p = replaced(p, h, p[h] + constants[0] * (target - p[h]))
    return p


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


def tabular_rules(
    likelihoods: Mapping[str, Mapping[str, float]], prior: Mapping[str, float]
) -> list[Rule]:
    names, priors = list(prior), list(prior.values())
    table = [likelihoods[name][kind] for kind in likelihoods[names[0]] for name in names]
    with np.errstate(divide="ignore"):
        log_table = np.log(table)

    def shares(state: State, settings: Settings = None) -> dict[str, Numbers]:
        total = sum(state[: len(names)])
        return {f"p_{name}": value / total for name, value in zip(names, state, strict=False)}

    def from_logs(logs: State, settings: Settings) -> dict[str, Numbers]:
        top = np.max(logs, axis=0)
        if np.isinf(top).any():
            raise InputError(
                "bayes: no one hypothesis allows all the events that an infant heard; "
                "give each type some likelihood, or choose another learner"
            )
        return shares(tuple(np.exp(value - top) for value in logs))

    def make(update: Callable[..., State], prepare: Any, measures: Any = shares) -> Rule:
        name = update.__name__
        return Rule(name, MEANINGS[name], update, SETTINGS[name], prepare, measures, packed=True)

    def counts(s: Settings) -> State:
        return tuple(prior * len(priors) * s.prior_weight for prior in priors)

    return [
        make(conservative, lambda s: ((*priors, period(s)), (1 / (period(s) + 1), *table))),
        make(counting, lambda s: (counts(s), (0.0, *table))),
        make(bayes, lambda s: (tuple(np.log(priors)), (0.0, *log_table)), from_logs),
        make(variational, lambda s: (tuple(priors), (s.gamma, *table))),
    ]
