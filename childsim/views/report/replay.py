"""One infant's first steps, run again from the stored scenario and counts."""

import numpy as np

from childsim.engine.plan import Plan
from childsim.errors import InputError
from childsim.learning.own_code import key
from childsim.learning.rule import Rule
from childsim.model.model import Model
from childsim.results.provenance import own_rules
from childsim.scenario.planner import Planner
from childsim.views.chain import Chain, first_steps
from childsim.views.chain.html import CHAIN_CSS, chain_html, glossary_html
from childsim.views.report.document import ReplaySection
from childsim.views.run_view import PopulationResults, RunView
from childsim.views.style import COLOURS
from childsim.views.words import listed

STEPS = 20
CHANGED = (
    "There is no replay: the rule, or childsim, is not the one that made these results, so it "
    "would show different numbers."
)


def replay(run: RunView) -> ReplaySection:
    results, rules = run.results, run.scenario.code.all(Rule)
    if missing := [name for name in run.rules if not run.rule(name) and key(name) not in rules]:
        return ReplaySection(
            f"There is no replay, since it needs the code of {listed(missing)}, and opening "
            "results never runs code. To get one, make the report with --code and your own file."
        )
    try:
        planner = Planner(results.scenario, results.counts)
        return _replay(run, planner)
    except InputError as error:
        return ReplaySection(f"There is no replay: {error}")


def _replay(run: RunView, planner: Planner) -> ReplaySection:
    # The first generation's trajectories aren't stored, so there only the code can be compared.
    later = planner.lineage.count > 1
    if later and own_rules(planner) != run.results.manifest["own_rules"]:
        return ReplaySection(CHANGED)
    pairs: list[list[tuple[Plan, PopulationResults, list[Chain]]]] = []
    seen = set()
    for plan, population in zip(planner.plans(), run.populations, strict=True):
        if plan.learner in seen:
            continue  # one corpus for each learner is enough
        seen.add(plan.learner)
        if not (chains := first_steps(plan, STEPS)):
            continue
        if not later and not _as_stored(plan, population, chains[-1]):
            return ReplaySection(CHANGED)
        if not pairs or len(pairs[-1]) == 2 or pairs[-1][0][0].environment != plan.environment:
            pairs.append([])
        pairs[-1].append((plan, population, chains))
    shown = {}
    for plans, populations, steps in (zip(*pair, strict=True) for pair in pairs):
        colours = tuple(COLOURS[each.place] for each in populations)
        title = f"{listed(plan.learner for plan in plans)}, hearing {plans[0].corpus}"
        shown[title] = [chain_html(*step, colours=colours) for step in zip(*steps, strict=True)]
    if not shown:
        return ReplaySection("There is no replay: the first infant heard nothing.")
    who = "The first infant of generation 1" if later else "The first infant"
    words = f"{who}, event by event. Learners side by side hear the same events."
    return ReplaySection(words, shown, glossary_html(pairs[0][0][0]), CHAIN_CSS)


def _as_stored(plan: Plan, population: PopulationResults, last: Chain) -> bool:
    """Whether the replayed infant arrives where the stored one did, at its next measurement."""
    stored, heard = population.trajectories, last.heard
    row = stored[(stored.infant == 0) & (stored.age >= (heard.age if heard else 0))].iloc[0]
    model = Model(plans=[plan], numbers=np.array([0]))
    model.step_until(row.age)
    beliefs = model.infant(plan.learner, 0).beliefs
    return all(np.isclose(value, row.get(name, np.nan), 1e-9) for name, value in beliefs.items())
