"""What the coder is told, and what it hands back."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from childsim.corpus.coder import Span
from childsim.errors import InputError, unknown

REVIEW_FROM = 0.25  # the doubt at which a row is marked for review

Modifiers = Literal["adjectives", "standard", "compounds"]
Scheme = Literal["pearl-mis", "lwf"]


@dataclass(frozen=True)
class Choices:
    """The coding decisions on which reasonable people differ."""

    window: int = 5  # how many utterances back an antecedent may be
    modifiers: Modifiers = "standard"
    scheme: Scheme = "pearl-mis"

    def __post_init__(self) -> None:
        if self.window < 0:
            raise InputError(f"window {self.window}: give a number of utterances, 0 or more")
        if self.modifiers not in get_args(Modifiers):
            raise unknown("setting for modifiers", self.modifiers, get_args(Modifiers))
        if self.scheme not in get_args(Scheme):
            raise unknown("scheme", self.scheme, get_args(Scheme))


class Mention(NamedTuple):
    """One token of one, ones, it, he, she, they, him, her or them."""

    utterance: int  # index in the transcript
    position: int  # index among the utterance's words
    pronoun: str
    form: str  # none, small or whole
    negated: bool
    own_modifier: str  # "blue" in "the blue one"
    antecedent: str
    modifier: str  # the antecedent's
    type: str  # an event type, "uninformative" or "uncoded"
    reason: str
    doubt: float  # the chance that a person would give another type
    link: Span | None  # where the antecedent is

    @property
    def needs_review(self) -> bool:
        return self.doubt >= REVIEW_FROM


class CodedPronouns(NamedTuple):
    mentions: list[Mention]
    modified_nouns: int  # Pearl & Mis's m
    bare_nouns: int  # and their n
