"""The report of an experiment."""

import shlex
from collections.abc import Iterator
from typing import Any

import pandas as pd

from childsim.errors import InputError
from childsim.experiments.criterion import FAILS, SUCCEEDS, UNCLEAR
from childsim.experiments.findings import Findings
from childsim.experiments.fitting.fit import Fit
from childsim.experiments.searches.filters import SEARCH, FilterSearch
from childsim.experiments.searches.threshold import ThresholdSearch
from childsim.experiments.sensitivity import Sensitivity
from childsim.experiments.sweeps.sweep import Sweep
from childsim.learning.settings import shown
from childsim.results.manifest import population_names
from childsim.scenario.scenario import make_scenario
from childsim.views.experiments.charts import experiment_charts
from childsim.views.experiments.fit_words import fit_findings, fit_methods
from childsim.views.experiments.sensitivity_words import sensitivity_findings, sensitivity_methods
from childsim.views.experiments.tables import roles, tables_of
from childsim.views.report.shell import Report
from childsim.views.reporting import Finding, ReportTable
from childsim.views.words import counted, listed, settings

MAX_NAMED = 8  # values or sets in one sentence
ACROSS = {SUCCEEDS: "succeeds", FAILS: "fails", UNCLEAR: "is unclear"}


def experiment_report(result: Findings, folder: str) -> Report:
    """`folder` names the results, or is "" if they have none."""
    if result.KIND not in WRITERS:
        raise InputError(f"a {result.KIND} has no report; childsim.figures draws it")
    manifest, charts = result.manifest, experiment_charts(result)
    title, headline, methods, found = WRITERS[result.KIND](result)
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
    command += ["--code YOUR_RULES.py"] * bool(manifest["own_rules"])
    first = 'First save the results, with result.save("results"). ' * (not folder)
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


Words = tuple[str, str, list[str], list[Finding]]  # the title, headline, methods and findings


def _of_sweep(sweep: Sweep) -> Words:
    names, varied, cells = population_names(sweep.manifest), sweep.varied, sweep.verdicts
    changing = [name for name, values in varied.items() if len(values) > 1]
    found = []
    for key, own in cells.groupby(["learner", "corpus"], sort=False):
        text = f"It {_tally(own, 'cell')}."
        if len(changing) == 1 and len(own) <= MAX_NAMED:
            parts = (
                f"{ACROSS[str(verdict)]} at {changing[0]} = {listed(map(shown, rows[changing[0]]))}"
                for verdict, rows in own.groupby("verdict", sort=False)
            )
            text = f"It {'; it '.join(parts)}."
        verdict = own.verdict.iloc[0] if own.verdict.nunique() == 1 else ""
        found.append(Finding(names[key], text, verdict))
    ranges = [f"{name} ({_values(values)})" for name, values in varied.items()]
    method = "A cell is one learner on one corpus"
    method += f", at one combination of {listed(ranges)}." if ranges else "."
    headline = f"Learning {_tally(cells, 'cell')}."
    return f"Where {sweep.criterion}", headline, [method], found


def _of_filters(search: FilterSearch) -> Words:
    found = []
    for key, sets in search.sets.groupby(SEARCH, sort=False):
        subject = f"{key[0]} on {key[1]}, {key[2]}".removesuffix(", ")
        found.append(
            Finding(subject, " ".join([f"It {_tally(sets, 'set')}.", *roles(search, key)]))
        )
    method = "Each rule was paired with a filter for every set of the event types in its input."
    headline = f"Learning {_tally(search.sets, 'set')}."
    return f"Which filters give {search.criterion}", headline, [method], found


def _of_thresholds(search: ThresholdSearch) -> Words:
    manifest, names = search.manifest, population_names(search.manifest)
    setting, scan = manifest["setting"], manifest["scan"]
    span = f"{setting} from {shown(scan[0])} to {shown(scan[-1])}"
    populations = search.thresholds.groupby(["learner", "corpus"], sort=False)
    found = [Finding(names[key], " ".join(_crossings(own, span))) for key, own in populations]
    crossing = int(populations.threshold.count().astype(bool).sum())
    headline = (
        f"Over {span}, a change between failure and success was found for {crossing} of "
        f"{counted(len(found), 'population')}."
    )
    method = (
        f"We tried {len(scan)} values of {span}, and then narrowed each change between failure and "
        f"success by repeated halving. Success was judged at {manifest['by_age']:g} months."
    )
    return f"What value of {setting} gives {search.criterion}", headline, [method], found


def _of_fit(fit: Fit) -> Words:
    title = "Which learner fits the data" if len(fit.learners) > 1 else "A learner fitted to data"
    return title, " ".join(fit.conclusions), fit_methods(fit), fit_findings(fit)


def _of_sensitivity(result: Sensitivity) -> Words:
    found = sensitivity_findings(result)
    headline = f"For {found[0].subject}: {found[0].text}"
    title = f"What matters to {listed(result.spread.measure.unique()[:MAX_NAMED])}"
    return title, headline, sensitivity_methods(result), found


def _crossings(rows: pd.DataFrame, span: str) -> Iterator[str]:
    for row in rows.to_dict("records"):
        if pd.isna(row["threshold"]):
            yield f"At the values tried, of {span}: {row['finding']}."
        else:
            yield (
                f"It {'starts' if row['succeeds'] == 'above' else 'stops'} succeeding at about "
                f"{row['setting']} = {row['threshold']:.6g} (95% interval {row['ci_low']:.6g} to "
                f"{row['ci_high']:.6g})."
            )


def _tally(rows: pd.DataFrame, noun: str) -> str:
    counts = rows.verdict.value_counts()
    parts = [f"{verb} in {counts[name]:,}" for name, verb in ACROSS.items() if name in counts]
    return f"{listed(parts)} of {counted(len(rows), noun)}"


def _values(values: list[Any]) -> str:
    if len(values) <= MAX_NAMED or isinstance(values[0], str):
        return ", ".join(map(shown, values))
    return f"{len(values):,} values from {shown(min(values))} to {shown(max(values))}"


def _learners(result: Findings) -> ReportTable:
    rows = [
        [
            each["learner"] + f", as {theory['name']}" * (len(each["theories"]) > 1),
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


WRITERS: dict[str, Any] = {
    "sweep": _of_sweep,
    "filter search": _of_filters,
    "threshold search": _of_thresholds,
    "fit": _of_fit,
    "sensitivity analysis": _of_sensitivity,
}
