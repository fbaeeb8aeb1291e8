"""The noun phrases of an utterance that could be antecedents, and what each can fit (rule 4)."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from childsim.corpus.english import lexicon
from childsim.corpus.english.classes import ARTICLES, PREPOSITIONS, VERBS, Classes
from childsim.corpus.english.phrases import Phrase, noun_phrases
from childsim.corpus.utterance import Token

# Pronouns that can share an antecedent go by one name.
FAMILY = {"him": "he", "her": "she", "them": "they", "ones": "one"}

# After these a preposition belongs to the verb: "put on your hat" names no place.
_PHRASAL_VERBS = lexicon.words("put turn try take pull bring hold listen happened talk knock tip")


class Candidate(NamedTuple):
    phrase: Phrase
    fits: frozenset[str]  # pronoun families
    last_resort_for: frozenset[str]


def candidates(words: Sequence[Token], classes: Classes) -> list[Candidate]:
    """Nearest the end first, but a phrase before those embedded in it. Pronouns are left out."""
    if "NOUN" not in classes and "NAME" not in classes and ARTICLES.isdisjoint(classes):
        return []
    found = list(_candidates(words, classes))
    found.reverse()
    if len(found) > 1:
        found.sort(key=lambda candidate: candidate.phrase.embedded)
    return found


def _candidates(words: Sequence[Token], classes: Classes) -> Iterator[Candidate]:
    previous = None
    for phrase in noun_phrases(classes):
        head = words[phrase.head]
        before = classes[phrase.start - 1] if phrase.start else ""
        if classes[phrase.head] in ("ONE", "TIME") or _is_not_referring(words, classes, phrase):
            continue
        if before in PREPOSITIONS and head.text in lexicon.PLACES:
            continue
        fits = _families(head, is_name=classes[phrase.start] == "NAME")
        if head.text in lexicon.MASS_NOUNS and words[phrase.start].text not in ("a", "another"):
            fits -= {"one"}  # which needs a count noun
        if before == "OF" and phrase.start > 1 and words[phrase.start - 2].text == "one":
            fits |= {"it"}  # "one of the red balls"
        last_resort_for = frozenset[str]()
        if before in PREPOSITIONS and _is_a_place(words, classes, phrase):
            # In "sit on the big chair ... it's soft", the place is also a thing.
            last_resort_for = fits & {"it", "they"}
            fits &= {"he", "she"}
        if before == "AND" and previous and previous.head == phrase.start - 2:
            both = Phrase(
                previous.start,
                phrase.head,
                previous.adjectives + phrase.adjectives,
                previous.compound + phrase.compound,
                phrase.post_modifier,
            )
            yield Candidate(phrase, fits - {"they"}, last_resort_for)
            yield Candidate(both, frozenset({"they"}), frozenset())
        else:
            yield Candidate(phrase, fits, last_resort_for)
        previous = phrase


@lru_cache(maxsize=1 << 13)
def _families(head: Token, is_name: bool) -> frozenset[str]:
    noun = head.text.replace("_", "+").replace("-", "+").split("+")[-1]
    if noun in lexicon.MALES or (noun.endswith(("man", "boy")) and noun not in lexicon.FEMALES):
        singular = {"he"} if noun not in lexicon.CREATURES else {"he", "it"}
    elif noun in lexicon.FEMALES:
        singular = {"she"}
    elif is_name or noun in lexicon.PEOPLE:
        singular = {"he", "she"}
    elif lexicon.is_animate(noun):
        singular = {"he", "she", "it"}
    else:
        singular = {"it"}
    if is_name:
        return frozenset(singular)
    if noun in lexicon.EITHER_NUMBER:
        return frozenset({*singular, "they", "one"})
    looks_plural = noun.endswith("s") and not noun.endswith(("ss", "us", "is"))
    plural = noun in lexicon.PLURALS or head.plural or looks_plural
    return frozenset({"they", "one"} if plural else {*singular, "one"})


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
    if classes[phrase.start] != "NAME":
        return False
    after = classes[phrase.head + 1] if phrase.head + 1 < len(classes) else ""
    is_subject = after in VERBS or after in ("AUX", "'S", "AND")
    is_object = before in VERBS or before in PREPOSITIONS or before in ("AND", "THAT", "THIS")
    return not is_subject and not is_object and len(words) > 1  # a vocative


def _is_a_place(words: Sequence[Token], classes: Classes, phrase: Phrase) -> bool:
    """Of a phrase that follows a preposition."""
    preposition = phrase.start - 1
    if classes[preposition] not in ("IN", "TO") and words[preposition].text != "at":
        return False
    verb = words[preposition - 1].text if preposition else ""
    if words[preposition].text == "at" and verb.startswith(("look", "point")):
        return False
    return verb not in _PHRASAL_VERBS
