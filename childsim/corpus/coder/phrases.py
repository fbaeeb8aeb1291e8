"""Finds noun phrases and their modifiers (rule 5), from word classes alone."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from childsim.corpus.coder.classes import ARTICLES, NOUNS, Classes
from childsim.corpus.coder.post_modifiers import end_of_post_modifier

if TYPE_CHECKING:
    from nltk import RegexpParser, Tree

GRAMMAR = r"""
    NP: {<A|THE|THIS|THAT|MY|HER|'S>? <NUMBER|OTHER>* (<VERY>*<ADJ>)* <NOUN>* <NOUN|TIME|ONE>}
        {<A|THE|MY> <NUMBER|OTHER>* <ADJ>* <NAME>+}  # a big Cheerio
        {<NAME>+}
"""
_IN_GRAMMAR = ARTICLES | NOUNS
_IN_GRAMMAR |= {"THIS", "THAT", "HER", "'S", "NUMBER", "OTHER", "VERY", "ADJ", "ONE", "NAME"}


class Phrase(NamedTuple):
    """A noun phrase, as positions among an utterance's words."""

    start: int
    head: int  # the last word before any complement or post-modifier
    adjectives: tuple[int, ...]
    compound: tuple[int, ...]  # "apple" in "apple juice"
    post_modifier: tuple[int, ...] = ()  # "in the corner", "that you found"
    embedded: bool = False  # in another phrase, as its possessor, complement or post-modifier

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
    phrases = list(_simple_phrases(classes))
    for index, phrase in enumerate(phrases):
        link = phrase.head + 1
        if link + 1 >= len(classes):
            break
        if classes[link] == "'S":
            phrases[index] = phrase._replace(embedded=True)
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
    padded = ["", "", *classes, "", ""]
    for at in range(2, len(classes) + 2):
        own = padded[at]
        if own in ("VERB", "PARTICIPLE", "SEE", "AUX"):  # "the swing", "a big drink"
            before = padded[at - 1]
            if before in ("THE", "MY") or (before == "ADJ" and padded[at - 2] in ARTICLES):
                padded[at] = "NOUN"
        elif own in (",", "AND") and padded[at - 1] == padded[at + 1] == "ADJ":
            padded[at] = "ADJ" if padded[at - 2] in ARTICLES else own  # "a red and white ball"
    return tuple(padded[2:-2])


def _simple_phrases(classes: Classes) -> Iterator[Phrase]:
    # Whole utterances seldom repeat but their stretches do, so NLTK sees each stretch only once.
    offset = 0
    for in_grammar, group in groupby(classes, _IN_GRAMMAR.__contains__):
        stretch = tuple(group)
        if in_grammar:
            yield from _phrases_at(stretch, offset)
        offset += len(stretch)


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
