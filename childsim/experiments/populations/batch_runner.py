"""Takes populations through their generations, in batches, on any number of threads."""

import threading
from collections import defaultdict
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from childsim.engine.cohort import batch_size
from childsim.engine.plan import Plan
from childsim.experiments.populations.batch import Batch, Part, run_batch
from childsim.experiments.populations.pools import in_threads
from childsim.results.criterion import Criterion
from childsim.scenario.corpora import Progress

PLANS_AT_ONCE = 10  # that share one dealing of events


class FinishedPart(NamedTuple):
    generation: int
    number: int  # of its plan
    part: Part


@dataclass
class BatchRunner:
    workers: int
    success: Criterion | None  # for ages of acquisition
    ages: Sequence[float]  # at which infants are tracked, if not the usual ones
    progress: Progress | None
    total: int  # infants, over all that it will run
    grammars: list[np.ndarray] = field(default_factory=list)  # of the latest caregivers, by plan

    def __post_init__(self) -> None:
        self._done, self._lock = 0.0, threading.Lock()

    def run(
        self, plans: Sequence[Plan], engine: str, tracked: int
    ) -> Generator[FinishedPart, None, None]:
        """Generation by generation, each plan's batches in order. Only the last is tracked."""
        lineage, self.grammars = plans[0].lineage, []
        for generation in range(1, lineage.count + 1):
            last = generation == lineage.count
            template = Batch(plans, np.arange(0), engine, generation=generation)
            if last:
                template = replace(template, tracked=tracked, success=self.success, ages=self.ages)
            learnt: list[list[np.ndarray]] = [[] for _ in plans]
            with closing(self._in_batches(template)) as batches:
                for finished in chain.from_iterable(batches):
                    if finished.part.grammars is not None:
                        learnt[finished.number].append(finished.part.grammars)
                    yield finished
            if not last:
                self.grammars = [lineage.inherited(np.hstack(x), generation + 1) for x in learnt]

    def _in_batches(self, template: Batch) -> Generator[list[FinishedPart], None, None]:
        plans, grammars, stopped = template.plans, self.grammars, threading.Event()

        def work(task: tuple[list[int], range]) -> list[FinishedPart]:
            numbers, infants = task

            def report(share: float) -> None:
                if stopped.is_set():  # another thread has failed
                    raise InterruptedError
                self._count(share * len(infants) * len(numbers))

            batch = replace(
                template,
                plans=[plans[number] for number in numbers],
                infants=np.arange(infants.start, infants.stop),
                grammars=[grammars[number] for number in numbers] if grammars else None,
            )
            parts = zip(numbers, run_batch(batch, report), strict=True)
            return [FinishedPart(batch.generation, number, part) for number, part in parts]

        # After the first generation, each learner's caregivers speak in their own way.
        groups = [[number] for number in range(len(plans))] if grammars else sharing_events(plans)
        infants, tasks = range(plans[0].infants), []
        for group in groups:
            size = batch_size(plans[group[0]])
            tasks += [(group, infants[first : first + size]) for first in infants[::size]]
        return in_threads(work, tasks, self.workers, stopped.set)

    def _count(self, infants: float) -> None:
        with self._lock:
            self._done += infants
            if self.progress:
                self.progress(min(self._done / self.total, 1))


def sharing_events(plans: Sequence[Plan]) -> list[list[int]]:
    """Groups the plans that hear the same events."""
    groups: list[list[int]] = []
    by_corpus: dict[tuple[str, int], list[list[int]]] = defaultdict(list)
    for number, plan in enumerate(plans):
        alike = by_corpus[plan.variant_of or plan.corpus, batch_size(plan)]
        for group in alike:
            if len(group) < PLANS_AT_ONCE and plans[group[0]].environment == plan.environment:
                group.append(number)
                break
        else:
            groups.append([number])
            alike.append(groups[-1])
    return groups
