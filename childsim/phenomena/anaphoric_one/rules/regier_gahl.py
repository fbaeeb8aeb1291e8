"""Regier & Gahl (2004), as Pearl & Lidz describe it (section 4.2, appendix B): exact Bayes."""

from math import inf

import numpy as np

from childsim.learning.rule import Numbers, Rule, Settings, State
from childsim.phenomena.anaphoric_one.events import Reading
from childsim.phenomena.anaphoric_one.rules.pearl_lidz import PRIOR_PROP, C


def update(kind: str, log_odds: float, *, log_c: float) -> float:
    """Log-odds, since the odds themselves overflow on the built-in corpus."""
    if kind == "dir_unamb" or kind == "dir_ref_syn_amb":
        return log_odds + log_c
    if kind == "different_property":
        return -inf
    return log_odds


def prepare(settings: Settings) -> tuple[State, State]:
    with np.errstate(divide="ignore"):
        log_odds = np.log(settings.prior_prop) - np.log(1 - settings.prior_prop)
    return (log_odds,), (np.log(settings.c),)


def measures(state: State, settings: Settings) -> dict[str, Numbers]:
    with np.errstate(over="ignore"):
        p_prop = 1 / (1 + np.exp(-state[0]))
    return {"p_nbar": p_prop, "p_prop": p_prop, "p_adult": p_prop}


def readings(kind: str, state: State, settings: Settings) -> list[Reading]:
    if kind not in ("dir_unamb", "dir_ref_syn_amb", "different_property"):
        return []
    after = update(kind, state[0], log_c=np.log(settings.c))
    p_prop = float(measures((after,), settings)["p_prop"])
    return [Reading("N′", True, p_prop), Reading("N⁰", False, 1 - p_prop)]


REGIER_GAHL = Rule(
    "regier-gahl",
    "exact Bayes on the referent alone (Regier & Gahl 2004)",
    update,
    (C, PRIOR_PROP),
    prepare,
    measures,
    corpus="pearl-lidz-2009",
    readings=readings,
)
