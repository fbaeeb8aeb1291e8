"""What each population hears: a corpus or one group of it, under one coding. Each is read once."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from math import floor
from pathlib import Path
from typing import Any, NamedTuple

from childsim.corpus.distribution import Distribution, group_name, statistic_of
from childsim.corpus.sources.source import Source, load
from childsim.engine.environment import IN_ORDER, Household, distributions_in
from childsim.errors import InputError, refuse_repeated_names
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.rule import Rule
from childsim.scenario.households import households
from childsim.scenario.scenario import Scenario
from childsim.scenario.stored_counts import StoredCounts

Progress = Callable[[float], None]  # is told the share of the work done so far
CountsRead = dict[str, list[Distribution]]  # every corpus that a run read, by what asked for it
AGE_BAND = "age_band"


class CorpusHeard(NamedTuple):
    name: str  # the results' `corpus`
    households: tuple[Household, ...]
    labels: Mapping[str, Any] = {}  # which group of its corpus it is
    variant_of: str = ""
    variant: Mapping[str, Any] = {}

    def statistic(self, name: str) -> float | None:
        return statistic_of(distributions_in(self.households), name)


def _name_of(source: Source) -> str:
    return source.name or Path(source.source or "corpus").stem


def _within(source: Source, group: CorpusHeard) -> CorpusHeard:
    """Puts its corpus's name before a group, such as the girls, that another corpus has too."""
    if not group.labels:
        return group
    name = _name_of(source)
    usual = group.variant_of and f"{name}, {group.variant_of}"
    return group._replace(name=f"{name}, {group.name}", variant_of=usual)


