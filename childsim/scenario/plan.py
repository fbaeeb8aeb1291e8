"""Turns a scenario into plans: one for each learner on each corpus, checked and ready to run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from childsim.corpus.sources import Source
from childsim.engine.environment import Environment, Household
from childsim.engine.lineage import Lineage
from childsim.errors import InputError, unknown
from childsim.learning.phenomenon import anaphoric_one, as_probabilities, declare
from childsim.learning.settings import Setting, Value
from childsim.learning.theory import Catalogue, Theory
from childsim.phenomena.anaphoric_one.learners import DEFAULT_LEARNERS
from childsim.phenomena.anaphoric_one.rules.pearl_mis import S
from childsim.scenario.households import Households, Progress, Shelf
from childsim.scenario.input_settings import INPUT_SETTINGS, input_settings
from childsim.scenario.scenario import Learner, Scenario
from childsim.tables import plain_name

# Each theory, its share of the infants, and the settings that it alone was given.
Mix = list[tuple[Theory, float, dict[str, Any]]]


@dataclass(frozen=True)
class Plan:
    """One population, and one row of the results."""

    learner: str
    corpus: str
    theories: tuple[Theory, ...]  # several where the learner is a mix
    shares: tuple[float, ...]
    environment: Environment
    infants: int
    lineage: Lineage

    @property
    def entangled(self) -> bool:
        """Whether infants share a sample's error or forebears, which more don't average out."""
        samples = any(each.utterances for each in self.environment.distributions)
        return (self.environment.resample and samples) or self.lineage.branches


class Planner:
    def __init__(
        self, scenario: Scenario, shelf: Shelf | None = None, progress: Progress | None = None
    ) -> None:
        """`shelf` holds corpora already read, such as those stored with results.

        `progress` follows the reading of any others.
        """
        if scenario.vary:
            raise InputError("this scenario has a [vary] table; run it with childsim sweep")
        self.scenario, self.shelf = scenario, {} if shelf is None else shelf
        own = scenario.phenomenon
        self.phenomenon = declare(own.name, own.likelihoods, own.priors) if own else anaphoric_one()
        self.catalogue = Catalogue(
            self.phenomenon, [each.own_rule for each in scenario.learners if each.own_rule]
        )
        self.lineage = Lineage(scenario.generations, scenario.population, scenario.seed)
        self.inputs = input_settings(self.phenomenon)
        if scenario.generations and not own:
            self.inputs.append(S)  # how often a referent has the property by chance
        names = [s.name for rule in self.catalogue.rules.values() for s in rule.settings]
        for kind in {*names, *(s.name for s in INPUT_SETTINGS)} & self.phenomenon.types.keys():
            raise InputError(f"'{kind}' is the name of a setting; call this event type another")
        defaults = self.catalogue.built_in if own else DEFAULT_LEARNERS
        self.learners = scenario.learners or [Learner(name=name) for name in defaults]
        _refuse_twins("learners", [learner.name for learner in self.learners])
        self.mixes = [self._mix(learner) for learner in self.learners]
        households = Households(scenario, self.phenomenon, self.shelf, progress)
        given = [
            item
            for each in _told_apart(scenario.corpus)
            for item in households.variants(each).items()
        ]
        _refuse_twins("corpora", [name for name, _ in given])
        self.corpora = [dict(given) or households.variants(self._usual(mix)) for mix in self.mixes]

    def _usual(self, mix: Mix) -> Source | None:
        corpus, *others = {theory.rule.corpus for theory, _, _ in mix}
        return None if others or self.phenomenon.declared else Source(source=corpus)

    def known_settings(self) -> dict[str, Setting]:
        rules = [theory.rule for mix in self.mixes for theory, _, _ in mix]
        return {each.name: each for each in (*(s for r in rules for s in r.settings), *self.inputs)}

    def plans(self, settings: Mapping[str, Any] | None = None) -> list[Plan]:
        """With `settings` laid over the scenario's. This is quick, so a sweep can ask for many."""
        shared = self._checked(self.scenario.settings, self.known_settings(), "these learners")
        shared |= self._checked(settings or {}, self.known_settings(), "these learners")
        plans = [
            plan
            for learner, mix, corpora in zip(self.learners, self.mixes, self.corpora, strict=True)
            for plan in self._plans_for(learner, mix, corpora, shared)
        ]
        for name in shared:
            if len(self.unreached_by(name)) == len(self.learners):
                raise InputError(f"setting {name} has no effect, since each learner has its own")
        samples = [each.utterances for plan in plans for each in plan.environment.distributions]
        if not any(samples) and (self.scenario.resample or "exposure" in shared):
            option, instead = "exposure", "set talk or events to scale it"
            if self.scenario.resample:
                option, instead = "resample", "name transcripts, a coding sheet or lwf-2003"
            raise InputError(
                f"{option} applies to a sample of speech, but this corpus is an infant's whole "
                f"input; {instead}"
            )
        return plans

    def unreached_by(self, name: str) -> list[str]:
        """The learners that lack a setting, or have their own value for it."""

        def takes(theory: Theory, own: Mapping[str, Any]) -> bool:
            has = any(each.name == name for each in (*theory.rule.settings, *self.inputs))
            return has and name not in own and name not in theory.settings

        return [
            learner.name
            for learner, mix in zip(self.learners, self.mixes, strict=True)
            if name in learner.settings or not any(takes(theory, own) for theory, _, own in mix)
        ]

    def _plans_for(
        self, learner: Learner, mix: Mix, corpora: dict[str, Any], shared: dict[str, Any]
    ) -> Iterator[Plan]:
        known = {s.name: s for theory, _, _ in mix for s in (*theory.rule.settings, *self.inputs)}
        own = self._checked(learner.settings, known, learner.name)
        given = shared | own
        # What defines a named learner, such as hold_nbar, gives way only to settings of its own.
        mix = [(theory, share, {**theory.settings, **own, **part}) for theory, share, part in mix]
        for name, households in corpora.items():
            yield self._plan(learner.name, name, mix, households, given)
        if self.scenario.coding_choices and "n" in known:
            name, households = next(iter(corpora.items()))
            mix = [(theory, share, part | {"n": "corpus"}) for theory, share, part in mix]
            yield self._plan(learner.name, f"{name}, own m : n", mix, households, given)

    def _plan(
        self,
        learner: str,
        corpus: str,
        mix: Mix,
        households: tuple[Household, ...],
        given: dict[str, Any],
    ) -> Plan:
        scenario = self.scenario
        environment = Environment(
            self.phenomenon,
            households,
            _values(self.inputs, given),
            scenario.sampling,
            scenario.resample,
            scenario.seed,
        )
        theories = []
        for theory, _, own in mix:
            values = given | own
            if str(values.get("n")).strip().lower() == "corpus":
                values["n"] = _own_ratio(environment, values)
            theories.append(replace(theory, settings=_values(theory.rule.settings, values)))
        shares = tuple(share for _, share, _ in mix)
        return Plan(
            learner, corpus, tuple(theories), shares, environment, scenario.population, self.lineage
        )

    def _theory(self, learner: Learner) -> Theory:
        passes = learner.own_filters.get(str(learner.filter), learner.filter)
        return self.catalogue.theory(learner.name, passes, learner.rule)

    def _mix(self, learner: Learner) -> Mix:
        if not learner.mix:
            return [(self._theory(learner), 1.0, {})]
        if learner.filter is not None or learner.rule:
            raise InputError(f"learner '{learner.name}': a mix has no filter or rule of its own")
        declared = {each.name: each for each in self.learners if not each.mix}
        mix = []
        for name, share in as_probabilities(learner.mix, f"the shares in '{learner.name}'").items():
            part = declared.get(name, Learner(name=name))
            theory = self._theory(part)
            known = {setting.name: setting for setting in theory.rule.settings}
            mix.append((theory, share, self._checked(part.settings, known, f"{name} in a mix")))
        return mix

    def _checked(
        self, given: Mapping[str, Any], known: Mapping[str, Setting], who: str
    ) -> dict[str, Any]:
        """A setting that would change nothing is a slip, so it is refused."""
        names = {plain_name(name): name for name in known}
        elsewhere = {s.name for rule in self.catalogue.rules.values() for s in rule.settings}
        for name in given:
            if name in elsewhere and name not in names:
                raise InputError(f"setting {name} has no effect on {who}; see childsim list")
            if name not in names and {name, f"{name}s"} & Scenario.model_fields.keys():
                raise InputError(f"{name} is an option of the scenario itself, not a setting")
            if name not in names:
                raise unknown("setting", name, known)
        return {names[name]: value for name, value in given.items()}


def _values(settings: Any, given: Mapping[str, Any]) -> dict[str, Value]:
    return {s.name: s.read(given[s.name]) if s.name in given else s.default for s in settings}


def _own_ratio(environment: Environment, values: Mapping[str, Any]) -> float:
    corpus, *others = environment.distributions
    if others or "bare_per_modified" not in corpus.statistics or "m" in values:
        raise InputError("n=corpus needs one corpus counted from transcripts, and m left at 1")
    return corpus.statistics["bare_per_modified"]


def _told_apart(corpora: list[Source]) -> list[Source]:
    """A corpus goes by its file's name, or by its whole path where two share one."""
    stems = [Path(each.source or "").stem for each in corpora]
    return [
        each.model_copy(update={"name": each.name or each.source})
        if stems.count(stem) > 1
        else each
        for each, stem in zip(corpora, stems, strict=True)
    ]


def _refuse_twins(what: str, names: list[str]) -> None:
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"two {what} are called '{name}'; give each its own name")
