"""What a fit shows, in tables and for a report."""

import json
from collections.abc import Iterator
from math import floor, log10
from typing import Any

import numpy as np
import pandas as pd

from childsim.experiments.fitting.estimates import POOR_FIT
from childsim.experiments.fitting.fit import Fit
from childsim.phenomena import lazily
from childsim.results.results import records
from childsim.views.experiments.view import ExperimentView, ReportText
from childsim.views.reporting import Finding, ReportTable
from childsim.views.words import counted, listed, percent

SHOWN_ROWS = 60
ERRORS = "± is the Monte Carlo error, which more simulation would remove."


def fit_json(fit: Fit) -> Iterator[str]:
    learners = {row.pop("learner"): row | {"settings": {}} for row in records(fit.learners)}
    for row in records(fit.settings):
        learners[row.pop("learner")]["settings"][row.pop("setting")] = row
    tables = {name: records(fit.tables[name]) for name in fit.TABLES[2:] if name != "draws"}
    about = {key: fit.manifest[key] for key in ("seed", "priors", "notes")}
    whole = {"conclusions": fit.conclusions, "learners": learners} | tables | about
    yield json.dumps(whole, indent=1, allow_nan=False) + "\n"


def fit_tables(fit: Fit) -> Iterator[ReportTable]:
    rows = [
        [row["learner"]]
        + [with_error(row, x, 3) for x in ("probability", "log_evidence", "p_value")]
        + [f"{row['effective_draws']:,.0f}"]
        for row in fit.learners.to_dict("records")
    ]
    headers = ["Learner", "Probability", "Log evidence", "Fit (p)", "Effective draws"]
    note = f"A p below {POOR_FIT} means that the learner seldom gives data this far off. {ERRORS}"
    yield ReportTable("Learners", headers, rows, note, numeric=True)
    if len(fit.settings):
        rows = [
            [row["learner"], row["setting"], row["prior"], *_estimate(row)]
            for row in fit.settings.to_dict("records")
        ]
        headers = ["Learner", "Setting", "Prior", "Posterior mean", "95% from", "to"]
        yield ReportTable("Settings", headers, rows)
    table = fit.predictions.assign(name=observation_names(fit.predictions))
    rows = [
        [row["learner"], row["name"], "{observed:.4g} ({standard_error:.2g})".format_map(row)]
        + _estimate(row)
        for row in records(table[:SHOWN_ROWS])
    ]
    headers = ["Learner", "Data", "Observed (SE)", "Predicted mean", "95% from", "to"]
    note = f"These are the first {SHOWN_ROWS} of {len(table):,} rows."
    yield ReportTable("Fitted predictions", headers, rows, note if len(table) > SHOWN_ROWS else "")
    yield from _of_recovery(fit)


def observation_names(predictions: pd.DataFrame) -> list[str]:
    """The measure, with whatever else tells the rows apart."""
    columns = list(predictions)
    labels = columns[columns.index("age") + 1 : columns.index("observed")]
    dated, names = predictions.age.nunique() > 1, []
    for row in predictions.to_dict("records"):
        age = f"{row['age']:g} months" if dated else ""
        parts = [row["measure"], age, *(row[name] for name in labels)]
        names.append(", ".join(part for part in parts if part))
    return names


def fit_text(fit: Fit) -> ReportText:
    title = "Which learner fits the data" if len(fit.learners) > 1 else "A learner fitted to data"
    return ReportText(title, " ".join(fit.conclusions), _methods(fit), _findings(fit))


def _findings(fit: Fit) -> list[Finding]:
    found = []
    for row in fit.learners.to_dict("records"):
        poor = row["p_value"] < POOR_FIT
        text = "It doesn't fit the data" if poor else "It is consistent with the data"
        text += " (p < 0.001)." if row["p_value"] < 0.001 else f" (p = {row['p_value']:.2g})."
        if len(fit.learners) > 1:
            chance = percent(float(np.clip(row["probability"], 0.001, 0.999)))
            text += f" Its probability among these learners is {chance}."
        for each in fit.settings[fit.settings.learner == row["learner"]].to_dict("records"):
            mean, low, high = (x.split()[0] for x in _estimate(each))
            if "=" in each["setting"]:
                text += f" The probability that {each['setting']} is {mean}."
            else:
                text += f" {each['setting']} is about {mean} (95% interval {low} to {high})."
        found.append(Finding(row["learner"], text))
    return found


def _methods(fit: Fit) -> list[str]:
    manifest, study = fit.manifest, fit.study
    priors = [f"{name} ~ {text}" for name, text in manifest["priors"].items()]
    heavy = any(each.df for each in study.groups)
    found = [
        f"We fitted {counted(len(study.observations), 'observed mean')}. Each was taken to be the "
        "learner's predicted mean over a population of infants, plus a normal error with the "
        "data's own standard error"
        + (", or Student's t where the number of infants was known." if heavy else ".")
        + (
            " Means that named no common infants were taken as independent."
            * (len(study.groups) > 1)
        )
        + (f" The priors were {listed(priors)}." if priors else " No setting was free.")
        + " All learners were equally probable beforehand.",
        "Posteriors and evidence came from adaptive importance sampling, with at least "
        f"{fit.learners.infants_per_draw.min():,} simulated infants for each draw, and a "
        "correction for the noise of their mean. Intervals hold the middle 95% of a posterior. "
        "Each p is a posterior predictive p value, for the distance from data to predictions.",
    ]
    if studies := manifest["recover"]:
        found.append(
            f"For the recovery check we simulated {studies:,} studies from each learner's prior, "
            "with the data's own design and standard errors, and fitted every learner to each."
        )
    return found


def with_error(row: Any, name: str, decimals: int) -> str:
    """With its Monte Carlo error, which is rounded up so that it never shows as none."""
    error = np.ceil(row[f"{name}_error"] * 10**decimals - 1e-6) / 10**decimals
    return f"{row[name]:z,.{decimals}f} ±{error:z,.{decimals}f}"


def _decimals(spread: float, size: float) -> int:
    return int(np.clip(2 - floor(log10(max(spread, abs(size) * 1e-2) or 1)), 0, 12))


def _estimate(row: Any) -> list[str]:
    decimals = _decimals(row["high"] - row["low"], row["mean"])
    return [with_error(row, name, decimals) for name in ("mean", "low", "high")]


def _of_recovery(fit: Fit) -> Iterator[ReportTable]:
    studies, names = fit.manifest["recover"], fit.learners.learner.tolist()
    if studies and len(names) > 1:
        rows = [
            [str(learner), *(with_error(row, "share", 2) for row in own.to_dict("records"))]
            for learner, own in fit.recovery.groupby("learner", sort=False)
        ]
        title = f"Recovery: the share of {studies:,} simulated studies that each learner wins"
        yield ReportTable(title, ["Simulated from", *names], rows, numeric=True)
    if len(fit.recovered_settings):
        rows = [
            [
                row["learner"],
                row["setting"],
                with_error(row, "covered", 2),
                with_error(row, "miss", decimals := _decimals(row["prior_sd"], 0)),
                f"{row['prior_sd']:,.{decimals}f}",
            ]
            for row in fit.recovered_settings.to_dict("records")
        ]
        yield ReportTable(
            f"Recovery of the settings, in {studies:,} simulated studies",
            ["Learner", "Setting", "Interval holds the truth", "Typical miss", "Miss without data"],
            rows,
            "A miss is the root mean square of the estimate's distance from the truth.",
        )


VIEW = ExperimentView(
    fit_tables,
    fit_text,
    lazily(f"{__package__}.fit_figures:charts"),
    lambda fit: fit.conclusions,
    fit_json,
)
