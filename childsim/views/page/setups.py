"""What the set-up form holds, and the plans that it makes from the page's first scenario."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from childsim.corpus.sources.source import Coding
from childsim.engine.plan import Plan
from childsim.errors import InputError, unknown
from childsim.learning.settings import Setting, shown
from childsim.model.model import Model
from childsim.results.notes import notes
from childsim.scenario.corpora import Progress
from childsim.scenario.learners import Learner
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import Scenario, make_scenario
from childsim.tables import plain_name
from childsim.views.chain.explainer import explainer

# Options that suit only some corpora. The form can drop any that the page was started with.
CORPUS_OPTIONS = (*Coding.model_fields, "resample", "coding_choices")
OWN_FILTER = "its own"
PAPERS_CORPUS = "that of the first learner's paper"
OTHER_CORPUS = "a file or folder of my own…"


@dataclass(frozen=True)
class SetupText:
    """As typed, so that one set of checks serves the form and the command line."""

    corpus: str
    path: str
    learners: tuple[tuple[str, str], ...]  # each with its filter
    infants: str
    seed: str
    sampling: str
    generations: str
    settings: dict[str, str]
    dropped: tuple[str, ...] = ()  # of the CORPUS_OPTIONS


class Setup(NamedTuple):
    """What was typed, checked and planned. It never changes, so tabs can share one."""

    text: SetupText
    planner: Planner
    plans: list[Plan]
    notes: list[str]

    @property
    def compiled(self) -> bool:
        return self.planner.scenario.engine == "compiled"


class SetupMenu:
    """What can be chosen. Whatever the form doesn't show stays as the scenario has it."""

    def __init__(self, scenario: Scenario) -> None:
        planner = Planner(scenario)
        self.explainer = explainer(planner.phenomenon)
        if self.explainer.first_learners and not scenario.learners:
            scenario = make_scenario(scenario, learners=list(self.explainer.first_learners))
            planner = Planner(scenario, planner.counts)
        planner.plans()  # refuses a bad setting, which the form would only hide
        self.scenario, self.counts, catalogue = scenario, planner.counts, planner.catalogue
        self.given = {learner.name: learner for learner in planner.learners}
        own_rules = catalogue.own if catalogue.learners else catalogue.rules
        self.learners = list(dict.fromkeys([*self.given, *catalogue.learners, *own_rules]))
        self.filters = [OWN_FILTER, *catalogue.filters, *planner.phenomenon.settable_types]
        self.options = scenario.model_dump(include={*CORPUS_OPTIONS}, exclude_defaults=True)
        self.from_files: dict[str, Setup] = {}  # those that the form has read, by what was typed
        self.first_corpus = _corpus_as_given(planner)
        self.corpora = list(dict.fromkeys([self.first_corpus, *planner.phenomenon.corpora]))
        self.corpora.append(OTHER_CORPUS)
        self.first = self.check(self._as_typed(scenario))

    def settings(self, text: SetupText) -> dict[str, Setting]:
        """Those that have an effect on the chosen learners, by the name to type them under."""
        scenario = make_scenario(
            self.scenario.model_copy(update={"generations": None}),
            learners=self._learners(text),
            generations=self._generations(text),
        )
        planner = Planner(scenario, dict(self.counts))
        usual = (each for each in planner.settings.known().values() if not each.only_if_given)
        known = {plain_name(each.name): each for each in usual}
        # The page may have been started with some for one learner or rule, as in LEARNER.KEY.
        return known | {k: each for k in scenario.settings for each in planner.settings.called(k)}

    def with_corpus(self, text: SetupText, corpus: str) -> SetupText:
        """Built-in counts have no transcripts to code, so those options are dropped for them."""
        built_in = corpus not in (self.first_corpus, OTHER_CORPUS) and not self.scenario.families
        return replace(text, corpus=corpus, dropped=tuple(self.options) if built_in else ())

    def check(self, text: SetupText, progress: Progress | None = None) -> Setup:
        # The form hides, and so drops, the settings of learners that are no longer chosen.
        known = self.settings(text)
        typed = {k: value for k, value in text.settings.items() if k in known and value.strip()}
        text = replace(text, settings=typed)
        scenario = self._scenario(text)
        # A file named in the form is read afresh, since it may have been edited.
        counts = dict(self.counts) if text.corpus != OTHER_CORPUS else {}
        planner = Planner(scenario, counts, progress)
        plans = usual = planner.plans()
        if text.corpus == PAPERS_CORPUS:  # side by side, learners must hear the same events
            shared = plans[0].theories[0].rule.corpus or self.corpora[1]
            planner = Planner(make_scenario(scenario, corpus=shared), counts)
            plans = planner.plans()
        setup = Setup(text, planner, plans, [*_on_corpora(scenario, usual, plans), *notes(plans)])
        # A trial, so that compiling is done, and a faulty rule refused, before anyone watches.
        trial = Model(plans=plans, numbers=np.arange(min(scenario.population, 256)))
        if setup.compiled:
            trial.fast_forward(age=trial.age + 0.1)
        trial.beliefs()
        if text.corpus == OTHER_CORPUS:
            self.from_files[repr(text)] = setup
        return setup

    def _as_typed(self, scenario: Scenario) -> SetupText:
        settings = scenario.settings.items()
        return SetupText(
            corpus=self.first_corpus,
            path="",
            learners=tuple((name, OWN_FILTER) for name in self.given),
            infants=str(scenario.population),
            seed=str(scenario.seed),
            sampling=scenario.sampling,
            generations=str(scenario.generations.count) if scenario.generations else "",
            settings={k: repr(v) if type(v) is float else shown(v) for k, v in settings},
        )

    def _scenario(self, text: SetupText) -> Scenario:
        if text.corpus not in self.corpora:
            raise unknown("corpus", text.corpus, self.corpora)
        corpus = None if text.corpus == self.first_corpus else text.corpus
        if text.corpus == OTHER_CORPUS:
            corpus = text.path.strip().strip("\"'")
            if not corpus:
                raise InputError("corpus: give the path of counts, a coding sheet or transcripts")
        cleared = {"settings", "generations", *(self.options.keys() & text.dropped)}
        defaults = {name: Scenario.model_fields[name].default for name in cleared}
        return make_scenario(
            self.scenario.model_copy(update=defaults),
            corpus=corpus,
            learners=self._learners(text),
            infants=whole_number(text.infants, "Infants"),
            seed=whole_number(text.seed, "Seed"),
            sampling=text.sampling,
            generations=self._generations(text),
            settings=text.settings,
        )

    def _generations(self, text: SetupText) -> dict[str, Any] | None:
        network = self.scenario.generations.model_dump() if self.scenario.generations else {}
        if not text.generations.strip():
            return None
        return network | {"count": whole_number(text.generations, "Generations")}

    def _learners(self, text: SetupText) -> list[Learner]:
        learners = []
        for name, passes in text.learners:
            learner = self.given.get(name, Learner(name=name))
            if passes != OWN_FILTER:
                plain = name.rpartition("+")[2]
                changes = {"name": f"{passes}+{plain}"}
                if learner != Learner(name=name):  # otherwise a command can name it too
                    changes |= {"filter": passes, "rule": learner.rule or plain}
                learner = learner.model_copy(update=changes)
            learners.append(learner)
        for learner in learners:
            for part in learner.mix:
                if part in self.given and self.given[part] not in learners:
                    raise InputError(f"'{learner.name}' is a mix with '{part}', so keep that too")
        return learners


