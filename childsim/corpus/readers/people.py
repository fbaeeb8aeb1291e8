"""The participants of a transcript, and their ages."""

import re
from collections.abc import Mapping
from math import floor
from typing import NamedTuple

from childsim.corpus.readers.transcript import UNKNOWN, Child, Transcript
from childsim.tables import MISSING, number, plain_name

DAYS_PER_MONTH = 365.2425 / 12  # as childesr converts them
_OLDEST = 9999  # in days or months, so that 486.875 can only be a decimal
_ADULT_MONTHS, _YOUNGEST_PARENT_MONTHS = 18 * 12, 13 * 12
_PARENTS = ("mother", "father", "grandmother", "grandfather")
_VAGUE_ROLES = ("participant", "speaker", "subject", "unidentified", "uncertain", "other")
_NO_NAMES = ("chi", "child", "target_child", "target", "unknown", "unnamed", "xxx")


class Person(NamedTuple):
    role: str
    name: str = ""
    age_months: float | None = None
    sex: str = ""
    group: str = ""
    social_class: str = ""


def age_in(cell: str) -> float | None:
    """None where it is missing, and a ValueError where it is no age."""
    missing = cell in MISSING or cell.lower() in ("na", "nan", "none", "null")
    return None if missing else number(cell, most=_OLDEST)


def in_months(age: re.Match[str] | None) -> float | None:
    """From a match of years, months and days. The 30th day doesn't complete a month."""
    if age is None:
        return None
    years, months, days = map(int, age.groups("0"))
    return round(12 * years + months + min(days / 30, 0.99), 2)


def rounded(months: float) -> float:
    """To two places, but not up into the next month unless that is under an hour away."""
    return min(round(months, 2), floor(months + 0.001) + 0.99)


def child_of(corpus: str, person: Person) -> Child:
    name = "" if plain_name(person.name) in _NO_NAMES else person.name
    corpus = "" if corpus == "change_corpus_later" else corpus  # what CLAN puts in a new file
    given = (corpus, name, person.sex.lower(), person.group, person.social_class)
    return Child(*(value or UNKNOWN for value in given))  # type: ignore[arg-type]


def transcript_of(file: str, corpus: str, people: dict[str, Person], language: str) -> Transcript:
    """An empty transcript of the target child, who needn't have the code CHI."""
    targets = [code for code, each in people.items() if plain_name(each.role) == "target_child"]
    child = people.get("CHI" if "CHI" in targets or not targets else targets[0], Person(UNKNOWN))
    transcript = Transcript(file, child_of(corpus, child), child.age_months, language)
    transcript.maybe_children = maybe_children(people, child.age_months)
    return transcript


def maybe_children(people: Mapping[str, Person], target_age: float | None) -> frozenset[str]:
    """Speakers of a child's age; and, where nobody is marked as the child, any of vague role."""
    roles = {code: plain_name(person.role) for code, person in people.items()}
    has_child = target_age or "CHI" in people or {"target_child", "child"} & set(roles.values())

    def may_be_child(role: str, age: float | None) -> bool:
        if not age:
            return not has_child and role in _VAGUE_ROLES
        if role in _PARENTS:  # some corpora repeat the child's age on every line
            return age < _YOUNGEST_PARENT_MONTHS and age != target_age
        return age < _ADULT_MONTHS

    return frozenset(code for code in people if may_be_child(roles[code], people[code].age_months))
