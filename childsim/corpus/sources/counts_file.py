"""A counts file: a table with the columns type and count, for one corpus or several groups."""

import csv
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from childsim.corpus.distribution import Distribution
from childsim.corpus.sources.counts_rows import (
    ABOUT,
    FORMAT,
    NUMBERS,
    STATISTIC,
    from_table,
    marks_in_file,
)
from childsim.corpus.sources.event_tables import read_events
from childsim.errors import InputError
from childsim.files import Version, new_file, read_bytes, refuse_unless_replaceable, version_of
from childsim.tables import (
    MAX_TABLE_MB,
    as_text,
    find_table,
    plain_name,
    refuse_too_many_lines,
    unambiguous,
)

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
SPEECH_TABLES = (("type", "coded_as"), ("transcript_id", "gloss"))  # sheets, and childes-db
NO_HEADER = "found no header row with the columns type, count"


def read_counts(
    path: Path, name_type: Callable[[str], str], fields: Sequence[str] = (), by: Sequence[str] = ()
) -> list[Distribution] | None:
    """One distribution for each group in the file. None where it holds transcripts or a sheet.

    Where events have `fields`, the file may have a column for each, in place of `type`.
    """
    data = read_bytes(path, MAX_TABLE_MB)
    found = find_table(path, ("type", "count"), data)
    if found := found or find_table(path, ("type", "estimate", "utterances"), data):
        refuse_too_many_lines(path, data)
        rows = {f"{path}, line {line}": row for line, row in found}
        cells = [row.get(name, "") for row in rows.values() for name in (*NUMBERS, "estimate")]
        sizes = [r.get("count", "") for r in rows.values() if plain_name(r["type"]) == "utterances"]
        marks = marks_in_file(path, data, cells, sizes)
        return from_table(path.stem, list(rows.items()), name_type, path, marks)
    if fields and not any(find_table(path, each, data) for each in SPEECH_TABLES):
        return read_events(path, data, name_type, fields, by)
    if path.suffix.lower() == ".txt" and b"*" not in data:  # nor is it CHAT
        raise InputError(f"{path}: {NO_HEADER}")
    return None


def check_counts_path(path: Path, overwrite: bool) -> Version | None:
    """The version to replace. Only a counts file goes, never a sheet or a transcript."""
    if path.suffix.lower() == ".xlsx":
        raise InputError(f"{path}: a counts file is written as CSV; end its name in .csv")
    over = version_of(path) if overwrite else None
    if over and find_table(path, ("type", "count")) is None:
        over = None
    refuse_unless_replaceable(path, over)
    return over


def write_counts(path: Path, samples: Sequence[Distribution], overwrite: bool) -> None:
    rows = [[*samples[0].labels, "type", *NUMBERS, "about"]]
    for sample in samples:
        labels = ["" if each is None else each for each in sample.labels.values()]
        about = {"format": FORMAT} | {name: getattr(sample, name) for name in ABOUT}
        own: list[list[Any]] = [
            [kind, count, sample.standard_errors[kind], *sample.intervals[kind], ""]
            for kind, count in sample.counts.items()
        ]
        own.append(["utterances", sample.utterances, "", "", "", json.dumps(about)])
        own += [[name, value, "", "", "", STATISTIC] for name, value in sample.statistics.items()]
        rows += [list(map(_cell, [*labels, *row])) for row in own]
    with (
        new_file(path, over=check_counts_path(path, overwrite)) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        csv.writer(file, lineterminator="\n").writerows(rows)


def _cell(value: str | float) -> str:
    return as_text(value) if isinstance(value, str) else unambiguous(value).removesuffix(".0")
