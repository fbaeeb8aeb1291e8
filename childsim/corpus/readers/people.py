"""The participants of a transcript, and which of them are children."""

from collections.abc import Mapping
from typing import NamedTuple

from childsim.corpus.readers.transcript import UNKNOWN, Child, Transcript
from childsim.tables import plain_name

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
