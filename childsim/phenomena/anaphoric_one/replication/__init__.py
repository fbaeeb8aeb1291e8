"""Recomputes the published figures, the worked examples, and where papers and equations part."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from childsim.engine.input import Input
from childsim.experiments.populations.simulation import simulate
from childsim.phenomena.anaphoric_one import RECALLED
from childsim.phenomena.anaphoric_one.rules.pearl_mis import behaviour
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import make_scenario

INFANTS = 1000  # as in both papers
PUBLISHED = Path(__file__).with_name("published.csv")
METHOD = (
    f"A mean agrees when it is within 0.001 + 6·sd/√{INFANTS} of the published one, sd being ours.",
    "Like Pearl & Mis, and unlike childsim run, this computes p_beh and p_rep_beh from the mean "
    "p_nbar and p_incl.",
    f"pearl-mis-2016: {RECALLED} So it checks the rule and the counts together, not separately.",
)


class Case(NamedTuple):
    """One simulation, on the learner's own paper's counts unless another corpus is named."""

    learner: str
    settings: str = ""  # such as "s=2 talk=10"
    sampling: str = "shuffle"
    corpus: str = ""


class WorkedExample(NamedTuple):
    text: str
    case: Case
    measure: str
    printed: str  # with the paper's own digits


def _alone(kind: str, count: int, settings: str) -> str:
    """Settings under which Pearl & Mis's corpus holds nothing but these events."""
    counts = dict.fromkeys(("dir_ref_syn_amb", "dir_syn_amb", "indir_unamb"), 0) | {kind: count}
    return " ".join([settings, *(f"{name}={n}" for name, n in counts.items())])


ONE_TYPE_2 = Case("equal-opportunity", _alone("dir_syn_amb", 1, "t=4017"), corpus="pearl-mis-2016")
ONE_TYPE_1, TWENTY = (Case("dir-eo", _alone("dir_ref_syn_amb", n, "s=2")) for n in (1, 20))
ONE_DIFFERENT = Case("regier-gahl", "different_property=1")
EXAMPLES = [
    WorkedExample("P&L (15): one dir_syn_amb event at t = 4017", ONE_TYPE_2, "p_nbar", "0.499925"),
    WorkedExample("P&L appendix B: one different_property event", ONE_DIFFERENT, "p_prop", "0.000"),
    WorkedExample(
        "P&M appendix F: one dir_ref_syn_amb event at s = 2", ONE_TYPE_1, "p_incl", "0.409"
    ),
    WorkedExample("P&M appendix F: twenty of them", TWENTY, "p_incl", "0.12"),
    WorkedExample("P&M appendix F: twenty of them", TWENTY, "p_nbar", "0.48"),
]
SMALL_STEPS = Case("no-type-2", "t=4017")
SAMPLINGS = [
    Case(x, "", y) for x in ("equal-opportunity", "no-type-2") for y in ("draw", "shuffle")
]
NO_TYPE_1 = Case("indir-pro", "dir_ref_syn_amb=0")
LONGER = Case("dir-filtered", "s=5 talk=10")


@dataclass(repr=False, eq=False)
class Replication:
    figures: pd.DataFrame  # the published figures beside ours
    examples: pd.DataFrame  # the papers' worked examples beside ours
    differences: list[str]  # where the papers and their own equations part
    seed: int
    notes: tuple[str, ...] = METHOD

    @property
    def verdict(self) -> str:
        differing = self.figures[~self.figures.agrees]
        known = differing.known_difference.str.startswith("mean").sum()
        return (
            f"{self.figures.agrees.sum()} of {len(self.figures)} published means agree. "
            f"Of the {len(differing)} that differ, {known} are known differences."
        )

    def as_json(self) -> dict[str, Any]:
        tables = {name: getattr(self, name).to_dict("records") for name in ("figures", "examples")}
        return tables | {"differences": self.differences, "notes": self.notes, "seed": self.seed}

    def show(self) -> None:
        from childsim.phenomena.anaphoric_one.replication import tables

        tables.show(self)

    def save(self, folder: Path) -> None:
        from childsim.phenomena.anaphoric_one.replication import figures  # matplotlib is slow

        figures.save(self, folder)

    def charts(self) -> list[Any]:
        from childsim.phenomena.anaphoric_one.replication import curves, figures

        return figures.replication_charts(self, curves.trace(self.seed))

    def __repr__(self) -> str:
        return self.verdict

    def _repr_html_(self) -> str:
        shown = self.figures[["id", "published", "value", "agrees", "known_difference"]]
        return f"<p>{self.verdict}</p>{shown.to_html(index=False, float_format='{:.3f}'.format)}"


def recompute(*, seed: int = 1, workers: int | None = None) -> Replication:
    """Pearl & Lidz (2009) and Pearl & Mis (2016), recomputed."""
    with PUBLISHED.open(encoding="utf-8") as file:
        published = list(csv.DictReader(file))
    cases = [Case(r["learner"], r["settings"], r["sampling"], r["corpus"]) for r in published]
    others = [*(example.case for example in EXAMPLES), SMALL_STEPS, *SAMPLINGS, NO_TYPE_1, LONGER]
    found = _simulate([*cases, *others], seed, workers)
    figures = pd.DataFrame(map(_figure, published, (found[case] for case in cases)))
    examples = [_example(each, found[each.case][each.measure]["mean"]) for each in EXAMPLES]
    differences = _differences(figures.set_index("id"), found)
    return Replication(figures, pd.DataFrame(examples), differences, seed)


