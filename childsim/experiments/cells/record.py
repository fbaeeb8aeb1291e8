"""What every experiment checks before it starts, and records about itself."""

from collections.abc import Sequence
from typing import Any

from childsim.engine.cohort import one_of_each
from childsim.engine.plan import Plan
from childsim.errors import InputError, unknown
from childsim.experiments.cells.folder import FORMAT
from childsim.experiments.cells.identity import INSTALLED, rule_digests
from childsim.experiments.populations.statistics import FEW_INFANTS
from childsim.results import provenance
from childsim.results.criterion import Criterion
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import Scenario


def manifest(
    kind: str, planner: Planner, plans: Sequence[Plan], notes: Sequence[str], **details: Any
) -> dict[str, Any]:
    found: dict[str, Any] = {"kind": kind} | provenance.manifest(planner, plans)
    # Success is recorded among the details, and the others never change a number.
    for key in ("engine", "workers", "tracked", "success"):
        found["scenario"].pop(key, None)
    found["notes"] += notes
    if generations := planner.scenario.generations:
        found["notes"].append(f"The results are those of generation {generations.count}.")
    found["format"] = FORMAT
    return found | {"installed": INSTALLED, "rule_digests": rule_digests(planner)} | details


def measures_of(*plans: Plan) -> list[str]:
    """Those that any of their learners reports."""
    learners = {plan.learner: plan for plan in plans}.values()
    names = (name for plan in learners for each in one_of_each(plan) for name in each.measures())
    return list(dict.fromkeys(names))


def criterion_for(planner: Planner, plans: Sequence[Plan], stored: str | None) -> Criterion:
    """The scenario's, a rerun's `stored` one, or the phenomenon's. Each plan needs its measures."""
    if not (success := planner.scenario.success or stored or planner.phenomenon.success):
        example = f"--success '{measures_of(plans[0])[0]}>0.8'"
        raise InputError(f"say what counts as success, as in {example}")
    criterion = Criterion.read(success)
    for plan in plans:
        require_measures(criterion, measures_of(plan), plan.learner)
    return criterion


def require_measures(criterion: Criterion, known: Sequence[str], whose: str) -> None:
    for measure in criterion.measures:
        if measure not in known:
            raise InputError(f"success, for {whose}: {unknown('measure', measure, known)}")


def require_infants(kind: str, scenario: Scenario, most: int) -> None:
    """For an experiment whose answer rests on intervals."""
    if not FEW_INFANTS <= scenario.population <= most:
        raise InputError(f"a {kind} needs from {FEW_INFANTS} to {most:,} infants for each learner")
