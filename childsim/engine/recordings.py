"""When real events are heard, for the samplings that keep their order."""

from collections.abc import Container, Sequence
from itertools import groupby, repeat
from typing import NamedTuple

from childsim.corpus.distribution import Distribution, HeardRecording
from childsim.errors import InputError

AN_HOUR = 0.001  # in months, roughly: how long a recording is taken to last
MAX_AGES = 10_000


class RealEvent(NamedTuple):
    type: str
    file: str
    line: int
    text: str  # empty where the words were not stored


class Stretch(NamedTuple):
    """From an age until the next stretch, infants hear whole recordings from among these."""

    start: float
    recordings: list[list[RealEvent]]


def events_of(recording: HeardRecording, types: Container[str]) -> list[RealEvent]:
    parts = recording.types, repeat(recording.file), recording.lines, recording.texts or repeat("")
    return [each for each in map(RealEvent, *parts) if each.type in types]


def as_heard(
    corpus: Distribution, types: Container[str], first: float, last: float
) -> list[Stretch]:
    """Each recording once, at its age, with silence between. Without ages, all come evenly."""

    def joined(recordings: Sequence[HeardRecording]) -> list[list[RealEvent]]:
        return [[event for each in recordings for event in events_of(each, types)]]

    dated = [(each.age, each) for each in corpus.heard if each.age is not None]
    if not dated:
        return [Stretch(first, joined(corpus.heard))]
    for each in (each for each in corpus.heard if each.age is None):
        raise InputError(f"{each.file}: gives no age, though others do; leave it out with ages")
    within = [pair for pair in dated if first <= pair[0] < last]
    by_age = {age: [each for _, each in own] for age, own in groupby(within, lambda x: x[0])}
    if len(by_age) > MAX_AGES:
        raise InputError(f"{corpus.name}: has {len(by_age):,} ages; the limit is {MAX_AGES:,}")
    found = {first: Stretch(first, [])}
    for age, following in zip(by_age, [*list(by_age)[1:], last], strict=False):
        found[age] = Stretch(age, events := joined(by_age[age]))
        if (end := age + AN_HOUR * max(len(events[0]) / 1000, 1)) < following - AN_HOUR:
            found[end] = Stretch(end, [])
    return list(found.values())
