"""Noun phrases, with their modifiers and roles taken from a dependency tree where there is one."""

from collections.abc import Sequence
from functools import lru_cache

from childsim.corpus.english import lexicon
from childsim.corpus.english.classes import Classes
from childsim.corpus.english.phrases import Phrase, noun_phrases
from childsim.corpus.english.post_modifiers import LINKS
from childsim.corpus.utterance import Utterance, Word

# A short utterance's tree adds something only where a phrase is followed by what may open a
# modifier, or has a noun before its head that may be an adjective under a wrong tag.
_OPENERS = LINKS | {"PREP", "A", "ADJ", "WHAT"}
_SHORT = 14  # words
_CHILDREN = ("Target_Child", "Child")  # whose speech parsers do badly on
_MODIFIERS = frozenset({"nmod", "acl", "acl:relcl", "amod"})
# Parsers often attach the place to the noun in "put the ball in the box".
_PLACING = lexicon.words("put place stick set lay leave keep throw drop pour hang")


def phrases_of(utterance: Utterance, classes: Classes) -> Sequence[Phrase]:
    """Reading a tree takes time, so it is read only where word order leaves room for doubt."""
    phrases, open_to_doubt = _by_word_order(classes)
    if not open_to_doubt or utterance.role in _CHILDREN or not utterance.words[0].get("relation"):
        return phrases
    amended = [_amended(phrase, utterance.words[phrase.head], classes) for phrase in phrases]
    inside = {at for phrase in amended for at in phrase.post_modifier}
    return [each._replace(embedded=True) if each.head in inside else each for each in amended]


@lru_cache(maxsize=1 << 15)
def _by_word_order(classes: Classes) -> tuple[Sequence[Phrase], bool]:
    """The phrases, and whether a tree might change them."""
    phrases, padded = noun_phrases(classes), (*classes, "")
    if len(classes) > _SHORT:
        return phrases, bool(phrases)
    return phrases, any(
        phrase.compound or padded[phrase.head + 1] in _OPENERS for phrase in phrases
    )


def _amended(phrase: Phrase, head: Word, classes: Classes) -> Phrase:
    adjectives, last = set(phrase.adjectives), phrase.head
    first = len(classes)
    for word in head.dependents:
        if word.position < phrase.head:
            if word.relation == "amod" and classes[word.position] not in ("OTHER", "NUMBER"):
                adjectives.add(word.position)
        elif _is_post_modifier(word, head):
            inside = _subtree(word)
            first, last = min(first, *inside), max(last, *inside)
    return Phrase(
        min([phrase.start, *adjectives]),
        phrase.head,
        tuple(sorted(adjectives)),
        tuple(at for at in phrase.compound if at not in adjectives),
        tuple(range(max(first, phrase.head + 1), last + 1)),
        embedded=head.relation.startswith("nmod"),
        relation=head.relation,
    )


def _is_post_modifier(word: Word, noun: Word) -> bool:
    if word.relation != "nmod":
        return word.relation in _MODIFIERS
    prepositions = [each.text for each in word.dependents if each.relation == "case"]
    is_placed = noun.relation == "obj" and noun.head and noun.head.get("lemma") in _PLACING
    return bool(prepositions) and "of" not in prepositions and not is_placed


def _subtree(word: Word) -> list[int]:
    found = [word]
    for each in found:
        found += [below for below in each.dependents if below.relation != "punct"]
    return [each.position for each in found]
