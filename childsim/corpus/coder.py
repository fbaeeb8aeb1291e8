"""What a coder is: it finds the words that events hang on, and gives each a type."""

from collections.abc import Mapping, Sequence
from copy import copy
from numbers import Integral
from typing import Any, NamedTuple, Self

from childsim.corpus.utterance import Utterance
from childsim.errors import InputError, unknown
from childsim.learning.own_code import Findable
from childsim.tables import plain_name

UNCODED = "uncoded"  # the file lacks what is needed to give the word a type
UNINFORMATIVE = "uninformative"  # the word was looked at, and is no event
WHOLE_UTTERANCE = "utterance"  # the stratum of a row that stands for an uncoded utterance

Cells = Mapping[str, Any]  # a row of a coding sheet, by column


class CodedWord(NamedTuple):
    """One row of a coding sheet."""

    utterance: int  # index in the transcript
    position: int | None  # index among its words; None where the whole utterance is uncoded
    type: str  # an event type, UNINFORMATIVE or UNCODED
    reason: str = ""
    cells: Cells = {}  # under the coder's word_column and its own columns
    doubt: float = 0.0  # the chance, from 0 to 1, that a person would give another type
    needs_review: bool = False


class CodedTranscript(NamedTuple):
    words: list[CodedWord]
    totals: Mapping[str, int] = {}  # summed over transcripts, and handed to Coder.statistics
    lacked: frozenset[str] = frozenset()  # what it missed, as in NotInTranscript


class Coder(Findable):
    """Subclasses give `name`, `types` and `code`. The rest is optional."""

    name: str
    types: tuple[str, ...]  # reported in this order, even where none was found
    open_types: bool = False  # whether it may find types that are not listed
    language: str = ""  # such as "eng", where it codes only one
    word_column: str = "word"  # what the sheet and the messages call a coded word
    columns: tuple[str, ...] = ()  # its own, in the sheet
    rule: str = ""  # in a sentence, for a person who reviews the rows
    meanings: Mapping[str, str] = {}  # of the types, with any that only a person can give
    link_column: str = ""  # the one of `columns` with earlier words that the type depends on
    atypical_reasons: tuple[str, ...] = ()  # for UNCODED, where such words are unlike the coded
    choices: Mapping[str, Any] = {}  # decisions on which reasonable people differ, as now made
    alternatives: Mapping[str, tuple[Any, ...]] = {}  # the values that --coding-choices tries

    def code(self, utterances: Sequence[Utterance], counted: Sequence[bool]) -> CodedTranscript:
        """Codes the `counted` utterances of one transcript. The others are context."""
        raise NotImplementedError

    def wants_tree(self, utterance: Utterance) -> bool:
        """Whether spaCy, having tagged this utterance, should take the time to parse it too."""
        return False

    def stratum(self, cells: Cells) -> str:
        """Uncoded words are shared out among the types like the coded words of their stratum."""
        return "" if cells[self.word_column] else WHOLE_UTTERANCE

    def types_in(self, stratum: str) -> tuple[str, ...]:
        """The event types that the coding rules can give to a word of this stratum."""
        return self.types

    def correction_holds(self, cells: Cells, made_under: Mapping[str, Any]) -> bool:
        """Whether a person's type for this row still applies, given the choices it was made for."""
        return True

    def type_with_link(self, cells: Cells, link: str) -> tuple[str, str] | None:
        """The row's type, and why, if a person picks these words (or none) for `link_column`."""
        return None

    def check_row(self, cells: dict[str, str]) -> None:
        """For a row made by hand: makes the cells that `stratum` reads regular, or refuses them."""

    def type_named(self, text: str) -> str:
        """The type that a person means by `text`."""
        names = {plain_name(name): name for name in (*self.types, UNINFORMATIVE)}
        if plain_name(text) not in names and not self.open_types:
            raise unknown("event type", text, names.values())
        return names.get(plain_name(text), text)

    def statistics(self, totals: Mapping[str, int]) -> dict[str, float]:
        """Facts about the corpus that a learner may use, from its transcripts' totals."""
        return {}

    def summary(self, totals: Mapping[str, int], strata: Mapping[str, int]) -> dict[str, Any]:
        """Its own keys in `corpus count --json`. `strata` gives the number of rows in each."""
        return {}

    def describe(self, summary: Mapping[str, Any]) -> list[str]:
        """Its own lines under the table of counts."""
        return []

    def checked(self, choice: str, value: Any) -> Any:
        """The value of a choice as the coder takes it. Raises InputError for a wrong one."""
        for each in self.alternatives[choice]:
            if plain_name(str(each)) == plain_name(str(value)):
                return each
        raise unknown(f"setting for {choice}", str(value), map(str, self.alternatives[choice]))

    def choose(self, **given: Any) -> Self:
        """The same coder, with some choices made otherwise. None leaves a choice as it is."""
        given = {name: value for name, value in given.items() if value is not None}
        for name in given.keys() - self.choices.keys():
            has = f"its choices are {', '.join(self.choices)}" if self.choices else "it has none"
            raise InputError(f"the coder {self.name} has no choice called {name}; {has}")
        for name, value in given.items():
            if type(self.choices[name]) is int and not isinstance(value, Integral):
                if not str(value).removeprefix("-").isdecimal():
                    raise InputError(f"{name} {value}: give a whole number")
                given[name] = int(value)
        chosen = copy(self)
        chosen.choices = {**self.choices, **{k: self.checked(k, v) for k, v in given.items()}}
        return chosen
