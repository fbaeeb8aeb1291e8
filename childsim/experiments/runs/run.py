"""`childsim.run`: from a scenario to its results."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from childsim.engine.plan import Plan
from childsim.errors import some
from childsim.experiments.cells.record import measures_of, require_measures
from childsim.experiments.populations.batch import Columns, Part
from childsim.experiments.populations.simulation import Outcome, simulate
from childsim.experiments.populations.statistics import Z_95
from childsim.experiments.runs.log import check_log, log
from childsim.experiments.runs.reversals import compared
from childsim.files import refuse_existing
from childsim.learning.own_code import OwnCode
from childsim.results import provenance
from childsim.results.criterion import Criterion
from childsim.results.infant_table import InfantTable
from childsim.results.results import Results
from childsim.scenario.corpora import Progress
from childsim.scenario.options import Options, takes_options
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import Scenario, make_scenario


@takes_options
def run(
    scenario: Scenario | str | Path | dict[str, Any] | None = None,
    *,
    out: str | Path | None = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Results:
    """Simulates a population for each learner on each corpus.

    `scenario` is a TOML file or a dict. `options` are a scenario's keys, and override it.
    With `out`, the results are also saved in that new folder.
    """
    if out is not None:
        refuse_existing(Path(out))
    return run_planned(Planner(make_scenario(scenario, **options)), out=out, progress=progress)


def run_planned(
    planner: Planner,
    *,
    out: str | Path | None = None,
    progress: Progress | None = None,
    keep_infants: bool = True,
) -> Results:
    scenario, plans = planner.scenario, planner.plans()
    criterion = _criterion(planner, plans)
    if scenario.log:
        check_log(plans, scenario.log)
    infants = InfantTable(plans) if keep_infants else None

    def keep(plan: Plan, part: Part) -> None:
        if infants:
            infants.add(plan, part.about | part.measures)

    run = partial(simulate, engine=scenario.engine, workers=scenario.workers)
    outcomes = run(
        plans,
        tracked=planner.tracked if keep_infants else 0,
        success=criterion,
        keep=keep,
        progress=progress,
    )
    variants = []  # that weren't asked for, but may reverse a verdict
    if criterion and not scenario.coding_choices and (own := planner.plans_with_own_statistics()):
        variants = run(own)

    generations = pd.DataFrame([row for each in outcomes for row in _measure_rows(each)])
    generations = generations.astype({"adult": float})
    last = generations[generations.generation == planner.lineage.count]
    results = Results(
        manifest=provenance.manifest(planner, plans),
        summary=last.drop(columns="generation").reset_index(drop=True),
        intake=_stacked((each.plan, _intake(each)) for each in outcomes),
        generations=generations,
        trajectories=_stacked((each.plan, x) for each in outcomes for x in each.trajectories),
        infants_file=infants.finish() if infants else None,
        acquisition=_stacked(
            (each.plan, {"infant": x["infant"], "age_of_acquisition": x["age"]})
            for each in (outcomes if keep_infants else [])
            for x in each.acquisition
        ),
        acquired=pd.DataFrame(
            [row for each in outcomes for row in _acquired_rows(each, criterion)]
        ),
        reversals=pd.DataFrame(compared(outcomes + variants, criterion) if criterion else []),
        log=log(outcomes, scenario.log, quote=scenario.quote) if scenario.log else pd.DataFrame(),
        code=OwnCode(([planner.given_phenomenon, *planner.own_rules],)),
    )
    known = list(results.summary.measure.unique())
    if criterion and (lacking := [name for name in criterion.measures if name not in known]):
        results.manifest["notes"].append(
            f"There is no verdict on {criterion}, since no learner reports {lacking[0]}. "
            f"The measures are {some(known, 8)}."
        )
    if out is not None:
        results.save(out)
    return results


def _criterion(planner: Planner, plans: Sequence[Plan]) -> Criterion | None:
    """The user's must apply to some learner. The phenomenon's is passed over where it doesn't."""
    if not (given := planner.scenario.success):
        return Criterion.read(planner.phenomenon.success) if planner.phenomenon.success else None
    criterion = Criterion.read(given)
    require_measures(criterion, measures_of(*plans), "these learners")
    return criterion


def _measure_rows(outcome: Outcome) -> list[dict[str, Any]]:
    return [
        outcome.plan.columns
        | {"generation": generation, "measure": name}
        | row
        | {"adult": outcome.plan.adult(name)}
        for generation, measures in enumerate(outcome.generations, start=1)
        for name, row in measures.items()
    ]


def _intake(outcome: Outcome) -> Columns:
    heard, size = outcome.heard, outcome.plan.infants
    return {
        "type": np.array(list(heard), object),
        "heard": np.array(list(heard.values())) / size,
        "taken_in": np.array([outcome.taken_in[kind] for kind in heard]) / size,
    }


def _acquired_rows(outcome: Outcome, criterion: Criterion | None) -> list[dict[str, Any]]:
    rows = []
    for name, row in outcome.acquired.items():
        least, most = (0, 1) if name == "p_acquired" else outcome.plan.environment.period
        # Even where all ended alike, this share of others might not (Wilson's interval).
        others, mean = Z_95**2 / (row["infants"] + Z_95**2), row["mean"]
        low = min(row["ci_low"], mean - others * (mean - least))
        high = max(row["ci_high"], mean + others * (most - mean))
        about = outcome.plan.columns | {"success": str(criterion), "measure": name}
        rows.append(about | row | {"ci_low": max(low, least), "ci_high": min(high, most)})
    return rows


def _stacked(parts: Iterable[tuple[Plan, Columns]]) -> pd.DataFrame:
    frames = [pd.DataFrame(plan.columns | columns) for plan, columns in parts]
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()
