"""childsim report and view."""

import gc
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import childsim
from childsim.cli.options import Code, with_scenario
from childsim.corpus.memo import collector_paused


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="A results folder.")],
    out: Annotated[
        Path | None, Option(metavar="DIR|FILE.html", help="Write here instead of in DIR.")
    ] = None,
    code: Code = None,
) -> None:
    """Write one HTML file of findings, figures and methods, and each figure as PDF, SVG and PNG."""
    with collector_paused():
        written = childsim.report(folder, out, code=code)
        gc.freeze()  # every import and figure is kept to the end, so none need ever be searched
    print(f"Wrote {written}, with its figures in a folder beside it")


@with_scenario
def view(
    scenario: Any,
    port: Annotated[
        int | None, Option(metavar="N", help="On this computer (8765, or any that is free).")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Watch infants learn, step by step, in a browser."""
    from childsim.views.page.launch import announce
    from childsim.views.page.server import serve

    serve(scenario, port, not no_browser, announce)
