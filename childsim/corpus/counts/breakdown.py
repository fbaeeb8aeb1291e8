"""Splits a corpus into groups: by child, by age, or by any other column."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any

from childsim.corpus.tally import Group, Tally
from childsim.errors import unknown
from childsim.tables import plain_name

Labels = dict[str, Any]  # a group's value in each column

COLUMNS: dict[str, Callable[[Group], Any]] = {
    "corpus": attrgetter("child.corpus"),
    "child": attrgetter("child.name"),
    "sex": attrgetter("child.sex"),
    "class": attrgetter("child.social_class"),
    "group": attrgetter("child.group"),
    "speaker": attrgetter("role"),
    "code": attrgetter("speaker"),
    "age": lambda group: None if group.age_months is None else int(group.age_months),
    "file": attrgetter("file"),
}
_OTHER_NAMES = {
    "social_class": "class",
    "ses": "class",
    "gender": "sex",
    "role": "speaker",
    "age_band": "age:6",
}
_BAND = re.compile(r"age(?:_band)?:([1-9]\d{0,2})")


def breakdown_keys(keys: Iterable[str] | str, own: Iterable[str] = ()) -> list[str]:
    """From what a user typed, such as "Child, age:6". `own` are the user's own columns."""
    listed = keys if isinstance(keys, str) else ",".join(keys)
    known = {plain_name(name): name for name in (*COLUMNS, *own)}
    names = []
    for name in filter(None, map(plain_name, listed.split(","))):
        name = known.get(name) or _OTHER_NAMES.get(name, name)
        if name not in known.values() and not _BAND.fullmatch(name):
            raise unknown("breakdown", name, [*known.values(), "age_band", "age:MONTHS"])
        names.append(name)
    return list(dict.fromkeys(names))


def label_columns(keys: Iterable[str], own: Iterable[str]) -> list[str]:
    return ["age_band" if _BAND.fullmatch(key) else key for key in breakdown_keys(keys, own)]


def split(tally: Tally, keys: Iterable[str] | str) -> list[tuple[Labels, Tally]]:
    """Each group's labels and tally, in order. A child is always given with its corpus."""
    groups = tally.groups()
    asked = breakdown_keys(
        keys, sorted({name for group in groups for name, _ in group.child.columns})
    )
    keys = ["corpus", *asked] if "child" in asked and "corpus" not in asked else asked
    values = {group: tuple(_value(key, group) for key in keys) for group in groups}
    parts: dict[tuple, Tally] = defaultdict(lambda: Tally(has_events=tally.has_events))
    for group, count in tally.utterances.items():
        parts[values[group]].utterances[group] = count
    for (group, coded), count in tally.words.items():
        parts[values[group]].words[group, coded] = count
    for event in tally.events:
        parts[values[event.group]].events.append(event)
    _share_totals(tally, parts.values())
    found = [
        (_labels(keys, label), parts[label])
        for label in sorted(parts, key=lambda label: [(each is None, each) for each in label])
    ]
    if keys != asked:
        _tell_namesakes_apart([labels for labels, _ in found])
    return found


def _value(key: str, group: Group) -> Any:
    if band := _BAND.fullmatch(key):
        months = int(band[1])
        return None if group.age_months is None else int(group.age_months) // months * months
    return COLUMNS[key](group) if key in COLUMNS else dict(group.child.columns).get(key)


def _labels(keys: list[str], values: tuple) -> Labels:
    labels = {}
    for key, value in zip(keys, values, strict=True):
        if band := _BAND.fullmatch(key):
            labels["age_band"] = None if value is None else f"{value}-{value + int(band[1]) - 1}"
        else:
            labels[key] = value
    return labels


def _tell_namesakes_apart(groups: list[Labels]) -> None:
    """So that grouping a frame by its child column can't merge two children."""
    corpora = Counter(child for _, child in {(each["corpus"], each["child"]) for each in groups})
    for labels in groups:
        if corpora[labels["child"]] > 1:
            labels["child"] = "{child} ({corpus})".format_map(labels)


def _share_totals(whole: Tally, parts: Iterable[Tally]) -> None:
    """A coder's totals are by recording, so only a group of whole recordings has them."""
    sizes = whole.recordings()
    for part in parts:
        own = part.recordings()
        if all(size == sizes[name] and name in whole.coder_totals for name, size in own.items()):
            for name in own:
                part.totals.update(whole.coder_totals[name])
