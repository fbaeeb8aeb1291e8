"""Whether two tables hold the same numbers: to the bit, or as a spreadsheet saves them again."""

from collections.abc import Collection, Iterable
from decimal import Decimal
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

import pandas as pd

from childsim.errors import InputError
from childsim.experiments.cells.pieces import Rows, in_even_pieces
from childsim.tables import MISSING, as_text, find_table, plain_name

# A spreadsheet keeps six digits or more, but only three where it shows an exponent (1.23E-05).
ROUNDING, ROUNDING_WITH_EXPONENT = 1e-5, 5e-3


def differing(stored: Rows, fresh: Rows, *, but: Collection[str] = ()) -> str:
    """The first place that differs, in any column `but` these."""
    passed = 0
    for old, new in zip_longest(in_even_pieces(stored), in_even_pieces(fresh)):
        if old is None or new is None or len(old) != len(new):
            return "the number of rows"
        for name in dict.fromkeys([*old.column_names, *new.column_names]):
            if name not in old.column_names or name not in new.column_names:
                return f"the column {name}"
            one, other = old[name].to_pandas(), new[name].to_pandas()
            same = (one == other) | (one.isna() & other.isna())
            if name not in but and not same.all():
                return f"{name} in row {passed + same.argmin() + 1:,}"
        passed += len(old)
    return ""


def differing_in_copy(path: Path, stored: Rows) -> str:
    """The first place where a CSV file is not the table. Columns that a user added don't count."""
    rows = (row for piece in in_even_pieces(stored) for row in piece.to_pylist())
    first: dict[str, Any] = next(rows, {})
    if not first:
        return "the number of rows" if len(path.read_bytes().strip().splitlines()) > 1 else ""
    headers = {name: plain_name(as_text(name)) for name in first}
    try:
        lines: Iterable[Any] | None = find_table(path, list(headers.values()))
        if lines is None:
            return "its columns"
        for line, row in zip_longest(lines, chain([first], rows)):
            if line is None or row is None:
                return "the number of rows"
            for name, value in row.items():
                if not _shows(line[1][headers[name]], value):
                    return f"{name} on line {line[0]:,}"
    except InputError as error:
        return f"it cannot be checked: {error}"
    return ""


def _shows(cell: str, value: Any) -> bool:
    if cell == str(value):
        return True
    if pd.isna(value) or value == "":
        return cell in MISSING
    if cell.removeprefix("'").lower() == str(value).strip().lower():
        return True
    try:
        typed, exact = Decimal(cell.replace(",", ".")), Decimal(str(value))
        last_digit = Decimal(1).scaleb(int(typed.as_tuple().exponent))
        rounding = ROUNDING_WITH_EXPONENT if "e" in cell.lower() else ROUNDING
        error, size = float(abs(typed - exact)), abs(float(exact))
    except (ArithmeticError, ValueError):
        return False
    # Past 15 digits, a program that reads and writes a number may change the last ones.
    return error <= 1e-14 * size or error <= min(float(last_digit), rounding * size)
