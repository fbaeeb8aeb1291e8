"""What coding leaves behind: small enough to keep for a corpus of any size."""

from collections import Counter
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

from childsim.corpus.readers.transcript import Problem

ONE = ("one", "ones")


class Group(NamedTuple):
    """One speaker in one transcript: the finest unit that counts are broken down by."""

    file: str
    child: str
    speaker: str
    role: str
    age_months: float | None


class Coded(NamedTuple):
    """All that the counts need to know about a pronoun."""

    is_one: bool
    form: str
    type: str  # the coder's
    why_uncoded: str = ""
    needs_review: bool = False
    corrected: str = ""  # a person's type, even where it is the same
    audited: bool = False  # drawn for the audit


class Read(NamedTuple):
    """A transcript that was read."""

    file: str
    child: str
    age_months: float | None
    utterances: int  # those counted
    fingerprint: str  # of its words, to notice one that is given twice


@dataclass
class Row:
    """A row of the coding sheet."""

    group: Group | None  # None for a row that is kept only for what a person wrote in it
    cells: dict[str, str]


@dataclass
class Tally:
    utterances: Counter[Group] = field(default_factory=Counter)
    pronouns: Counter[tuple[Group, Coded]] = field(default_factory=Counter)
    heard: Counter[Group] = field(default_factory=Counter)  # English utterances, counted or not
    totals: Counter[str] = field(default_factory=Counter)  # of nouns, gaps, untagged speech, ...
    transcripts: list[Read] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)  # only where a sheet is wanted

    def add(self, other: "Tally") -> None:
        self.utterances.update(other.utterances)
        self.pronouns.update(other.pronouns)
        self.heard.update(other.heard)
        self.totals.update(other.totals)
        self.transcripts += other.transcripts
        self.problems += other.problems
        self.notes += [note for note in other.notes if note not in self.notes]
        self.rows += other.rows


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()
