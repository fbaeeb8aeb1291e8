"""Pearl & Mis (2016), supplement G: three categories inside a DP. The equations are childsim's."""

from childsim.learning.rule import Numbers, Rule, Settings, State
from childsim.learning.settings import HUGE, Setting
from childsim.phenomena.anaphoric_one.events import Reading
from childsim.phenomena.anaphoric_one.rules.pearl_mis import SHARED, pseudo_count


def reps(
    np: float, nbar: float, n0: float, incl: float, excl: float, v: float, chance: float
) -> tuple[float, float, float]:
    """The shares of NP, N′ and N⁰ in a dir_ref_syn_amb event. Counts stand in for beliefs."""
    rep1, rep2, rep3 = np * incl, nbar * v * (excl * chance), n0 * (excl * chance)
    scale = 1 / (rep1 + rep2 + rep3)
    return rep1 * scale, rep2 * scale, rep3 * scale


def update(
    kind: str, np: float, nbar: float, n0: float, incl: float, excl: float, *,
    v: float, chance: float,
) -> tuple[float, float, float, float, float]:  # fmt: skip
    """v is n / (n + k), and chance is 1 / s."""
    if kind == "dir_unamb":
        return np + 1, nbar, n0, incl + 1, excl
    if kind == "dir_ref_syn_amb":
        rep1, rep2, rep3 = reps(np, nbar, n0, incl, excl, v, chance)
        return np + rep1, nbar + rep2, n0 + rep3, incl + rep1, excl + (rep2 + rep3)
    if kind == "indir_unamb":
        return np, nbar, n0, incl + 1, excl
    share = nbar * v / (nbar * v + n0)
    if kind == "dir_syn_amb":
        return np, nbar + share, n0 + (1 - share), incl, excl
    if kind == "different_property":
        return np, nbar + share, n0 + (1 - share), incl, excl + 1
    return np, nbar, n0, incl, excl


def no_complement(settings: Settings) -> Numbers:
    return settings.n / (settings.n + settings.k)


def prepare(s: Settings) -> tuple[State, State]:
    state = (s.count_np, s.count_nbar, s.count_n0, s.count_incl, s.count_excl)
    return state, (no_complement(s), 1 / s.s)


def includes_property(state: State, settings: Settings) -> Numbers:
    np, nbar, n0, incl, excl = state
    return reps(np, nbar, n0, incl, excl, no_complement(settings), 1.0)[0]


def measures(state: State, settings: Settings) -> dict[str, Numbers]:
    np, nbar, n0, incl, excl = state
    total, p_incl = np + nbar + n0, incl / (incl + excl)
    includes = includes_property(state, settings)
    return {
        "p_np": np / total,
        "p_nbar": nbar / total,
        "p_n0": n0 / total,
        "p_incl": p_incl,
        "p_adult": np / total * p_incl,
        "p_beh": settings.a * includes + settings.b * (1 - includes),
    }


def readings(kind: str, state: State, settings: Settings) -> list[Reading]:
    """What the event adds to each category's count is that reading's weight."""
    if kind == "indir_unamb":
        return [Reading("DP", True, 1.0)]
    after = update(kind, *state, v=no_complement(settings), chance=1 / settings.s)
    gains = zip(("NP", "N′", "N⁰"), state, after, strict=False)
    return [Reading(name, name == "NP", new - old) for name, old, new in gains if new > old]


PEARL_MIS_DP = Rule(
    "pearl-mis-dp",
    "joint inference over NP, N′ and N⁰ inside a DP (Pearl & Mis 2016, appendix G)",
    update,
    (
        *SHARED,
        Setting("k", 0.3, "how often an N′ holds a complement, against n", 0, HUGE),
        pseudo_count("np", "NP"),
    ),
    prepare,
    measures,
    readings=readings,
    speaks=includes_property,
    adult={"p_nbar": 0, "p_beh": "a"},  # an adult's *one* is NP
)
