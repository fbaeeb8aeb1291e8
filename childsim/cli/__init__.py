"""Arguments in, tables out. Commands import what they need when run, so --help stays quick."""

import sys

import typer

from childsim.errors import InputError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def childsim() -> None:
    """Simulate infants learning language from their caregivers."""


def main() -> None:
    try:
        app()
    except InputError as error:
        sys.exit(f"childsim: {error}")
