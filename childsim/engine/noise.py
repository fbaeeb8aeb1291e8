"""What changes an event on its way: the speaker's own grammar and slips, the infant's lapses."""

from typing import Any, NamedTuple

import numpy as np

from childsim.learning.phenomenon import Phenomenon

ATTENTIVE, MISTAKEN, MISSED = range(3)


class Outcome(NamedTuple):
    chance: Any  # one, or one for each infant
    changes: dict[str, str]  # from each type to the type that it becomes
    lost: bool = False

    @property
    def possible(self) -> bool:
        return bool(self.chance.any() if isinstance(self.chance, np.ndarray) else self.chance)


def speaking(slip_rate: Any, includes: Any = 1.0, salient: Any = 1.0) -> list[Outcome]:
    """A speaker whose *one* includes the mentioned property with the chance `includes`.

    Where it doesn't, the referent has the property by chance, and 'not another one' means that
    there is no ball at all.
    """
    lacking = {"dir_ref_syn_amb": "different_property"}
    plain = {"dir_unamb": "unknown_property"}
    fits = (1 - slip_rate) / salient
    return [
        Outcome(includes * (1 - slip_rate), {}),
        Outcome(includes * slip_rate, lacking),
        Outcome((1 - includes) * fits, plain),
        Outcome((1 - includes) * (1 - fits), plain | lacking),
    ]


def listening(phenomenon: Phenomenon, miss_rate: Any, mistake_rate: Any) -> list[Outcome]:
    """In the order ATTENTIVE, MISTAKEN, MISSED. The classifier says what a mistake leads to."""
    mistakes = {}
    if np.any(mistake_rate):
        for kind, events in phenomenon.examples.items():
            mistakes[kind] = phenomenon.classify(phenomenon.misperceive(events[0]))
    return [
        Outcome((1 - miss_rate) * (1 - mistake_rate), {}),
        Outcome((1 - miss_rate) * mistake_rate, mistakes),
        Outcome(miss_rate, {}, lost=True),
    ]


def expected_after(expected: dict[str, Any], outcomes: list[Outcome]) -> dict[str, Any]:
    """Expected counts by type, once the outcomes have had their effect."""
    after = dict(expected)
    for chance, changes, lost in (each for each in outcomes if each.possible):
        for kind, count in expected.items():
            new = changes.get(kind, kind)
            if lost or new != kind:
                after[kind] = np.maximum(after[kind] - count * chance, 0)
                if not lost:
                    after[new] = after.get(new, 0.0) + count * chance
    return after
