"""The looking experiment's tables."""

from collections.abc import Iterator

from childsim.experiments.findings import Findings
from childsim.results.manifest import population_names
from childsim.views.experiments.account import number_or
from childsim.views.reporting import ReportTable


def of_looking(looking: Findings) -> Iterator[ReportTable]:
    design, names = looking.manifest, population_names(looking.manifest)

    def name(learner: str, corpus: str) -> str:
        return names.get((learner, corpus), learner)

    rows = [
        [
            name(row["learner"], row["corpus"]),
            f"{row['preference']:.3f}",
            f"{row['study_low']:.3f} to {row['study_high']:.3f}",
            f"{row['above_chance']:.0%}",
        ]
        for row in looking.preferences.to_dict("records")
    ]
    title = f"Looking at the familiar bottle: {design['cohort']} infants, {design['trials']} trials"
    yield ReportTable(
        title, ["Learner", "Expected", "95% of studies", "Studies above chance"], rows
    )
    rows = [
        [
            name(row["learner"], row["corpus"]),
            name(row["other_learner"], row["other_corpus"]),
            f"{row['difference']:+.3f}",
            f"{row['power']:.0%}",
            number_or(row["needed"], ",.0f", "too many"),
            " to ".join(number_or(row[end], ",.0f", "∞") for end in ("needed_low", "needed_high")),
        ]
        for row in looking.comparisons.to_dict("records")
    ]
    headers = ["Learner", "Against", "Difference", "Power", "Needed in each group", "95% interval"]
    yield ReportTable("Telling two learners apart", headers, rows)
