"""How caregivers slip, and how a grown infant speaks. Both are childsim's, not the papers'."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from childsim.errors import InputError
from childsim.learning.phenomenon import Change, Speech
from childsim.learning.rule import Numbers, Rule, Settings, State
from childsim.learning.settings import Setting

SLIP_RATE = Setting("slip_rate", 0.0, "the chance that 'one' means a thing without the property")
LACKING = {"dir_ref_syn_amb": "different_property"}
NO_BALL = {"dir_unamb": "unknown_property"}


def grammar(rule: Rule, state: State, settings: Settings, luck: Numbers) -> list[Numbers]:
    """How often her *one* will include a mentioned property."""
    if rule.speaks:
        return [np.clip(rule.speaks(state, settings), 0, 1)]
    if "p_adult" not in (measures := rule.measures(state, settings)):
        raise InputError(f"for generations, rule '{rule.name}' must report p_adult")
    return [np.clip(measures["p_adult"], 0, 1)]


def speak(counts: Mapping[str, Numbers], settings: Settings, grammar: Any) -> Speech:
    """Where her *one* leaves the property out, the referent has it only by chance, and 'not
    another one' means that there is no ball at all.
    """
    slip = settings.slip_rate
    if grammar is None:
        return Speech(counts, [Change(1 - slip), Change(slip, LACKING)])
    after_a_property = counts["dir_ref_syn_amb"] + counts["different_property"]
    includes, fits = grammar[0], (1 - slip) / settings.s
    return Speech(
        {**counts, "dir_ref_syn_amb": after_a_property, "different_property": 0.0},
        [
            Change(includes * (1 - slip)),
            Change(includes * slip, LACKING),
            Change((1 - includes) * fits, NO_BALL),
            Change((1 - includes) * (1 - fits), NO_BALL | LACKING),
        ],
    )
