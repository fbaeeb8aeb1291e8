"""Pearl & Lidz (2009), sections 5 and 8: conservative steps in two linked hypothesis spaces."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from childsim.learning.rule import Numbers, Rule, Settings
from childsim.learning.settings import HUGE, Setting, T, period
from childsim.phenomena.anaphoric_one.events import Reading

Beliefs = tuple[float, float]  # p_nbar and p_prop


class Constants(NamedTuple):
    syntax: float  # the syntactic analysis's step: 1 / (t + 1), or 0 if it is off
    semantics: float  # the semantic one's
    p_noun: float
    confidence: float
    c: float
    pull: float  # 1 for footnote 13's variant, and otherwise 0
    syntax_first: float  # the chance of that order


def syntactic_confidence(kind: str, p_nbar: float, p_noun: float, confidence: float) -> float:
    """φ for *one* being N′ (14a, 14b)."""
    if kind == "dir_syn_amb" or kind == "different_property":
        return p_noun * p_nbar / (p_noun * p_nbar + (1 - p_nbar))
    return confidence if kind == "dir_ref_syn_amb" else 1.0


def semantic_confidence(kind: str, p_prop: float, c: float) -> float:
    """φ for the referent having to have the mentioned property (section 5.3)."""
    return 0.0 if kind == "different_property" else c * p_prop / (c * p_prop + (1 - p_prop))


def linked(p: Beliefs, change: float) -> Beliefs:
    """The same change to both beliefs, each kept within 0 and 1."""
    p_nbar, p_prop = p
    return min(max(p_nbar + change, 0.0), 1.0), min(max(p_prop + change, 0.0), 1.0)


def syntactic(kind: str, p: Beliefs, s: Constants, step: float) -> Beliefs:
    p_nbar, p_prop = p
    change = (syntactic_confidence(kind, p_nbar, s.p_noun, s.confidence) - p_nbar) * step
    if kind in ("dir_syn_amb", "different_property"):
        return p_nbar + change, p_prop
    if kind in ("dir_unamb", "dir_ref_syn_amb", "unknown_property"):
        return linked(p, change)
    return p


def semantic(kind: str, p: Beliefs, s: Constants) -> Beliefs:
    p_nbar, p_prop = p
    if kind == "dir_syn_amb":  # footnote 13
        return p_nbar, p_prop + (0.5 - p_prop) * (s.semantics * s.pull)
    if kind in ("dir_unamb", "dir_ref_syn_amb", "different_property"):
        return linked(p, (semantic_confidence(kind, p_prop, s.c) - p_prop) * s.semantics)
    return p


def update(
    kind: str, p_nbar: float, p_prop: float, left: float, *, s: Constants, luck: float
) -> tuple[float, float, float]:
    """Both analyses, in either order. The second sees the result of the first."""
    if left <= 0:  # events after the t-th are ignored
        return p_nbar, p_prop, left
    if kind == "dir_syn_amb":  # each analysis has a belief to itself, so order makes no difference
        p_nbar, p_prop = semantic(kind, syntactic(kind, (p_nbar, p_prop), s, s.syntax), s)
    else:  # the syntactic step comes before or after. The other one is a step of size 0.
        before = s.syntax if luck < s.syntax_first else 0.0
        p = semantic(kind, syntactic(kind, (p_nbar, p_prop), s, before), s)
        p_nbar, p_prop = syntactic(kind, p, s, s.syntax - before)
    return p_nbar, p_prop, left - 1


def update_syntactocentric(
    kind: str, p_prop: float, left: float, *, s: Constants, luck: float
) -> tuple[float, float]:
    """Section 8: N′ is already known, so both analyses read and move p_prop alone."""
    if left <= 0:
        return p_prop, left
    after_syntax, _ = syntactic(kind, (p_prop, p_prop), s, s.syntax)
    _, syntax_first = semantic(kind, (after_syntax, after_syntax), s)
    _, after_semantics = semantic(kind, (p_prop, p_prop), s)
    semantics_first, _ = syntactic(kind, (after_semantics, after_semantics), s, s.syntax)
    return syntax_first if luck < s.syntax_first else semantics_first, left - 1


def constants(settings: Settings) -> Constants:
    step = 1 / (period(settings) + 1)
    return Constants(
        step * (settings.analyses != "semantic"),
        step * (settings.analyses != "syntactic"),
        np.maximum(settings.p_noun, 1e-100),  # the limit at 0, where p_nbar = 1 would give 0/0
        settings.confidence,
        settings.c,
        settings.type_2_semantics,
        0.5 * (settings.order == "random") + (settings.order == "syntax-first"),
    )


def measures(p_nbar: Numbers, p_prop: Numbers) -> dict[str, Numbers]:
    return {"p_nbar": p_nbar, "p_prop": p_prop, "p_adult": p_nbar * p_prop}


def readings(kind: str, p_nbar: float, p_prop: float, settings: Settings) -> list[Reading]:
    if kind in ("indir_unamb", "ungrammatical"):
        return []
    nbar = syntactic_confidence(kind, p_nbar, max(settings.p_noun, 1e-100), settings.confidence)
    if kind == "dir_syn_amb":
        return [Reading("N′", False, nbar), Reading("N⁰", False, 1 - nbar)]
    prop = p_prop if kind == "unknown_property" else semantic_confidence(kind, p_prop, settings.c)
    return [
        Reading("N′", True, nbar * prop),
        Reading("N′", False, nbar * (1 - prop)),
        Reading("N⁰", False, 1 - nbar),
    ]


C = Setting("c", 49.0, "how many properties the infant knows", 1, HUGE)
PRIOR_PROP = Setting("prior_prop", 0.5, "p_prop at the start")
SHARED = (
    Setting("p_noun", 0.25, "the chance that an N′ is a bare noun"),
    C,
    T,
    Setting("analyses", "both", "the analyses made", choices=("both", "semantic", "syntactic")),
    Setting(
        "order", "random", "their order", choices=("random", "syntax-first", "semantics-first")
    ),
    Setting("confidence", 1.0, "syntactic confidence in a dir_ref_syn_amb event (section 5.2)"),
    Setting("type_2_semantics", False, "dir_syn_amb steps p_prop towards 0.5 (footnote 13)"),
    PRIOR_PROP,
)

PEARL_LIDZ = Rule(
    "pearl-lidz",
    "small steps in two linked hypothesis spaces (Pearl & Lidz 2009)",
    update,
    (*SHARED, Setting("prior_nbar", 0.5, "p_nbar at the start")),
    prepare=lambda s: ((s.prior_nbar, s.prior_prop, period(s)), (constants(s),)),
    measures=lambda state, _: measures(state[0], state[1]),
    corpus="pearl-lidz-2009",
    readings=lambda kind, state, s: readings(kind, state[0], state[1], s),
)

SYNTACTOCENTRIC = replace(
    PEARL_LIDZ,
    name="syntactocentric",
    meaning="small steps, knowing already that 'one' is N′ (Pearl & Lidz 2009, section 8)",
    update=update_syntactocentric,
    settings=SHARED,
    prepare=lambda s: ((s.prior_prop, period(s)), (constants(s),)),
    measures=lambda state, _: measures(np.ones_like(state[0]), state[0]),
    readings=lambda kind, state, s: readings(kind, 1.0, state[0], s),
)
