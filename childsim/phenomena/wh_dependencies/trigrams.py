"""Pearl & Sprouse's (2013) learner, which counts the trigrams of the paths that it hears."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from childsim import Array, Rule, Setting
from childsim.learning.rule import Numbers, Settings, State
from childsim.phenomena.wh_dependencies import speech
from childsim.phenomena.wh_dependencies.paths import CPS, PHRASES, WhDependency

SMOOTHING = Setting("smoothing", 0.5, "the count at which every possible trigram starts", 1e-9, 1e9)


def count_trigrams(event: WhDependency, counts: Any) -> None:
    for trigram in event.trigrams:
        counts[trigram] += 1


def count_plain_trigrams(event: WhDependency, counts: Any) -> None:
    for trigram in event.plain_trigrams:
        counts[trigram] += 1


def _rule(name: str, meaning: str, update: Callable[..., None], field: str, labels: int) -> Rule:
    """`field` names the event's trigrams that it counts, which are made of so many `labels`."""
    possible = (labels + 1) * labels * (labels + 1)  # the first may be "start", and the last "end"

    def measures(state: State, settings: Settings) -> dict[str, Numbers]:
        """A trigram's probability is its share of the counts. A path's is their product."""
        (counts,), smoothing = state, settings.smoothing
        total = counts.sum(axis=0) + smoothing * possible
        log_probability = np.log10((counts + smoothing) / total)
        return {
            path: sum(log_probability[trigram] for trigram in getattr(item, field))
            for path, item in settings.test_items.items()
        }

    def prepare(settings: Settings) -> tuple[State, State]:
        return (Array(field),), ()

    speaks = partial(speech.path_chances, field=field, labels=labels)
    return Rule(name, meaning, update, (SMOOTHING,), prepare, measures, speaks=speaks)


TRIGRAMS = _rule(
    "trigrams",
    "counting each path's trigrams, whose probabilities multiply (Pearl & Sprouse 2013)",
    count_trigrams,
    "trigrams",
    len(PHRASES),
)
NO_COMPLEMENTIZERS = _rule(
    "no-complementizers",
    "counting trigrams as in Pearl & Sprouse (2013), with one label for every kind of CP",
    count_plain_trigrams,
    "plain_trigrams",
    len(PHRASES) - len(CPS) + 1,
)
