"""A scenario's families: who speaks, how much, and from which counts at which age."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from pydantic import Field, field_validator, model_validator

from childsim.corpus.distribution import Distribution
from childsim.corpus.sources.source import Coding, Source
from childsim.engine.environment import Household, Voice
from childsim.errors import InputError
from childsim.learning.settings import as_probabilities

# From a speaker's own corpus, if any, and her coding, to her counts: several if they follow age.
Load = Callable[[Source | None, dict[str, Any]], Sequence[Distribution]]


class Period(Coding):
    from_age: float = Field(ge=0)
    corpus: Source | None = None


class Speaker(Coding):
    """What someone says: one corpus, its age bands in turn, or a schedule."""

    corpus: Source | None = None
    age_bands: list[str] = []
    schedule: list[Period] = []

    @model_validator(mode="after")
    def _in_order(self) -> "Speaker":
        ages = [period.from_age for period in self.schedule]
        if ages != sorted(set(ages)):
            raise ValueError("a schedule's from_age must rise")
        if ages and self.age_bands:
            raise ValueError("give age_bands or a schedule, not both")
        return self


class CaregiverTable(Speaker):
    name: str | None = None
    share: float | None = None  # of the family's talk; equal if none is given


class Family(Speaker):
    name: str | None = None
    share: float | None = None  # of the infants; equal if none is given
    talk: float = Field(1, ge=0, le=1000)
    caregivers: list[CaregiverTable] = [CaregiverTable()]

    @field_validator("caregivers")
    @classmethod
    def _someone(cls, caregivers: list[CaregiverTable]) -> list[CaregiverTable]:
        if not caregivers:
            raise ValueError("this family's infants would have no caregiver")
        return caregivers


def households(
    families: Sequence[Family], period: tuple[float, float], load: Load
) -> tuple[Household, ...]:
    found, families = [], families or [Family()]
    named = _shares(families, "family", "the families' shares")
    for family, (name, share) in zip(families, named.items(), strict=True):
        shares = _shares(family.caregivers, "caregiver", f"the caregivers' shares in {name}")
        voices = [
            Voice(who, shares[who], tuple(_schedule(family, caregiver, period, load)))
            for caregiver, who in zip(family.caregivers, shares, strict=True)
        ]
        found.append(Household(name, share, family.talk, tuple(voices)))
    return tuple(found)


def _schedule(
    family: Family, caregiver: CaregiverTable, period: tuple[float, float], load: Load
) -> Iterator[tuple[float, Distribution]]:
    """Whatever a period or a caregiver doesn't say comes from her family, then the scenario."""
    own = caregiver if caregiver.schedule or caregiver.age_bands or caregiver.corpus else family
    first, last = period
    parts = own.schedule or _squeezed(own.age_bands, first, last) or [Period(from_age=first)]
    if parts[0].from_age != first or parts[-1].from_age >= last:
        raise InputError(f"a schedule's from_age must start at {first:g}, and stay below {last:g}")
    for part, end in zip(parts, [*(each.from_age for each in parts[1:]), last], strict=True):
        source = part.corpus or caregiver.corpus or family.corpus
        bands = load(source, family.coding() | caregiver.coding() | part.coding())
        yield from _at_their_ages(bands, part.from_age, end)


def _at_their_ages(
    bands: Sequence[Distribution], first: float, last: float
) -> Iterator[tuple[float, Distribution]]:
    """Each age gets the band whose recordings are nearest to it."""
    spans = [each.ages or (first, last) for each in bands]
    changes = [(earlier[1] + later[0]) / 2 for earlier, later in pairwise(spans)]
    for band, (start, end) in zip(bands, pairwise([first, *changes, last]), strict=True):
        if max(start, first) < min(end, last):
            yield max(start, first), band


def _squeezed(bands: list[str], first: float, last: float) -> list[Period]:
    """A corpus's age bands in turn, squeezed or stretched in proportion to fill the period."""
    widths = []
    for band in bands:
        ends = re.fullmatch(r"\s*(\d+)\s*[-–]\s*(\d+)\s*", band)
        if not ends or float(ends[1]) > float(ends[2]):
            raise InputError(f"age_bands: write each in whole months, as in '18-24', not {band!r}")
        widths.append(float(ends[2]) + 1 - float(ends[1]))  # the last month counts whole
    return [
        Period(from_age=first + (last - first) * sum(widths[:number]) / sum(widths), ages=band)
        for number, band in enumerate(bands)
    ]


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
