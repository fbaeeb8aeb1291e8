"""Four updates for a declared phenomenon, with any number of hypotheses.

The state has a number for each hypothesis. The constants are one setting, then the likelihoods,
type by type.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from childsim.errors import InputError
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.rule import Numbers, Rule, Settings, State
from childsim.learning.rules.pearl_lidz import T, period
from childsim.learning.settings import Setting


def replaced(values: State, index: int, value: float) -> State:
    return values[:index] + (value,) + values[index + 1 :]


def posterior(kind: int, state: State, constants: State, hypotheses: int) -> State:
    """Bayes' rule, on beliefs or on counts in proportion to them."""
    total = 0.0
    for h in range(hypotheses):
        state = replaced(state, h, state[h] * constants[1 + kind * hypotheses + h])
        total += state[h]
    for h in range(hypotheses):
        state = replaced(state, h, state[h] / total)
    return state


def conservative(kind: int, state: State, constants: State) -> State:
    """Pearl & Lidz: a step of 1 / (t + 1) towards the posterior. The state ends in events left."""
    last = len(state) - 1
    phi = posterior(kind, state, constants, last)
    step = constants[0] if state[last] > 0 else 0.0
    for h in range(last):
        state = replaced(state, h, state[h] + (phi[h] - state[h]) * step)
    return replaced(state, last, state[last] - 1)


def counting(kind: int, counts: State, constants: State) -> State:
    """Pearl & Mis: each hypothesis's count grows by its posterior."""
    phi = posterior(kind, counts, constants, len(counts))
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
    gamma, chosen, parses, below = constants[0], 0, False, 0.0
    for h in range(len(p)):
        if luck >= below:
            chosen, parses = h, constants[1 + kind * len(p) + h] > 0
        below += p[h]
    for h in range(len(p)):
        reward = 1.0 if h == chosen else 0.0
        target = reward if parses else (1 - reward) / (len(p) - 1)
        p = replaced(p, h, p[h] + gamma * (target - p[h]))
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


def tabular_rules(phenomenon: Phenomenon) -> dict[str, Rule]:
    names, priors = list(phenomenon.priors), list(phenomenon.priors.values())
    table = [phenomenon.likelihoods[name][kind] for kind in phenomenon.types for name in names]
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

    rules = [
        make(conservative, lambda s: ((*priors, period(s)), (1 / (period(s) + 1), *table))),
        make(counting, lambda s: (counts(s), (0.0, *table))),
        make(bayes, lambda s: (tuple(np.log(priors)), (0.0, *log_table)), from_logs),
        make(variational, lambda s: (tuple(priors), (s.gamma, *table))),
    ]
    return {rule.name: rule for rule in rules}
