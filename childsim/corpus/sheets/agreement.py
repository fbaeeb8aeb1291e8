"""How far a person agrees with the coder, or with another person."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from childsim.corpus.coder import Coder
from childsim.corpus.coding.lookup import find_coder
from childsim.corpus.sheets.audit.estimator import pools_of
from childsim.corpus.sheets.columns import SECOND_TYPE, Cells
from childsim.corpus.sheets.corrections import choices_text, coded_rows, persons_type
from childsim.corpus.sheets.pairing import pair_rows
from childsim.corpus.sheets.sheet import Sheet, open_sheet
from childsim.corpus.tally import Coded
from childsim.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Agreement:
    first: str
    second: str
    pairs: Mapping[tuple[str, str], float]  # how many rows were given each two types
    left_out: int = 0  # rows that were not checked, or are in only one sheet
    all_rows: "Agreement | None" = None  # estimated from an audit, which favours doubtful rows

    @property
    def rows(self) -> int:
        return round(sum(self.pairs.values()))

    @property
    def types(self) -> list[str]:
        return sorted({name for pair in self.pairs for name in pair})

    @property
    def observed(self) -> float:
        return sum(n for (a, b), n in self.pairs.items() if a == b) / sum(self.pairs.values())

    @cached_property
    def kappa(self) -> float | None:
        """Cohen's. None where both used only one type, which leaves nothing beyond chance."""
        import numpy as np
        from statsmodels.stats.inter_rater import cohens_kappa

        if len(self.types) == 1:
            return None
        table = [list(row.values()) for row in self._confusion().values()]
        with np.errstate(all="ignore"):  # in its standard errors, which are not used
            return float(cohens_kappa(table, return_results=False))

    @property
    def notes(self) -> list[str]:
        notes = []
        if whole := self.all_rows:
            kappa = "" if whole.kappa is None else f", kappa {whole.kappa:.3f}"
            notes.append(
                "An audit favours doubtful rows. Weighted to stand for all rows, "
                f"{whole.observed:.1%} agree{kappa}."
            )
        if self.left_out:
            notes.append(
                f"{self.left_out:,} rows were not compared, being unchecked or in only one sheet. "
                "If a blank corrected_type means that the coder was right, add --blank-agrees."
            )
        return notes

    @property
    def confusion(self) -> "pd.DataFrame":
        import pandas as pd

        table = pd.DataFrame.from_dict(self._confusion(), orient="index")
        return table.rename_axis(index=self.first, columns=self.second)

    def as_json(self) -> dict[str, Any]:
        names = ("first", "second", "rows", "left_out", "observed", "kappa", "notes")
        return {name: getattr(self, name) for name in names} | {
            "confusion": self._confusion(),
            "all_rows": self.all_rows and self.all_rows.as_json(),
        }

    def _confusion(self) -> dict[str, dict[str, float]]:
        return {a: {b: self.pairs.get((a, b), 0) for b in self.types} for a in self.types}


def agree(
    sheet: str | PathLike[str],
    other: str | PathLike[str] | None = None,
    *,
    blank_agrees: bool = False,
    blind: bool = False,
    coder: Coder | str | None = None,
    phenomenon: Any = None,
    code: Any = None,
) -> Agreement:
    """Compares a sheet's corrections with the coder's types, or with another person's.

    The other person's are the corrections in the sheet `other`. With `blind`, they are the answers
    of a blind review, of `other` or else of `sheet` itself. Only checked rows count, unless
    `blank_agrees` says that a blank accepts the coder's type.
    """
    first = open_sheet(Path(sheet), find_coder(coder, phenomenon=phenomenon, code=code))
    if other is not None or blind:
        second = first if other is None else open_sheet(Path(other), first.coder)
        found = between_people(first, second, blind=blind, blank_agrees=blank_agrees)
    elif blank_agrees:
        types = [(c["type"], persons_type(c, first.coder) or c["type"]) for c in first.cells]
        found = Agreement("coder", str(sheet), Counter(types))
    else:
        found = with_coder(Counter(coded_rows(first.cells, first.coder)), str(sheet))
    if not found.pairs:
        both = f" and a {SECOND_TYPE}" if blind else " in both sheets" if other else ""
        raise InputError(
            f"{sheet}: no row has a corrected_type{both}; "
            "write a type or 'ok' in each row that you check, or add --blank-agrees"
        )
    return found


def with_coder(rows: Mapping[Coded, int], person: str) -> Agreement:
    pools = pools_of(rows).values()
    checked: Counter[tuple[str, str]] = Counter()
    estimated: dict[tuple[str, str], float] = defaultdict(float)
    for pool in pools:
        for name, count in pool.checked.items():
            checked[pool.type, name] += count
            estimated[pool.type, name] += count
        for name, share in pool.shares().items():
            estimated[pool.type, name] += share * pool.unchecked
    left_out = sum(pool.unchecked for pool in pools)
    is_sample = left_out and all(pool.audited for pool in pools if pool.unchecked)
    all_rows = Agreement("coder", person, estimated) if is_sample else None
    return Agreement("coder", person, checked, left_out, all_rows)


def between_people(
    first: Sheet, second: Sheet, *, blind: bool, blank_agrees: bool = False
) -> Agreement:
    def given(cells: Cells, coder: Coder) -> str:
        return persons_type(cells, coder) or (cells["type"] if blank_agrees else "")

    ours, theirs = first.cells, second.cells
    if second.coder.name != first.coder.name:
        raise InputError(f"{second.path}: was coded by {second.coder.name}, unlike {first.path}")
    if not all(first.coder.correction_holds(cells, second.coder.choices) for cells in theirs):
        raise InputError(
            f"{second.path}: was coded with {choices_text(second.coder)}, so its types don't mean "
            f"the same as those of {first.path}, coded with {choices_text(first.coder)}"
        )
    pairs = dict(enumerate(range(len(ours))))
    if second is not first:
        pairs = pair_rows(ours, theirs, first.coder.word_column)
    if not pairs:
        raise InputError(
            f"{first.path} and {second.path} have no {first.coder.word_column} in common"
        )
    # A copy made for a blind review still holds the first person's corrections.
    blind = blind or any(
        theirs[b][SECOND_TYPE] and not ours[a][SECOND_TYPE] for a, b in pairs.items()
    )
    seconds = partial(persons_type, column=SECOND_TYPE) if blind else given
    types = [
        (given(ours[a], first.coder), seconds(theirs[b], second.coder)) for a, b in pairs.items()
    ]
    checked = Counter(pair for pair in types if all(pair))
    left_out = len(ours) + len(theirs) - len(pairs) - checked.total()
    name = f"{second.path} (blind)" if blind else str(second.path)
    return Agreement(str(first.path), name, checked, left_out)
