"""What every reader hands back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from childsim.corpus.readers.main_tier import is_speech
from childsim.corpus.utterance import Utterance

UNKNOWN = "Unknown"  # anything about a speaker or a child that the file doesn't say
FOREIGN, REPEATED = "foreign_utterances", "repeated"  # why an utterance is only context
EXCLUDED = "excluded_utterances"  # by the code [+ exc]
MAX_UTTERANCE_CHARACTERS = 10_000
TOO_LONG = f"utterance left out: it has over {MAX_UTTERANCE_CHARACTERS:,} characters"
MISALIGNED = "the words and their tags don't line up; tags left out"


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
    child_id: str = ""  # childes-db's, which tells namesakes apart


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
    next_link: str = "starts"  # that of the next utterance to be added

    def report(self, line: int | None, message: str) -> None:
        self.problems.append(Problem(self.file, line, message))

    def leave_out(self, line: int, message: str) -> None:
        self.report(line, message)
        self.next_link = "gap"

    def add(self, utterance: Utterance, said: Sequence[str], only_context: str = "") -> None:
        """Keeps a line if it holds speech. `said` is in CHAT's spelling, where www is a gap."""
        untranscribed = "www" in said or "www." in said
        link = "gap" if untranscribed and said[0] == "www" else self.next_link
        tokens = utterance.tokens
        if (tokens and tokens[0].text != ",") or any(map(is_speech, said)):
            if only_context:
                self.context_only[len(self.utterances)] = only_context
            if link == "continues":
                utterance.previous = previous = self.utterances[-1]
                utterance.number_before = previous.number_before + 1
            utterance.link, self.next_link = link, "continues"
            self.utterances.append(utterance)
        if untranscribed:
            self.next_link = "gap"


def language_code(languages: str) -> str:
    """The first of a list, such as "eng, spa". Every name for English gives "eng"."""
    first = "".join(languages.lower().replace(",", " ").replace(";", " ").split()[:1])
    return "eng" if first.replace("_", "-").partition("-")[0] in ("eng", "en", "english") else first
