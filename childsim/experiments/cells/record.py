"""What every experiment checks before it starts, and records about itself."""

import re
from collections.abc import Sequence
from typing import Any

from childsim.engine.cohort import one_of_each
from childsim.engine.plan import Plan
from childsim.errors import InputError, unknown
from childsim.experiments.cells.folder import FORMAT
from childsim.experiments.criterion import Criterion
from childsim.experiments.sweeps.identity import INSTALLED, OwnCode
from childsim.results import provenance
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import Scenario


def manifest(
    kind: str, planner: Planner, plans: Sequence[Plan], notes: Sequence[str], **details: Any
) -> dict[str, Any]:
    found: dict[str, Any] = (
        {"kind": kind} | provenance.manifest(planner, plans) | {"format": FORMAT}
    )
    for key in ("engine", "workers", "tracked"):  # these never change a number
        found["scenario"].pop(key, None)
    # A varied ratio can't be said to be, or not to be, the corpus's own.
    kept = [note for note in found["notes"] if not re.search("m : n is [^,]*varied", note)]
    kept = [note.replace("scaled to varied", "scaled to each exposure") for note in kept]
    found["notes"] = [*kept, *notes, *_cautions(planner)]
    return found | {"installed": INSTALLED, "rule_digests": OwnCode(planner).digests} | details


def measures_of(plan: Plan) -> list[str]:
    return list(dict.fromkeys(name for minds in one_of_each(plan) for name in minds.measures()))


def require_measures(criterion: Criterion, known: Sequence[str], whose: str) -> None:
    for measure in criterion.measures:
        if measure not in known:
            raise InputError(f"success, for {whose}: {unknown('measure', measure, known)}")


def require_infants(kind: str, scenario: Scenario, most: int) -> None:
    """For an experiment whose answer rests on intervals."""
    if not (fewest := provenance.FEW_INFANTS) <= scenario.population <= most:
        raise InputError(f"a {kind} needs from {fewest} to {most:,} infants for each learner")


def _cautions(planner: Planner) -> list[str]:
    scenario, found = planner.scenario, []
    if scenario.resample:
        found.append("Each interval covers the corpus's sampling error: 95% of the infants.")
    if generations := scenario.generations:
        found.append(f"The results are those of generation {generations.count}.")
    return found
