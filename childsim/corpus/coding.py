"""Runs the coder over many files, a few at a time, in several processes where that pays."""

import gc
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from itertools import chain, compress
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from childsim.corpus.coder import UNCODED, UNINFORMATIVE, CodedTranscript, Coder
from childsim.corpus.english.tagger import add_tags, add_trees, lacks_tags
from childsim.corpus.inputs import InputFile, unread
from childsim.corpus.readers import CONLLU, Problem, Transcript, read_transcripts
from childsim.corpus.readers.childes_db import COLUMNS
from childsim.corpus.selection import Selection, keep_language
from childsim.corpus.sheets.rows import new_rows
from childsim.corpus.tally import Coded, Group, Read, RecordedEvent, Tally, digest
from childsim.errors import InputError
from childsim.tables import find_table

Progress = Callable[[int, int], object]  # told the files done so far, and their total

_BATCH_BYTES = 10**6
_BYTES_PER_WORKER = 4 * 10**6  # below this, starting a process costs more than it saves


class Job(NamedTuple):
    selection: Selection
    coders: tuple[Coder, ...]  # one coder under several choices; a tally is made for each
    tagger: str
    keep_rows: bool = False
    keep_events: bool = False


class _File(NamedTuple):
    name: str
    content: bytes | InputError
    named: bool


def code_sources(
    sources: list[InputFile], job: Job, workers: int | None, progress: Progress | None
) -> list[Tally]:
    # CoNLL-U files share sentences, so one process has to see them all.
    shared = [source for source in sources if source.name.lower().endswith(CONLLU)]
    apart = [source for source in sources if not source.name.lower().endswith(CONLLU)]
    seen: set[int] = set()
    results = chain(
        _in_parallel(apart, job, workers), (_code(batch, job, seen) for batch in _batches(shared))
    )
    totals, done = [Tally() for _ in job.coders], 0
    for files, tallies in results:
        for total, tally in zip(totals, tallies, strict=True):
            total.add(tally)
        done += files
        if progress:
            progress(done, len(sources))
    return totals


