"""A coding sheet, read as people have left it."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from childsim import phenomena
from childsim.corpus.coder import UNCODED, UNINFORMATIVE, Coder
from childsim.corpus.coding.lookup import find_coder
from childsim.corpus.sheets.audit.plan import in_order, make_plan
from childsim.corpus.sheets.bookkeeping import (
    Bookkeeping,
    coded_as,
    copied_columns,
    read_bookkeeping,
)
from childsim.corpus.sheets.columns import (
    BLANK,
    OK,
    RETIRED,
    SECOND_TYPE,
    Cells,
    add_comment,
    decimal,
    is_yes,
    letters,
    whole_number,
)
from childsim.corpus.sheets.format_1 import read_format_1
from childsim.corpus.sheets.review.answers import restore_answers
from childsim.errors import InputError
from childsim.files import Version, read_bytes, version_of
from childsim.tables import MAX_TABLE_MB, Table, locate_table, plain_name

REQUIRED = ("file", "line", "type")
_OWN_NAMES = {name: name for name in (OK, UNCODED, UNINFORMATIVE, RETIRED)}
_ALIASES = dict.fromkeys(("okay", "agree", "correct", "same"), OK) | {"none": UNINFORMATIVE}


class SheetRow(NamedTuple):
    line: int
    stored: list[str]  # as in the file
    cells: Cells  # with regular names of types, and with corrections in their own columns


@dataclass
class Sheet:
    path: Path
    version: Version | None
    data: bytes
    table: Table
    rows: list[SheetRow]
    other_rows: list[list[str]]  # a person's notes and totals, among or below the rows
    bookkeeping: Bookkeeping | None  # None for a sheet made by hand
    coder: Coder  # with the choices that the sheet was coded under
    restored: set[str]  # the keys of rows whose answers are only in the log

    @property
    def counted(self) -> list[SheetRow]:
        return [row for row in self.rows if row.cells["type"] != RETIRED]


class RecordedCoder(Coder):
    """Stands in for a coder whose code is absent or changed, to count and review its sheet."""


def read_sheet(path: Path, coder: Coder, data: bytes | None = None) -> Sheet | None:
    """None where the file is some other table. `coder` is taken unless the sheet names another."""
    version = version_of(path)
    data = read_bytes(path, MAX_TABLE_MB) if data is None else data
    table = locate_table(path, REQUIRED, data)
    if table is None or {coder.word_column, "coded_as"}.isdisjoint(table.header):
        return None
    try:
        rows, other_rows = _split_rows(path, table, coder)
    except csv.Error as error:
        raise InputError(f"{path}, {error}") from None
    try:
        bookkeeping = _bookkeeping(table.header, [row.cells for row in rows])
        coder = _coder_of(bookkeeping, coder)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    for row in rows:
        try:
            _regularise(row.cells, coder)
        except InputError as error:
            raise InputError(f"{path}, line {row.line}: {error}") from None
    restored = restore_answers(path, {row.cells["key"]: row.cells for row in rows})
    sheet = Sheet(path, version, data, table, rows, other_rows, bookkeeping, coder, restored)
    counted = [row.cells for row in sheet.counted]
    marked = [cells for cells in counted if is_yes(cells["audit"])]
    if marked and "audit_order" not in table.header:  # format 1 drew them at random by stratum
        make_plan(counted, coder, in_order(marked))
    return sheet


def open_sheet(path: Path, coder: Coder) -> Sheet:
    if sheet := read_sheet(path, coder):
        return sheet
    names = ", ".join([*REQUIRED, coder.word_column])
    raise InputError(f"{path}: not a coding sheet, which has the columns {names}")


def type_named(text: str, coder: Coder) -> str:
    if text in coder.types or not text:
        return text
    # Where any word can be a type, so can "agree" and "none".
    names = _OWN_NAMES if coder.open_types else _OWN_NAMES | _ALIASES
    return names.get(plain_name(text)) or coder.type_named(text)


def keep_typed(cells: Cells, name: str, typed: str, coder: Coder) -> None:
    """Moves what a person typed in one of the coder's columns to where recoding keeps it."""
    if name in ("type", coder.link_column):
        cells[f"corrected_{name}"] = cells[f"corrected_{name}"] or typed
    if typed and cells.get(f"corrected_{name}") != typed:
        add_comment(cells, f"{name}: {typed}")


