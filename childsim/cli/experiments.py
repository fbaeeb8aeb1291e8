"""The experiments' commands. Each hands its options to the Python function of the same name."""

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
    run_and_show("sweep", locals() | {"vary": pairs(vary, "--vary")})


@with_scenario
def search_filters(
    scenario: Any,
    rule: Annotated[
        list[str] | None, Option(metavar="NAME", help="An update rule. Repeatable.")
    ] = None,
    success: Success = None,
    out: Resumed = None,
    cluster: Cluster = None,
    max_hours: MaxHours = None,
    json: Json = False,
) -> None:
    """Try every set of event types, and find those that must be let in or kept out."""
    run_and_show("search_filters", locals())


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
    run_and_show("search_threshold", locals())


@with_scenario
def fit(
    scenario: Any,
    data: Annotated[
        Path,
        Option(
            metavar="FILE",
            help="CSV or .xlsx, with the columns measure, mean and standard_error, or measure, "
            "infant and value. It may add age, group and child.",
        ),
    ],
    prior: Annotated[
        list[str] | None,
        Option(
            metavar="'KEY=DISTRIBUTION'",
            help="A setting or an event type to fit, as in 'talk=uniform(0.2,2)'. Repeatable.",
        ),
    ] = None,
    recover: Annotated[
        int | None,
        Option(metavar="STUDIES", help="Simulate so many from each learner, and fit them too."),
    ] = None,
    precision: Annotated[
        float | None, Option(metavar="X", help="The Monte Carlo error in log evidence (0.025).")
    ] = None,
    effort: Annotated[
        float | None, Option(metavar="N", help="Multiplies the limit on work to reach it (1).")
    ] = None,
    out: Resumed = None,
    cluster: Cluster = None,
    max_hours: MaxHours = None,
    json: Json = False,
) -> None:
    """Fit settings to observed data, and find how probable each learner is."""
    run_and_show("fit", locals() | {"prior": pairs(prior, "--prior")})


@with_scenario
def sensitivity(
    scenario: Any,
    ranges: Annotated[
        list[str] | None,
        Option(
            "--range",
            "--prior",
            "--vary",
            metavar="KEY=LOW:HIGH",
            help="A setting or an event type, with its limits or a distribution. Repeatable.",
        ),
    ] = None,
    measure: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="What to explain (those that define success). Repeatable."),
    ] = None,
    age: Annotated[
        float | None, Option(metavar="MONTHS", help="When to measure (the end).")
    ] = None,
    samples: Annotated[
        int | None, Option(metavar="N", help="More give narrower intervals (1024).")
    ] = None,
    out: Resumed = None,
    cluster: Cluster = None,
    max_hours: MaxHours = None,
    json: Json = False,
) -> None:
    """Find which settings and counts matter to a measure, as Sobol indices."""
    run_and_show("sensitivity", locals() | {"ranges": pairs(ranges, "--range")})


def run_and_show(name: str, options: dict[str, Any]) -> None:
    """Calls childsim's function `name`. An option that isn't given keeps its default there."""
    from childsim.views.terminal import progress_bar

    given = {key: value for key, value in options.items() if value is not None and key != "json"}
    with progress_bar("Simulating") as progress:
        result = getattr(childsim, name)(**given, progress=progress)
    show_experiment(result, options["out"], options["json"])


def show_experiment(result: Any, out: Path | None, json: bool) -> None:
    from childsim.views.experiments import save_figures, view_of
    from childsim.views.terminal import console, print_table

    view = view_of(result)
    figures = save_figures(result, expanded(out)) if out else None
    if json:
        sys.stdout.writelines(view.json(result))
        return
    console().print(*view.first_lines(result), sep="\n")
    for each in view.tables(result):
        print_table(each.title, each.headers, each.rows, note=each.note)
    console().print("", *result.notes, sep="\n")
    if out:
        drawn = f", with figures in {figures}" if figures else "; too large to draw"
        console().print(f"Saved in {out}{drawn}")
