"""Pearl & Lidz (2009), sections 5 and 8: conservative steps in two linked hypothesis spaces."""

from dataclasses import replace

import numpy as np

from childsim.learning.rule import Numbers, Rule, Settings, State
from childsim.learning.settings import HUGE, Setting, T, period
from childsim.phenomena.anaphoric_one.events import Reading


def syntactic_confidence(kind: str, p_nbar: float, p_noun: float, confidence: float) -> float:
    """φ for *one* being N′ (14a, 14b)."""
    if kind == "dir_syn_amb" or kind == "different_property":
        return p_noun * p_nbar / (p_noun * p_nbar + (1 - p_nbar))
    return confidence if kind == "dir_ref_syn_amb" else 1.0


def semantic_confidence(kind: str, p_prop: float, c: float) -> float:
    """φ for the referent having to have the mentioned property (section 5.3)."""
    return 0.0 if kind == "different_property" else c * p_prop / (c * p_prop + (1 - p_prop))


def linked(p_nbar: float, p_prop: float, change: float) -> tuple[float, float]:
    return min(max(p_nbar + change, 0.0), 1.0), min(max(p_prop + change, 0.0), 1.0)


def syntactic(
    kind: str, p_nbar: float, p_prop: float, step: float, p_noun: float, confidence: float
) -> tuple[float, float]:
    change = (syntactic_confidence(kind, p_nbar, p_noun, confidence) - p_nbar) * step
    if kind == "dir_syn_amb" or kind == "different_property":
        return p_nbar + change, p_prop
    if kind == "dir_unamb" or kind == "dir_ref_syn_amb" or kind == "unknown_property":
        return linked(p_nbar, p_prop, change)
    return p_nbar, p_prop


def semantic(
    kind: str, p_nbar: float, p_prop: float, step: float, c: float, pull: float
) -> tuple[float, float]:
    if kind == "dir_syn_amb":  # footnote 13; pull is 0 unless asked for
        return p_nbar, p_prop + (0.5 - p_prop) * (step * pull)
    if kind == "dir_unamb" or kind == "dir_ref_syn_amb" or kind == "different_property":
        return linked(p_nbar, p_prop, (semantic_confidence(kind, p_prop, c) - p_prop) * step)
    return p_nbar, p_prop


def update(
    kind: str, p_nbar: float, p_prop: float, left: float, *,
    syntax: float, semantics: float, p_noun: float, confidence: float, c: float, pull: float,
    syntax_first: float, luck: float,
) -> tuple[float, float, float]:  # fmt: skip
    """`syntax` and `semantics` are the analyses' steps: 1 / (t + 1), or 0 for one that is off."""
    if left <= 0:  # events after the t-th are ignored
        syntax = semantics = 0.0
    # A step of 0 changes nothing, and is quicker than a branch on a coin toss.
    first = 1.0 if kind == "dir_syn_amb" else 1.0 * (luck < syntax_first)
    p_nbar, p_prop = syntactic(kind, p_nbar, p_prop, syntax * first, p_noun, confidence)
    p_nbar, p_prop = semantic(kind, p_nbar, p_prop, semantics, c, pull)
    if kind != "dir_syn_amb":  # whose analyses are not linked, and so have no order
        p_nbar, p_prop = syntactic(kind, p_nbar, p_prop, syntax * (1 - first), p_noun, confidence)
    return p_nbar, p_prop, left - 1


def update_syntactocentric(
    kind: str, p_prop: float, left: float, *,
    syntax: float, semantics: float, p_noun: float, confidence: float, c: float, pull: float,
    syntax_first: float, luck: float,
) -> tuple[float, float]:  # fmt: skip
    """Section 8: N′ is already known, so both analyses read and move p_prop alone."""
    if left <= 0:
        syntax = semantics = 0.0
    first = 1.0 * (luck < syntax_first)
    p_prop = syntactic(kind, p_prop, p_prop, syntax * first, p_noun, confidence)[0]
    p_prop = semantic(kind, p_prop, p_prop, semantics, c, pull)[1]
    p_prop = syntactic(kind, p_prop, p_prop, syntax * (1 - first), p_noun, confidence)[0]
    return p_prop, left - 1


def constants(settings: Settings) -> State:
    step = 1 / (period(settings) + 1)
    return (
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
    prepare=lambda s: ((s.prior_nbar, s.prior_prop, period(s)), constants(s)),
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
    prepare=lambda s: ((s.prior_prop, period(s)), constants(s)),
    measures=lambda state, _: measures(np.ones_like(state[0]), state[0]),
    readings=lambda kind, state, s: readings(kind, 1.0, state[0], s),
)
