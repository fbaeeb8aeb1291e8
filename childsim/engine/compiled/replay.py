"""Deals events in their real order: each infant hears one whole recording after another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import types
from numpy import int8, int32, int64, uint64

from childsim.engine.compiled.jit import kernel
from childsim.engine.compiled.lanes import LANES
from childsim.engine.compiled.urn import NOTHING, Outcomes, bits, later


class Replay:
    """Stands in for an urn. After a deal, `places` has each event's place among the period's."""

    def __init__(self, stream: np.ndarray, *, large: bool) -> None:
        self.infants, self.large, self.stream = stream.shape[1], large, stream.copy()

    def fill(self, recordings: Sequence[Sequence[int]]) -> None:
        """Each recording is its events' labels."""
        labels = [label for recording in recordings for label in recording]
        self.labels = np.array([*labels, NOTHING], int32 if self.large else int8)
        self.starts = np.unique(np.cumsum([0, *map(len, recordings)])).astype(int64)
        self.heard = np.zeros((self.infants, 2), int64)  # the next place, and its recording's end

    def deal(self, due: np.ndarray) -> Outcomes:
        blocks, most = -(-self.infants // LANES), int(due.max())
        lanes = min(self.infants, LANES) if self.large else LANES
        self.places = np.full((blocks * lanes, most), -1, int32)
        numbers = (types.int64[::1], types.int64[::1], types.int64[:, ::1])
        kernel(_replay, (types.int32[:, ::1], types.uint32[:, ::1], *numbers))(
            self.places, self.stream, np.zeros(self.infants, int64) + due, self.starts, self.heard
        )
        labels = self.labels[self.places].reshape(blocks, lanes, most).transpose(0, 2, 1)
        return Outcomes(labels if self.large else labels.copy(), np.full(blocks, most))


def _replay(places: Any, stream: Any, due: Any, starts: Any, heard: Any) -> None:
    for infant in range(len(due)):
        place, end = heard[infant, 0], heard[infant, 1]
        for event in range(due[infant]):
            if place == end:
                random = uint64(bits(stream[0, infant], stream[1, infant]))
                recording = int64((random * uint64(len(starts) - 1)) >> uint64(32))
                place, end = starts[recording], starts[recording + 1]
                stream[0, infant] = later(stream[0, infant], 1)
            places[infant, event] = place
            place += 1
        heard[infant, 0], heard[infant, 1] = place, end
