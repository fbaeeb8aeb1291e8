"""Finds a sheet's rows again in a new coding, or in another person's sheet.

A row is the same word of the same utterance in the same transcript. Nothing that the coder decides
plays a part. An utterance may be repeated, so rows are paired in three rounds: those that also have
the same utterances before them, then those on the same line, and then the rest, in order. In each
round, rows pair only where as many of them look alike on each side.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import PurePath
from typing import Any, NamedTuple

from childsim.corpus.sheets.columns import Cells, letters, whole_number

_COMMON = 20  # an utterance that is in more transcripts than this points to none of them


class _Token(NamedTuple):
    row: int
    file: str
    age: str
    place: tuple[int, int]  # line and word number
    words: tuple[str, str]  # the word and its utterance
    context: str  # the three utterances before


def pair_rows(old: Sequence[Cells], new: Sequence[Cells], word_column: str) -> dict[int, int]:
    """Which row of `new` is about the same word as each row of `old`."""
    has_text = all(any(cells["utterance"] for cells in rows) for rows in (old, new))
    ours, theirs = (_grouped(_tokens(rows, word_column, has_text), "file") for rows in (old, new))
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for name, other in _pair_transcripts(ours, theirs):
        for alike in (("words", "context"), ("words", "place"), ("words",)):
            left = _grouped((each for each in ours[name] if each.row not in pairs), *alike)
            right = _grouped((each for each in theirs[other] if each.row not in taken), *alike)
            for look, tokens in left.items():
                if len(tokens) == len(right.get(look, ())):
                    pairs.update((a.row, b.row) for a, b in zip(tokens, right[look], strict=True))
                    taken.update(each.row for each in right[look])
    return pairs


def _tokens(rows: Sequence[Cells], word_column: str, has_text: bool) -> list[_Token]:
    """In the order spoken. In a sheet that doesn't give the utterance, its line stands for it."""
    tokens = []
    for row, cells in enumerate(rows):
        place = whole_number(cells["line"]), whole_number(cells["word_number"])
        said = _plain(cells["utterance"]) if has_text else str(place[0])
        words = _plain(cells[word_column].removesuffix("'s")), said
        age = cells["age_months"].replace(",", ".").partition(".")[0]
        context = _plain("".join(cells["context"].split(" | ")[-3:]))
        tokens.append(_Token(row, cells["file"], age, place, words, context))
    return sorted(tokens, key=attrgetter("place"))


def _plain(text: str) -> str:
    """Its letters, unless it is in another script."""
    text = text.removeprefix("'")
    return kept if 2 * len(kept := letters(text)) > len(text) or text.isascii() else text


def _pair_transcripts(
    old: dict[str, list[_Token]], new: dict[str, list[_Token]]
) -> Iterator[tuple[str, str]]:
    """By name. One that was moved or renamed is the one that has most of its utterances."""
    yield from ((name, name) for name in old if name in new)
    if not (moved := sorted(old.keys() - new.keys())):
        return
    said = {name: {each.words for each in tokens} for name, tokens in new.items()}
    holders = defaultdict(list)  # the transcripts that have each file name, and each utterance
    for name in new:
        for clue in (PurePath(name).name, *said[name]):
            holders[clue].append(name)
    for name in moved:
        ours, age = {each.words for each in old[name]}, old[name][0].age
        namesakes = set(holders[PurePath(name).name])
        rare = (words for words in ours if len(holders[words]) <= _COMMON)
        votes = Counter(other for words in rare for other in holders[words])
        likeness = {}
        for other in namesakes.union(dict(votes.most_common(_COMMON))):
            shared, same_age = len(ours & said[other]), age in ("", new[other][0].age)
            # "Do it" is said to every child, so an utterance or two prove nothing by themselves.
            if 2 * shared >= len(ours) and (shared > 2 or same_age):
                same_folder = PurePath(other).parent.name == PurePath(name).parent.name
                likeness[other] = shared, same_age, other in namesakes, same_folder
        best = [other for other in likeness if likeness[other] == max(likeness.values())]
        if len(best) == 1:
            yield name, best[0]


def _grouped(tokens: Iterable[_Token], *fields: str) -> dict[Any, list[_Token]]:
    groups, key = defaultdict(list), attrgetter(*fields)
    for token in tokens:
        groups[key(token)].append(token)
    return dict(groups)
