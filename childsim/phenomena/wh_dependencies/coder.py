"""Reads each wh-dependency's path off a dependency tree (Pearl & Sprouse 2013).

Parsers often attach a wh-word to the wrong verb. So the tree gives the clauses and their objects,
and the gap is found by following the clauses down to the one that has a place left open.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from childsim import Utterance, Word, coder
from childsim.corpus.english.lexicon import words as word_set
from childsim.phenomena.wh_dependencies import authors

ADJUNCTS = word_set("where when why how")
WH_WORDS = ADJUNCTS | word_set("what who whom whose which")

_BE = word_set("be is are am was were 's 're 'm")
_DO_OR_HAVE = word_set("do does did has have had")
_AUXILIARIES = _BE | _DO_OR_HAVE | word_set("'d 've 'll will wo would can ca could shall should")
_TO = word_set("to na ta")
# Verbs, by lemma, that take a question; a clause that a wh-word can leave; an infinitive.
_ASKING = word_set("know ask tell wonder remember forget guess show decide")
_BRIDGES = word_set("think say suppose guess bet believe hope wish figure pretend")
_CONTROL = word_set("go gon want wan have haf got get try need like suppose")
_INTRANSITIVE = word_set("be sit stand lie live sleep ride go come step jump walk climb play write")
_PREPOSITIONS = word_set("with for about at to from of like into under behind through")
_PARTICLES = word_set("in on")  # or prepositions
_ADVERBS = word_set("not n't just really always")
_CLAUSE_OPENERS = WH_WORDS | word_set(", if because cause while before after until but")


class Dependency(NamedTuple):
    word: Word  # the wh-word
    path: str  # such as IP-VP-PP
    in_main_clause: bool  # "what is it?", but not "I know what it is"


# The authors' paths are listed so that a sample which lacks one doesn't prove it absent.
@coder(
    name="wh-dependencies",
    language="eng",
    types=authors.COUNTS,
    open_types=True,
    choices={"questions": ("all", "main")},
)
def wh_paths(utterance: Utterance, questions: str) -> Iterator[tuple[Word, str, str]]:
    for word, path, in_main_clause in dependencies(utterance):
        if in_main_clause or questions == "all":
            yield word, path, "in a main clause" if in_main_clause else "in an embedded clause"


def dependencies(utterance: Utterance) -> Iterator[Dependency]:
    """Those of questions, main or embedded. A wh-word that has not moved has none."""
    if WH_WORDS.isdisjoint([token.text for token in utterance.tokens]):
        return
    words = utterance.words
    for wh in (word for word in words if word.text in WH_WORDS):
        rest = _after_wh_phrase(wh, words)
        clause = list(takewhile(lambda word: word.text not in _CLAUSE_OPENERS, rest))
        if not _has_verb(clause) or clause[0].text in ("about", "a", "an", "come"):
            continue  # "a what?", "what about this?", "what a mess it is"
        inverted = clause[0].text in _AUXILIARIES
        earlier = words[: wh.position]
        if _is_relative(wh, earlier, clause) or (not inverted and _is_adverbial(wh, earlier)):
            continue
        # A tagger may miss the verb of "what does the dog drink?".
        is_what_do = wh.text == "what" and clause[0].text in ("do", "does", "did")
        is_subject = wh.text not in ADJUNCTS and not is_what_do and _lacks_subject(clause)
        path = ["IP"] if is_subject else _path(wh, _first_verb(clause), clause)
        embedded = _has_verb(earlier[-3:]) and (is_subject or not inverted)
        yield Dependency(wh, "-".join(path), not (embedded and _is_subordinate(earlier)))


def _after_wh_phrase(wh: Word, words: Sequence[Word]) -> Sequence[Word]:
    """What follows "what", "what else", "what kind of truck" or "how big"."""
    rest = words[wh.position + 1 :]
    if wh.text == "how":
        has_noun = bool(rest) and rest[0].text in ("many", "much")
        rest = rest[1:] if has_noun or (rest and rest[0].tag in ("ADJ", "ADV")) else rest
    else:
        has_noun = wh.text in ("which", "whose") or wh.relation in ("det", "amod", "compound")
        if wh.text == "what" and not _has_verb(words[: wh.position]):
            has_noun = True  # whatever the tree says; but not in "I see what baby wants"
    inside = ("NOUN", "ADJ", "NUM") if has_noun else ()
    for place, word in enumerate(rest):
        is_aside = word.text in ("else", "all", ",") or word.tag == "INTJ"
        if not (is_aside or word.tag in inside or (has_noun and word.text in ("of", "one"))):
            return rest[place:]
    return ()


def _is_verbal(word: Word) -> bool:
    return word.tag in ("VERB", "AUX") or (word.text in _AUXILIARIES and word.tag != "PART")


def _has_verb(words: Sequence[Word]) -> bool:
    return any(map(_is_verbal, words))


def _can_ask(words: Sequence[Word]) -> bool:
    """Whether one of them is a verb that takes a question."""
    return any(word.lemma in _ASKING for word in words)


def _is_adverbial(wh: Word, earlier: Sequence[Word]) -> bool:
    """As in "call me when you're done", but not "tell me when you're done"."""
    return wh.text == "when" and not _can_ask(earlier[-2:])


def _is_relative(wh: Word, earlier: Sequence[Word], clause: Sequence[Word]) -> bool:
    """As in "the man who lives here"."""
    if wh.text == "which" and earlier and clause[0].position == wh.position + 1:
        return earlier[-1].tag not in ("VERB", "INTJ", "CCONJ", "PROPN")
    if wh.text in ("what", "how") or not earlier or earlier[-1].tag not in ("NOUN", "PRON", "NUM"):
        return False
    is_asked = _can_ask(earlier[-3:-1])
    is_inverted = clause[0].text in _AUXILIARIES and not _lacks_subject(clause)
    return not is_asked and not is_inverted and any(w.relation == "acl:relcl" for w in clause)


def _is_subordinate(earlier: Sequence[Word]) -> bool:
    """Not so in "I didn't do it who did it?", where one sentence follows another."""
    return _is_verbal(earlier[-1]) or earlier[-1].tag in ("ADP", "PART") or _can_ask(earlier[-3:])


def _lacks_subject(clause: Sequence[Word]) -> bool:
    """As in "happened", "is riding it", "is in there" and "did it", but not "did it say"."""
    first, *rest = [word for word in clause if _is_verbal(word) or word.text not in _ADVERBS]
    if first.text not in _AUXILIARIES:
        return _is_verbal(first)
    if not rest or rest[0].tag in ("VERB", "AUX"):
        return True
    if first.text in _BE:
        describes_a_noun = rest[0].tag == "ADJ" and rest[0].relation == "amod"
        is_predicate = rest[0].tag in ("ADP", "ADJ", "ADV") and rest[0].text not in ("this", "that")
        return is_predicate and not describes_a_noun
    is_subject = rest[0].text in ("i", "you", "he", "she", "we", "they")
    return first.text in _DO_OR_HAVE and not is_subject and not _has_verb(rest)


def _first_verb(clause: Sequence[Word]) -> Word:
    """The clause's own main verb, which may be "be"."""
    verbs = [word for word in clause if _is_verbal(word)]
    for verb, following in pairwise(verbs):
        is_inverted = verb is clause[0] and following.relation not in ("acl", "acl:relcl")
        if verb.text not in _AUXILIARIES or not (is_inverted or verb.relation.startswith("aux")):
            return verb
    return verbs[-1]


