"""childsim corpus: count the events in transcripts."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from childsim.cli import options
from childsim.errors import InputError
from childsim.files import located

app = typer.Typer(no_args_is_help=True, help="Code transcripts, and check the coding.")


@app.command()
def count(
    paths: Annotated[
        list[Path],
        Argument(help="CHAT, XML or CoNLL-U files, folders, zips, childes-db tables or sheets."),
    ],
    phenomenon: options.PhenomenonName = None,
    code: options.Code = None,
    speakers: options.Speakers = None,
    ages: options.Ages = None,
    children: options.Children = None,
    child_table: options.ChildTable = None,
    path_pattern: options.PathPattern = None,
    tagger: options.Tagger = None,
    coder: options.CoderName = None,
    patterns: options.Patterns = None,
    choices: options.Choices = None,
    scheme: options.Scheme = None,
    window: options.Window = None,
    modifiers: options.Modifiers = None,
    by: Annotated[
        list[str] | None,
        Option(
            help="Break down by corpus, child, sex, class, group, speaker, code, age, "
            "age:MONTHS (bands), file, or a column of your own."
        ),
    ] = None,
    out: Annotated[Path | None, Option(metavar="COUNTS.csv", help="Write a counts file.")] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace that counts file.")] = False,
    sheet: Annotated[
        Path | None,
        Option(metavar="SHEET.csv", help="Write a coding sheet (or .xlsx), keeping corrections."),
    ] = None,
    audit: Annotated[
        int, Option(metavar="N", help="Mark N random rows of the sheet to check.")
    ] = 0,
    workers: Annotated[int | None, Option(help="Processes. Default: as many as pay.")] = None,
    as_json: options.Json = False,
) -> None:
    """Find the events in caregivers' speech, and count them by type."""
    from childsim.corpus.counts.breakdown import breakdown_keys
    from childsim.corpus.counts.counting import count_corpus
    from childsim.corpus.readers import TABLES
    from childsim.corpus.sources.counts_file import check_counts_path
    from childsim.views.terminal import progress_bar
    from childsim.views.terminal.count_tables import print_count, say

    keys = by or []
    if not (child_table or path_pattern or any(path.suffix.lower() in TABLES for path in paths)):
        breakdown_keys(keys)  # a slip shows now, and not after the coding
    named = {"scheme": scheme, "window": window, "modifiers": modifiers}
    chosen: dict[str, Any] = options.pairs(choices, "--choice")
    chosen |= {name: value for name, value in named.items() if value is not None}
    if out:
        check_counts_path(out, overwrite)
    if out and sheet and located(out) == located(sheet):
        raise InputError(f"{out}: give --out and --sheet different names")
    with redirect_stdout(sys.stderr), progress_bar("Coding") as progress:  # a coder may print
        result = count_corpus(
            paths,
            phenomenon=phenomenon,
            coder=coder,
            patterns=options.pairs(patterns, "--pattern"),
            code=code,
            speakers=speakers,
            ages=ages,
            children=children,
            child_table=child_table,
            path_pattern=path_pattern,
            tagger=tagger or "auto",
            sheet=sheet,
            audit=audit,
            workers=workers,
            progress=lambda done, total: progress(done / total),
            **chosen,
        )
    if out:
        result.write_counts(out, by=keys, overwrite=overwrite)
    summary = result.as_json(keys)
    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        print_count(summary, result.coder)
        say(f"Wrote {path}" for path in (sheet, out) if path)


@app.command()
def cache(clear: Annotated[bool, Option("--clear", help="Empty it.")] = False) -> None:
    """Show where coded transcripts are kept, and how much room they take."""
    from childsim.corpus.coding.cache import MAX_MB, VARIABLE, folder, shrink

    size = shrink(0 if clear else MAX_MB * 10**6) / 10**6
    print(f"{folder()}: {size:.1f} MB of {MAX_MB}" if folder() else f"{VARIABLE} turns it off.")
