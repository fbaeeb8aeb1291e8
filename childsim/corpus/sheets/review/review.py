"""A review of a sheet: which row is next, and what becomes of each answer."""

from collections import deque
from concurrent import futures
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from childsim.corpus.coder import Coder
from childsim.corpus.counts.counting import count_corpus
from childsim.corpus.sheets.bookkeeping import FORMAT, RESTORE
from childsim.corpus.sheets.columns import (
    ANSWER_NUMBER,
    OK,
    RETIRED,
    SECOND_TYPE,
    Cells,
    is_yes,
    whole_number,
    with_comment,
)
from childsim.corpus.sheets.corrections import is_set_aside
from childsim.corpus.sheets.editing.editor import SheetEditor
from childsim.corpus.sheets.review.answers import Answer, log_answer, log_of, read_answers
from childsim.corpus.sheets.review.checking import Checking
from childsim.corpus.sheets.sheet import Sheet, SheetRow, open_sheet, type_named
from childsim.errors import InputError
from childsim.files import refuse_unless_replaceable, remove_drafts, version_of, writing


class SheetSaver:
    """Saves rows in the background, since rewriting a large sheet takes seconds."""

    def __init__(self, sheet: Sheet) -> None:
        self.editor = SheetEditor(sheet)
        self.fault = ""  # why the last attempt failed
        restored = (row for row in sheet.rows if row.cells["key"] in sheet.restored)
        self._waiting = deque((row, row.cells.copy()) for row in restored)
        self._thread = futures.ThreadPoolExecutor(1)
        self._attempts: list[futures.Future[None]] = []

    def save(self, *rows: SheetRow) -> None:
        """Also tries again with any rows that could not be saved before."""
        self._waiting.extend((row, row.cells.copy()) for row in rows)
        if rows or not self._is_busy():
            self._attempts = [self._thread.submit(self._write)]

    def is_saved(self, wait: float = 0) -> bool:
        return not (self._is_busy(wait) or self._waiting or self.fault)

    def is_outdated(self) -> bool:
        """Whether something else has saved the sheet. A save in progress finds that out itself."""
        sheet = self.editor.sheet
        return bool(self.fault or not self._is_busy()) and version_of(sheet.path) != sheet.version

    def close(self) -> None:
        self._thread.shutdown()
        self._write()

    def _is_busy(self, wait: float = 0) -> bool:
        done, running = futures.wait(self._attempts, wait)
        for attempt in done:
            attempt.result()  # so that no unforeseen error passes for a save
        return bool(running)

    def _write(self) -> None:
        if self._waiting or self.fault:
            while self._waiting:
                self.editor.put(*self._waiting.popleft())
            try:
                self.editor.save()
                self.fault = ""
            except InputError as error:  # a full disk, or a spreadsheet that holds the file
                self.fault = str(error)


