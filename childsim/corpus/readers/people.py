"""The participants of a transcript, and their ages."""

import re
from pathlib import PurePath
from typing import NamedTuple

from childsim.corpus.readers.transcript import UNKNOWN, Child, Transcript
from childsim.tables import MISSING, number

_OLDEST = 9999  # in days or months, so that 486.875 can only be a decimal


class Person(NamedTuple):
    role: str
    name: str = ""
    age_months: float | None = None


def age_in(cell: str) -> float | None:
    """None where it is missing, and a ValueError where it is no age."""
    missing = cell in MISSING or cell.lower() in ("na", "nan", "none", "null")
    return None if missing else number(cell, most=_OLDEST)


def in_months(age: re.Match[str] | None) -> float | None:
    """From a match of years, months and days."""
    if age is None:
        return None
    years, months, days = map(int, age.groups("0"))
    return round(12 * years + months + days / 30, 2)


def transcript_of(file: str, people: dict[str, Person], language: str) -> Transcript:
    """An empty transcript of the target child, who needn't have the code CHI."""
    targets = [code for code, person in people.items() if person.role.lower() == "target_child"]
    child = people.get("CHI" if "CHI" in targets or not targets else targets[0], Person(UNKNOWN))
    # CHILDES keeps each child's transcripts in a folder, and often names the child only there.
    name = child.name or PurePath(file).parent.name or UNKNOWN
    return Transcript(file, Child(name=name), child.age_months, language)
