"""What the coder is told, and what it hands back."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

UNCODED = "uncoded"


@dataclass(frozen=True)
class Choices:
    """The coding decisions on which reasonable people differ."""

    window: int = 3  # how many utterances back an antecedent may be
    modifiers: Literal["adjectives", "standard", "compounds"] = "standard"
    scheme: Literal["pearl-mis", "lwf"] = "pearl-mis"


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
    needs_review: bool


class Coding(NamedTuple):
    mentions: list[Mention]
    modified_nouns: int  # Pearl & Mis's m
    bare_nouns: int  # and their n
