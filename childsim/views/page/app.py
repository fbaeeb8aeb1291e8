"""The page's layout. Solara finds `Page` and `Layout` here."""

from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import solara

from childsim.errors import InputError
from childsim.views.chain.html import CHAIN_CSS, glossary_html
from childsim.views.page.controller import Controller
from childsim.views.page.dialogs import SaveForm, SentenceForm
from childsim.views.page.fields import DialogButton, TextField, select, toggle
from childsim.views.page.form import SetupForm
from childsim.views.page.link import Watched
from childsim.views.page.live_run import STRIDES
from childsim.views.page.population import plan_labels
from childsim.views.page.setups import Setup, whole_number
from childsim.views.page.tab import Snapshot, Tab
from childsim.views.words import counted

CSS = CHAIN_CSS + Path(__file__).with_name("page.css").read_text(encoding="utf-8")
VIEWS = ("both", "infant", "population")
NOBODY = -1
MOST_BUTTONS = 8  # more types than this go in a menu

served = SimpleNamespace()  # the server gives it the `menu` before it starts


@solara.component
def Layout(children: list[Any]) -> None:
    solara.Div(children=children)


@solara.component_vue("address.vue")
def Address(query: str) -> None:
    pass


@solara.component
def Page() -> None:
    query = solara.use_router().search or ""
    tab = solara.use_memo(lambda: Tab(served.menu, query), [])
    now, tab.show = solara.use_state(tab.snapshot, eq=lambda old, new: old is new)
    solara.use_effect(lambda: tab.stop_playing, [])  # when the tab closes
    setup, watched = now.setup, now.link.watched
    solara.Title("childsim")
    solara.Style(CSS)
    with solara.Div(classes=["page", f"view-{watched.view}"]):
        Address(query=(tab.pending_link or now.link).query)
        with solara.Div(classes=["toolbar"]):
            Controls(tab, setup, watched.stride, now.stops, now.link.generation)
            _clock(now)
            Tools(tab, watched.view)
            solara.Text(now.message, classes=["problem", "message"])
        with solara.Div(classes=["halves"]):
            with solara.Div(classes=["half", "infant-half"]):
                InfantChoice(tab, setup, watched, now.kinds)
                solara.HTML(unsafe_innerHTML=now.chain)
            with solara.Div(classes=["half", "population-half"]):
                PopulationChoice(tab, setup, watched.measure, now.measures)
                solara.HTML(unsafe_innerHTML=now.population)
        with solara.Div(classes=["foot"]):
            solara.Text(" ".join(setup.notes), classes=["notes"])
            solara.HTML(unsafe_innerHTML=glossary_html(setup.plans[0]))


def _clock(now: Snapshot) -> None:
    count = now.setup.plans[0].lineage.count
    generation = f"Generation {now.link.generation} of {count}, " if count > 1 else ""
    share = f"--share: {now.progress:.1%}"
    solara.Text(f"{generation}{now.link.age:.3f} months", classes=["clock"], style=share)


@solara.component
def Controls(tab: Tab, setup: Setup, stride: str, stops: int, generation: int) -> None:
    with solara.Div(classes=["line", "controls"]):
        Controller(tab, stops).key(f"after {stops} stops")
        solara.Text("by one")
        toggle(stride, STRIDES, lambda stride: tab.watch(stride=stride))
        if (count := setup.plans[0].lineage.count) > 1:
            label = "Next generation" if generation < count else "Finish the run"
            solara.Button(label, tab.next_generation, color="primary")


@solara.component
def Tools(tab: Tab, view: str) -> None:
    with solara.Div(classes=["line"]):
        toggle(view, VIEWS, lambda view: tab.watch(view=view))
        DialogButton("Set up", partial(SetupForm, tab), starts_open=bool(tab.pending_link))
        DialogButton("Save", partial(SaveForm, tab))


@solara.component
def InfantChoice(tab: Tab, setup: Setup, watched: Watched, kinds: dict[str, str]) -> None:
    typed, set_typed = solara.use_state(str(watched.infant))
    solara.use_effect(lambda: set_typed(str(watched.infant)), [id(setup)])
    labels, infants = dict(enumerate(plan_labels(setup.plans))), setup.plans[0].infants
    first, second = (*watched.plans, NOBODY)[:2]

    def follow(text: str) -> None:
        set_typed(text)
        if (number := _number(text)) is not None:
            tab.watch(infant=number)

    def compare(*plans: int) -> None:
        tab.watch(plans=tuple(plan for plan in plans if plan != NOBODY))

    with solara.Div():
        with solara.Div(classes=["line", "heading"]):
            solara.HTML("h2", "One infant")
            TextField("Number", typed, follow, more={"type": "number", "class_": "narrow"})
            # Choosing the learner that is beside it swaps the two.
            select("Learner", first, labels, lambda p: compare(p, first if p == second else second))
            others = {NOBODY: "no other"} | {k: v for k, v in labels.items() if k != first}
            select("Beside", second, others, partial(compare, first))
        wrong = f"Infants are numbered from 0 to {infants - 1:,}; this is {watched.infant:,}."
        solara.Text("" if _number(typed) == watched.infant else wrong, classes=["problem"])
        with solara.Div(classes=["line", "skips"]):
            if len(kinds) > MOST_BUTTONS:
                SkipMenu(tab, kinds)
            else:
                solara.Text("Skip to the next")
                for kind, label in kinds.items():
                    solara.Button(label, partial(tab.skip_to, kind), outlined=True)
            DialogButton("Try a sentence", partial(SentenceForm, tab)).key("sentence")


@solara.component
def SkipMenu(tab: Tab, kinds: dict[str, str]) -> None:
    chosen, choose = solara.use_state("")
    kind = chosen if chosen in kinds else next(iter(kinds))
    with solara.Div(classes=["line", "skip-menu"]):
        select("Type", kind, kinds, choose)
        solara.Button("Skip to the next", partial(tab.skip_to, kind), outlined=True)


def _number(typed: str) -> int | None:
    try:
        return whole_number(typed, "Number")
    except InputError:
        return None


@solara.component
def PopulationChoice(tab: Tab, setup: Setup, measure: str, measures: dict[str, str]) -> None:
    plan = setup.plans[0]
    corpora = "; ".join(dict.fromkeys(each.corpus for each in setup.plans))
    settings = "".join(f", {name}={text}" for name, text in setup.text.settings.items())
    with solara.Div(classes=["line", "heading"]):
        solara.HTML("h2", counted(plan.infants, "infant"))
        select("Belief", measure, measures, lambda measure: tab.watch(measure=measure))
        solara.Text(
            f"hearing {corpora}, seed {plan.environment.seed}{settings}", classes=["corpus"]
        )
