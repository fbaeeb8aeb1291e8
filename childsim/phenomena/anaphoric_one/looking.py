"""Lidz, Waxman & Freedman's (2003) looking experiment, run on simulated infants.

'Look, a red bottle. Do you see another one?' An infant's preference is its expected share of
looking at the familiar bottle. How trials scatter around it is our assumption, not the papers'.
"""

import zlib
from collections import defaultdict
from dataclasses import asdict, dataclass
from itertools import combinations
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from childsim.errors import InputError
from childsim.experiments.batch import Part
from childsim.experiments.population import Progress, simulate
from childsim.experiments.searches.findings import Findings, scenario_for
from childsim.experiments.statistics import Z_95, Summary
from childsim.experiments.sweeps import record
from childsim.phenomena.anaphoric_one.rules import pearl_mis
from childsim.scenario.plan import Plan, Planner
from childsim.scenario.scenario import Scenario

STUDIES = 4000  # simulated, for each learner
MAX_INFANTS, MAX_GROUPS, MAX_TRIALS_IN_ALL, MAX_NEEDED = 1_000_000, 30, 10_000, 10**7
ONE_LOOK = 0.5  # the largest sd that a share can have: all or nothing
CONTROL = "control"
LOOKS = {each.name: each for each in pearl_mis.SHARED if each.name in ("a", "b")}


@dataclass(repr=False, eq=False)
class Looking(Findings):
    preferences: pd.DataFrame  # what to expect of each learner, and of the control condition
    comparisons: pd.DataFrame  # for each pair: a study's power, and the infants that it needs


