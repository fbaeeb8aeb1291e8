"""An urn for very many outcomes. It deals what `Urn` would, in time that grows with their log.

Each infant's counts are a Fenwick tree: node n holds the count of the outcomes from
n - (n & -n) to n - 1.
"""

from typing import Any

import numpy as np
from numba import types
from numpy import int32, int64, uint32, uint64

from childsim.engine.compiled.jit import kernel
from childsim.engine.compiled.lanes import LANES
from childsim.engine.compiled.urn import NOTHING, Outcomes, bits, later, upper_edges


class LargeUrn:
    def __init__(self, stream: np.ndarray, *, replace: bool) -> None:
        self.infants, self.replace, self.stream = stream.shape[1], replace, stream.copy()

    def fill(self, weights: np.ndarray) -> None:
        """A row for each outcome: whole counts, or with replacement, any weights."""
        edges = np.zeros((weights.shape[1], len(weights) + 1), int32)
        edges[:, 1:] = upper_edges(weights, replace=self.replace).T
        nodes = np.arange(edges.shape[1])
        trees = edges - edges.take(nodes & (nodes - 1), axis=1)
        trees[:, 0] = edges[:, -1]  # node 0 is spare, and holds the urn's size
        shared = self.replace or len(trees) == self.infants
        self.trees = trees if shared else np.repeat(trees, self.infants, axis=0)

    def deal(self, due: np.ndarray) -> Outcomes:
        """Each infant's next `due` outcomes."""
        blocks, lanes, most = -(-self.infants // LANES), min(self.infants, LANES), int(due.max())
        rows = np.full((blocks * lanes, most), NOTHING, int32)
        arrays = (types.int32[:, ::1], types.int64[::1], types.uint32[:, ::1], types.int32[:, ::1])
        kernel(_deal_large, (*arrays, types.boolean))(
            rows, np.zeros(self.infants, int64) + due, self.stream, self.trees, self.replace
        )
        return Outcomes(rows.reshape(blocks, lanes, most).transpose(0, 2, 1), np.full(blocks, most))


def _deal_large(rows: Any, due: Any, stream: Any, trees: Any, replace: bool) -> None:
    nodes, top = trees.shape[1], 1
    while 2 * top < nodes:
        top *= 2
    for infant in range(len(due)):
        tree = trees[min(infant, len(trees) - 1)]
        for event in range(due[infant]):
            random = bits(later(stream[0, infant], event), stream[1, infant])
            pick = int64(random >> uint32(2))
            if not replace:
                pick = int64((uint64(random) * uint64(tree[0])) >> uint64(32))
                tree[0] -= 1
            outcome, width = 0, top
            while width:
                if outcome + width < nodes:
                    count = tree[outcome + width]
                    passed = pick >= count
                    if not replace:
                        tree[outcome + width] = count - (not passed)
                    pick -= count * passed
                    outcome += width * passed
                width >>= 1
            rows[infant, event] = outcome
        stream[0, infant] = later(stream[0, infant], due[infant])
