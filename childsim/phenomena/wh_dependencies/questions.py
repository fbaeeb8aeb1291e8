"""Invents a question for any path. The words are only for show: a learner sees just the path."""

from collections.abc import Sequence
from random import Random

GAP = "__"
BARE, PAST, ING = range(3)
# Each verb's three forms, by the phrase that follows it on the path.
VERBS = {
    "": ["see saw seeing", "find found finding", "draw drew drawing", "bring brought bringing"],
    "IP": ["want wanted wanting", "need needed needing"],
    "VP": ["keep kept keeping"],
    "NP": ["see saw seeing", "find found finding"],
    "NP CP": ["hear heard hearing"],
    "PP": ["play played playing", "run ran running"],
    "ADJP": ["feel felt feeling"],
    "CP_null": ["think thought thinking", "say said saying"],
    "CP_that": ["think thought thinking", "say said saying"],
    "CP_for": ["ask asked asking"],
    "CP_whether": ["wonder wondered wondering"],
    "CP_after": ["laugh laughed laughing", "leave left leaving"],
    "subject": ["laugh laughed laughing", "fall fell falling", "sing sang singing"],
}
NAMES = ("Mummy", "Daddy", "Grandma", "Teddy", "the baby")


def question(phrases: Sequence[str], rng: Random) -> str:
    """With the gap marked, as in "What did you want to play with __?"."""
    if tuple(phrases) == ("IP",):
        return f"Who {GAP} {_verb('subject', PAST, rng)}?"
    wh = {"IP": "Who", "NP": "How many"}.get(phrases[-1], "What")
    if phrases[0] != "IP":
        return f"{wh} about {_words(phrases, ING, rng)}?"
    if phrases[1] != "VP":
        return f"{wh} did {_words(phrases[1:], ING, rng)} {_verb('subject', BARE, rng)}?"
    return f"{wh} did {rng.choice(('you', *NAMES[:2]))} {_words(phrases[1:], BARE, rng)}?"


def _words(phrases: Sequence[str], form: int, rng: Random, above: str = "") -> str:
    """The first phrase, with the others inside it. `form` is that of its verb."""
    if not phrases:
        return GAP
    phrase, inner = phrases[0], phrases[1] if phrases[1:] else ""

    def rest(form: int = ING) -> str:
        return _words(phrases[1:], form, rng, phrase)

    if phrase == "IP":
        finite = above.startswith("CP") and above != "CP_for"
        to, form = ("", PAST) if finite else ("to ", BARE)
        if inner != "VP":  # the gap is the subject, or inside it
            return f"{rest()} {to}{_verb('subject', form, rng)}"
        subject = rng.choice(NAMES[2:]) + " " if above.startswith("CP") else ""
        return f"{subject}{to}{rest(form)}"
    if phrase == "VP":
        of_news = inner == "NP" and any(each.startswith("CP") for each in phrases[2:3])
        return f"{_verb('NP CP' if of_news else inner, form, rng)} {rest()}"
    if phrase == "NP":
        noun = "the news" if inner.startswith("CP") else "a picture"
        return f"{noun} {rest()}" if inner else f"{GAP} of the toys"
    if phrase == "PP":
        usual = {"PP": "along", "VP": "instead of", "CP": "like"}.get(inner[:2], "with")
        return f"{'of' if above in ('NP', 'ADJP') else usual} {rest()}"
    if phrase == "ADJP":
        return f"{'afraid' if inner else 'worth'} {rest()}"
    return rest() if phrase == "CP_null" else f"{phrase.removeprefix('CP_')} {rest()}"


def _verb(before: str, form: int, rng: Random) -> str:
    return rng.choice(VERBS[before]).split()[form]
