"""A counts file: a table with the columns type and count."""

from collections.abc import Callable
from pathlib import Path

from childsim.corpus.distribution import Distribution
from childsim.errors import InputError
from childsim.files import read_bytes
from childsim.phenomena.anaphoric_one.types import UNINFORMATIVE, type_named
from childsim.tables import MAX_TABLE_MB, Row, decimal_marks, find_table, number, plain_name

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
_ABOUT_THE_SAMPLE = ("utterances", "bare_per_modified")


def read_counts(path: Path, name_type: Callable[[str], str] = type_named) -> Distribution | None:
    """None where the file holds some other table."""
    data = read_bytes(path, MAX_TABLE_MB)
    rows = find_table(path, ("type", "count"), data)
    if rows is None:
        return None
    placed = [(f"{path}, line {line}", row) for line, row in rows]
    cells = [row.get(name, "") for _, row in placed for name in ("count", "standard_error")]
    whole = [row["count"] for _, row in placed if plain_name(row["type"]) == "utterances"]
    # Where decimals have commas, spreadsheets put semicolons or tabs between the cells.
    usual = ".," if b";" in data or b"\t" in data else "."
    marks = "." if path.suffix.lower() == ".xlsx" else decimal_marks(cells, whole) or usual
    return from_rows(path.stem, placed, name_type, path, marks)


def from_rows(
    name: str,
    rows: list[tuple[str, Row]],
    name_type: Callable[[str], str],
    source: object,
    marks: str,
) -> Distribution:
    """Each row comes with its place, for messages. `marks` are the possible decimal marks."""
    counts: dict[str, float] = {}
    errors: dict[str, float] = {}
    for place, row in rows:
        label = plain_name(row["type"])
        if label.startswith("#") or (label == "total" and _is_sum(row["count"], marks, counts)):
            continue
        try:
            kind = label if label in _ABOUT_THE_SAMPLE else name_type(row["type"])
            if kind in counts:
                raise InputError(f"{kind} is given twice")
            counts[kind] = _number(row["count"], marks, f"the count of {kind}")
            if row.get("standard_error"):
                errors[kind] = _number(row["standard_error"], marks, "the standard error")
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    utterances, ratio = (counts.pop(key, None) for key in _ABOUT_THE_SAMPLE)
    counts.pop(UNINFORMATIVE, None)
    if not any(counts.values()):
        raise InputError(
            f"{source}: holds no informative events, so there is nothing to learn from"
        )
    if utterances is not None and utterances < 1:
        raise InputError(f"{source}: utterances must be at least 1, or left out for a whole input")
    return Distribution(name, counts, utterances, str(source), errors, ratio)


def _number(cell: str, marks: str, what: str) -> float:
    if not cell:
        raise InputError(f"{what} is missing; write 0 if there are none")
    try:
        return number(cell, marks)
    except ValueError as error:
        raise InputError(f"{what} {error}") from None


def _is_sum(cell: str, marks: str, counts: dict[str, float]) -> bool:
    """A spreadsheet's total row. Any other 'total' might mean utterances, so it is refused."""
    try:
        total = _number(cell, marks, "total")
    except InputError:
        return False
    events = sum(count for kind, count in counts.items() if kind not in _ABOUT_THE_SAMPLE)
    return min(abs(total - events), abs(total - sum(counts.values()))) < 0.01
