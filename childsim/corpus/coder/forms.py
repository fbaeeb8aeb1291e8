"""The form of a pronoun (rules 1 to 3), and whether it is negated."""

from collections.abc import Sequence
from typing import NamedTuple

from childsim.corpus.coder import lexicon
from childsim.corpus.coder.classes import ARTICLES, DETERMINERS, NOUNS, Classes
from childsim.corpus.utterance import Word

ONE = lexicon.words("one ones")
PRONOUNS = ONE | lexicon.words("it he she they him her them")

_GIVING = lexicon.words("""
    give gives gave given giving get gets got getting bring brought buy bought make made show
    showed hand offer feed fed find tell read draw
""")
_BEFORE_NUMERALS = lexicon.words("a number than just only exactly least plus minus page")
_AFTER_NUMERALS = lexicon.words("more less another half plus minus hundred")
_NUMERAL_PHRASES = (("at", "a", "time"), ("by", "one"), ("too", "many"), ("and", "a", "half"))
_POSSESSIVE_TAGS = ("poss", "Poss", "Gen", "PRP$")
_MODIFIERS = ("ADJ", "OTHER", "VERY")


class Form(NamedTuple):
    name: str  # none, small or whole
    why_none: str = ""
    start: int | None = None  # where the words before a small "one" begin


WHOLE = Form("whole")
NUMERAL = Form("none", "a numeral")


class Neighbours:
    """The words and classes around a position: 0 is the word itself, -1 the one before."""

    def __init__(self, words: Sequence[Word], classes: Classes, position: int) -> None:
        self.words, self.classes, self.position = words, classes, position

    def text(self, step: int) -> str:
        at = self.position + step
        return self.words[at].text if 0 <= at < len(self.words) else ""

    def kind(self, step: int) -> str:
        at = self.position + step
        return self.classes[at] if 0 <= at < len(self.classes) else ""

    def skipping(self, kinds: Sequence[str], direction: int) -> int:
        """The step to the nearest word that is none of these kinds."""
        step = direction
        while self.kind(step) in kinds:
            step += direction
        return step


def form_of(words: Sequence[Word], classes: Classes, position: int) -> Form:
    text = words[position].text
    if text in ONE:
        return _form_of_one(Neighbours(words, classes, position))
    if text == "her" and _is_possessive(Neighbours(words, classes, position)):
        return Form("none", "possessive 'her'")
    return WHOLE


def is_negated(words: Sequence[Word], classes: Classes, position: int) -> bool:
    """Does "not" or "never" come before the pronoun in its clause?"""
    if "NOT" not in classes:
        return False
    for at in reversed(range(position)):
        if classes[at] in (",", "AND", "BUT"):
            return False
        if classes[at] == "NOT":
            suggests = at >= 2 and words[at - 2].text == "why"  # "why don't you take one?"
            is_subject = at == position - 1 and words[position].text not in ONE  # "isn't it?"
            return not suggests and not is_subject
    return False


def _form_of_one(near: Neighbours) -> Form:
    if near.text(-1) == "no" and near.text(0) == "one":
        return Form("none", "'no one'")
    start = _start_of_own_phrase(near)
    if near.text(0) == "one" and _is_numeral(near, has_own_phrase=start < 0):
        return NUMERAL
    return Form("small", start=near.position + start) if start < 0 else WHOLE


def _start_of_own_phrase(near: Neighbours) -> int:
    """The step back to the first of one's own determiners and modifiers; 0 if it has none."""
    before = near.kind(-1)
    if before in DETERMINERS or before == "'S" or near.text(-1) == "what":
        return -1
    if before in _MODIFIERS:
        step = near.skipping(_MODIFIERS, -1)
        if near.kind(step) in DETERMINERS or near.kind(step) == "HER":
            return step
        return 0 if near.text(-1) in ("only", "more") else step + 1
    if before in ("", ",", "I", "HE", "IT", "ME", "HER", "NOT", "AND", "BE", "HAVE", "AUX"):
        return 0
    # Any other word may be a modifier under a wrong tag: "the right one", "a chocolate one".
    step = -2
    while near.kind(step) in _MODIFIERS or (before == "NOUN" and near.kind(step) == "NOUN"):
        step -= 1
    if before in ("NOUN", "NAME") and _is_recipient(near, step):
        return 0
    if near.kind(step) in ARTICLES:
        return step
    if near.text(0) == "ones" and before not in ("SEE", "GET", "VERB"):
        return -1
    if before == "NOUN" and near.kind(step) in ("THIS", "THAT"):
        return step
    return -1 if before == "NOUN" and near.kind(step) in ("", ",", "BE") else 0


