"""`childsim.run`: from a scenario to its results."""

from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from childsim.experiments.population import Outcome, Progress, simulate
from childsim.files import refuse_existing
from childsim.learning.own_code import OwnCode
from childsim.results import provenance
from childsim.results.infant_table import InfantTable
from childsim.results.results import Results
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

    `scenario` is a TOML file or a dict. `options` are a scenario's keys, and override it: corpus,
    learners, infants, seed, settings, sampling, engine, workers, families, generations and so on.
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
    infants = InfantTable(plans) if keep_infants else None
    outcomes = simulate(
        plans,
        engine=scenario.engine,
        workers=scenario.workers,
        tracked=scenario.tracked if keep_infants else 0,
        keep=infants.add if infants else None,
        progress=progress,
    )
    generations = pd.DataFrame([row for each in outcomes for row in _measure_rows(each)])
    generations = generations.astype({"adult": float})
    last = generations[generations.generation == planner.lineage.count]
    results = Results(
        manifest=provenance.manifest(planner, plans),
        summary=last.drop(columns="generation").reset_index(drop=True),
        intake=pd.DataFrame([row for each in outcomes for row in _intake_rows(each)]),
        generations=generations,
        trajectories=_trajectories(outcomes) if keep_infants else pd.DataFrame(),
        infants_file=infants.finish() if infants else None,
        code=OwnCode(([planner.phenomenon, *planner.own_rules],)),
    )
    if out is not None:
        results.save(out)
    return results


def _names(outcome: Outcome) -> dict[str, Any]:
    return {"learner": outcome.plan.learner, "corpus": outcome.plan.corpus}


def _measure_rows(outcome: Outcome) -> list[dict[str, Any]]:
    return [
        _names(outcome)
        | {"generation": generation, "measure": name}
        | row
        | {"adult": outcome.plan.adult(name)}
        for generation, measures in enumerate(outcome.generations, start=1)
        for name, row in measures.items()
    ]


def _intake_rows(outcome: Outcome) -> list[dict[str, Any]]:
    size = outcome.plan.infants
    return [
        _names(outcome)
        | {"type": kind, "heard": count / size, "taken_in": outcome.taken_in[kind] / size}
        for kind, count in outcome.heard.items()
    ]


def _trajectories(outcomes: list[Outcome]) -> pd.DataFrame:
    frames = [pd.DataFrame(_names(each) | part) for each in outcomes for part in each.trajectories]
    return pd.concat(frames, ignore_index=True)
