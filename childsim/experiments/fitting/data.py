"""Reads observed data: group means with their errors, or a row for each infant or trial."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from childsim import tables
from childsim.errors import InputError, some
from childsim.files import expanded, read_bytes

MAX_DATA_MB, MAX_HEADER_TRIES = 20, 50
# Each column, and the names that people give it.
NAMES = {
    "measure": ("measure",),
    "mean": ("mean", "m", "average"),
    "value": ("value", "score", "response", "observed"),
    "standard_error": ("standard_error", "se", "sem", "std_error", "std.error", "stderr", "s.e."),
    "sd": ("sd", "standard_deviation", "std"),
    "n": ("n", "infants", "participants", "sample_size"),
    "age": ("age", "age_months", "age_(months)", "age_in_months", "months"),
    "infant": ("infant", "participant", "subject", "id")
    + tuple(f"{who}_id" for who in ("infant", "participant", "subject")),
    "trial": ("trial", "item"),
}
NUMBERS = ("mean", "value", "standard_error", "sd", "n", "age")
SUMMARIES = {"total", "sum", "mean", "average", "overall", "sd", "se"}
SHAPES = "it needs the columns measure, mean and standard_error, or measure, infant and value"


class Entry(NamedTuple):
    """One row's numbers, or in a table with a column for each measure, one cell's."""

    place: str
    measure: str
    numbers: dict[str, float]
    texts: dict[str, str]  # its other columns, such as infant, group and child


def read_entries(data: Any, measures: Callable[[], Sequence[str]]) -> tuple[list[Entry], list[str]]:
    """From a file or a frame, with notes. `measures` are looked for only if no column says."""
    if isinstance(data, str | Path):
        path = expanded(data)
        content, unit = read_bytes(path, MAX_DATA_MB), "line"
    elif isinstance(data, pd.DataFrame | list | dict):
        path, unit = Path("data"), "row"
        content = _as_csv(data)
    else:
        raise InputError("data must be the name of a CSV or .xlsx file, or a data frame")
    rows, wide = _rows(path, content, measures)
    columns = _columns(path, rows[0][1])
    _refuse_other_shapes(path, [row for _, row in rows], columns, wide=bool(wide))
    # One infant's error, over its trials, would leave out how infants differ. But with an error
    # beside it, a column called id may only number the groups.
    spreads = [columns[name] for name in ("standard_error", "sd") if name in columns]
    of_infants = "infant" in columns and not (spreads and columns["infant"] == "id")
    unused = spreads if of_infants else []
    if of_infants and "mean" in columns:
        columns["value"] = columns.pop("mean")
    numeric = [columns[name] for name in NUMBERS if name in columns] + list(wide)
    marks = tables.decimal_marks((row[c].lstrip("-−") for _, row in rows for c in numeric), ())
    renamed = {given: name for name, given in columns.items()}
    entries, lacking = [], 0
    for line, row in rows:
        place = f"{path}, {unit} {line - 1 if unit == 'row' else line}"
        cells = {
            renamed.get(k, k): v
            for k, v in row.items()
            if v not in tables.MISSING and k not in unused
        }
        _refuse_summary(place, cells, columns, several=len(rows) > 1)
        for measure, own in _by_measure(cells, wide):
            if not own.keys() & {"mean", "value"}:
                lacking += 1
            elif not measure:
                raise InputError(f"{place}: the measure is missing")
            else:
                entries.append(_entry(place, measure, own, marks or ".,"))
    if not entries:
        raise InputError(f"{path}: has no row with a mean or a value")
    return entries, list(_notes(lacking, unused))


def _notes(lacking: int, unused: list[str]) -> Iterator[str]:
    if unused:
        yield (
            f"Each row is one infant's score, so {' and '.join(unused)} was not used: the "
            "standard error comes from how the infants differ."
        )
    if lacking:
        yield f"Left out of the data, for having no value: {lacking:,}."


def _as_csv(data: Any) -> bytes:
    try:
        frame = pd.DataFrame(data)
    except ValueError as error:
        raise InputError(f"data: not a table: {error}") from None
    frame = frame.reset_index() if any(frame.index.names) else frame
    return frame.to_csv(index=False, float_format=lambda x: tables.unambiguous(float(x))).encode()


def _rows(
    path: Path, content: bytes, measures: Callable[[], Sequence[str]]
) -> tuple[list[tuple[int, tables.Row]], dict[str, str]]:
    """The rows, and any columns that are named after measures."""
    named: dict[str, str] = {}
    if (found := tables.find_table(path, ["measure"], content)) is None:
        named = {tables.plain_name(name): name for name in measures()}
        tries = (tables.find_table(path, [x], content) for x in list(named)[:MAX_HEADER_TRIES])
        if (found := next(filter(None, tries), None)) is None:
            known = some(list(named.values()), 8)
            raise InputError(f"{path}: {SHAPES}; or name a column after a measure: {known}")
    if not (rows := list(found)):
        raise InputError(f"{path}: has no rows under its header")
    return rows, {column: named[column] for column in rows[0][1] if column in named}


def _columns(path: Path, row: tables.Row) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, spellings in NAMES.items():
        present = [each for each in row if each.removesuffix("_2") in spellings]
        if len(present) > 1 and name != "trial":
            raise InputError(
                f"{path}: both {present[0]} and {present[1]} give the {name}; keep one"
            )
        if present:
            found[name] = present[0]
    return found


def _refuse_other_shapes(
    path: Path, rows: list[tables.Row], columns: dict[str, str], *, wide: bool
) -> None:
    if not wide and ("mean" in columns) == ("value" in columns):
        raise InputError(f"{path}: {SHAPES}, but has {some(list(rows[0]))}")
    if len(conditions := {row.get("condition") for row in rows}) > 1:
        raise InputError(
            f"{path}: has {len(conditions)} conditions, but a learner makes one prediction for a "
            "measure; keep the rows that it predicts. If it predicts all, call the column trial "
            "where the same infants met each, and otherwise group"
        )


def _refuse_summary(place: str, cells: tables.Row, columns: dict[str, str], several: bool) -> None:
    """A row that sums up the others would count their infants again."""
    for name in ("infant", "child", "group") if several else ():
        if cells.get(name, "").lower().rstrip(":") in SUMMARIES:
            raise InputError(f"{place}: '{cells[name]}' seems to sum up other rows; remove its row")
    if "infant" in columns and "infant" not in cells and cells.keys() - {"measure"}:
        raise InputError(f"{place}: the {columns['infant']} is missing")


def _by_measure(cells: tables.Row, wide: dict[str, str]) -> Iterator[tuple[str, tables.Row]]:
    rest = {name: cell for name, cell in cells.items() if name not in (*wide, "measure")}
    if not wide:
        yield cells.get("measure", ""), rest
    for column, measure in wide.items():
        yield measure, rest | ({"value": cells[column]} if column in cells else {})


def _entry(place: str, measure: str, cells: tables.Row, marks: str) -> Entry:
    numbers = {}
    for name in (name for name in NUMBERS if name in cells):
        text = cells[name]
        if text.endswith("%"):
            raise InputError(
                f"{place}: {name} is {text}, a percentage; give a share, as in 0.25 for 25%"
            )
        sign, digits = (-1, text[1:]) if text.startswith(("-", "−")) else (1, text)
        try:
            numbers[name] = sign * tables.number(digits, marks)
        except ValueError as error:
            raise InputError(f"{place}: {name} {error}") from None
    if tables.plain_name(measure).startswith("p_"):
        _refuse_no_share(place, measure, numbers)
    return Entry(place, measure, numbers, {k: v for k, v in cells.items() if k not in NUMBERS})


def _refuse_no_share(place: str, measure: str, numbers: dict[str, float]) -> None:
    for name, most in {"mean": 1, "value": 1, "standard_error": 0.5, "sd": 0.71}.items():
        found = numbers.get(name, 0)
        if found > most or (found < 0 and most == 1):
            hint = f"; if that is a percentage, write {found / 100:g}" if 0 < found <= 100 else ""
            raise InputError(
                f"{place}: {name} is {found:g}, but {measure} is a share from 0 to 1{hint}"
            )
