"""Turns a scenario into plans: one for each learner on each corpus, checked and ready to run."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

from childsim import phenomena
from childsim.engine.environment import Environment, distributions_in
from childsim.engine.lineage import Lineage
from childsim.engine.plan import Plan
from childsim.errors import InputError, unknown
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.rule import Rule
from childsim.learning.settings import Setting, Value, as_probabilities
from childsim.learning.theory import Catalogue, Theory
from childsim.scenario.corpora import Corpora, CorpusHeard, CountsRead, Progress
from childsim.scenario.refusals import refuse_misfits
from childsim.scenario.scenario import Learner, Scenario, refuse_twins
from childsim.scenario.settings import Member, Recipient, given_to, input_settings, recipients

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
        self.learners = self._learners()
        self.mixes = [self._mix(learner) for learner in self.learners]
        corpora = Corpora(scenario, self.phenomenon, self.counts, progress)
        self.period = corpora.period
        self.corpora = [corpora.heard_by([each.theory.rule for each in mix]) for mix in self.mixes]
        self._phenomena = self._take_types_from_corpora()

    def plans(self, settings: Mapping[str, Any] | None = None) -> list[Plan]:
        """With `settings` laid over the scenario's. This is quick, so a sweep can ask for many."""
        shared = {**self.scenario.settings, **(settings or {})}
        self._refuse_unknown(shared, self._names, "these learners")
        for name in shared:
            if len(self.unreached_by(name)) == len(self.learners):
                raise InputError(f"setting {name} has no effect, since each learner has its own")
        plans = [plan for n in range(len(self.learners)) for plan in self._plans_for(n, shared)]
        inputs = (each for own in self.recipients for each in own if each.member is None)
        given = {each.setting.name for each in inputs if given_to(each, shared)}
        refuse_misfits(self.scenario, plans, given)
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

    def known_settings(self) -> dict[str, Setting]:
        return {each.setting.name: each.setting for own in self.recipients for each in own}

    def settings_called(self, name: str) -> list[Setting]:
        """Several where rules each have one of this name."""
        found = (each for own in self.recipients for each in own if name in each.names)
        return list(dict.fromkeys(each.setting for each in found))

    def unreached_by(self, name: str) -> list[str]:
        """The learners that lack a setting, or have their own value for it."""
        return [
            learner.name
            for learner, own in zip(self.learners, self.recipients, strict=True)
            if not any(name in each.names[: 1 if each.own else None] for each in own)
        ]

    @cached_property
    def recipients(self) -> list[list[Recipient]]:
        """For each learner, every setting that can reach it."""
        found = []
        for learner, mix in zip(self.learners, self.mixes, strict=True):
            found.append(own := list(recipients(learner, mix, self.inputs)))
            self._refuse_unknown(learner.settings, _names_of(own), learner.name)
            for number, (theory, _, given) in enumerate(mix):
                names = _names_of(each for each in own if each.member == number)
                self._refuse_unknown(given, names, f"{theory.name} in a mix")
        return found

    @cached_property
    def _names(self) -> set[str]:
        return _names_of(each for own in self.recipients for each in own)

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
        self.mixes = [self._mix(learner) for learner in self.learners]
        return found

    def _lineage(self) -> Lineage:
        if self.scenario.generations and not self.phenomenon.grammar:
            raise InputError(
                f"generations: {self.phenomenon.name} doesn't say how a grown infant speaks; "
                "give it a grammar and a speak"
            )
        return Lineage(self.scenario.generations, self.scenario.population, self.scenario.seed)

    def _learners(self) -> list[Learner]:
        phenomenon = self.phenomenon
        usual = phenomenon.default_learners or phenomenon.learners or self.catalogue.built_in
        learners = self.scenario.learners or [Learner(name=name) for name in usual]
        if not learners:
            raise InputError(f"{phenomenon.name} has no rules of its own; name a learner")
        refuse_twins("learners", [learner.name for learner in learners])
        return learners

    def _theory(self, learner: Learner) -> Theory:
        passes = learner.own_filters.get(str(learner.filter), learner.filter)
        theory = self.catalogue.theory(learner.name, passes, learner.rule)
        for kind in {each.name for each in theory.rule.settings} & set(
            self.phenomenon.settable_types
        ):
            raise InputError(f"'{kind}' is the name of a setting; call this event type another")
        return theory

    def _mix(self, learner: Learner) -> list[Member]:
        if not learner.mix:
            return [Member(self._theory(learner), 1.0, {})]
        if learner.filter is not None or learner.rule:
            raise InputError(f"learner '{learner.name}': a mix has no filter or rule of its own")
        listed = {each.name: each for each in self.learners if not each.mix}
        shares = as_probabilities(learner.mix, f"the shares in '{learner.name}'")
        parts = [listed.get(name, Learner(name=name)) for name in shares]
        return [Member(self._theory(each), shares[each.name], each.settings) for each in parts]

    def _given(self, learner: int, shared: Mapping[str, Any]) -> dict[Any, Any]:
        own = self.recipients[learner]
        return {(e.member, e.setting.name): value for e in own for value in given_to(e, shared)}

    def _plans_for(self, learner: int, shared: Mapping[str, Any]) -> Iterator[Plan]:
        given = self._given(learner, shared)
        yield from (self._plan(learner, heard, given) for heard in self.corpora[learner])
        if self.scenario.coding_choices:
            yield from self._own_statistics(learner, shared)

    def _own_statistics(self, learner: int, shared: Mapping[str, Any]) -> Iterator[Plan]:
        given = self._given(learner, shared)
        for heard in (each for each in self.corpora[learner] if not each.variant_of):
            own, measured = dict(given), {}
            for member, setting, *_ in self.recipients[learner]:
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

    def _plan(self, learner: int, heard: CorpusHeard, given: Mapping[Any, Any]) -> Plan:
        scenario, mix = self.scenario, self.mixes[learner]

        def values(member: int | None, settings: Iterable[Setting]) -> dict[str, Value]:
            own = {name: value for (whose, name), value in given.items() if whose == member}
            kept = (each for each in settings if each.name in own or not each.only_if_given)
            return {each.name: _value(each, own, heard) for each in kept}

        environment = Environment(
            self._phenomena.get(heard.name, self.phenomenon),
            heard.households,
            self._with_exposure(values(None, self.inputs), (None, "exposure") in given),
            scenario.sampling,
            scenario.resample,
            scenario.seed,
            self.period,
        )
        return Plan(
            self.learners[learner].name,
            heard.name,
            tuple(
                replace(each.theory, settings=values(number, each.theory.rule.settings))
                for number, each in enumerate(mix)
            ),
            tuple(each.share for each in mix),
            environment,
            scenario.population,
            self.lineage,
            heard.variant_of,
            heard.variant,
            heard.labels,
        )

    def _with_exposure(self, values: dict[str, Value], given: bool) -> dict[str, Value]:
        """Unless it is given, it is the period's months times the utterances heard in each."""
        per_month, (first, last), usual = values["per_month"], self.period, self.phenomenon.ages
        if per_month is None:
            longer = (last - first) / (usual[1] - usual[0])
            return values if given else values | {"exposure": self.phenomenon.exposure * longer}
        if given or not isinstance(per_month, float):
            raise InputError("give either exposure, or per_month as one number (talk can differ)")
        return values | {"exposure": per_month * (last - first)}

    def _refuse_unknown(self, given: Iterable[str], known: set[str], who: str) -> None:
        """A setting that would change nothing is a slip."""
        for name in (name for name in given if name not in known):
            if any(s.name == name for rule in self.catalogue.rules.values() for s in rule.settings):
                raise InputError(f"setting {name} has no effect on {who}; see childsim list")
            if {name, f"{name}s"} & Scenario.model_fields.keys():
                raise InputError(f"{name} is an option of the scenario itself, not a setting")
            alike = (each for each in sorted(known) if each.count(".") <= name.count("."))
            raise unknown("setting", name, alike)


def _names_of(own: Iterable[Recipient]) -> set[str]:
    return {name for each in own for name in each.names}


def _value(setting: Setting, given: Mapping[str, Any], heard: CorpusHeard) -> Value:
    if setting.name not in given:
        return setting.default
    if not setting.statistic or str(given[setting.name]).strip().lower() != FROM_CORPUS:
        return setting.read(given[setting.name])
    if (found := heard.statistic(setting.statistic)) is None or setting.ratio_to in given:
        raise InputError(
            f"{setting.name}={FROM_CORPUS} needs a corpus counted from transcripts"
            + f", and {setting.ratio_to} left at 1" * bool(setting.ratio_to)
        )
    return setting.read(found)
