"""Weighs a pronoun's possible antecedents: a log-linear model, fitted by scripts/train-coder."""

import csv
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, partial
from itertools import product
from math import exp, log
from operator import itemgetter
from pathlib import Path

from childsim.corpus.memo import Memo
from childsim.phenomena.anaphoric_one.coder.candidates import ANY_FAMILY, Antecedent
from childsim.phenomena.anaphoric_one.coder.cues import Cues

WEIGHTS = Path(__file__).with_name("weights.csv")
COLUMNS = ("it", "he", "they", "one", "adults", "doubt")
# Among adults the chances are spread thin, and the likeliest antecedent has a property less often
# than people find one. At this chance, the cross-validated total in GUM matches theirs.
_PROPERTY_FROM = 0.35
_CHANCE = itemgetter(1)

# Its own cues, those that lie in where it stands to the pronoun, the strength of the chain that
# leads to it (1 for a noun phrase), and the antecedent.
Option = tuple[Cues, Cues, float, Antecedent]
Chances = Sequence[tuple[Antecedent, float]]


def columns_for(family: str, among_adults: bool) -> tuple[str, ...]:
    return ("he" if family == "she" else family, *["adults"] * among_adults)


class Ranker:
    def __init__(self, weights: dict[str, Mapping[str, float]]) -> None:
        self.weights = weights  # by column, then by cue
        self._odds = {
            key: Memo(partial(self._odds_of, columns_for(*key)))
            for key in product(ANY_FAMILY, (False, True))
        }

    def _odds_of(self, columns: tuple[str, ...], cues: Cues) -> float:
        """What some cues do to an option's chance."""
        return exp(sum([self.weights[column][cue] for column in columns for cue in cues]))

    def chances(self, family: str, among_adults: bool, options: Sequence[Option]) -> Chances:
        """The likeliest first. Mentions of one noun add up, under the first that is listed."""
        odds_of = self._odds[family, among_adults]
        nouns: dict[str | None, list] = {}
        total = 0.0
        for own, placing, chain, antecedent in options:
            odds = chain * odds_of[own] * odds_of[placing]
            noun = antecedent.noun if antecedent.span else None
            if noun in nouns:
                nouns[noun][1] += odds
            else:
                nouns[noun] = [antecedent, odds]
            total += odds
        chances = [(antecedent, odds / total) for antecedent, odds in nouns.values()]
        chances.sort(key=_CHANCE, reverse=True)
        return chances

    def doubt(self, signs: Mapping[str, float]) -> float:
        """The chance that a person would disagree on whether a property was mentioned."""
        weights = self.weights["doubt"]
        return 1 / (1 + exp(-sum([weights[name] * size for name, size in signs.items()])))


def favouring_a_property(chances: Chances) -> Chances:
    """Puts the likeliest antecedent with a modifier first, if such ones are likely enough."""
    modified = [each for each in chances if each[0].modifier]
    if sum(map(_CHANCE, modified)) < _PROPERTY_FROM:
        return chances
    return [modified[0], *[each for each in chances if each is not modified[0]]]


def signs_of_doubt(chances: Chances, among_adults: bool) -> dict[str, float]:
    chosen, chance = chances[0]
    other_type = sum([p for each, p in chances if bool(each.modifier) != bool(chosen.modifier)])
    log_chance = log(other_type + 0.01)
    adults_modifier = bool(chosen.modifier) and among_adults
    return {
        "any row": 1,
        "log chance of the other type": log_chance,
        "the same, with a modifier among adults": log_chance * adults_modifier,
        "chance of another antecedent": 1 - chance,
        "has a modifier": bool(chosen.modifier),
        "has a modifier, among adults": adults_modifier,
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
