"""The set-up form: corpus, learners, filters, population, seed and settings."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import solara

from childsim.errors import InputError
from childsim.learning.settings import Setting, shown
from childsim.scenario.scenario import Scenario
from childsim.views.page.fields import TextField, actions, select, use_slow_work
from childsim.views.page.setups import OTHER_CORPUS, OWN_FILTER, Setup, SetupMenu, SetupText
from childsim.views.page.tab import Tab

SAMPLINGS = get_args(Scenario.model_fields["sampling"].annotation)


@solara.component
def SetupForm(tab: Tab, close: Callable[[], None]) -> None:
    first = solara.use_memo(lambda: (tab.pending_link or tab.snapshot.link).setup, [])
    text, menu = solara.use_reactive(first), tab.menu
    begin, status, problem = use_slow_work("Reading the corpus and preparing the learners")
    now = text.value
    settings, unusable = solara.use_memo(
        lambda: _settings(menu, now), [now.learners, now.generations]
    )

    def change(field: str, value: Any) -> None:
        text.value = replace(text.value, **{field: value})

    def change_learner(row: int, column: int, value: str) -> None:
        rows = [list(each) for each in text.value.learners]
        rows[row][column] = value
        change("learners", tuple(map(tuple, rows)))

    def change_setting(name: str, typed: str) -> None:
        change("settings", text.value.settings | {name: typed})

    def keep(option: str, kept: bool) -> None:
        others = tuple(each for each in text.value.dropped if each != option)
        change("dropped", others if kept else (*others, option))

    def add() -> None:
        unused = (name for name in menu.learners if name not in dict(now.learners))
        change("learners", (*now.learners, (next(unused, menu.learners[0]), OWN_FILTER)))

    def start(setup: Setup) -> None:
        tab.start(setup)
        close()

    def apply() -> None:
        begin(partial(menu.check, text.value), start)

    def field(name: str, **more: Any) -> None:
        TextField(name.title(), getattr(now, name), partial(change, name), apply, more).key(name)

    with solara.Div(classes=["form", "set-up"]):
        with solara.Div(classes=["form-main"]):
            solara.HTML("h2", "Input")
            if tab.pending_link:
                solara.Text("This link names a file. Start reads it, and goes to the link's place.")
            select("Corpus", now.corpus, menu.corpora, lambda c: text.set(menu.with_corpus(now, c)))
            if now.corpus == OTHER_CORPUS:
                field("path", messages=["Counts, a coding sheet or transcripts, on this computer"])
            for option, value in menu.options.items():
                solara.Checkbox(
                    label=f"Keep --{option.replace('_', '-')} {_as_typed(value)}",
                    value=option not in now.dropped,
                    on_value=partial(keep, option),
                )
            with solara.Div(classes=["line"]):
                field("infants", autofocus=True)
                field("seed")
            with solara.Div(classes=["line"]):
                select("Sampling", now.sampling, SAMPLINGS, partial(change, "sampling"))
                field("generations")
            solara.HTML("h2", "Learners")
            for row, (name, passes) in enumerate(now.learners):
                with solara.Div(classes=["line"]):
                    n, rest = row + 1, now.learners[:row] + now.learners[row + 1 :]
                    select(f"Learner {n}", name, menu.learners, partial(change_learner, row, 0))
                    select(f"Filter {n}", passes, menu.filters, partial(change_learner, row, 1))
                    solara.Button(
                        "Remove", partial(change, "learners", rest), text=True, disabled=not rest
                    )
            solara.Button("Add a learner", add, outlined=True)
        with solara.Div(classes=["form-settings"]):
            solara.HTML("h2", "Settings")
            solara.Text("Blank keeps the default. uniform(2, 20) makes infants differ.")
            for name, each in settings.items():
                more = {
                    "placeholder": " " if each.default is None else shown(each.default),
                    "messages": [": ".join(filter(None, (each.meaning, ", ".join(each.choices))))],
                }
                typed = now.settings.get(name, "")
                on_change = partial(change_setting, name)
                TextField(name, typed, on_change, apply, more).key(f"set {name}")
        actions(status, unusable or problem, ("Cancel", close), ("Start", apply))


def _as_typed(value: Any) -> str:
    """After its option, on the command line."""
    if isinstance(value, list):
        return ",".join(value)
    return "" if value is True else str(value)


def _settings(menu: SetupMenu, text: SetupText) -> tuple[dict[str, Setting], str]:
    try:
        return menu.settings(text), ""
    except InputError as error:
        return {}, str(error)
