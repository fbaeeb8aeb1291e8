"""Keeps what has been said, working forwards through a transcript, and finds antecedents in it."""

from collections.abc import Iterator, Sequence
from itertools import islice

from childsim.corpus.english import lexicon
from childsim.corpus.english.binding import clause_mate
from childsim.corpus.english.classes import Neighbours, classes_of
from childsim.corpus.english.trees import phrases_of
from childsim.corpus.utterance import Utterance
from childsim.phenomena.anaphoric_one.coder.candidates import (
    FAMILY,
    TOPIC_LASTS,
    Antecedent,
    Candidate,
    candidates,
    described,
)
from childsim.phenomena.anaphoric_one.coder.cues import cues_to_none, suited_nouns
from childsim.phenomena.anaphoric_one.coder.options import Link, Search, options
from childsim.phenomena.anaphoric_one.coder.ranker import Chances, Ranker

NOT_SPOKEN = Antecedent()
IN_A_GAP = Antecedent(missing="the speech before it is not in the file")
UNTAGGED = Antecedent(missing="the speech before it has no tags")

# Talk is weighed as adults' where the recent utterances are long, and none has one of these roles.
_FAMILY_ROLES = lexicon.words("Target_Child Child Mother Father Parent Caretaker")
_RECENT = 30  # utterances
_ADULT_LENGTH = 5.5  # words, on average

_MOST_SEARCHED = 200  # phrases and pronouns, so that a long utterance takes linear time
_WHATS_THAT = (("WHAT", "BE", "THAT"), ("WHAT", "BE", "THIS"))


