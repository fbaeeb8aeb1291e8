"""What an experiment does with a few of its cells, on whichever thread or machine gets them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pyarrow as pa

from childsim.engine.plan import Plan
from childsim.errors import InputError
from childsim.experiments.populations.simulation import Outcome
from childsim.learning.settings import shown

Simulate = Callable[..., list[Outcome]]  # population.simulate, with the engine and threads chosen
# From some cells to their rows, which must not depend on which cells were given together.
Work = Callable[[Any, Simulate], pa.Table]


def simulate_at(
    points: Sequence[Mapping[str, Any]], plans: Sequence[Plan], simulate: Simulate, **options: Any
) -> list[Outcome]:
    """Simulates the plans together, and names the point of one that fails."""
    try:
        return simulate(plans, **options)
    except InputError as error:
        if len(plans) == 1:
            where = "".join(f", {name}={shown(value)}" for name, value in points[0].items())
            raise InputError(f"{plans[0].learner}{where}: {error}") from None
    for point, plan in zip(points, plans, strict=True):
        simulate_at([point], [plan], simulate, **options)
    return simulate(plans, **options)


def summary_rows(outcome: Outcome) -> list[dict[str, Any]]:
    plan = outcome.plan
    intake = {
        "heard": outcome.heard.total() / plan.infants,
        "taken_in": outcome.taken_in.total() / plan.infants,
    }
    return [
        plan.columns | {"measure": measure} | row | intake
        for measure, row in outcome.measures.items()
    ]
