"""What changes an event on its way: the speaker's own grammar and slips, the infant's lapses."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from childsim.engine.compiled import lanes
from childsim.engine.compiled.urn import NOTHING, Outcomes, Urn, relabel
from childsim.learning.phenomenon import Change, Phenomenon

ATTENTIVE, MISTAKEN, MISSED = range(3)


def lapses(phenomenon: Phenomenon, settings: Any) -> list[Change]:
    """In the order ATTENTIVE, MISTAKEN, MISSED. The classifier says what a mistake leads to."""
    missed, mistaken, mistakes = settings.miss_rate, getattr(settings, "mistake_rate", 0.0), {}
    if phenomenon.misperceive and np.any(mistaken):
        for kind, events in phenomenon.examples.items():
            mistakes[kind] = phenomenon.classify(phenomenon.misperceive(events[0]))
    return [
        Change((1 - missed) * (1 - mistaken)),
        Change((1 - missed) * mistaken, mistakes),
        Change(missed, lost=True),
    ]


def expected_after(expected: dict[str, Any], changes: Sequence[Change]) -> dict[str, Any]:
    """Expected counts by type, once the changes have had their effect."""
    after = dict(expected)
    for chance, types, lost in filter(_possible, changes):
        for kind in expected if lost else filter(types.__contains__, expected):
            if lost or types[kind] != kind:
                after[kind] = np.maximum(after[kind] - expected[kind] * chance, 0)
                if not lost:
                    after[types[kind]] = after.get(types[kind], 0.0) + expected[kind] * chance
    return after


def _possible(change: Change) -> bool:
    return bool(change.chance.any() if isinstance(change.chance, np.ndarray) else change.chance)


class Noise:
    """Draws one of the changes for each event, and alters its label to match."""

    def __init__(
        self, changes: Sequence[Change], stream: Callable[[], np.ndarray], labels: list[str]
    ) -> None:
        """Adds to `labels` any type that the changes can lead to."""
        self.possible = [number for number, each in enumerate(changes) if _possible(each)]
        swaps, before = [], list(labels)
        for cause, number in enumerate(self.possible):
            if changes[number].lost:
                swaps.append((cause, NOTHING, NOTHING))
            for old, new in changes[number].types.items():
                if old in before and new != old:
                    labels += [] if new in labels else [new]
                    swaps.append((cause, labels.index(old), labels.index(new)))
        self.swaps, self.changed = np.array(swaps, np.uint8), np.empty(0, np.uint8)
        if swaps:
            self.urn = Urn(stream(), replace=True)
            chances = (np.atleast_1d(changes[number].chance) for number in self.possible)
            self.urn.fill(np.array(np.broadcast_arrays(*chances)))

    def __bool__(self) -> bool:
        return bool(len(self.swaps))

    def apply(self, dealt: Outcomes, due: np.ndarray) -> tuple[Outcomes, Outcomes | None]:
        if not self:
            return dealt, None
        causes = self.urn.deal(due)
        if self.changed.shape != causes.labels.shape:
            self.changed = lanes.table(causes.labels.shape[1], self.urn.infants, np.uint8)
        return relabel(dealt, causes, self.swaps, self.changed), causes
