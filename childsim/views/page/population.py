"""The population's half of the page: plots and tables, as HTML."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from childsim.learning.measures import BASELINE_LOOK, TODDLERS_LOOK, describe
from childsim.scenario.plan import Plan
from childsim.scenario.scenario import FIRST_AGE, LAST_AGE
from childsim.views.chain import type_label
from childsim.views.page.lesson import Lesson, Point
from childsim.views.page.plot import Axis, Plot
from childsim.views.style import COLOURS
from childsim.views.templates import template

MOST_DOTS = 1000  # for each learner
LOOKS = "p_beh"
AGES = Axis("Age in months", FIRST_AGE, LAST_AGE, whole=True)
# The papers' two beliefs, under each rule's name for them. An adult has 1 for all.
CATEGORY, PROPERTY = ("p_np", "p_nbar"), ("p_incl", "p_prop")
_TEMPLATE = template(Path(__file__).with_name("population.html"))


def colour(plan: int) -> str:
    return COLOURS[plan % len(COLOURS)]


def plan_labels(plans: Sequence[Plan]) -> list[str]:
    several = len({plan.corpus for plan in plans}) > 1
    return [f"{plan.learner} on {plan.corpus}" if several else plan.learner for plan in plans]


def kind_label(lesson: Lesson, kind: str) -> str:
    return kind if lesson.plans[0].environment.phenomenon.declared else type_label(kind)


def measures(lesson: Lesson) -> list[str]:
    """Those that can be plotted against age, the adult reading first. Looks have their own plot."""
    names = dict.fromkeys(name for each in lesson.history[0].spreads for name in each)
    return sorted((name for name in names if name != LOOKS), key="p_adult".__ne__) or [LOOKS]


def population_html(lesson: Lesson, measure: str) -> str:
    plans, now = lesson.plans, lesson.history[-1].spreads
    plots = [("belief", "Belief over age", "", _curves(lesson.history, AGES, measure))]
    if plane := _plane(lesson):
        whose = f"The first {MOST_DOTS:,}" if plans[0].infants > MOST_DOTS else "Each infant"
        plots.append(("plane", whose, f"(number {lesson.number} is ringed)", plane))
    if plans[0].lineage.declared:
        count = max(plans[0].lineage.count, 2)
        survival = _curves(
            lesson.generations, Axis("Generation, at 18 months", 1, count, whole=True), measure
        )
        extension = "childsim's extension of the papers"
        plots.append(("generations", "Does the grammar survive?", extension, survival))
    shown = [measure]
    if measure != LOOKS and any(LOOKS in each for each in now):
        plots.append(("looks", "Looking preference", "", _curves(lesson.history, AGES, LOOKS)))
        shown.append(LOOKS)
    tallies = [lesson.tally(number) for number in range(len(plans))]
    return _TEMPLATE.render(
        plots=plots,
        measures={name: describe(name) for name in shown},
        learners=list(zip(plan_labels(plans), map(colour, range(len(plans))), strict=True)),
        now=now,
        tallies=tallies,
        kinds={kind: kind_label(lesson, kind) for each in tallies for kind in each},
    )


def _curves(points: Sequence[Point], x: Axis, measure: str) -> Plot:
    rows, in_dp = defaultdict(list), set()
    for point in points:
        for plan, spreads in enumerate(point.spreads):
            if measure in spreads:
                rows[plan].append((point.at, *spreads[measure]))
                in_dp.add(measure == "p_nbar" and "p_np" in spreads)
    curves = {plan: np.array(own).T for plan, own in rows.items()}
    y = Axis(describe(measure).label, *((0.44, 0.62) if measure == LOOKS else (0, 1)))
    plot = Plot(x, y.holding([value for own in rows.values() for row in own for value in row[1:]]))
    for plan, (at, _, low, high) in curves.items():
        plot.band(at, low, high, colour(plan))
    if measure == LOOKS:
        plot.level(TODDLERS_LOOK, f"18-month-olds, {TODDLERS_LOOK}")
        plot.level(BASELINE_LOOK, f"baseline, {BASELINE_LOOK}", below=True)
    elif (adult := describe(measure).adult) is not None:
        for dp in in_dp or {False}:  # with a DP grammar, an adult's *one* is NP rather than N′
            plot.level(0 if dp else adult, "adult, with a DP grammar" if dp else "adult")
    marked = slice(-1 if x == AGES else 0, None)
    for plan, (at, mean, _, _) in curves.items():
        plot.line(at, mean, colour(plan))
        plot.dots(at[marked], mean[marked], colour(plan), "ends")
    return plot


def _plane(lesson: Lesson) -> Plot | None:
    """The axes are the followed infant's. Learners that lack such beliefs are left out."""
    own = list(lesson.infant(lesson.lead).beliefs)
    papers = bool(_first(CATEGORY, own) and _first(PROPERTY, own))
    if len(own) < 2:
        return None
    wanted = (CATEGORY, PROPERTY) if papers else (own[:1], own[1:2])
    clouds, labels = [], (dict[str, None](), dict[str, None]())
    for plan in range(len(lesson.plans)):
        for minds in lesson.minds(plan):
            beliefs, drawn = minds.measures(), minds.talk.infants < MOST_DOTS
            names = [_first(each, beliefs) for each in wanted]
            if all(names) and drawn.any():
                clouds.append((plan, [beliefs[name][drawn] for name in names]))
                for found, name in zip(labels, names, strict=True):
                    found[describe(name).label] = None
    if not clouds:
        return None
    x, y = (
        Axis(_either(list(found)), 0, 1).holding(np.concatenate([xy[place] for _, xy in clouds]))
        for place, found in enumerate(labels)
    )
    plot = Plot(x, y)
    clouds.sort(key=lambda cloud: -sum(each.std() for each in cloud[1]))  # tight ones on top
    for plan, (across, up) in clouds:
        plot.dots(across, up, colour(plan))
    if papers:
        plot.target(1, 1, "adult")
    for followed in (chain.after for chain in lesson.chains.values()):
        if all(names := [_first(each, followed) for each in wanted]):
            plot.ring(followed[names[0]], followed[names[1]])
    return plot


def _first(names: Sequence[str], among: Iterable[str]) -> str:
    return next((name for name in names if name in among), "")


def _either(labels: list[str]) -> str:
    """The papers' two names for the belief about the property are too long to join."""
    about_property = set(labels) == {describe(name).label for name in PROPERTY}
    return "Property matters" if about_property else " or ".join(labels)
