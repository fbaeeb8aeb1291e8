"""Weighs a pronoun's possible antecedents: a log-linear model, fitted by scripts/train-coder."""

import csv
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from math import exp, log
from pathlib import Path
from typing import NamedTuple

from childsim.phenomena.anaphoric_one.coder.candidates import Antecedent
from childsim.phenomena.anaphoric_one.coder.cues import Cues

WEIGHTS = Path(__file__).with_name("weights.csv")
COLUMNS = ("it", "he", "they", "one", "adults", "doubt")

# Its cues, the strength of the chain that leads to it (1 for a noun phrase), and the antecedent.
Option = tuple[Cues, float, Antecedent]
Chances = list[tuple[Antecedent, float]]


class Ranker(NamedTuple):
    weights: Mapping[str, Mapping[str, float]]  # by column, then by cue

    def chances(self, family: str, among_adults: bool, options: Sequence[Option]) -> Chances:
        """The likeliest first. Mentions of one noun add up, under the first that is listed."""
        if len(options) == 1:
            return [(options[0][2], 1.0)]
        weight = self.weights["he" if family == "she" else family].__getitem__
        adjustment = self.weights["adults"].__getitem__
        mentions: dict[str | None, Antecedent] = {}
        scores: dict[str | None, float] = defaultdict(float)
        for cues, chain, antecedent in options:
            noun = antecedent.noun if antecedent.span else None
            mentions.setdefault(noun, antecedent)
            score = sum(map(weight, cues)) + (among_adults and sum(map(adjustment, cues)))
            scores[noun] += chain * exp(score)
        total = sum(scores.values())
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        return [(mentions[noun], scores[noun] / total) for noun in ranked]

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
