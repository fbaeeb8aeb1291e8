"""What the set-up form holds, and the plans that it makes from the page's first scenario."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from childsim.corpus.built_in import BUILT_IN
from childsim.corpus.sources import Coding
from childsim.errors import InputError
from childsim.learning.settings import Setting, shown
from childsim.model.model import Model
from childsim.results.provenance import notes
from childsim.scenario.plan import Plan, Planner
from childsim.scenario.scenario import FIRST_AGE, Learner, Scenario, make_scenario
from childsim.tables import plain_name
from childsim.views.chain import first_steps

# One rule under three filters, on one paper's corpus.
FIRST_LEARNERS = ["dir-eo", "dir-filtered", "indir-pro"]
OWN_FILTER = "its own"
PAPERS_CORPUS = "that of the first learner's paper"
OTHER_CORPUS = "a file or folder of my own…"


@dataclass(frozen=True)
class Choices:
    """As typed, so that one set of checks serves the form and the command line."""

    corpus: str
    path: str
    learners: tuple[tuple[str, str], ...]  # each with its filter
    infants: str
    seed: str
    sampling: str
    generations: str
    settings: dict[str, str]


class Course(NamedTuple):
    """Choices that have been checked. It never changes, so tabs can share one."""

    choices: Choices
    plans: list[Plan]
    compiled: bool
    notes: list[str]


class Menu:
    """What can be chosen. Whatever the form doesn't show stays as the scenario has it."""

    def __init__(self, scenario: Scenario) -> None:
        if not scenario.learners and not scenario.phenomenon:
            scenario = make_scenario(scenario, learners=FIRST_LEARNERS)
        planner = Planner(scenario)
        planner.plans()  # refuses a bad setting, which the form would only hide
        self.scenario, self.shelf, catalogue = scenario, planner.shelf, planner.catalogue
        self.given = {learner.name: learner for learner in planner.learners}
        own_rules = [
            k for k in catalogue.rules if scenario.phenomenon or k not in catalogue.built_in
        ]
        self.learners = list(dict.fromkeys([*self.given, *catalogue.learners, *own_rules]))
        self.filters = [OWN_FILTER, *catalogue.filters, *planner.phenomenon.types]
        named = scenario.corpus or scenario.phenomenon or scenario.families
        self.first_corpus = ", ".join(planner.corpora[0]) if named else PAPERS_CORPUS
        built_in = [] if scenario.phenomenon else list(BUILT_IN)
        if self.first_corpus in built_in and [e.source for e in scenario.corpus] != [
            self.first_corpus
        ]:
            self.first_corpus += " (as given)"
        self.corpora = list(dict.fromkeys([self.first_corpus, *built_in, OTHER_CORPUS]))
        self.first = self.course(
            Choices(
                self.first_corpus,
                "",
                tuple((name, OWN_FILTER) for name in self.given),
                str(scenario.population),
                str(scenario.seed),
                scenario.sampling,
                str(scenario.generations.count) if scenario.generations else "",
                {
                    k: repr(v) if type(v) is float else shown(v)
                    for k, v in scenario.settings.items()
                },
            )
        )

    def settings(self, choices: Choices) -> list[Setting]:
        """Those that have an effect on the chosen learners."""
        scenario = make_scenario(
            self.scenario.model_copy(update={"generations": None}),
            learners=self._learners(choices),
            generations=self._generations(choices),
        )
        return list(Planner(scenario, dict(self.shelf)).known_settings().values())

    def course(self, choices: Choices) -> Course:
        # The form hides, and so drops, the settings of learners that are no longer chosen.
        known = {plain_name(setting.name) for setting in self.settings(choices)}
        typed = {k: text for k, text in choices.settings.items() if k in known and text.strip()}
        choices = replace(choices, settings=typed)
        scenario = self._scenario(choices)
        # A file named in the form is read afresh, since it may have been edited.
        shelf = dict(self.shelf) if choices.corpus != OTHER_CORPUS else {}
        plans, moved = Planner(scenario, shelf).plans(), []
        if not scenario.corpus and not scenario.phenomenon:
            # Side by side, learners must hear the same events.
            usual, shared = plans, plans[0].theories[0].rule.corpus
            plans = Planner(make_scenario(scenario, corpus=shared), shelf).plans()
            moved = [
                f"{new.learner} hears {new.corpus} here; childsim run would give it {old.corpus}."
                for old, new in zip(usual, plans, strict=True)
                if old.corpus != new.corpus
            ]
        elif choices.corpus != self.first_corpus and scenario.families:
            moved = ["Families and caregivers that name their own corpus keep it."]
        compiled = scenario.engine == "compiled"
        # A trial, so that compiling is done, and a faulty rule refused, before the lesson begins.
        trial = Model(plans=plans, numbers=np.arange(min(scenario.population, 256)))
        if compiled:
            trial.fast_forward(age=FIRST_AGE + 0.1)
        trial.beliefs()
        first_steps(plans[0], 1)  # loads the grammar, or the first step would take a second
        return Course(choices, plans, compiled, [*moved, *notes(plans)])

    def _scenario(self, choices: Choices) -> Scenario:
        cleared: dict[str, Any] = {"settings": {}, "generations": None}
        corpus = None if choices.corpus == self.first_corpus else choices.corpus
        if choices.corpus == OTHER_CORPUS:
            corpus = choices.path.strip().strip("\"'")
            if not corpus:
                raise InputError("corpus: give the path of counts, a coding sheet or transcripts")
        elif corpus and not self.scenario.families:  # built-in counts have no transcripts to code
            cleared |= dict.fromkeys(Coding.model_fields) | {"coding_choices": False}
        return make_scenario(
            self.scenario.model_copy(update=cleared),
            corpus=corpus,
            learners=self._learners(choices),
            infants=choices.infants,
            seed=choices.seed,
            sampling=choices.sampling,
            generations=self._generations(choices),
            settings=choices.settings,
        )

    def _generations(self, choices: Choices) -> dict[str, Any] | None:
        network = self.scenario.generations.model_dump() if self.scenario.generations else {}
        return network | {"count": choices.generations} if choices.generations.strip() else None

    def _learners(self, choices: Choices) -> list[Learner]:
        learners = []
        for name, passes in choices.learners:
            learner = self.given.get(name, Learner(name=name))
            if passes != OWN_FILTER:
                plain = name.rpartition("+")[2]
                changes = {"name": f"{passes}+{plain}", "filter": passes}
                learner = learner.model_copy(update=changes | {"rule": learner.rule or plain})
            learners.append(learner)
        for learner in learners:
            for part in learner.mix:
                if part in self.given and self.given[part] not in learners:
                    raise InputError(f"'{learner.name}' is a mix with '{part}', so keep that too")
        return learners
