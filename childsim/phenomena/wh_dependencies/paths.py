"""A wh-dependency's path: the phrases that hold the gap but not the wh-word, outermost first."""

from collections.abc import Sequence
from typing import NamedTuple

from childsim import InputError

CPS = ("CP_null", "CP_that", "CP_for", "CP_whether", "CP_after")
PHRASES = ("IP", "VP", "NP", "PP", "ADJP", *CPS)
MAX_LENGTH = 30

_SPELLINGS = {phrase.lower(): phrase for phrase in PHRASES}


class WhDependency(NamedTuple):
    path: str  # "IP-VP"
    phrases: tuple[str, ...]  # ("IP", "VP")
    trigrams: tuple[str, ...]  # ("start IP VP", "IP VP end")
    plain_trigrams: tuple[str, ...]  # the same, with every kind of CP called "CP"


def dependency(path: str) -> WhDependency:
    written = [part.strip().lower() for part in path.split("-")]
    for part in written:
        if part not in _SPELLINGS:
            raise InputError(
                f"{path!r:.60} is not a path: join phrases with hyphens, as in IP-VP-PP. "
                f"The phrases are {', '.join(PHRASES)}"
            )
    if len(written) > MAX_LENGTH:
        raise InputError(f"a path has at most {MAX_LENGTH} phrases, not {len(written):,}")
    phrases = tuple(_SPELLINGS[part] for part in written)
    plain = ["CP" if phrase in CPS else phrase for phrase in phrases]
    return WhDependency("-".join(phrases), phrases, _trigrams(phrases), _trigrams(plain))


def _trigrams(phrases: Sequence[str]) -> tuple[str, ...]:
    padded = ["start", *phrases, "end"]
    return tuple(" ".join(padded[first : first + 3]) for first in range(len(phrases)))


def classify(event: WhDependency) -> str:
    return event.path


def misperceive(event: WhDependency) -> WhDependency:
    """The infant doesn't catch the complementizer. This is childsim's, not the paper's."""
    return dependency("-".join("CP_null" if each in CPS else each for each in event.phrases))
