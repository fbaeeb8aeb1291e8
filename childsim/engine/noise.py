"""What changes an event on its way: the speaker's own grammar and slips, the infant's lapses."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from childsim.engine.by_type import ByType
from childsim.engine.compiled.urn import NOTHING, Outcomes, Urn, as_changes
from childsim.learning.phenomenon import Change, Phenomenon

ATTENTIVE, MISTAKEN, MISSED = range(3)


def lapses(phenomenon: Phenomenon, settings: Any) -> list[Change]:
    """In the order ATTENTIVE, MISTAKEN, MISSED. The classifier says what a mistake leads to."""
    missed, mistaken = settings.miss_rate, getattr(settings, "mistake_rate", 0.0)
    mistakes = phenomenon.mistakes if np.any(mistaken) else {}
    return [
        Change((1 - missed) * (1 - mistaken)),
        Change((1 - missed) * mistaken, mistakes),
        Change(missed, lost=True),
    ]


def expected_after(expected: ByType, changes: Sequence[Change]) -> ByType:
    """Expected counts by type, once the changes have had their effect."""
    changes = [each for each in changes if _possible(each) and (each.lost or each.types)]
    numbers, before = expected.numbers, expected.rows
    after = before + np.zeros(max((np.size(each.chance) for each in changes), default=1))
    for chance, types, lost in changes:
        if lost:
            after -= before * chance
            np.maximum(after, 0, out=after)
            continue
        for kind in sorted(types.keys() & numbers.keys(), key=numbers.__getitem__):
            if types[kind] != kind:
                moved = before[numbers[kind]] * chance
                after[numbers[kind]] = np.maximum(after[numbers[kind]] - moved, 0)
                if types[kind] in numbers:
                    after[numbers[types[kind]]] += moved
    return ByType(numbers, after)


def _possible(change: Change) -> bool:
    return bool(change.chance.any() if isinstance(change.chance, np.ndarray) else change.chance)


class Noise:
    """Draws one of the changes for each event, and alters its label to match."""

    def __init__(
        self, changes: Sequence[Change], stream: Callable[[], np.ndarray], labels: list[str]
    ) -> None:
        """Adds to `labels` any type that the changes can lead to."""
        self.possible = [number for number, each in enumerate(changes) if _possible(each)]
        possible = [changes[number] for number in self.possible]
        before = (
            {kind: n for n, kind in enumerate(labels)} if any(c.types for c in possible) else {}
        )
        numbers = dict(before)
        self._swaps: list[dict[int, int]] = [{} for _ in possible]  # of labels, for each cause
        for swaps, change in zip(self._swaps, possible, strict=True):
            for old, new in change.types.items():
                if old in before:
                    labels += [] if new in numbers else [new]
                    swaps[before[old]] = numbers.setdefault(new, len(numbers))
        self._lost, self._labels = [change.lost for change in possible], len(labels)
        # A change may keep an event's type, and still matter to a rule that looks inside it.
        self.matters = any(self._swaps) or any(self._lost)
        if self.matters:
            self.urn = Urn(stream(), replace=True)
            chances = (np.atleast_1d(change.chance) for change in possible)
            self.urn.fill(np.array(np.broadcast_arrays(*chances)))

    def __bool__(self) -> bool:
        return self.matters

    def apply(
        self, dealt: Outcomes, due: np.ndarray, *, keep: bool = False
    ) -> tuple[Outcomes, Outcomes | None]:
        """The changed events, and their causes. Unless `keep`, `dealt` and the causes are lost."""
        if not self:
            return dealt, None
        if dealt.labels.dtype != np.int8:  # too many swaps to try each in turn
            causes = self.urn.deal(due)
            # The causes' rows past a block's length are left over from before.
            drawn = causes.labels[tuple(map(slice, dealt.labels.shape))]
            drawn = np.where(dealt.labels == NOTHING, NOTHING, drawn)
            return Outcomes(self._becomes[drawn, dealt.labels], dealt.lengths), causes
        labels = dealt.labels.copy() if keep else dealt.labels
        kept = self.urn.alter(labels, self._changes, due, keep=keep)
        return Outcomes(labels, dealt.lengths), kept

    @cached_property
    def _changes(self) -> np.ndarray:
        return as_changes(self._swaps, self._lost)

    @cached_property
    def _becomes(self) -> np.ndarray:
        """By cause and label. The last of each is NOTHING."""
        unchanged = np.r_[: self._labels, NOTHING].astype(np.int32)
        table = np.tile(unchanged, (len(self.possible) + 1, 1))
        for row, swaps, lost in zip(table, self._swaps, self._lost, strict=False):
            row[list(swaps)] = list(swaps.values())
            if lost:
                row[:] = NOTHING
        return table