def _is_recipient(near: Neighbours, determiner: int) -> bool:
    """As in "give the baby one"."""
    noun = near.text(-1)
    animate = noun in lexicon.PEOPLE or noun in lexicon.CREATURES or near.kind(-1) == "NAME"
    indefinite = near.kind(determiner) == "A"
    return animate and not indefinite and near.text(determiner - 1) in _GIVING


def _is_numeral(near: Neighbours, has_own_phrase: bool) -> bool:
    after = near.kind(1)
    if near.text(-1) in ("a", "number"):
        return True
    if has_own_phrase:
        # "that one thing", "is that one of yours?", "do that one more time"
        if near.kind(-1) in ("THIS", "THAT") and near.text(1) in ("of", "more"):
            return True
        # In "does that one work?" and "this one fits", the tagger may see a noun.
        may_be_verb = near.kind(-2) == "AUX" or near.text(1).endswith("s")
        counts_a_noun = after in NOUNS and not may_be_verb
        return counts_a_noun and near.kind(-1) in ("THE", "THIS", "THAT", "MY")
    if after == "OF" or near.text(1) in _AFTER_NUMERALS or near.text(-1) in _BEFORE_NUMERALS:
        return True
    following = (near.text(1), near.text(2), near.text(3))
    if any(following[: len(phrase)] == phrase for phrase in _NUMERAL_PHRASES):
        return True
    return _counts_next_noun(near) or _is_counting(near)


def _counts_next_noun(near: Neighbours) -> bool:
    if near.text(1) in ("next", "back") or (near.text(1) == "last" and near.text(2) != "time"):
        return False  # "get one next time", "put one back"
    step = near.skipping(_MODIFIERS, 1)
    if near.kind(step) == "UNTAGGED":
        return not near.text(step).endswith(("s", "ed", "ing"))
    return near.kind(step) in NOUNS or (step > 1 and near.kind(step) == "ONE")


def _is_counting(near: Neighbours) -> bool:
    if near.kind(near.skipping((",", "AND"), 1)) in ("NUMBER", "ONE"):
        return True
    before = near.skipping((",", "AND"), -1)
    if near.kind(before) == "NUMBER" or near.text(before + 1 if before < -1 else -2) == "one":
        return True
    if near.text(before) == "one" and near.kind(before - 1) in ("", ","):
        return True
    return all(kind in ("ONE", ",") for kind in near.classes)  # said by itself


def _is_possessive(near: Neighbours) -> bool:
    step = near.skipping((*_MODIFIERS, "NUMBER"), 1)
    head, noun = near.kind(step), near.text(step)
    if near.text(1) == "own" or (near.kind(-1) == "" and head not in ("", ",")):
        return True
    if near.text(-1) == "let" and noun not in lexicon.PEOPLE:
        return False
    tagged_possessive = any(tag in near.words[near.position].source_tag for tag in _POSSESSIVE_TAGS)
    if near.text(-1) in ("give", "gave", "giving", "feed", "fed") and head in NOUNS:
        # "give her milk" and "give her two cookies", but "give her bottle to me"
        is_gift = noun in lexicon.MASS_NOUNS or noun.endswith("s") or near.text(1) == "more"
        return not is_gift or near.kind(step + 1) == "TO"
    if head == "TIME" and near.text(1) in ("last", "next"):
        return False
    if head in NOUNS or head == "UNTAGGED" or (head == "ONE" and step > 1):
        return noun != "back" or near.kind(-1) == "IN" or tagged_possessive
    if head == "NAME":
        return noun in lexicon.PEOPLE or tagged_possessive
    return head in ("VERB", "ADV") and tagged_possessive and near.kind(-1) != "VERB"