def _simulate(cases: Iterable[Case], seed: int, workers: int | None) -> dict[Case, dict[str, Any]]:
    """Each case's summary of each measure, and its settings."""
    plans, counts = {}, dict[str, Any]()
    for case in dict.fromkeys(cases):
        scenario = make_scenario(
            learner=case.learner,
            corpus=case.corpus or None,
            settings=dict(pair.split("=") for pair in case.settings.split()),
            sampling=case.sampling,
            infants=INFANTS,
            seed=seed,
        )
        (plans[case],) = Planner(scenario, counts).plans()
    outcomes = simulate(list(plans.values()), workers=workers)
    return {
        case: each.measures | {"settings": SimpleNamespace(**each.plan.theories[0].settings)}
        for case, each in zip(plans, outcomes, strict=True)
    }


def _example(example: WorkedExample, value: float) -> dict[str, Any]:
    decimals = len(example.printed.partition(".")[2])
    return {
        "example": example.text,
        "measure": example.measure,
        "published": float(example.printed),
        "value": value,
        "agrees": f"{value:.{decimals}f}" == example.printed,
    }


def _figure(row: dict[str, str], found: dict[str, Any]) -> dict[str, Any]:
    measure, published = row["measure"], float(row["value"])
    mean, sd = found[measure]["mean"], found[measure]["sd"]
    value = rounded_first = mean
    if measure in ("p_beh", "p_rep_beh"):
        p_nbar, p_incl = found["p_nbar"]["mean"], found["p_incl"]["mean"]
        value = behaviour(p_nbar, p_incl, found["settings"])[measure]
        rounded_first = behaviour(round(p_nbar, 3), round(p_incl, 3), found["settings"])[measure]
    return {key: row[key] for key in ("id", "source", "learner", "settings", "measure")} | {
        "published": published,
        "value": value,
        "agrees": abs(value - published) <= 0.001 + 6 * sd / INFANTS**0.5,
        "published_sd": row["sd"],
        "sd": sd,
        "mean_over_infants": mean,
        "from_rounded_means": rounded_first,
        "known_difference": row["known_difference"],
    }


def _differences(figures: Any, found: dict[Case, dict[str, Any]]) -> list[str]:
    def sds(learner: str) -> str:
        draw, shuffle = (
            found[Case(learner, "", how)]["p_nbar"]["sd"] for how in ("draw", "shuffle")
        )
        printed = figures.published_sd[f"{learner}/p_nbar"]
        return f"{learner}: published {printed}, draw {draw:.5f}, shuffle {shuffle:.5f}"

    def listed(kind: str, text: str) -> str:
        marked = figures[figures.known_difference.str.startswith(kind)]
        return "".join(f"\n   {k}: published {text.format(**row)}" for k, row in marked.iterrows())

    def mean(case: Case, measure: str) -> str:
        return f"{found[case][measure]['mean']:.3f}"

    ours, eo = figures.value, figures.loc["dir-eo/s=10/p_rep_beh"]
    scaled = Planner(make_scenario(learner="dir-eo", corpus="lwf-2003")).plans()[0].environment
    ungrammatical = Input(scaled, np.arange(1)).expected["ungrammatical"][0]
    return [
        "P&L's filters are confounded with the step size: the filtered learners take t = 193 and "
        "the unfiltered one t = 4017. At t = 4017, no-type-2 reaches p_adult "
        f"{mean(SMALL_STEPS, 'p_adult')}, not {ours['no-type-2/p_adult']:.3f}.",
        "P&L's deviations need draw for the unfiltered learner, and exact counts for the filtered "
        f"ones. The sd of p_nbar:\n   {sds('equal-opportunity')}\n   {sds('no-type-2')}",
        "P&M's p_beh and p_rep_beh match when computed from the mean beliefs, not as means over "
        f"learners. For dir-eo at s = 10, p_rep_beh is published as {eo.published:.3f}: it is "
        f"{eo.value:.3f} from the means, and {eo.mean_over_infants:.3f} over learners. "
        "These still differ:"
        + listed(
            "mean", "{published:.3f}, ours {value:.3f} (rounded means: {from_rounded_means:.3f})"
        )
        + listed("sd", "sd {published_sd}, ours {sd:.3f}"),
        "P&M give p_nbar 0.130 for indir-pro without dir_ref_syn_amb events. The equations give "
        f"{mean(NO_TYPE_1, 'p_nbar')}.",
        "P&M say that every learner settles within a few hundred events. At s = 5, dir-filtered "
        f"has p_incl {ours['dir-filtered/s=5/p_incl']:.3f} after its input, and "
        f"{mean(LONGER, 'p_incl')} after ten times as much.",
        f"Scaling P&L's table 1 gives {ungrammatical:.0f} ungrammatical events, not 19; and their "
        f"247/12350 is {247 / 12350:.4f}, not 0.0201.",
    ]
