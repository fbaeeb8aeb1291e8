"""The coding sheet on disk: one row for each pronoun, as CSV or .xlsx.

A distribution also needs what no pronoun's row shows, such as the number of utterances. That is
spread over the rows' `bookkeeping` cells, where it survives sorting and where a lost row shows.
"""

import csv
import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from childsim.corpus.coder import UNCODED, Choices
from childsim.corpus.readers.transcript import UNKNOWN
from childsim.corpus.tally import Group, Read, Row, Tally, digest
from childsim.errors import InputError, unknown
from childsim.files import new_file
from childsim.learning.types import UNINFORMATIVE, type_named
from childsim.tables import MAX_TABLE_MB, as_text, filled_worksheets, find_table, number, plain_name

FORMAT = 1
REQUIRED = ("file", "line", "pronoun", "form", "type")
COLUMNS = (
    *("file", "line", "child", "speaker", "role", "age_months", "context", "utterance"),
    *("word_number", "pronoun", "form", "negated", "own_modifier", "antecedent", "modifier"),
    *("type", "reason", "needs_review", "audit", "corrected_type", "comment", "corrected_under"),
    *("key", "bookkeeping"),
)
MAX_WORKBOOK_ROWS = 100_000  # a longer one would unpack to more than can be read back
OK = "ok"
RETIRED = "retired"  # the type of a row that is kept only for what a person wrote in it
_FORMS = ("none", "small", "whole")
_ALIASES = {
    **dict.fromkeys(("ok", "okay", "agree", "correct", "same"), OK),
    **dict.fromkeys(("none", "not_an_anaphor"), UNINFORMATIVE),
    UNCODED: UNCODED,
}
_RESTORE = "count the transcripts again with --sheet, which restores it and keeps your corrections"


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


class SheetRow(NamedTuple):
    place: str
    cells: dict[str, str]  # with the names of forms and types made regular
    stamp: Stamp | None


def read_sheet(path: Path) -> list[SheetRow] | None:
    """None where the file is some other table."""
    table = find_table(path, REQUIRED)
    if table is None:
        return None
    rows = []
    for line, cells in table:
        place = f"{path}, line {line}"
        try:
            rows.append(_read_row(place, cells))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return rows


def rows_to_keep(path: Path) -> list[SheetRow]:
    """The rows of a sheet that is about to be replaced. Nothing else may be lost with it."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"{path}: a sheet's name ends in .csv or .xlsx")
    if version_of(path) is None or not path.stat().st_size:
        return []
    rows = read_sheet(path)
    if rows is None:
        raise InputError(f"{path}: exists and is not a coding sheet; choose another name")
    if path.suffix.lower() == ".xlsx" and filled_worksheets(path) > 1:
        raise InputError(f"{path}: rewriting it would lose its other worksheets; move them out")
    return rows


def _read_row(place: str, cells: dict[str, str]) -> SheetRow:
    if "corrected_type_2" in cells:
        raise InputError("two columns are named 'corrected_type'")
    if "bookkeeping" in cells and "corrected_type" not in cells:
        raise InputError("the column 'corrected_type' is missing; put it back under that name")
    cells = defaultdict(str, {k: v for k, v in cells.items() if v not in ("NA", "NaN", "nan")})
    for name in ("pronoun", "form", "key", "audit", "needs_review", "corrected_under"):
        cells[name] = cells[name].lower()
    if not cells["form"]:
        raise InputError("it has no form; remove any row of notes or totals")
    if cells["form"] not in _FORMS:
        raise unknown("form", cells["form"], _FORMS)
    if cells["corrected_type"]:
        cells["corrected_type"] = _type(cells["corrected_type"])
    if cells["type"].lower() == RETIRED:
        cells["type"] = RETIRED
        return SheetRow(place, cells, None)
    stamp = _stamp(cells["bookkeeping"]) if cells["bookkeeping"] else None
    cells["type"] = _type(cells["type"])
    if stamp:
        _undo_overwriting(cells, stamp)
    if cells["type"] == OK:
        raise InputError("'ok' belongs in the column corrected_type")
    return SheetRow(place, cells, stamp)


def _type(text: str) -> str:
    return _ALIASES.get(plain_name(text)) or type_named(text)


def _stamp(text: str) -> Stamp:
    try:
        values = json.loads(text)
        if values[0] > FORMAT:
            raise InputError("this sheet is from a newer childsim; upgrade to read it")
        stamp = Stamp(*values)
        if list(map(type, stamp)) == [int, str, int, int, int, str, str, str, str, list]:
            return stamp
    except (json.JSONDecodeError, TypeError, LookupError, RecursionError):
        pass
    raise InputError("its bookkeeping cell was changed; undo that, or empty it and " + _RESTORE)


def _undo_overwriting(cells: dict[str, str], stamp: Stamp) -> None:
    """A type written over the coder's is a correction in the wrong column."""
    if cells["key"] not in ("", stamp.key):
        raise InputError("key and bookkeeping are from different rows; sort all columns together")
    if cells["type"] != stamp.type:
        cells["corrected_type"] = cells["corrected_type"] or cells["type"]
    if cells["form"] != stamp.form and not cells["corrected_type"]:
        raise InputError("the form was changed; give the type that follows in corrected_type")
    cells.update(key=stamp.key, form=stamp.form, type=stamp.type)


