"""From CHAT's words and their %mor and %gra items to ours, for all of TalkBank's formats."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, repeat, starmap, zip_longest
from types import MappingProxyType
from typing import NamedTuple

from childsim.corpus.memo import CACHED, Memo
from childsim.corpus.readers.english_forms import (
    CLITIC_LEMMAS,
    PRONOUN_FEATURES,
    PRONOUN_LEMMAS,
    split_clitics,
)
from childsim.corpus.readers.grasp import Node
from childsim.corpus.readers.main_tier import COMMAS, NOT_USED, mark_of, spelling
from childsim.corpus.readers.mor import features_of, is_plural, lemma_of, tag_of
from childsim.corpus.readers.relations import hang, read_gra
from childsim.corpus.utterance import Token, Word

_NO_WORD_ITEM = re.compile(r"[^|]*$|\*?0|(cm|beg|end|bq2?|eq2?|tag|punct)\||unk\|(xx|yy|www)")


class _Analysis(NamedTuple):
    token: Token
    part: int | None = None  # which of its item's parts it is, where the item has one for it
    lemma: str = ""
    features: Mapping[str, str] | None = None  # read-only, since equal words share them


def tokens_of(
    said: Sequence[str], items: Sequence[str], language: str
) -> tuple[tuple[Token, ...], bool]:
    """Also whether the `items` of %mor line up with what was `said`. If not, tags are left out.

    Where the `language` is not known, words are split as in English.
    """
    paired = _pairing(language)
    if not items:
        return tuple(chain.from_iterable(map(paired, zip(said, repeat(""))))), True
    usual = said if len(said) == len(items) else list(filter(_usually_has_item, said))
    if len(usual) == len(items):
        try:
            return tuple(chain.from_iterable(map(paired, zip(usual, items)))), True  # noqa: B905
        except TypeError:  # a None among them: rare, and cheaper to catch than to look for
            pass
    places = _item_places(said, items)
    its_items = ("" if place is None else items[place] for place in places or ())
    pairs = zip_longest(said, its_items, fillvalue="")
    return tuple(chain.from_iterable(map(paired, pairs))), places is not None


def words_of(said: Sequence[str], items: Sequence[str], gra: str, language: str) -> list[Word]:
    """The same words as `tokens_of` gives, with their lemmas, features and tree."""
    language = language or "eng"
    places = _item_places(said, items) or [None] * len(said)
    nodes: list[Node] = []  # one for each entry of %gra
    firsts = []
    for item in items if gra else ():
        firsts.append(len(nodes))
        nodes += starmap(Node, _described_parts(item, language))
    words: list[Word] = []
    for piece, place in zip(said, places, strict=True):
        item = "" if place is None else items[place]
        for token, part, lemma, features in _analyse(piece, item, language):
            word = Word(token.text, len(words), token.tag, lemma, features)
            words.append(word)
            if nodes and place is not None and part is not None:
                nodes[firsts[place] + part].word = word
    if nodes and read_gra(gra, nodes, language):
        hang(words, nodes)
    return words


def _item_places(said: Sequence[str], items: Sequence[str]) -> list[int | None] | None:
    """Each word's item. Vintages differ in whether commas, xxx and omitted words have any."""
    places = [place for place, item in enumerate(items) if _tags_a_word(item)]
    if len(places) != sum(map(bool, map(spelling, said))):
        return None
    remaining = iter(places)
    return [next(remaining) if spelling(piece) else None for piece in said]


@lru_cache(CACHED)
def _usually_has_item(piece: str) -> bool:
    return bool(spelling(piece)) or piece in (*COMMAS, ".", "?", "!")


@lru_cache(CACHED)
def _tags_a_word(item: str) -> bool:
    return not _NO_WORD_ITEM.match(item)


@lru_cache(CACHED)
def _parts(item: str) -> list[str]:
    """A word and its clitics, less any translations."""
    return [part.partition("=")[0] for part in re.split(r"[~$](?=[^|~$]+\|)", item.rstrip(".?!"))]


@lru_cache(CACHED)
def _described_parts(item: str, language: str) -> list[tuple[str, str, str]]:
    return [
        (tag_of(part.lstrip("*0"), "", language), lemma_of(part), part) for part in _parts(item)
    ]


@cache
def _pairing(language: str) -> Callable[[tuple[str, str]], tuple[Token, ...]]:
    """From a word and its item to their tokens."""
    return Memo(lambda pair: _paired(language or "eng", *pair)).__getitem__


def _paired(language: str, piece: str, item: str) -> tuple[Token, ...] | None:
    """None where only one of the two is a word."""
    if item and bool(spelling(piece)) != _tags_a_word(item):
        return None
    return tuple(token for token, _ in _split(piece, item, language))


def _split(piece: str, item: str, language: str) -> Iterator[tuple[Token, int | None]]:
    """The words in "one's" with "pro:indef|one~cop|be&3S", each with its part of the item."""
    text = spelling(piece)
    if not text:
        if piece in COMMAS:
            yield Token(",", "PUNCT"), None
        return
    mark = mark_of(piece, language)
    host, *clitics = [f"{text}@{mark}"] if mark else _written_parts(text, item, language)
    if not item:
        yield from ((Token(each, ""), None) for each in (host, *clitics))
        return
    parts = _parts(item)
    own = 0 if clitics and language != "eng" else item.partition("~")[0].count("$")
    own = min(own, len(parts) - 1)
    tag = tag_of(parts[own], piece, language)
    if mark in NOT_USED or (mark and tag == "PRON"):
        tag = "X"
    # A tagger that missed the clitic takes the s of "dog's" for a plural.
    plural = is_plural(parts[own], tag) and (len(parts) > own + 1 or clitics != ["'s"])
    for index, part in enumerate(parts):
        if index == own:
            yield Token(host, tag, plural, part), index
        else:  # where the spelling doesn't show a clitic, as in "gimme", its lemma stands in
            written = clitics.pop(0) if clitics and index > own else lemma_of(part).lower()
            yield Token(written or host, tag_of(part, "", language), None, part), index
    for clitic in clitics:
        possessive = clitic == "'s" and tag in ("NOUN", "PROPN")
        particle = possessive or clitic in ("n't", "not", "na", "ta", "'")
        yield Token(clitic, "PART" if particle else "AUX", None, parts[own]), None


def _written_parts(text: str, item: str, language: str) -> list[str]:
    if language == "eng":
        return split_clitics(text)
    elided = re.split(r"(?<=')(?=.)", text)  # l'ami
    return elided if len(elided) == len(_parts(item)) else [text]


@lru_cache(CACHED)
def _analyse(piece: str, item: str, language: str) -> list[_Analysis]:
    analyses = []
    for token, part in _split(piece, item, language):
        text, tag = token.text, token.tag
        if not tag:
            analyses.append(_Analysis(token))
        elif part is None:
            lemma = "be" if (text, tag) == ("'s", "AUX") else CLITIC_LEMMAS.get(text, text)
            analyses.append(_Analysis(token, None, lemma, MappingProxyType({})))
        else:
            lemma, features = lemma_of(token.source_tag), features_of(token.source_tag, tag)
            if language == "eng" and tag == "PRON" and text in PRONOUN_FEATURES:
                features |= PRONOUN_FEATURES[text]
                lemma = lemma if "Poss" in features else PRONOUN_LEMMAS.get(lemma, lemma)
            lemma = spelling(piece) if lemma in ("", "xxx") else lemma
            analyses.append(_Analysis(token, part, lemma, MappingProxyType(features)))
    return analyses
