"""What can be observed of one pronoun, before any scheme gives it a type."""

from collections.abc import Sequence
from typing import NamedTuple

from childsim.corpus.english import lexicon
from childsim.corpus.english.classes import DETERMINERS, Classes, Neighbours
from childsim.corpus.english.empty_it import is_an_action, refers_to_nothing
from childsim.corpus.english.phrases import noun_phrases
from childsim.phenomena.anaphoric_one.coder.antecedents import (
    NOT_SPOKEN,
    Antecedent,
    Discourse,
    Link,
    spelled,
)
from childsim.phenomena.anaphoric_one.coder.candidates import FAMILY
from childsim.phenomena.anaphoric_one.coder.forms import ONE, Form, form_of, is_negated

_POINTING = lexicon.words("this that these those which what")
_NOT_MODIFIERS = DETERMINERS | {"HER", "'S", "WHAT", "OTHER", "NUMBER"}


class Observation(NamedTuple):
    pronoun: str
    form: Form
    negated: bool
    antecedent: Antecedent = NOT_SPOKEN
    own_modifier: str = ""
    why_noun_alone: str = ""  # why this "one" can't take in its antecedent's modifier
    empty: bool = False  # an "it" that stands for no noun phrase


def observe(discourse: Discourse, index: int, position: int) -> Observation:
    """Also leaves the pronoun in the discourse, for later ones to chain through."""
    words, classes = discourse.utterances[index].tokens, discourse.classes[index]
    pronoun = words[position].text
    near = Neighbours(words, classes, position)
    form, negated = form_of(near), is_negated(near)
    if form.name == "none":
        return Observation(pronoun, form, negated)
    if pronoun in ONE:
        return _observe_one(discourse, index, near, Observation(pronoun, form, negated))
    if pronoun == "it" and refers_to_nothing(near):
        return Observation(pronoun, form, negated, empty=True)
    antecedent = discourse.antecedent(index, position, position)
    if pronoun == "it" and is_an_action(near) and antecedent.noun not in lexicon.TASKS:
        return Observation(pronoun, form, negated, empty=True)
    discourse.remember(index, Link(position, FAMILY.get(pronoun, pronoun), antecedent))
    return Observation(pronoun, form, negated, antecedent)


def _observe_one(
    discourse: Discourse, index: int, near: Neighbours, seen: Observation
) -> Observation:
    words, position = near.words, near.position
    start = position - seen.form.own_words
    before = [at for at in range(start, position) if near.classes[at] not in _NOT_MODIFIERS]
    after = _post_modifier(discourse.classes[index], position)
    points = words[start].text in _POINTING
    antecedent = discourse.antecedent(index, position, start)
    why = _contrast(near, before, after, antecedent)
    if antecedent.modifier and not why:
        if _has_faded(antecedent, index, points, discourse.choices.window):
            why = "the modifier was said too long before"
        elif discourse.has_rival(antecedent, index):
            why = "the noun was said with different modifiers"

    counting = before if discourse.choices.modifiers == "adjectives" else [*before, *after]
    itself = None
    if counting:
        text = spelled(words, range(start, max(position, *counting) + 1))
        itself = Antecedent(text, spelled(words, counting), antecedent.noun, index)
    reached = antecedent.noun_alone() if why else antecedent
    link = Link(position, "one", reached, seen.pronoun == "ones", itself, points or bool(counting))
    discourse.remember(index, link)
    own_modifier = spelled(words, [*before, *after])
    return seen._replace(antecedent=antecedent, own_modifier=own_modifier, why_noun_alone=why)


def _post_modifier(classes: Classes, position: int) -> Sequence[int]:
    # "The one" needs a modifier, but "put that one on top" has none.
    if not position or classes[position - 1] != "THE":
        return ()
    return next(each.post_modifier for each in noun_phrases(classes) if each.head == position)


def _contrast(
    near: Neighbours, before: Sequence[int], after: Sequence[int], antecedent: Antecedent
) -> str:
    """Rule 7."""
    if before or (after and antecedent.has_post_modifier):
        return "it has a modifier of its own"
    colours = lexicon.COLOURS.intersection(antecedent.modifier.split())
    if colours and near.kind(1) == "BE" and near.text(2) in lexicon.COLOURS - colours:
        return "it is said to be another colour"
    return ""


def _has_faded(antecedent: Antecedent, index: int, points: bool, window: int) -> bool:
    """Unlike "it", which stands for a thing that stays in view, "one" stands for words.

    So no chain carries a modifier to "one" from beyond the window. "This one" can pick its thing
    out by pointing, and reaches half as far.
    """
    reach = max(window // 2, 1) if points else window
    return index - antecedent.said > reach
