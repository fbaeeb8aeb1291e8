"""Who fails and why: a population's outcomes, split by each thing drawn for its infants."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from childsim.learning.settings import shown
from childsim.phenomena.anaphoric_one.learners import RULES
from childsim.phenomena.anaphoric_one.rules.pearl_mis import S
from childsim.phenomena.declared.rules import SETTINGS
from childsim.scenario.input_settings import INPUT_SETTINGS
from childsim.views.figures.study import Population, Study

MAX_BINS, MIN_BIN = 10, 20  # a continuous draw is cut into equal groups of infants


@dataclass(eq=False)
class Factor:
    population: Population
    name: str
    words: str
    continuous: bool
    groups: Any  # a row for each: name, at (its mean draw), infants, mean, low and high
    within: float  # sums of squares of the outcome
    total: float

    @property
    def explained(self) -> float:
        """ω²: the share of the variance that lies between the groups, less what chance gives."""
        noise = self.within / (self.groups.infants.sum() - len(self.groups))
        return max(self.total - self.within - (len(self.groups) - 1) * noise, 0) / (
            self.total + noise
        )

    @property
    def chance(self) -> float:
        """The p-value of a one-way analysis of variance."""
        from scipy.special import betainc

        count, spare = len(self.groups), self.groups.infants.sum() - len(self.groups)
        if count < 2 or not spare or not self.total:
            return 1.0
        return float(betainc(spare / 2, (count - 1) / 2, min(self.within / self.total, 1)))


def factors(study: Study, population: Population) -> list[Factor]:
    found = []
    for name in population.draws:
        known = population.infants[[name, population.lead]].dropna()
        if known[name].nunique() > 1:
            words = _words(study, population, name)
            found.append(_factor(population, name, words, known[name], known[population.lead]))
    return found


def middle(grouped: Any) -> pd.DataFrame:
    """The mean and the middle 95% of each group."""
    ends = {"low": grouped.quantile(0.025), "high": grouped.quantile(0.975)}
    return pd.DataFrame({"mean": grouped.mean(), "infants": grouped.count()} | ends)


def _meanings(theories: list[dict[str, Any]]) -> dict[str, str]:
    """Of the input's settings and the built-in rules'. Users' own settings have only a name."""
    by_rule = SETTINGS | {name: rule.settings for name, rule in RULES.items()}
    settings = [each for theory in theories for each in by_rule.get(theory["rule"], ())]
    found = {each.name: each.meaning.split(";")[0] for each in (*INPUT_SETTINGS, *settings)}
    return {name: text.replace("their order", "of the analyses") for name, text in found.items()}


def _words(study: Study, population: Population, name: str) -> str:
    if name in ("family", "drawn_learner"):
        return name.removeprefix("drawn_")
    meaning = _meanings(population.theories).get(name)
    if not meaning and name in population.input:
        if name != S.name or study.declared:
            return f"the number of “{study.type_words(name)}” events"
        meaning = S.meaning
    return f"{name} ({meaning})" if meaning else name


def _factor(population: Population, name: str, words: str, draws: Any, outcomes: Any) -> Factor:
    chosen = any(str(each.get(name)).startswith("choice(") for each in population.settings)
    continuous = draws.dtype == float and not chosen
    if continuous:
        bins = int(np.clip(len(draws) // MIN_BIN, 2, MAX_BINS))
        keys = ((draws.rank(method="min") - 1) * bins // len(draws)).to_numpy()
        parts = draws.groupby(keys)
        about = {"name": parts.agg(lambda x: f"{x.min():.3g} to {x.max():.3g}"), "at": parts.mean()}
        groups = middle(outcomes.groupby(keys)).assign(**about)
    else:
        keys = draws.to_numpy()
        groups = middle(outcomes.groupby(keys))
        groups["name"] = list(map(shown, groups.index.tolist()))
        if draws.dtype != float:  # so that family 2 comes before family 10
            groups = groups.sort_values(
                "name", key=lambda x: x.str.replace(r"\d+", lambda n: n[0].zfill(9), regex=True)
            )
    offsets = outcomes - outcomes.iloc[0]  # so that identical infants have no variance at all
    within = ((offsets - offsets.groupby(keys).transform("mean")) ** 2).sum()
    total = ((offsets - offsets.mean()) ** 2).sum()
    return Factor(population, name, words, continuous, groups, within, total)
