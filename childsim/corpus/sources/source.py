"""A corpus as a scenario gives it, and how it is loaded."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from pydantic import Field, InstanceOf, model_validator

from childsim.corpus.distribution import Distribution, upgraded
from childsim.corpus.sources import counts_file, counts_rows
from childsim.corpus.sources.event_tables import events_in, read_trials
from childsim.errors import InputError, unknown
from childsim.files import located, version_of
from childsim.learning.phenomenon import Phenomenon
from childsim.schema import Listed, Strict, Text
from childsim.tables import plain_name, unambiguous

if TYPE_CHECKING:
    from childsim.corpus.counts.result import CorpusCount


class Coding(Strict):
    """Which speech in transcripts is counted, and how."""

    speakers: Listed[str] | None = None
    ages: Text | None = None
    children: Listed[str] | None = None
    child_table: Text | None = None
    path_pattern: str | None = None
    tagger: str | None = None
    coder: str | None = None
    patterns: dict[str, str] | None = None
    choices: dict[str, str | int | float] | None = None
    scheme: str | None = None
    window: int | None = Field(None, ge=0, le=1000)
    modifiers: str | None = None

    def coding(self) -> dict[str, Any]:
        given = {name: getattr(self, name) for name in Coding.model_fields}
        return {name: value for name, value in given.items() if value is not None}


class InMemory:
    """What count_corpus returned, kept so that it can be split into groups. It is never stored."""

    def __init__(self, count: "CorpusCount | None" = None) -> None:
        self.count = count

    def __reduce__(self) -> tuple[Any, ...]:
        return InMemory, ()


class Source(Coding):
    """A built-in corpus or a path (`source`), or counts given in place, for one or more groups."""

    source: Text | None = None
    counts: dict[str, float] | None = None
    groups: "list[Source] | None" = None
    utterances: float | None = None
    name: str | None = None
    standard_errors: dict[str, float] = {}
    intervals: dict[str, tuple[float, float]] = {}
    statistics: dict[str, float] = {}
    about: dict[str, Any] = {}  # the rest of a Distribution
    notes: tuple[str, ...] = ()
    in_memory: InstanceOf[InMemory] | None = Field(None, exclude=True, repr=False)

    @classmethod
    def from_shorthand(cls, given: Any) -> Any:
        if hasattr(given, "columns"):  # a data frame
            if "coded_as" in given.columns:
                return cls.from_shorthand(_counted_sheet(given))
            groups = counts_rows.from_frame(given)
            return {"groups": groups} if groups[1:] else cls.from_shorthand(groups[0])
        if hasattr(type(given), "distribution"):  # what count_corpus returns
            return cls.from_shorthand(given.distribution) | {"in_memory": InMemory(given)}
        if isinstance(given, Distribution):
            about = {key: getattr(given, key) for key in counts_rows.ABOUT if key != "notes"}
            own = {k: v for k, v in vars(given).items() if k in cls.model_fields and k not in about}
            return own | {"source": None, "about": about}
        keys = {str(key).lower() for key in given} if isinstance(given, dict) else None
        if keys and keys.isdisjoint({"source", "counts", "groups"}):
            return {"counts": given}
        return {"source": given} if isinstance(given, str | Path) else upgraded(given)

    @model_validator(mode="after")
    def _one_or_the_other(self) -> "Source":
        if [self.source, self.counts, self.groups].count(None) != 2:
            raise ValueError("give a corpus either a source or counts")
        return self


def _counted_sheet(frame: Any) -> "CorpusCount":
    from childsim.corpus.counts.counting import count_corpus

    with TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder, "sheet.csv"), index=False)
        try:
            return count_corpus(path, events=True)
        except InputError as error:
            cause = str(error).replace(str(path), "the sheet's frame")
            hint = "For only some children, pass those rows of count.by('child')"
            raise InputError(f"{cause}. {hint}") from None


def load(
    source: Source,
    phenomenon: Phenomenon,
    defaults: dict[str, Any],
    *,
    code: Any = None,
    by: Sequence[str] = (),
    events: bool = False,
    every_coding: bool = False,
    workers: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> list[Distribution]:
    """One distribution for each group. A file or frame of groups' counts gives them unasked.

    With `every_coding`, they come again for each other reasonable way to code the transcripts.
    With `events`, each has its recordings in `heard`.
    """
    coding = defaults | source.coding()
    count = source.in_memory and source.in_memory.count
    path = Path(source.source or "")
    is_table = events and path.suffix.lower() in counts_file.SUFFIXES and version_of(path)
    if is_table and (trials := read_trials(path, phenomenon.type_named, _fields(phenomenon))):
        if coding or by or every_coding:
            raise InputError(f"{path}: is a table of trials, so it can't be coded or split")
        return _named([trials], source.name)
    if groups := _counts(source, phenomenon, by):
        if coding or (not count and (every_coding or events)):
            option = next(iter(coding), "coding_choices" if every_coding else "the order heard")
            raise InputError(
                f"{groups[0].name}: {option} applies to transcripts, but this is only counts"
            )
        if not count:
            if by:
                _refuse_other_groups(groups, by)
            return _named(groups, source.name)
    if not count:
        from childsim.corpus.counts.counting import count_corpus  # slow to import

        choices = coding.pop("choices", {})
        count = count_corpus(
            str(source.source),
            phenomenon=phenomenon,
            code=code,
            events=events,
            workers=workers,
            progress=progress and (lambda done, files: progress(done / files)),
            **choices | coding,
        )
    count = count.with_events() if events else count
    name = None if by and source.name == count.name else source.name  # groups have their own
    found = _named(count.distributions(by), name)
    for label, other in count.under_other_choices().items() if every_coding else ():
        # That another choice leaves no events is a finding, not a fault.
        parts = other.groups(by) if by else [other]
        usable = [part.unchecked_distribution() for part in parts if not part.no_estimate]
        found += [replace(each, name=f"{each.name}, {label}") for each in _named(usable, name)]
    try:
        return [each.with_types_named(phenomenon.type_named) for each in found]
    except InputError as error:
        raise InputError(
            f"the coder {count.coder.name} doesn't fit {phenomenon.name}: {error}. "
            "Name or declare a phenomenon with the coder's types"
        ) from None


def with_events_read(corpus: Any, phenomenon: Callable[[], Phenomenon], by: Sequence[str]) -> Any:
    """A frame with a column for each field can be read only once the phenomenon is known."""
    if isinstance(corpus, list | tuple):
        return [with_events_read(each, phenomenon, by) for each in corpus]
    if hasattr(corpus, "to_frame"):  # a series of counts, as from value_counts
        index = corpus.index.names
        corpus = corpus.rename_axis(index if index[1:] else "type").to_frame("count")
    if not hasattr(corpus, "columns") or not (fields := _fields(found := phenomenon())):
        return corpus
    names = {plain_name(str(name)) for name in (*corpus.columns, *corpus.index.names)}
    if names & {"type", "coded_as"}:
        return corpus
    groups = events_in(corpus, found.type_named, fields, by)
    return {"groups": groups} if by else groups[0]


def _fields(phenomenon: Phenomenon) -> list[str]:
    """The columns in which a table may give its events."""
    return list(getattr(phenomenon.event_named, "fields", ()))


def _named(groups: list[Distribution], name: str | None) -> list[Distribution]:
    """Groups go by their labels, after any name that the user gave their corpus."""
    if not name:
        return groups
    return [
        replace(each, name=f"{name}, {each.name}" if each.labels and groups[1:] else name)
        for each in groups
    ]


def _refuse_other_groups(groups: list[Distribution], by: Sequence[str]) -> None:
    from childsim.corpus.counts.breakdown import label_columns

    has = set(groups[0].labels)
    if not (has and {*has, "corpus"} == {*label_columns(by, has), "corpus"}):
        held = f"by {', '.join(groups[0].labels)}" if has else "totals"
        raise InputError(
            f"{groups[0].source}: these counts are {held}, "
            f"not by {', '.join(by)}; name the transcripts, or count them with that --by"
        )


def _counts(
    source: Source, phenomenon: Phenomenon, by: Sequence[str] = ()
) -> list[Distribution] | None:
    """None for transcripts or a coding sheet."""
    if source.groups:
        return [
            each
            for group in source.groups
            for each in _named(_counts(group, phenomenon) or [], group.name)
        ]
    if source.counts is not None:
        return [_given_in_place(source, source.counts, phenomenon.type_named)]
    text = str(source.source)
    path, fields = Path(text), _fields(phenomenon)
    if built_in := phenomenon.corpora.get(name := text.strip().lower()):
        if isinstance(built_in.counts, Path):
            groups = counts_file.read_counts(built_in.counts, phenomenon.type_named, fields)
        else:
            groups = _counts(Source(counts=built_in.counts), phenomenon)
        if not groups:
            raise InputError(f"{built_in.counts}: {counts_file.NO_HEADER}")
        return [replace(groups[0], name=name, source=built_in.meaning, notes=built_in.notes)]
    if not located(path).exists():
        if len(path.parts) > 1 or path.suffix:
            raise InputError(f"{text}: no such file or folder")
        raise unknown("corpus, file or folder", text, phenomenon.corpora)
    if version_of(path) and path.suffix.lower() in counts_file.SUFFIXES:
        return counts_file.read_counts(path, phenomenon.type_named, fields, by)
    return None


def _given_in_place(
    source: Source, counts: dict[str, float], name_type: Callable[[str], str]
) -> Distribution:
    rows = [("counts", {"type": kind, "count": str(n)}) for kind, n in counts.items()]
    if source.utterances is not None:
        about = json.dumps({"format": counts_rows.FORMAT} | source.about)
        size = {"type": "utterances", "count": unambiguous(source.utterances), "about": about}
        rows.append(("counts", size))
    found = counts_rows.from_rows(
        "own counts", rows, name_type, "counts", counted=bool(source.intervals)
    )
    return replace(
        found,
        standard_errors={name_type(kind): each for kind, each in source.standard_errors.items()},
        intervals={name_type(kind): each for kind, each in source.intervals.items()},
        statistics=found.statistics | source.statistics,
        notes=tuple(dict.fromkeys((*source.notes, *found.notes))),
        labels=source.about.get("labels", {}),
    )
