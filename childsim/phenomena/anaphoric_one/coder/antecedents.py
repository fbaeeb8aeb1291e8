"""Lists each pronoun's possible antecedents (rule 4), working forwards through a transcript."""

from collections.abc import Sequence

from childsim.corpus.english import lexicon
from childsim.corpus.english.binding import clause_mate
from childsim.corpus.english.classes import Neighbours, classes_of
from childsim.corpus.english.phrases import Phrase
from childsim.corpus.english.trees import phrases_of
from childsim.corpus.utterance import Utterance
from childsim.phenomena.anaphoric_one.coder.candidates import (
    FAMILY,
    Antecedent,
    Candidate,
    candidates,
    described,
)
from childsim.phenomena.anaphoric_one.coder.chains import Link, chains
from childsim.phenomena.anaphoric_one.coder.cues import pronoun_cues
from childsim.phenomena.anaphoric_one.coder.ranker import Chances, Option, Ranker
from childsim.phenomena.anaphoric_one.coder.records import Choices

NOT_SPOKEN = Antecedent()
IN_A_GAP = Antecedent(missing="the speech before it is not in the file")
UNTAGGED = Antecedent(missing="the speech before it has no tags")

# Talk is weighed as adults' where the recent utterances are long, and none has one of these roles.
_FAMILY_ROLES = lexicon.words("Target_Child Child Mother Father Parent Caretaker")
_RECENT = 30  # utterances
_ADULT_LENGTH = 5.5  # words, on average

_MOST_OPTIONS = 30
_WHATS_THAT = (("WHAT", "BE", "THAT"), ("WHAT", "BE", "THIS"))
_BACK = [(f"utterances back: {count}",) for count in ("0", "1", "2", "3", "4", "5 or more")]
_PRONOUNS_SINCE = [("pronoun: the latest",), ("pronoun: the one before",)]


