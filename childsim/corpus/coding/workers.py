"""Codes many files, a few at a time: from the cache, or in several processes where that pays."""

import atexit
import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Future
from multiprocessing import current_process
from typing import NamedTuple

from childsim.corpus.coding.cache import Cache
from childsim.corpus.coding.one_file import Job, code_file
from childsim.corpus.coding.own_state import fingerprint, has_own_code, is_self_contained
from childsim.corpus.readers import CONLLU
from childsim.corpus.readers.inputs import InputFile
from childsim.corpus.tally import Tally
from childsim.errors import InputError

Progress = Callable[[int, int], object]  # told the files done so far, and their total

_BATCH_BYTES = 250_000
_BATCHES_AHEAD = 2  # for each worker: with one it would wait, and with more it would finish late
_MOST_SENT = 12  # batches for each worker, done or not, so that memory stays flat
_BYTES_PER_WORKER = 4 * 10**6  # below this, starting a process costs more than it saves
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # the cores are all in use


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
    state = fingerprint(job)
    cache = Cache(state if is_self_contained(job) else None)
    keys, done = {}, _cached(sources, job, cache)
    left = {number: source for number, source in enumerate(sources) if number not in done}
    for number, key, tallies in _code_all(left, job, workers, cache):
        keys[number], done[number] = key, tallies
        if progress:
            progress(len(done), len(sources))
    if keys and fingerprint(job) == state:
        cache.put({key: done[number] for number, key in keys.items()})
    totals = [Tally() for _ in job.coders]
    for number in sorted(done):
        for total, tally in zip(totals, done.pop(number), strict=True):
            total.add(tally)
    return totals


def _shares_sentences(file: InputFile) -> bool:
    return file.name.lower().endswith(CONLLU)


def _read(sources: Mapping[int, InputFile], cache: Cache) -> Iterator[_File]:
    earlier = ""  # what is found in a CoNLL-U file depends on those before it
    for number, source in sources.items():
        content: bytes | InputError
        try:
            content = source.read()
        except InputError as error:
            content = error
        data = content if isinstance(content, bytes) else str(content).encode(errors="replace")
        if _shares_sentences(source):
            key = earlier = cache.key(f"{source.name} {source.named} {earlier}", data)
        else:
            key = cache.key(f"{source.name} {source.named}", data)
        yield _File(number, source.name, content, source.named, key)


def _cached(sources: list[InputFile], job: Job, cache: Cache) -> dict[int, list[Tally]]:
    """Files that may bear on each other come from the cache only if they all do."""
    numbered = dict(enumerate(sources))
    files = _read(numbered, cache) if cache.is_on else ()
    found = {file.number: each for file in files if (each := cache.get(file.key))}
    together = {number for number, source in numbered.items() if _shares_sentences(source)}
    if found and has_own_code(job):  # it might remember one file while it codes the next
        together = set(numbered)
    if together <= found.keys():
        return found
    return {number: each for number, each in found.items() if number not in together}


def _code(files: Iterable[_File], job: Job) -> Iterator[_Coded]:
    seen: set[int] = set()
    for file in files:
        yield file.number, file.key, code_file(file.name, file.content, file.named, job, seen)


def _code_batch(files: list[_File], job: Job) -> list[_Coded] | None:
    """None where the coder changes its own variables, which the other processes can't see."""
    state = fingerprint(job)
    coded = list(_code(files, job))
    return coded if fingerprint(job) == state else None


def _code_all(
    sources: dict[int, InputFile], job: Job, workers: int | None, cache: Cache
) -> Iterator[_Coded]:
    """A file may come twice, and then the later counts."""
    apart = {number: each for number, each in sources.items() if not _shares_sentences(each)}
    count = min(workers or _workers_that_pay(apart.values()), len(apart))
    # A worker in the user's own multiprocessing pool may start no others.
    if count > 1 and not current_process().daemon and _can_be_sent(job):
        for coded in _in_workers(_batches(_read(apart, cache)), job, count):
            if coded is None:
                break
            yield from coded
        else:
            sources = {number: each for number, each in sources.items() if number not in apart}
    yield from _code(_read(sources, cache), job)


def _workers_that_pay(sources: Iterable[InputFile]) -> int:
    count = sum(source.size for source in sources) // _BYTES_PER_WORKER
    if count < 2:
        return 1
    from loky import cpu_count

    return min(count, cpu_count())


def _in_workers(
    batches: Iterable[list[_File]], job: Job, count: int
) -> Iterator[list[_Coded] | None]:
    """This process is one of the `count`, unless the coder is a user's.

    Such a coder may change as it codes, and must then start afresh here.
    """
    # Unlike multiprocessing's, these workers don't run the user's script again when they start.
    from loky import ProcessPoolExecutor

    takes_part = is_self_contained(job) and not has_own_code(job)
    others = count - 1 if takes_part else count
    pool = ProcessPoolExecutor(others, initializer=_start_worker, env=_ONE_THREAD)
    sent: deque[Future] = deque()
    try:
        for batch in batches:
            if takes_part and sum(not each.done() for each in sent) >= others * _BATCHES_AHEAD:
                yield _code_batch(batch, job)
            else:
                sent.append(pool.submit(_code_batch, batch, job))
            while sent and (sent[0].done() or len(sent) > _MOST_SENT * others):
                yield sent.popleft().result()
        while sent:
            yield sent.popleft().result()
    except BrokenExecutor:
        raise InputError("a worker was stopped, perhaps for memory; try --workers 1") from None
    finally:
        pool.shutdown(wait=bool(sent), kill_workers=bool(sent))


def _start_worker() -> None:
    gc.set_threshold(100_000)  # imports make many objects, and few become garbage
    atexit.register(gc.freeze)  # or it would search them all on its way out


def _can_be_sent(job: Job) -> bool:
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
