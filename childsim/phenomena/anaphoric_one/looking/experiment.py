"""`childsim.looking`: 'Look, a red bottle. Do you see another one?'

An infant's preference is its expected share of looking at the familiar bottle.
"""

import zlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple, Self, Unpack

import numpy as np
import pandas as pd

from childsim import phenomena
from childsim.engine.plan import Plan
from childsim.errors import InputError
from childsim.experiments.cells import record
from childsim.experiments.cells.pieces import joined
from childsim.experiments.experiment import Execution, Experiment
from childsim.experiments.populations.batch import Part
from childsim.experiments.populations.intervals import replicate_infants
from childsim.experiments.populations.simulation import simulate
from childsim.experiments.populations.statistics import Z_95
from childsim.files import refuse_existing
from childsim.phenomena.anaphoric_one import PHENOMENON
from childsim.phenomena.anaphoric_one.looking.design import ONE_LOOK, STUDIES, Design
from childsim.phenomena.anaphoric_one.rules import pearl_mis
from childsim.results.manifest import population_names
from childsim.scenario.corpora import Progress
from childsim.scenario.options import Options, takes_options
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import Scenario, make_scenario

MAX_INFANTS, MAX_GROUPS = 1_000_000, 30
CONTROL, PREFERENCE = "control", "p_familiar_bottle"
LOOKS = {each.name: each for each in pearl_mis.SHARED if each.name in ("a", "b")}


class Looking(Experiment):
    """`preferences` is what to expect of each learner, and `comparisons` how to tell two apart."""

    KIND, TABLES = "looking experiment", ("preferences", "comparisons")
    ASKED = Design.__annotations__ | dict.fromkeys(LOOKS, float)
    UNSIMULATED = (CONTROL,)

    @classmethod
    def find(
        cls, scenario: Scenario, asked: Mapping[str, Any], execution: Execution, counts: Any = None
    ) -> Self:
        design = Design(*(asked[name] for name in Design.__annotations__))
        record.require_infants(cls.KIND, scenario, MAX_INFANTS)
        planner, a, b = _planned(scenario, asked, counts)
        plans = planner.plans()
        _check(plans)
        groups = _groups(planner.scenario, plans, design, a, b, execution.progress)
        given = {name: np.asarray(value).item() for name, value in asdict(design).items()}
        notes = _assumptions(design, a, b)
        manifest = record.manifest(cls.KIND, planner, plans, notes, **given, a=a, b=b)
        expected = pd.DataFrame([_expected(group, design) for group in groups])
        compared = pd.DataFrame([_compared(*pair, design) for pair in combinations(groups, 2)])
        tables = {"preferences": joined(expected), "comparisons": joined(compared)}
        result = cls(manifest, tables, planner.own_rules)
        if execution.out is not None:
            result.save(execution.out)
        return result

    def name(self, learner: str, corpus: str) -> str:
        return population_names(self.manifest).get((learner, corpus), learner)


class StudyGroup(NamedTuple):
    learner: str
    corpus: str
    preferences: np.ndarray  # of each simulated infant
    studies: np.ndarray
    row: dict[str, float]  # the preferences' mean, with its interval
    replicated: bool  # whether that interval covers a sample's error, or drift