class Review:
    """A blind one writes beside the first person's answers, and changes no count."""

    def __init__(self, path: Path, coder: Coder, blind: bool = False) -> None:
        self.path, self.blind, self._asked = path, blind, coder
        self.prefix = "second" if blind else "corrected"
        self.column = f"{self.prefix}_type"
        self.comment_column = "second_comment" if blind else "comment"
        sheet = open_sheet(path, coder)
        refuse_unless_replaceable(path, sheet.version)
        self._lock = _lock(path)
        remove_drafts(path)
        try:
            self._answers = {answer.number: answer for answer in read_answers(path)}
            self._load(sheet)
        except BaseException:
            self._lock.release()
            raise
        self.saver.save()

    def refresh(self) -> None:
        """Takes in what a spreadsheet, or recoding, has saved meanwhile."""
        if self.saver.is_outdated():
            self._reload()
        if not self.saver.is_saved():
            self.saver.save()

    def next_row(self) -> Cells | None:
        place, rows = self.checking.first_blank(self.column), self.checking.rows
        return rows[place] if place < len(rows) else None

    def row(self, key: str) -> Cells:
        if key not in self.checking.places:
            raise InputError("that row is no longer in the sheet")
        return self.checking.rows[self.checking.places[key]]

    def answer(self, key: str, name: str, link: str | None = None, comment: str = "") -> int:
        """Gives the answer's number, for `undo`."""
        cells, coder = self.row(key), self.checking.coder
        if (name := type_named(name, coder, cells["type"])) in ("", OK, RETIRED):
            raise InputError("an answer needs a type")
        new = {self.column: name}
        new[self.comment_column] = with_comment(cells[self.comment_column], comment)
        if link is not None and coder.link_column:
            new[f"{self.prefix}_{coder.link_column}"] = link
        if not self.blind and not is_yes(cells["audit"]):
            new["audit"] = "yes"
        if is_set_aside(cells, coder):
            new = _keeping_old_answers(cells, new)
        return self._record(cells, new)

    def undo(self, number: int) -> Cells:
        """Gives the row, as it was before that answer."""
        if number not in self._answers:
            raise InputError("there is no such answer to undo")
        answer = self._answers[number]
        cells = self.row(answer.key)
        if any(cells[name] != text for name, text in answer.cells.items()):
            raise InputError("that row has been changed since, so the answer was not undone")
        self._record(cells, answer.was)
        return cells

    def unsaved_note(self) -> str:
        """Empty unless the last attempt to save the sheet failed."""
        return self.saver.fault and (
            f"{self.saver.fault}. The answers are safe in {log_of(self.path).name}. They are "
            "counted, and go into the sheet when it can next be written."
        )

    def close(self) -> None:
        self.saver.close()
        if self.saver.is_outdated():  # so that the sheet itself ends with every answer
            with suppress(InputError):
                self._reload()
            self.saver.close()
        self._lock.release()

    def _reload(self) -> None:
        self._load(open_sheet(self.path, self._asked))

    def _load(self, sheet: Sheet) -> None:
        if not sheet.bookkeeping:
            raise InputError(f"{self.path}: has no bookkeeping column; {RESTORE}")
        if sheet.bookkeeping.format < FORMAT:
            count_corpus(self.path, coder=sheet.coder, sheet=self.path)
            sheet = open_sheet(self.path, self._asked)
        checking, saver = Checking(sheet), SheetSaver(sheet)
        if line := saver.editor.first_formula(self.column):
            raise InputError(
                f"{self.path}, line {line}: {self.column} is a formula, which an answer can't "
                "replace; paste that column as values"
            )
        self.checking, self.saver = checking, saver
        self._rows = {row.cells["key"]: row for row in sheet.counted}
        numbers = (whole_number(row.cells[ANSWER_NUMBER]) for row in sheet.rows)
        self._last_number = max([0, *self._answers, *numbers])

    def _record(self, cells: Cells, new: Cells) -> int:
        was = {name: cells[name] for name in new}
        answer = Answer(self._last_number + 1, cells["key"], new, was)
        log_answer(self.path, answer)
        self._answers[answer.number], self._last_number = answer, answer.number
        answer.apply(cells)
        self.checking.note(self.checking.places[answer.key])
        self.saver.save(self._rows[answer.key])
        return answer.number


def _lock(sheet: Path) -> FileLock:
    log = log_of(sheet)
    lock = FileLock(log.with_name(f".{log.name}.lock"), thread_local=False)
    with writing(sheet):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            cause = "is being reviewed already; use that page, or stop it"
            raise InputError(f"{sheet}: {cause}") from None
    return lock


def _keeping_old_answers(cells: Cells, new: Cells) -> Cells:
    """Answers that were given under other coding choices become a comment."""
    old = {name: cells[name] for name in ("corrected_type", SECOND_TYPE) if cells[name]}
    comment = new.get("comment", cells["comment"])
    for name, text in old.items():
        comment = with_comment(comment, f"{name} under {cells['corrected_under']}: {text}")
    return dict.fromkeys([*old, "corrected_under"], "") | new | {"comment": comment}
