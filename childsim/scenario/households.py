"""Builds a scenario's families, reading each corpus once."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from childsim.corpus import sources
from childsim.corpus.distribution import Distribution
from childsim.corpus.sources import Source
from childsim.engine.environment import Household, Voice
from childsim.errors import InputError
from childsim.learning.phenomenon import Phenomenon, as_probabilities
from childsim.scenario.scenario import FIRST_AGE, LAST_AGE, Caregiver, Family, Period, Scenario
from childsim.scenario.stored_counts import StoredCounts

Progress = Callable[[float], None]  # is told the share of the work done so far
Shelf = dict[str, list[Distribution]]  # every corpus that a run read, by what asked for it


class Households:
    def __init__(
        self, scenario: Scenario, phenomenon: Phenomenon, shelf: Shelf, progress: Progress | None
    ) -> None:
        self.progress = progress
        self.scenario, self.phenomenon, self.shelf = scenario, phenomenon, shelf
        self.families = scenario.families or [Family()]
        self.shares = _shares(self.families, "family", "the families' shares")

    def variants(self, corpus: Source | None) -> dict[str, tuple[Household, ...]]:
        """By name: the families, with `corpus` for those who have none, under each coding asked."""
        if not self.scenario.coding_choices:
            households = self._build(corpus)
            heard = {each.name: 0 for h in households for v in h.voices for _, each in v.schedule}
            return {" + ".join(heard): households}
        if self.scenario.families:
            raise InputError("coding_choices compares codings of one corpus; leave families out")
        return {
            each.name: (
                Household("family 1", 1, 1, (Voice("caregiver 1", 1, ((FIRST_AGE, each),)),)),
            )
            for each in self._load(corpus, self.scenario.coding())
        }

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
        self, corpus: Source | None, family: Family, caregiver: Caregiver
    ) -> Iterable[tuple[float, Distribution]]:
        """Whatever a period or a caregiver doesn't say comes from her family, then the scenario."""
        own = caregiver if caregiver.schedule or caregiver.age_bands or caregiver.corpus else family
        for period in own.schedule or _bands(own.age_bands) or [Period(from_age=FIRST_AGE)]:
            source = period.corpus or caregiver.corpus or family.corpus or corpus
            coding = self.scenario.coding() | family.coding() | caregiver.coding() | period.coding()
            yield period.from_age, self._load(source, coding)[0]

    def _load(self, source: Source | None, coding: dict[str, Any]) -> list[Distribution]:
        if source is None:
            raise InputError(
                "this needs a corpus: a phenomenon of your own has no usual one, and nor has "
                "a mix of both papers' learners"
            )
        key = json.dumps(coding | source.model_dump(exclude_defaults=True), sort_keys=True)
        if key not in self.shelf:
            if isinstance(self.shelf, StoredCounts):
                self.shelf.refuse_unless_named(source.source)
            self.shelf[key] = sources.load(
                source,
                self.phenomenon,
                coding,
                every_coding=self.scenario.coding_choices,
                workers=self.scenario.workers,
                progress=self.progress,
            )
        return self.shelf[key]


def _shares(parts: Sequence[Family | Caregiver], noun: str, what: str) -> dict[str, float]:
    names = [part.name or f"{noun} {number}" for number, part in enumerate(parts, start=1)]
    if len(set(names)) < len(names):
        raise InputError(f"{what}: two have the same name")
    given = [part.share for part in parts if part.share is not None]
    if given and len(given) < len(parts):
        raise InputError(f"{what}: give each a share, or none for equal shares")
    return as_probabilities(
        dict(zip(names, given or [1 / len(parts)] * len(parts), strict=True)), what
    )


def _bands(bands: list[str]) -> list[Period]:
    """A corpus's age bands in turn, squeezed or stretched in proportion to fill 14 to 18 months."""
    widths = []
    for band in bands:
        ends = re.fullmatch(r"\s*(\d+)\s*[-–]\s*(\d+)\s*", band)
        if not ends or float(ends[1]) > float(ends[2]):
            raise InputError(f"age_bands: write each in whole months, as in '18-24', not {band!r}")
        widths.append(float(ends[2]) + 1 - float(ends[1]))  # the last month counts whole
    months = LAST_AGE - FIRST_AGE
    return [
        Period(from_age=FIRST_AGE + months * sum(widths[:number]) / sum(widths), ages=band)
        for number, band in enumerate(bands)
    ]
