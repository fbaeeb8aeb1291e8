"""From whatever a user names as a corpus to its distribution."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, model_validator

from childsim.corpus import counts_file
from childsim.corpus.built_in import BUILT_IN, RECALLED
from childsim.corpus.distribution import Distribution
from childsim.errors import InputError, unknown
from childsim.files import CORPORA, located, version_of
from childsim.learning.phenomenon import Phenomenon
from childsim.schema import Listed, Strict, Text


class Coding(Strict):
    """Which speech in transcripts is counted, and how."""

    speakers: Listed[str] | None = None
    ages: Text | None = None
    scheme: Literal["pearl-mis", "lwf"] | None = None
    window: int | None = Field(None, ge=0, le=1000)
    modifiers: Literal["adjectives", "standard", "compounds"] | None = None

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
    bare_per_modified: float | None = None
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
            return vars(given) | {"source": None}
        if (
            isinstance(given, dict)
            and given
            and not {"source", "counts"} & {str(k).lower() for k in given}
        ):
            return {"counts": given}
        return {"source": given} if isinstance(given, str | Path) else given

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
    found = _counts(source, phenomenon)
    if found and (coding or every_coding):
        option = next(iter(coding), "coding_choices")
        raise InputError(f"{found.name}: {option} applies to transcripts, but this is only counts")
    if found:
        return [replace(found, name=source.name or found.name)]
    if phenomenon.declared:
        raise InputError(f"{source.source}: found no header row with the columns type, count")

    from childsim.corpus import counting  # slow to import, and only transcripts need it

    path = str(source.source)
    coding["workers"] = workers
    if progress:
        coding["progress"] = lambda done, files: progress(done / files)
    if not every_coding:
        found = counting.count_corpus(path, **coding).distribution
        return [replace(found, name=source.name or found.name)]
    choices = counting.count_under_choices(path, **coding).items()
    return [replace(each, name=f"{source.name or each.name}, {label}") for label, each in choices]


def _counts(source: Source, phenomenon: Phenomenon) -> Distribution | None:
    if source.counts is not None:
        given = source.counts | (
            {} if source.utterances is None else {"utterances": source.utterances}
        )
        rows = [("counts", {"type": kind, "count": str(n)}) for kind, n in given.items()]
        found = counts_file.from_rows("own counts", rows, phenomenon.type_named, "counts", ".")
        details = {key: getattr(source, key) for key in ("standard_errors", "notes")}
        return replace(found, bare_per_modified=source.bare_per_modified, **details)
    text = str(source.source)
    path = Path(text)
    if (name := text.strip().lower()) in BUILT_IN:
        built_in = counts_file.read_counts(CORPORA / f"{name}.csv", phenomenon.type_named)
        assert built_in
        notes = (RECALLED,) if name == "pearl-mis-2016" else ()
        return replace(built_in, source=BUILT_IN[name], notes=notes)
    if not located(path).exists():
        if len(path.parts) > 1 or path.suffix:
            raise InputError(f"{text}: no such file or folder")
        raise unknown("corpus, file or folder", text, BUILT_IN)
    if version_of(path) and path.suffix.lower() in counts_file.SUFFIXES:
        return counts_file.read_counts(path, phenomenon.type_named)
    return None
