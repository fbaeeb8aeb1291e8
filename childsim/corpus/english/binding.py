"""Finds the noun phrase that a pronoun can't stand for, because the two share a clause."""

from functools import lru_cache

from childsim.corpus.english.classes import PREPOSITIONS, VERBS, Classes
from childsim.corpus.english.phrases import noun_phrases

_LONGEST_CLAUSE = 12  # words before the pronoun


def clause_mate(classes: Classes, pronoun: int) -> int | None:
    """The position of "ball" in "put the ball in it", or of "dog" in "the dog bit him"."""
    if pronoun < 2 or classes[pronoun] == "HE" or classes[pronoun - 1] == "BE":
        return None
    start = max(pronoun - _LONGEST_CLAUSE, 0)
    found = _in_clause(classes[start : pronoun + 2], pronoun - start)
    return None if found is None else start + found


@lru_cache(maxsize=1 << 14)
def _in_clause(classes: Classes, pronoun: int) -> int | None:
    before = pronoun - 2 if classes[pronoun - 1] in PREPOSITIONS else pronoun - 1
    starts = {phrase.head: phrase.start for phrase in noun_phrases(classes)}
    starts |= {at: at for at, name in enumerate(classes) if name in ("HE", "IT", "HER")}
    if classes[before] not in VERBS:
        return before if before in starts and before < pronoun - 1 else None
    if classes[pronoun + 1 : pronoun + 2] in (("BE",), ("AUX",)):  # "the dog thinks it's his"
        return None
    subject = before - 1
    while subject > 0 and classes[subject] in ("AUX", "NOT", "BE"):
        subject -= 1
    if subject not in starts:
        return None
    opens_clause = not starts[subject] or classes[starts[subject] - 1] not in VERBS | PREPOSITIONS
    return subject if opens_clause else None
