"""Writing a coding sheet, as CSV or .xlsx."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from childsim.corpus.sheets.sheet import COLUMNS, SheetRow, read_sheet
from childsim.corpus.tally import Row
from childsim.errors import InputError
from childsim.files import Version, new_file, refuse_unless_replaceable
from childsim.tables import MAX_TABLE_MB, as_text, filled_worksheets, unpacked_size

MAX_WORKBOOK_ROWS = 100_000  # a longer one takes minutes to write and to read back


def rows_to_keep(path: Path, version: Version | None) -> list[SheetRow]:
    """The rows of a sheet that is about to be replaced. Nothing else may be lost with it."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"{path}: a sheet's name ends in .csv or .xlsx")
    refuse_unless_replaceable(path, version)
    if not (version and version.size):
        return []
    rows = read_sheet(path)
    if rows is None:
        raise InputError(f"{path}: exists and is not a coding sheet; choose another name")
    if path.suffix.lower() == ".xlsx" and filled_worksheets(path) > 1:
        raise InputError(f"{path}: rewriting it would lose its other worksheets; move them out")
    return rows


def as_table(rows: list[Row]) -> tuple[list[str], list[list[str]]]:
    """Our columns, then a person's own."""
    header = list(dict.fromkeys([*COLUMNS, *(name for row in rows for name in row.cells)]))
    return header, [[row.cells.get(name, "") for name in header] for row in rows]


def write_sheet(path: Path, rows: list[Row], version: Version | None) -> None:
    """Replaces the file only if it is still the `version` whose corrections are in `rows`."""
    is_workbook = path.suffix.lower() == ".xlsx"
    if is_workbook and len(rows) > MAX_WORKBOOK_ROWS:
        raise InputError(f"{path}: would pass {MAX_WORKBOOK_ROWS:,} rows; write a .csv sheet")
    header, table = as_table(rows)
    lines = ([as_text(cell) for cell in line] for line in [header, *table])
    with new_file(path, over=version) as draft:
        if is_workbook:
            _write_workbook(draft, header, lines)
        else:
            with draft.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(lines)
        size = unpacked_size(draft) if is_workbook else draft.stat().st_size
        if size > MAX_TABLE_MB * 10**6:
            raise InputError(f"{path}: would pass {MAX_TABLE_MB} MB; make a sheet for each child")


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
    except BaseException:
        # Left open by a full disk or by Ctrl-C, these print a traceback at exit.
        for stream in (page._rows, page._writer):
            with suppress(Exception):
                stream.close()
        raise
    book.save(saved := io.BytesIO())  # so would its zip
    path.write_bytes(saved.getbuffer())


def _typed(cells: Iterable[str]) -> Iterator[str | float | None]:
    """Lines and ages sort as numbers."""
    for cell in cells:
        is_number = re.fullmatch(r"[1-9][0-9]{0,8}(\.[0-9]{1,2})?", cell)
        yield float(cell) if is_number else cell or None
