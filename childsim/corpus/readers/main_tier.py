"""What a line of CHAT finally says, and how its words are spelled.

pylangacq resolves retracings too, but drops the marks of cited, sung and foreign words.
"""

import re
from functools import lru_cache

from childsim.corpus.memo import CACHED

COMMAS = (",", "„", "‡")
# These forms keep their mark, as in "it@q", so that no coder takes them for the plain word.
NOT_USED = ("q", "s", "si", "x")  # cited, foreign, sung, excluded
NOISES = ("o", "b", "wp")  # onomatopoeia, babbling, word play
SINGING = re.compile(r"\b(sings?|singing|sung)\b", re.IGNORECASE)  # as in [=! sings]

_PIECE = re.compile(r"\[[^\[\]]*\]|\+[<,]|[<>‹›〔〕,]|[^\s<>‹›〔〕\[,]+")
_TAKEN_BACK = frozenset({"[/]", "[//]", "[///]", "[/-]", "[/?]", "[e]"})
_MARK = re.compile(r"@([a-z]+)(?::([\w+&]+))?")
_NOT_SPELLING = re.compile(r"↫[^↫]*↫|([@$]|&=).*|[⌈⌉⌊⌋]\d?|[^\w'+\u0300-\u036f-]|[ˈˌʔʕἩξΫ]")
_NO_WORD = re.compile(r"[^\w&]*[0&]|\([\d:.]+\)|#|(xxx?|yyy?|www)$", re.IGNORECASE)
_UNCLEAR_SPEECH = re.compile(r"[^\w&]*(&[-+~]?\w|(xxx?|yyy?)\b)", re.IGNORECASE)


def finally_said(main: str) -> list[str]:
    """The words, pauses and punctuation that are left after retracings and replacements."""
    said: list[str] = []
    groups: list[int] = []
    scope = 0  # where the word or <group> starts that the next [code] is about
    for piece in _PIECE.findall(main):
        first = piece[0]
        if first not in "[<‹〔>›〕":
            if first != "(" or piece[1:2] != ".":  # a code reaches back over a pause
                scope = len(said)
            said.append(piece)
        elif first in "<‹〔":
            groups.append(len(said))
        elif first != "[":
            scope = groups.pop() if groups else scope
        elif piece in _TAKEN_BACK:
            del said[scope:]
        elif piece.startswith("[: "):
            said[scope:] = piece[3:-1].split()
        elif piece == '["]' or (piece.startswith("[=!") and SINGING.search(piece)):
            mark = "@q" if piece == '["]' else "@si"
            said[scope:] = [word + mark if spelling(word) else word for word in said[scope:]]
    return said


@lru_cache(CACHED)
def spelling(piece: str) -> str:
    """The word without CHAT's marks; "" for punctuation and for what was not said or not heard."""
    text = _NOT_SPELLING.sub("", piece.replace("’", "'").replace("–", "-"))
    said = any(map(str.isalnum, text)) and not (_NO_WORD.match(piece) or _NO_WORD.match(text))
    return text.lower() if said else ""


def mark_of(piece: str, language: str) -> str:
    """One of NOT_USED or NOISES, or ""."""
    found = _MARK.search(piece)
    if found is None or found.groups() == ("s", language):
        return ""
    return found[1] if found[1] in (*NOT_USED, *NOISES) else ""


def is_speech(piece: str) -> bool:
    """Fillers and unintelligible words are speech. Silence, laughs and www are not."""
    return bool(spelling(piece) or _UNCLEAR_SPEECH.match(piece))
