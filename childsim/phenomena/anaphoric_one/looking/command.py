"""childsim looking."""

from typing import Annotated, Any

from typer import Option

from childsim.cli.experiments import run_and_show
from childsim.cli.options import Json, Out, with_scenario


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
    run_and_show("looking", locals())
