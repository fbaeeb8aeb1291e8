"""Weighs a pronoun's possible antecedents: a log-linear model, fitted by scripts/train-coder."""

import csv
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from math import exp, log
from operator import itemgetter
from pathlib import Path

from childsim.phenomena.anaphoric_one.coder.candidates import Antecedent
from childsim.phenomena.anaphoric_one.coder.cues import Cues

WEIGHTS = Path(__file__).with_name("weights.csv")
COLUMNS = ("it", "he", "they", "one", "adults", "doubt")

# Its cues, the strength of the chain that leads to it (1 for a noun phrase), and the antecedent.
Option = tuple[Cues, float, Antecedent]
Chances = list[tuple[Antecedent, float]]


class Ranker:
    def __init__(self, weights: dict[str, Mapping[str, float]]) -> None:
        self.weights = weights  # by column, then by cue
        self._odds = lru_cache(maxsize=1 << 15)(self._work_out_odds)

    def chances(self, family: str, among_adults: bool, options: Sequence[Option]) -> Chances:
        """The likeliest first. Mentions of one noun add up, under the first that is listed."""
        nouns: dict[str | None, list] = {}
        total = 0.0
        for cues, chain, antecedent in options:
            odds = chain * self._odds(cues, family, among_adults)
            noun = antecedent.noun if antecedent.span else None
            nouns.setdefault(noun, [antecedent, 0.0])[1] += odds
            total += odds
        chances = [(antecedent, odds / total) for antecedent, odds in nouns.values()]
        chances.sort(key=itemgetter(1), reverse=True)
        return chances

    def _work_out_odds(self, cues: Cues, family: str, among_adults: bool) -> float:
        columns = ["he" if family == "she" else family] + ["adults"] * among_adults
        return exp(sum(self.weights[column][cue] for column in columns for cue in cues))

    def doubt(self, signs: Mapping[str, float]) -> float:
        """The chance that a person would disagree on whether a property was mentioned."""
        weights = self.weights["doubt"]
        return 1 / (1 + exp(-sum([weights[name] * size for name, size in signs.items()])))


def signs_of_doubt(chances: Chances) -> dict[str, float]:
    chosen, chance = chances[0]
    other_type = sum([p for each, p in chances if bool(each.modifier) != bool(chosen.modifier)])
    return {
        "any row": 1,
        "log chance of the other type": log(other_type + 0.01),
        "chance of another antecedent": 1 - chance,
        "has a modifier": bool(chosen.modifier),
        "has a post-modifier": chosen.has_post_modifier,
    }


@cache
def trained() -> Ranker:
    rows = list(csv.DictReader(WEIGHTS.read_text(encoding="utf-8").splitlines()))
    return Ranker(
        {
            column: defaultdict(float, {row["cue"]: float(row[column] or 0) for row in rows})
            for column in COLUMNS
        }
    )
