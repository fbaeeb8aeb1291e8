"""Who grows up to be whose caregiver."""

import numpy as np

from childsim.engine import streams
from childsim.errors import InputError
from childsim.scenario.scenario import Generations


class Lineage:
    def __init__(self, generations: Generations | None, infants: int, seed: int) -> None:
        self.spec, self.infants, self.seed = generations or Generations(count=1), infants, seed
        self.count, self.declared = self.spec.count, generations is not None
        self.branches = self.count > 1 and self.spec.network != "chain"
        if self.spec.network == "community" and not self.spec.caregivers:
            raise InputError("generations: with caregivers = 0 an infant would have no caregiver")
        if self.spec.network == "graph":
            edges = np.array(self.spec.edges, np.int64).reshape(-1, 2)
            if self.spec.size != infants or (edges < 0).any() or (edges >= infants).any():
                raise InputError(
                    f"generations: the graph must have one node for each of the {infants:,} "
                    "infants, numbered from 0; leave infants out to use the graph's size"
                )
            both_ways = edges if self.spec.directed else np.vstack([edges, edges[:, ::-1]])
            self.speakers, self.listeners = np.unique(both_ways, axis=0).T
            self.degrees = np.bincount(self.listeners, minlength=infants)
            if not self.degrees.all():
                raise InputError(
                    f"generations: infant {self.degrees.argmin()} has no caregiver, "
                    "since no edge leads to that node"
                )

    def inherited(self, grammars: np.ndarray, generation: int) -> np.ndarray:
        """For each infant of this generation, the mean grammar of its caregivers from the last."""
        if self.spec.network == "chain":
            return grammars
        if self.spec.network == "graph":
            totals = [np.bincount(self.listeners, row[self.speakers]) for row in grammars]
            return np.clip(np.array(totals) / self.degrees, 0, 1)
        infants, picks = np.arange(self.infants), range(self.spec.caregivers)
        total = np.zeros_like(grammars)
        for pick in picks:
            chance = streams.uniform(self.seed, f"caregiver {pick} {generation}", infants)
            total += grammars[:, (chance * self.infants).astype(int)]
        return total / len(picks)
