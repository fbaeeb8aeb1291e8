"""Which filters are sufficient, and what is necessary: tries every set of event types."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from childsim.engine.talk import Talk
from childsim.errors import InputError
from childsim.experiments.population import BATCH, Progress
from childsim.experiments.searches.findings import Findings, scenario_for
from childsim.experiments.sweeps import estimate, record
from childsim.experiments.sweeps.criterion import ADULT, FAILS, SUCCEEDS, UNCLEAR, Criterion
from childsim.experiments.sweeps.grid import simulate_at, summary_rows
from childsim.experiments.sweeps.pool import Simulate, open_pool
from childsim.learning.settings import shown
from childsim.phenomena.anaphoric_one.rules.pearl_lidz import T
from childsim.scenario.plan import Plan, Planner
from childsim.scenario.scenario import MAX_INFANTS, make_scenario

MAX_TYPES = 12
DEFAULT_RULES = ["pearl-lidz", "pearl-mis"]
SEARCH = ["learner", "corpus", "variant"]  # the columns that tell one search from another
NOTHING, LETS_IN = "nothing", "lets_in_"
LET_IN, KEPT_OUT, EITHER = "must be let in", "must be kept out", "either"
NO_SUCCESS, NOT_HEARD = "no set succeeds", "not in the input"

Trial = tuple[dict[str, Any], Plan]  # its variant and its filter, and the plan that runs them


@dataclass(repr=False, eq=False)
class FilterSearch(Findings):
    types: pd.DataFrame  # each event type's role
    sets: pd.DataFrame  # each set's verdict, on the measure of success
    summary: pd.DataFrame  # every measure of every set


def search_filters(
    scenario: Any = None,
    *,
    rule: Any = None,
    success: str = ADULT,
    out: str | Path | None = None,
    cluster: Any = None,
    max_hours: float = estimate.MAX_HOURS,
    progress: Progress | None = None,
    **options: Any,
) -> FilterSearch:
    """Pairs a rule with every set of the event types in the input, and says which sets succeed.

    `rule` is a rule, or several. Learners may be given instead: each keeps its rule and settings,
    and loses its filter. `scenario` and `options` are as for `run`.
    """
    criterion = Criterion.read(success)
    made = scenario_for("a filter search", scenario, out, MAX_INFANTS, **options)
    if rule and made.learners:
        raise InputError("give a filter search rules or learners, not both")
    if not made.learners:
        made = make_scenario(made, learners=rule or (None if made.phenomenon else DEFAULT_RULES))
    planner = Planner(made)
    plans = planner.plans()
    for plan in plans:
        if len(plan.theories) > 1:
            raise InputError(f"a filter search needs one rule, but '{plan.learner}' is a mix")
        record.require_measure(criterion, record.measures_of(plan), plan.learner)
    trials = [trial for plan in plans for trial in _trials(plan)]

    each, rows = estimate.seconds_each(plans, made.engine), []
    with open_pool(planner, cluster) as pool:
        estimate.check_time(len(trials), each, pool.cores, max_hours)
        tasks = estimate.tasks_of(range(len(trials)), each, pool.cores)
        with closing(pool.map(partial(_run, trials), tasks)) as results:
            for cells, found in zip(tasks, results, strict=True):
                rows += found
                if progress:
                    progress(cells.stop / len(trials))

    summary = pd.DataFrame(rows)
    sets = _sets(summary, criterion)
    notes = _notes(criterion, sets)
    search = FilterSearch(
        record.manifest("filter search", planner, plans, notes, success=str(criterion)),
        _types(sets, list(planner.phenomenon.types)),
        sets.drop(columns="members"),
        summary.drop(columns="members"),
    )
    if out is not None:
        search.save(out)
    return search


def _trials(plan: Plan) -> Iterator[Trial]:
    kinds, unfiltered = _input(plan)
    if len(kinds) > MAX_TYPES:
        raise InputError(
            f"{plan.corpus} has {len(kinds)} event types; a filter search's limit is {MAX_TYPES}"
        )
    (theory,) = plan.theories
    variants: dict[str, dict[str, float]] = {"": {}}
    if T in theory.rule.settings and theory.settings["t"] is None:
        variants = {"t follows the intake": {}, f"t held at {shown(unfiltered)}": {"t": unfiltered}}
    for variant, changes in variants.items():
        settings = dict(theory.settings) | changes
        for passes in (own for size in range(len(kinds) + 1) for own in combinations(kinds, size)):
            labels = {"variant": variant, "filter": ",".join(passes) or NOTHING, "members": passes}
            filtered = replace(theory, filter=None, passes=passes, settings=settings)
            yield labels, replace(plan, theories=(filtered,))


def _input(plan: Plan) -> tuple[list[str], float]:
    """The types that any infant may perceive, and how many events one perceives on average."""
    environment, possible, total = plan.environment, set(), 0.0
    types = list(environment.phenomenon.types)
    for first in range(0, plan.infants, BATCH):
        infants = np.arange(first, min(first + BATCH, plan.infants))
        talk = Talk(environment, infants)
        possible |= {kind for kind, count in talk.expected.items() if np.any(count)}
        total += float(np.mean(talk.expected_intake(types))) * len(infants)
    if plan.lineage.count > 1:  # later speakers say what the corpus's never did
        possible = set(types)
    return [kind for kind in types if kind in possible], round(total / plan.infants, 6)


def _run(trials: list[Trial], cells: range, simulate: Simulate) -> list[dict[str, Any]]:
    labels, plans = zip(*trials[cells.start : cells.stop], strict=True)
    outcomes = simulate_at([{"filter": each["filter"]} for each in labels], plans, simulate)
    return [
        {"learner": row["learner"], "corpus": row["corpus"]} | label | row
        for label, outcome in zip(labels, outcomes, strict=True)
        for row in summary_rows(outcome)
    ]


def _sets(summary: pd.DataFrame, criterion: Criterion) -> pd.DataFrame:
    sets = summary[summary.measure == criterion.measure].reset_index(drop=True)
    sets["verdict"] = criterion.verdict(sets)
    for kind in dict.fromkeys(kind for members in sets.members for kind in members):
        sets[LETS_IN + kind] = [kind in members for members in sets.members]
    sets["minimal"] = False  # it succeeds, and every part of it fails
    for _, own in sets[sets.verdict != FAILS].groupby(SEARCH):
        members = list(map(set, own.members))
        sets.loc[own.index, "minimal"] = [
            verdict == SUCCEEDS and not any(other < one for other in members)
            for one, verdict in zip(members, own.verdict, strict=True)
        ]
    return sets


def _types(sets: pd.DataFrame, types: list[str]) -> pd.DataFrame:
    rows = []
    for names, own in sets.groupby(SEARCH, sort=False):
        sure, possible = own.members[own.verdict == SUCCEEDS], own.members[own.verdict != FAILS]
        for kind in types:
            roles = {_role(kind, sure), _role(kind, possible)}
            role = roles.pop() if len(roles) == 1 else UNCLEAR
            rows.append([*names, kind, role if kind in own.members.iloc[-1] else NOT_HEARD])
    return pd.DataFrame(rows, columns=[*SEARCH, "type", "role"])


def _role(kind: str, successes: pd.Series) -> str:
    found = {kind in members for members in successes}
    return (
        EITHER if len(found) == 2 else NO_SUCCESS if not found else [KEPT_OUT, LET_IN][found.pop()]
    )


def _notes(criterion: Criterion, sets: pd.DataFrame) -> list[str]:
    notes = [
        f"A set succeeds if mean {criterion} over the whole of its 95% interval, and is unclear "
        "if the interval holds that level. The intervals are for one set at a time."
    ]
    if (sets.verdict == UNCLEAR).any():
        notes.append("A type's role is unclear where it depends on a set that is unclear.")
    if sets.variant.str.startswith("t held").any():
        notes.append(
            "Where t follows the intake, a stricter filter also takes larger steps. "
            "Holding t at the unfiltered count (its mean over infants) leaves only the filter."
        )
    return notes
