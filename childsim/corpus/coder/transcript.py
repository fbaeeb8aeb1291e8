"""Codes one transcript."""

from collections.abc import Sequence
from functools import lru_cache

from childsim.corpus.coder import lexicon
from childsim.corpus.coder.antecedents import NOT_SPOKEN, Antecedent, Discourse, Link, spelled
from childsim.corpus.coder.candidates import FAMILY
from childsim.corpus.coder.classes import NOUNS, Classes, classes_of
from childsim.corpus.coder.empty_it import is_an_action, refers_to_nothing
from childsim.corpus.coder.forms import ONE, PRONOUNS, Form, Neighbours, form_of, is_negated
from childsim.corpus.coder.phrases import noun_phrases
from childsim.corpus.coder.records import Choices, Coding, Mention
from childsim.corpus.coder.schemes import Observation, verdict
from childsim.corpus.utterance import Utterance, Word

_PRONOUN_CLASSES = frozenset({"ONE", "IT", "HE", "HER"})


def code_transcript(
    utterances: Sequence[Utterance], counted: Sequence[bool], choices: Choices
) -> Coding:
    """Codes the pronouns of the `counted` utterances. Any utterance can supply an antecedent."""
    all_classes = [classes_of(utterance.words) for utterance in utterances]
    discourse = Discourse(utterances, all_classes, choices)
    mentions = []
    modified_nouns = bare_nouns = 0
    for index, (classes, counts) in enumerate(zip(all_classes, counted, strict=True)):
        if counts and not NOUNS.isdisjoint(classes):
            modified, bare = _count_nouns(classes, choices.modifiers)
            modified_nouns += modified
            bare_nouns += bare
        if _PRONOUN_CLASSES.isdisjoint(classes):
            continue
        for position, word in enumerate(utterances[index].words):
            if word.text in PRONOUNS:
                seen = _observe(discourse, index, position)
                if counts:
                    mentions.append(_mention(seen, utterances[index], index, position, choices))
    return Coding(mentions, modified_nouns, bare_nouns)


@lru_cache(maxsize=1 << 15)
def _count_nouns(classes: Classes, modifiers: str) -> tuple[int, int]:
    """How many common nouns have a modifier, and how many have none."""
    if "UNTAGGED" in classes:
        return 0, 0
    phrases = [phrase for phrase in noun_phrases(classes) if classes[phrase.head] in NOUNS]
    modified = sum(1 for phrase in phrases if phrase.modifier(modifiers))
    return modified, len(phrases) - modified


def _observe(discourse: Discourse, index: int, position: int) -> Observation:
    """Looks at one pronoun, and leaves it in the discourse for later ones to chain through."""
    words, classes = discourse.utterances[index].words, discourse.classes[index]
    pronoun = words[position].text
    form = form_of(words, classes, position)
    negated = is_negated(words, classes, position)
    if form.name == "none":
        return Observation(pronoun, form, negated, "", False, NOT_SPOKEN, False)

    start = position if form.start is None else form.start
    antecedent = discourse.antecedent(index, position, start)
    if pronoun == "it":
        near = Neighbours(words, classes, position)
        if refers_to_nothing(near) or (is_an_action(near) and antecedent.noun not in lexicon.TASKS):
            return Observation(pronoun, form, negated, "", False, NOT_SPOKEN, True)

    own_modifier, contrasts, described = "", False, None
    if pronoun in ONE:
        before, after = _own_modifiers(words, classes, position, form)
        own_modifier = spelled(words, before + after)
        contrasts = bool(before) or bool(after and antecedent.doubt)
        counting = before if discourse.choices.modifiers == "adjectives" else before + after
        if counting:
            text = spelled(words, range(start, max(position, *counting) + 1))
            described = Antecedent(text, spelled(words, counting), antecedent.noun)
    family = FAMILY.get(pronoun, pronoun)
    discourse.remember(index, Link(position, family, pronoun == "ones", antecedent, described))
    return Observation(pronoun, form, negated, own_modifier, contrasts, antecedent, False)


def _own_modifiers(
    words: Sequence[Word], classes: Classes, position: int, form: Form
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The positions of one's own modifiers, before it and after it."""
    if form.start is None:
        return (), ()
    not_modifiers = ("A", "THE", "THIS", "THAT", "MY", "HER", "'S", "ME", "OTHER", "NUMBER")
    before = tuple(at for at in range(form.start, position) if classes[at] not in not_modifiers)
    if classes[position - 1] != "THE":  # "the one" needs a modifier; "that one on top" may not be
        return before, ()
    phrase = next(phrase for phrase in noun_phrases(classes) if phrase.head == position)
    return before, phrase.post_modifier


def _mention(
    seen: Observation, utterance: Utterance, index: int, position: int, choices: Choices
) -> Mention:
    tagged = bool(utterance.words[position].tag)
    after_gap = utterance.link == "gap" and choices.window > 0
    return Mention(
        index,
        position,
        seen.pronoun,
        seen.form.name,
        seen.negated,
        seen.own_modifier,
        seen.antecedent.text,
        seen.antecedent.modifier,
        *verdict(seen, choices.scheme, tagged, after_gap),
    )
