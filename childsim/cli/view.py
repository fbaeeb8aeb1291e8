"""childsim view."""

from typing import Annotated, Any

from typer import Option

from childsim.cli.options import with_scenario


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
