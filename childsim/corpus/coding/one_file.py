"""Reads one file, and runs the coder on the speech that is counted."""

from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import compress
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from childsim.corpus.coder import UNCODED, UNINFORMATIVE, CodedTranscript, Coder
from childsim.corpus.english.tagger import add_tags, add_trees, lacks_tags
from childsim.corpus.memo import collector_paused
from childsim.corpus.readers import Problem, Transcript, read_transcripts
from childsim.corpus.readers.childes_db import COLUMNS
from childsim.corpus.readers.inputs import unread
from childsim.corpus.readers.selection import Selection, keep_language
from childsim.corpus.sheets.columns import BLANK
from childsim.corpus.sheets.rows import new_rows
from childsim.corpus.tally import Coded, Group, Read, RecordedEvent, Tally, digest
from childsim.errors import InputError
from childsim.tables import find_table


class Job(NamedTuple):
    selection: Selection
    coders: tuple[Coder, ...]  # one coder under several choices; a tally is made for each
    tagger: str
    keep_rows: bool = False
    keep_events: bool = False


@collector_paused()
def code_file(
    name: str, content: bytes | InputError, named: bool, job: Job, seen: set[int]
) -> list[Tally]:
    """A tally for each coder. `named` is whether the user named the file, and not its folder."""
    tallies = [Tally() for _ in job.coders]
    try:
        if isinstance(content, InputError):
            raise content
        transcripts = read_transcripts(name, content, seen)
        if named and not transcripts:
            raise InputError(_why_no_speech(name, content))
    except InputError as error:
        return [Tally(problems=[unread(name, error)], totals=Counter(unread=1)) for _ in tallies]
    if not transcripts and _has_corrections(name, content):
        problem = Problem(name, None, "a coding sheet whose corrections were not used")
        return [Tally(problems=[problem], totals=Counter(sheets_passed_over=1)) for _ in tallies]
    for transcript in transcripts:
        common, groups = _tally_speech(transcript, job)
        for tally, coder in zip(tallies, job.coders, strict=True):
            tally.add(common)
            if common.utterances:
                _code_words(tally, transcript, groups, coder, job)
    return tallies


def _why_no_speech(name: str, content: bytes) -> str:
    if find_table(Path(name), ("type", "count"), content):
        return "holds counts already; give it by itself to childsim run --corpus"
    return (
        "lacks the columns of a counts file to run on (type, count), of a coding sheet "
        f"(file, line, type, ...) and of a childes-db table ({', '.join(COLUMNS)})"
    )


def _has_corrections(name: str, content: bytes) -> bool:
    """Also types that were written over the coder's, and a sheet made wholly by hand."""
    with suppress(InputError):
        rows = find_table(Path(name), ("file", "line", "type"), content) or ()
        return any(
            cells.get("corrected_type", "") not in BLANK
            or f"|{cells['type']}|" not in cells.get("coded_as", "")
            and f'"{cells["type"]}"' not in cells.get("bookkeeping", "")  # as format 1 has it
            for _, cells in rows
        )
    return False


def _tally_speech(transcript: Transcript, job: Job) -> tuple[Tally, list[Group | None]]:
    """What doesn't depend on coding choices, and each utterance's group if it is counted."""
    job.selection.describe(transcript)
    child, utterances = transcript.child, transcript.utterances
    tally = Tally(children={child})
    if not job.selection.has_child(child):
        return tally, []
    tally.problems, tally.notes = transcript.problems, transcript.notes
    tally.totals["faults"] = len(transcript.problems)
    if why := keep_language(transcript, job.coders[0].language):
        transcript.report(None, why)
        tally.totals["foreign"] = 1
    groups = _groups(transcript, job.selection, tally)
    if tally.utterances:
        tagged = add_tags(transcript, job.tagger, job.coders[0].wants_tree)
        counted = list(compress(utterances, groups))
        tally.totals["tagged"] = sum(groups[index] is not None for index in tagged)
        tally.totals["untagged"] = sum(map(lacks_tags, counted))
        tally.languages.update(map(attrgetter("language"), counted))
        tally.totals["gaps"] = [utterance.link for utterance in counted].count("gap")
    spoken = digest(" ".join([word.text for each in utterances for word in each.tokens]))
    age, size = transcript.age_months, tally.utterances.total()
    tally.transcripts.append(Read(transcript.file, child.name, age, size, spoken, child.corpus))
    return tally, groups


def _groups(transcript: Transcript, selection: Selection, tally: Tally) -> list[Group | None]:
    """Also tallies how much each speaker says."""
    has_speaker = partial(selection.has_speaker, maybe_children=transcript.maybe_children)
    voices: list = list(map(attrgetter("speaker", "role", "age"), transcript.utterances))
    for index, reason in transcript.context_only.items():
        tally.totals[reason] += has_speaker(*voices[index][:2])
        voices[index] = None
    selected = {}
    for (speaker, role, age), count in Counter(filter(None, voices)).items():
        group = Group(transcript.file, transcript.child, speaker, role, age, transcript.part)
        tally.heard[group] = count
        if has_speaker(speaker, role) and selection.has_age(age):
            selected[speaker, role, age], tally.utterances[group] = group, count
    return list(map(selected.get, voices))


def _code_parsed(
    tally: Tally, transcript: Transcript, counted: list[bool], coder: Coder, job: Job
) -> CodedTranscript:
    """Parsing is slow, so it waits until the coder is seen to need it."""
    coded = coder.code(transcript.utterances, counted)
    uncoded = sum(word.position is None for word in coded.words)
    wanted = job.tagger == "all" or "tree" in coded.lacked or 2 * uncoded > sum(counted)
    parsed = add_trees(transcript, job.tagger) if wanted and coded.lacked - {"context"} else []
    tally.totals["parsed"] += sum(counted[index] for index in parsed)
    return coder.code(transcript.utterances, counted) if parsed else coded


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
        (groups[index], coder.stratum(cells), kind, reason if kind == UNCODED else "", needs_review)
        for index, _, kind, reason, cells, _, needs_review in words
    )
    for (group, stratum, kind, why, needs_review), count in alike.items():
        assert group is not None
        tally.words[group, Coded(stratum, kind, why, needs_review)] += count
    if job.keep_rows:
        tally.rows += new_rows(transcript, groups, words, coder.choices.get("window", 0))
    if job.keep_events:
        tally.events += [
            RecordedEvent(group, utterances[index].line, kind, utterances[index].text)
            for index, _, kind, *_ in words
            if kind != UNINFORMATIVE and (group := groups[index])
        ]
