"""Events in the order in which a child heard them."""

from collections import defaultdict
from math import inf

from childsim.corpus.distribution import HeardRecording
from childsim.corpus.tally import Group, RecordedEvent, Recording, Tally


def in_order(tally: Tally) -> tuple[HeardRecording, ...]:
    """By the child's age, then in the order of the files. Those with no age come last."""
    groups: dict[Recording, list[Group]] = defaultdict(list)
    events: dict[Recording, list[RecordedEvent]] = defaultdict(list)
    for group in tally.utterances:
        groups[group.recording].append(group)
    for event in tally.events:
        events[event.group.recording].append(event)
    recordings = [
        HeardRecording(
            own[0].file,
            own[0].child,
            min((each.age_months for each in own if each.age_months is not None), default=None),
            sum(tally.utterances[each] for each in own),
            tuple(event.type for event in events[recording]),
            tuple(event.line for event in events[recording]),
            tuple(event.text for event in events[recording]),
        )
        for recording, own in groups.items()
    ]
    return tuple(sorted(recordings, key=lambda each: inf if each.age is None else each.age))
