"""The lines of a CoNLL-U sentence, as tokens and as words."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from conllu.exceptions import ParseException
from conllu.parser import parse_dict_value, parse_id_value

from childsim.corpus.memo import CACHED
from childsim.corpus.readers.english_forms import (
    CLITIC_LEMMAS,
    PENN_FEATURES,
    PRONOUN_FEATURES,
    split_clitics,
)
from childsim.corpus.readers.mor import UD_TAGS, is_name
from childsim.corpus.utterance import Token, Word, is_tree

_Rows = Sequence[list[str]]
_ID, _FORM, _LEMMA, _TAG, _FINE_TAG, _FEATURES, _HEAD, _RELATION = range(8)
_GRAMMATICAL_FEATURE = re.compile(r"[\t |](Number|Person|Tense|VerbForm|Case|Gender|PronType)=")


class Conventions(NamedTuple):
    """How a file departs from UD's guidelines."""

    names_as_nouns: bool  # it has no PROPN
    whole_clitics: bool  # it has "it's" as one word
    no_features: bool
    language: str = ""


def conventions_of(text: str) -> Conventions:
    split = re.search(r"\n\d+[\t ]+(['’]s|n['’]t)[\t ]", text)
    return Conventions("PROPN" not in text, not split, not _GRAMMATICAL_FEATURE.search(text))


def tokens_in(rows: _Rows, conventions: Conventions) -> tuple[Token, ...]:
    tokens = [token for row in rows if _is_word(row[_ID]) for token in _tokens(row, conventions)]
    while tokens and not any(map(str.isalnum, tokens[-1].text)):
        tokens.pop()
    return tuple(tokens)


def words_in(rows: _Rows, conventions: Conventions) -> list[Word]:
    words: list[Word] = []
    places, links = {"0": -1}, []
    count = len(tokens_in(rows, conventions))
    for row in rows:
        if not _is_word(row[_ID]):
            continue
        head, relation = [*row, "_", "_"][_HEAD : _RELATION + 1]
        host, *clitics = _tokens(row, conventions)
        places[row[_ID]] = len(words)
        lemma = "" if row[_LEMMA] == "_" != row[_FORM] else row[_LEMMA]
        words.append(
            Word(host.text, len(words), host.tag, lemma, _features(row, host, conventions))
        )
        links.append((head, relation))
        for clitic in clitics:
            lemma = CLITIC_LEMMAS.get(clitic.text, clitic.text)
            words.append(Word(clitic.text, len(words), clitic.tag, lemma, {}))
            links.append((row[_ID], "dep"))
    del words[count:], links[count:]
    heads = [places.get(head, len(words)) for head, _ in links]
    if is_tree(heads) and all(relation.strip("_") for _, relation in links):
        for word in words:
            word.dependents = []
        for word, place, (_, relation) in zip(words, heads, links, strict=True):
            word.relation, word.head = relation.lower(), words[place] if place >= 0 else None
            if word.head:
                word.head.dependents.append(word)
    return words


@lru_cache(1024)
def _is_word(identifier: str) -> bool:
    """The span over a contraction is not, nor is an empty node."""
    return isinstance(parse_id_value(identifier), int)


def _tokens(row: list[str], conventions: Conventions) -> tuple[Token, ...]:
    if len(row) <= _FEATURES:
        raise ParseException("too few columns")
    return _tokens_of(conventions, *row[_FORM : _FEATURES + 1])


@lru_cache(CACHED)
def _tokens_of(
    conventions: Conventions, form: str, lemma: str, tag: str, fine: str, features: str
) -> tuple[Token, ...]:
    tag, fine = tag.upper() if tag.upper() in UD_TAGS else "", fine.strip("_")
    given = parse_dict_value(features) or {}
    # A file that names no language may be German, whose nouns have capitals and a gender.
    if conventions.names_as_nouns and tag == "NOUN" and "Gender" not in given:
        tag = "PROPN" if is_name(lemma, conventions.language) else tag
    plural = None
    if tag in ("NOUN", "PROPN") and ("Number" in given or fine.startswith("NN")):
        plural = given.get("Number") in ("Plur", "Ptan") or fine in ("NNS", "NNPS")
    text = form.lower().replace("’", "'") + ("@s" if given.get("Foreign") == "Yes" else "")
    splits = conventions.whole_clitics and conventions.language in ("", "eng") and "'" in text[1:]
    host, *clitics = split_clitics(text) if splits and text != "n't" else [text]
    return (
        Token(host, tag, plural, fine or tag),
        *(Token(clitic, tag and "PART", None, fine or tag) for clitic in clitics),
    )


def _features(row: list[str], token: Token, conventions: Conventions) -> dict[str, str] | None:
    """A file without features may have Penn Treebank tags, which hold the main ones."""
    given = {name: value or "" for name, value in (parse_dict_value(row[_FEATURES]) or {}).items()}
    if not conventions.no_features:
        return given
    if row[_FINE_TAG] == "_" or conventions.language not in ("", "eng"):
        return None
    personal = PRONOUN_FEATURES.get(token.text, {}) if token.tag == "PRON" else {}
    return PENN_FEATURES.get(row[_FINE_TAG], {}) | personal | given
