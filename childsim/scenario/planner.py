"""Turns a scenario into plans: one for each learner on each corpus, checked and ready to run."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

from childsim import phenomena
from childsim.corpus.memo import collector_paused
from childsim.engine.environment import Environment, distributions_in
from childsim.engine.lineage import Lineage
from childsim.engine.plan import Plan
from childsim.errors import InputError
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.rule import Rule
from childsim.learning.settings import Setting, Value
from childsim.learning.theory import Catalogue
from childsim.scenario.corpora import Corpora, CorpusHeard, CountsRead, Progress
from childsim.scenario.learners import Member, learners_or_usual, members
from childsim.scenario.refusals import refuse_conflicts
from childsim.scenario.scenario import Scenario
from childsim.scenario.settings import Given, Routing, input_settings

FROM_CORPUS = "corpus"  # as a setting's value


class Planner:
    def __init__(
        self, scenario: Scenario, counts: CountsRead | None = None, progress: Progress | None = None
    ) -> None:
        """`counts` holds corpora already read, and `progress` follows the reading of others."""
        if scenario.vary:
            raise InputError("this scenario has a [vary] table; run it with childsim sweep")
        self.scenario, self.counts = scenario, {} if counts is None else counts
        self.phenomenon = phenomena.find(scenario.phenomenon, scenario.code)
        self.given_phenomenon = self.phenomenon  # without the types that its corpora may bring
        self.catalogue = Catalogue(self.phenomenon, scenario.code_with_rules())
        self.inputs = input_settings(self.phenomenon, generations=bool(scenario.generations))
        self.lineage = self._lineage()
        self.learners = learners_or_usual(scenario.learners, self.catalogue)
        self.mixes = self._mixes()
        corpora = Corpora(scenario, self.phenomenon, self.counts, progress)
        self.period = corpora.period
        self.corpora = [corpora.heard_by([each.theory.rule for each in mix]) for mix in self.mixes]
        self._phenomena = self._take_types_from_corpora()

    def plans(self, settings: Mapping[str, Any] | None = None) -> list[Plan]:
        """With `settings` laid over the scenario's. This is quick, so a sweep can ask for many."""
        shared = {**self.scenario.settings, **(settings or {})}
        self.settings.check(shared)
        plans, inputs = [], set()
        for number, learner in enumerate(self.learners):
            given = self.settings.given(learner.name, shared)
            inputs |= {name for member, name in given if member is None}
            plans += [self._plan(number, heard, given) for heard in self.corpora[number]]
            if self.scenario.coding_choices:
                plans += self._own_statistics(number, shared)
        refuse_conflicts(self.scenario, plans, inputs)
        return plans

    def plans_with_own_statistics(self) -> list[Plan]:
        """The plans again, where a corpus has its own value for a setting and it was not used."""
        given = self.scenario.settings
        return [plan for n in range(len(self.learners)) for plan in self._own_statistics(n, given)]

    @property
    def tracked(self) -> int:
        """Unless the user says how many, groups and measures share the room for trajectories."""
        scenario, phenomenon = self.scenario, self.phenomenon
        if "tracked" in scenario.model_fields_set:
            return scenario.tracked
        groups = sum(map(len, self.corpora)) if scenario.by else 1
        measures = len(phenomenon.measures.keys() | phenomenon.test_items.keys()) or 1
        return min(scenario.tracked, max(min(20_000 // groups, 100_000 // measures), 10))

    @property
    def own_rules(self) -> list[Rule]:
        """The user's own that these learners use, apart from the phenomenon's."""
        names = dict.fromkeys(each.theory.rule.name for mix in self.mixes for each in mix)
        return [self.catalogue.own[name] for name in names if name in self.catalogue.own]

    @cached_property
    def settings(self) -> Routing:
        routing = Routing(self.catalogue, list(Scenario.model_fields))
        for learner, mix in zip(self.learners, self.mixes, strict=True):
            routing.add(learner, mix, self.inputs)
        return routing

    def _mixes(self) -> list[list[Member]]:
        return [members(each, self.learners, self.catalogue) for each in self.learners]

    @collector_paused()
    def _take_types_from_corpora(self) -> dict[str, Phenomenon]:
        """Each population has only its own corpora's, so that it doesn't depend on the others."""
        given = self.given_phenomenon
        if not given.event_named:
            return {}
        heard = {
            each.name: distributions_in(each.households) for own in self.corpora for each in own
        }
        names = {key: {kind for each in own for kind in each.counts} for key, own in heard.items()}
        found = {key: given.with_types(own) for key, own in names.items()}
        first, *others = found.values()
        self.phenomenon = given.with_types(chain(*names.values())) if others else first
        self.catalogue = Catalogue(self.phenomenon, self.catalogue.code)
        self.mixes = self._mixes()
        return found

    def _lineage(self) -> Lineage:
        if self.scenario.generations and not self.phenomenon.grammar:
            raise InputError(
                f"generations: {self.phenomenon.name} doesn't say how a grown infant speaks; "
                "give it a grammar and a speak"
            )
        return Lineage(self.scenario.generations, self.scenario.population, self.scenario.seed)

    def _own_statistics(self, learner: int, shared: Mapping[str, Any]) -> Iterator[Plan]:
        name = self.learners[learner].name
        given = self.settings.given(name, shared)
        for heard in (each for each in self.corpora[learner] if not each.variant_of):
            own, measured = dict(given), {}
            for member, setting, *_ in self.settings.recipients[name]:
                unused = own.get((member, setting.name)) != FROM_CORPUS
                if setting.statistic and heard.statistic(setting.statistic) and unused:
                    own.pop((member, setting.ratio_to), None)
                    own[member, setting.name], measured[setting.name] = FROM_CORPUS, setting.label
            if measured:
                changed = heard._replace(
                    name=f"{heard.name}, own {' and '.join(measured.values())}",
                    variant_of=heard.name,
                    variant=dict.fromkeys(measured, FROM_CORPUS),
                )
                yield self._plan(learner, changed, own)

    def _plan(self, learner: int, heard: CorpusHeard, given: Given) -> Plan:
        scenario, mix = self.scenario, self.mixes[learner]

        def values(member: int | None, settings: Iterable[Setting]) -> dict[str, Value]:
            own = {name: value for (whose, name), value in given.items() if whose == member}
            kept = (each for each in settings if each.name in own or not each.only_if_given)
            return {each.name: _value(each, own, heard) for each in kept}

        environment = Environment(
            self._phenomena.get(heard.name, self.phenomenon),
            heard.households,
            self._with_exposure(values(None, self.inputs), (None, "exposure") in given, heard),
            scenario.sampling,
            scenario.resample,
            scenario.seed,
            self.period,
        )
        return Plan(
            learner=self.learners[learner].name,
            corpus=heard.name,
            theories=tuple(
                replace(each.theory, settings=values(number, each.theory.rule.settings))
                for number, each in enumerate(mix)
            ),
            shares=tuple(each.share for each in mix),
            environment=environment,
            infants=scenario.population,
            lineage=self.lineage,
            variant_of=heard.variant_of,
            variant=heard.variant,
            labels=heard.labels,
        )

    def _with_exposure(
        self, values: dict[str, Value], given: bool, heard: CorpusHeard
    ) -> dict[str, Value]:
        """Unless it is given, it is the period's months times the utterances heard in each."""
        per_month, (first, last), usual = values["per_month"], self.period, self.phenomenon.ages
        if per_month is None:
            longer = (last - first) / (usual[1] - usual[0])
            scaled = self.scenario.sampling != "as-heard" and any(
                each.utterances for each in distributions_in(heard.households)
            )
            if given or not scaled:
                return values
            return values | {"exposure": self.phenomenon.exposure * longer}
        if given or not isinstance(per_month, float):
            raise InputError("give either exposure, or per_month as one number (talk can differ)")
        return values | {"exposure": per_month * (last - first)}


def _value(setting: Setting, given: Mapping[str, Any], heard: CorpusHeard) -> Value:
    if setting.name not in given:
        return setting.default
    if not setting.statistic or str(given[setting.name]).strip().lower() != FROM_CORPUS:
        return setting.read(given[setting.name])
    if (found := heard.statistic(setting.statistic)) is None or setting.ratio_to in given:
        also = f", and {setting.ratio_to} left at 1" if setting.ratio_to else ""
        raise InputError(
            f"{setting.name}={FROM_CORPUS} needs a corpus counted from transcripts{also}"
        )
    return setting.read(found)
