"""An event is an utterance with a scene. It holds only what an infant can observe."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

from childsim.learning.phenomenon import UNINFORMATIVE

NOUNS = ("bottle", "ball", "cup", "block", "hat", "car")
COLOURS = ("red", "purple", "blue", "green", "yellow")
WORDINGS = 4  # ways to say each event
MENTIONS = ("Look, {}!", "Here is {}.", "Jack wants {}.", "Lily has {}.")
# The sentence with the pronoun: the ways to open it, and its end.
SENTENCES = {
    "small": (("Do you see", "Can you find", "Does Lily have", "Is there"), "another one?"),
    "negated": (
        ("I don't see", "There isn't", "Lily doesn't have", "Jack can't find"),
        "another one.",
    ),
    "one": (("Do you want",), "one?"),
    "it": (("Do you like", "Do you want", "Can you reach", "Do you see"), "it?"),
    "unparsable": (("You must be need", "You is want", "He do has", "We be get"), "one."),
}


class Thing(NamedTuple):
    noun: str
    colour: str


@dataclass(frozen=True)
class Event:
    """'Look, a red bottle! Do you see another one?', with a red and a purple bottle in view."""

    pronoun: str  # "one" or "it"
    form: str  # "small" (another one), "whole" (it; I want one) or "unparsable"
    noun: str  # the candidate antecedent's
    modifier: str | None  # the property that the antecedent mentions, if any
    negated: bool
    scene: tuple[Thing, ...]  # what the pronoun could refer to
    wording: int = 0

    @cached_property
    def noun_in_view(self) -> bool:
        return any(thing.noun == self.noun for thing in self.scene)

    @cached_property
    def property_in_view(self) -> bool:
        return (self.noun, self.modifier) in self.scene

    @cached_property
    def utterance(self) -> str:
        phrase = f"a {self.modifier} {self.noun}" if self.modifier else f"a {self.noun}"
        form = self.pronoun if self.form == "whole" else self.form
        openings, end = SENTENCES["negated" if self.negated else form]
        mention = MENTIONS[self.wording % len(MENTIONS)].format(phrase)
        return f"{mention} {openings[self.wording % len(openings)]} {end}"


class Reading(NamedTuple):
    """A competing antecedent, with the learner's confidence in it given the event."""

    category: str  # NP, N′ or N⁰
    with_property: bool
    weight: float


def classify(event: Event) -> str:
    """The type of an event, as the infant works it out."""
    if event.form == "whole":
        fits = event.property_in_view and not event.negated
        return "indir_unamb" if fits else UNINFORMATIVE
    if event.form == "unparsable":
        return "ungrammatical"
    if event.modifier is None:
        return "dir_syn_amb"
    if event.property_in_view:
        return UNINFORMATIVE if event.negated else "dir_ref_syn_amb"
    if event.negated:
        return "dir_unamb" if event.noun_in_view else "unknown_property"
    return "different_property" if event.noun_in_view else UNINFORMATIVE


def misperceive(event: Event) -> Event:
    """The same words, with the scene mistaken in the one way that matters."""
    if event.modifier is None:
        return event
    scene = tuple(thing for thing in event.scene if thing.noun != event.noun)
    if event.property_in_view or not event.noun_in_view:
        scene += (Thing(event.noun, _next(COLOURS, event.modifier)),)
    elif not event.negated:
        scene += (Thing(event.noun, event.modifier),)
    return replace(event, scene=scene)


def repertoire() -> list[Event]:
    """Everything that a caregiver may say and show: equally many events of each type."""
    events = []
    for noun, colour, wording in product(NOUNS, COLOURS, range(WORDINGS)):
        same, other = Thing(noun, colour), Thing(noun, _next(COLOURS, colour))
        toy = Thing(_next(NOUNS, noun), colour)
        beside = [(other,), (), (other, toy), (other,)][wording]
        events += [
            Event("one", "small", noun, colour, True, (other, *beside[1:]), wording),
            Event("one", "small", noun, colour, False, (same, *beside), wording),
            Event("one", "small", noun, None, False, (same, *beside), wording),
            Event("it" if wording else "one", "whole", noun, colour, False, (same,), wording),
            Event("one", "small", noun, colour, False, (other, *beside[1:]), wording),
            Event("one", "small", noun, colour, True, (toy, *beside[1:])[: wording % 2], wording),
            Event("one", "unparsable", noun, None, False, (same, *beside), wording),
        ]
    return events


def _next(words: tuple[str, ...], word: str) -> str:
    return words[(words.index(word) + 1) % len(words)]
