"""The sampler: each infant has an urn of outcomes, dealt with or without replacement.

The kernels count lanes with `while`, since numba's `range` knocks vector loops out of alignment.
"""

import numpy as np
from numba import types
from numpy import int32, uint8, uint32, uint64

from childsim.simulation import lanes, streams
from childsim.simulation.jit import inline, kernel
from childsim.simulation.lanes import LANES

NOTHING = 255  # no event for this infant
# Where each row of a block's table starts. Each outcome but the last has a row of upper edges.
PLACE, KEY, SIZE, DUE, PICK, EDGES = (row * LANES for row in range(6))
ENDLESS = 2**30  # the size of an urn that is drawn from with replacement

BYTES = types.uint8[:, :, ::1]
bits, later = inline(streams.bits), inline(streams.later)


class Urn:
    def __init__(self, stream: np.ndarray, outcomes: int, *, replace: bool) -> None:
        self.infants, self.replace = stream.shape[1], replace
        self.table = lanes.table(EDGES // LANES + outcomes - 1, self.infants, int32)
        lanes.put(self.table, PLACE // LANES, stream[0].view(int32))
        lanes.put(self.table, KEY // LANES, stream[1].view(int32))

    def fill(self, weights: np.ndarray) -> None:
        """A row for each outcome: whole counts, or with replacement, any weights."""
        edges = np.cumsum(weights, axis=0)
        if self.replace:
            edges = np.rint(edges / np.where(edges[-1] > 0, edges[-1], 1) * ENDLESS)
        lanes.put(self.table, SIZE // LANES, edges[-1])
        for row, edge in enumerate(edges[:-1], start=EDGES // LANES):
            lanes.put(self.table, row, edge)

    def deal(self, due: np.ndarray) -> np.ndarray:
        """Each infant's next `due` outcomes, shaped (blocks, events, lanes)."""
        lanes.put(self.table, DUE // LANES, due)
        dealt = lanes.table(int(due.max()), self.infants, uint8)
        signature = (types.int32[:, ::1], types.boolean, BYTES)
        kernel(_deal, signature)(self.table.reshape(len(dealt), -1), self.replace, dealt)
        return dealt


def _deal(tables: np.ndarray, replace: bool, dealt: np.ndarray) -> None:
    last = (tables.shape[1] - EDGES) // LANES
    for block in range(len(tables)):
        urn = tables[block]
        fewest = dealt.shape[1]
        for i in range(LANES):
            fewest = min(fewest, urn[DUE + i])
        for event in range(dealt.shape[1]):
            outcomes, taken = dealt[block, event], 0 if replace else event
            i = 0
            while i < LANES:
                random = bits(later(uint32(urn[PLACE + i]), event), uint32(urn[KEY + i]))
                urn[PICK + i] = (uint64(random) * uint64(uint32(urn[SIZE + i] - taken))) >> uint64(
                    32
                )
                i += 1
            i = 0
            while i < LANES:
                outcomes[i] = last
                i += 1
            i = LANES if event < fewest else 0
            while i < LANES:
                idle = event >= urn[DUE + i]
                urn[PICK + i] = int32(ENDLESS) if idle else urn[PICK + i]
                outcomes[i] = uint8(NOTHING) if idle else uint8(last)
                i += 1
            for outcome in range(last):
                edges = urn[EDGES + outcome * LANES :]
                i = 0
                while i < LANES and replace:
                    outcomes[i] -= urn[PICK + i] < edges[i]
                    i += 1
                while i < LANES:
                    below = urn[PICK + i] < edges[i]
                    edges[i] -= below
                    outcomes[i] -= below
                    i += 1
        for i in range(LANES):
            urn[PLACE + i] = later(uint32(urn[PLACE + i]), urn[DUE + i])
            urn[SIZE + i] -= 0 if replace else urn[DUE + i]


def relabelled(dealt: np.ndarray, causes: np.ndarray, changes: np.ndarray) -> np.ndarray:
    """A copy in which each change (cause, from, to) is made wherever that cause was dealt."""
    changed = lanes.table(dealt.shape[1], len(dealt) * LANES, uint8)
    kernel(_relabel, (BYTES, BYTES, types.uint8[:, ::1], BYTES))(dealt, causes, changes, changed)
    return changed


def _relabel(dealt: np.ndarray, causes: np.ndarray, changes: np.ndarray, out: np.ndarray) -> None:
    for block in range(len(dealt)):
        for event in range(dealt.shape[1]):
            old, causing, new = dealt[block, event], causes[block, event], out[block, event]
            i = 0
            while i < LANES:
                new[i] = old[i]
                i += 1
            for change in range(len(changes)):
                cause, before = changes[change, 0], changes[change, 1]
                flip = uint8(before ^ changes[change, 2])
                i = 0
                while i < LANES:
                    new[i] ^= flip * ((causing[i] == cause) & (old[i] == before))
                    i += 1


def add_to_tally(dealt: np.ndarray, tally: np.ndarray) -> None:
    """Counts each infant's outcomes into a table with a row for each."""
    recent = lanes.table(1, LANES, uint8)[0, 0]
    kernel(_tally, (BYTES, types.int32[:, :, ::1], types.uint8[::1]))(dealt, tally, recent)


def _tally(dealt: np.ndarray, tally: np.ndarray, recent: np.ndarray) -> None:
    # Counting in bytes is four times as quick, and 32 events stay in the nearest cache.
    for block in range(len(dealt)):
        for first in range(0, dealt.shape[1], 32):
            for outcome in range(tally.shape[1]):
                recent[:] = 0
                for event in range(first, min(first + 32, dealt.shape[1])):
                    outcomes = dealt[block, event]
                    i = 0
                    while i < LANES:
                        recent[i] += outcomes[i] == uint8(outcome)
                        i += 1
                counts = tally[block, outcome]
                for i in range(LANES):
                    counts[i] += recent[i]
