"""Changes cells of a CSV file, and leaves every other byte as it was."""

import codecs
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from childsim.files import ENCODINGS
from childsim.tables import SEPARATORS, Table

_ROWS_AT_ONCE = 500  # few enough that the review page is not kept waiting
_BREAK = re.compile(r"\r\n?|\n")
_DECIMAL = re.compile(r"\d+\.\d+")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class CsvFile:
    """Rows are known by the line that they start on, as in `Table`."""

    def __init__(self, data: bytes, table: Table, decimal_mark: str) -> None:
        from bs4 import UnicodeDammit

        decoded = UnicodeDammit(data, user_encodings=ENCODINGS)
        text = decoded.unicode_markup or ""
        self._encoding = decoded.original_encoding or "utf-8"
        self._mark = next(filter(data.startswith, _MARKS), b"")
        self._separator, self._decimal_mark = SEPARATORS[table.part], decimal_mark
        self._newline = found[0] if (found := _BREAK.search(text)) else "\r\n"
        separator = re.escape(self._separator)
        cell = rf'(?: *"[^"]*+(?:""[^"]*+)*+")?[^{separator}\r\n]*+'
        self._cell = re.compile(f"{separator}({cell})")
        self._rows: dict[int, str] = {}
        line = 1
        for row in re.finditer(rf"(?!\Z)({cell}(?:{separator}{cell})*+)(?:\r\n?|\n|\Z)", text):
            self._rows[line] = row[1]
            line += 1 + len(_BREAK.findall(row[1]))
        self.last_line, self._header = line - 1, table.line
        self._width = len(table.header)
        # A formula names cells by their place.
        self.rows_can_move = not re.search(rf'(?:^|[{separator}\r\n])"?=', text)

    def set(self, line: int, changes: Mapping[int, str]) -> None:
        cells = self._cells(line)
        cells += [""] * (max(self._width, max(changes) + 1) - len(cells))
        if line == self._header and len(cells) > self._width:
            self._widen(len(cells))
        for column, text in changes.items():
            if self._decimal_mark == "," and _DECIMAL.fullmatch(text):
                text = text.replace(".", ",")
            needs_quotes = self._separator in text or '"' in text or "\n" in text or "\r" in text
            cells[column] = '"' + text.replace('"', '""') + '"' if needs_quotes else text
        self._rows[line] = self._separator.join(cells)
        self.last_line = max(self.last_line, line)

    def arrange(self, lines: Sequence[int]) -> None:
        """Leaves under the header only these rows, in this order."""
        kept = [*(line for line in self._rows if line <= self._header), *lines]
        self._rows = {line: self._rows[line] for line in kept}

    def save(self, path: Path) -> int:
        """Gives the size written."""
        try:
            return self._write(path)
        except UnicodeEncodeError:  # a new word has a letter that an older encoding lacks
            self._encoding, self._mark = "utf-8", codecs.BOM_UTF8
            return self._write(path)

    def _cells(self, line: int) -> list[str]:
        return self._cell.findall(self._separator + self._rows.get(line, ""))

    def _widen(self, width: int) -> None:
        self._width = width
        for line, row in self._rows.items():
            if line > self._header and row:
                self._rows[line] += self._separator * (width - len(self._cells(line)))

    def _write(self, path: Path) -> int:
        rows = [*self._rows.values()]
        with path.open("wb") as file:
            file.write(self._mark)
            for start in range(0, len(rows), _ROWS_AT_ONCE):
                text = self._newline.join([*rows[start : start + _ROWS_AT_ONCE], ""])
                file.write(text.encode(self._encoding))
            return file.tell()
