"""What counts as success. Every verdict rests on the 95% interval, ci_low to ci_high."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from childsim.errors import InputError

SUCCEEDS, FAILS, UNCLEAR = "succeeds", "fails", "unclear"
_CONDITION = r"\s*([^<>]*[^<>\s])\s*([<>])\s*(-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?)"
_AND = r"(?:\s*(?:[,;]|&&?|\band\b)(?=\s*[^\d\s])|\s*$)"


class Condition(NamedTuple):
    """A bound on a population's mean."""

    measure: str
    sign: str
    level: float

    def __str__(self) -> str:
        return f"{self.measure} {self.sign} {self.level:.15g}"

    def met(self, value: Any) -> Any:
        return value > self.level if self.sign == ">" else value < self.level

    def ruled_out(self, row: Any) -> Any:
        """False where the interval is unknown, as `met` is."""
        return row["ci_high"] <= self.level if self.sign == ">" else row["ci_low"] >= self.level


class Criterion(NamedTuple):
    """Conditions that must all hold. Figures show the first one's measure."""

    conditions: tuple[Condition, ...]

    @classmethod
    def read(cls, given: str | Sequence[str]) -> "Criterion":
        text = " and ".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
        found = re.findall(_CONDITION + _AND, text)
        if not re.fullmatch(f"(?:{_CONDITION}{_AND})+", text):
            raise InputError(
                f"write success as in 'MEASURE>0.8' or 'MEASURE>0.8 and OTHER<0.1', not {text!r}"
            )
        conditions = [Condition(name, sign, float(level)) for name, sign, level in found]
        for low in (each for each in conditions if each.sign == ">"):
            for high in (each for each in conditions if each[:2] == (low.measure, "<")):
                if low.level >= high.level:
                    raise InputError(f"success: nothing can have both {low} and {high}")
        return cls(tuple(dict.fromkeys(conditions)))

    def __str__(self) -> str:
        return " and ".join(map(str, self.conditions))

    @property
    def first(self) -> Condition:
        return self.conditions[0]

    @property
    def measures(self) -> list[str]:
        return list(dict.fromkeys(each.measure for each in self.conditions))

    def met(self, rows: Mapping[str, Any], column: str = "mean") -> Any:
        """`rows` has each measure's row of a summary, or a frame of such rows."""
        return np.all([each.met(rows[each.measure][column]) for each in self.conditions], axis=0)

    def verdict(self, rows: Mapping[str, Any]) -> Any:
        """One condition that surely fails is enough to fail. To succeed, all must surely hold."""
        fails = np.any([each.ruled_out(rows[each.measure]) for each in self.conditions], axis=0)
        succeeds = self.met(rows, "ci_low") & self.met(rows, "ci_high")
        return np.array([FAILS, UNCLEAR, SUCCEEDS], object)[1 + succeeds.astype(int) - fails]

    def judged(self, summary: pd.DataFrame, cell: list[str]) -> pd.DataFrame:
        """The first measure's rows, each with the `verdict` on its `cell`."""
        shown = summary[summary.measure == self.first.measure].reset_index(drop=True)
        rows = {
            name: shown[cell].merge(summary[summary.measure == name], "left", cell)
            for name in self.measures
        }
        return shown.assign(verdict=self.verdict(rows))