@dataclass(frozen=True)
class Design:
    cohort: int
    trials: int
    trial_sd: float
    infant_sd: float
    power: float
    alpha: float

    def __post_init__(self) -> None:
        whole = all(isinstance(each, int | np.integer) for each in (self.cohort, self.trials))
        if not whole or self.cohort < 2 or not 0 < self.cohort * self.trials <= MAX_TRIALS_IN_ALL:
            raise InputError(
                "a study needs a cohort of 2 or more infants and 1 or more trials each, "
                f"and at most {MAX_TRIALS_IN_ALL:,} trials in all"
            )
        if not (0.01 <= self.trial_sd <= ONE_LOOK and 0 <= self.infant_sd <= ONE_LOOK):
            raise InputError("trial_sd must be from 0.01 to 0.5, and infant_sd from 0 to 0.5")
        if not (1e-6 <= self.alpha <= 0.25 and 0.5 <= self.power <= 0.9999):
            raise InputError("alpha must be from 0.000001 to 0.25, and power from 0.5 to 0.9999")

    def score_variance(self, preferences: np.ndarray) -> float:
        """Of one infant's mean over its trials, by the law of total variance."""
        own, each = (self.infant_sd / ONE_LOOK) ** 2, (self.trial_sd / ONE_LOOK) ** 2
        room = np.mean(preferences * (1 - preferences))
        return float(np.var(preferences) + room * (own + (1 - own) * each / self.trials))

    def studies(self, preferences: np.ndarray, chance: np.random.Generator) -> np.ndarray:
        """Two rows: the mean and the variance of the scores in each simulated study."""
        found = []
        for _ in range(STUDIES // 100):
            drawn = chance.choice(preferences, (100, self.cohort))
            own = _scattered(drawn, self.infant_sd, chance)
            each = np.broadcast_to(own, (self.trials, *own.shape))
            scores = _scattered(each, self.trial_sd, chance).mean(axis=0)
            found.append([scores.mean(axis=1), scores.var(axis=1, ddof=1)])
        return np.hstack(found)

    def infants_needed(self, difference: float, variances: float) -> float:
        """In each group, by the noncentral t distribution. `variances` is the two groups' sum."""
        too_few, enough = 1, MAX_NEEDED
        while enough - too_few > 1:
            size = (too_few + enough) // 2
            shift = difference * (size / max(variances, 1e-300)) ** 0.5
            missed = special.nctdtr(2 * size - 2, min(shift, 1e4), self.critical(2 * size - 2))
            too_few, enough = (size, enough) if missed > 1 - self.power else (too_few, size)
        return inf if enough == MAX_NEEDED else enough

    def critical(self, freedom: int) -> float:
        return float(special.stdtrit(freedom, 1 - self.alpha / 2))


class Group(NamedTuple):
    learner: str
    corpus: str
    preferences: np.ndarray  # of each simulated infant
    studies: np.ndarray
    entangled: bool  # see Plan.entangled


def looking(
    scenario: Any = None,
    *,
    cohort: int = 24,
    trials: int = 4,
    trial_sd: float = ONE_LOOK,
    infant_sd: float = 0.0,
    power: float = 0.8,
    alpha: float = 0.05,
    out: str | Path | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Looking:
    """Simulates studies of `cohort` infants in each group, with `trials` trials for each infant.

    `trial_sd` is the sd of one trial's share of looking, and `infant_sd` that of infants' lasting
    biases, both for an infant with no preference. `scenario` and `options` are as for `run`.
    """
    design = Design(cohort, trials, trial_sd, infant_sd, power, alpha)
    made = scenario_for("the looking experiment", scenario, out, MAX_INFANTS, **options)
    if made.phenomenon or made.resample:
        raise InputError("the looking experiment is about 'one': leave out phenomenon and resample")
    planner, a, b = _planned(made)
    plans = planner.plans()
    _check(plans)
    found: dict[tuple[str, str], list[np.ndarray]] = defaultdict(list)

    def keep(plan: Plan, part: Part) -> None:
        found[plan.learner, plan.corpus].append(_preferences(plan, part, a, b))

    simulate(plans, engine=made.engine, workers=made.workers, keep=keep, progress=progress)
    found[CONTROL, ""] = [np.full(made.population, b)]
    groups = []
    for names in [*((plan.learner, plan.corpus) for plan in plans), (CONTROL, "")]:
        # Each group's studies are its own, whichever others are run.
        chance = np.random.default_rng([made.seed, zlib.crc32(repr(names).encode())])
        preferences = np.concatenate(found[names])
        studies = design.studies(preferences, chance)
        groups.append(Group(*names, preferences, studies, planner.lineage.branches))
    given = {name: np.asarray(value).item() for name, value in asdict(design).items()}
    result = Looking(
        record.manifest(
            "looking experiment", planner, plans, _assumptions(design, a, b), **given, a=a, b=b
        ),
        pd.DataFrame([_expected(group, design) for group in groups]),
        pd.DataFrame([_compared(*pair, design) for pair in combinations(groups, 2)]),
    )
    if out is not None:
        result.save(out)
    return result


def _planned(scenario: Scenario) -> tuple[Planner, float, float]:
    """Here a and b apply to every learner, and not only to those whose rule has them."""
    planner, looks = Planner(scenario), []
    known, settings = planner.known_settings(), dict(scenario.settings)
    for name, setting in LOOKS.items():
        if known.get(name, setting) != setting:
            raise InputError(f"the looking experiment uses the name {name}; rename your rule's")
        value = setting.read(settings.get(name, setting.default))
        if not isinstance(value, float):
            raise InputError(f"setting {name} must be one number here; infant_sd adds differences")
        looks.append(value)
        if name not in known:
            settings.pop(name, None)
    a, b = looks
    return Planner(scenario.model_copy(update={"settings": settings}), planner.shelf), a, b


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


def _scattered(shares: np.ndarray, sd: float, chance: np.random.Generator) -> np.ndarray:
    """Beta-distributed shares with these means. `sd` is their spread at a mean of one half."""
    if sd < 1e-6:
        return shares
    if sd == ONE_LOOK:
        return (chance.random(shares.shape) < shares).astype(float)
    weight, shares = (ONE_LOOK / sd) ** 2 - 1, np.clip(shares, 1e-12, 1 - 1e-12)
    return chance.beta(shares * weight, (1 - shares) * weight)


def _expected(group: Group, design: Design) -> dict[str, Any]:
    summary, (means, variances) = Summary(), group.studies
    summary.add(group.preferences)
    row = summary.row(entangled=group.entangled)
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


def _compared(one: Group, other: Group, design: Design) -> dict[str, Any]:
    # Infants with one number share their random numbers, so their difference is the sharper one.
    differences = one.preferences - other.preferences
    difference = float(differences.mean())
    independent = 1 if one.entangled else len(differences)
    doubt = Z_95 * float(differences.std(ddof=1)) / independent**0.5
    variances = sum(design.score_variance(group.preferences) for group in (one, other))
    seen = (one.studies[0] - other.studies[0]) * (1 if difference >= 0 else -1)
    error = np.sqrt((one.studies[1] + other.studies[1]) / design.cohort)
    return {
        "learner": one.learner,
        "corpus": one.corpus,
        "other_learner": other.learner,
        "other_corpus": other.corpus,
        "difference": difference,
        "power": np.mean(seen > design.critical(2 * design.cohort - 2) * error),
        "needed": float(design.infants_needed(abs(difference), variances)),
        "needed_low": float(design.infants_needed(abs(difference) + doubt, variances)),
        "needed_high": float(design.infants_needed(max(abs(difference) - doubt, 0), variances)),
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
        f"for each group, for a power of {design.power:g}; their interval covers only the "
        "simulation's error, not these assumptions.",
    ]
