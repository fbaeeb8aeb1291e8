"""What the looking experiment shows, in tables and for a report."""

from collections.abc import Iterator

from childsim.phenomena import lazily
from childsim.phenomena.anaphoric_one.looking.experiment import Looking
from childsim.views.experiments.view import ExperimentView, ReportText, number_or
from childsim.views.reporting import Finding, ReportTable
from childsim.views.words import counted


def tables(looking: Looking) -> Iterator[ReportTable]:
    design, name = looking.manifest, looking.name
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
    headers = ["Learner", "Expected", "95% of studies", "Studies above chance"]
    yield ReportTable(title, headers, rows)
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


def text(looking: Looking) -> ReportText:
    size, power = (
        "{cohort} infants and {trials} trials each".format_map(looking.manifest),
        looking.manifest["power"],
    )
    expected, _ = tables(looking)
    sentence = (
        "Its expected preference is {}. The mean is from {} in 95% of studies, and clearly above "
        "chance in {} of them."
    )
    found = [Finding(name, sentence.format(*cells)) for name, *cells in expected.rows]
    told_apart = looking.comparisons.power >= power
    headline = (
        f"With {size}, the power is at least {power:g} in {told_apart.sum()} of "
        f"{counted(len(told_apart), 'comparison')} between groups."
    )
    method = f"We simulated looking studies of {size} for each group, as the notes below describe."
    return ReportText("What a looking study would show", headline, [method], found)


VIEW = ExperimentView(tables, text, lazily(f"{__package__}.figure:charts"))
