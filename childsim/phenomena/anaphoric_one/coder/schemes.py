"""From what was observed to an event type (rules 6 to 9)."""

from childsim.corpus.coder import UNCODED, UNINFORMATIVE
from childsim.phenomena.anaphoric_one.coder.antecedents import IN_A_GAP
from childsim.phenomena.anaphoric_one.coder.forms import ONE
from childsim.phenomena.anaphoric_one.coder.observations import Observation
from childsim.phenomena.anaphoric_one.coder.ranker import signs_of_doubt, trained

_WRONG_FORM = 0.04  # how often the form of "one" is wrong in real speech
_NEEDS_THE_SCENE = 0.5  # a convention: no labelled data says how often the scene changes a type


def verdict(
    seen: Observation, scheme: str, tagged: bool, after_gap: bool
) -> tuple[str, str, float]:
    """The type, the reason for it, and the doubt."""
    is_one = seen.pronoun in ONE
    if scheme == "lwf" and not is_one:
        return UNINFORMATIVE, "only 'one' counts in this scheme", 0.0
    if not tagged:
        return UNCODED, "the utterance has no tags", 1.0
    if seen.form.name == "none":
        return UNINFORMATIVE, f"not an anaphor: {seen.form.why_none}", _WRONG_FORM
    # Even if the utterance settles the matter by itself. Those that do are not typical, and the
    # uncoded are shared out like the coded.
    if after_gap:
        return UNCODED, IN_A_GAP.missing, 1.0
    doubt = trained().doubt(signs_of_doubt(seen.chances, seen.among_adults))
    if is_one:
        doubt += (1 - doubt) * _WRONG_FORM
    if seen.empty:
        return UNINFORMATIVE, "'it' stands for no noun phrase", doubt
    antecedent = seen.antecedent
    small = seen.form.name == "small" or scheme == "lwf"
    without_property = "dir_syn_amb" if small else UNINFORMATIVE
    if seen.why_noun_alone and (antecedent.modifier or antecedent.missing):
        reason = f"it stands for the noun alone: {seen.why_noun_alone}"
        return without_property, reason, _NEEDS_THE_SCENE
    if antecedent.missing:
        return UNCODED, antecedent.missing, 1.0
    if not antecedent.modifier:
        reason = "its antecedent has no modifier" if antecedent.span else "no antecedent was spoken"
        return without_property, reason, doubt
    event = "dir_ref_syn_amb" if small else "indir_unamb"
    if is_one and seen.negated:
        reason = "negated after a property: the scene could make it unambiguous"
        return event, reason, max(doubt, _NEEDS_THE_SCENE)
    return event, "its antecedent mentions a property", doubt
