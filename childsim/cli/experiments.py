"""childsim sweep, search-filters, search-threshold and looking."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import childsim
from childsim.cli.options import Json, Out, pairs, with_scenario
from childsim.files import expanded, refuse_existing

Success = Annotated[
    str | None, Option(metavar="'MEASURE>X'", help="What counts as success ('p_adult>0.8').")
]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]
MaxHours = Annotated[
    float | None, Option(metavar="N", help="Refuse work that would take longer (24).")
]


@with_scenario
def sweep(
    scenario: Any,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="KEY=V1,V2,...",
            help="A setting, an event type, learner, corpus, seed or sampling. Ranges are "
            "2:10, 0:1:0.05 or 1:1000:x10. Repeat for every combination.",
        ),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Save here as it goes, or carry on from here.")
    ] = None,
    success: Success = None,
    cluster: Cluster = None,
    max_hours: MaxHours = None,
    json: Json = False,
) -> None:
    """Run every combination of some settings, and show where learning succeeds."""
    options = {"success": success, "cluster": cluster, "max_hours": max_hours}
    result = _compute("sweep", scenario, vary=pairs(vary, "--vary"), out=out, **options)
    show_sweep(result, out, json)


@with_scenario
def search_filters(
    scenario: Any,
    rule: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="An update rule (pearl-lidz and pearl-mis). Repeatable."),
    ] = None,
    success: Success = None,
    out: Out = None,
    cluster: Cluster = None,
    max_hours: MaxHours = None,
    json: Json = False,
) -> None:
    """Try every set of event types, and find those that must be let in or kept out."""
    options = {"success": success, "cluster": cluster, "max_hours": max_hours}
    _find("search_filters", scenario, out, json, rule=rule, **options)


@with_scenario
def search_threshold(
    scenario: Any,
    setting: Annotated[str, Option(metavar="KEY", help="A setting or an event type.")],
    between: Annotated[tuple[float, float], Option(metavar="LOW HIGH", help="Where to look.")],
    by_age: Annotated[float | None, Option(metavar="MONTHS", help="When to succeed (18).")] = None,
    points: Annotated[int | None, Option(metavar="N", help="Values in the scan (33).")] = None,
    success: Success = None,
    out: Out = None,
    cluster: Cluster = None,
    max_hours: MaxHours = None,
    json: Json = False,
) -> None:
    """Find how much of an event type, or what value of a setting, a learner needs."""
    search = {"setting": setting, "between": between, "by_age": by_age, "points": points}
    options = {"success": success, "cluster": cluster, "max_hours": max_hours}
    _find("search_threshold", scenario, out, json, **search, **options)


@with_scenario
def looking(
    scenario: Any,
    cohort: Annotated[int | None, Option(metavar="N", help="Infants in each group (24).")] = None,
    trials: Annotated[int | None, Option(metavar="N", help="For each infant (4).")] = None,
    trial_sd: Annotated[
        float | None, Option(metavar="SD", help="Of a trial's share of looking (0.5: one look).")
    ] = None,
    infant_sd: Annotated[
        float | None, Option(metavar="SD", help="Of infants' lasting biases (0).")
    ] = None,
    power: Annotated[float | None, Option(metavar="P", help="The power wanted (0.8).")] = None,
    alpha: Annotated[float | None, Option(metavar="P", help="The tests' level (0.05).")] = None,
    out: Out = None,
    json: Json = False,
) -> None:
    """Run Lidz, Waxman & Freedman's looking experiment on simulated infants."""
    study = {"cohort": cohort, "trials": trials, "power": power, "alpha": alpha}
    _find("looking", scenario, out, json, trial_sd=trial_sd, infant_sd=infant_sd, **study)


def show_sweep(result: Any, out: Path | None, json: bool) -> None:
    saved = None
    if out:
        from childsim.views.experiments.charts import save_sweep_figures

        figures = save_sweep_figures(result, expanded(out))
        saved = f"{out}, with figures in {figures}" if figures else f"{out}; too large to draw"
    _show(result, saved, json)


def _find(name: str, scenario: Any, out: Path | None, json: bool, **options: Any) -> None:
    if out:
        refuse_existing(out)
    result = _compute(name, scenario, **options)
    if out:
        from childsim.views.experiments.charts import save_figures

        result.save(out, lambda draft: save_figures(result, draft))
    _show(result, out, json)


def _compute(name: str, scenario: Any, **options: Any) -> Any:
    """An option that isn't given keeps the default that it has in Python."""
    from childsim.views.terminal import progress_bar

    given = {key: value for key, value in options.items() if value is not None}
    with progress_bar("Simulating") as progress:
        return getattr(childsim, name)(scenario, progress=progress, **given)


def _show(result: Any, saved: object, json: bool) -> None:
    from childsim.views.experiments import tables
    from childsim.views.terminal import console

    if json:
        sys.stdout.writelines(tables.json_text(result))
        return
    tables.show(result)
    if saved:
        console().print(f"Saved in {saved}")
