"""Tables as people save them (CSV or .xlsx), and cells that stay text in a spreadsheet."""

import csv
import io
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from childsim.errors import InputError
from childsim.files import decode, read_bytes

MAX_TABLE_MB = 200
HEADER_WITHIN = 50  # rows of title and notes allowed above the header
MISSING = ("", "NA", "N/A", "#N/A", "NULL", "None", "NaN", "nan", "na", "null", "none")
_NAME_GAP = re.compile(r"[\s_-]+")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")

Row = dict[str, str]


def read_table(path: Path, columns: Collection[str]) -> Iterator[tuple[int, Row]]:
    """The line number and cells of each non-empty row under the header that has `columns`."""
    found = find_table(path, columns)
    if found is None:
        raise InputError(f"{path}: found no header row with the columns {', '.join(columns)}")
    return found


def find_table(
    path: Path, columns: Collection[str], data: bytes | None = None
) -> Iterator[tuple[int, Row]] | None:
    """As `read_table`, but None where the file (or its `data`) holds some other table."""
    for rows in _readings(path, read_bytes(path, MAX_TABLE_MB) if data is None else data):
        for line, cells in islice(rows, HEADER_WITHIN):
            header = [plain_name(cell) for cell in cells]
            if set(columns) <= set(header):
                if twice := [name for name in columns if header.count(name) > 1]:
                    raise InputError(f"{path}, line {line}: two columns are named '{twice[0]}'")
                return _body(path, header, rows)
    return None


def filled_worksheets(path: Path) -> int:
    sheets = _worksheets(path, read_bytes(path, MAX_TABLE_MB))
    return sum(any(any(cells) for _, cells in rows) for rows in sheets)


def plain_name(text: str) -> str:
    """'Type II ' and 'type-ii' are the same name."""
    return _NAME_GAP.sub("_", text.strip().lower())


@lru_cache(4096)
def number(text: str) -> float | None:
    """A number that isn't negative, with a decimal point or comma; None for a missing value."""
    if text in MISSING:
        return None
    if re.fullmatch(r"[1-9][.,]\d{3}", text):
        raise ValueError(f"'{text}' could be thousands or a decimal; save it without separators")
    text = re.sub(r"(?<=\d)(?:[\s'](?=\d{3})|,(?=\d{3}\.)|\.(?=\d{3},))", "", text)
    if not re.fullmatch(r"\d{1,15}([.,]\d*)?([eE][+]?\d{1,2})?", text):
        raise ValueError(f"{text[:40]!r} is not a number")
    return float(text.replace(",", "."))


def as_text(cell: str) -> str:
    """Keeps a spreadsheet from running the cell as a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _body(
    path: Path, header: list[str], rows: Iterable[tuple[int, list[str]]]
) -> Iterator[tuple[int, Row]]:
    names = _distinct(header)
    for line, cells in rows:
        cells = [cell.strip() for cell in cells]
        if any(cells[len(header) :]):
            raise InputError(
                f"{path}, line {line}: more cells than the header has; "
                "put quotes around a value that holds a comma"
            )
        if any(cells) and [plain_name(cell) for cell in cells[:2]] != header[:2]:
            yield line, dict(zip(names, cells + [""] * len(header), strict=False))


def _distinct(header: list[str]) -> list[str]:
    """No cell is lost for being under a blank or repeated name."""
    names: dict[str, None] = {}
    for position, name in enumerate(header, start=1):
        name = name or f"column_{position}"
        while name in names:
            name += "_2" if name + "_2" not in names else f"_{position}"
        names[name] = None
    return list(names)


def _readings(path: Path, data: bytes) -> Iterator[Iterator[tuple[int, list[str]]]]:
    """Each way to read the file as rows: every worksheet, or every usual separator."""
    if path.suffix.lower() == ".xlsx":
        yield from _worksheets(path, data)
        return
    text = decode(data, path)
    for separator in ",;\t|":
        yield _csv_rows(path, text, separator)


def _csv_rows(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = (match[0] for match in _LINE.finditer(text))  # StringIO would take four bytes a letter
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: not readable as CSV: {error}") from None


def _worksheets(path: Path, data: bytes) -> list[Iterator[tuple[int, list[str]]]]:
    import openpyxl

    try:
        unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > MAX_TABLE_MB * 10**6:
            raise ValueError(f"it unpacks to more than the limit of {MAX_TABLE_MB} MB")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = [
            [["" if cell is None else str(cell) for cell in row] for row in sheet.values]
            for sheet in book.worksheets
        ]
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        cause = str(error).partition("\n")[0]
        raise InputError(f"{path}: not readable as an Excel workbook: {cause}") from None
    return [enumerate(rows, start=1) for rows in sheets]
