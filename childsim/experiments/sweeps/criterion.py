"""What counts as success, and whether the simulated infants are enough to tell."""

import re
from typing import Any, NamedTuple

import numpy as np

from childsim.errors import InputError

ADULT = "p_adult>0.8"
SUCCEEDS, FAILS, UNCLEAR = "succeeds", "fails", "unclear"


class Criterion(NamedTuple):
    """A bound on the population's mean."""

    measure: str
    sign: str
    level: float

    @classmethod
    def read(cls, text: str) -> "Criterion":
        match = re.fullmatch(r"\s*([^<>]*[^<>\s])\s*([<>])\s*(-?(?:\d+\.?\d*|\.\d+))\s*", str(text))
        if not match:
            raise InputError(f"write success as in '{ADULT}' or 'p_n0<0.1', not {text!r}")
        return cls(match[1], match[2], float(match[3]))

    def __str__(self) -> str:
        return f"{self.measure} {self.sign} {self.level:g}"

    def met(self, value: Any) -> Any:
        return value > self.level if self.sign == ">" else value < self.level

    def verdict(self, rows: Any) -> Any:
        """For a summary's row, or for each in a frame: unclear where the interval has the level."""
        ends = np.add(self.met(rows["ci_low"]), self.met(rows["ci_high"]), dtype=int)
        return np.array([FAILS, UNCLEAR, SUCCEEDS], object)[np.asarray(ends)]
