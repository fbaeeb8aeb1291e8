"""childsim fit and sensitivity."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from childsim.cli.experiments import Cluster, MaxHours, Resumed, run_and_show
from childsim.cli.options import Json, pairs, with_scenario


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
    asked = {"data": data, "priors": pairs(prior, "--prior"), "recover": recover}
    options = {"precision": precision, "effort": effort, "cluster": cluster, "max_hours": max_hours}
    run_and_show("fit", scenario, out, json, **asked, **options)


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
    asked = {"ranges": pairs(ranges, "--range"), "measure": measure, "age": age, "samples": samples}
    run_and_show("sensitivity", scenario, out, json, **asked, cluster=cluster, max_hours=max_hours)
