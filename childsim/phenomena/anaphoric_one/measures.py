"""What each reported measure means, and what an adult has."""

from childsim.learning.phenomenon import Measure

TODDLERS_LOOK, BASELINE_LOOK = 0.587, 0.459  # Lidz, Waxman & Freedman (2003), via Pearl & Mis


MEASURES = {
    "p_np": Measure("'one' is NP", "belief that 'one' stands for a whole NP inside a DP", 1),
    "p_nbar": Measure("'one' is N′", "belief that 'one' can stand for 'red bottle' (N′)", 1),
    "p_n0": Measure("'one' is N⁰", "belief that 'one' stands for the noun alone (N⁰)", 0),
    "p_prop": Measure("Referent has the property", "belief that the thing meant must be red", 1),
    "p_incl": Measure("Property is included", "belief that the antecedent includes 'red'", 1),
    "p_adult": Measure("Adult reading", "both beliefs at once, as an adult holds them", 1),
    "p_beh": Measure(
        "Looks at the familiar bottle",
        f"share of looks at the red bottle (toddlers {TODDLERS_LOOK}, baseline {BASELINE_LOOK})",
        TODDLERS_LOOK,
    ),
    "p_rep_beh": Measure(
        "Looks that mean 'red bottle'",
        "the chance that such a look takes 'red bottle' as the antecedent, in that one trial",
        1,
    ),
}
