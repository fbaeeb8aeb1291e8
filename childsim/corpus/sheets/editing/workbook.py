"""Changes cells of an .xlsx file, and leaves all else in it as it was.

It edits the worksheet's XML, because openpyxl would drop what it doesn't model: the results of
formulas, shapes, threaded comments and parts of charts.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from lxml import etree
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries

from childsim.tables import Table

_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_NUMBER = re.compile(r"(0|[1-9][0-9]{0,8})(\.[0-9]{1,6})?")  # so that lines and ages sort
_FORMULA = re.compile(rb"<(\w+:)?f[ >/]")
# Like formulas, these name cells by their place.
_PLACED = "legacyDrawing drawing hyperlinks mergeCells tableParts autoFilter conditionalFormatting"
_PLACED += " dataValidations extLst"


def new_workbook(header: Sequence[str]) -> bytes:
    book = Workbook()
    page = book.worksheets[0]
    page.title, page.freeze_panes = "coding", "A2"
    page.append(list(header))
    for index, name in enumerate(header, start=1):
        width = 50 if name in ("context", "utterance", "reason") else 16
        page.column_dimensions[get_column_letter(index)].width = width
    book.save(data := io.BytesIO())
    return data.getvalue()


class WorkbookFile:
    """Has the methods of `CsvFile`."""

    def __init__(self, data: bytes, table: Table) -> None:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            self._parts = {name: archive.read(name) for name in archive.namelist()}
        worksheets = self._worksheets()
        self._name = worksheets[table.part]
        self._root = self._parse(self._name)
        self._table = self._root.find(_MAIN + "sheetData")
        self._rows: dict[int, etree._Element] = {}
        self.last_line, self._header = 0, table.line
        for row in self._table:
            self.last_line = int(row.get("r", self.last_line + 1))
            row.set("r", str(self.last_line))
            self._rows[self.last_line] = row
        has_formulas = any(_FORMULA.search(self._parts[name]) for name in worksheets)
        placed = self._root.iterchildren(*(_MAIN + name for name in _PLACED.split()))
        self.rows_can_move = not has_formulas and next(placed, None) is None
        # Spreadsheets format empty rows far below the table, and new rows belong before those.
        while self.last_line > table.line and self._is_empty(self.last_line):
            self.last_line -= 1

    def set(self, line: int, changes: Mapping[int, str]) -> None:
        row = self._row(line)
        row.attrib.pop("spans", None)
        cells = _cells(row)
        for column, text in changes.items():
            if column not in cells:
                place = f"{get_column_letter(column + 1)}{line}"
                cells[column] = etree.SubElement(row, _MAIN + "c", r=place)
            _fill(cells[column], text)
        if list(cells) != sorted(cells):
            row[:] = [cells[column] for column in sorted(cells)]
        self.last_line = max(self.last_line, line)

    def has_formula(self, line: int, column: int) -> bool:
        cell = _cells(self._row(line)).get(column)
        return cell is not None and cell.find(_MAIN + "f") is not None

    def arrange(self, lines: Sequence[int]) -> None:
        header = self._header
        for line in self._rows.keys() - set(lines):
            if line > header:
                self._table.remove(self._rows.pop(line))
        moved = [self._rows.pop(line) for line in lines]
        for line, row in enumerate(moved, start=header + 1):
            self._rows[line] = row
            if row.get("r") != str(line):
                row.set("r", str(line))
                for column, cell in _cells(row).items():
                    cell.set("r", f"{get_column_letter(column + 1)}{line}")
        self.last_line = header + len(lines)

    def save(self, path: Path) -> int:
        """Gives the size unpacked."""
        rows = [self._rows[line] for line in sorted(self._rows)]
        header = self._rows[self._header]
        if rows != list(self._table):
            self._table[:] = rows
        for size in self._root.findall(_MAIN + "dimension"):
            width = max(range_boundaries(size.get("ref"))[2] or 0, max(_cells(header)) + 1)
            size.set("ref", f"A1:{get_column_letter(width)}{max(self._rows)}")
        self._parts[self._name] = etree.tostring(self._root, encoding="UTF-8", standalone=True)
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in self._parts.items():
                archive.writestr(name, content)
        path.write_bytes(data.getbuffer())
        return sum(map(len, self._parts.values()))

    def _worksheets(self) -> list[str]:
        """The part that holds each. Also has formulas worked out again when the file is opened."""
        links = {
            link.get("Id"): posixpath.join("/xl", link.get("Target")).lstrip("/")
            for link in self._parse("xl/_rels/workbook.xml.rels")
            if link.get("Type").endswith("/worksheet")
        }
        book = self._parse("xl/workbook.xml")
        for calculation in book.findall(_MAIN + "calcPr"):
            calculation.set("fullCalcOnLoad", "1")
        self._parts["xl/workbook.xml"] = etree.tostring(book, encoding="UTF-8", standalone=True)
        names = [sheet.get(_ID) for sheet in book.iter(_MAIN + "sheet")]
        return [links[name] for name in names if name in links]

    def _parse(self, name: str) -> etree._Element:
        return etree.fromstring(self._parts[name], etree.XMLParser(resolve_entities=False))

    def _row(self, line: int) -> etree._Element:
        if line not in self._rows:
            self._rows[line] = etree.SubElement(self._table, _MAIN + "row", r=str(line))
        return self._rows[line]

    def _is_empty(self, line: int) -> bool:
        return not any(map(len, self._rows.get(line, ())))


def _cells(row: etree._Element) -> dict[int, etree._Element]:
    """By column, from 0. A cell that doesn't give its place follows the one before."""
    cells, column = {}, -1
    for cell in row.iterchildren(_MAIN + "c"):
        letters = cell.get("r", "").rstrip("0123456789")
        column = column_index_from_string(letters) - 1 if letters else column + 1
        cells[column] = cell
    return cells


def _fill(cell: etree._Element, text: str) -> None:
    """Keeps the cell's style, and a formula that a person put in it."""
    if len(cell) and cell.find(_MAIN + "f") is not None:
        return
    del cell[:]
    cell.attrib.pop("t", None)
    if _NUMBER.fullmatch(text):
        etree.SubElement(cell, _MAIN + "v").text = text
    elif text:
        cell.set("t", "inlineStr")
        inline = etree.SubElement(cell, _MAIN + "is")
        etree.SubElement(inline, _MAIN + "t").text = ILLEGAL_CHARACTERS_RE.sub("", text)
