"""Whose speech is counted: by role, by child, by the child's age and by language."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from childsim.corpus.readers.children import (
    OWN_COLUMNS,
    ChildTable,
    PathPattern,
    column_named,
    facts_of,
    same_name,
    with_facts,
    with_id,
)
from childsim.corpus.readers.english_forms import english_share
from childsim.corpus.readers.transcript import FOREIGN, UNKNOWN, Child, Transcript, language_code
from childsim.errors import InputError, unknown
from childsim.tables import plain_name

# Matches the end of a role, so that Older_Brother and Target_Child are children too.
_NO_CAREGIVER = re.compile(
    r"(^|_)(step|half|grand)?(child|children|boy|girl|teenager|brother|sister|sibling|cousin|"
    r"playmate|baby|infant|toddler|twin|classmate|pupil|peer|son|daughter|nephew|niece|"
    r"toy|play_?role|non_human|animal|media|environment|lena|text|unknown)_?\d*$"
)


@dataclass(frozen=True)
class Selection:
    speakers: frozenset[str] = frozenset()  # roles or codes; none for all caregivers
    ages: tuple[int, int] | None = None  # completed months, both ends included
    children: tuple[tuple[str, str], ...] = ()  # columns and their wanted values; none for all
    child_table: ChildTable | None = None
    path_pattern: PathPattern | None = None

    @classmethod
    def parse(
        cls,
        speakers: Iterable[str] | str | None,
        ages: str | tuple[int, int] | None,
        children: Iterable[str] | str | None = None,
        child_table: str | PathLike[str] | None = None,
        path_pattern: str | None = None,
    ) -> "Selection":
        terms = [term.rpartition("=") for term in _listed(children)]
        selection = cls(
            frozenset(map(plain_name, _listed(speakers))),
            None if ages is None else _months(ages),
            tuple((column_named(column or "child"), value.strip()) for column, _, value in terms),
            None if child_table is None else ChildTable.read(Path(child_table)),
            None if path_pattern is None else PathPattern.parse(path_pattern),
        )
        for column, _ in selection.children:
            if column not in (known := (*OWN_COLUMNS, *selection.columns)):
                raise unknown("column of children", column, known)
        return selection

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that the user's pattern and table add."""
        sources = [each for each in (self.path_pattern, self.child_table) if each]
        given = [name for each in sources for name in each.columns]
        return tuple(name for name in dict.fromkeys(given) if name not in OWN_COLUMNS)

    def describe(self, transcript: Transcript) -> None:
        """Adds what the pattern, and then the table, say about the transcript's child."""
        child = with_facts(transcript.child, dict.fromkeys(self.columns, UNKNOWN))
        if self.path_pattern:
            if (facts := self.path_pattern.facts(transcript.file)) is None:
                transcript.report(None, "its path doesn't fit the path pattern")
            child = with_facts(child, facts or {})
        if self.child_table:
            if (facts := self.child_table.facts(transcript.file, child)) is None:
                lacks = "this file" if self.child_table.by_file else f"{child.corpus}/{child.name}"
                transcript.report(None, f"the table of children has no row for {lacks}")
            child = with_facts(child, facts or {})
        transcript.child = child

    def has_child(self, child: Child) -> bool:
        """Of the values wanted in one column, any will do."""
        fitting = {column for column, value in self.children if _fits(child, column, value)}
        return all(column in fitting for column, _ in self.children)

    def refuse_absent_children(self, found: Iterable[Child]) -> None:
        """A misspelled name would otherwise leave its child out without a word."""
        children = set(found)
        for column, value in self.children:
            if children and not any(_fits(child, column, value) for child in children):
                known = sorted({facts_of(child).get(column, UNKNOWN) for child in children})
                raise unknown(column, value, known[:100])
        if children and not any(map(self.has_child, children)):
            wanted = " and ".join(f"{column}={value}" for column, value in self.children)
            raise InputError(f"no child has {wanted}")

    def has_speaker(self, code: str, role: str, maybe_children: Container[str] = ()) -> bool:
        if self.speakers:
            return bool(self.speakers & {plain_name(code), plain_name(role)})
        is_child = code == "CHI" or code in maybe_children
        return not (is_child or _NO_CAREGIVER.search(plain_name(role)))

    def has_age(self, months: float | None) -> bool:
        if self.ages is None:
            return True
        return months is not None and self.ages[0] <= months < self.ages[1] + 1


def _listed(names: Iterable[str] | str | None) -> list[str]:
    text = names if isinstance(names, str) else ",".join(map(str, names or ()))
    return list(filter(None, map(str.strip, text.split(","))))


def _months(ages: str | tuple[int, int]) -> tuple[int, int]:
    typed = "-".join(map(str, ages)) if isinstance(ages, tuple | list) else str(ages)
    match = re.fullmatch(r"\s*(\d{1,4})\s*(?:[-–]\s*(\d{1,4})\s*)?", typed)
    if not match or int(match[1]) > int(match[2] or match[1]):
        raise InputError(f"ages {ages!r}: give whole months, the lower first, such as 14-18")
    return int(match[1]), int(match[2] or match[1])


def _fits(child: Child, column: str, value: str) -> bool:
    own = [facts_of(child).get(column, UNKNOWN)]
    own += [f"{child.corpus}/{child.name}", with_id(child)] if column == "child" else []
    return same_name(value) in map(same_name, own)


def keep_language(transcript: Transcript, language: str) -> str:
    """Makes speech in other languages mere context. Says why, if that leaves none."""
    wanted, utterances = language_code(language), transcript.utterances
    if not wanted or not utterances:
        return ""
    # Where the file names no language, its words can tell only that it is not English.
    unnamed_fits = not transcript.language and not (wanted == "eng" and seems_foreign(transcript))
    kept = (wanted, "") if unnamed_fits else (wanted,)
    others = [index for index, each in enumerate(utterances) if each.language not in kept]
    transcript.context_only |= dict.fromkeys(others, FOREIGN)
    if len(others) < len(utterances):
        return ""
    own = utterances[0].language
    why = f"its language is {own}" if own else "it has hardly any of the commonest English words"
    name = "English" if wanted == "eng" else wanted
    return f"not {name}, and the coder takes only {name} speech: {why}"


def seems_foreign(transcript: Transcript) -> bool:
    spoken = (token.text for utterance in transcript.utterances for token in utterance.tokens)
    # A short text has to lack the common words altogether.
    return (share := english_share(spoken, at_least=8)) is not None and share < 0.04
