"""Finds each pronoun's antecedent (rule 4), working forwards through a transcript."""

from collections.abc import Sequence
from typing import NamedTuple

from childsim.corpus.english import lexicon
from childsim.corpus.english.classes import ARTICLES, PREPOSITIONS, VERBS, Classes
from childsim.corpus.english.phrases import Phrase, noun_phrases
from childsim.corpus.utterance import Token, Utterance
from childsim.phenomena.anaphoric_one.coder.candidates import FAMILY, Candidate, candidates
from childsim.phenomena.anaphoric_one.coder.records import Choices

_REFERRING = ARTICLES | {"NOUN", "NAME", "ONE", "IT", "HE", "HER"}


class Antecedent(NamedTuple):
    text: str = ""
    modifier: str = ""
    noun: str = ""
    said: int = 0  # the index of its utterance
    countable: bool = True
    has_post_modifier: bool = False
    doubt: str = ""  # why a person should check that its modifier counts
    missing: str = ""  # why there is no telling what the antecedent is

    def noun_alone(self) -> "Antecedent":
        return self._replace(text=self.noun, modifier="", has_post_modifier=False, doubt="")


NOT_SPOKEN = Antecedent()
IN_A_GAP = Antecedent(missing="the speech before it is not in the file")
UNTAGGED = Antecedent(missing="the speech before it has no tags")


class Link(NamedTuple):
    """An earlier pronoun, through which a later one can reach a noun."""

    position: int
    family: str
    antecedent: Antecedent
    plural: bool = False  # "ones"
    itself: Antecedent | None = None  # if it has a modifier of its own: "the blue one"
    singles_out: bool = False  # "the blue one", "that one"


def spelled(words: Sequence[Token], positions: Sequence[int]) -> str:
    return " ".join([words[at].text for at in positions]).replace(" '", "'")


class Discourse:
    """What has been said so far. Utterances are parsed only when a search reaches them."""

    def __init__(
        self, utterances: Sequence[Utterance], classes: Sequence[Classes], choices: Choices
    ) -> None:
        self.utterances, self.classes, self.choices = utterances, classes, choices
        self.links: dict[int, list[Link]] = {}
        self._heard: dict[int, list[Candidate | Link]] = {}

    def remember(self, index: int, link: Link) -> None:
        self.links.setdefault(index, []).insert(0, link)

    def antecedent(self, index: int, position: int, start: int) -> Antecedent:
        """Of the pronoun at `position`, whose own phrase begins at `start`."""
        words = self.utterances[index].tokens
        family = FAMILY.get(words[position].text, words[position].text)
        wants_another = words[start].text == "another" and start == position - 1
        last_resort = None
        limit: int | None = _search_limit(self.classes[index], start, family)
        for earlier in range(index, max(index - self.choices.window, 0) - 1, -1):
            for found in self._nearest_first(earlier, limit) if limit != 0 else ():
                if isinstance(found, Link):
                    reached = _through(found, family, wants_another and index - earlier <= 1)
                    if reached:
                        return reached
                elif family in found.fits:
                    return self._describe(earlier, found, limit)
                elif family in found.last_resort_for and not last_resort:
                    last_resort = self._describe(earlier, found, limit)
            if "UNTAGGED" in self.classes[earlier]:
                return UNTAGGED
            if family in ("it", "one") and _points_at_something_new(self.classes[earlier]):
                break
            link = self.utterances[earlier].link
            if link == "gap" and index - earlier < self.choices.window:
                return IN_A_GAP
            if link != "continues":
                break
            limit = None
        if last_resort:
            return last_resort._replace(doubt="nothing nearer fits it better")
        return NOT_SPOKEN

    def has_rival(self, antecedent: Antecedent, index: int) -> bool:
        """Was its noun just said with another modifier, as in "a red ball and a blue ball"?"""
        for earlier in range(antecedent.said, max(index - self.choices.window, 0) - 1, -1):
            for found in candidates(self.utterances[earlier].tokens, self.classes[earlier]):
                if "one" in found.fits:
                    other = self._describe(earlier, found, None)
                    mine, its = set(antecedent.modifier.split()), set(other.modifier.split())
                    if other.noun == antecedent.noun and mine - its and its - mine:
                        return True
            if self.utterances[earlier].link != "continues":
                break
        return False

    def _nearest_first(self, index: int, limit: int | None) -> list[Candidate | Link]:
        """The noun phrases and pronouns of an utterance, or those before position `limit`."""
        if limit is None and index in self._heard:
            return self._heard[index]
        found = candidates(self.utterances[index].tokens, self.classes[index])
        links = self.links.get(index, [])
        if limit is not None:
            found = [each for each in found if each.phrase.head < limit]
            links = [each for each in links if each.position < limit]
        merged = _merged(found, links)
        if limit is None:
            self._heard[index] = merged
        return merged

    def _describe(self, index: int, candidate: Candidate, limit: int | None) -> Antecedent:
        words, classes = self.utterances[index].tokens, self.classes[index]
        phrase = candidate.phrase
        if limit is not None and phrase.end >= limit:
            phrase = phrase._replace(post_modifier=())  # the pronoun is inside it
        modifier = phrase.modifier(self.choices.modifiers)
        end = phrase.end
        if complement := _complement(classes, phrase):  # "a cup of hot milk"
            end = complement.head
            modifier += complement.modifier(self.choices.modifiers)
        is_guess = bool(modifier) and modifier[0] > phrase.head
        return Antecedent(
            text=spelled(words, range(_with_possessor(classes, phrase), end + 1)),
            modifier=spelled(words, modifier) if modifier else "",
            noun=words[phrase.head].text,
            said=index,
            countable="one" in candidate.fits,
            has_post_modifier=bool(phrase.post_modifier),
            doubt="the modifier follows the noun, and may not belong to it" if is_guess else "",
        )


