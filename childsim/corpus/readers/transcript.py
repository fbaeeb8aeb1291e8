"""What every reader hands back."""

from dataclasses import dataclass, field
from typing import NamedTuple

from childsim.corpus.utterance import Utterance

UNKNOWN = "Unknown"  # anything about a speaker or a child that the file doesn't say
FOREIGN, REPEATED = "foreign_utterances", "repeated"  # why an utterance is only context
EXCLUDED = "excluded_utterances"


class Problem(NamedTuple):
    file: str
    line: int | None  # None where it concerns the whole file
    message: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.message}"


class Child(NamedTuple):
    """The target child of a recording. A child is a name within a corpus."""

    corpus: str = UNKNOWN
    name: str = UNKNOWN
    sex: str = UNKNOWN
    group: str = UNKNOWN
    social_class: str = UNKNOWN
    columns: tuple[tuple[str, str], ...] = ()  # the user's own, each with its value


@dataclass
class Transcript:
    """One recording."""

    file: str
    child: Child = field(default_factory=Child)
    age_months: float | None = None
    language: str = ""  # of most of its speech; "" where the file doesn't say
    part: str = ""  # tells apart the transcripts of one file
    utterances: list[Utterance] = field(default_factory=list)
    context_only: dict[int, str] = field(default_factory=dict)  # by index
    # Speakers who are or may be children although their role doesn't say so, by code.
    maybe_children: frozenset[str] = frozenset()
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def report(self, line: int | None, message: str) -> None:
        self.problems.append(Problem(self.file, line, message))


def is_english(language: str) -> bool:
    return language.lower().partition("-")[0] in ("eng", "en", "english")
