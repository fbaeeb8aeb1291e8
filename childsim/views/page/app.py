"""The page's layout. Solara finds `Page` and `Layout` here."""

from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import solara

from childsim.model.model import MONTHS
from childsim.scenario.scenario import FIRST_AGE
from childsim.views.chain.html import CHAIN_CSS
from childsim.views.page.choices import Course
from childsim.views.page.controller import Controller
from childsim.views.page.fields import select, text_field, toggle
from childsim.views.page.form import Form
from childsim.views.page.lesson import STRIDES
from childsim.views.page.population import plan_labels
from childsim.views.page.tab import Frame, Tab

CSS = CHAIN_CSS + Path(__file__).with_name("page.css").read_text(encoding="utf-8")
VIEWS = ("both", "infant", "population")
NOBODY = -1

served = SimpleNamespace()  # the server gives it the `menu` before it starts


@solara.component
def Layout(children: list[Any]) -> None:
    solara.Div(children=children)


@solara.component
def Page() -> None:
    tab = solara.use_memo(lambda: Tab(served.menu.first), [])
    frame, tab.show = solara.use_state(tab.frame, eq=lambda old, new: old is new)
    view, set_view = solara.use_state(VIEWS[0])
    solara.use_effect(lambda: tab.stop_playing, [])  # when the tab closes
    solara.Title("childsim")
    solara.Style(CSS)
    with solara.Div(classes=["page", f"view-{view}"]):
        with solara.Div(classes=["toolbar"]):
            Controls(tab, frame.take, frame.generation, frame.course)
            _clock(frame)
            Views(view, set_view)
            SetUp(tab, frame.course)
        with solara.Div(classes=["halves"]):
            with solara.Div(classes=["half", "infant-half"]):
                InfantChoice(tab, frame.course, frame.shown, frame.kinds)
                solara.Text(frame.message, classes=["problem"])
                solara.HTML(unsafe_innerHTML=frame.chain)
            with solara.Div(classes=["half", "population-half"]):
                PopulationChoice(tab, frame.course, frame.measure, frame.measures)
                solara.Text(frame.message if frame.failed else "", classes=["problem"])
                solara.HTML(unsafe_innerHTML=frame.population)
        solara.Text(" ".join(frame.course.notes), classes=["notes"])


def _clock(frame: Frame) -> None:
    lineage = frame.course.plans[0].lineage
    generation = f"Generation {frame.generation} of {lineage.count}, " if lineage.declared else ""
    solara.Text(
        f"{generation}{frame.age:.3f} months",
        classes=["clock"],
        style=f"--share: {(frame.age - FIRST_AGE) / MONTHS:.1%}",
    )


@solara.component
def Controls(tab: Tab, take: int, generation: int, course: Course) -> None:
    stride, set_stride = solara.use_state(tab.stride)
    tab.stride, lineage = stride, course.plans[0].lineage
    with solara.Div(classes=["line", "controls"]):
        Controller(tab, take).key(f"take {take}")
        solara.Text("by one")
        toggle(stride, STRIDES, set_stride)
        if lineage.declared:
            last = generation == lineage.count
            solara.Button("Next generation", tab.next_generation, color="primary", disabled=last)


@solara.component
def Views(view: str, set_view: Any) -> None:
    toggle(view, VIEWS, set_view)


@solara.component
def SetUp(tab: Tab, course: Course) -> None:
    is_open, set_open = solara.use_state(False)
    with solara.Div():
        solara.Button("Set up", partial(set_open, True), outlined=True)
        with solara.v.Dialog(v_model=is_open, persistent=True, max_width="70em"):
            if is_open:
                Form(served.menu, course.choices, tab.start, partial(set_open, False))


@solara.component
def InfantChoice(tab: Tab, course: Course, shown: tuple[int, ...], kinds: dict[str, str]) -> None:
    typed, set_typed = solara.use_state("0")
    solara.use_effect(lambda: set_typed(str(tab.frame.infant)), [id(course)])
    labels = dict(enumerate(plan_labels(course.plans)))
    first, second = (*shown, NOBODY)[:2]

    def follow(text: str) -> None:
        set_typed(text)
        tab.follow(text)

    def compare(*plans: int) -> None:
        tab.compare(*(plan for plan in plans if plan != NOBODY))

    with solara.Div():
        with solara.Div(classes=["line", "heading"]):
            solara.HTML("h2", "One infant")
            text_field("Number", typed, follow, type="number", class_="narrow")
            # Choosing the learner that is beside it swaps the two.
            select("Learner", first, labels, lambda p: compare(p, first if p == second else second))
            others = {NOBODY: "no other"} | {k: v for k, v in labels.items() if k != first}
            select("Beside", second, others, partial(compare, first))
        with solara.Div(classes=["line", "skips"]):
            solara.Text("Skip to the next")
            for kind, label in kinds.items():
                solara.Button(label, partial(tab.skip_to, kind), outlined=True)


@solara.component
def PopulationChoice(tab: Tab, course: Course, measure: str, measures: dict[str, str]) -> None:
    plan = course.plans[0]
    corpora = ", ".join(dict.fromkeys(each.corpus for each in course.plans))
    settings = "".join(f", {name}={text}" for name, text in course.choices.settings.items())
    with solara.Div(classes=["line", "heading"]):
        solara.HTML("h2", f"{plan.infants:,} infant{'s' * (plan.infants > 1)}")
        solara.Text(
            f"hearing {corpora}, seed {plan.environment.seed}{settings}", classes=["corpus"]
        )
        select("Belief", measure, measures, tab.plot)