class Discourse:
    """What has been said so far. Pronouns must be asked about in the order spoken."""

    def __init__(
        self, utterances: Sequence[Utterance], window: int, modifiers: str, ranker: Ranker
    ) -> None:
        self.utterances, self.ranker = utterances, ranker
        self.window, self.modifiers = window, modifiers
        self.classes = [classes_of(utterance.tokens) for utterance in utterances]
        self.phrases = list(map(phrases_of, utterances, self.classes))
        self._speakers = [utterance.speaker for utterance in utterances]
        self._heard: list[Candidate | Link] = []  # in the order spoken
        self._to_come: list[Candidate] = []  # in the present utterance, the next one last
        self._last_said: dict[str, int] = {}  # the utterance, for each noun
        self._present = -1
        self._earliest = 0  # a search stops at a new episode, a gap or untagged speech
        self._is_earliest_untagged = False
        self._asked = -1  # the latest "what's that?", after which talk is of something new

    def remember(self, link: Link) -> None:
        """Call it after `chances`, for a pronoun that later ones may chain through."""
        self._heard.append(link)

    def chances(self, index: int, near: Neighbours, start: int, among_adults: bool) -> Chances:
        """Of each antecedent, for the pronoun at `near`, whose own phrase begins at `start`."""
        self._listen_up_to(index, start)
        pronoun = near.words[near.position].text
        family = FAMILY.get(pronoun, pronoun)
        is_one = family == "one"
        search = Search(
            index,
            family,
            self._speakers[index],
            is_one and near.text(-1) == "another",
            suited_nouns(near, start),
            None if is_one else self._clause_mate(index, near.position),
            None if is_one else self._predicate(near),
            self._reach(index),
            self._asked if self._asked < index else -1,
        )
        found = options(search, self._backwards(index, near.position), self._speakers)
        unknown = self._cut_short(index)
        cues = cues_to_none(self.utterances[index], near, start)
        if index and self._asked == index - 1:
            cues += ("none: just after 'what's that?'",)
        found.insert(0 if unknown else len(found), (cues, (), 1.0, unknown or NOT_SPOKEN))
        return self.ranker.chances(family, among_adults, found)

    def has_rival(self, antecedent: Antecedent, index: int) -> bool:
        """Was its noun just said with another modifier, as in "a red ball and a blue ball"?"""
        mine, earliest = set(antecedent.modifier.split()), self._reach(index)
        for found in self._latest():
            if found.utterance < earliest:
                break
            if isinstance(found, Candidate) and found.antecedent.noun == antecedent.noun:
                its = set(found.antecedent.modifier.split())
                if mine - its and its - mine:
                    return True
        return False

    def _backwards(self, index: int, pronoun: int) -> Iterator[Candidate | Link]:
        """What was heard. A phrase loses a post-modifier that holds the pronoun."""
        if not self._has_heard(index):
            return self._latest()
        return (
            self._without_post_modifier(each, pronoun) if each.utterance == index else each
            for each in self._latest()
        )

    def _has_heard(self, index: int) -> bool:
        """Whether anything in this utterance comes before the pronoun."""
        return bool(self._heard) and self._heard[-1].utterance == index

    def _latest(self) -> Iterator[Candidate | Link]:
        return islice(reversed(self._heard), _MOST_SEARCHED)

    def _listen_up_to(self, index: int, position: int) -> None:
        """Takes in the noun phrases before a word. Of those beyond the window, only the nouns."""
        first = max(self._present + 1, index - self.window - TOPIC_LASTS)
        for earlier in range(first, index + 1):
            self._take_in(earlier, within_reach=earlier >= index - self.window)
        self._present = index
        while self._to_come and self._to_come[-1].phrase.head < position:
            self._heard.append(self._to_come.pop())

    def _take_in(self, index: int, within_reach: bool) -> None:
        utterance, classes = self.utterances[index], self.classes[index]
        if utterance.link != "continues" or "UNTAGGED" in classes:
            self._earliest, self._is_earliest_untagged = index, "UNTAGGED" in classes
            if utterance.link == "starts":
                self._last_said.clear()
        while self._to_come:
            self._heard.append(self._to_come.pop())
        if phrases := self.phrases[index]:
            words, last_said = utterance.tokens, self._last_said
            if within_reach:
                found = candidates(index, words, classes, phrases, self.modifiers, last_said)
                self._to_come = found[::-1]
            for phrase in phrases:
                last_said[words[phrase.head].text] = index
        elif classes[-3:] in _WHATS_THAT:
            self._asked = index

    def _reach(self, index: int) -> int:
        return max(index - self.window, self._earliest)

    def _cut_short(self, index: int) -> Antecedent | None:
        distance = index - self._earliest
        if distance <= self.window and self._is_earliest_untagged:
            return UNTAGGED
        if distance < self.window and self.utterances[self._earliest].link == "gap":
            return IN_A_GAP
        return None

    def is_among_adults(self, index: int) -> bool:
        if self.utterances[index].role in _FAMILY_ROLES:
            return False
        recent = self.utterances[max(index - _RECENT, 0) : index]
        words = sum([len(each.tokens) for each in recent])
        is_long = words > max(len(recent), _RECENT / 3) * _ADULT_LENGTH
        return is_long and _FAMILY_ROLES.isdisjoint([each.role for each in recent])

    def _clause_mate(self, index: int, pronoun: int) -> str | None:
        if not self._has_heard(index):
            return None
        position = clause_mate(self.classes[index], pronoun)
        for each in self._latest():
            if each.utterance != index:
                break
            if isinstance(each, Link) and each.position == position:
                return each.chances[0][0].noun or None
            if isinstance(each, Candidate) and each.phrase.head == position:
                return each.antecedent.noun
        return None

    def _predicate(self, near: Neighbours) -> str | None:
        """The noun in "it's a truck"."""
        if self._to_come and "BE" in (near.kind(1), near.kind(-1)):
            following = self._to_come[-1]
            if following.phrase.start - near.position <= 2:
                return following.antecedent.noun
        return None

    def _without_post_modifier(self, found: Candidate | Link, pronoun: int) -> Candidate | Link:
        if isinstance(found, Link) or found.phrase.end < pronoun:
            return found
        words, fits = self.utterances[found.utterance].tokens, found.antecedent.fits
        phrase = found.phrase._replace(post_modifier=())
        bare = described(found.utterance, words, phrase, (), self.modifiers, fits)
        return Candidate(found.utterance, found.phrase, bare, found.cues)
