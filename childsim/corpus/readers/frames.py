"""Transcripts as tidy data frames."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from childsim.corpus import readers
from childsim.corpus.english.tagger import add_tags, add_trees, usable_mode
from childsim.corpus.readers.childes_db import COLUMNS
from childsim.corpus.readers.children import OWN_COLUMNS, facts_of, one_name_each
from childsim.corpus.readers.inputs import Paths, as_paths, open_sources, unread
from childsim.corpus.readers.selection import Selection
from childsim.corpus.readers.transcript import REPEATED, Problem, Transcript
from childsim.corpus.utterance import Utterance
from childsim.errors import InputError

_UTTERANCE_COLUMNS = "line speaker role caregiver age language link excluded text".split()  # noqa: SIM905
_WORD_COLUMNS = "utterance word_number text lemma tag features relation head".split()  # noqa: SIM905


@dataclass
class Transcripts:
    """`utterances` and `words` share the column `utterance`, which numbers the utterances."""

    utterances: pd.DataFrame
    problems: pd.DataFrame
    _said: list[Utterance]

    @cached_property
    def words(self) -> pd.DataFrame:
        """`head` is the head's `word_number`, and 0 for the root. What a file lacks is missing."""
        rows = (row for pair in enumerate(self._said, start=1) for row in _word_rows(*pair))
        return pd.DataFrame(rows, columns=_WORD_COLUMNS).astype({"head": "Int64"})

    def __iter__(self) -> Iterator[pd.DataFrame]:
        yield self.utterances
        yield self.words

    def __repr__(self) -> str:
        sizes = f"{len(self.utterances):,} utterances, {len(self.problems):,} problems"
        return f"Transcripts({sizes}; see .utterances, .words and .problems)"


def read_transcripts(
    paths: Paths,
    *,
    speakers: Iterable[str] | None = None,
    ages: str | tuple[int, int] | None = None,
    children: Iterable[str] | None = None,
    child_table: str | PathLike[str] | None = None,
    path_pattern: str | None = None,
    tagger: str = "off",
) -> Transcripts:
    """Reads files, folders, zips and childes-db tables into frames of utterances and of words.

    The options are those of `count_corpus`, but everyone's speech is kept unless `speakers` are
    named, and spaCy adds tags and trees only if `tagger` is "auto" or "all".
    """
    files = as_paths(paths)
    selection = Selection.parse(speakers, ages, children, child_table, path_pattern)
    mode = usable_mode(tagger)
    problems: list[Problem] = []
    transcripts, found = [], set()
    for transcript in _each_transcript(files, problems):
        selection.describe(transcript)
        problems += transcript.problems
        found.add(transcript.child)
        if selection.has_child(transcript.child):
            transcripts.append(transcript)
    if not found:
        none = f"{files[0]}: holds no transcripts, nor a table with {', '.join(COLUMNS)}"
        raise InputError(str(problems[0]) if problems else none)
    selection.refuse_absent_children(found)
    rows, said, named = [], [], one_name_each(found)
    for transcript in transcripts:
        transcript.child = named[transcript.child]
        add_tags(transcript, mode)
        add_trees(transcript, mode)
        for utterance, row in _utterance_rows(transcript, selection):
            said.append(utterance)
            rows.append((len(said), *row))
    columns = ["utterance", "file", "part", *OWN_COLUMNS, *selection.columns, *_UTTERANCE_COLUMNS]
    utterances = pd.DataFrame(rows, columns=columns).astype({"age": float})
    return Transcripts(utterances, pd.DataFrame(problems, columns=Problem._fields), said)


def _each_transcript(files: list[Path], problems: list[Problem]) -> Iterator[Transcript]:
    seen: set[int] = set()
    with open_sources(files) as (sources, unopened):
        problems += unopened
        for source in sources:
            try:
                yield from readers.read_transcripts(source.name, source.read(), seen)
            except InputError as error:
                problems.append(unread(source.name, error))


def _utterance_rows(
    transcript: Transcript, selection: Selection
) -> Iterator[tuple[Utterance, tuple[Any, ...]]]:
    recording = (transcript.file, transcript.part, *facts_of(transcript.child).values())
    voices = {(each.speaker, each.role) for each in transcript.utterances}
    caregivers = {
        each for each in voices if Selection().has_speaker(*each, transcript.maybe_children)
    }
    wanted = {each for each in voices if not selection.speakers or selection.has_speaker(*each)}
    for index, each in enumerate(transcript.utterances):
        voice, why = (each.speaker, each.role), transcript.context_only.get(index)
        if voice in wanted and why != REPEATED and selection.has_age(each.age):
            about = (voice in caregivers, each.age, each.language or None, each.link, bool(why))
            yield each, (*recording, each.line, *voice, *about, each.text)


def _word_rows(number: int, utterance: Utterance) -> Iterator[tuple[Any, ...]]:
    for word in utterance.words:
        features, relation = word.get("features"), word.get("relation")
        if features is not None:
            features = "|".join(f"{name}={value}" for name, value in sorted(features.items()))
        head = None if relation is None else word.head.position + 1 if word.head else 0
        lemma, tag = word.get("lemma"), word.get("tag")
        yield number, word.position + 1, word.text, lemma, tag, features, relation, head
