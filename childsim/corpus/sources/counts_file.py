"""A counts file: a table with the columns type and count, for one corpus or several groups."""

import csv
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from childsim.corpus.distribution import Distribution
from childsim.corpus.sources.counts_rows import (
    ABOUT,
    FORMAT,
    NUMBERS,
    STATISTIC,
    count_in,
    from_table,
    remarks,
)
from childsim.corpus.sources.trials import COUNT_NAMES, unused_columns
from childsim.errors import InputError
from childsim.files import (
    Version,
    new_file,
    read_bytes,
    refuse_unless_replaceable,
    version_of,
)
from childsim.learning.event_columns import BETWEEN
from childsim.tables import (
    MAX_TABLE_MB,
    Row,
    as_text,
    decimal_marks,
    find_table,
    plain_name,
    unambiguous,
)

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
NOT_EVENTS = {"total", "totals", "grand_total", "sum", "utterances"}
SPEECH_TABLES = (("type", "coded_as"), ("transcript_id", "gloss"))  # sheets, and childes-db
NO_HEADER = "found no header row with the columns type, count"


def read_counts(
    path: Path, name_type: Callable[[str], str], fields: Sequence[str] = ()
) -> list[Distribution] | None:
    """One distribution for each group in the file. None where it holds some other table.

    Where events have `fields`, the file may have a column for each, in place of `type`.
    """
    data = read_bytes(path, MAX_TABLE_MB)
    rows = find_table(path, ("type", "count"), data)
    rows = rows or find_table(path, ("type", "estimate", "utterances"), data)
    if rows is None and path.suffix.lower() == ".txt" and b"*" not in data:  # nor is it CHAT
        raise InputError(f"{path}: {NO_HEADER}")
    if rows is None:
        if not fields or any(find_table(path, each, data) is not None for each in SPEECH_TABLES):
            return None
        return _read_events(path, data, name_type, fields)
    placed = [(f"{path}, line {line}", row) for line, row in rows]
    marks = _decimal_marks(path, data, [row for _, row in placed])
    return from_table(path.stem, placed, name_type, path, marks)


def events_in(frame: Any, name_type: Callable[[str], str], fields: Sequence[str]) -> Distribution:
    """From a data frame with a column for each field, whose cells may be lists."""

    def written(cell: Any) -> Any:
        several = isinstance(cell, Iterable) and not isinstance(cell, str)
        return " ".join(map(str, cell)) if several else cell

    frame = frame.reset_index(drop=not any(frame.index.names)).map(written)
    text = frame.to_csv(index=False, float_format=lambda x: unambiguous(float(x)))
    return _read_events(Path("own events"), text.encode(), name_type, fields)[0]


def _read_events(
    path: Path, data: bytes, name_type: Callable[[str], str], fields: Sequence[str]
) -> list[Distribution]:
    """Rows may repeat, and with no column `count`, each is one event."""
    columns, counts = [plain_name(field) for field in fields], defaultdict[str, float](float)
    if (found := find_table(path, columns, data)) is None:
        raise InputError(f"{path}: found no header row with the columns {', '.join(fields)}")
    rows = list(found)
    others = [name for _, row in rows[:1] for name in row if name not in columns]
    count = next((name for name in COUNT_NAMES if name in others), "")
    written = dict.fromkeys(row.get(count, "1") for _, row in rows)
    marks = _decimal_marks(path, data, [{"type": "", "count": each} for each in written])
    for line, row in rows:
        try:
            first, *rest = (row[column] for column in columns)
            if rest and not any(rest) and plain_name(first).rstrip(":") in NOT_EVENTS:
                raise InputError(f"'{first}' seems to sum up other rows; remove its row")
            kind = name_type(BETWEEN.join(row[column] for column in columns))
            counts[kind] += count_in(row.get(count, "1"), marks, "the count")
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    notes = (*remarks(counts, None, path), *unused_columns(set(others) - {count}))
    return [Distribution(path.stem, dict(counts), source=str(path), notes=notes)]


def _decimal_marks(path: Path, data: bytes, rows: list[Row]) -> str:
    """Both, where the file doesn't show which it uses. Then 3.805 is refused, not guessed at."""
    if path.suffix.lower() == ".xlsx":  # its real numbers come in a form that reads only one way
        return ".,"
    cells = [row.get(name, "") for row in rows for name in (*NUMBERS, "estimate")]
    whole = [row.get("count", "") for row in rows if plain_name(row["type"]) == "utterances"]
    # Where decimals have commas, spreadsheets put semicolons or tabs between the cells.
    either = b";" in data or b"\t" in data or any("." in cell for cell in cells)
    return decimal_marks(cells, whole) or (".," if either else ".")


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
