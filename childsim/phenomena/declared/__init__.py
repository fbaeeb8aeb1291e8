"""Phenomena that a scenario declares: hypotheses, and how likely each makes each type of event."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from childsim.engine.environment import in_order
from childsim.engine.streams import choose
from childsim.errors import InputError, unknown
from childsim.learning.phenomenon import Measure, Phenomenon, Speech
from childsim.learning.rule import Numbers, Rule, Settings, State
from childsim.learning.settings import as_probabilities
from childsim.phenomena import lazily
from childsim.phenomena.declared.rules import tabular_rules
from childsim.schema import Strict

MAX_HYPOTHESES, MAX_TYPES = 8, 24


class Declaration(Strict):
    """A scenario's [phenomenon] table. A type that a hypothesis leaves out has likelihood 0."""

    name: str = "own phenomenon"
    likelihoods: dict[str, dict[str, float]]
    priors: dict[str, float] = {}


def declare(declaration: Declaration) -> Phenomenon:
    likelihoods, priors = _likelihoods(declaration), _priors(declaration)
    types = list(next(iter(likelihoods.values())))

    def grammar(rule: Rule, state: State, settings: Settings, luck: Numbers) -> Any:
        """She samples one hypothesis from her beliefs."""
        measures, needed = rule.measures(state, settings), [f"p_{name}" for name in priors]
        if not measures.keys() >= set(needed):
            raise InputError(f"for generations, rule '{rule.name}' must report {', '.join(needed)}")
        beliefs = np.clip([measures[name] for name in needed], 0, 1)
        return np.eye(len(priors))[:, choose(beliefs, luck)]

    def speak(counts: Mapping[str, Numbers], settings: Settings, grammar: Any) -> Speech:
        if grammar is None:
            return Speech(counts)
        rows = [list(row.values()) for row in likelihoods.values()]
        shares = in_order([np.outer(*pair) for pair in zip(rows, grammar, strict=True)])
        total = in_order(list(counts.values()))
        spoken = {kind: total * share for kind, share in zip(types, shares, strict=True)}
        return Speech(spoken, drawn=True)  # rounded counts would lose the speaker's chance

    return Phenomenon(
        name=declaration.name,
        title=f"“{declaration.name}”",
        types={kind: kind for kind in types},
        rules=tabular_rules(likelihoods, priors),
        measures={f"p_{h}": Measure(f"Belief in {h}", f"belief in {h}") for h in priors},
        speak=speak,
        grammar=grammar,
        page=partial(lazily(f"{__name__}.page:DeclaredExplainer"), likelihoods),
        report=lazily(f"{__name__}.report:DeclaredReporting"),
    )


def _likelihoods(declaration: Declaration) -> dict[str, dict[str, float]]:
    given = declaration.likelihoods
    types = list(dict.fromkeys(kind for row in given.values() for kind in row))
    if not 2 <= len(given) <= MAX_HYPOTHESES or len(types) > MAX_TYPES:
        raise InputError(
            f"phenomenon: give 2 to {MAX_HYPOTHESES} hypotheses and at most {MAX_TYPES} event types"
        )
    table = {
        hypothesis: as_probabilities(
            {kind: row.get(kind, 0.0) for kind in types}, f"the likelihoods under '{hypothesis}'"
        )
        for hypothesis, row in given.items()
    }
    for kind in types:
        if not any(row[kind] for row in table.values()):
            raise InputError(f"phenomenon: no hypothesis allows the event '{kind}'")
    return table


def _priors(declaration: Declaration) -> dict[str, float]:
    hypotheses = declaration.likelihoods
    for hypothesis in declaration.priors.keys() - hypotheses.keys():
        raise unknown("hypothesis in the priors", hypothesis, hypotheses)
    priors = declaration.priors or dict.fromkeys(hypotheses, 1 / len(hypotheses))
    if any(not priors.get(hypothesis, 0) >= 1e-9 for hypothesis in hypotheses):
        raise InputError("phenomenon: every hypothesis needs a prior above 0")
    return as_probabilities({name: priors[name] for name in hypotheses}, "the priors")
