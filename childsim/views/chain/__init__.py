"""One step's whole chain as plain data: from what was said to what the infant now believes.

`html.py` and `text.py` show it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from childsim.learning.theory import Theory
from childsim.model.agents import Infant
from childsim.model.model import MONTHS, Model
from childsim.phenomena.anaphoric_one.events import Event, Thing
from childsim.phenomena.anaphoric_one.types import TYPES, UNINFORMATIVE
from childsim.scenario.plan import Plan
from childsim.views.chain.trees import Antecedent, antecedents

_REASONS = {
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


class Heard(NamedTuple):
    """What reached the infant. A declared phenomenon has no mentioned thing and no scenes."""

    age: float
    number: int  # of the event, from 1
    speaker: str
    utterance: str
    missed: bool
    mentioned: Thing | None = None  # its colour is "" where none was mentioned
    scene: tuple[Thing, ...] | None = None
    perceived: tuple[Thing, ...] | None = None  # None too if the event was missed

    @property
    def mistaken(self) -> bool:
        return not self.missed and self.perceived != self.scene


@dataclass(frozen=True)
class Chain:
    learner: str
    infant: int
    heard: Heard | None  # None where nothing was said to this infant in the last step
    kind: str | None
    kind_label: str
    kind_reason: str
    passed: bool
    filter_reason: str
    readings: tuple[Antecedent, ...]
    before: dict[str, float]
    after: dict[str, float]

    @property
    def no_readings_reason(self) -> str:
        if not self.passed:
            return "Nothing to weigh."
        return "This learner's rule gives no weights for this event."


def chain(infant: Infant) -> Chain:
    """What the infant made of the model's last step."""
    theory, kind, event = infant.learning.theory, infant.kind, infant.event
    after, scenic = infant.beliefs, isinstance(event, Event)
    readings = []
    if kind and infant.passed and theory.rule.readings:
        readings = theory.rule.readings(kind, infant.before, infant.settings)
    drawn = f" (as {theory.name})" if theory.name != infant.learner else ""
    return Chain(
        learner=infant.learner + drawn,
        infant=infant.number,
        heard=_heard(infant),
        kind=kind,
        kind_label=type_label(kind) if kind and scenic else kind or "",
        kind_reason=_REASONS[kind].format_map(vars(event)) if kind and scenic else "",
        passed=infant.passed,
        filter_reason=_filter_reason(theory, kind),
        readings=antecedents(event, readings, in_dp="p_np" in after) if readings else (),
        before=infant.measures(infant.before),
        after=after,
    )


def first_steps(plan: Plan, n: int, number: int = 0) -> list[Chain]:
    """The first n events of one infant, or all if it hears fewer. It is of generation 1."""
    model = Model(plans=[plan], numbers=np.array([number]))
    infant = model.infant(plan.learner, number)
    chains: list[Chain] = []
    while len(chains) < n and (age := model.age_of_next(infant)) is not None:
        step_onto(model, age, model.step_until)
        chains.append(chain(infant))
    return chains


def step_onto(model: Model, age: float, approach: Callable[[float], None]) -> None:
    """Gets to just before an event by any means, so that the scheduler's last step is that one."""
    approach(age - MONTHS / model.total_steps / 100)
    model.step_until(age)


def type_label(kind: str) -> str:
    """A type of anaphoric *one* event, in words."""
    label = TYPES.get(kind, kind).partition(":")[0]
    return label[0].upper() + label[1:]


def events_spoken(infant: Infant) -> int:
    return infant.learning.minds.talk.spoken_to(infant.row)


def _heard(infant: Infant) -> Heard | None:
    said, speaker = infant.home.event, infant.home.speaker
    if said is None or speaker is None:
        return None
    missed = infant.event is None
    scenes: tuple[Any, ...] = ()
    if isinstance(said, Event):
        mentioned = Thing(said.noun, said.modifier or "")
        scenes = (mentioned, said.scene, None if missed else infant.event.scene)
    utterance = said.utterance  # type: ignore[attr-defined]
    talk, number = infant.learning.minds.talk, events_spoken(infant)
    family = f" ({infant.home.family})" if len(talk.environment.households) > 1 else ""
    age = talk.age_at(infant.row, number)
    return Heard(age, number, speaker.name + family, utterance, missed, *scenes)


def _filter_reason(theory: Theory, kind: str | None) -> str:
    if kind is None:
        return "nothing reached the filter"
    if kind == UNINFORMATIVE:
        return "no learner uses an uninformative event"
    return f"its filter passes {'' if kind in theory.passes else 'only '}{theory.filter_words}"
