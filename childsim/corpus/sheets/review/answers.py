"""The log of answers from the review page, which lies beside its sheet.

An answer is on disk here before the page moves on. Its number goes into the sheet with it, so a
sheet that lacks an answer, after a kill or a spreadsheet's save of an older copy, gets it back.
"""

import json
import os
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

from childsim.corpus.sheets.columns import ANSWER_NUMBER, Cells, add_comment, whole_number
from childsim.errors import InputError
from childsim.files import located, read_bytes, version_of
from childsim.tables import MAX_TABLE_MB

FORMAT = 1


class Answer(NamedTuple):
    number: int
    key: str
    cells: Cells
    was: Cells  # what those cells held
    format: int = FORMAT


def log_of(sheet: Path) -> Path:
    real = located(sheet)
    return real.with_name(f"{real.name}.answers")


def read_answers(sheet: Path) -> Iterator[Answer]:
    log = log_of(sheet)
    for line in read_bytes(log, MAX_TABLE_MB).splitlines() if version_of(log) else ():
        try:
            record = json.loads(line)
            answer = None if record["format"] > FORMAT else Answer(**record)
        except (ValueError, TypeError, KeyError):  # cut off by a kill, so never confirmed
            continue
        if answer is None:
            raise InputError(f"{log}: is from a newer childsim; upgrade to read it")
        yield answer


def log_answer(sheet: Path, answer: Answer) -> None:
    def as_private(path: str, flags: int) -> int:
        return os.open(path, flags, located(sheet).stat().st_mode & 0o666 | 0o600)

    try:
        with open(log_of(sheet), "a", encoding="utf-8", opener=as_private) as log:
            log.write("\n" + json.dumps(answer._asdict()))  # clear of a line that was cut off
            log.flush()
            os.fsync(log.fileno())
    except OSError as error:
        raise InputError(f"{log_of(sheet)}: the answer was not saved: {error.strerror}") from None


def apply_answer(answer: Answer, cells: Cells) -> None:
    """What was typed in the sheet meanwhile stays, and the page's answer becomes a comment."""
    for name, text in answer.cells.items():
        if cells[name] == answer.was[name]:
            cells[name] = text
        elif text and cells[name] != text and name != "audit":
            add_comment(cells, f"{name} on the review page: {text}")
    cells[ANSWER_NUMBER] = str(answer.number)


def restore_answers(sheet: Path, rows: Mapping[str, Cells]) -> set[str]:
    """Gives `rows`, by key, the answers that they lack. Returns the keys of those rows."""
    restored = set()
    for answer in read_answers(sheet):
        cells = rows.get(answer.key)
        if cells and whole_number(cells[ANSWER_NUMBER]) < answer.number:
            apply_answer(answer, cells)
            restored.add(answer.key)
    return restored


def set_log_aside(sheet: Path) -> None:
    """A new sheet doesn't inherit the answers of a deleted one with its name."""
    if version_of(log := log_of(sheet)):
        names = (log.with_name(f"{log.name}.{number}") for number in count(1))
        log.rename(next(name for name in names if not name.exists()))
