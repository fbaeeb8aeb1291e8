"""Codes one transcript."""

from collections.abc import Iterator, Sequence
from itertools import compress

from childsim.corpus.english.classes import NOUNS
from childsim.corpus.utterance import Utterance
from childsim.phenomena.anaphoric_one.coder.antecedents import Discourse
from childsim.phenomena.anaphoric_one.coder.candidates import spelled
from childsim.phenomena.anaphoric_one.coder.forms import PRONOUNS
from childsim.phenomena.anaphoric_one.coder.observations import Observation, observe
from childsim.phenomena.anaphoric_one.coder.ranker import trained
from childsim.phenomena.anaphoric_one.coder.records import Choices, CodedPronouns, Mention
from childsim.phenomena.anaphoric_one.coder.schemes import verdict

_PRONOUN_CLASSES = frozenset({"ONE", "IT", "HE", "HER"})


def code_transcript(
    utterances: Sequence[Utterance], counted: Sequence[bool], choices: Choices
) -> CodedPronouns:
    """Codes the pronouns of the `counted` utterances. Any utterance can supply an antecedent."""
    discourse = Discourse(utterances, choices, trained())
    mentions = [
        _mention(discourse, index, position, seen)
        for index, position, seen in observations(discourse, counted)
        if counted[index]
    ]
    modified = [
        bool(phrase.modifier(choices.modifiers))
        for classes, phrases in compress(
            zip(discourse.classes, discourse.phrases, strict=True), counted
        )
        if phrases and "UNTAGGED" not in classes
        for phrase in phrases
        if classes[phrase.head] in NOUNS
    ]
    return CodedPronouns(mentions, modified.count(True), modified.count(False))


def observations(
    discourse: Discourse, counted: Sequence[bool]
) -> Iterator[tuple[int, int, Observation]]:
    """Each pronoun that is counted, or that one could chain through, with where it stands."""
    wanted: list[int] = []
    for index in reversed(range(len(counted))):
        if _PRONOUN_CLASSES.isdisjoint(discourse.classes[index]):
            continue
        if counted[index] or (wanted and wanted[-1] - index <= discourse.choices.window):
            wanted.append(index)
    for index in reversed(wanted):
        for position, word in enumerate(discourse.utterances[index].tokens):
            if word.text in PRONOUNS:
                yield index, position, observe(discourse, index, position)


def _mention(discourse: Discourse, index: int, position: int, seen: Observation) -> Mention:
    utterances, choices = discourse.utterances, discourse.choices
    tagged = bool(utterances[index].tokens[position].tag)
    after_gap = utterances[index].link == "gap" and choices.window > 0
    link = seen.antecedent.span
    return Mention(
        index,
        position,
        seen.pronoun,
        seen.form.name,
        seen.negated,
        seen.own_modifier,
        spelled(utterances[link.utterance].tokens, range(link.start, link.stop)) if link else "",
        seen.antecedent.modifier,
        *verdict(seen, choices.scheme, tagged, after_gap, discourse.ranker),
        link,
    )
