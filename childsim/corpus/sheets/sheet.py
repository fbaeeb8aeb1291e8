"""A coding sheet, read as people have left it."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from childsim import phenomena
from childsim.corpus.coder import UNCODED, UNINFORMATIVE, Coder
from childsim.corpus.coding.lookup import find_coder
from childsim.corpus.memo import collector_paused
from childsim.corpus.sheets.audit.plan import in_order, make_plan
from childsim.corpus.sheets.bookkeeping import (
    Bookkeeping,
    coded_as,
    copied_columns,
    read_bookkeeping,
)
from childsim.corpus.sheets.columns import (
    ANSWER_NUMBER,
    BLANK,
    OK,
    RETIRED,
    SECOND_TYPE,
    Cells,
    decimal,
    is_yes,
    letters,
    whole_number,
    with_comment,
)
from childsim.corpus.sheets.format_1 import read_format_1
from childsim.corpus.sheets.review.answers import Answer, log_of, read_answers
from childsim.errors import InputError, errors_at
from childsim.files import Version, read_bytes, version_of
from childsim.tables import MAX_TABLE_MB, Table, locate_table, plain_name, refuse_too_many_lines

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
    restored: set[str]  # the keys of rows with answers that were only in the review's log

    @property
    def counted(self) -> list[SheetRow]:
        return [row for row in self.rows if row.cells["type"] != RETIRED]

    @property
    def cells(self) -> list[Cells]:
        """Of the rows that are counted."""
        return [row.cells for row in self.counted]


@collector_paused()
def read_sheet(path: Path, coder: Coder, data: bytes | None = None) -> Sheet | None:
    """None where the file is some other table. `coder` is taken unless the sheet names another."""
    version = version_of(path)
    data = read_bytes(path, MAX_TABLE_MB) if data is None else data
    table = locate_table(path, REQUIRED, data)
    if table is None or {coder.word_column, "coded_as"}.isdisjoint(table.header):
        return None
    refuse_too_many_lines(path, data)
    try:
        rows, other_rows = _split_rows(path, table, coder)
    except csv.Error as error:
        raise InputError(f"{path}, {error}") from None
    with errors_at(path):
        bookkeeping = _bookkeeping(table.header, [row.cells for row in rows])
        coder = _coder_of(bookkeeping, coder)
    for row in rows:
        with errors_at(f"{path}, line {row.line}"):
            _regularise(row.cells, coder)
    if coder.open_types:
        _match_capitals([row.cells for row in rows])
    restored = restore_answers(path, [row.cells for row in rows], coder)
    sheet = Sheet(path, version, data, table, rows, other_rows, bookkeeping, coder, restored)
    marked = [cells for cells in sheet.cells if is_yes(cells["audit"])]
    if marked and "audit_order" not in table.header:  # format 1 drew them at random by stratum
        make_plan(sheet.cells, coder, in_order(marked))
    return sheet


def open_sheet(path: Path, coder: Coder) -> Sheet:
    if path.is_dir() or path.suffix.lower() in (".cha", ".zip"):
        raise InputError(f"{path}: not a coding sheet; write one with corpus count --sheet")
    if sheet := read_sheet(path, coder):
        return sheet
    names = ", ".join([*REQUIRED, coder.word_column])
    raise InputError(f"{path}: not a coding sheet, which has the columns {names}")


def type_named(text: str, coder: Coder, like: str = "") -> str:
    """`like` is the coder's type for the row. If that has parts, a correction must have them."""
    if text in coder.types or not text:
        return text
    # Where any word can be a type, so can "agree" and "none".
    names = _OWN_NAMES if coder.open_types else _OWN_NAMES | _ALIASES
    if coder.open_types and " | " in like and plain_name(text) not in names:
        if text.count("|") != like.count("|"):
            raise InputError(f"{text!r} is not a whole event; write ok, or one such as '{like}'")
        return " | ".join(map(str.strip, text.split("|")))
    try:
        return names.get(plain_name(text)) or coder.type_named(text)
    except InputError as error:
        raise InputError(f"{error} (or write ok, if the coder is right)") from None


