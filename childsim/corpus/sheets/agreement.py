"""How far a person agrees with the coder, or with another person."""

from collections import Counter
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from childsim.corpus.sheets.corrections import Cells, corrected_type, pair_rows
from childsim.corpus.sheets.sheet import REQUIRED, RETIRED, read_sheet
from childsim.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Agreement:
    first: str
    second: str
    pairs: Counter[tuple[str, str]]  # the two types given to each compared row
    left_out: int  # rows that were not checked, or are in only one sheet

    @property
    def rows(self) -> int:
        return self.pairs.total()

    @property
    def types(self) -> list[str]:
        return sorted({name for pair in self.pairs for name in pair})

    @property
    def observed(self) -> float:
        return sum(self.pairs[name, name] for name in self.types) / self.rows

    @property
    def kappa(self) -> float | None:
        """Cohen's. None where both used only one type, which leaves nothing beyond chance."""
        if len(self.types) == 1:
            return None
        first, second = (Counter(side) for side in zip(*self.pairs.elements(), strict=True))
        chance = sum(first[name] * second[name] for name in self.types) / self.rows**2
        return (self.observed - chance) / (1 - chance)

    @property
    def notes(self) -> list[str]:
        if not self.left_out:
            return []
        return [
            f"{self.left_out:,} rows were not compared, being unchecked or in only one sheet. "
            "If a blank corrected_type means that the coder was right, add --blank-agrees."
        ]

    @property
    def confusion(self) -> "pd.DataFrame":
        import pandas as pd

        table = pd.DataFrame.from_dict(self.as_json()["confusion"], orient="index")
        return table.rename_axis(index=self.first, columns=self.second)

    def as_json(self) -> dict[str, Any]:
        names = ("first", "second", "rows", "left_out", "observed", "kappa", "notes")
        confusion = {a: {b: self.pairs[a, b] for b in self.types} for a in self.types}
        return {name: getattr(self, name) for name in names} | {"confusion": confusion}


def agree(
    sheet: str | PathLike[str],
    other: str | PathLike[str] | None = None,
    *,
    blank_agrees: bool = False,
) -> Agreement:
    """Compares a sheet's corrections with the coder's types, or with another sheet's corrections.

    Only checked rows count, unless `blank_agrees` says that a blank accepts the coder's type.
    """
    rows, scheme = _rows(Path(sheet))

    def judged(cells: Cells) -> str:
        return corrected_type(cells, scheme) or (cells["type"] if blank_agrees else "")

    if other is None:
        names, total = ("coder", str(sheet)), len(rows)
        types = [(cells["type"], judged(cells)) for cells in rows]
    else:
        others, other_scheme = _rows(Path(other))
        if other_scheme != scheme:
            raise InputError(f"{other}: its scheme is {other_scheme}, but {sheet}'s is {scheme}")
        pairs = pair_rows(rows, others)
        if not pairs:
            raise InputError(f"{sheet} and {other} have no pronoun in common")
        names, total = (str(sheet), str(other)), len(rows) + len(others) - len(pairs)
        types = [(judged(rows[a]), judged(others[b])) for a, b in pairs.items()]
    checked = Counter(filter(all, types))
    if not checked:
        raise InputError(
            f"{sheet}: no row has a corrected_type{' in both sheets' if other else ''}; "
            "write a type or 'ok' in each row that you check, or add --blank-agrees"
        )
    return Agreement(*names, checked, total - checked.total())


def _rows(path: Path) -> tuple[list[Cells], str]:
    rows = read_sheet(path)
    if rows is None:
        raise InputError(f"{path}: not a coding sheet, which has {', '.join(REQUIRED)} columns")
    scheme = next((row.stamp.scheme for row in rows if row.stamp), "pearl-mis")
    return [row.cells for row in rows if row.cells["type"] != RETIRED], scheme
