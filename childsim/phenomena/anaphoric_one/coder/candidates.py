"""The noun phrases of an utterance that could be antecedents, and the cues to each (rule 4)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from childsim.corpus.english import lexicon
from childsim.corpus.english.classes import PREPOSITIONS, VERBS, Classes
from childsim.corpus.english.phrases import Phrase
from childsim.corpus.utterance import Token
from childsim.phenomena.anaphoric_one.coder.cues import BACKGROUND, Cues, noun_cues, role_of

# Pronouns that can share an antecedent go by one name.
FAMILY = {"him": "he", "her": "she", "them": "they", "ones": "one"}
ANY_FAMILY = frozenset({"it", "he", "she", "they", "one"})
TOPIC_LASTS = 15  # utterances: a noun said again within so many is what the talk is about
_HIS = lexicon.words("his her its their 's")  # possessors who are neither speaker nor listener


@dataclass(slots=True)
class WordSpan:
    """The words `utterances[utterance].words[start:stop]`."""

    utterance: int
    start: int
    stop: int


@dataclass(slots=True)
class Antecedent:
    span: WordSpan | None = None  # None if there is no antecedent
    noun: str = ""
    head: WordSpan | None = None  # where the noun is
    modifier: str = ""
    has_post_modifier: bool = False
    fits: frozenset[str] = ANY_FAMILY  # the pronouns that could stand for it
    missing: str = ""  # why there is no telling what the antecedent is

    def noun_alone(self) -> "Antecedent":
        return Antecedent(self.head, self.noun, self.head, "", False, self.fits, self.missing)


@dataclass(slots=True)
class Candidate:
    utterance: int
    phrase: Phrase
    antecedent: Antecedent
    cues: Cues


def spelled(words: Sequence[Token], positions: Sequence[int]) -> str:
    return " ".join([words[at].text for at in positions]).replace(" '", "'")


def candidates(
    index: int,
    words: Sequence[Token],
    classes: Classes,
    phrases: Sequence[Phrase],
    modifiers: str,
    last_said: Mapping[str, int],
) -> list[Candidate]:
    """In the order spoken, without pronouns. `last_said` gives each noun's last utterance."""
    found: list[Candidate] = []
    has_verb, role = not VERBS.isdisjoint(classes), ""
    for number, phrase in enumerate(phrases):
        start, head = phrase.start, phrase.head
        if classes[head] in ("ONE", "TIME") or _is_not_referring(words, classes, phrase):
            continue
        noun, first = words[head].text, words[start].text
        meaning, fits = _meaning_and_fit(noun, words[head].plural, first, classes[start] == "NAME")
        before = classes[start - 1] if start else ""
        if before == "OF" and start > 1 and words[start - 2].text == "one":
            fits |= {"it"}  # "one of the red balls"
        previous = found[-1].phrase.head if found else None
        is_conjunct = before == "AND" and previous == start - 2
        # "It has wheels and a ladder" and "like Mommy's van" give two phrases one role.
        is_second = is_conjunct or (classes[start] == "'S" and previous == start - 1)
        if not (is_second and role in BACKGROUND):
            role = role_of(words, classes, phrase, meaning, has_verb)
        cues = noun_cues(
            meaning,
            role,
            "HIS" if first in _HIS else classes[start],
            phrase.embedded,
            bool(phrase.adjectives or phrase.post_modifier),
            noun in lexicon.GENERAL,
            noun in last_said and index - last_said[noun] < TOPIC_LASTS,
        )
        # The phrases that may be its possessor or complement.
        beside = phrases[max(number - 1 - is_conjunct, 0) : number + 2] if len(phrases) > 1 else ()
        if is_conjunct:
            both = _conjoined(found[-1].phrase, phrase)
            pair = described(index, words, both, beside, modifiers, frozenset({"they"}))
            found.append(Candidate(index, both, pair, ("conjunction", *found[-1].cues)))
            fits -= {"they"}
        alone = described(index, words, phrase, beside, modifiers, fits)
        found.append(Candidate(index, phrase, alone, cues))
    return found


def _conjoined(first: Phrase, second: Phrase) -> Phrase:
    adjectives, compound = first.adjectives + second.adjectives, first.compound + second.compound
    return second._replace(start=first.start, adjectives=adjectives, compound=compound)


def described(
    index: int,
    words: Sequence[Token],
    phrase: Phrase,
    beside: Sequence[Phrase],
    modifiers: str,
    fits: frozenset[str],
) -> Antecedent:
    """The phrase with any possessor and complement `beside` it: "the boy's cup of hot milk"."""
    start, head, post_modifier = phrase.start, phrase.head, phrase.post_modifier
    end, modifier = phrase.end, phrase.modifier(modifiers)
    for other in beside:
        if other.start == head + 2 and words[head + 1].text == "of":
            end = max(end, other.head)
            modifier += other.modifier(modifiers) if not post_modifier else ()
        elif other.head == phrase.start - 1 and words[phrase.start].text in ("'s", "'"):
            start = other.start
    return Antecedent(
        WordSpan(index, start, end + 1),
        words[head].text,
        WordSpan(index, head, head + 1),
        spelled(words, modifier) if modifier else "",
        bool(post_modifier),
        fits,
    )


@lru_cache(maxsize=1 << 14)
def _meaning_and_fit(
    noun: str, plural: bool | None, first: str, is_name: bool
) -> tuple[str, frozenset[str]]:
    """`first` is the phrase's first word, which may be a title or an article."""
    meaning = lexicon.meaning(noun)
    if is_name and meaning not in ("creature", "person", "thing"):
        meaning = "name"
    sex = lexicon.sex(noun) or (lexicon.sex(first) if is_name else "")
    fits = {"male": {"he"}, "female": {"she"}}.get(sex, {"he", "she"})
    if meaning not in ("person", "creature", "name", "unlisted") and not is_name:
        fits = set()
    if meaning == "creature" or not (sex or meaning == "person"):
        fits.add("it")
    if is_name and meaning in ("name", "person"):
        return meaning, frozenset(fits)
    looks_plural = noun.endswith("s") and not noun.endswith(("ss", "us", "is"))
    is_regular = meaning in ("thing", "creature")  # so its spelling is surer than its tag
    if noun in lexicon.EITHER_NUMBER:
        fits.add("they")
    elif noun in lexicon.PLURALS or looks_plural or (plural and not is_regular):
        fits = {"they"}
    if noun not in lexicon.MASS_NOUNS or first in ("a", "another"):
        fits.add("one")  # which needs a count noun
    return meaning, frozenset(fits)


def _is_not_referring(words: Sequence[Token], classes: Classes, phrase: Phrase) -> bool:
    """Set phrases, praise, and what is said to or of the listener."""
    noun = words[phrase.head].text
    if noun in lexicon.NOT_THINGS:
        return True
    if noun in ("boy", "girl") and phrase.head and words[phrase.head - 1].text == "good":
        return True
    start = phrase.start
    if start > 1 and classes[start - 2 : start] in (("I", "BE"), ("BE", "I")):
        return True  # "you're a big girl"
    if classes[start] != "NAME" or lexicon.meaning(noun) in ("creature", "thing"):
        return False
    if phrase.relation:
        return phrase.relation == "vocative"
    after = classes[phrase.head + 1] if phrase.head + 1 < len(classes) else ""
    before = classes[start - 1] if start else ""
    is_subject = after in VERBS or after in ("AUX", "'S", "AND")
    is_object = before in VERBS or before in PREPOSITIONS or before in ("AND", "THAT", "THIS")
    return not is_subject and not is_object and len(words) > 1  # a vocative
