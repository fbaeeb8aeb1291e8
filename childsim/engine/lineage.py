"""Who grows up to be whose caregiver."""

from typing import Any, Literal

import numpy as np
from pydantic import Field, model_validator

from childsim.engine import streams
from childsim.errors import InputError
from childsim.schema import Strict

MAX_GENERATIONS = 10_000


class Generations(Strict):
    count: int = Field(ge=1, le=MAX_GENERATIONS)
    network: Literal["chain", "community", "graph"] = "chain"
    caregivers: int = Field(2, ge=0, le=100)  # of each infant, in a community
    edges: list[tuple[int, int]] = []  # in a graph: (speaker, listener), numbered from 0
    directed: bool = False
    nodes: int | None = Field(None, ge=1)

    @classmethod
    def from_shorthand(cls, given: Any) -> Any:
        if isinstance(given, dict) and hasattr(given.get("network"), "edges"):
            graph = given["network"]  # from networkx
            number = {node: place for place, node in enumerate(graph)}
            edges = [(number[one], number[other]) for one, other in graph.edges()]
            shape = {"edges": edges, "directed": graph.is_directed(), "nodes": len(number)}
            return given | shape | {"network": "graph"}
        if isinstance(given, dict) and given.get("edges"):
            return {"network": "graph"} | given
        return given if isinstance(given, dict | cls) else {"count": given}

    @model_validator(mode="after")
    def _fits_network(self) -> "Generations":
        if self.edges and self.network != "graph":
            raise ValueError(f"a {self.network} has no edges; leave network out for a graph")
        if self.caregivers != 2 and self.network != "community":
            raise ValueError('caregivers applies only with network = "community"')
        return self

    @property
    def size(self) -> int:
        return self.nodes or 1 + max((max(edge) for edge in self.edges), default=0)


class Lineage:
    def __init__(self, generations: Generations | None, infants: int, seed: int) -> None:
        self.spec, self.infants, self.seed = generations or Generations(count=1), infants, seed
        self.count, self.asked_for = self.spec.count, generations is not None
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
        # Replicates of the population lie one after another, and don't mix.
        infants = np.arange(grammars.shape[1])
        firsts = infants[:: self.infants, None]
        if self.spec.network == "graph":
            listeners, speakers = (
                (firsts + self.listeners).ravel(),
                (firsts + self.speakers).ravel(),
            )
            totals = np.array([np.bincount(listeners, row[speakers]) for row in grammars])
            return np.clip(totals / np.tile(self.degrees, len(firsts)), 0, 1)
        total = np.zeros_like(grammars)
        for pick in range(self.spec.caregivers):
            chance = streams.uniform(self.seed, f"caregiver {pick} {generation}", infants)
            chosen = (chance * self.infants).astype(int).reshape(len(firsts), -1)
            total += grammars[:, (firsts + chosen).ravel()]
        return total / self.spec.caregivers
