"""Anaphoric *one* on the live page: its words and drawings."""

import re
from collections.abc import Sequence

from childsim.learning.phenomenon import UNINFORMATIVE
from childsim.learning.rule import Settings
from childsim.learning.settings import period
from childsim.model.agents import Infant
from childsim.phenomena.anaphoric_one.events import Event, Reading, Thing
from childsim.phenomena.anaphoric_one.page.scene import picture
from childsim.phenomena.anaphoric_one.page.sentences import EXAMPLE, SCENES, typed_event
from childsim.phenomena.anaphoric_one.page.trees import weighed
from childsim.phenomena.anaphoric_one.types import TYPES
from childsim.views.chain.explainer import Explainer, Picture, WeighedReading

REASONS = {
    "dir_unamb": "a {noun} is in view but no {modifier} one, so ‘one’ must include ‘{modifier}’",
    "dir_ref_syn_amb": "a {modifier} {noun} is in view, which fits ‘{noun}’ with or without "
    "‘{modifier}’",
    "dir_syn_amb": "no property was mentioned, so ‘one’ means ‘{noun}’, as N′ or as N⁰",
    "indir_unamb": "‘{pronoun}’ stands for the whole of ‘a {modifier} {noun}’, property and all",
    "different_property": "the {noun} in view isn't {modifier}, so ‘one’ can't include "
    "‘{modifier}’",
    "unknown_property": "no {noun} is in view, so there is nothing to check ‘{modifier}’ against",
    "ungrammatical": "the words around ‘one’ can't be parsed",
    UNINFORMATIVE: "the words don't fit the scene",
}
NO_PROPERTY = "‘{pronoun}’ stands for a whole noun phrase, and picks out nothing with a property"


class OneExplainer(Explainer):
    first_learners = ("dir-eo", "dir-filtered", "indir-pro")  # one rule under three filters
    glossary = {
        "Antecedent": "the earlier words that a pronoun stands for.",
        "Small ‘one’": "‘one’ with a word such as ‘another’ or ‘that’ before it, so that it "
        "stands for less than a whole noun phrase. In ‘Do you want one?’ it stands for a whole "
        "one, as ‘it’ does.",
        "N⁰, N′, NP": "the noun alone (‘bottle’); the noun with any adjectives (‘bottle’, ‘red "
        "bottle’); the whole noun phrase (‘a red bottle’). For adults, small ‘one’ is N′.",
        "Property": "what an adjective says of a thing, such as being red.",
        "Filter": "decides which events a learner learns from.",
        "Weight": "how likely a learner finds a reading, given its beliefs and this event.",
        "Adult reading": "belief that ‘one’ is N′, times belief that it includes the property.",
    }
    headline = "p_adult"
    plane = {"'one' is N′, or NP": ("p_np", "p_nbar"), "Property matters": ("p_incl", "p_prop")}
    example, scenes = EXAMPLE, tuple(SCENES)

    def typed(self, sentence: str, scene: str) -> Event:
        return typed_event(sentence, scene)

    def label(self, kind: str) -> str:
        label = TYPES.get(kind, kind).partition(":")[0]
        return label[0].upper() + label[1:]

    def reason(self, event: Event, kind: str) -> str:
        reason = REASONS[kind]
        if event.form == "whole" and (event.negated or not event.modifier):
            reason = NO_PROPERTY
        reason = re.sub(r"\ba(?= [aeiou])", "an", reason.format_map(vars(event)))
        return getattr(event, "why_no_property", "") or reason

    def pictures(self, event: Event) -> dict[str, Picture]:
        mentioned = Thing(event.noun, event.modifier or "")
        return {
            "mentioned": picture("mentioned", [mentioned], mentioned),
            "scene": picture("in view", event.scene, event.scene),
        }

    def readings(self, infant: Infant) -> list[WeighedReading]:
        in_dp = "p_np" in infant.beliefs
        return [weighed(infant.event, each, in_dp=in_dp) for each in _readings(infant)]

    def change(self, infant: Infant) -> str:
        if _has_stopped(infant):
            t = period(infant.settings)
            return f"This learner uses only its first t events (t = {t:,g}), and has had them."
        explain, readings = CHANGES.get(infant.peers.theory.rule.name), _readings(infant)
        return explain(str(infant.kind), readings, infant.settings) if explain and readings else ""


def _readings(infant: Infant) -> list[Reading]:
    weigh = infant.peers.theory.rule.readings
    if not weigh or _has_stopped(infant):
        return []
    return weigh(str(infant.kind), infant.before, infant.settings)


def _has_stopped(infant: Infant) -> bool:
    limited = infant.peers.theory.rule.name in ("pearl-lidz", "syntactocentric")
    return limited and infant.taken_in - 1 >= period(infant.settings)


def _counting(kind: str, readings: Sequence[Reading], settings: Settings) -> str:
    shares: dict[str, float] = {}
    for each in readings if kind != "indir_unamb" else ():
        shares[each.category] = shares.get(each.category, 0) + each.weight
    shares.pop("N⁰", None)  # it gets the rest
    if kind != "dir_syn_amb":
        shares["the property"] = sum(each.weight for each in readings if each.with_property)
    listed = ", ".join(f"{name} {share:.3f}" for name, share in shares.items())
    return f"Each belief moves a little towards its total weight: {listed}."


def _stepping(kind: str, readings: Sequence[Reading], settings: Settings) -> str:
    nbar = sum(each.weight for each in readings if each.category == "N′")
    targets = [f"N′ to its total weight, {nbar:.3f}"] if settings.analyses != "semantic" else []
    if settings.analyses != "syntactic" and kind not in ("dir_syn_amb", "unknown_property"):
        share = readings[0].weight / nbar if nbar else 0
        targets.append(f"the property to its share of N′'s weight, {share:.3f}")
    linked = "" if kind == "dir_syn_amb" else " They are linked, so one can pull the other."
    step = f"Beliefs move 1/{period(settings) + 1:,.0f} of the way"
    return f"{step}: {'; '.join(targets)}.{linked}" if targets else ""


# For each rule, one line on how an event's weights become a change of belief.
CHANGES = {
    "pearl-mis": _counting,
    "pearl-mis-dp": _counting,
    "pearl-lidz": _stepping,
    "syntactocentric": lambda *_: "N′ is known already, so only the property's belief can move.",
    "regier-gahl": lambda *_: "By exact Bayes, these weights are the new beliefs.",
}