class Corpora:
    def __init__(
        self,
        scenario: Scenario,
        phenomenon: Phenomenon,
        counts: CountsRead,
        progress: Progress | None,
    ) -> None:
        self.scenario, self.phenomenon = scenario, phenomenon
        self.counts, self.progress = counts, progress
        self._grouped: dict[str, dict[str, list[Distribution]]] = {}
        if scenario.coding_choices and scenario.families:
            raise InputError("coding_choices compares codings of one corpus; leave families out")

    def heard_by(self, rules: Sequence[Rule]) -> list[CorpusHeard]:
        """The scenario's corpora, or where it names none, the rules' own."""
        if self.scenario.corpus:
            return self._named
        usual, *others = {rule.corpus or next(iter(self.phenomenon.corpora), "") for rule in rules}
        return self._heard(Source(source=usual) if usual and not others else None)

    @cached_property
    def period(self) -> tuple[float, float]:
        """As given, or the months that the recordings span where their ages are followed."""
        scenario = self.scenario
        if isinstance(scenario.period, tuple):
            return scenario.period
        if not (scenario.period or scenario.follow_age or scenario.sampling == "as-heard"):
            return self.phenomenon.ages
        groups = [each for own in self._sources for each in self._groups(own, {}).values()]
        ages = [age for bands in groups for each in bands for age in each.ages or ()]
        if not ages and scenario.period:
            raise InputError("period: this corpus gives no ages; give months, as in 12-48")
        return (float(floor(min(ages))), floor(max(ages)) + 1.0) if ages else self.phenomenon.ages

    @cached_property
    def _sources(self) -> list[Source]:
        """A corpus goes by its file's name, or by its whole path where two share one."""
        stems = Counter(Path(each.source or "").stem for each in self.scenario.corpus)
        return [
            each.model_copy(update={"name": each.name or each.source})
            if stems[Path(each.source or "").stem] > 1
            else each
            for each in self.scenario.corpus
        ]

    @cached_property
    def _named(self) -> list[CorpusHeard]:
        heard = [(source, each) for source in self._sources for each in self._heard(source)]
        names = Counter(each.name for _, each in heard)
        found = [each if names[each.name] == 1 else _within(source, each) for source, each in heard]
        refuse_repeated_names("corpora", [each.name for each in found])
        return found

    def _heard(self, corpus: Source | None) -> list[CorpusHeard]:
        """The families, once for each group and coding of `corpus`. It serves those with none."""
        families = self.scenario.families
        if families and not self.scenario.by:
            built = households(families, self.period, partial(self._load, corpus, ""))
            names = dict.fromkeys(each.name for each in distributions_in(built))
            return [CorpusHeard(" + ".join(names), built)]
        found = []
        usual: dict[str, tuple[str, Distribution]] = {}  # each group under its first coding
        for key, (first, *_) in self._groups(corpus, {}).items():
            labels, name = self._labels(first), first.name
            variant_of, unchanged = usual.get(repr(labels), ("", first))
            variant = {k: v for k, v in first.choices.items() if v != unchanged.choices[k]}
            if self.scenario.follow_age:  # its first band's name would give that band's ages
                assert corpus
                name = group_name(labels) or _name_of(corpus)
                name = ", ".join([name, *(f"{k}={v}" for k, v in variant.items())])
            usual.setdefault(repr(labels), (name, first))
            built = households(families, self.period, partial(self._load, corpus, key))
            found.append(CorpusHeard(name, built, labels, variant_of, variant))
        return found

    def _load(
        self, corpus: Source | None, group: str, own: Source | None, coding: dict[str, Any]
    ) -> list[Distribution]:
        """A speaker's counts: from her `own` corpus, or else from one `group` of the scenario's."""
        groups = self._groups(own or corpus, coding, split=not own)
        if group and not own:
            if group not in groups:
                name = group_name(json.loads(group)[0])
                raise InputError(f"{name} has no speech with {coding}; leave it out with children")
            return groups[group]
        if len(groups) > 1:
            first = next(iter(groups.values()))[0]
            raise InputError(f"{first.source}: holds several groups' counts; a family needs one")
        return next(iter(groups.values()))

    def _groups(
        self, source: Source | None, coding: dict[str, Any], *, split: bool = True
    ) -> dict[str, list[Distribution]]:
        """Each group's counts under each coding: one for each band of ages, if age is followed."""
        scenario = self.scenario
        if source is None:
            raise InputError("this needs a corpus, since these learners have no usual one")
        by, coding = list(scenario.by if split else []), scenario.coding() | coding
        by += [f"age:{scenario.follow_age}"] if scenario.follow_age and split else []
        asked = {"by": by, "events": scenario.sampling in IN_ORDER}
        asked = {name: value for name, value in asked.items() if value}
        key = json.dumps(coding | source.model_dump(exclude_defaults=True) | asked, sort_keys=True)
        if key not in self.counts:
            self.counts[key] = self._read(source, coding, asked)
        if key not in self._grouped:
            groups = self._grouped.setdefault(key, {})
            for each in self.counts[key]:
                if scenario.follow_age and split and not each.ages:
                    raise InputError(f"{each.name}: has no ages to follow; select some with ages")
                # Format 1 stored no coder, and told its codings apart only by name.
                coded = each.choices if each.coder else each.name
                choices = coded if scenario.coding_choices else {}
                groups.setdefault(json.dumps([self._labels(each), choices]), []).append(each)
        return self._grouped[key]

    def _labels(self, counts: Distribution) -> dict[str, Any]:
        follows = self.scenario.follow_age
        return {k: v for k, v in counts.labels.items() if not (follows and k == AGE_BAND)}

    def _read(
        self, source: Source, coding: dict[str, Any], asked: dict[str, Any]
    ) -> list[Distribution]:
        built_in = str(source.source).strip().lower() in self.phenomenon.corpora
        if isinstance(self.counts, StoredCounts) and not built_in:
            self.counts.refuse_unless_named(source.source)
            self.counts.refuse_unless_named(source.child_table or coding.get("child_table"))
        return load(
            source,
            self.phenomenon,
            coding,
            code=self.scenario.code,
            every_coding=self.scenario.coding_choices,
            workers=self.scenario.workers,
            progress=self.progress,
            **asked,
        )
