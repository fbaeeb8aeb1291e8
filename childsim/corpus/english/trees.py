"""Noun phrases, with their modifiers and roles taken from a dependency tree where there is one."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from childsim.corpus.english import lexicon
from childsim.corpus.english.classes import Classes
from childsim.corpus.english.phrases import Phrase, noun_phrases
from childsim.corpus.english.post_modifiers import LINKS, LONGEST
from childsim.corpus.utterance import Utterance, Word

# Reading a tree takes time, so a short utterance's is read only if it could add a modifier: the
# words must leave room for one, and the file must name a modifier's relation (UD's or GRASP's).
_OPENERS = LINKS | {"PREP", "A", "ADJ", "WHAT"}  # of a modifier after the noun
_AFTER = r"NMOD(?![-:]POSS)|ACL|NJCT|[CX]MOD|POSTMOD|INCROOT"
_BEFORE = "AMOD"  # an adjective that is tagged as a noun looks like part of a compound
_ANY = re.compile("")
_RELATIONS = {  # by whether there is room after a noun, and before one
    (True, False): re.compile(rf"\|(?i:{_AFTER})"),
    (False, True): re.compile(rf"\|(?i:{_BEFORE})"),
    (True, True): re.compile(rf"\|(?i:{_AFTER}|{_BEFORE})"),
}
_EXPLETIVE = re.compile("EXPL|ESUBJ", re.IGNORECASE)
_SHORT = 14  # words
_CHILDREN = ("Target_Child", "Child")  # whose speech parsers do badly on
_MODIFIERS = frozenset({"nmod", "acl", "acl:relcl", "amod"})
# Parsers often attach the place to the noun in "put the ball in the box".
_PLACING = lexicon.words("put place stick set lay leave keep throw drop pour hang")


def phrases_of(utterance: Utterance, classes: Classes) -> Sequence[Phrase]:
    phrases, relations = _by_word_order(classes)
    if not (relations and wants_tree(utterance, classes) and utterance.words[0].get("relation")):
        return phrases
    amended = [_amended(phrase, utterance.words[phrase.head], classes) for phrase in phrases]
    inside = {at for phrase in amended for at in phrase.post_modifier}
    return [each._replace(embedded=True) if each.head in inside else each for each in amended]


def wants_tree(utterance: Utterance, classes: Classes) -> bool:
    """Whether a tree could change the phrases that word order gives."""
    relations = _by_word_order(classes)[1]
    if relations is None or utterance.role in _CHILDREN:
        return False
    return not utterance.source_tree or bool(relations.search(utterance.source_tree))


def is_expletive(utterance: Utterance, position: int) -> bool:
    """Whether the tree says so. It is read only if the file names that relation."""
    if utterance.source_tree and not _EXPLETIVE.search(utterance.source_tree):
        return False
    return utterance.words[position].get("relation") == "expl"


@lru_cache(maxsize=1 << 16)
def _by_word_order(classes: Classes) -> tuple[Sequence[Phrase], re.Pattern | None]:
    """The phrases, and the relations in a tree that might change them."""
    phrases, padded = noun_phrases(classes), (*classes, "")
    opened = compound = False
    for phrase in phrases:
        if phrase.post_modifier or len(classes) > _SHORT:
            return phrases, _ANY
        opened = opened or padded[phrase.head + 1] in _OPENERS
        compound = compound or bool(phrase.compound)
    return phrases, _RELATIONS.get((opened, compound))


def _amended(phrase: Phrase, head: Word, classes: Classes) -> Phrase:
    adjectives, last = set(phrase.adjectives), phrase.head
    first = len(classes)
    for word in head.dependents:
        if word.position < phrase.head:
            if word.relation == "amod" and classes[word.position] not in ("OTHER", "NUMBER"):
                adjectives.add(word.position)
        elif word.relation in _MODIFIERS and _is_post_modifier(word, head):
            inside = _subtree(word)
            first, last = min(first, *inside), max(last, *inside)
    is_long = len(classes) > _SHORT  # in a short one, word order shows the roles well enough
    return Phrase(
        min([phrase.start, *adjectives]),
        phrase.head,
        tuple(sorted(adjectives)),
        tuple([at for at in phrase.compound if at not in adjectives]),
        tuple(range(max(first, phrase.head + 1), last + 1)[:LONGEST]),
        head.relation.startswith("nmod"),
        head.relation if is_long else "",
    )


def _is_post_modifier(word: Word, noun: Word) -> bool:
    if word.relation != "nmod":
        return True
    prepositions = [each.text for each in word.dependents if each.relation == "case"]
    is_placed = noun.relation == "obj" and noun.head and noun.head.get("lemma") in _PLACING
    return bool(prepositions) and "of" not in prepositions and not is_placed


def _subtree(word: Word) -> list[int]:
    found = [word]
    for each in islice(found, LONGEST):
        found += [below for below in each.dependents if below.relation != "punct"]
    return [each.position for each in found]