def _merged(found: list[Candidate], links: list[Link]) -> list[Candidate | Link]:
    if not found or not links:
        return [*found, *links]
    merged: list[Candidate | Link] = []
    waiting = list(links)
    for candidate in found:
        while waiting and waiting[0].position > candidate.phrase.end:
            merged.append(waiting.pop(0))
        merged.append(candidate)
    return [*merged, *waiting]


def _through(link: Link, family: str, wants_another: bool) -> Antecedent | None:
    """What a pronoun reaches through an earlier one; None if the two can't be a chain."""
    if family == "one":
        if link.itself and wants_another:  # "a big one ... another one"
            return link.itself._replace(doubt="the modifier is that of an earlier 'one'")
        if link.singles_out:  # one thing from among others that share only the noun
            return link.antecedent.noun_alone()
        if link.family in ("he", "she") and not link.antecedent.noun:
            return None
        return link.antecedent if link.antecedent.countable else None
    if link.family != "one":
        return link.antecedent if link.family == family else None
    if link.plural != (family == "they"):
        return None
    if family in ("he", "she") and not lexicon.is_animate(link.antecedent.noun):
        return None
    return link.itself or link.antecedent


def _search_limit(classes: Classes, start: int, family: str) -> int:
    """An antecedent in the pronoun's own utterance lies before this position.

    "It" is not the ball in "put the ball in it", nor is "him" the dog in "the dog bit him".
    """
    if _REFERRING.isdisjoint(classes[:start]):
        return 0
    if family == "one" or start < 2 or classes[start] == "HE":
        return start
    if classes[start - 1] in PREPOSITIONS:
        for phrase in noun_phrases(classes):
            if phrase.head == start - 2:
                return phrase.start
    elif classes[start - 1] in VERBS and classes[start - 1] != "BE":
        verb = start - 1
        while verb and classes[verb - 1] in ("AUX", "NOT", "BE"):
            verb -= 1
        for phrase in noun_phrases(classes):
            opens_clause = not phrase.start or classes[phrase.start - 1] not in VERBS | PREPOSITIONS
            if phrase.head == verb - 1 and opens_clause:
                is_subject = classes[start + 1 : start + 2] in (("BE",), ("AUX",))
                return start if is_subject else phrase.start
    return start


def _points_at_something_new(classes: Classes) -> bool:
    """After "what's that?", talk is of a thing that has not been named."""
    return classes[-3:] in (("WHAT", "BE", "THAT"), ("WHAT", "BE", "THIS"))


def _complement(classes: Classes, phrase: Phrase) -> Phrase | None:
    if classes[phrase.head + 1 : phrase.head + 2] != ("OF",):
        return None
    return next((inner for inner in noun_phrases(classes) if inner.start == phrase.head + 2), None)


def _with_possessor(classes: Classes, phrase: Phrase) -> int:
    """Where the phrase starts, counting "the boy" in "the boy's hat"."""
    if classes[phrase.start] != "'S":
        return phrase.start
    possessors = (other for other in noun_phrases(classes) if other.head == phrase.start - 1)
    return next((possessor.start for possessor in possessors), phrase.start)
