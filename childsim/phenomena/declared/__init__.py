"""Phenomena that a scenario declares: hypotheses, and how likely each makes each type of event."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from childsim.engine.streams import choose
from childsim.engine.sums import in_order
from childsim.errors import InputError, some
from childsim.learning.phenomenon import Measure, Phenomenon, Speech
from childsim.learning.rule import Numbers, Rule, Settings, State
from childsim.phenomena import lazily
from childsim.phenomena.declared.hypotheses import Declaration, Hypotheses
from childsim.phenomena.declared.rules import tabular_rules


def declare(declaration: Declaration) -> Phenomenon:
    hypotheses = Hypotheses(declaration)
    needed = [f"p_{name}" for name in hypotheses.names]

    def grammar(rule: Rule, state: State, settings: Settings, luck: Numbers) -> Any:
        """How often she speaks from each hypothesis: as she believes, or always from one."""
        measures = rule.measures(state, settings)
        if not measures.keys() >= set(needed):
            raise InputError(f"for generations, rule '{rule.name}' must report {some(needed)}")
        beliefs = np.clip([measures[name] for name in needed], 0, 1)
        if declaration.speakers_choose == "each-utterance":
            return beliefs / in_order(beliefs)
        return np.arange(len(needed))[:, None] == choose(beliefs, luck)

    def speak(counts: Mapping[str, Numbers], settings: Settings, grammar: Any) -> Speech:
        if grammar is None:
            return Speech(counts)
        likelihoods = hypotheses.likelihoods(settings)
        shares: Any = sum(likelihoods[:, h] * used for h, used in enumerate(grammar))
        total = in_order(list(counts.values()))
        spoken = {kind: total * share for kind, share in zip(hypotheses.types, shares, strict=True)}
        return Speech(spoken, drawn=True)  # rounded counts would lose the speaker's chance

    return Phenomenon(
        name=declaration.name,
        title=f"“{declaration.name}”",
        types={kind: kind for kind in hypotheses.types},
        rules=tabular_rules(hypotheses),
        measures={f"p_{h}": Measure(f"Belief in {h}", f"belief in {h}") for h in hypotheses.names},
        speak=speak,
        generation_settings=hypotheses.likelihood_settings,
        grammar=grammar,
        page=partial(lazily(f"{__name__}.page:DeclaredExplainer"), hypotheses),
        report=lazily(f"{__name__}.report:DeclaredReporting"),
    )
