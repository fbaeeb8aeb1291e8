"""Puts cells into a sheet's file, by the names of their columns, and touches nothing else."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from childsim.corpus.coder import Coder
from childsim.corpus.sheets.columns import BLANK, SECOND_TYPE, Cells, columns, decimal
from childsim.corpus.sheets.editing.csv_file import CsvFile
from childsim.corpus.sheets.sheet import Sheet, SheetRow, read_sheet, type_named
from childsim.errors import InputError
from childsim.files import new_file, version_of
from childsim.tables import MAX_TABLE_MB, as_text

if TYPE_CHECKING:
    from childsim.corpus.sheets.editing.workbook import WorkbookFile

MAX_WORKBOOK_ROWS = 100_000  # a longer one takes minutes to write and to read back
_NUMBERS = ("line", "word_number", "age_months", "doubt", "audit_order", "audit_pool", "speech_id")


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def empty_sheet(path: Path, coder: Coder) -> Sheet:
    if is_workbook(path):
        from childsim.corpus.sheets.editing.workbook import new_workbook

        data = new_workbook(columns(coder))
    else:
        data = (",".join(columns(coder)) + "\r\n").encode()
    sheet = read_sheet(path, coder, data)
    assert sheet
    return sheet


class SheetEditor:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.file: CsvFile | WorkbookFile
        if is_workbook(sheet.path):
            from childsim.corpus.sheets.editing import workbook

            self.file = workbook.WorkbookFile(sheet.data, sheet.table)
        else:
            numbers = (row.cells[name] for row in sheet.rows for name in ("doubt", "age_months"))
            has_commas = any(re.fullmatch(r"\d+,\d+", text) for text in numbers)
            self.file = CsvFile(sheet.data, sheet.table, "," if has_commas else ".")
        header = sheet.table.header
        self.places = {name: header.index(name) for name in header if name}
        # A new column goes past all that is written, with or without a heading.
        lines = [header, *(row.stored for row in sheet.rows), *sheet.other_rows]
        self._width = max(map(_filled_width, lines))

    def add_columns(self, names: Iterable[str]) -> None:
        if new := dict(enumerate((n for n in names if n not in self.places), start=self._width)):
            self.places |= {name: place for place, name in new.items()}
            self._width += len(new)
            self.file.set(self.sheet.table.line, {at: as_text(name) for at, name in new.items()})

    def new_row(self, cells: Cells) -> SheetRow:
        return SheetRow(self.file.last_line + 1, [], cells)

    def put(self, row: SheetRow, cells: Cells) -> None:
        """Writes the cells that don't already say the same."""
        if not cells.keys() <= self.places.keys():
            self.add_columns(name for name, text in cells.items() if text)
        stored, changes = row.stored, {}
        stored += [""] * (self._width - len(stored))
        for name, text in cells.items():
            at = self.places.get(name)
            if at is not None and stored[at] != text and not self._same(name, stored[at], text):
                stored[at] = changes[at] = as_text(text)
        if changes:
            self.file.set(row.line, changes)

    def save(self) -> None:
        """Replaces the file in one step, unless it has been saved by something else."""
        sheet = self.sheet
        with new_file(sheet.path, over=sheet.version) as draft:
            if self.file.save(draft) > MAX_TABLE_MB * 10**6:
                raise InputError(
                    f"{sheet.path}: would pass {MAX_TABLE_MB} MB; make a sheet for each child"
                )
            written = version_of(draft)
        sheet.version = written

    def first_formula(self, name: str) -> int | None:
        """The line of the first formula in a workbook's column."""
        if isinstance(self.file, CsvFile) or self.file.rows_can_move or name not in self.places:
            return None
        lines = (row.line for row in self.sheet.rows)
        return next((n for n in lines if self.file.has_formula(n, self.places[name])), None)

    def _same(self, name: str, stored: str, text: str) -> bool:
        if (stored := stored.strip()) in BLANK:
            return text in ("", stored)
        if name in _NUMBERS:
            return decimal(stored) == decimal(text) is not None
        if name in ("corrected_type", SECOND_TYPE):
            return type_named(stored.removeprefix("'"), self.sheet.coder) == text
        return stored in (text, as_text(text))


def _filled_width(cells: Sequence[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1]), 0)
