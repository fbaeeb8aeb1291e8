"""Simulates many draws of the settings at once, as replicates within one large population."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil, log2
from typing import Any

import numpy as np
import pyarrow as pa

from childsim.engine.cohort import BATCH, batch_size, one_of_each
from childsim.engine.environment import PerReplicate, Replicates
from childsim.engine.plan import Plan
from childsim.errors import InputError, some
from childsim.experiments.cells.work import Simulate, simulate_at
from childsim.experiments.populations.batch import Part
from childsim.experiments.priors import Prior, with_settings
from childsim.scenario.scenario import Scenario


def seed_for(*names: Any) -> int:
    return int.from_bytes(hashlib.blake2b(repr(names).encode(), digest_size=7).digest())


def power_of_two(least: float) -> int:
    return 2 ** ceil(log2(max(least, 1)))


def with_infants(scenario: Scenario, usual: int) -> Scenario:
    """Unless the user gave a number, or it is the size of a community."""
    generations = scenario.generations
    if scenario.infants or (generations and generations.network != "chain"):
        return scenario
    return scenario.model_copy(update={"infants": usual})


def common_measures(plan: Plan) -> list[str]:
    """Those that every learner in the plan's mix reports."""
    first, *others = (each.measures() for each in one_of_each(plan))
    return [name for name in first if all(name in each for each in others)]


def no_such_measure(learner: str, name: str, known: Sequence[str]) -> InputError:
    return InputError(
        f"the learner {learner} has no measure '{name}'; its measures are {some(known, 12)}"
    )


def check_age(age: float, plan: Plan) -> None:
    first, last = plan.environment.period
    if not first <= age <= last:
        raise InputError(
            f"the age {age:g} is outside the learning period, {first:g} to {last:g} months; "
            "give ages in months, or change --period"
        )


def community_size(plan: Plan) -> int:
    """The infants who count as one, since those of a community are not independent."""
    return plan.lineage.infants if plan.lineage.branches else 1


def infants_in_a_cell(plan: Plan) -> int:
    """Or communities. Fewer where each infant, or each draw of the counts, needs much memory."""
    return min(BATCH, 8 * batch_size(plan)) // community_size(plan)


def as_table(rows: Sequence[np.ndarray]) -> pa.Table:
    """Blocks of numbers, as a cell's rows."""
    return pa.table({str(number): column for number, column in enumerate(np.vstack(rows).T)})


def side_by_side(
    plan: Plan, priors: Sequence[Prior], levels: np.ndarray, replicates: Replicates, seed: int
) -> Plan:
    """`levels` has a row for each replicate, with its place from 0 to 1 in each prior."""
    environment, chosen = plan.environment, []
    for corpus in environment.distributions:
        types = environment.phenomenon.types
        own = np.array([[corpus.counts.get(kind, 0.0)] for kind in types], float)
        chosen.append(PerReplicate(np.broadcast_to(own, (len(types), replicates.number))))
    environment = replace(
        environment, seed=seed, replicates=replicates, chosen_counts=tuple(chosen)
    )
    plan = replace(plan, environment=environment, infants=replicates.number * replicates.size)
    values = {
        target: PerReplicate(prior.at(levels[:, n]))
        for n, prior in enumerate(priors)
        for target in prior.targets
    }
    if monthly := values.get((None, "per_month")):
        values[None, "exposure"] = PerReplicate(monthly.values * np.ptp(environment.period))
    return with_settings(plan, values)


def _outcomes(plan: Plan, wanted: Sequence[tuple[str, float]], simulate: Simulate) -> np.ndarray:
    ages = sorted({age for _, age in wanted} | {plan.environment.period[1]})
    found = np.empty((plan.infants, len(wanted)))

    def keep(_: Plan, part: Part) -> None:
        infants, columns = part.about["infant"], part.trajectories or part.measures
        for place, (measure, age) in enumerate(wanted):
            values = columns.get(measure, np.full(len(infants) * len(ages), np.nan))
            found[infants, place] = values[ages.index(age) :: len(ages)]

    tracked = plan.infants if len(ages) > 1 else 0
    simulate_at([{}], [plan], simulate, tracked=tracked, ages=ages, keep=keep, intervals=False)
    return found.reshape(-1, plan.environment.replicates.size, len(wanted))


def outcomes_at(
    counts: Mapping[int, np.ndarray],
    plan: Plan,
    wanted: Sequence[tuple[str, float]],
    simulate: Simulate,
) -> np.ndarray:
    """Each wanted measure at its age, shaped (replicates, infants, wanted).

    `counts` replace those that were found: by the corpus's number, a column for each replicate.
    """

    def under(**changes: Any) -> np.ndarray:
        changed = replace(plan, environment=replace(plan.environment, **changes))
        return _outcomes(changed, wanted, simulate)

    found = enumerate(plan.environment.chosen_counts)
    chosen = tuple(PerReplicate(counts[n]) if n in counts else each for n, each in found)
    if not counts or plan.environment.sampling != "recordings":
        return under(chosen_counts=chosen)
    # Real recordings hold only the counts that were found, so the change is that under shuffling.
    shifted = under() + under(sampling="shuffle", chosen_counts=chosen) - under(sampling="shuffle")
    shares = [measure.startswith("p_") for measure, _ in wanted]
    return np.where(shares, np.clip(shifted, 0, 1), shifted)
