"""Which filters are sufficient, and what is necessary: tries every set of event types."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple, Self, Unpack

import numpy as np
import pandas as pd
import pyarrow as pa

from childsim import phenomena
from childsim.engine.cohort import BATCH
from childsim.engine.input import Input
from childsim.engine.plan import Plan
from childsim.errors import InputError
from childsim.experiments.cells import record
from childsim.experiments.cells.runner import Runner, run_cells
from childsim.experiments.cells.work import Simulate, simulate_at, summary_rows
from childsim.experiments.experiment import Execution, Experiment, ExperimentOptions
from childsim.experiments.sweeps.grid import following_intake
from childsim.learning.settings import shown
from childsim.results.criterion import FAILS, SUCCEEDS, UNCLEAR, Criterion
from childsim.scenario.options import takes_options
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import MAX_INFANTS, Scenario, make_scenario

MAX_TYPES = 12
SEARCH = ["learner", "corpus", "variant"]  # the columns that tell one search from another
NOTHING, LETS_IN = "nothing", "lets_in_"
LET_IN, KEPT_OUT, EITHER = "must be let in", "must be kept out", "either"
NO_SUCCESS, NOT_HEARD = "no set succeeds", "not in the input"


class FilterTrial(NamedTuple):
    variant: str
    members: tuple[str, ...]  # the types that the filter lets in
    plan: Plan

    @property
    def filter(self) -> str:
        return ",".join(self.members) or NOTHING


class FilterSearch(Experiment):
    """`types` has each type's role, `sets` each set's verdict, and `summary` every measure."""

    KIND, TABLES, ASKED = "filter search", ("types", "sets", "summary"), {"success": str}

    @classmethod
    def find(
        cls, scenario: Scenario, asked: Mapping[str, Any], execution: Execution, counts: Any = None
    ) -> Self:
        record.require_infants(cls.KIND, scenario, MAX_INFANTS)
        planner = Planner(scenario, counts)
        plans = planner.plans()
        criterion = record.criterion_for(planner, plans, asked.get("success"))
        for plan in plans:
            if len(plan.theories) > 1:
                raise InputError(f"a filter search needs one rule, but '{plan.learner}' is a mix")
        trials = [trial for plan in plans for trial in _trials(plan)]
        manifest = record.manifest(cls.KIND, planner, plans, [], success=str(criterion))

        def tables(runner: Runner) -> dict[str, pd.DataFrame]:
            summary = runner.frame(partial(_run, trials), range(len(trials)))
            sets = _sets(criterion.judged(summary, [*SEARCH, "filter"]), trials)
            manifest["notes"] += _notes(criterion, sets)
            types = _types(sets, list(planner.phenomenon.types))
            types = pd.DataFrame([plan.columns for plan in plans]).merge(types, on=SEARCH[:2])
            return {"types": types, "sets": sets.drop(columns="members"), "summary": summary}

        return run_cells(
            cls, manifest, tables, execution, planner=planner, cells=len(trials), like=plans
        )


@takes_options
def search_filters(
    scenario: Scenario | str | Path | dict[str, Any] | None = None,
    *,
    rule: str | Callable[..., Any] | Sequence[Any] | None = None,
    **options: Unpack[ExperimentOptions],
) -> FilterSearch:
    """Pairs a rule with every set of the event types in the input, and says which sets succeed.

    `rule` is a rule, or several. Learners may be given instead: each keeps its rule and settings,
    and loses its filter. `scenario` and `options` are as for `run`.
    """
    execution = Execution.taken_from(options)
    made = make_scenario(scenario, **options)
    if rule and made.learners:
        raise InputError("give a filter search rules or learners, not both")
    if not made.learners:
        made = make_scenario(made, learners=rule or _usual_rules(made) or None)
    return FilterSearch.find(made, {}, execution)


def _usual_rules(scenario: Scenario) -> list[str]:
    """Those of the phenomenon's usual learners."""
    phenomenon = phenomena.find(scenario.phenomenon, scenario.code)
    named, usual = phenomenon.learners, phenomenon.default_learners or phenomenon.learners
    return list(dict.fromkeys(named[name].rule if name in named else name for name in usual))


def _trials(plan: Plan) -> Iterator[FilterTrial]:
    kinds, unfiltered = _input(plan)
    if len(kinds) > MAX_TYPES:
        raise InputError(
            f"{plan.corpus} has {len(kinds)} event types; a filter search's limit is {MAX_TYPES}"
        )
    (theory,) = plan.theories
    variants: dict[str, dict[str, float]] = {"": {}}
    if held := following_intake(theory):
        name = " and ".join(held)
        variants = {f"{name} follows the intake": {}}
        variants[f"{name} held at {shown(unfiltered)}"] = dict.fromkeys(held, unfiltered)
    for variant, changes in variants.items():
        settings = dict(theory.settings) | changes
        for passes in (own for size in range(len(kinds) + 1) for own in combinations(kinds, size)):
            filtered = replace(theory, filter=None, passes=passes, settings=settings)
            yield FilterTrial(variant, passes, replace(plan, theories=(filtered,)))


def _input(plan: Plan) -> tuple[list[str], float]:
    """The types that any infant may perceive, and how many events one perceives on average."""
    environment, possible, total = plan.environment, set(), 0.0
    types = list(environment.phenomenon.types)
    for first in range(0, plan.infants, BATCH):
        infants = np.arange(first, min(first + BATCH, plan.infants))
        heard = Input(environment, infants)
        possible |= {kind for kind, count in heard.expected.items() if np.any(count)}
        total += float(np.mean(heard.expected_intake(np.ones(len(types), bool)))) * len(infants)
    if plan.lineage.count > 1:  # later speakers say what the corpus's never did
        possible = set(types)
    return [kind for kind in types if kind in possible], round(total / plan.infants, 6)


def _run(trials: list[FilterTrial], cells: range, simulate: Simulate) -> pa.Table:
    own, rows = trials[cells.start : cells.stop], []
    points, plans = [{"filter": each.filter} for each in own], [each.plan for each in own]
    for trial, outcome in zip(own, simulate_at(points, plans, simulate), strict=True):
        names = trial.plan.learner, trial.plan.corpus, trial.variant, trial.filter
        labels = dict(zip([*SEARCH, "filter"], names, strict=True))
        rows += [labels | row for row in summary_rows(outcome)]
    return pa.Table.from_pylist(rows)


def _sets(sets: pd.DataFrame, trials: list[FilterTrial]) -> pd.DataFrame:
    sets["members"] = [trial.members for trial in trials]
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
    if not found:
        return NO_SUCCESS
    if len(found) == 2:
        return EITHER
    return LET_IN if found == {True} else KEPT_OUT


def _notes(criterion: Criterion, sets: pd.DataFrame) -> list[str]:
    notes = [
        f"A set succeeds if {criterion} over the whole 95% interval of the mean, and is unclear "
        "if the interval leaves that open. The intervals are for one set at a time."
    ]
    if (sets.verdict == UNCLEAR).any():
        notes.append("A type's role is unclear where it depends on a set that is unclear.")
    if (sets.variant != "").any():
        notes.append(
            "Where a setting follows the intake, a stricter filter also takes larger steps. "
            "Holding it at the unfiltered count (its mean over infants) leaves only the filter."
        )
    return notes
