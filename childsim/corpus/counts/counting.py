"""From transcripts and coding sheets to counts."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from childsim.corpus.coder import Coder
from childsim.corpus.coding.lookup import find_coder
from childsim.corpus.coding.one_file import Job
from childsim.corpus.coding.workers import Progress
from childsim.corpus.counts.files import CountedFiles
from childsim.corpus.counts.result import CorpusCount
from childsim.corpus.english.tagger import usable_mode
from childsim.corpus.readers import TABLES
from childsim.corpus.readers.inputs import Paths, as_paths
from childsim.corpus.readers.selection import Selection
from childsim.corpus.sheets.corrections import correction_notes
from childsim.corpus.sheets.reading import tally_sheets
from childsim.corpus.sheets.sheet import Sheet, read_sheet
from childsim.corpus.sheets.writing import sheet_to_write, write_sheet
from childsim.errors import InputError
from childsim.files import version_of


def count_corpus(
    paths: Paths,
    *,
    phenomenon: Any = None,
    coder: Coder | str | None = None,
    patterns: Mapping[str, str] | None = None,
    code: Any = None,
    speakers: Iterable[str] | None = None,
    ages: str | tuple[int, int] | None = None,
    children: Iterable[str] | str | None = None,
    child_table: str | PathLike[str] | None = None,
    path_pattern: str | None = None,
    tagger: str = "auto",
    sheet: str | PathLike[str] | None = None,
    audit: int = 0,
    events: bool = False,
    workers: int | None = None,
    progress: Progress | None = None,
    **choices: Any,
) -> CorpusCount:
    """Codes transcripts (files, folders, zips, childes-db tables), or counts coding sheets.

    The coder is the phenomenon's, unless `coder` or `patterns` are given; `code` names Python files
    to look in. `speakers` are roles or codes, and `ages` is a range of months such as "14-18".
    `sheet` is a coding sheet to write; corrections that are already in it are kept and counted.
    `audit` marks that many rows of it for a person to check. `events` keeps each event, in order.
    `progress` is called with the number of files done and their total. Other keywords are the
    coder's choices. docs/corpora.md has the rest.
    """
    if "by" in choices:
        raise InputError(f"for each group, write count_corpus(...).by({choices['by']!r})")
    files = as_paths(paths)
    selection = Selection.parse(speakers, ages, children, child_table, path_pattern)
    asked = find_coder(coder, phenomenon=phenomenon, patterns=patterns, code=code).choose(**choices)
    if audit < 0 or (audit and sheet is None):
        raise InputError("--audit takes a number of rows, and needs --sheet to mark them in")
    target = None if sheet is None else Path(sheet)
    sheets, transcripts = _sort_out(files, asked)
    given = {name for name, value in choices.items() if value is not None}
    from_sheets, chosen = tally_sheets(sheets, selection, asked, given)
    if chosen.name != asked.name and (coder or patterns or transcripts):
        raise InputError(f"{sheets[0].path}: was coded by {chosen.name}, not by {asked.name}")
    old_sheet = sheet_to_write(target, chosen) if target else None
    complete = all(each.utterances for each in from_sheets.values())
    if target and not complete:
        raise InputError(f"{target}: is written only from transcripts, or from childsim's sheets")
    from_rows = bool(sheets or target)
    job = Job(selection, (chosen,), usable_mode(tagger), bool(target), events and not from_rows)
    counted = CountedFiles(files, transcripts, from_sheets, target, job, workers, progress)
    (tally,) = counted.tallies()
    if old_sheet:
        write_sheet(old_sheet, tally, chosen, audit)
    tally.notes += correction_notes(tally, chosen)
    count = CorpusCount(counted, chosen, tally)
    return count.with_events() if events else count


def _sort_out(files: list[Path], coder: Coder) -> tuple[list[Sheet], list[Path]]:
    """The coding sheets, and everything else."""
    tables = [path for path in files if path.suffix.lower() in TABLES and version_of(path)]
    sheets = {path: sheet for path in tables if (sheet := read_sheet(path, coder))}
    return list(sheets.values()), [path for path in files if path not in sheets]
