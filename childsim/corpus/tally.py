"""What coding leaves behind: small enough to keep for a corpus of any size."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

from childsim.corpus.readers.transcript import UNKNOWN, Child, Problem

Recording = tuple[str, str]  # a file, and the part of it


class Group(NamedTuple):
    """One speaker in one recording: the finest unit that counts are broken down by."""

    file: str
    child: Child
    speaker: str
    role: str
    age_months: float | None
    part: str = ""

    @property
    def recording(self) -> Recording:
        return self.file, self.part


class Coded(NamedTuple):
    """All that the counts need to know about a word."""

    stratum: str
    type: str  # the coder's
    why_uncoded: str = ""
    needs_review: bool = False
    corrected: str = ""  # a person's type, even where it is the same
    audited: bool = False  # checked as part of the audit
    pool: int = 0  # the rows among which the audit draws it
    doubt: float = 0.0  # the mean of those rows

    @property
    def final(self) -> str:
        return self.corrected or self.type


class RecordedEvent(NamedTuple):
    """An event where it occurs in a transcript."""

    group: Group
    line: int
    type: str  # may be UNCODED
    text: str


class Read(NamedTuple):
    """A transcript that was read."""

    file: str
    child: str
    age_months: float | None
    utterances: int  # those counted
    fingerprint: str  # of its words, to notice one that is given twice
    corpus: str = UNKNOWN


@dataclass
class Row:
    """A row of the coding sheet."""

    group: Group | None  # None for a row that is kept only for what a person wrote in it
    cells: dict[str, str]


@dataclass
class Tally:
    utterances: Counter[Group] = field(default_factory=Counter)
    words: Counter[tuple[Group, Coded]] = field(default_factory=Counter)
    heard: Counter[Group] = field(default_factory=Counter)  # utterances, counted or not
    totals: Counter[str] = field(default_factory=Counter)  # of gaps, faults, ..., and the coder's
    coder_totals: dict[Recording, dict[str, int]] = field(default_factory=dict)
    children: set[Child] = field(default_factory=set)  # selected or not
    languages: Counter[str] = field(default_factory=Counter)  # of the counted utterances
    transcripts: list[Read] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)  # only where a sheet is wanted
    events: list[RecordedEvent] = field(default_factory=list)  # only where their order is wanted
    has_events: bool = False

    def add(self, other: "Tally") -> None:
        self.utterances.update(other.utterances)
        self.words.update(other.words)
        self.heard.update(other.heard)
        self.totals.update(other.totals)
        self.languages.update(other.languages)
        self.children |= other.children
        self.transcripts += other.transcripts
        self.problems += other.problems
        self.notes += [note for note in other.notes if note not in self.notes]
        self.rows += other.rows
        self.events += other.events
        self.coder_totals |= other.coder_totals

    def groups(self) -> set[Group]:
        """Those that are counted. A sheet made by hand has words, but no utterances."""
        return {*self.utterances, *(group for group, _ in self.words)}

    def rename(self, child_of: Callable[[Group], Child]) -> None:
        """Gives each group the child that it is now known to be of."""
        groups = self.groups() | self.heard.keys()
        new = {group: group._replace(child=child_of(group)) for group in groups}
        if all(old == group for old, group in new.items()):
            return
        self.utterances = Counter({new[group]: n for group, n in self.utterances.items()})
        self.heard = Counter({new[group]: n for group, n in self.heard.items()})
        self.words = Counter({(new[group], coded): n for (group, coded), n in self.words.items()})
        self.events = [event._replace(group=new[event.group]) for event in self.events]
        for row in self.rows:
            if row.group:
                row.group = new[row.group]
                row.cells["child"] = row.group.child.name

    def pooled(self) -> Counter[Coded]:
        words: Counter[Coded] = Counter()
        for (_, coded), count in self.words.items():
            words[coded] += count
        return words

    def recordings(self) -> Counter[Recording]:
        """The number of counted utterances in each."""
        sizes: Counter[Recording] = Counter()
        for group, count in self.utterances.items():
            sizes[group.recording] += count
        return sizes


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()
