"""A review of a sheet: which row is next, and what becomes of each answer."""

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
    add_comment,
    is_yes,
    whole_number,
)
from childsim.corpus.sheets.corrections import is_set_aside
from childsim.corpus.sheets.review.answers import (
    Answer,
    apply_answer,
    log_answer,
    log_of,
    read_answers,
)
from childsim.corpus.sheets.review.checking import Checking
from childsim.corpus.sheets.review.saving import SheetSaver
from childsim.corpus.sheets.sheet import Sheet, open_sheet, type_named
from childsim.errors import InputError
from childsim.files import refuse_unless_replaceable, version_of


class Review:
    """A blind one writes beside the first person's answers, and changes no count."""

    def __init__(self, path: Path, coder: Coder, blind: bool = False) -> None:
        self.path, self.blind, self._asked = path, blind, coder
        self.prefix = "second" if blind else "corrected"
        self.column, self.comment_column = f"{self.prefix}_type", "second_" * blind + "comment"
        sheet = open_sheet(path, coder)
        refuse_unless_replaceable(path, version_of(path))
        log = log_of(path)
        self._lock = FileLock(log.with_name(f".{log.name}.lock"), thread_local=False)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"{path}: is being reviewed already; use that page, or stop it"
            ) from None
        try:
            self._answers = {answer.number: answer for answer in read_answers(path)}
            self._load(sheet)
        except BaseException:
            self._lock.release()
            raise

    def refresh(self) -> None:
        """Takes in what a spreadsheet, or recoding, has saved meanwhile."""
        if self.saver.is_closed or self.saver.editor.is_outdated():
            self.saver.close()
            self._load(open_sheet(self.path, self._asked))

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
        if (name := type_named(name, coder)) in ("", OK, RETIRED):
            raise InputError("an answer needs a type")
        new = {self.column: name, "comment": cells[self.comment_column]}
        if comment:
            add_comment(new, comment)
        new[self.comment_column] = new.pop("comment")
        if link is not None and coder.link_column:
            new[f"{self.prefix}_{coder.link_column}"] = link
        if not self.blind and not is_yes(cells["audit"]):
            new["audit"] = "yes"
        if is_set_aside(cells, coder):
            new = self._keeping_old_answers(cells, new)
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
        return (
            f"{self.saver.fault}. The answers are safe in {log_of(self.path).name}. They are "
            "counted, and go into the sheet when it can next be written."
        )

    def close(self) -> None:
        self.saver.close()
        self._lock.release()

    def _load(self, sheet: Sheet) -> None:
        if not sheet.bookkeeping:
            raise InputError(f"{self.path}: has no bookkeeping column; {RESTORE}")
        if sheet.bookkeeping.format < FORMAT:
            count_corpus(self.path, coder=sheet.coder, sheet=self.path)
            sheet = open_sheet(self.path, self._asked)
        checking, saver = Checking(sheet), SheetSaver(sheet)
        if line := saver.editor.first_formula(self.column):
            saver.close()
            raise InputError(
                f"{self.path}, line {line}: {self.column} is a formula, which an answer can't "
                "replace; paste that column as values"
            )
        self.checking, self.saver = checking, saver
        self._rows = {row.cells["key"]: row for row in sheet.rows}
        numbers = (whole_number(row.cells[ANSWER_NUMBER]) for row in sheet.rows)
        self._last_number = max([0, *self._answers, *numbers])
        for key in sheet.restored:
            saver.save(self._rows[key])

    def _keeping_old_answers(self, cells: Cells, new: Cells) -> Cells:
        """Answers that were given under other coding choices become a comment."""
        old = {name: cells[name] for name in ("corrected_type", SECOND_TYPE) if cells[name]}
        kept = {"comment": new.get("comment", cells["comment"])}
        for name, text in old.items():
            add_comment(kept, f"{name} under {cells['corrected_under']}: {text}")
        return dict.fromkeys([*old, "corrected_under"], "") | new | kept

    def _record(self, cells: Cells, new: Cells) -> int:
        was = {name: cells[name] for name in new}
        answer = Answer(self._last_number + 1, cells["key"], new, was)
        log_answer(self.path, answer)
        self._answers[answer.number], self._last_number = answer, answer.number
        apply_answer(answer, cells)
        self.checking.note(self.checking.places[answer.key])
        self.saver.save(self._rows[answer.key])
        return answer.number
