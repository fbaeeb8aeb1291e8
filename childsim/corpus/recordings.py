"""Events in the order in which a child heard them."""

from collections import defaultdict
from math import inf
from typing import NamedTuple

from childsim.corpus.tally import Group, RecordedEvent, Recording, Tally


class HeardRecording(NamedTuple):
    file: str
    part: str  # tells apart the recordings of one file
    corpus: str
    child: str
    age: float | None  # in months
    utterances: int  # those counted, with or without an event
    events: list[RecordedEvent]  # as spoken, with the uncoded ones


def in_order(tally: Tally) -> list[HeardRecording]:
    """By the child's age, then in the order of the files. Those with no age come last."""
    groups: dict[Recording, list[Group]] = defaultdict(list)
    events: dict[Recording, list[RecordedEvent]] = defaultdict(list)
    for group in tally.utterances:
        groups[group.recording].append(group)
    for event in tally.events:
        events[event.group.recording].append(event)
    recordings = [
        HeardRecording(
            *recording,
            own[0].corpus,
            own[0].child,
            min((each.age_months for each in own if each.age_months is not None), default=None),
            sum(tally.utterances[each] for each in own),
            events[recording],
        )
        for recording, own in groups.items()
    ]
    return sorted(recordings, key=lambda each: inf if each.age is None else each.age)
