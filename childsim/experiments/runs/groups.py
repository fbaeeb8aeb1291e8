"""Who differs: a population's outcomes, grouped by each thing that was drawn for its infants."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from childsim.learning.settings import shown

MAX_BINS, MIN_BIN = 10, 20  # a continuous draw is cut into equal groups of infants


@dataclass(eq=False)
class Grouping:
    draw: str
    measure: str
    continuous: bool
    infants: pd.DataFrame  # those who have both the draw and the measure

    @property
    def keys(self) -> Any:
        """Each infant's group."""
        draws = self.infants[self.draw]
        if not self.continuous:
            return draws.to_numpy()
        bins = int(np.clip(len(draws) // MIN_BIN, 2, MAX_BINS))
        return ((draws.rank(method="min") - 1) * bins // len(draws)).to_numpy()

    @property
    def groups(self) -> Any:
        """A row for each: name, infants, mean, low and high, and if continuous `at`, its draw."""
        groups = middle(self.infants[self.measure].groupby(self.keys))
        draws = self.infants[self.draw].groupby(self.keys)
        if self.continuous:
            names = draws.agg(lambda x: f"{x.min():.3g} to {x.max():.3g}")
            return groups.assign(name=names, at=draws.mean())
        groups["name"] = list(map(shown, groups.index.tolist()))
        if groups.index.dtype == float:
            return groups
        return groups.sort_values(  # so that family 2 comes before family 10
            "name", key=lambda x: x.str.replace(r"\d+", lambda n: n[0].zfill(9), regex=True)
        )

    @property
    def p_value(self) -> float:
        """Of a one-way analysis of variance."""
        from scipy.stats import f_oneway  # slow to import

        outcomes = self.infants[self.measure]
        samples = [each for _, each in outcomes.groupby(self.keys)]
        if not 1 < len(samples) < len(outcomes) or np.ptp(outcomes) <= 1e-12 * outcomes.abs().max():
            return 1.0
        return float(f_oneway(*samples).pvalue)

    def within(self, other: "Grouping") -> dict[str, "Grouping"]:
        """The same, inside each group of another draw, which may hide this one's effect."""
        names = pd.Series(other.keys, other.infants.index).map(other.groups.name)
        return {
            str(name): replace(self, infants=infants)
            for name, infants in self.infants.groupby(names)
        }


def groupings(
    infants: pd.DataFrame, measure: str, settings: Sequence[Mapping[str, Any]]
) -> list[Grouping]:
    columns, found = list(infants), []
    for name in columns[columns.index("infant") + 1 : columns.index("heard")]:
        known = infants.dropna(subset=[name, measure])
        chosen = any(str(each.get(name)).startswith("choice(") for each in settings)
        if known[name].nunique() > 1:
            found.append(Grouping(name, measure, known[name].dtype == float and not chosen, known))
    return found


def middle(grouped: Any) -> pd.DataFrame:
    """The mean and the middle 95% of each group."""
    ends = {"low": grouped.quantile(0.025), "high": grouped.quantile(0.975)}
    return pd.DataFrame({"mean": grouped.mean(), "infants": grouped.count()} | ends)