def _split_rows(path: Path, table: Table, coder: Coder) -> tuple[list[SheetRow], list[list[str]]]:
    for name in ("corrected_type", "key", "bookkeeping"):
        if table.header.count(name) > 1:
            raise InputError(f"{path}, line {table.line}: two columns are named '{name}'")
    # A second column of the same name is the person's own.
    names = [name if table.header.index(name) == at else "" for at, name in enumerate(table.header)]
    rows, other_rows = [], []
    for line, stored in table.rows:
        texts = zip(names, map(str.strip, stored), strict=False)
        cells: Cells = defaultdict(str, {n: text for n, text in texts if n and text not in BLANK})
        is_header = cells["line"].lower() == "line"
        if not is_header and (cells["key"] or (cells["line"] and cells[coder.word_column])):
            cells["key"] = cells["key"].lower()
            rows.append(SheetRow(line, stored, cells))
        elif any(stored):
            other_rows.append(stored)
    return rows, other_rows


def _bookkeeping(header: list[str], rows: list[Cells]) -> Bookkeeping | None:
    if "bookkeeping" not in header:
        return None
    if "corrected_type" not in header:
        raise InputError("the column 'corrected_type' is missing; put it back under that name")
    if any(cells["bookkeeping"].startswith("[") for cells in rows):
        return read_format_1([cells for cells in rows if cells["type"].lower() != RETIRED])
    if any(cells["coded_as"] or cells["bookkeeping"] for cells in rows):
        return read_bookkeeping(rows)
    return None


def _coder_of(bookkeeping: Bookkeeping | None, asked: Coder) -> Coder:
    recorded = bookkeeping.coder if bookkeeping else {}
    name = recorded.get("name", asked.name)
    if name != asked.name and name in phenomena.BUILT_IN:
        asked = find_coder(name)
    same_types = tuple(recorded.get("types", asked.types)) == asked.types
    if name == asked.name and (same_types or recorded["has_strata"]):
        return asked.choose(**recorded.get("choices", {}))
    if recorded["has_strata"]:
        raise InputError(f"was coded by {name}; name it with --code, and --phenomenon or --coder")
    coder = RecordedCoder()
    vars(coder).update({k: tuple(v) if isinstance(v, list) else v for k, v in recorded.items()})
    return coder


def _regularise(cells: Cells, coder: Coder) -> None:
    for name in ("type", "corrected_type", SECOND_TYPE):
        if name in cells:
            cells[name] = type_named(cells[name], coder)
    if cells["type"] == RETIRED:
        return
    if cells["coded_as"] and cells["coded_as"] != coded_as(cells, coder):
        _move_overwritten(cells, coder)
    if cells["type"] in (OK, ""):
        raise InputError("it needs a type; 'ok' belongs in the column corrected_type")
    if cells["corrected_type"] == RETIRED:
        raise InputError(f"to drop a row from the counts, correct it to '{UNINFORMATIVE}'")
    if not cells["coded_as"]:
        coder.check_row(cells)


def _move_overwritten(cells: Cells, coder: Coder) -> None:
    """What a person wrote over the coder's cells is a correction in the wrong column."""
    as_typed = cells.copy()
    for name, typed in list(_overwritten(cells, coder)):
        keep_typed(cells, name, typed, coder)
    if cells != as_typed and not cells["corrected_type"]:
        both = defaultdict(str, cells | {name: text for name, text in as_typed.items() if text})
        if coder.stratum(both) != coder.stratum(cells):
            names = (*coder.columns, coder.word_column)
            changed = next(name for name in names if both[name] != cells[name])
            raise InputError(f"the {changed} was changed; give the type in corrected_type")


def _overwritten(cells: Cells, coder: Coder) -> Iterator[tuple[str, str]]:
    """Puts the coder's cells back, and yields what was in their place."""
    line, *copies = cells["coded_as"].split("|")
    if line != cells["line"] and whole_number(line) != whole_number(cells["line"]):
        raise InputError("its cells are from different rows; sort all columns together")
    for name, copy in zip(copied_columns(coder)[1:], copies, strict=False):
        typed = cells[name]
        if typed != copy and (not typed or letters(typed) != letters(copy)):
            cells[name] = copy
            if decimal(typed) is None or decimal(typed) != decimal(copy):
                yield name, typed
