"""The form of a pronoun (rules 1 to 3), and whether it is negated."""

from dataclasses import dataclass

from childsim.corpus.english import lexicon
from childsim.corpus.english.classes import ARTICLES, DETERMINERS, NOUNS, Neighbours

ONE = lexicon.words("one ones")
PRONOUNS = ONE | lexicon.words("it he she they him her them")

_GIVING = lexicon.words("""
    give gives gave given giving get gets got getting bring brought buy bought make made show
    showed hand offer feed fed find tell read draw
""")
_BEFORE_NUMERALS = lexicon.words("than just only exactly plus minus page")
_AFTER_NUMERALS = lexicon.words("less another half plus minus hundred")
_NUMERAL_PHRASES = (("at", "a", "time"), ("by", "one"), ("too", "many"), ("and", "a", "half"))
_POSSESSIVE_TAGS = ("poss", "Poss", "Gen", "PRP$")
_LONGEST_CLAUSE = 30  # words
_MODIFIERS = ("ADJ", "OTHER", "VERY")


@dataclass(slots=True)
class Form:
    name: str  # none, small or whole
    why_none: str = ""
    own_words: int = 0  # how many words of its own phrase come before a small "one"


WHOLE = Form("whole")
NUMERAL = Form("none", "a numeral")
POSSESSIVE = Form("none", "possessive 'her'")


def form_of(near: Neighbours) -> Form:
    pronoun = near.text(0)
    if pronoun in ONE:
        return _form_of_one(near)
    return POSSESSIVE if pronoun == "her" and _is_possessive(near) else WHOLE


def is_negated(near: Neighbours) -> bool:
    """Does "not" or "never" come before the pronoun in its clause?"""
    if "NOT" not in near.classes[max(near.position - _LONGEST_CLAUSE, 0) : near.position]:
        return False
    step = -1
    while near.kind(step) not in ("NOT", "", ",", "AND", "BUT"):
        step -= 1
    suggests = near.text(step - 2) == "why"  # "why don't you take one?"
    is_subject = step == -1 and near.text(0) not in ONE  # "isn't it?"
    return near.kind(step) == "NOT" and not suggests and not is_subject


def _form_of_one(near: Neighbours) -> Form:
    if near.text(-1) == "no" and near.text(0) == "one":
        return Form("none", "'no one'")
    start = _start_of_own_phrase(near)
    if near.text(0) == "one" and _is_numeral(near, has_own_phrase=start < 0):
        return NUMERAL
    return Form("small", own_words=-start) if start < 0 else WHOLE


def _start_of_own_phrase(near: Neighbours) -> int:
    """The step back to the first of one's own determiners and modifiers; 0 if it has none."""
    before = near.kind(-1)
    if before in DETERMINERS or before in ("'S", "WHAT"):
        return -1
    if before in ("ADJ", "OTHER"):
        step = near.skipping(_MODIFIERS, -1)
        if near.kind(step) in DETERMINERS or near.kind(step) == "HER":
            return step
        return 0 if near.text(-1) in ("only", "more", "least") else step + 1
    if before in ("", ",", "I", "HE", "IT", "ME", "HER", "NOT", "AND", "BE", "HAVE", "AUX", "VERY"):
        return 0
    # Any other word may be a modifier under a wrong tag: "the right one", "a chocolate one".
    step = -2
    while near.kind(step) in _MODIFIERS or (before == "NOUN" and near.kind(step) == "NOUN"):
        step -= 1
    if before in ("NOUN", "NAME") and _is_recipient(near, step):
        return 0
    if near.kind(step) in ARTICLES and before not in ("SEE", "GET"):
        return step
    if near.text(0) == "ones" and before not in ("SEE", "GET", "VERB"):
        return -1
    if before == "NOUN" and near.kind(step) in ("THIS", "THAT"):
        return step
    return -1 if before == "NOUN" and near.kind(step) in ("", ",", "BE") else 0


def _is_recipient(near: Neighbours, determiner: int) -> bool:
    """As in "give the baby one"."""
    animate = lexicon.is_animate(near.text(-1)) or near.kind(-1) == "NAME"
    indefinite = near.kind(determiner) == "A"
    return animate and not indefinite and near.text(determiner - 1) in _GIVING


def _is_numeral(near: Neighbours, has_own_phrase: bool) -> bool:
    after = near.kind(1)
    if near.text(-1) in ("a", "number", "least") or near.text(1) == "more":
        return True
    if has_own_phrase and near.kind(-1) in ("NOUN", "NAME") and _counts_next_noun(near):
        return True  # "hold the cup one minute"
    if has_own_phrase:
        # "that one thing", "is that one of yours?"
        if near.kind(-1) in ("THIS", "THAT") and after == "OF":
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
    after = near.skipping((",", "AND"), 1)
    if near.kind(after) == "NUMBER" or (near.kind(after) == "ONE" and near.kind(-1) in ("", ",")):
        return True
    before = near.skipping((",", "AND"), -1)
    if near.kind(before) == "NUMBER" or (near.kind(-1), near.kind(-2)) == ("TO", "NUMBER"):
        return True
    if near.text(before) == "one" and near.kind(before - 1) in ("", ","):  # "one and one"
        return True
    if (near.text(-2), near.text(-1)) == ("one", "by"):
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
    if noun == "back":  # "put her back", but "on her back"
        return near.kind(-1) == "IN" or tagged_possessive
    if head in NOUNS or head == "UNTAGGED" or (head == "ONE" and step > 1):
        return True
    if head == "NAME":
        return noun in lexicon.PEOPLE or tagged_possessive
    return head in ("VERB", "PARTICIPLE") and tagged_possessive and near.kind(-1) != "VERB"
