"""Finds noun phrases and their modifiers (rule 5), from word classes alone."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from childsim.corpus.coder.classes import ARTICLES, NOUNS, VERBS, Classes

if TYPE_CHECKING:
    from nltk import RegexpParser, Tree

GRAMMAR = r"""
    NP: {<A|THE|THIS|THAT|MY|HER|'S>? <NUMBER|OTHER>* (<VERY>*<ADJ>)* <NOUN>* <NOUN|TIME|ONE>}
        {<A|THE|MY> <NUMBER|OTHER>* <ADJ>* <NAME>+}  # a big Cheerio
        {<NAME>+}
"""
_IN_GRAMMAR = ARTICLES | NOUNS
_IN_GRAMMAR |= {"THIS", "THAT", "HER", "'S", "NUMBER", "OTHER", "VERY", "ADJ", "ONE", "NAME"}
_CLAUSE_OPENERS = ("", ",", "AND", "BUT", "ADV")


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
        inner = phrases[index + 1] if index + 1 < len(phrases) else None
        if classes[link] == "'S":
            phrases[index] = phrase._replace(embedded=True)
        elif _opens_relative_clause(classes, phrase):
            phrases[index] = phrase._replace(post_modifier=_to_end_of_clause(classes, link))
        elif inner and inner.start == link + 1:
            if _attaches(classes, phrase, inner):
                phrases[index] = phrase._replace(post_modifier=tuple(range(link, inner.head + 1)))
            elif classes[link] != "OF":
                continue
            phrases[index + 1] = inner._replace(embedded=True)
    return tuple(phrases)


def _repaired(classes: Classes) -> Classes:
    """Mends what an article or an adjective shows to be misclassed."""
    padded = ["", "", *classes, "", ""]
    for at in range(2, len(classes) + 2):
        own = padded[at]
        if own in ("VERB", "SEE", "AUX"):  # "the swing", "a big drink"
            before = padded[at - 1]
            if before in ("THE", "MY") or (before == "ADJ" and padded[at - 2] in ARTICLES):
                padded[at] = "NOUN"
        elif own in (",", "AND") and padded[at - 2] in ARTICLES:
            if padded[at - 1] == padded[at + 1] == "ADJ":  # "a red and white ball"
                padded[at] = "ADJ"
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


def _opens_relative_clause(classes: Classes, phrase: Phrase) -> bool:
    link, after = classes[phrase.head + 1 : phrase.head + 3]
    if classes[phrase.head] not in ("NOUN", "ONE"):
        return False
    definite = classes[phrase.start] in ("THE", "THAT", "THIS")
    if link == "WHO":
        return True
    if link == "THAT":  # but not "see the ball that's nice", said without a pause
        return after in ("I", "HE", "NAME", "THE", "AUX") or (
            after in VERBS and (after != "BE" or definite)
        )
    # "the book you like", but not "what a mess you made" or "in the box you put it"
    has_object = "IT" in classes[phrase.head + 3 : phrase.head + 5]
    return link in ("I", "HE") and definite and after != "BE" and not has_object


def _to_end_of_clause(classes: Classes, start: int) -> tuple[int, ...]:
    ends = (at for at in range(start, len(classes)) if classes[at] in (",", "AND", "BUT"))
    return tuple(range(start, next(ends, len(classes))))


def _attaches(classes: Classes, phrase: Phrase, inner: Phrase) -> bool:
    """Is the phrase after this one a modifier of it, as in "see the ball in the box"?

    In "put the ball in the box" and "is the ball in the box?" it is not.
    """
    link = classes[phrase.head + 1]
    if link not in ("IN", "WITH") or "TIME" in (classes[phrase.head], classes[inner.head]):
        return False
    determiner = classes[phrase.start]
    if determiner in ("MY", "HER", "'S", "NAME") or classes[phrase.head] == "NAME":
        return False  # already picked out
    if link == "WITH" and classes[inner.start] in ("MY", "HER", "NAME"):
        return False  # "a cookie with your milk"
    earlier, before = ("", "", *classes[: phrase.start])[-2:]
    definite = determiner in ("THE", "THAT", "THIS")
    if before in _CLAUSE_OPENERS or before == "AUX":  # a subject, or a fragment
        return determiner != "NOUN" or link == "WITH"
    if before == "BE":
        is_question = earlier in _CLAUSE_OPENERS and "BE" not in classes[inner.head :]
        if earlier == "ADV" or not is_question:  # "here is", "where is", "that is"
            return link == "WITH" or definite or earlier != "THERE"
        return False
    if before in ("SEE", "PREP", "WITH"):  # PREP is "look at", "pick up"
        return link == "WITH" or definite
    if before in ("GET", "ME"):
        return definite or link == "WITH"
    return link == "WITH" and before in ("HAVE", "THAT", "THIS", "THERE")
