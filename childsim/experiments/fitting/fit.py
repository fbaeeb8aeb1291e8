"""`childsim.fit`: which learner, with which settings, best accounts for some data."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Self, Unpack

import numpy as np
import pandas as pd
from pydantic import NonNegativeInt, PositiveFloat, TypeAdapter

from childsim.engine.cohort import BATCH
from childsim.errors import InputError, unknown
from childsim.experiments import priors as unknowns
from childsim.experiments.cells import estimate, record
from childsim.experiments.cells.runner import Runner, run_cells
from childsim.experiments.experiment import Execution, Experiment, ExperimentOptions
from childsim.experiments.fitting import estimates, matching, netcdf, recovery
from childsim.experiments.fitting.data import Entry, read_entries
from childsim.experiments.fitting.likelihood import Study
from childsim.experiments.fitting.predictor import Predictor
from childsim.experiments.fitting.rounds import in_rounds
from childsim.experiments.fitting.sampler import FEWEST_INFANTS, MOST_INFANTS, Sampler
from childsim.experiments.fitting.study import make_study
from childsim.experiments.side_by_side import infants_in_a_cell, with_infants
from childsim.scenario.options import takes_options
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import Scenario, make_scenario

PRECISION, MAX_STUDIES = 0.025, 2000
# The work for each learner and population at an effort of 1, and about how much of it is usual.
BUDGET_INFANTS, BUDGET_SECONDS, USUAL_INFANTS = 6_000_000, 120, 100_000


class Fit(Experiment):
    """`learners` has each one's evidence, `settings` the posteriors, and `predictions` the data
    beside what was fitted. `draws` is a sample of each posterior. The last two tables are empty
    without a recovery check. A column whose name ends in _error is a Monte Carlo error."""

    KIND, TABLES = "fit", ("learners", "settings", "predictions", "draws", *recovery.COLUMNS)
    CHOOSES_INFANTS = True
    ASKED = {
        "data": Study,
        "priors": dict[str, str],
        "precision": PositiveFloat,
        "effort": PositiveFloat,
        "recover": NonNegativeInt,
    }

    @classmethod
    def find(
        cls, scenario: Scenario, asked: Mapping[str, Any], execution: Execution, counts: Any = None
    ) -> Self:
        """The data are a stored study, or the entries of a file with their notes."""
        planner = Planner(with_infants(scenario, FEWEST_INFANTS), counts)
        plans, priors = unknowns.planned(planner, asked["priors"], "prior")
        if isinstance(asked["data"], tuple):
            entries, notes = asked["data"]
            study = make_study(matching.checked(entries, plans), matching.label_names(plans))
            study.notes += notes
        else:
            study = TypeAdapter(Study).validate_python(asked["data"])
        learners = matching.by_learner(plans)
        predictors = {name: Predictor(own, priors[name], study) for name, own in learners.items()}
        used = [plan for each in predictors.values() for plan in each.plans]
        notes = [*study.notes, *unknowns.notes(asked["priors"], priors)]
        notes += matching.notes(study, learners[plans[0].learner])
        options = {key: asked[key] for key in cls.ASKED} | {"data": asdict(study)}
        heard = {(plan.learner, plan.corpus) for plan in used}
        plans = [plan for plan in plans if (plan.learner, plan.corpus) in heard]
        manifest = record.manifest(
            cls.KIND, planner, unknowns.described(plans, priors), notes, **options
        )
        size = min(infants_in_a_cell(x.plans[0]) * x.community for x in predictors.values())
        result = run_cells(
            cls,
            manifest,
            lambda runner: _tables(runner, planner.scenario, study, predictors, manifest),
            execution,
            planner=planner,
            cells=len(used) * (1 + USUAL_INFANTS // max(size, 1)),
            like=[replace(each.plans[0], infants=max(size, 1)) for each in predictors.values()],
        )
        if result.folder and not (result.folder / "posteriors").exists():
            result._add_files(result.folder)
        return result

    @property
    def study(self) -> Study:
        return TypeAdapter(Study).validate_python(self.manifest["data"])

    def posterior(self, learner: str | None = None) -> dict[str, np.ndarray]:
        """By setting, its draws shaped (chains, draws). By default, the most probable learner's."""
        names = self.learners.learner.tolist()
        learner = learner or names[self.learners.probability.argmax()]
        if learner not in names:
            raise unknown("learner", learner, names)
        own = self.draws[self.draws.learner == learner]
        return {
            name: np.array(own[column].tolist()).reshape(estimates.CHAINS, -1)
            for name in self.manifest["priors"]
            if own[column := estimates.column(name)].notna().all()
        }

    def to_arviz(self, learner: str | None = None) -> Any:
        """A learner's posterior, as ArviZ holds one. By default, the most probable learner's."""
        return netcdf.in_arviz(self.posterior(learner))

    def _add_files(self, folder: Path) -> None:
        netcdf.save({x: self.posterior(x) for x in self.learners.learner}, folder / "posteriors")

    @property
    def conclusions(self) -> list[str]:
        return estimates.conclusions(self.learners, self.settings)