@takes_options
def looking(
    scenario: Scenario | str | Path | dict[str, Any] | None = None,
    *,
    cohort: int = 24,
    trials: int = 4,
    trial_sd: float = ONE_LOOK,
    infant_sd: float = 0.0,
    power: float = 0.8,
    alpha: float = 0.05,
    out: str | Path | None = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Looking:
    """Simulates studies of `cohort` infants in each group, with `trials` trials for each infant.

    `trial_sd` is the sd of one trial's share of looking, and `infant_sd` that of infants' lasting
    biases, both for an infant with no preference. `scenario` and `options` are as for `run`.
    """
    design = Design(cohort, trials, trial_sd, infant_sd, power, alpha)
    if out is not None:
        refuse_existing(Path(out))
    made = make_scenario(scenario, **options)
    return Looking.find(made, asdict(design), Execution(out, progress=progress))


def _groups(
    scenario: Scenario,
    plans: list[Plan],
    design: Design,
    a: float,
    b: float,
    progress: Progress | None,
) -> list[StudyGroup]:
    """One for each plan, and then the control."""
    found: dict[tuple[str, str], list[np.ndarray]] = defaultdict(list)

    def keep(plan: Plan, part: Part) -> None:
        found[plan.learner, plan.corpus].append(_preferences(plan, part, a, b))

    outcomes = simulate(
        plans,
        engine=scenario.engine,
        workers=scenario.workers,
        derive=lambda plan, part: {PREFERENCE: _preferences(plan, part, a, b)},
        keep=keep,
        progress=progress,
    )

    def group(names: tuple[str, str], preferences: np.ndarray, *known: Any) -> StudyGroup:
        # Each group's studies are its own, whichever others are run.
        rng = np.random.default_rng([scenario.seed, zlib.crc32(repr(names).encode())])
        return StudyGroup(*names, preferences, design.studies(preferences, rng), *known)

    groups = []
    for plan, outcome in zip(plans, outcomes, strict=True):
        names, row = (plan.learner, plan.corpus), outcome.measures[PREFERENCE]
        groups.append(group(names, np.concatenate(found[names]), row, replicate_infants(plan) > 0))
    control = dict.fromkeys(("mean", "ci_low", "ci_high"), b)
    groups.append(group((CONTROL, ""), np.full(scenario.population, b), control, False))
    return groups


def _planned(
    scenario: Scenario, stored: Mapping[str, Any], counts: Any
) -> tuple[Planner, float, float]:
    """Here a and b apply to every learner, and not only to those whose rule has them."""
    if scenario.resample or phenomena.find(scenario.phenomenon, scenario.code) is not PHENOMENON:
        raise InputError("the looking experiment is about 'one': leave out phenomenon and resample")
    planner, looks = Planner(scenario, counts), []
    known, settings = planner.settings.known(), dict(scenario.settings)
    for name, setting in LOOKS.items():
        if known.get(name, setting) != setting:
            raise InputError(f"the looking experiment uses the name {name}; rename your rule's")
        value = setting.read(settings.get(name, stored.get(name, setting.default)))
        if not isinstance(value, float):
            raise InputError(f"setting {name} must be one number here; infant_sd adds differences")
        looks.append(value)
        if name not in known:
            settings.pop(name, None)
    a, b = looks
    return Planner(scenario.model_copy(update={"settings": settings}), planner.counts), a, b


def _check(plans: list[Plan]) -> None:
    if len(plans) > MAX_GROUPS:
        raise InputError(f"the looking experiment compares at most {MAX_GROUPS} populations")
    for plan in plans:
        if not {"p_beh", "p_adult"} & set(record.measures_of(plan)):
            raise InputError(f"to look at anything, {plan.learner} must report p_beh or p_adult")


def _preferences(plan: Plan, part: Part, a: float, b: float) -> np.ndarray:
    missing = np.full(len(part.about["infant"]), np.nan)  # in a mix, some infants lack a measure
    own, adult = part.measures.get("p_beh", missing), part.measures.get("p_adult", missing)
    used = np.where(np.isnan(own), adult, own)
    if not (np.abs(used - 0.5) <= 0.5 + 1e-9).all():
        raise InputError(f"{plan.learner} must give every infant a p_beh or p_adult from 0 to 1")
    return np.clip(np.where(np.isnan(own), b + (a - b) * adult, own), 0, 1)


def _expected(group: StudyGroup, design: Design) -> dict[str, Any]:
    row, (means, variances) = group.row, group.studies
    low, high = np.quantile(means, [0.025, 0.975])
    margin = design.critical(design.cohort - 1) * np.sqrt(variances / design.cohort)
    return {
        "learner": group.learner,
        "corpus": group.corpus,
        "preference": row["mean"],
        "ci_low": row["ci_low"],
        "ci_high": row["ci_high"],
        "score_sd": design.score_variance(group.preferences) ** 0.5,
        "study_low": low,
        "study_high": high,
        "above_chance": np.mean(means - 0.5 > margin),
    }


def _compared(one: StudyGroup, other: StudyGroup, design: Design) -> dict[str, Any]:
    # Infants with one number share their random numbers, so their difference is the sharper one.
    differences = one.preferences - other.preferences
    difference = float(differences.mean())
    doubt = Z_95 * float(differences.std(ddof=1)) / len(differences) ** 0.5
    low, high = difference - doubt, difference + doubt
    if one.replicated or other.replicated:
        low = one.row["ci_low"] - other.row["ci_high"]
        high = one.row["ci_high"] - other.row["ci_low"]
    variances = sum(design.score_variance(group.preferences) for group in (one, other))
    (means, spreads), (other_means, other_spreads) = one.studies, other.studies
    seen = (means - other_means) * (1 if difference >= 0 else -1)
    error = np.sqrt((spreads + other_spreads) / design.cohort)
    return {
        "learner": one.learner,
        "corpus": one.corpus,
        "other_learner": other.learner,
        "other_corpus": other.corpus,
        "difference": difference,
        "power": np.mean(seen > design.critical(2 * design.cohort - 2) * error),
        "needed": float(design.infants_needed(abs(difference), variances)),
        "needed_low": float(design.infants_needed(max(-low, high), variances)),
        "needed_high": float(design.infants_needed(max(low, -high, 0), variances)),
    }


def _assumptions(design: Design, a: float, b: float) -> list[str]:
    trial = (
        "one look, at one bottle or the other. That is the noisiest that a trial can be, so a "
        "study that times looks may need far fewer infants: set trial_sd from your own data"
        if design.trial_sd == ONE_LOOK
        else f"a share of looking time, beta-distributed with an sd of {design.trial_sd:g} at 0.5"
    )
    sd = design.infant_sd
    differ = f"in lasting biases (sd {sd:g}) and" if sd else "only"
    return [
        f"Assumed: an infant's preference is p_beh. Under a rule without it, it is b + (a - b) × "
        f"p_adult, which is childsim's extension; a = {a:g} and b = {b:g}. The control condition "
        "('What do you see now?') has the preference b.",
        f"Assumed: a trial is {trial}.",
        "Assumed: trials are independent, nobody learns or drops out during the test, and infants "
        f"differ {differ} in what they learnt.",
        f"Assumed: groups are separate infants, compared by a two-sided t test at {design.alpha:g} "
        f"on their mean scores. Power is the share of {STUDIES:,} simulated studies that find the "
        "difference in its true direction, and is good to about 0.015. The infants needed are "
        f"for each group, for a power of {design.power:g}; their interval covers the doubt about "
        "the preferences, not about these assumptions.",
    ]
