"""Codes one transcript."""

from collections.abc import Sequence
from functools import lru_cache

from childsim.corpus.english.classes import NOUNS, Classes, classes_of
from childsim.corpus.english.phrases import noun_phrases
from childsim.corpus.utterance import Utterance
from childsim.phenomena.anaphoric_one.coder.antecedents import Discourse
from childsim.phenomena.anaphoric_one.coder.forms import PRONOUNS
from childsim.phenomena.anaphoric_one.coder.observations import Observation, observe
from childsim.phenomena.anaphoric_one.coder.records import Choices, Coding, Mention
from childsim.phenomena.anaphoric_one.coder.schemes import verdict

_PRONOUN_CLASSES = frozenset({"ONE", "IT", "HE", "HER"})


def code_transcript(
    utterances: Sequence[Utterance], counted: Sequence[bool], choices: Choices
) -> Coding:
    """Codes the pronouns of the `counted` utterances. Any utterance can supply an antecedent."""
    all_classes = [classes_of(utterance.tokens) for utterance in utterances]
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
        for position, word in enumerate(utterances[index].tokens):
            if word.text in PRONOUNS:
                seen = observe(discourse, index, position)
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


def _mention(
    seen: Observation, utterance: Utterance, index: int, position: int, choices: Choices
) -> Mention:
    tagged = bool(utterance.tokens[position].tag)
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
