"""The report of an experiment."""

import shlex
from typing import Any

from childsim.errors import InputError
from childsim.experiments.findings import Findings
from childsim.experiments.searches.filters import FilterSearch
from childsim.scenario.scenario import make_scenario
from childsim.views.experiments.charts import experiment_charts
from childsim.views.experiments.fit_words import fit_account
from childsim.views.experiments.search_words import filter_account, threshold_account
from childsim.views.experiments.sensitivity_words import sensitivity_account
from childsim.views.experiments.sweep_words import sweep_account
from childsim.views.experiments.tables import tables_of
from childsim.views.report.shell import Report
from childsim.views.reporting import ReportTable
from childsim.views.words import counted, settings

ACCOUNTS: dict[str, Any] = {
    "sweep": sweep_account,
    "filter search": filter_account,
    "threshold search": threshold_account,
    "fit": fit_account,
    "sensitivity analysis": sensitivity_account,
}


def experiment_report(result: Findings, folder: str) -> Report:
    """`folder` names the results, or is "" if they have none."""
    if result.KIND not in ACCOUNTS:
        raise InputError(f"a {result.KIND} has no report; childsim.figures draws it")
    manifest, charts = result.manifest, experiment_charts(result)
    title, headline, methods, found = ACCOUNTS[result.KIND](result)
    infants = counted(make_scenario(manifest["scenario"]).population, "infant")
    if "success" in manifest:
        methods.append(
            f"A population succeeds if {result.criterion} over the whole 95% interval of the mean. "
            "It fails if the interval rules that out, and is unclear otherwise. Each interval is "
            "for one population at a time."
        )
    else:  # it takes as many as it needs
        infants = f"at least {infants}"
    seed = "" if "seed" in manifest.get("vary", ()) else f" (seed {manifest['seed']})"
    command = ["childsim", "rerun", shlex.quote(folder or "results")]
    if manifest["own_rules"]:
        command.append("--code YOUR_RULES.py")
    first = "" if folder else 'First save the results, with result.save("results"). '
    return Report(
        title=title,
        lede=f"A {result.KIND}, with {infants} in each simulated population.",
        headline=headline,
        findings={"Each learner": found},
        charts=charts,
        tables=tables_of(result),
        methods=[
            f"We used childsim {manifest['versions']['childsim']}, with {infants} in each "
            f"population{seed}. A learner is a filter, which chooses the events to learn from, "
            f"and an update rule. {methods[0]}",
            *methods[1:],
        ],
        method_tables=[_learners(result)],
        code={f"The rule {name}": code for name, code in manifest["own_rules"].items() if code},
        notes=result.notes,
        commands={"rerun": (f"{first}This runs it again, and checks every table:", command)},
        versions=manifest["versions"],
    )


def _learners(result: Findings) -> ReportTable:
    rows = [
        [
            f"{each['learner']}, as {theory['name']}"
            if len(each["theories"]) > 1
            else each["learner"],
            each["corpus"],
            "each set in turn" if isinstance(result, FilterSearch) else theory["filter"],
            theory["rule"],
            settings(theory["settings"] | each["input"]),
        ]
        for each in result.manifest["populations"]
        for theory in each["theories"]
    ]
    headers = ["Learner", "Corpus", "Its filter passes", "Rule", "Settings"]
    return ReportTable("Learners and settings", headers, rows)
