"""A run's report."""

from typing import Any

from childsim.results.results import Results
from childsim.views.figures.of_results import results_charts
from childsim.views.report import corpora, findings, methods
from childsim.views.report.commands import commands
from childsim.views.report.document import Report
from childsim.views.report.replay import replay
from childsim.views.report.verdicts import TAGS, verdict, worded
from childsim.views.reporting import ReportTable, sentences_of
from childsim.views.run_view import RunView
from childsim.views.words import counted, interval, number

MAX_COLUMNS = 7


def run_report(results: Results, folder: str) -> Report:
    """`folder` names the results, or is "" if they have none."""
    run = RunView(results)
    return Report(
        results,
        title=f"Learning {run.phenomenon.title}",
        lede=f"A simulation of {run.who(run.size)} for each learner, {run.period}.",
        headline=findings.headline(run),
        findings=findings.findings(run),
        charts=results_charts(run),
        tables=[*_verdicts(run), *_numbers(run)],
        replay=replay(run),
        methods=methods.paragraphs(run),
        method_tables=[corpora.table(run), methods.learners(run), *run.reporting.tables(run)],
        choices=sentences_of(run.reporting.choices(run)),
        references=run.reporting.references,
        commands=commands(results, folder),
    )


def _verdicts(run: RunView) -> list[ReportTable]:
    """The findings only sum many groups up, so each one's verdict is given here."""
    if not run.grouped:
        return []
    tags = {
        (x.corpus, x.learner): worded(run, TAGS.get(verdict(run, x), "")) for x in run.populations
    }
    learners, groups = list(run.by_learner), dict.fromkeys(corpus for corpus, _ in tags)
    rows = [[group, *(tags.get((group, each), "") for each in learners)] for group in groups]
    title = f"The verdict for each {run.group_noun[0]}"
    return [ReportTable(title, ["Input", *learners], rows)] if any(tags.values()) else []


def _numbers(run: RunView) -> list[ReportTable]:
    def cell(row: Any) -> str:
        lines = [number(row["mean"]), interval(row, "–")]
        if row["infants"] > 1:
            lines.append(f"sd {number(row['sd'])}")
        if row["infants"] < run.size:
            lines.append(counted(row["infants"], "infant"))
        return "\n".join(lines)

    grid = [["Learner", *(f"{run.words(name)}\n{name}" for name in run.measures)]]
    for each in run.populations:
        rows = each.summary.to_dict("index")
        grid.append([each.label, *(cell(rows[x]) if x in rows else "" for x in run.measures)])
    if len(run.measures) > max(MAX_COLUMNS, len(run.populations)):
        grid[0][0] = "Measure"
        grid = [list(column) for column in zip(*grid, strict=True)]
    note = f"The mean {run.when}, its 95% interval, and the standard deviation (sd) over infants."
    described = map(run.phenomenon.describe, run.measures)
    meanings = [[x.label, x.meaning] for x in described if x.label.lower() != x.meaning.lower()]
    return [
        ReportTable("", grid[0], grid[1:], note, numeric=True),
        ReportTable("What the measures mean", ["Measure", "Meaning"], meanings),
    ]
