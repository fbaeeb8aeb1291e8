"""Where tasks run: on this machine's threads, or on a Dask cluster. Results come back in order."""

import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Protocol

from childsim.experiments.pools import in_threads, threads_for
from childsim.experiments.population import BATCH, Outcome, simulate
from childsim.scenario.plan import Planner

Simulate = Callable[..., list[Outcome]]  # population.simulate, with the engine and threads chosen
Work = Callable[[Any, Simulate], Any]  # from a task to its result


class Pool(Protocol):
    cores: int

    def map(self, work: Work, tasks: Sequence[Any]) -> Generator[Any, None, None]: ...


class Threads:
    def __init__(self, planner: Planner) -> None:
        self.scenario = scenario = planner.scenario
        self.cores = threads_for(scenario.engine, scenario.workers)

    def map(self, work: Work, tasks: Sequence[Any]) -> Generator[Any, None, None]:
        stopped = threading.Event()

        def unless_stopped(share: float) -> None:
            if stopped.is_set():
                raise InterruptedError

        # A large population keeps every core busy by itself.
        within = len(tasks) == 1 or self.scenario.population >= 4 * BATCH * self.cores
        run = partial(
            simulate,
            engine=self.scenario.engine,
            workers=self.cores if within else 1,
            progress=unless_stopped,
        )
        threads = 1 if within else self.cores
        return in_threads(lambda task: work(task, run), list(tasks), threads, stopped.set)


@contextmanager
def open_pool(planner: Planner, cluster: Any) -> Iterator[Pool]:
    """`cluster` is None, a scheduler's address, or a Dask client."""
    if cluster is None:
        yield Threads(planner)
        return
    from childsim.experiments.sweeps.cluster import Cluster, connected

    with connected(cluster) as client:
        yield Cluster(planner, client)
