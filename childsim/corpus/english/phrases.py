"""Finds noun phrases and their modifiers, from word classes alone."""

import re
from functools import lru_cache
from itertools import repeat
from string import ascii_lowercase
from typing import NamedTuple

from childsim.corpus.english.classes import ARTICLES, Classes
from childsim.corpus.english.post_modifiers import LINKS, end_of_post_modifier

_GRAMMAR = """
    [A THE THIS THAT MY HER 'S]? [NUMBER OTHER]* (VERY* ADJ)* NOUN* [NOUN TIME ONE]
    | [A THE MY] [NUMBER OTHER]* ADJ* NAME+
    | NAME+
"""
# The grammar is a regular expression once each class is written as one letter.
_CLASS = re.compile("[A-Z']+")
_LETTERS = dict(zip(dict.fromkeys(_CLASS.findall(_GRAMMAR)), ascii_lowercase, strict=False))
_PATTERN = "".join(_CLASS.sub(lambda name: _LETTERS[name[0]], _GRAMMAR).split())
_NOUN_PHRASE = re.compile(_PATTERN.replace("*", "{0,12}"))  # bounded, to take linear time
_HEADS = ARTICLES | {"NOUN", "TIME", "ONE", "NAME"}  # an article may show a noun to be misclassed
_MAYBE_NOUNS = frozenset({"VERB", "PARTICIPLE", "SEE", "X"})


class Phrase(NamedTuple):
    """A noun phrase, as positions among an utterance's words."""

    start: int
    head: int  # the last word before any complement or post-modifier
    adjectives: tuple[int, ...]
    compound: tuple[int, ...]  # "apple" in "apple juice"
    post_modifier: tuple[int, ...] = ()  # "in the corner", "that you found"
    embedded: bool = False  # in another phrase, as its possessor, complement or post-modifier
    relation: str = ""  # of its head in a dependency tree, where one was read

    @property
    def end(self) -> int:
        return self.post_modifier[-1] if self.post_modifier else self.head

    def modifier(self, modifiers: str) -> tuple[int, ...]:
        if modifiers == "adjectives":
            return self.adjectives
        if modifiers == "standard":
            return self.adjectives + self.post_modifier
        return self.adjectives + self.compound + self.post_modifier


def noun_phrases(classes: Classes) -> tuple[Phrase, ...]:
    """Every noun phrase of an utterance, from left to right."""
    if _HEADS.isdisjoint(classes):
        return ()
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
        # "the swing", "my can", "the saw"
        if first in _MAYBE_NOUNS or (first == "AUX" and article != "A"):
            mended[at + 1] = "NOUN"
        elif first == "ADJ" and second in _MAYBE_NOUNS:  # "a big drink"
            mended[at + 2] = "NOUN"
        elif first == third == "ADJ" and second in (",", "AND"):  # "a red and white ball"
            mended[at + 2] = "ADJ"
    return tuple(mended[:-3])


def _simple_phrases(classes: Classes) -> list[Phrase]:
    letters = "".join(map(_LETTERS.get, classes, repeat("-")))
    return [_simple_phrase(match.start(), match[0]) for match in _NOUN_PHRASE.finditer(letters)]


@lru_cache(maxsize=1 << 13)
def _simple_phrase(start: int, letters: str) -> Phrase:
    def places(*names: str) -> tuple[int, ...]:
        wanted = [_LETTERS[name] for name in names]
        return tuple(at for at, letter in enumerate(letters[:-1], start) if letter in wanted)

    return Phrase(start, start + len(letters) - 1, places("ADJ", "VERY"), places("NOUN"))
