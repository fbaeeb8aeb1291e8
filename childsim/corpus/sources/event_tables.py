"""Tables with a row for each event: trials in the order heard, or events with their own columns."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from childsim.corpus.distribution import Distribution, HeardRecording, group_name
from childsim.corpus.sources.counts_rows import count_in, marks_in_file, remarks
from childsim.errors import InputError, errors_at, some
from childsim.files import read_bytes
from childsim.learning.event_columns import BETWEEN
from childsim.learning.phenomenon import MAX_TYPES
from childsim.tables import (
    MAX_TABLE_MB,
    find_table,
    number,
    plain_name,
    refuse_too_many_lines,
    unambiguous,
)

COUNT_NAMES = ("count", "counts", "n", "freq", "frequency", "tokens")
AGE_NAMES = ("age", "age_months", "age_(months)", "age_in_months", "months")
NOT_OF_TRIALS = {*COUNT_NAMES, "estimate", "corrected_type", "gloss"}  # columns
NOT_EVENTS = {"total", "totals", "grand_total", "sum", "utterances"}


def read_trials(
    path: Path, name_type: Callable[[str], str], fields: Sequence[str] = ()
) -> Distribution | None:
    """Its columns are type, and if wanted age and utterance. None for any other table.

    Where events have `fields`, it may have a column for each, in place of `type`.
    """
    columns, data = ["type"], read_bytes(path, MAX_TABLE_MB)
    refuse_too_many_lines(path, data)
    if (rows := find_table(path, columns, data)) is None and fields:
        rows = find_table(path, columns := [plain_name(field) for field in fields], data)
    trials: list[tuple[float | None, str, int, str]] = []
    for line, row in rows or ():
        if NOT_OF_TRIALS & row.keys() - set(columns):
            return None
        try:
            dated = next((name for name in AGE_NAMES if name in row), "")
            age = number(row[dated], most=1200) if dated else None
            if trials and age is not None and age < (trials[-1][0] or 0):
                raise ValueError("is below the one before; list the trials in order")
            kind = name_type(BETWEEN.join(row[column] for column in columns))
            trials.append((age, kind, line, row.get("utterance", "")))
        except ValueError as error:
            what = "" if isinstance(error, InputError) else "the age "
            raise InputError(f"{path}, line {line}: {what}{error}") from None
    if not trials:
        return None
    heard = []
    for age, own in groupby(trials, lambda trial: trial[0]):
        _, types, lines, texts = zip(*own, strict=True)
        heard.append(HeardRecording(path.name, "", age, len(types), types, lines, texts))
    first, last = trials[0][0], trials[-1][0]
    return Distribution(
        path.stem,
        dict(Counter(kind for _, kind, _, _ in trials)),
        source=str(path),
        ages=None if first is None or last is None else (first, last),
        heard=tuple(heard),
        notes=_unused_columns(row.keys() - {*columns, dated, "utterance"}),
    )


def read_events(
    path: Path,
    data: bytes,
    name_type: Callable[[str], str],
    fields: Sequence[str],
    by: Sequence[str] = (),
) -> list[Distribution]:
    """It has a column for each field. Rows may repeat, and with no `count`, each is one event.

    The columns in `by`, such as child, split it into groups.
    """

    @lru_cache(2**16)
    def type_of(first: str, *rest: str) -> str:
        if rest and not any(rest) and plain_name(first).rstrip(":") in NOT_EVENTS:
            raise InputError(f"'{first}' seems to sum up other rows; remove its row")
        if sum(map(len, groups.values())) > MAX_TYPES:
            raise InputError(f"the limit is {MAX_TYPES:,} different events")
        return name_type(BETWEEN.join((first, *rest)))

    columns, keys = [plain_name(field) for field in fields], [plain_name(key) for key in by]
    if (rows := find_table(path, columns + keys, data)) is None:
        wanted = ", ".join([*fields, *by])
        raise InputError(f"{path}: found no header row with the columns {wanted}")
    groups: dict[tuple[str, ...], dict[str, float]] = {}
    spelt: dict[tuple[str, str], str] = {}  # Pip and pip are one child
    owners: list[dict[str, float]] = []  # the counts of each row's group
    # The numbers are read last, since only all of them together show the decimal mark.
    kinds: list[str] = []
    cells, first_lines = [], dict[str, int]()
    others, count_column = set[str](), ""
    for line, row in rows:
        if not kinds:
            others = row.keys() - {*columns, *keys}
            count_column = next((name for name in COUNT_NAMES if name in others), "")
        try:
            kinds.append(type_of(*[row[column] for column in columns]))
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        group = tuple([spelt.setdefault((key, row[key].lower()), row[key]) for key in keys])
        if not all(group):
            raise InputError(f"{path}, line {line}: its {keys[group.index('')]} is missing")
        owners.append(groups.setdefault(group, {}))
        owners[-1][kinds[-1]] = 0.0
        cells.append(row.get(count_column, "1"))
        first_lines.setdefault(cells[-1], line)
    marks, numbers = marks_in_file(path, data, first_lines), {}
    for cell, line in first_lines.items():
        with errors_at(f"{path}, line {line}"):
            numbers[cell] = count_in(cell, marks, "the count")
    for counts, kind, cell in zip(owners, kinds, cells, strict=True):
        counts[kind] += numbers[cell]
    found = []
    for group, counts in (groups or {(): {}}).items():
        labels = dict(zip(keys, group, strict=False))
        notes = (*remarks(counts, None, path), *_unused_columns(others - {count_column}))
        name = group_name(labels) or path.stem
        found.append(Distribution(name, counts, source=str(path), notes=notes, labels=labels))
    return found


def events_in(
    frame: Any, name_type: Callable[[str], str], fields: Sequence[str], by: Sequence[str]
) -> list[Distribution]:
    """From a data frame with a column for each field, whose cells may be lists."""

    def written(cell: Any) -> Any:
        several = isinstance(cell, Iterable) and not isinstance(cell, str)
        return " ".join(map(str, cell)) if several else cell

    frame = frame.reset_index(drop=not any(frame.index.names)).map(written)
    text = frame.to_csv(index=False, float_format=lambda x: unambiguous(float(x)))
    return read_events(Path("own events"), text.encode(), name_type, fields, by)


def _unused_columns(names: Collection[str]) -> tuple[str, ...]:
    """One may be a misspelt count or age, or may tell several children's events apart."""
    named = sorted(name for name in names if not name.startswith("column_"))
    return (f"These columns were not used: {some(named)}.",) if named else ()