class Discourse:
    """What has been said so far. Pronouns must be asked about in the order spoken."""

    def __init__(self, utterances: Sequence[Utterance], choices: Choices, ranker: Ranker) -> None:
        self.utterances, self.choices, self.ranker = utterances, choices, ranker
        self.classes = [classes_of(utterance.tokens) for utterance in utterances]
        self._phrases: list[Sequence[Phrase] | None] = [None] * len(utterances)
        self._heard: list[Candidate | Link] = []  # in the order spoken
        self._to_come: list[Candidate] = []  # in the present utterance
        self._present = -1
        self._earliest = 0  # a search stops at a new episode, a gap or untagged speech
        self._asked = -1  # the latest "what's that?", after which talk is of something new

    def phrases(self, index: int) -> Sequence[Phrase]:
        phrases = self._phrases[index]
        if phrases is None:
            phrases = self._phrases[index] = phrases_of(self.utterances[index], self.classes[index])
        return phrases

    def remember(self, link: Link) -> None:
        self._listen_up_to(link.utterance, link.position)
        self._heard.append(link)

    def chances(self, index: int, near: Neighbours, start: int) -> Chances:
        """Of each antecedent, for the pronoun at `near`, whose own phrase begins at `start`."""
        self._listen_up_to(index, start)
        pronoun = near.words[near.position].text
        family = FAMILY.get(pronoun, pronoun)
        options = self._options(index, near, family)
        unknown = self._cut_short(index)
        cues = pronoun_cues(self.utterances[index], near, start)
        options.insert(0 if unknown else len(options), (cues, 1.0, unknown or NOT_SPOKEN))
        return self.ranker.chances(family, self._is_among_adults(index), options)

    def has_rival(self, antecedent: Antecedent, index: int) -> bool:
        """Was its noun just said with another modifier, as in "a red ball and a blue ball"?"""
        mine, earliest = set(antecedent.modifier.split()), self._reach(index)
        for found in reversed(self._heard):
            if found.utterance < earliest:
                break
            if isinstance(found, Candidate) and found.antecedent.noun == antecedent.noun:
                its = set(found.antecedent.modifier.split())
                if mine - its and its - mine:
                    return True
        return False

    def _options(self, index: int, near: Neighbours, family: str) -> list[Option]:
        """Each noun phrase that fits, and each reached through a pronoun; the latest first."""
        earliest, speaker = self._reach(index), self.utterances[index].speaker
        barred = predicate = None
        if family != "one":
            barred = self._clause_mate(index, near.position)
            predicate = self._predicate(near)
        wants_another = family == "one" and near.text(-1) == "another"
        options: list[Option] = []
        pronouns_since = 0
        focal = ""  # the latest focal noun that fits
        for found in reversed(self._heard):
            said = found.utterance
            if said < earliest or len(options) == _MOST_OPTIONS:
                break
            cues: tuple[str, ...] = _BACK[index - said if index - said < 5 else 5]
            if said < self._asked < index:
                cues += ("before 'what's that?'",)
            if self.utterances[said].speaker != speaker:
                cues += ("another speaker",)
            if isinstance(found, Link):
                if pronouns_since < 2:
                    cues += _PRONOUNS_SINCE[pronouns_since]
                    is_next = wants_another and index - said <= 1
                    if reached := chains(found, family, is_next, focal, barred, cues):
                        options += reached[: _MOST_OPTIONS - len(options)]
                        pronouns_since += 1
                continue
            antecedent = found.antecedent
            if family not in antecedent.fits or antecedent.noun == barred:
                continue
            if said == index and found.phrase.end >= near.position:
                antecedent = self._without_post_modifier(found)  # which holds the pronoun
            cues += found.cues
            if focal and focal != antecedent.noun:
                cues += ("another thing named since",)
            if antecedent.noun == predicate:
                cues += ("the pronoun's predicate",)
            options.append((cues, 1.0, antecedent))
            if not focal and found.cues[-1] == "focal":
                focal = antecedent.noun
        return options

    def _listen_up_to(self, index: int, position: int) -> None:
        """Takes in the noun phrases before a word. Those beyond the window are passed over."""
        if index > self._present:
            for earlier in range(max(self._present + 1, index - self.choices.window), index + 1):
                self._heard += self._to_come
                self._to_come = []
                utterance, classes = self.utterances[earlier], self.classes[earlier]
                if utterance.link != "continues" or "UNTAGGED" in classes:
                    self._earliest = earlier
                if phrases := self.phrases(earlier):
                    modifiers = self.choices.modifiers
                    self._to_come = candidates(
                        earlier, utterance.tokens, classes, phrases, modifiers
                    )
                elif classes[-3:] in _WHATS_THAT:
                    self._asked = earlier
            self._present = index
        while self._to_come and self._to_come[0].phrase.head < position:
            self._heard.append(self._to_come.pop(0))

    def _reach(self, index: int) -> int:
        return max(index - self.choices.window, self._earliest)

    def _cut_short(self, index: int) -> Antecedent | None:
        distance = index - self._earliest
        if distance <= self.choices.window and "UNTAGGED" in self.classes[self._earliest]:
            return UNTAGGED
        if distance < self.choices.window and self.utterances[self._earliest].link == "gap":
            return IN_A_GAP
        return None

    def _is_among_adults(self, index: int) -> bool:
        if self.utterances[index].role in _FAMILY_ROLES:
            return False
        recent = self.utterances[max(index - _RECENT, 0) : index]
        words = sum([len(each.tokens) for each in recent])
        is_long = words > max(len(recent), _RECENT / 3) * _ADULT_LENGTH
        return is_long and _FAMILY_ROLES.isdisjoint([each.role for each in recent])

    def _clause_mate(self, index: int, pronoun: int) -> str | None:
        position = clause_mate(self.classes[index], pronoun)
        for each in reversed(self._heard) if position is not None else ():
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
            following = self._to_come[0]
            if following.phrase.start - near.position <= 2:
                return following.antecedent.noun
        return None

    def _without_post_modifier(self, found: Candidate) -> Antecedent:
        words, fits = self.utterances[found.utterance].tokens, found.antecedent.fits
        phrase = found.phrase._replace(post_modifier=())
        return described(found.utterance, words, phrase, (), self.choices.modifiers, fits)
