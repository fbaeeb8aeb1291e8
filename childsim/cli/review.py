"""childsim corpus review and agree: checking a coding sheet."""

import json
import signal
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from childsim.cli import options


def review(
    sheet: Annotated[Path, Argument(help="A coding sheet, from corpus count --sheet.")],
    blind: Annotated[
        bool, Option("--blind", help="For a second person, who sees nobody's types.")
    ] = False,
    precision: Annotated[
        float, Option(metavar="PERCENT", help="Say how many more rows give counts within this.")
    ] = 20,
    summary: Annotated[
        bool, Option("--summary", help="Print what has been found, and open no page.")
    ] = False,
    phenomenon: options.PhenomenonName = None,
    code: options.Code = None,
    coder: options.CoderName = None,
    port: Annotated[
        int | None, Option(metavar="N", help="On this computer. Default: any that is free.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    as_json: Annotated[
        bool, Option("--json", help="Print the summary as one JSON object.")
    ] = False,
) -> None:
    """Check a sheet's rows in a browser, those that most narrow the counts first."""
    from childsim.views.review import server
    from childsim.views.review.summary import review_summary
    from childsim.views.terminal.count_tables import say
    from childsim.views.terminal.sheet_tables import show_review

    whose: dict[str, Any] = {"coder": coder, "phenomenon": phenomenon, "code": code}
    if summary or as_json:
        found = review_summary(sheet, precision=precision, **whose)
    else:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # to finish saving
        page = server.review(
            sheet,
            blind=blind,
            precision=precision,
            port=port,
            browser=not no_browser,
            wait=True,
            **whose,
        )
        found = page.summary
        if note := page.review.unsaved_note():
            say([note])
    if as_json:
        print(json.dumps(found.as_json(), indent=2))
    else:
        show_review(found, precision)


def agree(
    sheet: Annotated[Path, Argument(help="A corrected coding sheet.")],
    other: Annotated[Path | None, Argument(help="Another person's. Default: the coder.")] = None,
    blank_agrees: Annotated[
        bool, Option("--blank-agrees", help="Take a blank corrected_type to accept the coder's.")
    ] = False,
    blind: Annotated[
        bool, Option("--blind", help="Compare with the second person's blind review.")
    ] = False,
    phenomenon: options.PhenomenonName = None,
    code: options.Code = None,
    coder: options.CoderName = None,
    as_json: options.Json = False,
) -> None:
    """Cohen's kappa and a confusion table, for a person and the coder or for two people."""
    from childsim.corpus.sheets import agreement
    from childsim.views.terminal.sheet_tables import show_agreement

    result = agreement.agree(
        sheet,
        other,
        blank_agrees=blank_agrees,
        blind=blind,
        coder=coder,
        phenomenon=phenomenon,
        code=code,
    )
    if as_json:
        print(json.dumps(result.as_json(), indent=2))
    else:
        show_agreement(result)
