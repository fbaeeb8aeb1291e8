"""This machine's threads. The compiled kernels release the GIL, so threads use every core."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise
from typing import TypeVar

from joblib import cpu_count

Task = TypeVar("Task")
Result = TypeVar("Result")


def threads_for(engine: str, workers: int | None) -> int:
    """The agents hold the GIL, so a second thread would only slow them."""
    return 1 if engine == "agents" else workers or cpu_count()


def in_threads(
    work: Callable[[Task], Result],
    tasks: Sequence[Task],
    workers: int,
    stop: Callable[[], None] = lambda: None,
) -> Generator[Result, None, None]:
    """Yields results in order. After a failure, `stop` is to end the tasks that are running."""
    if min(workers, len(tasks)) <= 1:
        yield from map(work, tasks)
        return
    with ThreadPoolExecutor(workers) as pool:
        # One group is started ahead and no more, or results would pile up behind a slow disk.
        size = 2 * workers
        groups = (pool.map(work, tasks[at : at + size]) for at in range(0, len(tasks), size))
        try:
            for results, _ in pairwise(chain(groups, [iter(())])):
                yield from results
        except BaseException:
            stop()
            pool.shutdown(cancel_futures=True)
            raise
