"""Stands in for `results.phenomenon`, until results have it."""

from types import SimpleNamespace
from typing import Any

from childsim.corpus.built_in import BUILT_IN
from childsim.learning.measures import MEASURES, Measure, describe
from childsim.learning.phenomenon import declare
from childsim.phenomena.anaphoric_one.learners import RULES
from childsim.phenomena.anaphoric_one.types import TYPES
from childsim.scenario.input_settings import INPUT_SETTINGS


def phenomenon_of(results: Any) -> Any:
    from childsim.phenomena.anaphoric_one.report import OneReporting
    from childsim.phenomena.declared.report import DeclaredReporting
    from childsim.phenomena.declared.rules import tabular_rules

    shared = {"ages": (14, 18), "inputs": INPUT_SETTINGS, "success": None, "built_in": BUILT_IN}
    if not (own := results.scenario.phenomenon):
        words = {"title": "anaphoric ‘one’", "measures": MEASURES, "describe": describe}
        return SimpleNamespace(**shared, **words, types=TYPES, rules=RULES, report=OneReporting)
    made = declare(own.name, own.likelihoods, own.priors)
    return SimpleNamespace(
        **shared,
        title=f"“{own.name}”",
        measures={},
        describe=lambda name: Measure(f"Belief in {name[2:]}", f"belief in {name[2:]}"),
        types=made.types,
        rules=tabular_rules(made),
        report=DeclaredReporting,
    )
