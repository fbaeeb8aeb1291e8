"""A sheet's `bookkeeping` column.

A distribution also needs what no pronoun's row shows, such as the number of utterances. That is
spread over the rows' `bookkeeping` cells, where it survives sorting and where a lost row shows.
"""

import json
from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple

from childsim.corpus.coder import Coder
from childsim.corpus.tally import Group, Read, Row, Tally, digest
from childsim.errors import InputError

FORMAT = 1
RESTORE = "count the transcripts again with --sheet, which restores it and keeps your corrections"


class Stamp(NamedTuple):
    """A row's `bookkeeping`."""

    format: int
    sheet: str
    rows: int
    row: int
    group: int
    scheme: str
    key: str
    form: str
    type: str
    entries: list[Any]  # this row's share of the sheet's totals


def read_stamp(text: str) -> Stamp:
    newer = False
    with suppress(ValueError, TypeError, LookupError, RecursionError):
        values = json.loads(text)
        if not (newer := values[0] > FORMAT):
            stamp = Stamp(*values)
            if list(map(type, stamp)) == [int, str, int, int, int, str, str, str, str, list]:
                return stamp
    if newer:
        raise InputError("this sheet is from a newer childsim; upgrade to read it")
    raise InputError("its bookkeeping cell was changed; undo that, or empty it and " + RESTORE)


def stamp_rows(tally: Tally, coder: Coder) -> None:
    """Fills the bookkeeping cells."""
    header = {"choices": dict(coder.choices), "totals": +tally.totals, "notes": tally.notes}
    facts = [
        ("header", header),
        *(("group", [*group, count]) for group, count in tally.utterances.items()),
        *(("transcript", read) for read in tally.transcripts),
    ]
    entries = [[index, *fact] for index, fact in enumerate(facts)]
    numbers = {group: index for index, group in enumerate(tally.utterances)}
    rows = [(numbers[row.group], row.cells) for row in tally.rows if row.group]
    fixed = [
        (n, coder.choices["scheme"], cells["key"], cells["form"], cells["type"])
        for n, cells in rows
    ]
    sheet = _identity(entries, fixed)
    for index, (_, cells) in enumerate(rows):
        stamp = Stamp(FORMAT, sheet, len(rows), index, *fixed[index], entries[index :: len(rows)])
        cells["bookkeeping"] = json.dumps(stamp, separators=(",", ":"))


def restored(
    stamped: list[tuple[Stamp, dict[str, str]]], file: str
) -> tuple[Tally, dict[str, Any]]:
    """Undoes `stamp_rows`, given each row's stamp and cells in any order."""
    stamped = sorted(stamped, key=lambda pair: pair[0].row)
    stamps = [stamp for stamp, _ in stamped]
    if len(stamps) != stamps[0].rows:
        raise InputError(
            f"{file}: {len(stamps):,} of its {stamps[0].rows:,} rows are left (to drop a pronoun, "
            f"correct it to 'uninformative'); {RESTORE}"
        )
    try:
        entries = sorted(entry for stamp in stamps for entry in stamp.entries)
        if _identity(entries, [stamp[4:9] for stamp in stamps]) != stamps[0].sheet:
            raise ValueError
    except (ValueError, TypeError):
        raise InputError(f"{file}: its bookkeeping column was changed; {RESTORE}") from None
    (_, _, header), *others = entries
    groups = {_group(values[:-1]): values[-1] for _, kind, values in others if kind == "group"}
    numbered = list(groups)
    tally = Tally(
        utterances=Counter(groups),
        totals=Counter(header["totals"]),
        notes=header["notes"],
        transcripts=[Read(*values) for _, kind, values in others if kind == "transcript"],
        rows=[Row(numbered[stamp.group], cells) for stamp, cells in stamped],
    )
    return tally, header["choices"]


def _group(values: list[Any]) -> Group:
    group = Group(*values)
    return group._replace(columns=tuple((name, value) for name, value in group.columns))


def _identity(entries: list[Any], rows: list[Any]) -> str:
    """Names a sheet, and shows whether its bookkeeping is as it was written."""
    return digest(json.dumps([entries, rows]))
