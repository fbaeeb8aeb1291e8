"""Finds noun phrases and their modifiers, from word classes alone."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from childsim.corpus.english.classes import ARTICLES, NOUNS, Classes
from childsim.corpus.english.post_modifiers import LINKS, end_of_post_modifier

if TYPE_CHECKING:
    from nltk import RegexpParser, Tree

GRAMMAR = r"""
    NP: {<A|THE|THIS|THAT|MY|HER|'S>? <NUMBER|OTHER>* (<VERY>*<ADJ>)* <NOUN>* <NOUN|TIME|ONE>}
        {<A|THE|MY> <NUMBER|OTHER>* <ADJ>* <NAME>+}  # a big Cheerio
        {<NAME>+}
"""
_IN_GRAMMAR = ARTICLES | NOUNS
_IN_GRAMMAR |= {"THIS", "THAT", "HER", "'S", "NUMBER", "OTHER", "VERY", "ADJ", "ONE", "NAME"}
_MAYBE_NOUNS = frozenset({"VERB", "PARTICIPLE", "X"})


class Phrase(NamedTuple):
    """A noun phrase, as positions among an utterance's words."""

    start: int
    head: int  # the last word before any complement or post-modifier
    adjectives: tuple[int, ...]
    compound: tuple[int, ...]  # "apple" in "apple juice"
    post_modifier: tuple[int, ...] = ()  # "in the corner", "that you found"
    embedded: bool = False  # in another phrase, as its possessor, complement or post-modifier

    @property
    def end(self) -> int:
        return self.post_modifier[-1] if self.post_modifier else self.head

    def modifier(self, modifiers: str) -> tuple[int, ...]:
        if modifiers == "adjectives":
            return self.adjectives
        if modifiers == "standard":
            return self.adjectives + self.post_modifier
        return self.adjectives + self.compound + self.post_modifier


@lru_cache(maxsize=1 << 15)
def noun_phrases(classes: Classes) -> tuple[Phrase, ...]:
    """Every noun phrase of an utterance, from left to right."""
    classes = _repaired(classes)
    phrases = _simple_phrases(classes)
    for index, phrase in enumerate(phrases):
        link = phrase.head + 1
        if link + 1 >= len(classes):
            break
        if classes[link] == "'S":
            phrases[index] = phrase._replace(embedded=True)
            continue
        if classes[link] not in LINKS and classes[link] != "OF":
            continue
        inner = phrases[index + 1] if index + 1 < len(phrases) else None
        inner_span = (inner.start, inner.head) if inner else None
        end = end_of_post_modifier(classes, phrase.start, phrase.head, inner_span)
        if end:
            phrases[index] = phrase._replace(post_modifier=tuple(range(link, end + 1)))
        if inner and (inner.head <= end or (classes[link] == "OF" and inner.start == link + 1)):
            phrases[index + 1] = inner._replace(embedded=True)
    return tuple(phrases)


def _repaired(classes: Classes) -> Classes:
    """Mends what an article or an adjective shows to be misclassed."""
    if ARTICLES.isdisjoint(classes):
        return classes
    mended = [*classes, "", "", ""]
    for at, article in enumerate(classes):
        if article not in ARTICLES:
            continue
        first, second, third = mended[at + 1 : at + 4]
        if first in _MAYBE_NOUNS or (first == "AUX" and article != "A"):  # "the swing", "my can"
            mended[at + 1] = "NOUN"
        elif first == "ADJ" and second in _MAYBE_NOUNS:  # "a big drink"
            mended[at + 2] = "NOUN"
        elif first == third == "ADJ" and second in (",", "AND"):  # "a red and white ball"
            mended[at + 2] = "ADJ"
    return tuple(mended[:-3])


def _simple_phrases(classes: Classes) -> list[Phrase]:
    # Whole utterances seldom repeat but their stretches do, so NLTK sees each stretch only once.
    phrases: list[Phrase] = []
    start = 0
    for end, name in enumerate((*classes, "")):
        if name not in _IN_GRAMMAR:
            if start < end:
                phrases += _phrases_at(classes[start:end], start)
            start = end + 1
    return phrases


@lru_cache(maxsize=1 << 13)
def _phrases_at(stretch: Classes, offset: int) -> tuple[Phrase, ...]:
    phrases = []
    for chunk in _tree(stretch).subtrees(lambda tree: tree.label() == "NP"):
        leaves = [(offset + position, name) for position, name in chunk.leaves()]
        adjectives = tuple(at for at, name in leaves if name in ("ADJ", "VERY"))
        compound = tuple(at for at, name in leaves[:-1] if name == "NOUN")
        phrases.append(Phrase(leaves[0][0], leaves[-1][0], adjectives, compound))
    return tuple(phrases)


@lru_cache(maxsize=1 << 12)
def _tree(stretch: Classes) -> "Tree":
    return _chunker().parse(list(enumerate(stretch)))


@cache
def _chunker() -> "RegexpParser":
    from nltk import RegexpParser  # takes a second, so not until there is something to chunk

    return RegexpParser(GRAMMAR)
