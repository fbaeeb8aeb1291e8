"""Changes cells of an .xlsx file, and leaves all else in it as it was.

It edits the worksheet's XML, because openpyxl would drop what it doesn't model: the results of
formulas, shapes, threaded comments and parts of charts.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Mapping, Sequence
from copy import deepcopy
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
        # Rows are kept as text, since as a tree they take twenty times the memory.
        self._rows: dict[int, bytes] = {}
        self.last_line, self._header = 0, table.line
        xml = io.BytesIO(self._parts[self._name])
        rows = etree.iterparse(xml, tag=_MAIN + "row", resolve_entities=False)
        for _, row in rows:
            self._namespaces = row.getparent().nsmap
            self.last_line = int(row.get("r", self.last_line + 1))
            self._keep(self.last_line, deepcopy(row))
            row.clear()
        self._root = rows.root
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
        self._keep(line, row)
        self.last_line = max(self.last_line, line)

    def has_formula(self, line: int, column: int) -> bool:
        cell = _cells(self._row(line)).get(column)
        return cell is not None and cell.find(_MAIN + "f") is not None

    def arrange(self, lines: Sequence[int]) -> None:
        header, before = self._header, self._rows
        self._rows = {line: text for line, text in before.items() if line <= header}
        for line, old_line in enumerate(lines, start=header + 1):
            self._rows[line] = before.pop(old_line)
            if line != old_line:
                row = self._row(line)
                for column, cell in _cells(row).items():
                    cell.set("r", f"{get_column_letter(column + 1)}{line}")
                self._keep(line, row)
        self.last_line = header + len(lines)

    def save(self, path: Path) -> int:
        """Gives the size unpacked."""
        header = self._row(self._header)
        for size in self._root.findall(_MAIN + "dimension"):
            width = max(range_boundaries(size.get("ref"))[2] or 0, max(_cells(header)) + 1)
            size.set("ref", f"A1:{get_column_letter(width)}{max(self._rows)}")
        self._root.find(_MAIN + "sheetData")[:] = [etree.PI("rows", "here")]
        around = etree.tostring(self._root, encoding="UTF-8", standalone=True)
        start, _, end = around.partition(b"<?rows here?>")
        rows = (self._rows[line] for line in sorted(self._rows))
        self._parts[self._name] = b"".join([start, *rows, end])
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
        """A copy, which must be given to `_keep` if it is changed."""
        if line not in self._rows:
            return etree.Element(_MAIN + "row", nsmap=self._namespaces)
        start = etree.tostring(etree.Element("rows", nsmap=self._namespaces))[:-2]
        return etree.fromstring(b"%s>%s</rows>" % (start, self._rows[line]))[0]

    def _keep(self, line: int, row: etree._Element) -> None:
        """Inside another element, so that it doesn't declare the worksheet's namespaces again."""
        row.set("r", str(line))
        (outer := etree.Element("rows", nsmap=self._namespaces)).append(row)
        text = etree.tostring(outer, encoding="UTF-8")
        self._rows[line] = text[text.index(b"<", 1) : -len(b"</rows>")]

    def _is_empty(self, line: int) -> bool:
        return not any(map(len, self._row(line)))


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
