"""One row of a sheet as the page shows it: the talk, word by word, and what is marked in it."""

import re
from collections.abc import Sequence
from typing import Any

from childsim.corpus.coder import UNCODED, UNINFORMATIVE, Coder
from childsim.corpus.sheets.columns import ANSWER_NUMBER, Cells, whole_number
from childsim.corpus.sheets.corrections import persons_type
from childsim.corpus.sheets.review.review import Review

_KEYS = "123456789abdeghijklmoqrsvwyz"  # the other letters are commands
_WORD = re.compile(r"[^\W_]+")


def answers(coder: Coder) -> list[dict[str, str]]:
    """Each type that a key gives."""
    names = [
        name for name in dict.fromkeys([*coder.types, *coder.meanings]) if name != UNINFORMATIVE
    ]
    listed = [
        (key, name, coder.meanings.get(name, "")) for key, name in zip(_KEYS, names, strict=False)
    ]
    listed += [("0", UNINFORMATIVE, "none of these"), ("x", UNCODED, "I can't tell")]
    return [{"key": key, "type": name, "meaning": meaning} for key, name, meaning in listed]


def version(review: Review, cells: Cells) -> str:
    """Changes when the row is answered elsewhere, or recoded."""
    return " ".join(
        [cells[ANSWER_NUMBER], cells[review.column], "" if review.blind else cells["type"]]
    )


def shown(review: Review, cells: Cells) -> dict[str, Any]:
    """A blind review is sent nothing that the coder or the first person decided."""
    coder = review.checking.coder
    turns = [_turn(text) for text in cells["context"].removeprefix("'").split(" | ") if text]
    turns.append({"speaker": cells["speaker"], "words": _unquoted(cells["utterance"]).split()})
    words = [word for turn in turns for word in turn["words"]]
    start = len(words) - len(turns[-1]["words"])
    at = _word_place(turns[-1]["words"], cells, coder, review.checking.alike(cells))
    link = cells.get(f"{review.prefix}_{coder.link_column}") or ""
    row = {
        "key": cells["key"],
        "version": version(review, cells),
        "place": f"{cells['file']}, line {cells['line']}",
        "turns": turns,
        "word": None if at is None else start + at,
        "given": persons_type(cells, coder, review.column),
        "comment": cells[review.comment_column],
    }
    if not review.blind:
        row |= {name: cells[name] for name in ("type", "reason")}
        link = link or cells.get(coder.link_column, "")
    end = len(words) if at is None else start + at
    return row | {"link": _unquoted(link), "span": _span(words[:end], link)}


def _unquoted(cell: str) -> str:
    return re.sub(r"^'(?=[=+@-])", "", cell)


def _turn(text: str) -> dict[str, Any]:
    speaker, colon, said = text.partition(": ")
    return {"speaker": speaker if colon else "", "words": (said if colon else text).split()}


def _word_place(words: list[str], cells: Cells, coder: Coder, alike: Sequence[Cells]) -> int | None:
    """`word_number` leaves out repetitions and splits "it's", so it may be near the place only."""
    wanted = _WORD.findall(cells[coder.word_column].lower())[:1]
    places = [
        at for at, word in enumerate(words) if wanted and wanted[0] in _WORD.findall(word.lower())
    ]
    number = whole_number(cells["word_number"])
    if len(places) == len(alike):
        return places[sum(whole_number(other["word_number"]) < number for other in alike)]

    def distance(place: int) -> int:
        before = sum(len(re.findall(r"\w+|'\w+", word.replace("-", ""))) for word in words[:place])
        return abs(before + 1 - number)

    return min(places, key=distance, default=None)


def _span(words: list[str], link: str) -> tuple[int, int] | None:
    """The first and last word of the link, where it was last said. Its end will do for it all."""
    pieces = [(piece, at) for at, word in enumerate(words) for piece in _WORD.findall(word.lower())]
    said, wanted = [piece for piece, _ in pieces], _WORD.findall(link.lower())
    for skipped in range(len(wanted)):
        size = len(wanted) - skipped
        for start in range(len(said) - size, -1, -1):
            if said[start : start + size] == wanted[skipped:]:
                return pieces[start][1], pieces[start + size - 1][1]
    return None
