"""Codes many files, a few at a time: from the cache, or in several processes where that pays."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from itertools import chain
from typing import NamedTuple

from childsim.corpus.coding.cache import Cache
from childsim.corpus.coding.one_file import Job, code_file
from childsim.corpus.readers import CONLLU
from childsim.corpus.readers.inputs import InputFile
from childsim.corpus.tally import Tally
from childsim.errors import InputError

Progress = Callable[[int, int], object]  # told the files done so far, and their total

_BATCH_BYTES = 10**6
_BYTES_PER_WORKER = 4 * 10**6  # below this, starting a process costs more than it saves


class _File(NamedTuple):
    number: int
    name: str
    content: bytes | InputError
    named: bool
    key: str  # in the cache


_Coded = tuple[int, str, list[Tally]]  # a file's number and key, and a tally for each coder


def code_sources(
    sources: list[InputFile], job: Job, workers: int | None, progress: Progress | None
) -> list[Tally]:
    coders = [(repr(type(coder)), coder, vars(coder)) for coder in job.coders]
    cache = Cache((job._replace(coders=()), coders))
    # CoNLL-U files share sentences, so they are coded together, by one process.
    shared = {n: each for n, each in enumerate(sources) if each.name.lower().endswith(CONLLU)}
    apart = {n: each for n, each in enumerate(sources) if n not in shared}
    done = _cached(_read(apart, cache), cache)
    apart = {number: source for number, source in apart.items() if number not in done}
    if len(found := _cached(_read(shared, cache, chained=True), cache)) == len(shared):
        done, shared = done | found, {}
    for number, key, tallies in chain(
        _in_parallel(apart, job, workers, cache), _code(_read(shared, cache, chained=True), job)
    ):
        cache.put(key, tallies)
        done[number] = tallies
        if progress:
            progress(len(done), len(sources))
    cache.trim()
    totals = [Tally() for _ in job.coders]
    for number in sorted(done):
        for total, tally in zip(totals, done.pop(number), strict=True):
            total.add(tally)
    return totals


def _read(sources: dict[int, InputFile], cache: Cache, chained: bool = False) -> Iterator[_File]:
    """Where files are `chained`, what is found in one depends on those before it."""
    key = ""
    for number, source in sources.items():
        content: bytes | InputError
        try:
            content = source.read()
        except InputError as error:
            content = error
        data = content if isinstance(content, bytes) else str(content).encode(errors="replace")
        key = cache.key(f"{source.name} {source.named} {key if chained else ''}", data)
        yield _File(number, source.name, content, source.named, key)


def _cached(files: Iterable[_File], cache: Cache) -> dict[int, list[Tally]]:
    return {file.number: found for file in files if (found := cache.get(file.key))}


def _code(files: Iterable[_File], job: Job) -> Iterator[_Coded]:
    seen: set[int] = set()
    for file in files:
        yield file.number, file.key, code_file(file.name, file.content, file.named, job, seen)


def _code_batch(files: list[_File], job: Job) -> list[_Coded]:
    return list(_code(files, job))


def _in_parallel(
    sources: dict[int, InputFile], job: Job, workers: int | None, cache: Cache
) -> Iterator[_Coded]:
    worthwhile = sum(source.size for source in sources.values()) // _BYTES_PER_WORKER
    if min(workers or worthwhile, len(sources)) <= 1 or not _can_travel(job):
        yield from _code(_read(sources, cache), job)
        return
    # Unlike multiprocessing's, these workers don't run the user's script again when they start.
    from joblib import Parallel, cpu_count, delayed

    count = min(workers or min(worthwhile, cpu_count()), len(sources))
    pool = Parallel(count, backend="loky", return_as="generator", batch_size=1, max_nbytes=None)
    tasks = (delayed(_code_batch)(batch, job) for batch in _batches(_read(sources, cache)))
    try:
        yield from chain.from_iterable(pool(tasks))
    except BrokenExecutor:
        raise InputError("a worker was stopped, perhaps for memory; try --workers 1") from None


def _can_travel(job: Job) -> bool:
    """A user's coder may hold something that can't be sent to a worker, such as an open file."""
    import cloudpickle

    try:
        cloudpickle.dumps(job)
    except Exception:  # pickle fails in many ways
        return False
    return True


def _batches(files: Iterable[_File]) -> Iterator[list[_File]]:
    batch, size = [], 0
    for file in files:
        batch.append(file)
        size += len(file.content) if isinstance(file.content, bytes) else 0
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
