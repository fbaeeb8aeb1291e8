"""The named learners. Each is a filter, a rule, and any settings that define it."""

from childsim.learning.phenomenon import NamedLearner as Named
from childsim.phenomena.anaphoric_one.rules.pearl_lidz import PEARL_LIDZ, SYNTACTOCENTRIC
from childsim.phenomena.anaphoric_one.rules.pearl_mis import PEARL_MIS
from childsim.phenomena.anaphoric_one.rules.pearl_mis_dp import PEARL_MIS_DP
from childsim.phenomena.anaphoric_one.rules.regier_gahl import REGIER_GAHL

RULES = (PEARL_LIDZ, SYNTACTOCENTRIC, REGIER_GAHL, PEARL_MIS, PEARL_MIS_DP)
_SEMANTIC = {"analyses": "semantic"}

LEARNERS = {
    "equal-opportunity": Named("any-one", "pearl-lidz", "learns from every 'one'"),
    "no-type-2": Named("property-mentioned", "pearl-lidz", "ignores 'one' after a bare noun"),
    "semantics-only": Named("referent-in-view", "pearl-lidz", "analyses only meaning", _SEMANTIC),
    "both-filters": Named("referent-in-view", "pearl-lidz", "does both of those", _SEMANTIC),
    "syntactocentric": Named("property-mentioned", "syntactocentric", "knows N′ already"),
    "regier-gahl": Named("property-mentioned", "regier-gahl", "is an exact Bayesian"),
    "dir-unamb": Named("unambiguous", "pearl-mis", "learns only from unambiguous 'one'"),
    "dir-unamb-nbar": Named(
        "unambiguous", "pearl-mis", "does so, and knows N′ already", {"hold_nbar": True}
    ),
    "dir-filtered": Named("property-mentioned", "pearl-mis", "ignores 'one' after a bare noun"),
    "dir-eo": Named("small-one", "pearl-mis", "learns from every small 'one'"),
    "indir-pro": Named("any-pronoun", "pearl-mis", "also learns from other pronouns"),
    "indir-pro-dp": Named("any-pronoun", "pearl-mis-dp", "does so, with a DP grammar"),
}
DEFAULT_LEARNERS = ("equal-opportunity", "no-type-2", "dir-filtered", "dir-eo", "indir-pro")
