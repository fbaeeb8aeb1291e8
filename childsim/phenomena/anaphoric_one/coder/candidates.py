"""The noun phrases of an utterance that could be antecedents, and the cues to each (rule 4)."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from childsim.corpus.coder import Span
from childsim.corpus.english import lexicon
from childsim.corpus.english.classes import PREPOSITIONS, VERBS, Classes
from childsim.corpus.english.phrases import Phrase
from childsim.corpus.utterance import Token
from childsim.phenomena.anaphoric_one.coder.cues import Cues, noun_cues

# Pronouns that can share an antecedent go by one name.
FAMILY = {"him": "he", "her": "she", "them": "they", "ones": "one"}
ANY_FAMILY = frozenset({"it", "he", "she", "they", "one"})


class Antecedent(NamedTuple):
    span: Span | None = None  # None if there is no antecedent
    noun: str = ""
    head: Span | None = None  # where the noun is
    modifier: str = ""
    has_post_modifier: bool = False
    fits: frozenset[str] = ANY_FAMILY  # the pronouns that could stand for it
    missing: str = ""  # why there is no telling what the antecedent is

    def noun_alone(self) -> "Antecedent":
        return self._replace(span=self.head, modifier="", has_post_modifier=False)


class Candidate(NamedTuple):
    utterance: int
    phrase: Phrase
    antecedent: Antecedent
    cues: Cues


def spelled(words: Sequence[Token], positions: Sequence[int]) -> str:
    return " ".join([words[at].text for at in positions]).replace(" '", "'")


def candidates(
    index: int, words: Sequence[Token], classes: Classes, phrases: Sequence[Phrase], modifiers: str
) -> list[Candidate]:
    """In the order spoken. `index` is the utterance's. Pronouns are left out."""
    found: list[Candidate] = []
    for phrase in phrases:
        head = words[phrase.head]
        if classes[phrase.head] in ("ONE", "TIME") or _is_not_referring(words, classes, phrase):
            continue
        first = words[phrase.start].text
        meaning, fits = _meaning_and_fit(head, first, classes[phrase.start] == "NAME")
        before = classes[phrase.start - 1] if phrase.start else ""
        if before == "OF" and phrase.start > 1 and words[phrase.start - 2].text == "one":
            fits |= {"it"}  # "one of the red balls"
        cues = noun_cues(words, classes, phrase, meaning)
        if before == "AND" and found and found[-1].phrase.head == phrase.start - 2:
            earlier = found[-1]
            both = phrase._replace(
                start=earlier.phrase.start,
                adjectives=earlier.phrase.adjectives + phrase.adjectives,
                compound=earlier.phrase.compound + phrase.compound,
            )
            pair = described(index, words, both, phrases, modifiers, frozenset({"they"}))
            found.append(Candidate(index, both, pair, ("conjunction", *earlier.cues)))
            fits -= {"they"}
        alone = described(index, words, phrase, phrases, modifiers, fits)
        found.append(Candidate(index, phrase, alone, cues))
    return found


def described(
    index: int,
    words: Sequence[Token],
    phrase: Phrase,
    phrases: Sequence[Phrase],
    modifiers: str,
    fits: frozenset[str] = ANY_FAMILY,
) -> Antecedent:
    """The phrase with its possessor and complement: "the boy's cup of hot milk"."""
    start, head, end = phrase.start, phrase.head, phrase.end
    modifier = phrase.modifier(modifiers)
    for other in phrases:
        if other.start == head + 2 and words[head + 1].text == "of":
            end = max(end, other.head)
            modifier += other.modifier(modifiers) if not phrase.post_modifier else ()
        elif other.head == phrase.start - 1 and words[phrase.start].text in ("'s", "'"):
            start = other.start
    return Antecedent(
        Span(index, start, end + 1),
        words[head].text,
        Span(index, head, head + 1),
        spelled(words, modifier) if modifier else "",
        bool(phrase.post_modifier),
        fits,
    )


@lru_cache(maxsize=1 << 14)
def _meaning_and_fit(head: Token, first: str, is_name: bool) -> tuple[str, frozenset[str]]:
    """`first` is the phrase's first word, which may be a title or an article."""
    noun, meaning = head.text, lexicon.meaning(head.text)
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
    if noun in lexicon.EITHER_NUMBER:
        fits.add("they")
    elif noun in lexicon.PLURALS or head.plural or looks_plural:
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
    earlier, before = ("", "", *classes[: phrase.start])[-2:]
    if (earlier, before) in (("I", "BE"), ("BE", "I")):  # "you're a big girl"
        return True
    if classes[phrase.start] != "NAME" or lexicon.meaning(noun) in ("creature", "thing"):
        return False
    if phrase.relation:
        return phrase.relation == "vocative"
    after = classes[phrase.head + 1] if phrase.head + 1 < len(classes) else ""
    is_subject = after in VERBS or after in ("AUX", "'S", "AND")
    is_object = before in VERBS or before in PREPOSITIONS or before in ("AND", "THAT", "THIS")
    return not is_subject and not is_object and len(words) > 1  # a vocative
