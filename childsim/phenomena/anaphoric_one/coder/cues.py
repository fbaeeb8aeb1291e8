"""The cues by which antecedents are ranked. Each is a row of weights.csv."""

from collections.abc import Sequence
from functools import cache, lru_cache

from childsim.corpus.english import lexicon
from childsim.corpus.english.classes import ARTICLES, PREPOSITIONS, VERBS, Classes, Neighbours
from childsim.corpus.english.phrases import Phrase
from childsim.corpus.utterance import Token, Utterance

Cues = tuple[str, ...]

# After these a preposition belongs to the verb: "put on your hat" names no place.
_PHRASAL_VERBS = lexicon.words("""
    put turn try take pull bring hold listen happened talk knock tip look looking point
""")
# What is said of an event or a state of affairs, more than of a thing.
_VERBS_OF_THOUGHT = lexicon.words("""
    know knew think thought believe guess mean means meant say said tell told understand remember
    forget forgot explain happen happens happened depends feels felt sounds seems seemed
""")
_APPRAISALS = lexicon.words("""
    fun hard easy true fine great weird strange interesting amazing crazy terrible awful possible
    important worth like because just not
""")
_POSSESSIVES = dict.fromkeys(("his", "her", "its", "their", "'s"), "HIS")
_DETERMINERS = {"A": "a", "THE": "the", "THIS": "this", "THAT": "this", "MY": "my", "HIS": "his"}
_RELATIONS = {"nsubj": "subject", "nsubj:pass": "subject", "obj": "object", "iobj": "object"}
_IN_THE_BACKGROUND = ("place", "comparison", "exclamation", "had by a pronoun")
_FOCAL = ("thing", "creature", "person", "name", "substance")
_LONG = 12  # words
_ROOM_FOR_A_CLAUSE = 7  # words, after "it"


def noun_cues(words: Sequence[Token], classes: Classes, phrase: Phrase, meaning: str) -> Cues:
    """A phrase is focal if it names a thing or a being, as more than a place or a comparison."""
    first = words[phrase.start].text
    return _noun_cues(
        meaning,
        _role(words, classes, phrase),
        _POSSESSIVES.get(first) or classes[phrase.start],
        phrase.embedded,
        bool(phrase.adjectives or phrase.post_modifier),
    )


@cache
def _noun_cues(meaning: str, role: str, first: str, embedded: bool, modified: bool) -> Cues:
    """`first` is the class of the phrase's first word."""
    cues = [f"noun: {meaning}", f"role: {role}"]
    if meaning != "name" or first in ("HIS", "MY"):
        cues.append(f"determiner: {_DETERMINERS.get(first, 'none')}")
    if embedded:
        cues.append("inside another phrase")
    if modified:
        cues.append("modified")
    if role == "place" and meaning in ("thing", "furniture"):
        cues.append("a thing named as a place")
    if meaning == "part" and first == "MY":
        cues.append("part of a speaker's body")
    is_thing = meaning in _FOCAL or (meaning == "unlisted" and first in ("HIS", *ARTICLES))
    if is_thing and role not in _IN_THE_BACKGROUND and not embedded:
        cues.append("focal")
    return tuple(cues)


def _role(words: Sequence[Token], classes: Classes, phrase: Phrase) -> str:
    start = phrase.start
    before = words[start - 1].text if start else ""
    earlier = words[start - 2].text if start > 1 else ""
    if before == "like" and (earlier not in ("you", "i", "we", "n't", "not", "he", "she", "they")):
        return "comparison"
    if before == "what" and classes[start] == "A":
        return "exclamation"
    if start and classes[start - 1] in PREPOSITIONS:
        if earlier in _PHRASAL_VERBS or before in ("about", "up", "down", "out", "off"):
            return "object"
        is_place = classes[start - 1] in ("IN", "TO") or before == "at"
        return "place" if is_place else "after a preposition"
    by_order = _role_by_order(classes, start, phrase.head)
    if by_order in ("subject", "object", "other"):
        return _RELATIONS.get(phrase.relation, by_order)
    return by_order


@lru_cache(maxsize=1 << 15)
def _role_by_order(classes: Classes, start: int, head: int) -> str:
    earlier, before = [name for name in ("", "", *classes[:start]) if name != "NOT"][-2:]
    after = classes[head + 1] if head + 1 < len(classes) else ""
    if "BE" in (earlier, before) and {earlier, before} & {"IT", "HE"}:
        return "predicate of a pronoun"  # "it's a duck"
    if before == "HAVE" and not {"IT", "HE"}.isdisjoint(classes[max(start - 3, 0) : start]):
        return "had by a pronoun"  # "it has a tail"
    if before == "BE" or (earlier == "BE" and before in ("THAT", "THIS", "THERE")):
        return "presented"  # "here's a duck", "is that a duck?"
    if before in VERBS or (before in ("ME", "IT", "HER") and earlier in VERBS):
        return "object"
    if after in VERBS or after in ("AUX", "NOT"):
        return "subject"
    return "said alone" if VERBS.isdisjoint(classes) else "other"


def pronoun_cues(utterance: Utterance, near: Neighbours, start: int) -> Cues:
    """The cues to a pronoun's having no antecedent. `start` is where its own phrase begins."""
    cues = ["none"]
    if len(near.words) > _LONG:
        cues.append("none: in a long utterance")
    if near.classes[start] in ("THIS", "THAT"):
        cues.append("none: 'this one'")
    before = near.kind(-1)
    has_room = near.text(0) == "it" and len(near.words) - near.position > _ROOM_FOR_A_CLAUSE
    if has_room and utterance.words[near.position].get("relation") == "expl":
        cues.append("none: an expletive in the tree")
    verb = near.skipping(("AUX", "NOT", "ADV", "VERY"), 1)
    if near.kind(verb) == "BE":
        predicate = verb + 1 + (near.kind(verb + 1) in ("VERY", "ADV"))
        cues.append("none: subject of 'be'")
        if near.text(verb) in ("was", "were"):
            cues.append("none: subject of 'was'")
        if near.text(predicate) in _APPRAISALS:
            cues.append("none: appraised")
        elif near.kind(predicate) == "ADJ":
            cues.append("none: given a property")
        elif near.kind(predicate) in ("A", "THE", "MY", "NAME", "NOUN"):
            cues.append("none: given a name")
        if "TO" in near.classes[near.position + predicate + 1 : near.position + predicate + 3]:
            cues.append("none: before an infinitive")
    elif near.text(-1) in _VERBS_OF_THOUGHT or near.text(verb) in _VERBS_OF_THOUGHT:
        cues.append("none: with a verb of thought")
    elif before in VERBS and before != "BE":
        cues.append("none: object of a verb")
    elif before in PREPOSITIONS:
        cues.append("none: after a preposition")
    return tuple(cues)
