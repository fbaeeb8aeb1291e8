"""What a report says of anaphoric *one*."""

from collections.abc import Iterator, Mapping

from childsim.learning.settings import shown
from childsim.phenomena.anaphoric_one.measures import BASELINE_LOOK, TODDLERS_LOOK
from childsim.phenomena.references import REFERENCES
from childsim.results.criterion import FAILS, SUCCEEDS, UNCLEAR, Criterion
from childsim.views.report.findings import estimate
from childsim.views.report.methods import differences
from childsim.views.report.verdicts import verdict
from childsim.views.reporting import Reporting
from childsim.views.run_view import PopulationResults, RunView
from childsim.views.words import number

JOINT_INFERENCE = {"pearl-mis", "pearl-mis-dp"}
LOOKING = {"18-month-olds' looking": TODDLERS_LOOK, "Baseline looking": BASELINE_LOOK}
NEARER_TODDLERS = Criterion.read(f"p_beh>{(TODDLERS_LOOK + BASELINE_LOOK) / 2}")
CHOICES = {
    "pearl-lidz": "Under the pearl-lidz rule, both probabilities are kept within 0 and 1.",
    "syntactocentric": "The syntactocentric learner's belief in N′ is held at 1, and both of its "
    "analyses read and move only its belief about the property.",
    "regier-gahl": "The regier-gahl rule follows the description in Pearl & Lidz (2009).",
    "pearl-mis": "The pearl-mis update was recalled from the main paper, and checked against table "
    "2 of its supplement. Its “Adult reading” is childsim's measure: the product of its two "
    "beliefs.",
    "pearl-mis-dp": "The equations for the DP grammar are childsim's: Pearl & Mis (2016) predict "
    "its outcome without running it, and give no value for k. Its “Adult reading” is the product "
    "of the beliefs in NP and in including the property.",
}


class OneReporting(Reporting):
    verb, goal = "reach", "adult reading"
    references = REFERENCES

    def reference_lines(self, measure: str) -> Mapping[str, float]:
        return LOOKING if measure == "p_beh" else {}

    def unit(self, measure: str) -> str:
        return "Share of looks" if measure == "p_beh" else ""

    def remarks(self, run: RunView, population: PopulationResults) -> Iterator[str]:
        theories = [each for each in population.theories if each["rule"] in JOINT_INFERENCE]
        if not theories:
            return
        looks, whole = population.summary.loc["p_beh"], theories == population.theories
        where = "" if whole else ", where it is modelled,"
        yield f"The share of looks at the familiar bottle{where} is {estimate(looks)}."
        bounds = {(each["settings"]["a"], each["settings"]["b"]) for each in theories}
        if bounds != {(TODDLERS_LOOK, BASELINE_LOOK)}:
            (a, b), *others = bounds
            values = "" if others else f" (a = {shown(a)}, b = {shown(b)})"
            yield (
                f"It must lie between the settings a and b{values}, which are not the "
                "experiment's figures, so it is not compared with those."
            )
            return
        toddlers, baseline = f"18-month-olds' {TODDLERS_LOOK}", f"baseline of {BASELINE_LOOK}"
        side = UNCLEAR if run.intervals_too_narrow else NEARER_TODDLERS.verdict({"p_beh": looks})
        yield {
            SUCCEEDS: f"That is nearer the {toddlers} than the {baseline}.",
            FAILS: f"That is nearer the {baseline} than the {toddlers}.",
        }.get(side, f"It is unclear whether that is nearer the {toddlers} or the {baseline}.")
        yield "The rule can give nothing outside those two."
        if side == SUCCEEDS and whole and verdict(run, population) == FAILS:
            yield (
                "So these infants look as toddlers do without the adult reading, which needs both "
                "of an adult's beliefs. Taking ‘red bottle’ as the antecedent in one trial is "
                "another thing, and lies behind "
                f"{number(population.summary['mean'].p_rep_beh)} of those looks."
            )

    def methods(self, run: RunView) -> Iterator[str]:
        joint = JOINT_INFERENCE & run.rules.keys()
        if run.generations > 1:
            yield (
                "After a mentioned property, an adult's ‘one’ included it with her own probability "
                "of that reading; otherwise the referent had it by chance (1/s)."
            )
        if run.generations > 1 and joint:
            yield (
                "Under joint inference that probability is the reading's share of the competing "
                "antecedents at s = 1, which can be high while “Adult reading” is low."
            )
        if joint:
            yield (
                "The share of looks (p_beh) is a weighted mean of the settings a and b, and so is "
                "bounded by them. Their defaults are the looking of 18-month-olds, "
                f"{TODDLERS_LOOK}, and its baseline, {BASELINE_LOOK} (Lidz, Waxman & Freedman "
                f"2003, as used by Pearl & Mis 2016). So matching {TODDLERS_LOOK} is partly "
                "built in."
            )

    def choices(self, run: RunView) -> Iterator[str]:
        intake, joint = run.results.intake, JOINT_INFERENCE & run.rules.keys()
        yield from (text for rule, text in CHOICES.items() if rule in run.rules)
        if run.results.manifest["own_rules"] and "p_adult" in run.measures:
            yield "Unless a user's rule defines it, “Adult reading” is the product of its beliefs."
        if {"different_property", "unknown_property"} & {*intake.type[intake.taken_in > 0]}:
            yield "A filter for a mentioned property also passes events whose referent lacks it."
            if joint:
                yield (
                    "Under joint inference, a different-property event counts against including "
                    "the property and as type II for the category; an unknown-property one changes "
                    "nothing."
                )
        if joint:
            yield (
                "Looking measures are means over infants. The values of Pearl & Mis (2016) match "
                "those computed from the mean beliefs, which can differ."
            )
        if differences(run):
            yield "Households, noise and differences between infants are childsim's additions."
        if run.generations > 1:
            yield "Generations are childsim's extension of the papers."
