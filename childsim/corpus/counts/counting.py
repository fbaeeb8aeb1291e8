"""From transcripts and coding sheets to counts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from childsim.corpus.coder import UNINFORMATIVE, Coder
from childsim.corpus.coding.lookup import find_coder
from childsim.corpus.coding.one_file import Job
from childsim.corpus.coding.workers import Progress, code_sources
from childsim.corpus.counts.notes import refuse_empty, selection_notes
from childsim.corpus.counts.result import CorpusCount
from childsim.corpus.english.tagger import usable_mode
from childsim.corpus.readers import TABLES
from childsim.corpus.readers.inputs import open_sources
from childsim.corpus.readers.selection import Selection
from childsim.corpus.sheets.columns import whole_number
from childsim.corpus.sheets.corrections import coded_rows, correction_notes
from childsim.corpus.sheets.reading import refuse_overlap, tally_sheets
from childsim.corpus.sheets.sheet import Sheet, read_sheet
from childsim.corpus.sheets.writing import complete_rows, sheet_to_write, write_sheet
from childsim.corpus.tally import RecordedEvent, Row, Tally
from childsim.errors import InputError
from childsim.files import located, version_of

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]
_PLACE = ("line", "word_number")


def count_corpus(
    paths: Paths,
    *,
    phenomenon: Any = None,
    coder: Coder | str | None = None,
    patterns: Mapping[str, str] | None = None,
    code: Any = None,
    speakers: Iterable[str] | None = None,
    ages: str | None = None,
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
    files = _as_paths(paths)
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
    job = Job(
        selection, (chosen,), usable_mode(tagger), bool(target), events and not (sheets or target)
    )

    def tally_all(job: Job) -> Tally:
        (tally,) = _code(transcripts, job, workers, progress, but=target)
        for path, other in from_sheets.items():
            refuse_overlap(path, other, tally)
            tally.add(other)
        _finish(tally, selection, files)
        return tally

    tally = tally_all(job)
    if old_sheet:
        write_sheet(old_sheet, tally, chosen, audit)
    tally.notes += correction_notes(tally, chosen)

    def get_rows() -> list[Row]:
        if target or not transcripts:
            return tally.rows
        with_rows = tally_all(job._replace(keep_rows=True))
        if with_rows.rows:
            complete_rows(with_rows, chosen)
        return with_rows.rows

    def recode(coders: Sequence[Coder], events: bool) -> list[Tally]:
        if sheets or target:
            if list(coders) == [chosen]:
                return [_with_events(tally, chosen, get_rows())]
            raise InputError(
                f"{target or sheets[0].path}: a sheet has one coding; name transcripts"
            )
        other = job._replace(coders=tuple(coders), keep_events=events)
        tallies = _code(transcripts, other, workers, progress)
        for each in tallies:
            _finish(each, selection, files)
            each.has_events = events
        return tallies

    tally.has_events = job.keep_events
    count = CorpusCount(files, chosen, tally, get_rows, recode)
    return count.with_events() if events else count


def _with_events(tally: Tally, coder: Coder, rows: list[Row]) -> Tally:
    """From a sheet's rows, so that they have a person's corrections."""
    rows = sorted(rows, key=lambda row: [whole_number(row.cells[name]) or 0 for name in _PLACE])
    types = [each.final for each in coded_rows([row.cells for row in rows], coder)]
    events = [
        RecordedEvent(row.group, whole_number(row.cells["line"]) or 0, kind, row.cells["utterance"])
        for row, kind in zip(rows, types, strict=True)
        if row.group and kind != UNINFORMATIVE
    ]
    return replace(tally, events=events, has_events=True)


def _as_paths(paths: Paths) -> list[Path]:
    listed = [paths] if isinstance(paths, str | PathLike) else list(paths)
    if not listed or "" in listed:
        raise InputError("name at least one transcript, folder, zip or coding sheet")
    return list(dict.fromkeys(map(Path, listed)))


def _sort_out(files: list[Path], coder: Coder) -> tuple[list[Sheet], list[Path]]:
    """The coding sheets, and everything else."""
    tables = [path for path in files if path.suffix.lower() in TABLES and version_of(path)]
    sheets = {path: sheet for path in tables if (sheet := read_sheet(path, coder))}
    return list(sheets.values()), [path for path in files if path not in sheets]


def _code(
    paths: list[Path],
    job: Job,
    workers: int | None,
    progress: Progress | None,
    but: Path | None = None,
) -> list[Tally]:
    if workers is not None and workers < 1:
        raise InputError(f"workers {workers}: give a number from 1 up")
    with open_sources(paths) as (sources, problems):
        sources = [each for each in sources if not but or located(Path(each.name)) != located(but)]
        tallies = code_sources(sources, job, workers, progress)
    for tally in tallies:
        tally.add(Tally(problems=problems, totals=Counter(unread=len(problems))))
    return tallies


def _finish(tally: Tally, selection: Selection, files: list[Path]) -> None:
    selection.refuse_absent_children(tally.children)
    refuse_empty(tally, selection, ", ".join(map(str, files[:3])))
    tally.add(Tally(notes=list(selection_notes(tally, selection))))
