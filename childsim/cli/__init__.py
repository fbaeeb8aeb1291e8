"""Arguments in, tables out. Commands import what they need when run, so --help stays quick."""

import atexit
import gc
import os
import sys
from pkgutil import resolve_name
from typing import Annotated

import typer

from childsim import __version__
from childsim.cli import corpus, experiments, review, run, show
from childsim.errors import InputError
from childsim.phenomena import COMMANDS


def _add_unloaded(name: str, function: str, summary: str) -> None:
    """A phenomenon's own command. It is imported when called, and then reads its own options."""
    passed_on = {"ignore_unknown_options": True, "allow_extra_args": True}

    @app.command(name, help=summary, add_help_option=False, context_settings=passed_on)
    def command(context: typer.Context) -> None:
        own = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
        own.command(help=summary)(resolve_name(function))
        if status := own(context.args, prog_name=f"childsim {name}", standalone_mode=False):
            raise typer.Exit(status)


app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.command()(run.run)
app.command()(run.replicate)
app.command("list")(run.list_all)
app.command()(run.rerun)
app.command()(run.examples)
app.command()(run.check)
app.command()(show.report)
app.command()(show.view)
app.command()(experiments.sweep)
app.command()(experiments.search_filters)
app.command()(experiments.search_threshold)
app.command()(experiments.fit)
app.command()(experiments.sensitivity)
for name, about in COMMANDS.items():
    _add_unloaded(name, *about)
corpus.app.command()(review.review)
corpus.app.command()(review.agree)
app.add_typer(corpus.app, name="corpus")


@app.callback(invoke_without_command=True)
def childsim(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Simulate infants learning language from their caregivers. Start with: childsim run"""
    if version or not context.invoked_subcommand:
        print(f"childsim {__version__}" if version else context.get_help())
        raise typer.Exit


def main() -> None:
    # No work here multiplies matrices, and starting BLAS's threads takes time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # imports and compiling make many objects, and few become garbage
    atexit.register(gc.freeze)  # or Python would search them all on its way out
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        status = app(standalone_mode=False, prog_name="childsim")
        sys.stdout.flush()
    except typer.TyperException as error:
        status = _complain(getattr(error, "format_message", error.__str__)(), 2)
    except InputError as error:
        status = _complain(str(error), 1)
    except OSError as error:
        status = _complain(f"{error.filename or 'output'}: {error.strerror or error}", 1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exiting fails again
    except MemoryError:
        status = _complain("out of memory; try a smaller job, or fewer workers", 1)
    sys.exit(status)


def _complain(message: str, status: int) -> int:
    if message.strip():
        print("childsim:", *message.split(), file=sys.stderr)
    return status
