"""For a class: trying a sentence of one's own, and saving the run."""

from collections.abc import Callable
from pathlib import Path

import solara

from childsim.errors import InputError
from childsim.experiments.runs.run import run_planned
from childsim.files import located, refuse_existing
from childsim.views.page.fields import TextField, actions, select, use_slow_work
from childsim.views.page.setups import Setup
from childsim.views.page.tab import Tab, cause_of
from childsim.views.report.commands import commands


@solara.component
def SentenceForm(tab: Tab, close: Callable[[], None]) -> None:
    explainer, kinds = tab.menu.explainer, tab.snapshot.kinds
    sentence = solara.use_reactive(explainer.example or next(iter(kinds)))
    scene = solara.use_reactive(explainer.scenes[0] if explainer.scenes else "")
    (chains, problem), set_answer = solara.use_state(("", ""))

    def hear() -> None:
        try:
            set_answer((tab.imagine(sentence.value, scene.value), ""))
        except Exception as error:  # users' own filters can raise anything
            set_answer(("", cause_of(error)))

    solara.use_effect(hear, [scene.value])
    with solara.Div(classes=["form"]):
        with solara.Div(classes=["form-main"]):
            solara.HTML("h2", "Try a sentence")
            solara.Text("Each learner hears it with this infant's beliefs. The run isn't changed.")
            TextField("Sentence", sentence.value, sentence.set, hear, {"autofocus": True})
            if explainer.scenes:
                select("In view", scene.value, explainer.scenes, scene.set)
            solara.HTML(unsafe_innerHTML=chains)
        actions("", problem, ("Close", close), ("Say it", hear))


@solara.component
def SaveForm(tab: Tab, close: Callable[[], None]) -> None:
    folder = solara.use_reactive("results")
    saved, set_saved = solara.use_state(dict[str, str]())
    begin, status, problem = use_slow_work("Simulating")

    def apply() -> None:
        set_saved({})
        begin(lambda progress: save(tab.snapshot.setup, folder.value, progress), set_saved)

    with solara.Div(classes=["form"]):
        with solara.Div(classes=["form-main"]):
            solara.HTML("h2", "Save the run")
            solara.Text("The whole run, to its last age and generation, goes in a new folder.")
            TextField("Folder", folder.value, folder.set, apply, {"autofocus": True})
            for meaning, line in saved.items():
                solara.Text(meaning)
                solara.Text(line, classes=["command"])
        actions(status, problem, ("Close", close), ("Save results", apply))


def save(setup: Setup, folder: str, progress: Callable[[float], None]) -> dict[str, str]:
    """Gives the lines to show, by what each is."""
    if not (folder := folder.strip().strip("\"'")):
        raise InputError("Folder: type a name for it")
    refuse_existing(Path(folder))
    lines = commands(run_planned(setup.planner, out=folder, progress=progress), folder)
    return {
        "Saved in": str(located(Path(folder))),
        "This command gives the same results": " ".join(lines.get("run", lines["rerun"])[1]),
    }
