"""childsim report."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from childsim.cli.options import Code


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="A results folder.")],
    out: Annotated[
        Path | None, Option(metavar="DIR|FILE.html", help="Write here instead of in DIR.")
    ] = None,
    code: Code = None,
) -> None:
    """Write one HTML file of findings, figures and methods, and each figure as PDF, SVG and PNG."""
    import mesa  # noqa: F401 (first, since its import looks through every module loaded so far)

    import childsim

    written = childsim.report(folder, out, code=code)
    print(f"Wrote {written}, with its figures in a folder beside it")
