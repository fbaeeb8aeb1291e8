"""Lines up a childes-db row's gloss with its stems and tags.

The gloss has the words as spoken: retraced ones too, and "gonna" where the transcript has
"gonna [: going to]". The stems and tags have what was finally meant, and a compound may have none.
"""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from childsim.corpus.memo import CACHED
from childsim.corpus.readers.english_forms import split_clitics
from childsim.corpus.readers.main_tier import spelling

LONGEST_TO_ALIGN = 200  # words; aligning takes quadratic time
_MOST_STEMS = 3  # for one spoken word: "dunno" is "do not know"
# A word with its own stem scores 1. These are the scores of a word, or a stem, with no partner.
_COMPOUND, _RETRACED, _LEFT_OVER, _UNSPOKEN = 0.4, -0.1, -0.3, -0.6
_IRREGULAR = {
    "i": "me my mine",
    "you": "your yours",
    "he": "him his",
    "she": "her hers",
    "we": "us our ours",
    "they": "them their theirs",
    "it": "its",
    "one": "ones",
    "this": "these",
    "that": "those",
    "a": "an",
    "be": "is are am was were been being",
    "go": "went goes going gone",
    "have": "has had",
    "do": "does did done",
    "will": "wo",
}
_CLOSED_CLASSES = ("pro", "pron", "det", "qn", "num")
_MARKS = {"meta": "@q", "sing": "@si", "L2": "@s", "on": "@o", "bab": "@b", "wplay": "@wp"}
_IRREGULAR_PLURALS = ("men", "children", "feet", "teeth", "mice", "geese", "people")

_Step = tuple[int | None, int, int]  # a spoken word, its first stem and how many stems it takes


def aligned(
    spoken: Sequence[str], stems: Sequence[str], tags: Sequence[str], language: str
) -> Iterator[tuple[str, str]]:
    """Each word that was finally said and its item, as CHAT and its %mor would have them."""
    for word, stem, taken in _steps(spoken, stems):
        said = "" if word is None else spoken[word]
        for place in range(stem, stem + taken):
            yield _pair(said, stems[place], tags[place], taken > 1, language)
        if word is None or taken:
            continue
        if "+" in said and said not in spoken[word + 1 :]:
            yield said, f"n|{said}"  # nearly all compounds are nouns
        elif stem == len(stems):  # nothing follows, so it was not retraced
            yield said, ""


def _steps(spoken: Sequence[str], stems: Sequence[str]) -> list[_Step]:
    """Settles what is plain from the end, and searches only among the words before that."""
    plain: list[_Step] = []
    word, stem = len(spoken) - 1, len(stems) - 1
    while word >= 0 and stem >= 0 and _plainly_paired(spoken, stems, word, stem):
        plain.append((word, stem, 1))
        word, stem = word - 1, stem - 1
    if word < 0 and stem < 0:
        return plain[::-1]
    return _best_steps(spoken[: word + 1], stems[: stem + 1], at_end=not plain) + plain[::-1]


def _plainly_paired(spoken: Sequence[str], stems: Sequence[str], word: int, stem: int) -> bool:
    """A form of the stem, or else an irregular one with nothing to spare and a form before it."""
    if _is_form(spoken[word], stems[stem]):
        return True
    after_form = word == stem and (not word or _is_form(spoken[word - 1], stems[stem - 1]))
    return after_form and "+" not in spoken[word]


def _best_steps(spoken: Sequence[str], stems: Sequence[str], at_end: bool) -> list[_Step]:
    words, count = len(spoken), len(stems)
    # A word that is one stem's form is unlikely to be an irregular form of another.
    known = [any(_is_form(said, stem) for stem in stems) for said in spoken]
    best = {(words, count): (0.0, 0, 0)}  # the score from here on, and the words and stems to take
    for word in range(words, -1, -1):
        for stem in range(count, -1, -1):
            moves = [(_UNSPOKEN, 0, 1)] if stem < count else []
            if word < words:
                skip = _LEFT_OVER if at_end and stem == count else _RETRACED
                # First among equals, since it is the last of a repeated word that counts.
                moves.insert(0, (_COMPOUND if "+" in spoken[word] else skip, 1, 0))
                if stem < count and known[word]:
                    moves.append((float(_is_form(spoken[word], stems[stem])), 1, 1))
                for taken in range(1, min(_MOST_STEMS, count - stem) + 1):
                    if not known[word] or (taken > 1 and _is_form(spoken[word], stems[stem])):
                        score = _likeness(spoken[word], "".join(stems[stem : stem + taken]))
                        moves.append((score - 0.05 * (taken - 1), 1, taken))
            scored = [(round(s + best[word + w, stem + t][0], 6), w, t) for s, w, t in moves]
            if scored:
                best[word, stem] = max(scored, key=lambda move: move[0])
    steps: list[_Step] = []
    word = stem = 0
    while (word, stem) != (words, count):
        _, moved, taken = best[word, stem]
        steps.append((word if moved else None, stem, taken))
        word, stem = word + moved, stem + taken
    return steps


@lru_cache(CACHED)
def _is_form(said: str, stem: str) -> bool:
    host, stem = split_clitics(spelling(said))[0], _plain(stem)
    if host == stem or stem in _IRREGULAR:
        return host == stem or host in _IRREGULAR[stem].split()
    inflected = len(stem) > 2 and host.startswith(stem[:-1]) and len(host) - len(stem) in range(5)
    return inflected and host.endswith(("s", "ed", "ing", "er", "est", "y"))


@lru_cache(CACHED)
def _likeness(said: str, stems: str) -> float:
    """Under the 1 that a form of the stem scores."""
    return 0.9 * SequenceMatcher(None, spelling(said)[:30], _plain(stems)[:30]).ratio()


def _plain(stem: str) -> str:
    return stem.partition("~")[0].partition("&")[0].lower()


@lru_cache(CACHED)
def _pair(said: str, stem: str, tag: str, shared: bool, language: str) -> tuple[str, str]:
    """`shared` says that the spoken word stands for other stems too."""
    tag, stem = tag.partition("~")[0], stem.partition("~")[0]
    is_closed = tag.partition(":")[0] in _CLOSED_CLASSES or stem == "one"
    replaced = language in ("eng", "") and is_closed and not _is_form(said, stem)
    if shared or replaced or not said:
        said = _meant(spelling(said), stem, shared) or said
    host = split_clitics(spelling(said))[0]
    # The table has no suffixes, so a plural shows only as a noun that differs from its stem.
    is_plural = host != stem.lower() and host.endswith(("s", *_IRREGULAR_PLURALS))
    plural = "-PL" if tag in ("n", "noun") and is_plural else ""
    return said + _MARKS.get(tag, ""), f"{tag}|{stem}{plural}"


def _meant(said: str, stem: str, shared: bool) -> str:
    """The form of the stem that "em" or "dis" stands for."""
    host, *clitics = [said] if shared else split_clitics(said)
    forms = [_plain(stem), *_IRREGULAR.get(_plain(stem), "").split()]
    ending = host[-2:] if shared else host[-1:]
    alike = [form for form in forms if form.endswith(ending)] or forms[:1]
    form = max(alike, key=lambda form: SequenceMatcher(None, form, host[:30]).ratio())
    return form + "".join(clitics) if spelling(form) else ""
