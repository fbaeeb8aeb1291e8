"""Events in the order in which a child heard them."""

from collections import defaultdict
from math import inf

from childsim.corpus.coder import UNINFORMATIVE, Coder
from childsim.corpus.distribution import HeardRecording
from childsim.corpus.sheets.columns import whole_number
from childsim.corpus.sheets.corrections import persons_type
from childsim.corpus.tally import Group, RecordedEvent, Recording, Row, Tally

_PLACE = ("line", "word_number")


def heard_in_order(tally: Tally) -> tuple[HeardRecording, ...]:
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
            own[0].child.name,
            min((each.age_months for each in own if each.age_months is not None), default=None),
            sum(tally.utterances[each] for each in own),
            tuple(event.type for event in events[recording]),
            tuple(event.line for event in events[recording]),
            tuple(event.text for event in events[recording]),
        )
        for recording, own in groups.items()
    ]
    return tuple(sorted(recordings, key=lambda each: inf if each.age is None else each.age))


def events_of(rows: list[Row], coder: Coder) -> list[RecordedEvent]:
    """From a sheet's rows, so that they have a person's corrections."""
    rows = sorted(rows, key=lambda row: [whole_number(row.cells[name]) for name in _PLACE])
    types = [persons_type(row.cells, coder) or row.cells["type"] for row in rows]
    return [
        RecordedEvent(row.group, whole_number(row.cells["line"]), kind, row.cells["utterance"])
        for row, kind in zip(rows, types, strict=True)
        if row.group and kind != UNINFORMATIVE
    ]