def keep_typed(cells: Cells, name: str, typed: str, coder: Coder) -> None:
    """Moves what a person typed in one of the coder's columns to where recoding keeps it."""
    if name in ("type", coder.link_column):
        cells[f"corrected_{name}"] = cells[f"corrected_{name}"] or typed
    if typed and cells.get(f"corrected_{name}") != typed:
        cells["comment"] = with_comment(cells["comment"], f"{name}: {typed}")


def restore_answers(path: Path, rows: list[Cells], coder: Coder) -> set[str]:
    """Gives the rows any answers from the review page that they lack. Returns those rows' keys."""
    retired_first = sorted(rows, key=lambda cells: cells["type"] != RETIRED)
    by_key = {cells["key"]: cells for cells in retired_first}  # a copy of a row may be retired
    missing: dict[str, Answer] = {}
    for answer in read_answers(path):
        cells = by_key.get(answer.key)
        if cells and whole_number(cells[ANSWER_NUMBER]) < answer.number:
            missing[answer.key] = missing.get(answer.key, answer).followed_by(answer)
    for key, answer in missing.items():
        answer.apply(by_key[key])
        with errors_at(f"{log_of(path)}, answer {answer.number}"):
            _regularise(by_key[key], coder)
    return set(missing)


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
    """The coder that wrote the sheet, with the choices that it had then."""
    recorded = bookkeeping.coder if bookkeeping else {}
    name = recorded.get("name", asked.name)
    if name != asked.name and name in phenomena.BUILT_IN:
        asked = find_coder(name)
    same_types = tuple(recorded.get("types", asked.types)) == asked.types
    if name == asked.name and (same_types or recorded["has_strata"]):
        return asked.choose(**recorded.get("choices", {}))
    if recorded["has_strata"]:
        raise InputError(f"was coded by {name}; name it with --code, and --phenomenon or --coder")
    coder = Coder()  # stands in for one whose code is absent or changed, to count its sheet
    vars(coder).update({k: tuple(v) if isinstance(v, list) else v for k, v in recorded.items()})
    return coder


def _regularise(cells: Cells, coder: Coder) -> None:
    for name in ("type", "corrected_type", SECOND_TYPE):
        if name in cells:
            cells[name] = type_named(cells[name], coder, cells["type"])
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


def _match_capitals(rows: list[Cells]) -> None:
    """A correction that differs only in capitals from a type that the coder found is that type."""
    found = {cells["type"] for cells in rows}
    spelt = {kind.lower(): kind for kind in sorted(found)}
    for cells in rows:
        for name in ("corrected_type", SECOND_TYPE):
            if (typed := cells.get(name)) and typed not in found:
                cells[name] = spelt.get(typed.lower(), typed)


def _move_overwritten(cells: Cells, coder: Coder) -> None:
    """What a person wrote over the coder's cells is a correction in the wrong column."""
    line, *originals = cells["coded_as"].split("|")
    if line != cells["line"] and whole_number(line) != whole_number(cells["line"]):
        raise InputError("its cells are from different rows; sort all columns together")
    as_typed = cells.copy()
    for name, original in zip(copied_columns(coder)[1:], originals, strict=False):
        typed = cells[name]
        if typed != original and (not typed or letters(typed) != letters(original)):
            cells[name] = original
            if decimal(typed) is None or decimal(typed) != decimal(original):
                keep_typed(cells, name, typed, coder)
    if cells != as_typed and not cells["corrected_type"]:
        # Some cells, such as the word itself, decide which types the row can have.
        theirs = defaultdict(str, cells | {name: text for name, text in as_typed.items() if text})
        if coder.stratum(theirs) != coder.stratum(cells):
            names = (*coder.columns, coder.word_column)
            changed = next(name for name in names if theirs[name] != cells[name])
            raise InputError(f"the {changed} was changed; give the type in corrected_type")
