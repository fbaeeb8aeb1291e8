"""childsim run, rerun, replicate, check, examples and list."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import childsim
from childsim.cli.experiments import Success, show_experiment
from childsim.cli.options import Code, Json, Out, PhenomenonName, print_json, with_scenario
from childsim.errors import InputError
from childsim.files import copy_examples, refuse_existing


@with_scenario
def run(
    scenario: Any,
    out: Out = None,
    json: Json = False,
    trace: Annotated[
        int, Option(metavar="N", min=0, max=100_000, help="Show infant 0's first N events in full.")
    ] = 0,
    success: Success = None,
    log: Annotated[
        str | None, Option(metavar="0,1,...", help="Save every event of these infants.")
    ] = None,
    quote: Annotated[
        bool, Option("--quote", help="Let what is saved hold the transcripts' own words.")
    ] = False,
) -> None:
    """Simulate populations of infants, and show what they end up believing."""
    if out:
        refuse_existing(out)
    elif log:
        raise InputError("--log needs --out, the folder to save it in")
    from childsim.experiments.runs.run import run_planned
    from childsim.scenario.planner import Planner
    from childsim.scenario.scenario import make_scenario
    from childsim.views.terminal import progress_bar

    scenario = make_scenario(scenario, success=success, log=log, quote=quote or None)
    with progress_bar("Coding the corpus") as progress:
        planner = Planner(scenario, progress=progress)
    with progress_bar("Simulating") as progress:
        results = run_planned(planner, out=out, progress=progress, keep_infants=bool(out))
    traced = {}
    if trace:
        from childsim.views.chain.text import trace_json, trace_text

        plans = {results.label(plan.learner, plan.corpus): plan for plan in planner.plans()}
        if json:
            traced["trace"] = {label: trace_json(plan, trace) for label, plan in plans.items()}
        else:
            print(*(trace_text(plan, trace) for plan in plans.values()), sep="", end="")
    _show(results, out, json, **traced)


def rerun(
    folder: Annotated[Path, Argument(metavar="DIR", help="A results folder.")],
    code: Code = None,
    out: Out = None,
    json: Json = False,
) -> None:
    """Run stored results again from their own scenario and counts, and check that they match."""
    from childsim.experiments.stored import difference
    from childsim.views.terminal import console, progress_bar

    stored = childsim.load(folder, code=code)
    with progress_bar("Simulating") as progress:
        results = childsim.rerun(stored, check=False, out=out, progress=progress)
    show = _show if isinstance(results, childsim.Results) else show_experiment
    show(results, out, json)
    if why := difference(stored, results):
        raise InputError(f"{folder}: {why}")
    if not json:
        console().print(f"These numbers are the same as those in {folder}.")
        if difference(stored, results, exactly=True):
            console().print("Its intervals or adult values differ: an older childsim defined them.")


def replicate(
    phenomenon: PhenomenonName = None,
    code: Code = None,
    out: Out = None,
    json: Json = False,
    seed: int = 1,
) -> None:
    """Recompute a phenomenon's published figures, and print them beside the published ones."""
    replication = childsim.replicate(phenomenon, code=code, seed=seed, out=out)
    if json:
        print_json(replication.as_json())
    else:
        replication.show()


@with_scenario
def check(scenario: Any) -> None:
    """Try a phenomenon's learners, or your own, for the faults that would give wrong numbers."""
    for name in childsim.check(scenario):
        print(f"{name}: passes every check")


def examples() -> None:
    """Copy a transcript, counts, scenarios and a lesson into a new folder here, corpora."""
    copy_examples(Path("corpora"))
    print("The examples are in corpora. For a class, open corpora/lesson.ipynb in Jupyter.")


def list_all(phenomenon: PhenomenonName = None, code: Code = None) -> None:
    """Explain the learners, corpora and settings."""
    from childsim.views.terminal import listing

    listing.show(phenomenon, code)


def _show(results: Any, out: Path | None, json: bool, **more: Any) -> None:
    from childsim.views.terminal import console, run_tables

    if json:
        print_json(run_tables.as_json(results) | more)
        return
    run_tables.show(results)
    if out:
        console().print(f"Saved in {out}")
