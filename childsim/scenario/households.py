"""Builds a scenario's families, reading each corpus once."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from childsim.corpus import sources
from childsim.corpus.distribution import Distribution
from childsim.corpus.sources import Source
from childsim.engine.environment import Household, Voice, distributions_in
from childsim.errors import InputError
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.rule import Rule
from childsim.learning.settings import as_probabilities
from childsim.scenario.scenario import CaregiverTable, Family, Period, Scenario, refuse_twins
from childsim.scenario.stored_counts import StoredCounts

Progress = Callable[[float], None]  # is told the share of the work done so far
CountsRead = dict[str, list[Distribution]]  # every corpus that a run read, by what asked for it


class Heard(NamedTuple):
    """What one population hears. Its name is the results' `corpus`."""

    name: str
    households: tuple[Household, ...]
    variant_of: str = ""
    variant: Mapping[str, Any] = {}

    @property
    def distributions(self) -> list[Distribution]:
        return distributions_in(self.households)


class Corpora:
    def __init__(
        self,
        scenario: Scenario,
        phenomenon: Phenomenon,
        counts: CountsRead,
        progress: Progress | None,
    ) -> None:
        self.scenario, self.phenomenon = scenario, phenomenon
        self.counts, self.progress, self.period = counts, progress, phenomenon.ages
        self.families = scenario.families or [Family()]
        self.shares = _shares(self.families, "family", "the families' shares")

    def heard_by(self, rules: Sequence[Rule]) -> list[Heard]:
        """The scenario's corpora, or where it names none, the rules' own."""
        if self.scenario.corpus:
            return self._named
        usual, *others = {rule.corpus or next(iter(self.phenomenon.corpora), "") for rule in rules}
        return self._variants(Source(source=usual) if usual and not others else None)

    @cached_property
    def _named(self) -> list[Heard]:
        found = [
            heard for each in _told_apart(self.scenario.corpus) for heard in self._variants(each)
        ]
        refuse_twins("corpora", [each.name for each in found])
        return found

    def _variants(self, corpus: Source | None) -> list[Heard]:
        """The families, with `corpus` for those who have none, under each coding asked for."""
        if not self.scenario.coding_choices:
            households = self._build(corpus)
            names = dict.fromkeys(each.name for each in distributions_in(households))
            return [Heard(" + ".join(names), households)]
        if self.scenario.families:
            raise InputError("coding_choices compares codings of one corpus; leave families out")
        usual, *_ = codings = self._load(corpus, self.scenario.coding())
        found = []
        for each in codings:
            voice = Voice("caregiver 1", 1, ((self.period[0], each),))
            changed = {k: v for k, v in each.choices.items() if v != usual.choices[k]}
            variant_of = "" if each is usual else usual.name
            found.append(
                Heard(each.name, (Household("family 1", 1, 1, (voice,)),), variant_of, changed)
            )
        return found

    def _build(self, corpus: Source | None) -> tuple[Household, ...]:
        households = []
        for family, (name, share) in zip(self.families, self.shares.items(), strict=True):
            shares = _shares(family.caregivers, "caregiver", f"the caregivers' shares in {name}")
            voices = [
                Voice(*named, tuple(self._schedule(corpus, family, caregiver)))
                for caregiver, named in zip(family.caregivers, shares.items(), strict=True)
            ]
            households.append(Household(name, share, family.talk, tuple(voices)))
        return tuple(households)

    def _schedule(
        self, corpus: Source | None, family: Family, caregiver: CaregiverTable
    ) -> Iterable[tuple[float, Distribution]]:
        """Whatever a period or a caregiver doesn't say comes from her family, then the scenario."""
        own = caregiver if caregiver.schedule or caregiver.age_bands or caregiver.corpus else family
        first, last = self.period
        periods = own.schedule or _bands(own.age_bands, first, last) or [Period(from_age=first)]
        if periods[0].from_age != first or periods[-1].from_age >= last:
            raise InputError(
                f"a schedule's from_age must start at {first:g}, and stay below {last:g}"
            )
        for period in periods:
            source = period.corpus or caregiver.corpus or family.corpus or corpus
            coding = self.scenario.coding() | family.coding() | caregiver.coding() | period.coding()
            yield period.from_age, self._load(source, coding)[0]

    def _load(self, source: Source | None, coding: dict[str, Any]) -> list[Distribution]:
        if source is None:
            raise InputError(
                "this needs a corpus, since these learners have no usual one; name it with --corpus"
            )
        key = json.dumps(coding | source.model_dump(exclude_defaults=True), sort_keys=True)
        if key not in self.counts:
            built_in = str(source.source).strip().lower() in self.phenomenon.corpora
            if isinstance(self.counts, StoredCounts) and not built_in:
                self.counts.refuse_unless_named(source.source)
                self.counts.refuse_unless_named(source.child_table or coding.get("child_table"))
            self.counts[key] = sources.load(
                source,
                self.phenomenon,
                coding,
                code=self.scenario.code,
                every_coding=self.scenario.coding_choices,
                workers=self.scenario.workers,
                progress=self.progress,
            )
        if self.scenario.coding_choices or len(self.counts[key]) == 1:
            return self.counts[key]
        raise InputError(f"{source.source}: holds several groups' counts; a family needs one")


def _shares(parts: Sequence[Family | CaregiverTable], noun: str, what: str) -> dict[str, float]:
    names = [part.name or f"{noun} {number}" for number, part in enumerate(parts, start=1)]
    if len(set(names)) < len(names):
        raise InputError(f"{what}: two have the same name")
    given = [part.share for part in parts if part.share is not None]
    if given and len(given) < len(parts):
        raise InputError(f"{what}: give each a share, or none for equal shares")
    return as_probabilities(
        dict(zip(names, given or [1 / len(parts)] * len(parts), strict=True)), what
    )


def _bands(bands: list[str], first: float, last: float) -> list[Period]:
    """A corpus's age bands in turn, squeezed or stretched in proportion to fill the period."""
    widths = []
    for band in bands:
        ends = re.fullmatch(r"\s*(\d+)\s*[-–]\s*(\d+)\s*", band)
        if not ends or float(ends[1]) > float(ends[2]):
            raise InputError(f"age_bands: write each in whole months, as in '18-24', not {band!r}")
        widths.append(float(ends[2]) + 1 - float(ends[1]))  # the last month counts whole
    months = last - first
    return [
        Period(from_age=first + months * sum(widths[:number]) / sum(widths), ages=band)
        for number, band in enumerate(bands)
    ]


def _told_apart(corpora: list[Source]) -> list[Source]:
    """A corpus goes by its file's name, or by its whole path where two share one."""
    stems = [Path(each.source or "").stem for each in corpora]
    return [
        each.model_copy(update={"name": each.name or each.source})
        if stems.count(stem) > 1
        else each
        for each, stem in zip(corpora, stems, strict=True)
    ]