def _in_parallel(
    sources: list[InputFile], job: Job, workers: int | None
) -> Iterator[tuple[int, list[Tally]]]:
    worthwhile = min(sum(source.size for source in sources) // _BYTES_PER_WORKER, len(sources))
    if min(workers or worthwhile, len(sources)) <= 1:
        yield from (_code(batch, job, set()) for batch in _batches(sources))
        return
    # Unlike multiprocessing's, these workers don't run the user's script again when they start.
    from joblib import Parallel, cpu_count, delayed

    count = min(workers or min(worthwhile, cpu_count()), len(sources))
    pool = Parallel(count, backend="loky", return_as="generator", batch_size=1, max_nbytes=None)
    try:
        yield from pool(delayed(_code)(batch, job, set()) for batch in _batches(sources))
    except BrokenExecutor:
        raise InputError("a worker was stopped, perhaps for memory; try --workers 1") from None


def _batches(sources: list[InputFile]) -> Iterator[list[_File]]:
    batch, size = [], 0
    for source in sources:
        try:
            batch.append(_File(source.name, source.read(), source.named))
        except InputError as error:
            batch.append(_File(source.name, error, source.named))
        size += source.size
        if size >= _BATCH_BYTES or source is sources[-1]:
            yield batch
            batch, size = [], 0


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Utterances are many and form no cycles; searching them for some takes a tenth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def _code(batch: list[_File], job: Job, seen: set[int]) -> tuple[int, list[Tally]]:
    tallies = [Tally() for _ in job.coders]
    for name, content, named in batch:
        try:
            if isinstance(content, InputError):
                raise content
            transcripts = read_transcripts(name, content, seen)
            if named and not transcripts:
                raise InputError(
                    "lacks the columns of a counts file to run on (type, count), of a coding sheet "
                    f"(file, line, type, ...) and of a childes-db table ({', '.join(COLUMNS)})"
                )
            if not transcripts and _has_corrections(name, content):
                problem = Problem(name, None, "a coding sheet whose corrections were not used")
                for tally in tallies:
                    tally.add(Tally(problems=[problem], totals=Counter(sheets_passed_over=1)))
        except InputError as error:
            for tally in tallies:
                tally.add(Tally(problems=[unread(name, error)], totals=Counter(unread=1)))
            continue
        for transcript in transcripts:
            common, groups = _survey(transcript, job)
            for tally, coder in zip(tallies, job.coders, strict=True):
                tally.add(common)
                if common.utterances:
                    _code_words(tally, transcript, groups, coder, job)
    return len(batch), tallies


def _has_corrections(name: str, content: bytes) -> bool:
    with suppress(InputError):
        rows = find_table(Path(name), ("file", "line", "type", "corrected_type"), content)
        return any(cells["corrected_type"] for _, cells in rows or ())
    return False


def _survey(transcript: Transcript, job: Job) -> tuple[Tally, list[Group | None]]:
    """What doesn't depend on coding choices, and each utterance's group if it is counted."""
    file, utterances = transcript.file, transcript.utterances
    job.selection.describe(transcript)
    tally = Tally(children={transcript.child})
    if not job.selection.has_child(transcript.child):
        return tally, []
    tally.problems, tally.notes = transcript.problems, transcript.notes
    tally.totals["faults"] = len(transcript.problems)
    if why := keep_language(transcript, job.coders[0].language):
        transcript.report(None, why)
        tally.totals["foreign"] = 1
    voices: list = list(map(attrgetter("speaker", "role", "age"), utterances))
    for index, reason in transcript.context_only.items():
        tally.totals[reason] += job.selection.has_speaker(
            *voices[index][:2], transcript.maybe_children
        )
        voices[index] = None
    selected = {}
    for voice, count in Counter(filter(None, voices)).items():
        speaker, role, age = voice
        group = Group(file, "", speaker, role, age, transcript.part).of(transcript.child)
        tally.heard[group] = count
        if job.selection.has_speaker(
            speaker, role, transcript.maybe_children
        ) and job.selection.has_age(age):
            selected[voice] = group
            tally.utterances[group] = count
    groups = list(map(selected.get, voices))
    if selected:
        tagged = add_tags(transcript, job.tagger)
        counted = list(compress(utterances, groups))
        tally.totals["tagged"] = sum(groups[index] is not None for index in tagged)
        tally.totals["untagged"] = sum(map(lacks_tags, counted))
        tally.totals["gaps"] = [utterance.link for utterance in counted].count("gap")
    spoken = digest(" ".join([word.text for each in utterances for word in each.tokens]))
    tally.transcripts.append(
        Read(
            file,
            transcript.child.name,
            transcript.age_months,
            tally.utterances.total(),
            spoken,
            transcript.child.corpus,
        )
    )
    return tally, groups


def _code_parsed(
    tally: Tally, transcript: Transcript, counted: list[bool], coder: Coder, job: Job
) -> CodedTranscript:
    """Parsing is slow, so it waits until the coder is seen to need it."""
    if coder.needs != "tree":
        coded = coder.code(transcript.utterances, counted)
        uncoded = sum(word.position is None for word in coded.words)
        wanted = job.tagger == "all" or "tree" in coded.lacked or 2 * uncoded > sum(counted)
        if not (wanted and coded.lacked - {"context"}):
            return coded
    parsed = add_trees(transcript, job.tagger)
    tally.totals["parsed"] += sum(counted[index] for index in parsed)
    return coder.code(transcript.utterances, counted) if parsed or coder.needs == "tree" else coded


def _code_words(
    tally: Tally, transcript: Transcript, groups: list[Group | None], coder: Coder, job: Job
) -> None:
    utterances = transcript.utterances
    try:
        words, totals, _ = _code_parsed(tally, transcript, list(map(bool, groups)), coder, job)
    except InputError as error:
        raise InputError(f"{transcript.file}, {error}") from None
    tally.totals.update(totals)
    tally.coder_totals[transcript.file, transcript.part] = dict(totals)
    alike = Counter(
        (
            groups[word.utterance],
            coder.stratum(word.cells),
            word.type,
            word.reason if word.type == UNCODED else "",
            word.needs_review,
        )
        for word in words
    )
    for (group, stratum, kind, why, needs_review), count in alike.items():
        assert group is not None
        tally.words[group, Coded(stratum, kind, why, needs_review)] += count
    if job.keep_rows:
        tally.rows += new_rows(transcript, groups, words, coder.choices.get("window", 0))
    if job.keep_events:
        tally.events += [
            RecordedEvent(group, utterances[index].line, word.type, utterances[index].text)
            for word in words
            if word.type != UNINFORMATIVE and (group := groups[index := word.utterance])
        ]
