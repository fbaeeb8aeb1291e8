"""The looking experiment's figure."""

from collections.abc import Iterator

from childsim.phenomena.anaphoric_one.looking.experiment import Looking
from childsim.phenomena.anaphoric_one.report import LOOKING
from childsim.views.figures.chart import Chart
from childsim.views.figures.marks import GUIDE, chart, dot, rows_figure, scale


def charts(looking: Looking) -> Iterator[Chart]:
    design, rows = looking.manifest, looking.preferences.to_dict("records")
    labels = [looking.name(row["learner"], row["corpus"]) for row in rows]
    figure = rows_figure([labels], 1)
    (axes,) = figure.axes
    for place, row in enumerate(rows):
        spread = {"mean": row["preference"], "low": row["study_low"], "high": row["study_high"]}
        dot(axes, spread, place, 0)
    axes.axvline(0.5, label="Chance", **GUIDE)
    heading = "Looking at the familiar bottle"
    scale(axes, "x", "p_beh", heading, lines=LOOKING, unit="Share of looks")
    note = (
        f"Dots are expected preferences. Bars hold 95% of studies with {design['cohort']} infants "
        f"and {design['trials']} trials each, assuming an sd of {design['trial_sd']:g} for a trial."
    )
    yield chart("looking", heading, figure, note)
