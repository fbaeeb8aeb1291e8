"""The checks that every phenomenon and rule must pass, childsim's and users' alike."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, Unpack

import childsim
from childsim import phenomena
from childsim.errors import InputError
from childsim.learning.inspection import name_of
from childsim.learning.phenomenon import Phenomenon
from childsim.scenario.options import Options, takes_options
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import Scenario, make_scenario
from childsim.views.chain import first_steps
from childsim.views.chain.html import chain_html

INFANTS, EVENTS = 7, 60


@takes_options
def check(
    scenario: Phenomenon | Scenario | str | Path | dict[str, Any] | None = None,
    **options: Unpack[Options],
) -> list[str]:
    """Runs each check on a few infants, and raises InputError at the first that fails.

    Give a phenomenon, or what `run` takes. Without learners it checks every one that the
    phenomenon has, and every rule and filter. Returns the learners' names.
    """
    small = _small(make_scenario(scenario, **options))
    for each in CHECKS:
        try:
            each(small)
        except InputError as error:
            raise InputError(f"the check that {each.__doc__} fails: {error}") from error
    return [learner.name for learner in small.learners]


def _small(scenario: Scenario) -> Scenario:
    phenomenon = phenomena.find(scenario.phenomenon, scenario.code)
    named = {each.rule for each in phenomenon.learners.values()}
    every = [*phenomenon.learners, *(r.name for r in phenomenon.rules if r.name not in named)]
    paired = {each.filter for each in phenomenon.learners.values()}
    filters = (name for name in map(name_of, phenomenon.filters) if name not in paired)
    every += [f"{name}+{rule.name}" for name in filters for rule in phenomenon.rules[:1]]
    if not (phenomenon.types or phenomenon.corpora or scenario.corpus or scenario.families):
        raise InputError(
            f"{phenomenon.name} takes its events from a corpus, so name one to check it on, "
            "with corpus= or --corpus"
        )
    every_type = {"counts": dict.fromkeys(phenomenon.types, 1), "name": "every type"}
    has_corpus = scenario.corpus or scenario.families or not phenomenon.types
    return make_scenario(
        scenario,
        learners=None if scenario.learners else every,
        corpus=None if has_corpus else every_type,
        infants=INFANTS,
        settings={} if scenario.sampling == "as-heard" else {"input.events": EVENTS},
    )


def same_bits(scenario: Scenario) -> None:
    """agents and compiled code give the same finite numbers"""
    agents, compiled = (childsim.run(scenario, engine=each) for each in ("agents", "compiled"))
    _require_equal(agents.trajectories, compiled.trajectories)


def any_mixture(scenario: Scenario) -> None:
    """stepping and fast-forwarding can be mixed"""
    mixed, stepped = (childsim.Model(scenario) for _ in range(2))
    stepped.run_model()
    mixed.fast_forward(EVENTS // 3)
    mixed.step()
    mixed.fast_forward()
    _require_equal(stepped.beliefs(), mixed.beliefs())


def round_trip(scenario: Scenario) -> None:
    """saved results open, rerun and can be drawn"""
    with tempfile.TemporaryDirectory() as folder:
        results = childsim.run(scenario, out=Path(folder) / "results")
        stored = childsim.load(Path(folder) / "results", code=results.code)
        _require_equal(results.infants, stored.infants)
        _require_equal(results.infants, childsim.rerun(stored, check=False).infants)
        if not childsim.figures(stored):
            raise InputError("there is no figure")


def page(scenario: Scenario) -> None:
    """the page can explain each event"""
    for plan in Planner(scenario).plans():
        for step in first_steps(plan, EVENTS):
            chain_html(step)


def _require_equal(first: Any, second: Any) -> None:
    if not first.equals(second):
        differing = first.compare(second)
        learner, column = first.learner[differing.index[0]], differing.columns[0][0]
        raise InputError(f"{learner} gives two values of {column}; does its rule keep a variable?")


CHECKS: tuple[Callable[[Scenario], None], ...] = (same_bits, any_mixture, round_trip, page)
