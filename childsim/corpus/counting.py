"""From transcripts and coding sheets to counts."""

from collections import Counter
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from childsim.corpus.coder import Coder
from childsim.corpus.coding import Job, Progress, code_sources
from childsim.corpus.distribution import Distribution
from childsim.corpus.english.tagger import usable_mode
from childsim.corpus.inputs import open_sources
from childsim.corpus.notes import refuse_empty, selection_notes
from childsim.corpus.readers import TABLES
from childsim.corpus.result import CorpusCount
from childsim.corpus.selection import Selection
from childsim.corpus.sheets.corrections import correction_notes
from childsim.corpus.sheets.reading import refuse_overlap, tally_sheets
from childsim.corpus.sheets.sheet import Sheet, read_sheet
from childsim.corpus.sheets.writing import complete_rows, sheet_to_write, write_sheet
from childsim.corpus.tally import Row, Tally
from childsim.errors import InputError
from childsim.files import located, version_of

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]


def count_corpus(
    paths: Paths,
    *,
    coder: Coder | None = None,
    speakers: Iterable[str] | None = None,
    ages: str | None = None,
    tagger: str = "auto",
    sheet: str | PathLike[str] | None = None,
    audit: int = 0,
    events: bool = False,
    workers: int | None = None,
    progress: Progress | None = None,
    **choices: Any,
) -> CorpusCount:
    """Codes transcripts (files, folders, zips, childes-db tables), or counts coding sheets.

    `speakers` are roles or codes, and `ages` is a range of months such as "14-18". `sheet` is a
    coding sheet to write; corrections that are already in it are kept and counted. `audit` marks
    that many rows of it for a person to check. `events` keeps each event, in order.
    `progress` is called with the number of files done and their total. Other keywords are the
    coder's choices.
    """
    files, selection = _as_paths(paths), Selection.parse(speakers, ages)
    chosen = find_coder(coder).choose(**choices)
    if audit < 0 or (audit and sheet is None):
        raise InputError("--audit takes a number of rows, and needs --sheet to mark them in")
    target = None if sheet is None else Path(sheet)
    sheets, transcripts = _sort_out(files, chosen)
    given = {name for name, value in choices.items() if value is not None}
    from_sheets, chosen = tally_sheets(sheets, selection, chosen, given)
    old_sheet = sheet_to_write(target, chosen) if target else None
    complete = all(each.utterances for each in from_sheets.values())
    if target and not complete:
        raise InputError(f"{target}: is written only from transcripts, or from childsim's sheets")
    job = Job(selection, (chosen,), usable_mode(tagger), bool(target), events)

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
        complete_rows(with_rows, chosen)
        return with_rows.rows

    return CorpusCount(files, chosen, tally, get_rows)


def count_under_choices(
    paths: Paths,
    *,
    coder: Coder | None = None,
    speakers: Iterable[str] | None = None,
    ages: str | None = None,
    tagger: str = "auto",
    workers: int | None = None,
    progress: Progress | None = None,
    **choices: Any,
) -> dict[str, Distribution]:
    """The counts under the given choices ("default"), then with one choice changed at a time."""
    files, selection = _as_paths(paths), Selection.parse(speakers, ages)
    default = find_coder(coder).choose(**choices)
    sheets, transcripts = _sort_out(files, default)
    if sheets:
        raise InputError(f"{sheets[0].path}: a sheet can't be recoded; name its transcripts")
    variants = {"default": default} | {
        f"{name}={value}": default.choose(**{name: value})
        for name, values in default.alternatives.items()
        for value in values
        if value != default.choices[name]
    }
    job = Job(selection, tuple(variants.values()), usable_mode(tagger), keep_rows=False)
    distributions: dict[str, Distribution] = {}
    for label, tally in zip(variants, _code(transcripts, job, workers, progress), strict=True):
        _finish(tally, selection, files)
        count = CorpusCount(files, variants[label], tally, list)
        # That another choice leaves no events is a finding, not a fault.
        if not distributions:
            distributions[label] = count.distribution
        elif not count.no_estimate:
            distributions[label] = count.unchecked_distribution()
    return distributions


def _as_paths(paths: Paths) -> list[Path]:
    listed = [paths] if isinstance(paths, str | PathLike) else list(paths)
    if not listed or "" in listed:
        raise InputError("name at least one transcript, folder, zip or coding sheet")
    return list(dict.fromkeys(map(Path, listed)))


def find_coder(given: Coder | None) -> Coder:
    from childsim.phenomena.anaphoric_one.coder.pronoun_coder import PronounCoder

    return given or PronounCoder()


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
    refuse_empty(tally, selection, ", ".join(map(str, files[:3])))
    tally.add(Tally(notes=list(selection_notes(tally, selection))))
