"""A table of trials: a row for each event, in the order in which it is heard."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import groupby
from pathlib import Path

from childsim.corpus.distribution import Distribution, HeardRecording
from childsim.errors import InputError, some
from childsim.learning.event_columns import BETWEEN
from childsim.tables import find_table, number, plain_name

COUNT_NAMES = ("count", "counts", "n", "freq", "frequency", "tokens")
AGE_NAMES = ("age", "age_months", "age_(months)", "age_in_months", "months")
OTHER_TABLES = {*COUNT_NAMES, "estimate", "corrected_type", "gloss"}


def read_trials(
    path: Path, name_type: Callable[[str], str], fields: Sequence[str] = ()
) -> Distribution | None:
    """Its columns are type, and if wanted age and utterance. None for any other table.

    Where events have `fields`, it may have a column for each, in place of `type`.
    """
    columns = ["type"]
    if (rows := find_table(path, columns)) is None and fields:
        rows = find_table(path, columns := [plain_name(field) for field in fields])
    trials: list[tuple[float | None, str, int, str]] = []
    for line, row in rows or ():
        if OTHER_TABLES & row.keys() - set(columns):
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
        notes=unused_columns(row.keys() - {*columns, dated, "utterance"}),
    )


def unused_columns(names: Collection[str]) -> tuple[str, ...]:
    """One may be a misspelt count or age, or may tell several children's events apart."""
    named = sorted(name for name in names if not name.startswith("column_"))
    return (f"These columns were not used: {some(named)}.",) if named else ()
