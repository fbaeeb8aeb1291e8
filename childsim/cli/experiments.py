"""childsim sweep, search-filters and search-threshold."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import childsim
from childsim.cli.options import Json, pairs, with_scenario
from childsim.files import expanded

Success = Annotated[
    list[str] | None,
    Option(metavar="'MEASURE>X'", help="What counts as success. Repeat for several conditions."),
]
Resumed = Annotated[
    Path | None, Option(metavar="DIR", help="Save here as it goes, or carry on from here.")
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
    out: Resumed = None,
    success: Success = None,
    cluster: Cluster = None,
    max_hours: MaxHours = None,
    json: Json = False,
) -> None:
    """Run every combination of some settings, and show where learning succeeds."""
    options = {"success": success, "cluster": cluster, "max_hours": max_hours}
    run_and_show("sweep", scenario, out, json, vary=pairs(vary, "--vary"), **options)


@with_scenario
def search_filters(
    scenario: Any,
    rule: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="An update rule. Repeatable."),
    ] = None,
    success: Success = None,
    out: Resumed = None,
    cluster: Cluster = None,
    max_hours: MaxHours = None,
    json: Json = False,
) -> None:
    """Try every set of event types, and find those that must be let in or kept out."""
    options = {"success": success, "cluster": cluster, "max_hours": max_hours}
    run_and_show("search_filters", scenario, out, json, rule=rule, **options)


@with_scenario
def search_threshold(
    scenario: Any,
    setting: Annotated[str, Option(metavar="KEY", help="A setting or an event type.")],
    between: Annotated[tuple[float, float], Option(metavar="LOW HIGH", help="Where to look.")],
    by_age: Annotated[
        float | None, Option(metavar="MONTHS", help="When to succeed (the end).")
    ] = None,
    points: Annotated[int | None, Option(metavar="N", help="Values in the scan (33).")] = None,
    success: Success = None,
    out: Resumed = None,
    cluster: Cluster = None,
    max_hours: MaxHours = None,
    json: Json = False,
) -> None:
    """Find how much of an event type, or what value of a setting, a learner needs."""
    search = {"setting": setting, "between": between, "by_age": by_age, "points": points}
    options = {"success": success, "cluster": cluster, "max_hours": max_hours}
    run_and_show("search_threshold", scenario, out, json, **search, **options)


def run_and_show(name: str, scenario: Any, out: Path | None, json: bool, **options: Any) -> None:
    """Calls childsim's function `name`. An option that isn't given keeps its default there."""
    from childsim.views.terminal import progress_bar

    given = {key: value for key, value in options.items() if value is not None}
    with progress_bar("Simulating") as progress:
        result = getattr(childsim, name)(scenario, out=out, progress=progress, **given)
    show_findings(result, out, json)


def show_findings(result: Any, out: Path | None, json: bool) -> None:
    from childsim.views.experiments import tables
    from childsim.views.terminal import console

    if out:
        from childsim.views.experiments.charts import save_figures

        figures = save_figures(result, expanded(out))
    if json:
        sys.stdout.writelines(tables.json_text(result))
        return
    tables.show(result)
    if out:
        drawn = f", with figures in {figures}" if figures else "; too large to draw"
        console().print(f"Saved in {out}{drawn}")
