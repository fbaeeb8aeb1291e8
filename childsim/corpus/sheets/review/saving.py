"""Keeps a sheet's file up to date with its rows, in the background, while it is reviewed."""

import threading
import time

from childsim.corpus.sheets.columns import ANSWER_NUMBER, SECOND_TYPE, Cells
from childsim.corpus.sheets.editing.editor import SheetEditor
from childsim.corpus.sheets.sheet import Sheet, SheetRow
from childsim.errors import InputError

_RETRY_SECONDS = 2
_SLOW_SECONDS = 0.1


def answer_columns(link_column: str) -> list[str]:
    links = [f"corrected_{link_column}", f"second_{link_column}"] if link_column else []
    first = ["audit", "corrected_type", "comment", "corrected_under"]
    return [*first, ANSWER_NUMBER, SECOND_TYPE, *links, "second_comment"]


class SheetSaver:
    """Rewriting a large sheet takes seconds, so answers that come meanwhile go in together."""

    def __init__(self, sheet: Sheet) -> None:
        self.editor = SheetEditor(sheet)
        self.fault = ""  # why the last attempt failed
        self._waiting: dict[int, tuple[SheetRow, Cells]] = {}
        self._is_saved, self.is_closed = True, False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._keep_saving, daemon=True)
        self._thread.start()

    def save(self, row: SheetRow) -> None:
        names = answer_columns(self.editor.sheet.coder.link_column)
        with self._changed:
            self._waiting[row.line] = row, {name: row.cells[name] for name in names}
            self._is_saved = False
            self._changed.notify_all()

    def is_saved(self, wait: float = 0) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self._is_saved, wait)

    def close(self) -> None:
        with self._changed:
            self.is_closed = True
            self._changed.notify_all()
        self._thread.join()

    def _keep_saving(self) -> None:
        is_last = False
        while not is_last:
            with self._changed:
                retry = _RETRY_SECONDS if self.fault else None
                self._changed.wait_for(lambda: self._waiting or self.is_closed, retry)
                waiting, self._waiting, is_last = self._waiting, {}, self.is_closed
                if self._is_saved:
                    continue
            start = time.monotonic()
            try:
                for row, cells in waiting.values():
                    self.editor.put(row, cells)
                self.editor.save()
                self.fault = ""
            except InputError as error:  # a full disk, or a spreadsheet that holds the file
                self.fault = str(error)
            with self._changed:
                self._is_saved = not (self._waiting or self.fault)
                self._changed.notify_all()
                if (seconds := time.monotonic() - start) > _SLOW_SECONDS:  # leave the disk a rest
                    self._changed.wait_for(lambda: self.is_closed, 2 * seconds)
