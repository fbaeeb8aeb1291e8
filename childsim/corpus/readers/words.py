"""From a word in CHAT's spelling and its %mor item to our words, for all of TalkBank's formats."""

import re
from functools import lru_cache

from childsim.corpus.utterance import Token

UD_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)
# MOR's categories. A subcategory that isn't listed goes with its category.
_MOR_TAGS = {
    "n": "NOUN",
    "n:prop": "PROPN",
    "n:gerund": "VERB",  # nearly always a progressive
    "v": "VERB",
    "v:cop": "AUX",
    "v:aux": "AUX",
    "part": "VERB",  # a participle
    "cop": "AUX",
    "mod": "AUX",
    "pro": "PRON",
    "rel": "PRON",
    "wh": "PRON",
    "det:poss": "PRON",
    "det:num": "NUM",
    "qn": "DET",
    "prep": "ADP",
    "ptl": "ADP",
    "post": "ADV",
    "inf": "PART",
    "neg": "PART",
    "poss": "PART",
    "coord": "CCONJ",
    "conj:coo": "CCONJ",
    "conj": "SCONJ",
    "comp": "SCONJ",
    "co": "INTJ",
    "int": "INTJ",
    "on": "INTJ",
}
_PARTICLES = {"to", "not", "s", "'s", "'", "na", "ta", "n't"}  # what part| means in the UD family
_FUSED = {"gonna": 3, "wanna": 3, "gotta": 3, "cannot": 3}  # where UD splits them
_CLITIC = re.compile(r"(n't|'(?:s|re|ll|ve|d|m)|(?<=s)')$")
_NOT_SPELLING = re.compile(r"↫[^↫]*↫|([@$]|&=).*|[⌈⌉⌊⌋]\d?|[^\w'+\u0300-\u036f-]|[ˈˌʔʕἩξΫ]")
_NO_WORD = re.compile(r"[^\w&]*[0&]|(xxx?|yyy?|www)$", re.IGNORECASE)
_NO_WORD_ITEM = re.compile(r"[^|]*$|\*?0|(cm|beg|end|bq2?|eq2?|tag|punct)\||unk\|(xx|yy|www)")
_COMMAS = (",", "„", "‡")
_COMMA = (Token(",", "PUNCT"),)
CACHED = 2**16  # speech repeats itself, so most words are worked out only once


@lru_cache(CACHED)
def spelling(token: str) -> str:
    """The word without CHAT's marks; "" for punctuation and for what was not said or not heard."""
    text = _NOT_SPELLING.sub("", token.replace("’", "'"))
    said = any(map(str.isalnum, text)) and not (_NO_WORD.match(token) or _NO_WORD.match(text))
    return text.lower() if said else ""


@lru_cache(CACHED)
def tags_a_word(item: str) -> bool:
    return not _NO_WORD_ITEM.match(item)


@lru_cache(CACHED)
def words_of(token: str, item: str = "") -> tuple[Token, ...]:
    """The words in "one's" with "pro:indef|one~cop|be&3S", or in an untagged token."""
    text = spelling(token)
    if not text:
        return _COMMA if token in _COMMAS else ()
    host, *clitics = split_clitics(text)
    if not tags_a_word(item):
        return tuple(Token(part, "") for part in (host, *clitics))
    parts = item.rstrip(".?!").rpartition("$")[2].split("~")
    host_item, *clitic_items = (part.partition("=")[0] for part in parts)  # less translations
    tag = _tag(host_item)
    # A tagger that missed the clitic takes the s of "dog's" for a plural.
    plural = _plural(host_item, tag) and (bool(clitic_items) or clitics != ["'s"])
    words = [Token(host, tag, plural, host_item)]
    for index, clitic in enumerate(clitics):
        if index < len(clitic_items):
            words.append(Token(clitic, _tag(clitic_items[index]), None, clitic_items[index]))
        else:
            possessive = clitic == "'s" and tag in ("NOUN", "PROPN")
            particle = possessive or clitic in ("n't", "not", "na", "ta", "'")
            words.append(Token(clitic, "PART" if particle else "AUX", None, host_item))
    return tuple(words)


def split_clitics(text: str) -> list[str]:
    if text in _FUSED:
        return [text[: _FUSED[text]], text[_FUSED[text] :]]
    parts = [text]
    while len(parts) < 3 and (clitic := _CLITIC.search(parts[0], 1)):
        parts[:1] = parts[0][: clitic.start()], clitic[0]
    return parts


def _tag(item: str) -> str:
    category, _, rest = item.partition("|")
    category = category.rpartition("#")[2].lower()
    stem = re.split("[-&]", rest)[0]
    if category == "part" and stem.lower() in _PARTICLES:
        return "PART"
    if category == "adj" and "&dn-POSS" in rest:  # how MOR came to write "Mommy's" and "one's"
        return "PRON" if stem == "one" else "PROPN" if stem[:1].isupper() else "NOUN"
    levels = category.split(":")
    for name in (":".join(levels[:2]), levels[0]):
        if tag := _MOR_TAGS.get(name) or (name.upper() in UD_TAGS and name.upper()):
            return tag
    return "X"


def _plural(item: str, tag: str) -> bool | None:
    if re.search(r"^n:pt\||[-&](PL|Plur|Ptan)\b", item):
        return True
    return False if tag in ("NOUN", "PROPN") else None
