"""The log of answers from the review page, which lies beside its sheet.

An answer is on disk here before the page moves on. Its number goes into the sheet with it, so a
sheet that lacks an answer, after a kill or a spreadsheet's save of an older copy, gets it back.
"""

import json
import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from childsim.corpus.sheets.columns import ANSWER_NUMBER, Cells, with_comment
from childsim.errors import InputError
from childsim.files import located, read_bytes, version_of, writing
from childsim.tables import MAX_TABLE_MB

FORMAT = 1


class Answer(NamedTuple):
    number: int
    key: str  # of its row
    cells: Cells
    was: Cells  # what those cells held
    format: int = FORMAT

    def followed_by(self, later: "Answer") -> "Answer":
        """The two as one, so that an answer that was undone changes nothing."""
        return later._replace(cells=self.cells | later.cells, was=later.was | self.was)

    def apply(self, row: Cells) -> None:
        """What was typed in the sheet meanwhile stays, and the page's answer becomes a comment."""
        for name, text in self.cells.items():
            if row[name] == self.was[name]:
                row[name] = text
            elif text not in ("", row[name], self.was[name]) and name != "audit":
                row["comment"] = with_comment(row["comment"], f"{name} on the review page: {text}")
        row[ANSWER_NUMBER] = str(self.number)


def log_of(sheet: Path) -> Path:
    real = located(sheet)
    return real.with_name(f"{real.name}.answers")


def read_answers(sheet: Path) -> Iterator[Answer]:
    log = log_of(sheet)
    lines = read_bytes(log, MAX_TABLE_MB).splitlines() if version_of(log) else []
    for number, line in enumerate(lines, start=1):
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):  # cut off by a kill, so never confirmed
            continue
        match record:
            case {"format": int(newer)} if newer > FORMAT:
                raise InputError(f"{log}: is from a newer childsim; upgrade to read it")
            case {"number": int(n), "key": str(key), "cells": dict(new), "was": dict(old)} if (
                new.keys() == old.keys() and {*map(type, [*new.values(), *old.values()])} == {str}
            ):
                yield Answer(n, key, new, old)
            case _:
                raise InputError(f"{log}, line {number}: this answer is damaged; delete the line")


def log_answer(sheet: Path, answer: Answer) -> None:
    def as_private_as_the_sheet(path: str, flags: int) -> int:
        return os.open(path, flags, located(sheet).stat().st_mode & 0o666 | 0o600)

    path = log_of(sheet)
    with writing(path), open(path, "ab", buffering=0, opener=as_private_as_the_sheet) as log:
        start = log.tell()
        unwritten = b"\n" + json.dumps(answer._asdict()).encode()  # clear of a cut-off line
        try:
            while unwritten:
                unwritten = unwritten[log.write(unwritten) :]
            os.fsync(log.fileno())
        except OSError:
            log.truncate(start)  # the page will say that it was not saved, so it must not count
            raise


def set_log_aside(sheet: Path) -> None:
    """A new sheet doesn't inherit the answers of a deleted one with its name."""
    if version_of(log := log_of(sheet)):
        names = (log.with_name(f"{log.name}.{number}") for number in count(1))
        log.rename(next(name for name in names if not name.exists()))
