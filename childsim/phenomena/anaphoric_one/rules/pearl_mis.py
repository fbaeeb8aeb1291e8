"""Pearl & Mis (2016), supplement C and E: joint inference, with beliefs kept as counts.

p_nbar = nbar / seen, and p_incl = incl / (incl + excl). Each rep below is the paper's, times
those denominators, which cancel in every φ and so save the divisions.
"""

import numpy as np

from childsim.learning.rule import Numbers, Rule, Settings, State
from childsim.learning.settings import HUGE, TINY, Setting
from childsim.phenomena.anaphoric_one.events import Reading
from childsim.phenomena.anaphoric_one.measures import BASELINE_LOOK, TODDLERS_LOOK


def reps(
    nbar: float, n0: float, incl: float, excl: float, w: float, bare: float, chance: float
) -> tuple[float, float, float]:
    """Equation 3: 'red bottle' as N′, 'bottle' as N′, and 'bottle' as N⁰."""
    return nbar * w * incl, nbar * bare * (excl * chance), n0 * (excl * chance)


def update(
    kind: str, nbar: float, seen: float, incl: float, excl: float, *,
    w: float, bare: float, chance: float,
) -> tuple[float, float, float, float]:  # fmt: skip
    """w is m / (m + n), bare is 1 - w, and chance is 1 / s."""
    if kind == "dir_unamb":
        return nbar + 1, seen + 1, incl + 1, excl
    if kind == "dir_ref_syn_amb":
        rep1, rep2, rep3 = reps(nbar, seen - nbar, incl, excl, w, bare, chance)
        scale = 1 / (rep1 + rep2 + rep3)
        phi_nbar, phi_incl = 1 - rep3 * scale, rep1 * scale
        return nbar + phi_nbar, seen + 1, incl + phi_incl, excl + (1 - phi_incl)
    if kind == "indir_unamb":
        return nbar, seen, incl + 1, excl
    rep4, rep5 = nbar * bare, seen - nbar
    if kind == "dir_syn_amb":
        return nbar + rep4 / (rep4 + rep5), seen + 1, incl, excl
    if kind == "different_property":
        return nbar + rep4 / (rep4 + rep5), seen + 1, incl, excl + 1
    return nbar, seen, incl, excl


def shares(settings: Settings) -> tuple[Numbers, Numbers]:
    """How often an N′ has a modifier, and how often it is a bare noun."""
    return settings.m / (settings.m + settings.n), settings.n / (settings.m + settings.n)


def prepare(s: Settings) -> tuple[State, State]:
    n0 = np.where(s.hold_nbar, 0.0, s.count_n0)  # with nothing for N⁰, every φ for N′ is 1
    state = (s.count_nbar, s.count_nbar + n0, s.count_incl, s.count_excl)
    return state, (*shares(s), 1 / s.s)


def behaviour(p_nbar: Numbers, p_incl: Numbers, settings: Settings) -> dict[str, Numbers]:
    """Equations 9 and 12: looks at the familiar bottle, and the grammar behind such a look."""
    rep1, rep2, rep3 = reps(p_nbar, 1 - p_nbar, p_incl, 1 - p_incl, *shares(settings), 1.0)
    familiar = settings.a * rep1 + settings.b * (rep2 + rep3)
    return {"p_beh": familiar / (rep1 + rep2 + rep3), "p_rep_beh": settings.a * rep1 / familiar}


def measures(state: State, settings: Settings) -> dict[str, Numbers]:
    nbar, seen, incl, excl = state
    p_nbar, p_incl = nbar / seen, incl / (incl + excl)
    beliefs = {"p_nbar": p_nbar, "p_incl": p_incl, "p_adult": p_nbar * p_incl}
    return beliefs | behaviour(p_nbar, p_incl, settings)


def weights(state: State, settings: Settings, chance: float) -> list[Numbers]:
    nbar, seen, incl, excl = state
    found = reps(nbar, seen - nbar, incl, excl, *shares(settings), chance)
    return [rep / sum(found) for rep in found]


def readings(kind: str, state: State, settings: Settings) -> list[Reading]:
    if kind == "indir_unamb":
        return [Reading("NP", True, 1.0)]
    if kind in ("unknown_property", "ungrammatical"):
        return []
    rep1, rep2, rep3 = (
        (1.0, 0.0, 0.0) if kind == "dir_unamb" else weights(state, settings, 1 / settings.s)
    )
    if kind in ("dir_unamb", "dir_ref_syn_amb"):
        return [Reading("N′", True, rep1), Reading("N′", False, rep2), Reading("N⁰", False, rep3)]
    (nbar, seen, *_), (_, bare) = state, shares(settings)
    rep4, rep5 = nbar * bare, seen - nbar
    return [Reading("N′", False, rep4 / (rep4 + rep5)), Reading("N⁰", False, rep5 / (rep4 + rep5))]


def pseudo_count(name: str, meaning: str) -> Setting:
    return Setting(f"count_{name}", 1.0, f"the prior's pseudo-count for {meaning}", 1e-6, 1e6)


S = Setting("s", 10.0, "how many properties are salient in a scene", 1, HUGE)
SHARED = (
    S,
    Setting(
        "n",
        2.9,
        "how often an N′ is a bare noun; 'corpus' for the corpus's own",
        TINY,
        HUGE,
        statistic="bare_per_modified",
        ratio_to="m",
    ),
    Setting(
        "a", TODDLERS_LOOK, "looks at the familiar bottle when 'one' includes the property", TINY
    ),
    Setting("b", BASELINE_LOOK, "looks at the familiar bottle otherwise"),
    pseudo_count("nbar", "N′"),
    pseudo_count("n0", "N⁰"),
    pseudo_count("incl", "including the property"),
    pseudo_count("excl", "leaving the property out"),
)

PEARL_MIS = Rule(
    "pearl-mis",
    "joint inference about category and property, by counting (Pearl & Mis 2016)",
    update,
    (
        Setting("m", 1.0, "how often an N′ has a modifier, against n", TINY, HUGE),
        *SHARED,
        Setting("hold_nbar", False, "p_nbar is held at 1"),
    ),
    prepare,
    measures,
    readings=readings,
    speaks=lambda state, settings: weights(state, settings, 1.0)[0],
    adult={"p_beh": "a"},
)
