"""The set-up form: corpus, learners, filters, population, seed and settings."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import solara

from childsim.errors import InputError
from childsim.learning.settings import Setting, shown
from childsim.tables import plain_name
from childsim.views.page.choices import OTHER_CORPUS, OWN_FILTER, Choices, Course, Menu
from childsim.views.page.fields import select, text_field


@solara.component
def Form(menu: Menu, first: Choices, start: Callable[[Course], None], close: Callable) -> None:
    choices, problem = solara.use_reactive(first), solara.use_reactive("")
    now = choices.value
    settings, unusable = solara.use_memo(
        lambda: _settings(menu, now), [now.learners, now.generations]
    )

    def change(field: str, value: Any) -> None:
        choices.value = replace(choices.value, **{field: value})

    def change_learner(row: int, column: int, value: str) -> None:
        rows = [list(each) for each in choices.value.learners]
        rows[row][column] = value
        change("learners", tuple(map(tuple, rows)))

    def change_setting(name: str, text: str) -> None:
        change("settings", choices.value.settings | {name: text})

    def add() -> None:
        unused = (name for name in menu.learners if name not in dict(now.learners))
        change("learners", (*now.learners, (next(unused, menu.learners[0]), OWN_FILTER)))

    def apply() -> None:
        try:
            start(menu.course(choices.value))
        except (InputError, OSError) as error:
            problem.value = str(error)
        else:
            close()

    with solara.Div(classes=["form"]):
        with solara.Div(classes=["form-main"]):
            solara.HTML("h2", "Input")
            select("Corpus", now.corpus, menu.corpora, partial(change, "corpus"))
            if now.corpus == OTHER_CORPUS:
                hint = "Counts, a coding sheet or transcripts, on this computer"
                text_field("Path", now.path, partial(change, "path"), messages=[hint])
            with solara.Div(classes=["line"]):
                text_field("Infants", now.infants, partial(change, "infants"))
                text_field("Seed", now.seed, partial(change, "seed"))
            with solara.Div(classes=["line"]):
                select("Sampling", now.sampling, ["shuffle", "draw"], partial(change, "sampling"))
                text_field("Generations", now.generations, partial(change, "generations"))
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
            for each in settings:
                name = plain_name(each.name)
                text_field(
                    each.name,
                    now.settings.get(name, ""),
                    partial(change_setting, name),
                    placeholder=" " if each.default is None else shown(each.default),
                    messages=[": ".join(filter(None, (each.meaning, ", ".join(each.choices))))],
                )
        with solara.Div(classes=["form-actions"]):
            solara.Text(unusable or problem.value, classes=["problem"])
            solara.Button("Cancel", close, text=True)
            solara.Button("Start", apply, color="primary")


def _settings(menu: Menu, choices: Choices) -> tuple[list[Setting], str]:
    try:
        return menu.settings(choices), ""
    except InputError as error:
        return [], str(error)
