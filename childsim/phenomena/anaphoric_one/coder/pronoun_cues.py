"""The cues that lie in a pronoun's own words. Each is a row of weights.csv."""

from childsim.corpus.english import lexicon
from childsim.corpus.english.classes import PREPOSITIONS, VERBS, Neighbours
from childsim.corpus.english.trees import is_expletive
from childsim.corpus.english.uses import SUITED
from childsim.corpus.utterance import Utterance
from childsim.phenomena.anaphoric_one.coder.noun_cues import Cues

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


def suited_nouns(near: Neighbours, start: int) -> frozenset[str]:
    """Those that suit the verb in "spin it", "does it spin?" or "it's spinning"."""
    return SUITED.get(near.text(start - near.position - 1)) or SUITED.get(
        near.text(2 if near.kind(1) in ("AUX", "BE") else 1), frozenset()
    )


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
