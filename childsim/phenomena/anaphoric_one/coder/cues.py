"""The cues in the words around a noun phrase, or a pronoun. Each is a row of weights.csv."""

from collections.abc import Sequence
from functools import cache, lru_cache

from childsim.corpus.english import lexicon
from childsim.corpus.english.classes import (
    ARTICLES,
    PREPOSITIONS,
    VERBS,
    Classes,
    Neighbours,
    two_before,
)
from childsim.corpus.english.phrases import Phrase
from childsim.corpus.english.trees import is_expletive
from childsim.corpus.english.uses import SUITED
from childsim.corpus.utterance import Token, Utterance

Cues = tuple[str, ...]

# A phrase in one of these roles says something of the topic, and doesn't become the topic.
BACKGROUND = ("place", "comparison", "exclamation", "had by a thing", "deed or sound")

# After these a preposition belongs to the verb: "put on your hat" names no place.
_PHRASAL_VERBS = lexicon.words("""
    put turn try take pull bring hold listen happened talk knock tip look looking point
""")
_LIKERS = lexicon.words("you i we n't not he she they")
_GIVING = lexicon.words("give gives gave giving")
_LIGHT_VERBS = lexicon.words("take takes took taking do does did doing make makes making")
_SAYING = lexicon.words("say says said saying go goes going went")
_PRAISE = lexicon.words("good nice great big poor")
_DETERMINERS = {"A": "a", "THE": "the", "THIS": "this", "THAT": "this", "MY": "my", "HIS": "his"}
_RELATIONS = {"nsubj": "subject", "nsubj:pass": "subject", "obj": "object", "iobj": "object"}
_CONCRETE = ("thing", "creature", "person", "name", "substance")
# What is said of an event or a state of affairs, more than of a thing.
_VERBS_OF_THOUGHT = lexicon.words("""
    know knew think thought believe guess mean means meant say said tell told understand remember
    forget forgot explain happen happens happened depends feels felt sounds seems seemed
""")
_APPRAISALS = lexicon.words("""
    fun hard easy true fine great weird strange interesting amazing crazy terrible awful possible
    important worth like because just not
""")
_BEFORE_THE_VERB = ("AUX", "NOT", "ADV", "VERY")
_LONG = 12  # words
_ROOM_FOR_A_CLAUSE = 7  # words, after "it"


@cache
def noun_cues(
    meaning: str, role: str, first: str, embedded: bool, modified: bool, general: bool, topic: bool
) -> Cues:
    """A phrase is focal if it names a thing or a being, and not in the background.

    `first` is the class of its first word. "Focal" is always the last cue.
    """
    determiner = _DETERMINERS.get(first, "none")
    cues = [f"role: {role}", f"noun: {meaning}"]
    if meaning != "name" or first in ("HIS", "MY"):
        cues.append(f"determiner: {determiner}")
    if meaning == "unlisted":  # a new thing is "a" something; its parts are "the" or "his"
        cues.append(f"unlisted, with determiner: {determiner}")
    if general:
        cues.append("a general noun")
    if topic:
        cues.append("named lately")
    if embedded:
        cues.append("inside another phrase")
    if modified:
        cues.append("modified")
    if role == "place" and meaning in ("thing", "furniture"):
        cues.append("a thing named as a place")
    if meaning == "part" and first == "MY":
        cues.append("part of a speaker's body")
    is_thing = meaning in _CONCRETE or (meaning == "unlisted" and determiner not in ("none", "his"))
    if is_thing and role not in BACKGROUND and not embedded:
        cues.append("focal")
    return tuple(cues)


