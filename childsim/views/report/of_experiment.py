"""An experiment's report."""

from childsim.experiments.experiment import Experiment
from childsim.views.experiments import view_of
from childsim.views.experiments.view import infants_in, seed_of
from childsim.views.report.commands import commands
from childsim.views.report.document import Report
from childsim.views.reporting import ReportTable
from childsim.views.words import settings


def experiment_report(result: Experiment, folder: str) -> Report:
    """`folder` names the results, or is "" if they have none."""
    manifest, view, infants = result.manifest, view_of(result), infants_in(result)
    title, headline, methods, found = view.text(result)
    if "success" in manifest:
        methods.append(
            f"A population succeeds if {result.criterion} over the whole 95% interval of the mean. "
            "It fails if the interval rules that out, and is unclear otherwise. Each interval is "
            "for one population at a time."
        )
    if result.CHOOSES_INFANTS:
        infants = f"at least {infants}"
    return Report(
        result,
        title=title,
        lede=f"A {result.KIND}, with {infants} in each simulated population.",
        headline=headline,
        findings={"Each learner": found},
        charts=list(view.charts(result)),
        tables=list(view.tables(result)),
        methods=[
            f"We used childsim {manifest['versions']['childsim']}, with {infants} in each "
            f"population{seed_of(result)}. A learner is a filter, which chooses the events to "
            f"learn from, and an update rule. {methods[0]}",
            *methods[1:],
        ],
        method_tables=[_learners(result)],
        commands=commands(result, folder),
    )


def _learners(result: Experiment) -> ReportTable:
    rows = [
        [
            f"{each['learner']}, as {theory['name']}"
            if len(each["theories"]) > 1
            else each["learner"],
            each["corpus"],
            "each set in turn" if result.KIND == "filter search" else theory["filter"],
            theory["rule"],
            settings(theory["settings"] | each["input"]),
        ]
        for each in result.manifest["populations"]
        for theory in each["theories"]
    ]
    headers = ["Learner", "Corpus", "Its filter passes", "Rule", "Settings"]
    return ReportTable("Learners and settings", headers, rows)
