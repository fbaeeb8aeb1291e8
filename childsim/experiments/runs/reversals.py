"""Whether each verdict survives another coding of the corpus, or the corpus's own statistics."""

from collections.abc import Iterator, Sequence
from typing import Any

from childsim.experiments.populations.simulation import Outcome
from childsim.results.criterion import Criterion


def compared(outcomes: Sequence[Outcome], criterion: Criterion) -> Iterator[dict[str, Any]]:
    """A row for each variant, beside the population that it is a variant of."""
    usual = {(each.plan.learner, each.plan.corpus): each for each in outcomes}
    for changed in outcomes:
        plan = changed.plan
        if not plan.variant or not changed.measures.keys() >= set(criterion.measures):
            continue
        before, after = usual[plan.learner, plan.variant_of], changed
        crossed = [c for c in criterion.conditions if _met(c, before) != _met(c, after)]
        measure = (crossed or criterion.conditions)[0].measure
        yield before.plan.columns | {
            "change": ", ".join(f"{name}={value}" for name, value in plan.variant.items()),
            "change_words": _in_words(changed),
            "success": str(criterion),
            "measure": measure,
            "mean": before.measures[measure]["mean"],
            "verdict": criterion.verdict(before.measures),
            "changed_mean": after.measures[measure]["mean"],
            "changed_verdict": criterion.verdict(after.measures),
            "reverses": bool(criterion.met(before.measures) != criterion.met(after.measures)),
        }


def _met(condition: Any, outcome: Outcome) -> bool:
    return bool(condition.met(outcome.measures[condition.measure]["mean"]))


def _in_words(outcome: Outcome) -> str:
    settings = (s for theory in outcome.plan.theories for s in theory.rule.settings)
    own = {s.name: f"the corpus's own {s.label}" for s in settings if s.statistic}
    return " and ".join(own.get(k, f"{k}={v}") for k, v in outcome.plan.variant.items())