def _path(wh: Word, verb: Word, clause: Sequence[Word]) -> list[str]:
    """From the verb's own IP down to the gap."""
    rest = [word for word in clause if word.position > verb.position]
    preposition = _stranded(wh, verb, rest)
    if wh.text == "why":
        return ["IP", "VP"]
    is_bridge = verb.lemma in _BRIDGES and (wh.text, verb.lemma) != ("how", "say")
    if is_bridge and rest and rest[0].text not in _TO and _has_verb(rest):
        has_that = rest[0].text == "that" and len(rest) > 1 and not _is_verbal(rest[1])
        inner = rest[has_that:]
        above = ["IP", "VP", "CP_that" if has_that else "CP_null"]
        if inner[0].tag not in ("ADP", "SCONJ") and _has_verb(inner):
            is_subject = _is_verbal(inner[0]) and wh.text not in ADJUNCTS
            return above + (["IP"] if is_subject else _path(wh, _first_verb(inner), inner))
    if lower := _infinitive(verb, rest):
        # "What do you want to go there for?" asks why you want to.
        asks_why = preposition and preposition.text == "for" and _has_object(lower)
        has_room = wh.text in ADJUNCTS or preposition or not _has_object(lower)
        if not asks_why and (has_room or verb.text in ("gon", "going", "wan", "haf", "trying")):
            return ["IP", "VP", *_path(wh, lower, rest)]
    if not preposition:
        return ["IP", "VP"]
    before = clause[clause.index(preposition) - 1]
    in_a_noun_phrase = before.tag == "NOUN" and preposition.text in ("of", "about")
    return ["IP", "VP", "NP", "PP"] if in_a_noun_phrase else ["IP", "VP", "PP"]


def _infinitive(verb: Word, rest: Sequence[Word]) -> Word | None:
    """The verb of its complement: "do" in "want him to do" and in "make him do"."""
    if len(rest) > 1 and rest[0].text in _TO and (verb.lemma == "want" or rest[0].text != "to"):
        return rest[1]  # whatever its tag
    lower = next((word for word in rest if _is_verbal(word)), None)
    if lower is None:
        return None
    place = rest.index(lower)
    if place and rest[place - 1].text in _TO and (verb.lemma in _CONTROL or verb.text in _CONTROL):
        return lower
    is_complement = lower.head is verb and lower.relation == "xcomp" and lower.text != "like"
    return lower if is_complement else None


def _has_object(verb: Word) -> bool:
    """And no room for another, as "give" has."""
    after = [word.relation for word in verb.dependents if word.position > verb.position]
    return verb.lemma not in ("give", "call", "tell", "show", "name") and "obj" in after


def _stranded(wh: Word, verb: Word, rest: Sequence[Word]) -> Word | None:
    """A preposition that has lost its object: "with" in "what are you playing with?"."""
    for word, following in zip(rest, [*rest[1:], None], strict=False):
        if word.text not in _PREPOSITIONS | _PARTICLES:
            continue
        if _is_verbal(word) and verb.lemma not in ("look", "sound", "taste", "feel", "smell"):
            continue
        is_its_object = following and following.tag not in ("ADP", "INTJ", "CCONJ", "SCONJ")
        if following and (following.relation == "vocative" or following.text in ("now", "today")):
            is_its_object = False
        if is_its_object or (wh.text in ADJUNCTS and word.text not in ("from", "to", "at")):
            continue
        last_verb = [verb, *(w for w in rest[: rest.index(word)] if _is_verbal(w))][-1]
        if word.text in _PREPOSITIONS or last_verb.lemma in _INTRANSITIVE or _has_object(last_verb):
            return word
    return None
