"""How a grown infant speaks. This is childsim's: the paper has no generations.

She asks as many questions as the corpus's speakers. She builds each path from her own counts, one
phrase at a time, each chosen given the two before it. She keeps to the paths in PATHS; any other
that the corpus has stays as frequent as it was.
"""

from collections.abc import Mapping
from typing import Any

from childsim import InputError, Rule, Speech
from childsim.learning.rule import Numbers, Settings, State
from childsim.phenomena.wh_dependencies import authors
from childsim.phenomena.wh_dependencies.paths import CPS, PHRASES, dependency

PATHS = {path: dependency(path) for path in (*authors.COUNTS, *authors.RUN)}


def path_chances(state: State, settings: Settings, *, field: str, labels: int) -> list[Numbers]:
    """For a rule that counts the trigrams in this `field`, made of so many `labels`."""
    (counts,), smoothing = state, settings.smoothing
    heard_after: dict[str, Numbers] = {}
    for trigram in counts.labels[0]:
        heard_after[_given(trigram)] = heard_after.get(_given(trigram), 0) + counts[trigram]

    def chance_of(trigram: str) -> Numbers:
        options = (labels + 1) * (labels if _given(trigram) == "start" else 1)
        return (counts[trigram] + smoothing) / (heard_after[_given(trigram)] + smoothing * options)

    chances = []
    for event in PATHS.values():
        # A speaker with one label for every CP picks each complementizer at random.
        guesses = sum(each in CPS for each in event.phrases) if labels < len(PHRASES) else 0
        chance: Numbers = 1 / len(CPS) ** guesses
        for trigram in getattr(event, field):
            chance = chance * chance_of(trigram)
        chances.append(chance)
    return chances


def _given(trigram: str) -> str:
    """What she has already chosen. A path's first two steps are chosen together."""
    return "start" if trigram.startswith("start") else trigram.rpartition(" ")[0]


def grammar(rule: Rule, state: State, settings: Settings, luck: Numbers) -> list[Numbers]:
    """Each path's share of what she says."""
    if rule.speaks:
        chances = rule.speaks(state, settings)
    elif (scores := rule.measures(state, settings)).keys() >= authors.RUN.keys():
        chances = [10 ** scores[path] if path in scores else 0.0 for path in PATHS]
    else:
        raise InputError(f"for generations, rule '{rule.name}' needs score=, in log10 probability")
    total = sum(chances)
    return [chance / total for chance in chances]


def speak(counts: Mapping[str, Numbers], settings: Settings, grammar: Any) -> Speech:
    if grammar is None:
        return Speech(counts)
    total = sum(counts[path] for path in PATHS)
    spoken = {path: total * share for path, share in zip(PATHS, grammar, strict=True)}
    return Speech({**counts, **spoken}, drawn=True)  # rounding would lose every rare path
