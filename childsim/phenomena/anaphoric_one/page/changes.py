"""For each rule, one line on how an event's weights become a change of belief."""

from collections.abc import Sequence

from childsim.learning.rule import Settings
from childsim.learning.settings import period
from childsim.phenomena.anaphoric_one.events import Reading


def counting(kind: str, readings: Sequence[Reading], settings: Settings) -> str:
    shares: dict[str, float] = {}
    for each in readings if kind != "indir_unamb" else ():
        shares[each.category] = shares.get(each.category, 0) + each.weight
    shares.pop("N⁰", None)  # it gets the rest
    if kind != "dir_syn_amb":
        shares["the property"] = sum(each.weight for each in readings if each.with_property)
    listed = ", ".join(f"{name} {share:.3f}" for name, share in shares.items())
    return f"Each belief moves a little towards its total weight: {listed}."


def stepping(kind: str, readings: Sequence[Reading], settings: Settings) -> str:
    nbar = sum(each.weight for each in readings if each.category == "N′")
    targets = [f"N′ to its total weight, {nbar:.3f}"] if settings.analyses != "semantic" else []
    if settings.analyses != "syntactic" and kind not in ("dir_syn_amb", "unknown_property"):
        share = readings[0].weight / nbar if nbar else 0
        targets.append(f"the property to its share of N′'s weight, {share:.3f}")
    linked = "" if kind == "dir_syn_amb" else " They are linked, so one can pull the other."
    step = f"Beliefs move 1/{period(settings) + 1:,.0f} of the way"
    return f"{step}: {'; '.join(targets)}.{linked}" if targets else ""


CHANGES = {
    "pearl-mis": counting,
    "pearl-mis-dp": counting,
    "pearl-lidz": stepping,
    "syntactocentric": lambda *_: "N′ is known already, so only the property's belief can move.",
    "regier-gahl": lambda *_: "By exact Bayes, these weights are the new beliefs.",
}