def _corpus_as_given(planner: Planner) -> str:
    """What the form calls the corpus that the page was started with."""
    given = planner.scenario.corpus
    if not given and any(rule.corpus for rule in planner.catalogue.rules.values()):
        return PAPERS_CORPUS
    name = ", ".join(each.name for each in planner.corpora[0])
    namesake = name in planner.phenomenon.corpora and any(each.source != name for each in given)
    return f"{name} (as given)" if namesake else name


def _on_corpora(scenario: Scenario, usual: list[Plan], plans: list[Plan]) -> Iterator[str]:
    """Where someone hears another corpus than a user might expect."""
    for old, new in zip(usual, plans, strict=True):
        if old.corpus != new.corpus:
            yield f"{new.learner} hears {new.corpus} here; childsim run would give it {old.corpus}."
    if any(
        speaker.corpus or any(period.corpus for period in speaker.schedule)
        for family in scenario.families
        for speaker in (family, *family.caregivers)
    ):
        yield "Families and caregivers that name their own corpus keep it."


def whole_number(typed: str, field: str) -> int:
    """Thousands may be set apart, as the page itself writes them."""
    if not re.fullmatch(r"\d{1,20}|\d{1,3}([,\s]\d{3}){1,6}", typed.strip()):
        instead = f", not '{typed}'" if typed.strip() else ""
        raise InputError(f"{field}: type a whole number{instead}")
    return int(re.sub(r"\D", "", typed))
