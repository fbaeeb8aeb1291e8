"""Runs tasks on Dask distributed. The workers need childsim installed, and none of our files."""

import io
import logging
import pickle
import time
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import cloudpickle

from childsim.errors import InputError
from childsim.experiments.cells.identity import INSTALLED, own_modules
from childsim.experiments.cells.work import Work
from childsim.experiments.populations.simulation import simulate
from childsim.learning.theory import Catalogue, Theory
from childsim.scenario.learners import Learner
from childsim.scenario.planner import Planner

try:
    import distributed
except ImportError:
    raise InputError("a cluster needs Dask: pip install 'childsim[cluster]'") from None

CONNECT_SECONDS, POLL_SECONDS, NO_WORKERS_SECONDS = 5, 1, 60
TASKS_AHEAD = 32  # for each core; an adaptive cluster grows only if it sees enough work waiting

log = logging.getLogger("childsim")


@contextmanager
def connected(cluster: Any) -> Iterator[Any]:
    """A user's own client is left open."""
    if isinstance(cluster, distributed.Client):
        if cluster.status != "running":
            raise InputError("cluster: this Dask client is closed")
        yield cluster
        return
    if not isinstance(address := cluster, str) or not address.strip():
        raise InputError("cluster must be a Dask client, or an address such as tcp://HOST:8786")
    try:
        distributed.comm.get_address_host_port(address)  # a client given a bad one can't be closed
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        cause = "no answer" if isinstance(error, OSError) else error
        raise InputError(f"{address}: cannot reach a Dask scheduler there: {cause}") from None
    # It logs a traceback for a lost scheduler, which we explain in a line.
    dask_log = logging.getLogger("distributed.client")
    level = dask_log.level
    dask_log.setLevel(logging.CRITICAL + 1)
    try:
        yield client
    finally:
        with suppress(OSError):
            client.close()
        dask_log.setLevel(level)


class Cluster:
    def __init__(self, planner: Planner, client: Any) -> None:
        self.planner, self.client, self.address = planner, client, client.scheduler.address
        installed, self._attempt = _worker_functions()
        with self._explained():
            # An adaptive cluster starts no worker until there is a task.
            first_task = client.submit(int, pure=False)
            self._await_workers()
            # First, since a function sent to another Python may crash it.
            for worker, found in client.get_versions()["workers"].items():
                python = ".".join(found["packages"]["python"].split(".")[:2])
                _refuse_other(worker, INSTALLED | {"Python": python})
            for worker, found in client.run(installed, on_error="ignore").items():
                _refuse_other(worker, found)
            first_task.release()

    def map(self, work: Work, cells: Sequence[Any], size: int) -> Generator[Any, None, None]:
        name, waiting = f"childsim-{uuid.uuid4().hex}", deque[Any]()
        with self._explained():
            # As a task rather than scattered data, so that it outlives the worker that holds it.
            packed = self.client.submit(bytes, _packed(self.planner, work), key=f"{name}-work")
            try:
                for at in range(0, len(cells), size):
                    arguments = INSTALLED, packed, pickle.dumps(cells[at : at + size])
                    future = self.client.submit(
                        self._attempt, *arguments, key=(name, at), priority=-at
                    )
                    waiting.append(future)
                    if len(waiting) > TASKS_AHEAD * self.cores:
                        yield self._result(waiting.popleft())
                while waiting:
                    yield self._result(waiting.popleft())
            finally:
                for future in (packed, *waiting):
                    future.release()

    def _result(self, future: Any) -> Any:
        while True:
            if time.monotonic() > self._counted + POLL_SECONDS:
                self._await_workers()
            with suppress(TimeoutError):
                found, result = future.result(POLL_SECONDS)
                _refuse_other("that joined later", found)
                return pickle.loads(result)

    def _await_workers(self) -> None:
        """Counts the cores too, since workers come and go."""
        start, told = time.monotonic(), False
        while not (cores := sum(self._threads().values())):
            queued = self.client.cluster and self.client.cluster.plan  # as in a SLURM queue
            if not queued and time.monotonic() - start > NO_WORKERS_SECONDS:
                raise InputError(f"{self.address}: no workers for {NO_WORKERS_SECONDS} seconds")
            if not told:
                log.warning("%s has no workers; waiting for one.", self.address)
            told = True
            time.sleep(POLL_SECONDS / 4)
        self.cores, self._counted = cores, time.monotonic()

    def _threads(self) -> dict[str, int]:
        if self.client.status != "running":
            raise ConnectionError
        return self.client.nthreads()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except distributed.KilledWorker:
            raise InputError(
                f"{self.address}: one task ended several workers; they may need more memory"
            ) from None
        except Exception as error:
            lost = isinstance(error, OSError | CancelledError) or self.client.status != "running"
            if isinstance(error, InputError) or not lost:
                raise
            raise InputError(f"{self.address}: lost the Dask scheduler") from None


def _refuse_other(worker: str, found: dict[str, str]) -> None:
    for name, ours in INSTALLED.items():
        if found.get(name) != ours:
            theirs = f"{name} {found[name]}" if name in found else f"no {name} that loads"
            raise InputError(
                f"the Dask worker {worker} has {theirs}, but here it is {ours}; "
                "install the same on both, and restart the workers"
            )


def _worker_functions() -> tuple[Callable[..., Any], Callable[..., Any]]:
    """Nested functions travel whole, so these run on a worker with any childsim, or none."""

    def installed() -> dict[str, str]:
        found = {}
        with suppress(Exception):
            import childsim

            found = {"childsim": childsim.__version__}
            from childsim.experiments.cells import identity

            found = identity.INSTALLED | found
        return found

    def attempt(expected: dict[str, str], packed: bytes, task: bytes) -> Any:
        if (found := installed()) != expected:
            return found, None
        from childsim.experiments.cells import cluster

        return found, cluster.perform(packed, task)

    return installed, attempt


def perform(packed: bytes, task: bytes) -> bytes:
    """On a worker. The result is bytes, which Dask passes on as they are."""
    work, engine = _unpacked(packed)
    return pickle.dumps(work(pickle.loads(task), partial(simulate, engine=engine, workers=1)))


@lru_cache(4)  # so that a rule's kernel is looked up once for all the tasks
def _unpacked(packed: bytes) -> Any:
    try:
        return pickle.loads(packed)
    except ImportError as error:
        raise InputError(f"a Dask worker lacks something that your rule needs: {error}") from None


class _Packer(cloudpickle.Pickler):
    """Leaves behind the user's filters, which are lists of types by now, and unused rules."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Theory):
            return partial(Theory, **vars(replace(value, filter=None))), ()
        if isinstance(value, Learner):
            return Learner.model_validate, (value.model_dump(),)
        if isinstance(value, Catalogue):
            return Catalogue, (value.phenomenon, value.code)
        return super().reducer_override(value)


def _packed(planner: Planner, work: Work) -> bytes:
    already = cloudpickle.list_registry_pickle_by_value()
    modules = [each for each in own_modules(planner) if each.__name__ not in already]
    packed = io.BytesIO()
    try:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        _Packer(packed).dump((work, planner.scenario.engine))
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(f"your rule uses something that can't go to a worker: {error}") from None
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    return packed.getvalue()
