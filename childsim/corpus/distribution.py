"""How often each type of event occurs in some caregivers' speech, and how sure that is."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np

from childsim.corpus.coder import UNCODED
from childsim.corpus.counts.intervals import TAIL, gamma_interval, gamma_quantile
from childsim.errors import InputError
from childsim.tables import MAX_NUMBER

FORMAT_1_STATISTIC = "bare_per_modified"  # the only one that format 1 of each file could hold


@dataclass(frozen=True)
class HeardRecording:
    file: str
    child: str
    age: float | None  # in months
    utterances: int  # those counted, with or without an event
    types: tuple[str, ...]  # of each event, as spoken; some may be UNCODED
    lines: tuple[int, ...]
    texts: tuple[str, ...] = field(default=(), compare=False, repr=False)  # stored only if asked


@dataclass(frozen=True)
class Distribution:
    """Plain data, stored whole in a results folder, so that a rerun needs no corpus."""

    name: str
    counts: dict[str, float]  # by event type; uninformative speech is left out
    utterances: float | None = None  # the size of a sample; None for an infant's whole input
    source: str = ""
    # How uncertain each count is, where that doesn't follow from its being a Poisson count.
    standard_errors: dict[str, float] = field(default_factory=dict)
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)  # 95%
    statistics: dict[str, float] = field(default_factory=dict)  # the coder's, about the corpus
    notes: tuple[str, ...] = ()  # what a reader of the results must know about these counts
    labels: dict[str, Any] = field(default_factory=dict)  # which group of a breakdown this is
    # The rest is known only for counts that childsim made.
    coder: str = ""
    choices: dict[str, Any] = field(default_factory=dict)
    ages: tuple[float, float] | None = None  # the children's youngest and oldest, in months
    recordings: int = 0
    children: int = 0  # those that the transcripts name
    generalises_to: str = ""  # "children", "recordings", or only this "recording"
    rows: int = 0  # the words that the coder looked at
    reviewed: int = 0  # how many of them a person checked
    heard: tuple[HeardRecording, ...] = field(default=(), repr=False)  # where order was asked for

    def __post_init__(self) -> None:
        """A manifest or a scenario can give any numbers here, and NaN would be simulated."""
        numbers = [*self.counts.values(), *self.standard_errors.values(), self.utterances or 0]
        numbers += [*self.statistics.values(), *(self.ages or ())]
        numbers += [limit for limits in self.intervals.values() for limit in limits]
        if not all(0 <= each <= MAX_NUMBER for each in numbers) or self.utterances == 0:
            raise InputError(
                f"{self.name}: its numbers must be from 0 to {MAX_NUMBER:g}, and utterances above 0"
            )
        for kind, (low, high) in self.intervals.items():
            if not low <= self.counts.get(kind, 0) <= high:
                raise InputError(
                    f"{self.name}: the count of {kind} is outside its interval, {low:g} to "
                    f"{high:g}; change the interval too, or leave it out"
                )

    def stored(self, *, with_text: bool = False) -> dict[str, Any]:
        """As JSON. The transcripts' own words are left out unless asked for."""
        heard = [vars(each) | ({} if with_text else {"texts": ()}) for each in self.heard]
        return {name: copy(value) for name, value in vars(self).items()} | {"heard": heard}

    def with_types_named(self, name_type: Callable[[str], str]) -> "Distribution":
        """From a coder's spelling of the types to a phenomenon's."""
        names = {kind: name_type(kind) for kind in self.counts} | {UNCODED: UNCODED}
        if len(set(names.values())) < len(names):
            raise InputError("two of its types have the same name")
        renamed: dict[str, Any] = {
            part: {names[kind]: value for kind, value in getattr(self, part).items()}
            for part in ("counts", "standard_errors", "intervals")
        }
        heard = (replace(r, types=tuple(names[kind] for kind in r.types)) for r in self.heard)
        return replace(self, heard=tuple(heard), **renamed)

    def plausible(self, kind: str, levels: np.ndarray) -> np.ndarray:
        """Quantiles of what the count would be, on average, in this many utterances of such talk.

        Levels 0.025 and 0.975 give the 95% interval. A whole input is taken as certain, and so
        is the absence of a type that the coder doesn't look for.
        """
        count, levels = self.counts.get(kind, 0.0), np.asarray(levels, float)
        if self.utterances is None or (self.coder and kind not in self.counts):
            return np.full(levels.shape, float(count))
        variance = self.standard_errors.get(kind, count**0.5) ** 2
        one_more = variance / count if count else 1.0
        usual = gamma_interval(count, variance, one_more)
        below = np.minimum(gamma_quantile(count, variance, levels), count)
        above = np.maximum(gamma_quantile(count + one_more, variance + one_more**2, levels), count)
        # Each half of the gamma distribution is stretched to meet the interval's own limit.
        low, high = self.intervals.get(kind, usual)
        if 0 < low < count and 0 < usual[0] < count:
            below = count * (below / count) ** (np.log(low / count) / np.log(usual[0] / count))
        else:
            below = np.interp(levels, [TAIL, 0.5], [low, count])
        if usual[1] > count:
            above = count + (above - count) * (high - count) / (usual[1] - count)
        else:
            above = np.interp(levels, [0.5, 1 - TAIL], [count, high])
        return np.where(levels <= 0.5, below, above)


def upgraded(stored: Any) -> Any:
    """A distribution from a manifest or a scenario of format 1, in today's terms."""
    if not isinstance(stored, dict) or FORMAT_1_STATISTIC not in stored:
        return stored
    stored = dict(stored)
    value = stored.pop(FORMAT_1_STATISTIC)
    return stored if value is None else stored | {"statistics": {FORMAT_1_STATISTIC: value}}


def from_stored(stored: Any) -> Distribution:
    """From JSON of any format. Raises a ValueError where it is damaged."""
    return _reader().validate_python(upgraded(stored))


@cache
def _reader() -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(Distribution)


def noting_left_out(found: list[Distribution], lost: list[str]) -> list[Distribution]:
    note = f"Left out, since too little of their input could be coded: {'; '.join(lost)}."
    return [replace(each, notes=(*each.notes, note)) for each in found] if lost else found


def group_name(labels: dict[str, Any]) -> str:
    """Such as "Brown, Eve, age 18"."""
    plain = ("corpus", "child", "speaker", "code", "file")
    shown = {key: "unknown" if value in (None, "") else value for key, value in labels.items()}
    corpus = shown.get("corpus")
    if (corpus == "Unknown" and len(shown) > 1) or f"({corpus})" in str(shown.get("child")):
        del shown["corpus"]
    return ", ".join(
        str(value) if key in plain else f"{key.removesuffix('_band')} {value}"
        for key, value in shown.items()
    )


def statistic_of(corpora: Sequence[Distribution], name: str) -> float | None:
    """Of several, it is their mean by size. None unless each has it."""
    if not all(name in each.statistics for each in corpora):
        return None
    sizes = np.array([each.utterances or 1 for each in corpora], float)
    return float(np.dot([each.statistics[name] for each in corpora], sizes / sizes.sum()))
