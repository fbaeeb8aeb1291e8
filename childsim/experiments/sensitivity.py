"""`childsim.sensitivity`: Sobol indices of the population's mean, over ranges of settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Self, Unpack

import pandas as pd
from pydantic import Field

from childsim.engine.cohort import BATCH
from childsim.engine.plan import Plan
from childsim.errors import InputError
from childsim.experiments import priors as unknowns
from childsim.experiments.cells import record
from childsim.experiments.cells.runner import Runner, run_cells
from childsim.experiments.experiment import Execution, Experiment, ExperimentOptions
from childsim.experiments.side_by_side import (
    check_age,
    common_measures,
    no_such_measure,
    power_of_two,
    with_infants,
)
from childsim.experiments.sobol import Analysis
from childsim.results.criterion import Criterion
from childsim.scenario.options import takes_options
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import Scenario, make_scenario

SAMPLES, MAX_SAMPLES, MAX_MEASURES = 1024, 2**16, 12
FEWEST_INFANTS = 8  # at each point, unless the user gives more


class Sensitivity(Experiment):
    """`indices` has each setting's shares of a measure's variance, and `spread` says how large
    that variance is. `effects` has the measure's mean in each tenth of each setting's range."""

    KIND, TABLES = "sensitivity analysis", ("indices", "spread", "effects")
    CHOOSES_INFANTS = True
    ASKED = {
        "ranges": dict[str, str],
        "measures": list[str],
        "samples": Annotated[int, Field(ge=64, le=MAX_SAMPLES)],
        "age": float | None,
    }

    @classmethod
    def find(
        cls, scenario: Scenario, asked: Mapping[str, Any], execution: Execution, counts: Any = None
    ) -> Self:
        planner = Planner(with_infants(scenario, FEWEST_INFANTS), counts)
        plans, ranges = unknowns.planned(planner, asked["ranges"], "range")
        check_age(age := planner.period[1] if asked["age"] is None else asked["age"], plans[0])
        analyses = [
            Analysis(plan, ranges[plan.learner], _measures(plan, asked["measures"]), age)
            for plan in plans
            if ranges[plan.learner]
        ]
        plans = unknowns.described([each.plan for each in analyses], ranges)
        options = {key: asked[key] for key in cls.ASKED}
        notes = unknowns.notes(asked["ranges"], ranges)
        manifest = record.manifest(cls.KIND, planner, plans, notes, **options)
        points = sum(each.compared for each in analyses) * asked["samples"]
        return run_cells(
            cls,
            manifest,
            partial(_tables, analyses, asked["samples"]),
            execution,
            planner=planner,
            cells=len(analyses) + points * planner.scenario.population // BATCH,
            like=[replace(each.plan, infants=BATCH) for each in analyses],
        )


@takes_options
def sensitivity(
    scenario: Scenario | str | Path | dict[str, Any] | None = None,
    *,
    ranges: Mapping[str, Any],
    measure: str | Sequence[str] = (),
    age: float | None = None,
    samples: int = SAMPLES,
    **options: Unpack[ExperimentOptions],
) -> Sensitivity:
    """Shares out the variance of a measure among the settings and counts that cause it.

        childsim.sensitivity(ranges={"talk": (0.5, 2), "miss_rate": "beta(2, 8)"}).indices

    A range is a pair of limits, or a distribution. `measure` is one or several: by default those
    that define success. `age` is by default the end of the period. Each learner is simulated at
    `samples` x (settings + 2) points. The rest is as for `sweep`.
    """
    execution = Execution.taken_from(options)
    given = unknowns.read_priors(ranges, "range")
    if not given:
        raise InputError("give at least one range, as in --range talk=0.5:2")
    if not 64 <= samples <= MAX_SAMPLES:
        raise InputError(f"samples must be from 64 to {MAX_SAMPLES:,}")
    measures = list(dict.fromkeys([measure] if isinstance(measure, str) else measure))
    age = None if age is None else float(age)
    asked = {"ranges": given, "measures": measures, "samples": power_of_two(samples), "age": age}
    return Sensitivity.find(make_scenario(scenario, **options), asked, execution)


def _measures(plan: Plan, given: list[str]) -> list[str]:
    known, success = common_measures(plan), plan.environment.phenomenon.success
    for name in (name for name in given if name not in known):
        raise no_such_measure(plan.learner, name, known)
    usual = [x for x in Criterion.read(success).measures if x in known] if success else []
    return given or (usual or known)[:MAX_MEASURES]


def _tables(analyses: Sequence[Analysis], samples: int, runner: Runner) -> dict[str, pd.DataFrame]:
    rows = [each for analysis in analyses for each in analysis.rows(runner, samples)]
    return {
        name: pd.DataFrame([row for table, row in rows if table == name])
        for name in Sensitivity.TABLES
    }
