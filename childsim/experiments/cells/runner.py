"""Runs an experiment's cells, in one round or in many, and gives its findings.

An experiment that was stopped is simply run again from the start. Its cells are numbered in the
order asked for, and those that the folder already holds are read back instead of computed.
"""

import logging
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from functools import partial
from typing import Any, TypeVar

import pandas as pd
import pyarrow as pa

from childsim.engine.cohort import BATCH
from childsim.engine.plan import Plan
from childsim.errors import InputError
from childsim.experiments.cells import estimate
from childsim.experiments.cells.folder import Folder
from childsim.experiments.cells.pieces import Rows, joined
from childsim.experiments.cells.work import Work
from childsim.experiments.experiment import Execution, Experiment
from childsim.experiments.populations.pools import in_threads, threads_for
from childsim.experiments.populations.simulation import simulate
from childsim.files import expanded
from childsim.scenario.corpora import Progress
from childsim.scenario.planner import Planner

MAX_CELLS, MAX_UNSAVED_CELLS = 100_000_000, 1_000_000
LOGGED_SECONDS = 20

Found = TypeVar("Found", bound=Experiment)
log = logging.getLogger("childsim")


def run_cells(
    kind: type[Found],
    manifest: dict[str, Any],
    find: Callable[["Runner"], Mapping[str, Rows]],
    execution: Execution,
    *,
    planner: Planner,
    cells: int,
    like: Sequence[Plan],
) -> Found:
    """`find` asks the runner for cells, and returns the tables. It may add to the manifest's notes.

    The time is estimated as that of so many `cells`, each `like` one of these plans.
    """
    out, folder, code = execution.out, None, [planner.given_phenomenon, *planner.own_rules]
    if out is not None:
        folder = Folder(expanded(out), manifest, kind.TABLES, kind.ASKED.keys() - kind.ONLY_SHOWN)
    if folder and folder.finished:
        log.warning("%s already holds this %s, finished.", folder.path, kind.KIND)
        folder.tidy()
        return kind(manifest | {"notes": folder.stored["notes"]}, folder.files, code)

    with ExitStack() as stack:
        each = estimate.seconds_each(like, planner.scenario.engine)
        pool = _pool(planner, execution.cluster, stack)
        left = cells - (folder.cells_done if folder else 0)
        estimate.check_time(left, each, pool.cores, execution.max_hours)
        if cells > (MAX_CELLS if folder else MAX_UNSAVED_CELLS):
            raise InputError(
                f"this {kind.KIND} has {cells:,} cells; the limit is {MAX_CELLS:,} with --out, "
                f"and {MAX_UNSAVED_CELLS:,} without"
            )
        runner = Runner(pool, folder, each, cells, execution.progress or _logged(kind.KIND))
        if not folder:
            tables = {name: joined(rows) for name, rows in find(runner).items()}
        else:
            with folder.filling():
                folder.finish(find(runner))
        if execution.progress and runner.share < 1:
            execution.progress(1)
        return kind(manifest, folder.files if folder else tables, code)


def _logged(kind: str) -> Progress:
    """So that a notebook doesn't seem to hang. A script can silence the logger 'childsim'."""
    last = time.monotonic()

    def tell(share: float) -> None:
        nonlocal last
        if share < 1 and time.monotonic() - last >= LOGGED_SECONDS:
            last = time.monotonic()
            log.warning("This %s is about %.0f%% done.", kind, 100 * share)

    return tell


class Runner:
    def __init__(
        self, pool: Any, folder: Folder | None, each: float, cells: int, progress: Progress
    ) -> None:
        self.pool, self.folder, self.progress = pool, folder, progress
        self.seconds_each, self.expected, self.asked = each, cells, 0
        self.share = 0.0

    def expect_more(self, cells: int) -> None:
        """For an experiment that can't know its rounds beforehand: these cells, and then some."""
        self.expected = max(self.expected, (self.asked + cells) * 5 // 4)

    def frame(self, work: Work, cells: Sequence[Any], together: int = MAX_CELLS) -> pd.DataFrame:
        """One round: the cells' rows, in order. `work` gets at most `together` cells at once."""
        return joined(self.rows(work, cells, together)).to_pandas()

    def rows(
        self, work: Work, cells: Sequence[Any], together: int = MAX_CELLS
    ) -> Iterable[pa.Table]:
        """As `frame`, but a little at a time, for more rows than memory holds."""
        numbers = range(self.asked, self.asked + len(cells))
        self.asked = numbers.stop
        held = max(self.folder.cells_done - numbers.start, 0) if self.folder else 0
        with closing(self._computed(work, cells[held:], numbers[held:], together)) as results:
            if not self.folder:
                return [table for _, table in results]
            self.folder.keep(results)
        return self.folder.rows(numbers)

    def _computed(
        self, work: Work, cells: Sequence[Any], numbers: range, together: int
    ) -> Generator[tuple[range, pa.Table], None, None]:
        if not len(cells):
            return
        size = min(estimate.task_size(len(cells), self.seconds_each, self.pool.cores), together)
        with closing(self.pool.map(work, cells, size)) as tables:
            for at, table in zip(range(0, len(cells), size), tables, strict=True):
                done = numbers[at : at + size]
                yield done, table
                self.share = max(self.share, min(done.stop / self.expected, 1))
                self.progress(self.share)


class Threads:
    def __init__(self, planner: Planner) -> None:
        self.scenario = planner.scenario
        self.cores = threads_for(self.scenario.engine, self.scenario.workers)

    def map(self, work: Work, cells: Sequence[Any], size: int) -> Iterator[pa.Table]:
        stopped = threading.Event()

        def unless_stopped(share: float) -> None:
            if stopped.is_set():
                raise InterruptedError

        # A large population keeps every core busy by itself.
        within = len(cells) <= size or self.scenario.population >= 4 * BATCH * self.cores
        inner, outer = (self.cores, 1) if within else (1, self.cores)
        run = partial(simulate, engine=self.scenario.engine, workers=inner, progress=unless_stopped)
        starts = range(0, len(cells), size)
        return in_threads(lambda at: work(cells[at : at + size], run), starts, outer, stopped.set)


def _pool(planner: Planner, cluster: Any, stack: ExitStack) -> Any:
    if cluster is None:
        return Threads(planner)
    from childsim.experiments.cells.cluster import Cluster, connected  # Dask is optional

    return Cluster(planner, stack.enter_context(connected(cluster)))