def sheet_tally(rows: list[SheetRow]) -> tuple[Tally, Choices | None]:
    """The rows and totals of a whole sheet. One made by hand has no totals and no choices."""
    rows = [row for row in rows if row.cells["type"] != RETIRED]
    stamps = [row.stamp for row in rows if row.stamp]
    if not stamps:
        return Tally(rows=[Row(_visible_group(row), row.cells) for row in rows]), None
    seen: set[int] = set()
    for place, _, stamp in rows:
        if stamp is None:
            raise InputError(f"{place}: no bookkeeping; remove an added row, or {_RESTORE}")
        if stamp.sheet != stamps[0].sheet:
            raise InputError(f"{place}: a row from another sheet; keep sheets in separate files")
        if stamp.row in seen:
            raise InputError(f"{place}: this row is in the sheet twice; remove one")
        seen.add(stamp.row)
    file = rows[0].place.rpartition(", line")[0]
    if len(rows) != stamps[0].rows:
        raise InputError(
            f"{file}: {len(rows):,} of its {stamps[0].rows:,} rows are left (to drop a pronoun, "
            f"correct it to 'uninformative'); {_RESTORE}"
        )
    try:
        entries = sorted(entry for stamp in stamps for entry in stamp.entries)
        in_order = sorted(stamps, key=lambda stamp: stamp.row)
        if _identity(entries, [stamp[4:9] for stamp in in_order]) != stamps[0].sheet:
            raise ValueError
    except (ValueError, TypeError):
        raise InputError(f"{file}: its bookkeeping column was changed; {_RESTORE}") from None
    (_, _, header), *others = entries
    groups = {Group(*values[:-1]): values[-1] for _, kind, values in others if kind == "group"}
    numbered = list(groups)
    paired = sorted(zip(stamps, rows, strict=True), key=lambda pair: pair[0].row)
    tally = Tally(
        utterances=Counter(groups),
        totals=Counter(header["totals"]),
        notes=header["notes"],
        transcripts=[Read(*values) for _, kind, values in others if kind == "transcript"],
        rows=[Row(numbered[stamp.group], row.cells) for stamp, row in paired],
    )
    return tally, Choices(**header["choices"])


def _visible_group(row: SheetRow) -> Group:
    child, speaker, role = (row.cells[name] or UNKNOWN for name in ("child", "speaker", "role"))
    try:
        return Group(row.cells["file"], child, speaker, role, number(row.cells["age_months"]))
    except ValueError as error:
        raise InputError(f"{row.place}: age_months {error}") from None


def _identity(entries: list[Any], rows: list[Any]) -> str:
    """Names a sheet, and shows whether its bookkeeping is as it was written."""
    return digest(json.dumps([entries, rows]))


def as_table(rows: list[Row]) -> tuple[list[str], list[list[str]]]:
    """Our columns, then a person's own."""
    header = list(dict.fromkeys([*COLUMNS, *(name for row in rows for name in row.cells)]))
    return header, [[row.cells.get(name, "") for name in header] for row in rows]


def stamp_rows(tally: Tally, choices: Choices) -> None:
    """Fills the bookkeeping cells."""
    header = {"choices": asdict(choices), "totals": +tally.totals, "notes": tally.notes}
    facts = [
        ("header", header),
        *(("group", [*group, count]) for group, count in tally.utterances.items()),
        *(("transcript", read) for read in tally.transcripts),
    ]
    entries = [[index, *fact] for index, fact in enumerate(facts)]
    numbers = {group: index for index, group in enumerate(tally.utterances)}
    rows = [(numbers[row.group], row.cells) for row in tally.rows if row.group]
    fixed = [(n, choices.scheme, cells["key"], cells["form"], cells["type"]) for n, cells in rows]
    sheet = _identity(entries, fixed)
    for index, (_, cells) in enumerate(rows):
        stamp = Stamp(FORMAT, sheet, len(rows), index, *fixed[index], entries[index :: len(rows)])
        cells["bookkeeping"] = json.dumps(stamp, separators=(",", ":"))


def write_sheet(path: Path, rows: list[Row], version: object) -> None:
    """Replaces the file only if it is still the `version` whose corrections are in `rows`."""
    is_workbook = path.suffix.lower() == ".xlsx"
    if is_workbook and len(rows) > MAX_WORKBOOK_ROWS:
        raise InputError(f"{path}: would pass {MAX_WORKBOOK_ROWS:,} rows; write a .csv sheet")
    header, table = as_table(rows)
    lines = ([as_text(cell) for cell in line] for line in [header, *table])
    with new_file(path, replace=True) as draft:
        if is_workbook:
            _write_workbook(draft, header, lines)
        else:
            with draft.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(lines)
        if draft.stat().st_size > MAX_TABLE_MB * 10**6:
            raise InputError(f"{path}: would pass {MAX_TABLE_MB} MB; make a sheet for each child")
        if version_of(path) != version:
            raise InputError(f"{path}: was saved by something else meanwhile; run this again")


def version_of(path: Path) -> object:
    return (path.stat().st_mtime_ns, path.stat().st_size) if os.path.isfile(path) else None  # noqa: PTH113


def _write_workbook(path: Path, header: list[str], lines: Iterable[list[str]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    page = book.create_sheet("coding")
    page.freeze_panes = "A2"
    for index, name in enumerate(header, start=1):
        width = 50 if name in ("context", "utterance", "reason") else 16
        page.column_dimensions[get_column_letter(index)].width = width
    try:
        for line in lines:
            page.append(list(_typed(ILLEGAL_CHARACTERS_RE.sub("", cell) for cell in line)))
        page.close()
    except OSError:
        with suppress(OSError):  # left open on a full disk, it prints a traceback at exit
            page._writer.close()
        raise
    book.save(path)


def _typed(cells: Iterable[str]) -> Iterator[str | float | None]:
    """Lines and ages sort as numbers."""
    for cell in cells:
        is_number = re.fullmatch(r"[1-9][0-9]{0,8}(\.[0-9]{1,2})?", cell)
        yield float(cell) if is_number else cell or None
