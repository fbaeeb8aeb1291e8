"""childsim corpus: count the events in transcripts."""

import json
import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from childsim.cli import options
from childsim.errors import InputError
from childsim.files import located

if TYPE_CHECKING:
    from childsim.corpus.coder import Coder

app = typer.Typer(no_args_is_help=True, help="Code transcripts, and check the coding.")

_PROBLEMS_SHOWN = 20
_NUMBERS = ("coded", "estimate", "95% interval", "per 1,000 utterances", "95% interval")
_SCOPES = {
    "children": "other children",
    "recordings": "other recordings",
    "recording": "this recording",
}
AsJson = Annotated[bool, Option("--json", help="Print one JSON object instead of tables.")]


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
    as_json: AsJson = False,
) -> None:
    """Find the events in caregivers' speech, and count them by type."""
    from rich.console import Console
    from rich.progress import Progress

    from childsim.corpus.counts.breakdown import breakdown_keys
    from childsim.corpus.counts.counting import count_corpus
    from childsim.corpus.readers import TABLES
    from childsim.corpus.sources.counts_file import check_counts_path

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
    stderr = Console(stderr=True)
    with (
        redirect_stdout(sys.stderr),  # a user's coder may print
        Progress(console=stderr, transient=True, disable=not stderr.is_terminal) as bar,
    ):
        task = bar.add_task("Coding", total=None)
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
            progress=lambda done, total: bar.update(task, completed=done, total=total),
            **chosen,
        )
    if out:
        result.write_counts(out, by=keys, overwrite=overwrite)
    summary = result.as_json(keys)
    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        _print_count(summary, result.coder)
        say(f"Wrote {path}" for path in (sheet, out) if path)


@app.command()
def cache(clear: Annotated[bool, Option("--clear", help="Empty it.")] = False) -> None:
    """Show where coded transcripts are kept, and how much room they take."""
    from childsim.corpus.coding.cache import MAX_MB, VARIABLE, folder, shrink

    size = shrink(0 if clear else MAX_MB * 10**6) / 10**6
    say([f"{folder()}: {size:.1f} MB of {MAX_MB}" if folder() else f"{VARIABLE} turns it off."])


def _print_count(summary: dict[str, Any], coder: "Coder") -> None:
    from childsim.corpus.counts.notes import what_intervals_cover

    if summary["utterances"]:
        say([f"Transcripts: {len(summary['transcripts']):,}"])
        say(
            f"Utterances {name.replace('_', ' ')}: {roles.total():,} "
            f"({', '.join(f'{role} {count:,}' for role, count in roles.most_common())})"
            for name, roles in summary["roles"].items()
            if roles
        )
    rows = (
        "{rows:,} ({uninformative:,} uninformative, {uncoded:,} uncoded, "
        "{needs_review:,} to review)"
    )
    choices = "".join(f", {name} {value}" for name, value in summary["choices"].items())
    say([f"{coder.word_column.capitalize()}s: {rows.format(**summary)}"])
    say([f"Coder: {coder.name}{choices}"])
    estimates = summary["estimates"]
    if any(each["estimate"] is not None for each in estimates.values()):
        print_table(["type", *_NUMBERS], [[name, *_numbers(e)] for name, e in estimates.items()])
        sample = (summary[key] for key in ("generalises_to", "recordings", "children"))
        say([what_intervals_cover(*sample)])
    if summary.get("breakdown"):
        _print_breakdown(summary["breakdown"])
    say(coder.describe(summary))
    say(f"Note: {note}" for note in summary["notes"])
    _print_problems(summary["problems"])


def _print_breakdown(records: list[dict[str, Any]]) -> None:
    columns = list(records[0])
    shared = [*columns[: columns.index("utterances")], "utterances", "uncoded"]
    rows = []
    for label, group in groupby(records, key=lambda record: [record[name] for name in shared]):
        shown = ["unknown" if value is None else str(value) for value in label]
        for each in group:
            rows.append([*shown, each["type"], *_numbers(each), _SCOPES[each["generalises_to"]]])
            shown = [""] * len(shared)
    print_table([*shared, "type", *_NUMBERS, "applies to"], rows)


def _numbers(record: dict[str, Any]) -> list[str]:
    if record["estimate"] is None:
        return [f"{record['coded']:,}", "no estimate", "", "", ""]
    counts = ["{coded:,}", "{estimate:,.1f}", "{low:,.1f} to {high:,.1f}"]
    rates = ["{per_1000:,.2f}", "{per_1000_low:,.2f} to {per_1000_high:,.2f}"]
    known = rates if record["per_1000"] is not None else ["", ""]
    return [each.format_map(record) for each in counts + known]


def _print_problems(problems: list[dict[str, Any]]) -> None:
    from childsim.corpus.readers.transcript import Problem

    whole_files_first = sorted(problems, key=lambda problem: problem["line"] is not None)
    say(f"Problem: {Problem(**problem)}" for problem in whole_files_first[:_PROBLEMS_SHOWN])
    if len(problems) > _PROBLEMS_SHOWN:
        say([f"... and {len(problems) - _PROBLEMS_SHOWN:,} more problems, which --json lists"])


def print_table(header: list[str], rows: list[list[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = [Column(name, justify="right" if i else "left") for i, name in enumerate(header)]
    table = Table(*columns, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*map(_printable, row))
    # Wide enough that no number is ever cut short to fit.
    Console(markup=False, emoji=False, highlight=False, width=1000).print(table)


def say(lines: Iterable[str]) -> None:
    for line in lines:
        typer.echo(_printable(line))


def _printable(text: str) -> str:
    """A name in a transcript must not be able to send codes to the terminal."""
    return "".join(each if each.isprintable() else "?" for each in text)
