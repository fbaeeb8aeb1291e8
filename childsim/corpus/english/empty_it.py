"""Recognises an "it" that stands for no noun phrase."""

from childsim.corpus.english import lexicon
from childsim.corpus.english.classes import PREPOSITIONS, Neighbours

_WEATHER = lexicon.words("""
    rain rains rained raining snow snows snowed snowing pouring drizzling thundering hailing sunny
    windy rainy cloudy foggy stormy
""")
_OUTDOORS = lexicon.words("cold hot warm chilly cool freezing dark light nice wet")
_OCCASIONS = lexicon.words("late early turn fault matter")
_JUDGEMENTS = lexicon.words("""
    hard easy easier harder difficult fun nice good better best important dangerous polite silly
    possible necessary okay alright safe naughty rude
""")
_CONSOLATIONS = lexicon.words("okay ok alright")
_BEFORE_OBJECTS = PREPOSITIONS | {"VERB", "PARTICIPLE", "GET"}
_DOING = lexicon.words("do does did doing done")
# Between "it" and its predicate: "it's going to be too cold out".
_LINKING_CLASSES = ("BE", "AUX", "NOT", "VERY", "TO", "A", "MY", "OTHER", "NUMBER", "'S")
_LINKING_WORDS = lexicon.words("""
    going gonna gon na getting gets got starting started stopped still almost nearly too so just
    pretty quite already about all has been will
""")


def refers_to_nothing(near: Neighbours) -> bool:
    before = near.text(-1)
    if before in ("stop", "quit", "darn", "damn") or (before, near.text(1)) == ("take", "easy"):
        return True
    if before == "like" and near.text(-2) in ("looks", "sounds", "seems"):
        return near.kind(1) in ("", ",")
    if near.kind(-1) == "BE" and near.text(-2) in ("that", "time", "day", "who"):
        return near.text(-2) != "that" or near.kind(1) in ("", ",")  # "that's it"
    if near.kind(-1) in _BEFORE_OBJECTS and near.kind(1) != "BE":
        return near.text(1) in _WEATHER  # an object, unless as in "hear it raining"
    return _has_empty_predicate(near)


def is_an_action(near: Neighbours) -> bool:
    """As in "you did it", but not "did it fall?" or "it rolls, does it?"."""
    if near.text(-1) not in _DOING:
        return False
    return near.text(-1) in ("doing", "done") or (
        near.kind(-2) in ("I", "HE", "NAME", "WHO", "AUX", "NOT", "TO")
        or (near.text(-1) == "do" and near.kind(1) != "VERB")
    )


def _has_empty_predicate(near: Neighbours) -> bool:
    step = 1
    while near.kind(step) in _LINKING_CLASSES or near.text(step) in _LINKING_WORDS:
        step += 1
    predicate, following = near.text(step), near.text(step + 1)
    copular = "BE" in (near.kind(-1), near.kind(-2), *map(near.kind, range(1, step)))
    if predicate in _WEATHER or predicate == "matter":
        return True
    if predicate in _OUTDOORS and following in ("out", "outside", "today", "tonight"):
        return True
    if predicate in _OUTDOORS and following == "in" and near.text(step + 2) in ("here", "there"):
        return True
    if predicate in ("seems", "looks"):  # "it looks like rain", "it seems you're tired"
        step += 2 if following in ("like", "that", "as") else 1
        return near.kind(step) in ("I", "HE", "IT", "BUT") or near.text(step) in _WEATHER
    if predicate in ("takes", "took", "take"):
        return "TIME" in map(near.kind, range(step + 1, step + 5))
    if not copular:
        return False
    if predicate in _OCCASIONS or "TIME" in (near.kind(step), near.kind(step + 1)):
        return near.text(step + 1) != "birthday" and near.kind(step + 1) != "NOUN"
    if predicate in _CONSOLATIONS or (predicate, following) in (("good", "thing"), ("too", "bad")):
        return True
    return predicate in _JUDGEMENTS and _has_own_subject_clause(near, step + 1)


def _has_own_subject_clause(near: Neighbours, step: int) -> bool:
    """There is one in "it's nice to see you". In "it's hard to open", "it" is what is opened."""
    if near.text(step) in ("for", "that", "if", "when"):
        return near.text(step) != "for" or "TO" in map(near.kind, range(step, step + 8))
    if near.kind(step) != "TO":
        return False
    intransitive = near.text(step + 1) in ("be", "go", "sit", "share", "wait", "sleep", "run")
    stranded = near.kind(step + 3) in ("", ",") and near.kind(step + 2) in ("IN", "WITH", "PREP")
    return intransitive or not (stranded or near.kind(step + 2) in ("", ",", "ADV"))
