"""Counts in a data frame: one made by hand, or one of those that count_corpus gives."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from childsim.corpus.distribution import Distribution, group_name, noting_left_out
from childsim.corpus.sources.counts_file import NUMBERS, from_rows, in_groups
from childsim.errors import InputError
from childsim.tables import plain_name, unambiguous

_OF_THE_SAMPLE = ("utterances", "uncoded", "unshared", "recordings", "children", "generalises_to")


def count_sheet(frame: Any) -> Any:
    """Counts a coding sheet that was corrected as a frame."""
    from childsim.corpus.counts.counting import count_corpus

    with TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder, "sheet.csv"), index=False)
        return count_corpus(path, events=True)


def from_frame(frame: Any, name_type: Callable[[str], str]) -> list[Distribution]:
    """One distribution for each group. Groups with no estimate are left out, with a note."""
    frame = frame.reset_index(drop=not any(frame.index.names))
    frame = frame.rename(columns=lambda name: plain_name(str(name)))
    estimated = "estimate" in frame and "count" not in frame
    frame = frame.rename(columns={"estimate": "count"} if estimated else {})
    if not {"type", "count"} <= set(frame.columns):
        raise InputError("a frame needs the columns type and count, or those of count.counts")
    if estimated and ("utterances" not in frame or frame["utterances"].isna().any()):
        raise InputError("a frame of estimates needs its column utterances")
    records = frame.astype(object).where(frame.notna(), "").to_dict("records")
    if not records:
        raise InputError("the frame has no rows")
    rows = [
        (
            f"the frame, row {number}",
            {
                name: unambiguous(value) if name in NUMBERS else str(value)
                for name, value in record.items()
                if name not in _OF_THE_SAMPLE
            },
        )
        for number, record in enumerate(records)
    ]
    sizes = {place: each.get("utterances") for (place, _), each in zip(rows, records, strict=True)}
    found, lost = [], []
    for labels, group in in_groups(rows):
        name = group_name(labels) or "own counts"
        if estimated and not all(row["count"] for _, row in group):
            lost.append(name)
            continue
        if len(own := {sizes[place] for place, _ in group}) > 1:
            raise InputError(f"{name}: the frame's rows give different numbers of utterances")
        if utterances := own.pop():
            group.append((name, {"type": "utterances", "count": unambiguous(utterances)}))
        found.append(from_rows(name, group, name_type, "a data frame", ".", labels, estimated))
    if not found:
        raise InputError("the frame has no estimate: too little of the corpus could be coded")
    return noting_left_out(found, lost)
