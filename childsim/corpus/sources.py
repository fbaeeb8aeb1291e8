"""From whatever a user names as a corpus to its distribution."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field, model_validator

from childsim.corpus import counts_file
from childsim.corpus.distribution import Distribution, upgraded
from childsim.errors import InputError, unknown
from childsim.files import located, version_of
from childsim.learning.phenomenon import Phenomenon
from childsim.schema import Listed, Strict, Text
from childsim.tables import unambiguous


class Coding(Strict):
    """Which speech in transcripts is counted, and how."""

    speakers: Listed[str] | None = None
    ages: Text | None = None
    scheme: str | None = None
    window: int | None = Field(None, ge=0, le=1000)
    modifiers: str | None = None

    def coding(self) -> dict[str, Any]:
        given = {name: getattr(self, name) for name in Coding.model_fields}
        return {name: value for name, value in given.items() if value is not None}


class Source(Coding):
    """A built-in corpus or a path (`source`), or counts given in place."""

    source: Text | None = None
    counts: dict[str, float] | None = None
    utterances: float | None = None
    name: str | None = None
    standard_errors: dict[str, float] = {}
    intervals: dict[str, tuple[float, float]] = {}
    statistics: dict[str, float] = {}
    about: dict[str, Any] = {}  # the rest of a Distribution
    notes: tuple[str, ...] = ()

    @classmethod
    def from_shorthand(cls, given: Any) -> Any:
        if hasattr(given, "distribution"):  # what count_corpus returns
            return cls.from_shorthand(given.distribution)
        if hasattr(given, "columns"):  # a data frame
            if not {"type", "count"} <= set(given.columns):
                raise InputError(
                    "a frame needs the columns type and count; pass count_corpus's result whole"
                )
            if given["type"].duplicated().any():
                raise InputError("the frame gives a type twice")
            return {"counts": dict(zip(given["type"], given["count"], strict=True))}
        if isinstance(given, Distribution):
            own = {key: value for key, value in vars(given).items() if key in cls.model_fields}
            about = {key: value for key, value in vars(given).items() if key not in own}
            return own | {"source": None, "about": about}
        if (
            isinstance(given, dict)
            and given
            and not {"source", "counts"} & {str(k).lower() for k in given}
        ):
            return {"counts": given}
        return {"source": given} if isinstance(given, str | Path) else upgraded(given)

    @model_validator(mode="after")
    def _one_or_the_other(self) -> "Source":
        if (self.source is None) == (self.counts is None):
            raise ValueError("give a corpus either a source or counts")
        return self


def load(
    source: Source,
    phenomenon: Phenomenon,
    defaults: dict[str, Any],
    *,
    every_coding: bool = False,
    workers: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> list[Distribution]:
    """One distribution, or with `every_coding`, one for each reasonable way to code transcripts."""
    coding = defaults | source.coding()
    groups = _counts(source, phenomenon)
    if groups and (coding or every_coding):
        option = next(iter(coding), "coding_choices")
        raise InputError(
            f"{groups[0].name}: {option} applies to transcripts, but this is only counts"
        )
    if groups:
        return groups if groups[1:] else [replace(groups[0], name=source.name or groups[0].name)]
    if not phenomenon.coder:
        raise InputError(f"{source.source}: found no header row with the columns type, count")

    from childsim.corpus import counting  # slow to import, and only transcripts need it

    path = str(source.source)
    coding |= {"workers": workers, "coder": phenomenon.coder()}
    if progress:
        coding["progress"] = lambda done, files: progress(done / files)
    if not every_coding:
        found = counting.count_corpus(path, **coding).distribution
        return [replace(found, name=source.name or found.name)]
    choices = counting.count_under_choices(path, **coding).items()
    return [replace(each, name=f"{source.name or each.name}, {label}") for label, each in choices]


def _counts(source: Source, phenomenon: Phenomenon) -> list[Distribution] | None:
    if source.counts is not None:
        rows = [("counts", {"type": kind, "count": str(n)}) for kind, n in source.counts.items()]
        if source.utterances is not None:
            about = json.dumps({"format": counts_file.FORMAT} | source.about)
            size = {"type": "utterances", "count": unambiguous(source.utterances), "about": about}
            rows.append(("counts", size))
        found = counts_file.from_rows("own counts", rows, phenomenon.type_named, "counts")
        details: dict[str, Any] = {
            key: {phenomenon.type_named(kind): each for kind, each in getattr(source, key).items()}
            for key in ("standard_errors", "intervals")
        }
        details |= {"statistics": found.statistics | source.statistics}
        return [replace(found, notes=(*source.notes, *found.notes), **details)]
    text = str(source.source)
    path = Path(text)
    if built_in := phenomenon.corpora.get(name := text.strip().lower()):
        if isinstance(built_in.counts, Path):
            groups = counts_file.read_counts(built_in.counts, phenomenon.type_named)
        else:
            groups = _counts(Source(counts=built_in.counts), phenomenon)
        if not groups:
            raise InputError(f"{built_in.counts}: found no header row with the columns type, count")
        return [replace(groups[0], name=name, source=built_in.meaning, notes=built_in.notes)]
    if not located(path).exists():
        if len(path.parts) > 1 or path.suffix:
            raise InputError(f"{text}: no such file or folder")
        raise unknown("corpus, file or folder", text, phenomenon.corpora)
    if version_of(path) and path.suffix.lower() in counts_file.SUFFIXES:
        return counts_file.read_counts(path, phenomenon.type_named)
    return None