def role_of(
    words: Sequence[Token], classes: Classes, phrase: Phrase, meaning: str, has_verb: bool
) -> str:
    """`has_verb` is whether the utterance has one."""
    start, head = phrase.start, phrase.head
    before = words[start - 1].text if start else ""
    earlier = words[start - 2].text if start > 1 else ""
    if before in ("than", "as") or (before == "like" and earlier not in _LIKERS):
        return "comparison"
    if before in ("what", "such") and classes[start] == "A":
        return "exclamation"
    if start and classes[start - 1] in PREPOSITIONS:
        if earlier in _PHRASAL_VERBS or before in ("about", "up", "down", "out", "off"):
            return "object"
        is_place = classes[start - 1] in ("IN", "TO") or before == "at"
        return "place" if is_place else "after a preposition"
    if meaning not in _CONCRETE:
        if classes[start] == "A":  # "give it a push", "take a bite"
            is_deed = before in _LIGHT_VERBS or earlier in _GIVING
        elif classes[start] in ARTICLES:
            is_deed = False
        else:  # "it says baa", "chomp chomp", "more pushing"
            noun = words[head].text
            is_repeated = head > 0 and words[head - 1].text == noun
            is_deed = before in _SAYING or is_repeated or noun.endswith("ing")
        if is_deed:
            return "deed or sound"
        if not has_verb and words[start].text in _PRAISE:  # "good throw"
            return "exclamation"
    if before == "be" and classes[start] == "A":  # "you're going to be a doctor"
        return "comparison"
    if before == "has" or (earlier, before) == ("'s", "got"):
        return "had by a thing"  # "it has a tail"
    after = classes[head + 1] if head + 1 < len(classes) else ""
    role = _role_by_order(classes[max(start - 4, 0) : start], after)
    if role == "other" and not has_verb:
        return "presented" if classes[start] in ARTICLES else "said alone"  # "oh, a duck"
    if phrase.relation and role in ("subject", "object", "other"):
        return _RELATIONS.get(phrase.relation, role)
    return role


@lru_cache(maxsize=1 << 15)
def _role_by_order(leading: Classes, after: str) -> str:
    earlier, before = two_before(leading)
    if "BE" in (earlier, before) and {earlier, before} & {"IT", "HE"}:
        return "predicate of a pronoun"  # "it's a duck"
    if before == "HAVE" and not {"IT", "HE"}.isdisjoint(leading[-3:]):
        return "had by a thing"  # "does it have a tail?"
    if before == "BE" or (earlier == "BE" and before in ("THAT", "THIS", "THERE")):
        return "presented"  # "here's a duck", "is that a duck?"
    if before in VERBS or (before in ("ME", "IT", "HER") and earlier in VERBS):
        return "object"
    return "subject" if after in VERBS or after in ("AUX", "NOT") else "other"


def suited_nouns(near: Neighbours, start: int) -> frozenset[str]:
    """Those that suit the verb in "spin it", "does it spin?" or "it's spinning"."""
    before = near.text(start - near.position - 1)
    after = near.text(2 if near.kind(1) in ("AUX", "BE") else 1)
    return SUITED.get(before) or SUITED.get(after, frozenset())


def cues_to_none(utterance: Utterance, near: Neighbours, start: int) -> Cues:
    """The cues to a pronoun's having no antecedent. `start` is where its own phrase begins."""
    cues = ["none"]
    if len(near.words) > _LONG:
        cues.append("none: in a long utterance")
    if near.classes[start] in ("THIS", "THAT"):
        cues.append("none: 'this one'")
    before = near.kind(-1)
    has_room = near.text(0) == "it" and len(near.words) - near.position > _ROOM_FOR_A_CLAUSE
    if has_room and is_expletive(utterance, near.position):
        cues.append("none: an expletive in the tree")
    verb = near.skipping(_BEFORE_THE_VERB, 1)
    if near.kind(verb) == "BE":
        predicate = verb + 1 + (near.kind(verb + 1) in ("VERY", "ADV"))
        cues.append("none: subject of 'be'")
        if near.text(predicate) in _APPRAISALS:
            cues.append("none: appraised")
        elif near.kind(predicate) == "ADJ":
            cues.append("none: given a property")
        elif near.kind(predicate) in ("A", "THE", "MY", "NAME", "NOUN"):
            cues.append("none: given a name")
    elif near.text(-1) in _VERBS_OF_THOUGHT or near.text(verb) in _VERBS_OF_THOUGHT:
        cues.append("none: with a verb of thought")
    elif before in VERBS and before != "BE":
        cues.append("none: object of a verb")
    elif before in PREPOSITIONS:
        cues.append("none: after a preposition")
    return tuple(cues)
