"""What can be observed of one pronoun, before any scheme gives it a type."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from childsim.corpus.english import lexicon
from childsim.corpus.english.classes import DETERMINERS, Neighbours
from childsim.corpus.english.empty_it import is_an_action, refers_to_nothing
from childsim.phenomena.anaphoric_one.coder.antecedents import NOT_SPOKEN, Discourse
from childsim.phenomena.anaphoric_one.coder.candidates import FAMILY, Antecedent, WordSpan, spelled
from childsim.phenomena.anaphoric_one.coder.forms import ONE, PRONOUNS, Form, form_of, is_negated
from childsim.phenomena.anaphoric_one.coder.options import Link
from childsim.phenomena.anaphoric_one.coder.ranker import Chances, favouring_a_property

_PRONOUN_CLASSES = frozenset({"ONE", "IT", "HE", "HER"})
_POINTING = lexicon.words("this that these those which what")
_NOT_MODIFIERS = DETERMINERS | {"HER", "'S", "WHAT", "OTHER", "NUMBER"}
_NO_ANTECEDENT = ((NOT_SPOKEN, 1.0),)


@dataclass(slots=True)
class Observation:
    pronoun: str
    form: Form
    negated: bool
    chances: Chances = _NO_ANTECEDENT  # of each antecedent, the chosen one first
    among_adults: bool = False
    own_modifier: str = ""
    why_noun_alone: str = ""  # why this "one" can't take in its antecedent's modifier
    empty: bool = False  # an "it" that stands for no noun phrase

    @property
    def antecedent(self) -> Antecedent:
        return self.chances[0][0]


def observations(
    discourse: Discourse, counted: Sequence[bool]
) -> Iterator[tuple[int, int, Observation]]:
    """Each pronoun that is counted, or that one could chain through, with where it stands."""
    wanted: list[int] = []
    for index in reversed(range(len(counted))):
        if _PRONOUN_CLASSES.isdisjoint(discourse.classes[index]):
            continue
        if counted[index] or (wanted and wanted[-1] - index <= discourse.window):
            wanted.append(index)
    for index in reversed(wanted):
        for position, word in enumerate(discourse.utterances[index].tokens):
            if word.text in PRONOUNS:
                yield index, position, _observe(discourse, index, position)


def _observe(discourse: Discourse, index: int, position: int) -> Observation:
    """Also leaves the pronoun in the discourse, for later ones to chain through."""
    words, classes = discourse.utterances[index].tokens, discourse.classes[index]
    pronoun = words[position].text
    near = Neighbours(words, classes, position)
    form, negated = form_of(near), is_negated(near)
    if form.name == "none":
        return Observation(pronoun, form, negated)
    if pronoun == "it" and refers_to_nothing(near):
        return Observation(pronoun, form, negated, empty=True)
    start = position - form.own_words
    among_adults = discourse.is_among_adults(index)
    chances = discourse.chances(index, near, start, among_adults)
    seen = Observation(pronoun, form, negated, chances, among_adults)
    if pronoun in ONE:
        return _observe_one(discourse, index, near, seen)
    is_task = seen.antecedent.noun in lexicon.TASKS
    if pronoun == "it" and is_an_action(near) and not is_task:
        return Observation(pronoun, form, negated, empty=True)
    discourse.remember(Link(index, position, FAMILY.get(pronoun, pronoun), chances))
    if among_adults:
        seen.chances = favouring_a_property(chances)
    return seen


def _observe_one(
    discourse: Discourse, index: int, near: Neighbours, seen: Observation
) -> Observation:
    words, position, antecedent = near.words, near.position, seen.antecedent
    start = position - seen.form.own_words
    before = [at for at in range(start, position) if near.classes[at] not in _NOT_MODIFIERS]
    after: Sequence[int] = ()
    if near.kind(-1) == "THE":  # "the one" needs a modifier, but "put that one on top" has none
        phrases = discourse.phrases[index]
        after = phrases[bisect_left(phrases, position, key=attrgetter("head"))].post_modifier
    points = words[start].text in _POINTING
    why = _contrast(near, before, after, antecedent)
    if antecedent.modifier and not why:
        if _has_faded(antecedent, index, points, discourse.window):
            why = "the modifier was said too long before"
        elif discourse.has_rival(antecedent, index):
            why = "the noun was said with different modifiers"

    counting = before if discourse.modifiers == "adjectives" else [*before, *after]
    itself = None
    if counting:
        span = WordSpan(index, start, max(position, *counting) + 1)
        itself = Antecedent(span, antecedent.noun, antecedent.head, spelled(words, counting))
    elif points and not (antecedent.span or antecedent.missing):  # "this one ... it"
        itself = Antecedent(WordSpan(index, start, position + 1))
    reached = [(each.noun_alone(), p) for each, p in seen.chances] if why else seen.chances
    plural, singles_out = seen.pronoun == "ones", points or bool(counting)
    discourse.remember(Link(index, position, "one", reached, plural, itself, singles_out))
    seen.own_modifier, seen.why_noun_alone = spelled(words, [*before, *after]), why
    return seen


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
    return antecedent.span is not None and index - antecedent.span.utterance > reach
