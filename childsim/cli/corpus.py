"""childsim corpus: count the events in transcripts, and compare people's coding sheets."""

import json
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from childsim.errors import InputError
from childsim.files import located

app = typer.Typer(no_args_is_help=True, help="Code transcripts, and check the coding.")

_PROBLEMS_SHOWN = 20
AsJson = Annotated[bool, Option("--json", help="Print one JSON object instead of tables.")]


@app.command()
def count(
    paths: Annotated[
        list[Path],
        Argument(help="CHAT, XML or CoNLL-U files, folders, zips, childes-db tables or sheets."),
    ],
    scheme: Annotated[str, Option(help="pearl-mis, or lwf (Lidz et al.).")] = "pearl-mis",
    speakers: Annotated[
        list[str] | None,
        Option(metavar="ROLE,...", help="Roles or codes to count. Default: all caregivers."),
    ] = None,
    ages: Annotated[
        str | None, Option(metavar="14-18", help="The child's age in completed months.")
    ] = None,
    window: Annotated[
        int | None, Option(help="How many utterances back an antecedent may be.")
    ] = None,
    modifiers: Annotated[
        str, Option(help="What mentions a property: adjectives, standard or compounds.")
    ] = "standard",
    tagger: Annotated[
        str, Option(help="What spaCy tags: auto (untagged files), all (untagged lines) or off.")
    ] = "auto",
    by: Annotated[
        list[str] | None, Option(help="Break down by child, speaker, code, age or file.")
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
    """Find each pronoun in caregivers' speech, and count the events by type."""
    from rich.console import Console
    from rich.progress import Progress

    from childsim.corpus.counting import count_corpus
    from childsim.corpus.result import breakdown_keys, check_counts_path

    keys = breakdown_keys(by or [])
    if out:
        check_counts_path(out, overwrite)
    if out and sheet and located(out) == located(sheet):
        raise InputError(f"{out}: give --out and --sheet different names")
    stderr = Console(stderr=True)
    with Progress(console=stderr, transient=True, disable=not stderr.is_terminal) as bar:
        task = bar.add_task("Coding", total=None)
        result = count_corpus(
            paths,
            scheme=scheme,
            speakers=speakers,
            ages=ages,
            window=window,
            modifiers=modifiers,
            tagger=tagger,
            sheet=sheet,
            audit=audit,
            workers=workers,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
        )
    if out:
        result.write_counts(out, overwrite=overwrite)
    summary = result.as_json(keys)
    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        _print_count(summary, keys)
        _say(f"Wrote {path}" for path in (sheet, out) if path)


@app.command()
def agree(
    sheet: Annotated[Path, Argument(help="A corrected coding sheet.")],
    other: Annotated[Path | None, Argument(help="Another person's. Default: the coder.")] = None,
    blank_agrees: Annotated[
        bool, Option("--blank-agrees", help="Take a blank corrected_type to accept the coder's.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Cohen's kappa and a confusion table, for a person and the coder or for two people."""
    from childsim.corpus.sheets import agreement

    result = agreement.agree(sheet, other, blank_agrees=blank_agrees)
    summary = result.as_json()
    if as_json:
        print(json.dumps(summary, indent=2))
        return
    kappa = "undefined (only one type)" if result.kappa is None else f"{result.kappa:.3f}"
    _say([f"{result.rows:,} rows: {result.observed:.1%} agree, Cohen's kappa {kappa}"])
    _say([f"Down: {result.first}. Across: {result.second}."])
    rows = [[name, *map(str, row.values())] for name, row in summary["confusion"].items()]
    _print_table(["", *result.types], rows)
    _say(f"Note: {note}" for note in result.notes)


def _print_count(summary: dict[str, Any], keys: list[str]) -> None:
    if summary["utterances"]:
        _say([f"Transcripts: {len(summary['transcripts']):,}"])
        _say(
            f"Utterances {name.replace('_', ' ')}: {roles.total():,} "
            f"({', '.join(f'{role} {count:,}' for role, count in roles.most_common())})"
            for name, roles in summary["roles"].items()
            if roles
        )
    _say(
        [
            "Pronouns: {pronouns:,} ({one_tokens:,} of them one; {uninformative:,} uninformative, "
            "{uncoded:,} uncoded, {needs_review:,} to review)".format(**summary),
            "Coding: scheme {scheme}, window {window}, {modifiers} modifiers".format(
                **summary["choices"]
            ),
        ]
    )
    if summary["pronouns"] > summary["uncoded"]:
        rows = [
            [name, f"{each['coded']:,}", f"{each['estimate']:,.1f}", _interval(each)]
            for name, each in summary["estimates"].items()
        ]
        _print_table(["type", "coded", "estimate", "95% interval"], rows)
    if keys:
        _print_breakdown(summary["breakdown"], keys, list(summary["estimates"]))
    if summary["bare_per_modified"]:
        ratio = (
            "m : n = 1 : {bare_per_modified:.1f} ({modified_nouns:,} modified, {bare_nouns:,} bare)"
        )
        _say([ratio.format(**summary)])
    _say(f"Note: {note}" for note in summary["notes"])
    _print_problems(summary["problems"])


def _print_breakdown(records: list[dict[str, Any]], keys: list[str], types: list[str]) -> None:
    labels = [*keys, "utterances", "uncoded", "unshared"]
    rows = []
    for label, group in groupby(records, key=lambda record: [record[name] for name in labels]):
        cells = {each["type"]: f"{each['estimate']:,.1f} ({_interval(each)})" for each in group}
        shown = ["unknown" if value is None else str(value) for value in label]
        rows.append([*shown, *(cells.get(name, "0") for name in types)])
    _print_table([*labels, *types], rows)


def _print_problems(problems: list[dict[str, Any]]) -> None:
    from childsim.corpus.readers.transcript import Problem

    whole_files_first = sorted(problems, key=lambda problem: problem["line"] is not None)
    _say(f"Problem: {Problem(**problem)}" for problem in whole_files_first[:_PROBLEMS_SHOWN])
    if len(problems) > _PROBLEMS_SHOWN:
        _say([f"... and {len(problems) - _PROBLEMS_SHOWN:,} more problems, which --json lists"])


def _interval(record: dict[str, Any]) -> str:
    return f"{record['low']:,.1f} to {record['high']:,.1f}"


def _print_table(header: list[str], rows: list[list[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = [Column(name, justify="right" if i else "left") for i, name in enumerate(header)]
    table = Table(*columns, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*map(_printable, row))
    # Wide enough that no number is ever cut short to fit.
    Console(markup=False, emoji=False, highlight=False, width=1000).print(table)


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        typer.echo(_printable(line))


def _printable(text: str) -> str:
    """A name in a transcript must not be able to send codes to the terminal."""
    return "".join(each if each.isprintable() else "?" for each in text)
