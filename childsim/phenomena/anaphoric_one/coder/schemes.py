"""From what was observed to an event type (rules 6 to 9)."""

from typing import NamedTuple

from childsim.phenomena.anaphoric_one.coder.antecedents import IN_A_GAP
from childsim.phenomena.anaphoric_one.coder.forms import ONE
from childsim.phenomena.anaphoric_one.coder.observations import Observation
from childsim.phenomena.anaphoric_one.coder.records import UNCODED
from childsim.phenomena.anaphoric_one.types import UNINFORMATIVE


class Verdict(NamedTuple):
    type: str
    reason: str
    needs_review: bool = False


def verdict(seen: Observation, scheme: str, tagged: bool, after_gap: bool) -> Verdict:
    is_one = seen.pronoun in ONE
    if scheme == "lwf" and not is_one:
        return Verdict(UNINFORMATIVE, "only 'one' counts in this scheme")
    if not tagged:
        return Verdict(UNCODED, "the utterance has no tags", True)
    if seen.form.name == "none":
        return Verdict(UNINFORMATIVE, f"not an anaphor: {seen.form.why_none}")
    # Even if the utterance settles the matter by itself. Those that do are not typical, and the
    # uncoded are shared out like the coded.
    if after_gap:
        return Verdict(UNCODED, IN_A_GAP.missing, True)
    if seen.empty:
        return Verdict(UNINFORMATIVE, "'it' stands for no noun phrase")
    antecedent = seen.antecedent
    small = seen.form.name == "small" or scheme == "lwf"
    without_property = "dir_syn_amb" if small else UNINFORMATIVE
    if seen.why_noun_alone and (antecedent.modifier or antecedent.missing):
        reason = f"it stands for the noun alone: {seen.why_noun_alone}"
        return Verdict(without_property, reason, True)
    if antecedent.missing:
        return Verdict(UNCODED, antecedent.missing, True)
    if not antecedent.modifier:
        reason = "its antecedent has no modifier" if antecedent.text else "no antecedent was spoken"
        return Verdict(without_property, reason)
    event = "dir_ref_syn_amb" if small else "indir_unamb"
    if is_one and seen.negated:
        return Verdict(event, "negated after a property: the scene could make it unambiguous", True)
    if antecedent.doubt:
        return Verdict(event, f"its antecedent mentions a property, but {antecedent.doubt}", True)
    return Verdict(event, "its antecedent mentions a property")