@takes_options
def fit(
    scenario: Scenario | str | Path | dict[str, Any] | None = None,
    *,
    data: str | Path | pd.DataFrame,
    priors: Mapping[str, Any] | None = None,
    prior: Mapping[str, Any] | None = None,
    recover: int = 0,
    precision: float = PRECISION,
    effort: float = 1,
    **options: Unpack[ExperimentOptions],
) -> Fit:
    """Gives each learner's evidence and probability, and the posterior of each setting.

        childsim.fit(data="looks.csv", learners=[...], priors={"talk": "uniform(0.2, 2)"})

    `data` is a file or a frame, as in docs/fitting.md. `prior` is another name for `priors`.
    `recover` is how many studies to simulate from each learner, for a recovery check. Work goes on
    until the Monte Carlo error of each log evidence is within `precision`, up to a limit that
    `effort` multiplies. The rest is as for `sweep`.
    """
    execution = Execution.taken_from(options)
    made = make_scenario(scenario, **options)
    if not 0.001 <= precision <= 1 or not 0.01 <= effort <= 10_000:
        raise InputError("precision must be from 0.001 to 1, and effort from 0.01 to 10,000")
    if recover and (recover % 1 or not 10 <= recover <= MAX_STUDIES):
        raise InputError(f"recover is a number of studies, from 10 to {MAX_STUDIES:,}")
    if (made.infants or 0) > MOST_INFANTS:
        raise InputError(f"a fit takes at most {MOST_INFANTS:,} infants for each draw")
    if prior and priors:
        raise InputError("give prior or priors, not both")
    counts: dict[str, Any] = {}
    given = unknowns.read_priors(priors or prior or {}, "prior")
    entries, notes = read_entries(data, lambda: record.measures_of(*Planner(made).plans()))
    asked = {
        "priors": given,
        "data": (entries, notes),
        "precision": float(precision),
        "effort": float(effort),
        "recover": int(recover),
    }
    return Fit.find(_by_child(made, entries, counts), asked, execution, counts)


def _by_child(scenario: Scenario, entries: list[Entry], counts: Any) -> Scenario:
    """Data that name children need each child's own counts, where one corpus holds them all."""
    named = any("child" in each.texts for each in entries)
    if named and not scenario.by and not scenario.families and len(scenario.corpus) == 1:
        try:
            Planner(by_child := make_scenario(scenario, by="child"), counts)
        except InputError:  # counts, which may be those of several children already
            return scenario
        return by_child
    return scenario


def _tables(
    runner: Runner,
    scenario: Scenario,
    study: Study,
    predictors: dict[str, Predictor],
    manifest: dict[str, Any],
) -> dict[str, pd.DataFrame]:
    budgets = {name: _budget(each) * manifest["effort"] for name, each in predictors.items()}
    seed, infants, precision = scenario.seed, scenario.population, manifest["precision"]
    samplers = {
        name: Sampler(each, seed, infants // each.community, precision, budgets[name]).run()
        for name, each in predictors.items()
    }
    found = estimates.tables(study, predictors, in_rounds(runner, predictors, samplers))
    if infants >= 8 * FEWEST_INFANTS and not scenario.generations:
        manifest["notes"].append(
            f"Every draw had at least {infants:,} infants, as asked. Leave infants out, and a fit "
            "takes only as many as it needs, which can be ten times as quick."
        )
    studies = manifest["recover"]
    recovering = {
        name: recovery.simulate_studies(each, studies, seed, budgets[name])
        for name, each in predictors.items()
    }
    simulated = in_rounds(runner, predictors, recovering) if studies else {}
    if rough := [name for name, each in simulated.items() if each.rough > recovery.ROUGH]:
        manifest["notes"].append(
            f"The recovery check is rough for {', '.join(rough)}, and understates what a full "
            "fit would recover: too few of its draws or infants suit data this precise. "
            "Narrow the priors, or raise --effort."
        )
    return found | recovery.tables(predictors, simulated)


def _budget(predictor: Predictor) -> float:
    """By the estimate for the compiled engine, so that no machine or engine changes a number."""
    like = replace(predictor.plans[0], infants=BATCH)
    each = estimate.seconds_each([like], "compiled") / BATCH
    return min(BUDGET_INFANTS, BUDGET_SECONDS / each) / predictor.community
