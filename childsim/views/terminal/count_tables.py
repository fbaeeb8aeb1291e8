"""A corpus's counts, in a terminal."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from childsim.corpus.coder import Coder
from childsim.corpus.counts.notes import what_intervals_cover
from childsim.corpus.readers.transcript import Problem
from childsim.views.terminal import console, table

_PROBLEMS_SHOWN = 20
_NUMBERS = ("coded", "estimate", "95% interval", "per 1,000 utterances", "95% interval")
_SCOPES = {
    "children": "other children",
    "recordings": "other recordings",
    "recording": "this recording",
}


def print_count(summary: dict[str, Any], coder: Coder) -> None:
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
        print_wide(["type", *_NUMBERS], [[name, *_numbers(e)] for name, e in estimates.items()])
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
    print_wide([*shared, "type", *_NUMBERS, "applies to"], rows)


def _numbers(record: dict[str, Any]) -> list[str]:
    if record["estimate"] is None:
        return [f"{record['coded']:,}", "no estimate", "", "", ""]
    counts = ["{coded:,}", "{estimate:,.1f}", "{low:,.1f} to {high:,.1f}"]
    rates = ["{per_1000:,.2f}", "{per_1000_low:,.2f} to {per_1000_high:,.2f}"]
    known = rates if record["per_1000"] is not None else ["", ""]
    return [each.format_map(record) for each in counts + known]


def _print_problems(problems: list[dict[str, Any]]) -> None:
    whole_files_first = sorted(problems, key=lambda problem: problem["line"] is not None)
    say(f"Problem: {Problem(**problem)}" for problem in whole_files_first[:_PROBLEMS_SHOWN])
    if len(problems) > _PROBLEMS_SHOWN:
        say([f"... and {len(problems) - _PROBLEMS_SHOWN:,} more problems, which --json lists"])


def print_wide(header: list[str], rows: list[list[str]]) -> None:
    shown = console()
    shown.width = 1000  # so that no number is ever cut short to fit
    shown.line()
    shown.print(table(header, [[*map(_printable, row)] for row in rows], range(1, len(header))))
    shown.line()


def say(lines: Iterable[str]) -> None:
    for line in lines:
        print(_printable(line))


def _printable(text: str) -> str:
    """A name in a transcript must not be able to send codes to the terminal."""
    return "".join(each if each.isprintable() else "?" for each in text)
