"""Tables as people save them (CSV or .xlsx), and cells that stay text in a spreadsheet."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from childsim.errors import InputError
from childsim.files import decode, read_bytes

MAX_TABLE_MB, MAX_LINES = 200, 3_000_000
HEADER_WITHIN = 50  # rows of title and notes allowed above the header
MISSING = ("", "NA", "N/A", "n/a", "#N/A", "NULL", "NaN")  # "none" and "nan" can be words
MAX_NUMBER = 1e12
SEPARATORS = ",;\t|"
_NAME_GAP = re.compile(r"[\s_-]+")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
# Digits in threes, then perhaps decimals after the other mark.
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_END = "\0"  # follows the last line, and ends up in a cell whose quote is not closed

Row = dict[str, str]
_Lines = Iterator[tuple[int, list[str]]]


class Table(NamedTuple):
    """A table as it lies in its file."""

    part: int  # which worksheet it is on, or which of the SEPARATORS it has
    line: int  # of its header
    header: list[str]  # as plain names
    rows: _Lines  # all that follow


def find_table(
    path: Path, columns: Collection[str], data: bytes | None = None
) -> Iterator[tuple[int, Row]] | None:
    """The line number and cells of each non-empty row under the header that has `columns`.

    None where the file (or its `data`) holds some other table.
    """
    table = locate_table(path, columns, data)
    return _body(path, table.header, table.rows) if table else None


def locate_table(path: Path, columns: Collection[str], data: bytes | None = None) -> Table | None:
    data = read_bytes(path, MAX_TABLE_MB) if data is None else data
    if is_workbook := path.suffix.lower() == ".xlsx":
        readings = _worksheets(path, data)
    else:
        text = decode(data, path)
        readings = [_csv_rows(text, separator) for separator in SEPARATORS]
    found = [
        Table(part, *header, rows)
        for part, rows in enumerate(readings)
        if (header := _header(path, rows, columns))
    ]
    # A header of one column is found on the same line with every separator.
    if len(found) > 1 and (is_workbook or len({table.line for table in found}) > 1):
        raise InputError(
            f"{path}: holds {len(found)} tables with the same columns, perhaps on several "
            "worksheets; keep one in each file"
        )
    return found[0] if found else None


def refuse_too_many_lines(file: object, data: bytes) -> None:
    """For a reader that holds them all in memory."""
    too_many = len(data) > MAX_LINES and max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES
    if too_many and not str(file).lower().endswith((".parquet", ".xlsx")):
        raise InputError(f"{file}: longer than the limit of {MAX_LINES:,} lines")


def unpacked_size(workbook: Path | io.BytesIO) -> int:
    with zipfile.ZipFile(workbook) as archive:
        return sum(entry.file_size for entry in archive.infolist())


@lru_cache(4096)
def plain_name(text: str) -> str:
    """'Type II ' and 'type-ii' are the same name."""
    return _NAME_GAP.sub("_", normalize("NFKC", text).strip().lower())


@lru_cache(4096)
def number(text: str, marks: str = ".,", most: float = MAX_NUMBER) -> float:
    """From 0 to `most`, with any thousands separator. `marks` are the possible decimal marks.

    Raises a ValueError whose message follows the name of the cell.
    """
    digits = re.sub(r"(?<=\d)[\s'’_](?=\d{3})", "", text)
    if found := _GROUPED.fullmatch(digits):
        ungrouped = digits.replace(found[1], "")
        if found[1] not in marks or not _reads_two_ways(digits):
            digits = ungrouped
        elif len(marks) > 1 and int(ungrouped) <= most:
            raise ValueError(
                f"is {text}, which could be thousands or a decimal; write {ungrouped} or {digits}0"
            )
    try:
        value = float(digits.replace(",", "."))
    except ValueError:
        raise ValueError(f"must be a number, not {text[:40]!r}") from None
    if not 0 <= value <= most:
        raise ValueError(f"must be from 0 to {most:g}, not {text[:40]}")
    return value


def decimal_marks(cells: Iterable[str], whole: Iterable[str]) -> str:
    """The decimal marks that a table's numbers show it to use. Those in `whole` have none."""
    other, marks = {".": ",", ",": "."}, set()
    for cell in cells:
        if (found := re.fullmatch(r"[\d.,\s]*([.,])\d+", cell)) and not _reads_two_ways(cell):
            marks.add(other[found[1]] if cell.count(found[1]) > 1 else found[1])
    marks |= {other[cell[-4]] for cell in whole if _reads_two_ways(cell)}
    return "".join(sorted(marks))


def _reads_two_ways(text: str) -> bool:
    return bool(re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text))


def unambiguous(value: float) -> str:
    """3.805 could be read as thousands, and 3.8050 can't."""
    return f"{value}0" if _reads_two_ways(str(value)) else str(value)


def as_text(cell: str) -> str:
    """Keeps a spreadsheet from running the cell as a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _header(path: Path, rows: _Lines, columns: Collection[str]) -> tuple[int, list[str]] | None:
    with suppress(csv.Error):  # the wrong separator can make nonsense of the quotes
        for line, cells in islice(rows, HEADER_WITHIN):
            header = [plain_name(cell) for cell in cells]
            if set(columns) <= set(header):
                if twice := [name for name in columns if header.count(name) > 1]:
                    raise InputError(f"{path}, line {line}: two columns are named '{twice[0]}'")
                return line, header
    return None


def _body(path: Path, header: list[str], rows: _Lines) -> Iterator[tuple[int, Row]]:
    names = _distinct(header)
    # Joined files repeat their header, and its first two names are enough to know it by.
    named = [place for place, name in enumerate(header) if name][:2] or [0]
    first, second = named[0], named[-1]
    try:
        for line, cells in rows:
            cells = list(map(str.strip, cells))
            if len(cells) < len(header):
                cells += [""] * (len(header) - len(cells))
            elif any(cells[len(header) :]):
                raise InputError(
                    f"{path}, line {line}: more cells than the header has; "
                    "name every column, and put quotes around a value that holds a comma"
                )
            repeats = plain_name(cells[first]) == header[first]
            if any(cells) and not (repeats and plain_name(cells[second]) == header[second]):
                yield line, dict(zip(names, cells, strict=False))
    except csv.Error as error:
        raise InputError(f"{path}, {error}") from None


def _distinct(header: list[str]) -> list[str]:
    """No cell is lost for being under a blank or repeated name."""
    names: dict[str, None] = {}
    for position, name in enumerate(header, start=1):
        name = name or f"column_{position}"
        while name in names:
            name += "_2" if name + "_2" not in names else f"_{position}"
        names[name] = None
    return list(names)


def _csv_rows(text: str, separator: str) -> _Lines:
    lines = (match[0] for match in _LINE.finditer(text))  # StringIO would take four bytes a letter
    reader = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise csv.Error("a quote is never closed")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(f"line {line}: not readable as CSV: {error}") from None


def _shown(cell: object) -> str:
    return unambiguous(cell) if isinstance(cell, float) else "" if cell is None else str(cell)


def _worksheets(path: Path, data: bytes) -> list[_Lines]:
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and the like, not values
    try:
        if unpacked_size(io.BytesIO(data)) > MAX_TABLE_MB * 10**6:
            raise ValueError(f"it unpacks to more than the limit of {MAX_TABLE_MB} MB")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs state too small a size, which would lose rows
        sheets = [
            [[_shown(cell) for cell in row] for row in sheet.values] for sheet in book.worksheets
        ]
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        cause = str(error).partition("\n")[0]
        raise InputError(f"{path}: not readable as an Excel workbook: {cause}") from None
    return [enumerate(rows, start=1) for rows in sheets]
