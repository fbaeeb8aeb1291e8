"""Rows of types and counts as distributions, whether from a file, a frame or a scenario."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from childsim.corpus.coder import UNINFORMATIVE
from childsim.corpus.distribution import (
    FORMAT_1_STATISTIC,
    Distribution,
    from_stored,
    group_name,
    noting_left_out,
)
from childsim.errors import InputError, errors_at
from childsim.tables import MISSING, Row, as_text, decimal_marks, number, plain_name, unambiguous

FORMAT = 2
NUMBERS = ("count", "standard_error", "low", "high")
# What the `about` cell of the row `utterances` holds, as JSON.
ABOUT = (
    *("coder", "choices", "ages", "recordings", "children", "generalises_to", "rows", "reviewed"),
    *("labels", "notes"),
)
STATISTIC = "statistic"  # in `about`, for a row that is no event type
_OF_THE_SAMPLE = ("utterances", "uncoded", "unshared", "recordings", "children", "generalises_to")
_MOST_PER_UTTERANCE = 5  # events, in counts made by hand

Placed = list[tuple[str, Row]]  # each row with its place, for messages


def from_frame(frame: Any) -> list[Distribution]:
    """One made by hand, or one of those that count_corpus gives."""
    frame = frame.reset_index(drop=not any(frame.index.names))
    frame = frame.rename(columns=lambda name: plain_name(str(name)))
    if not ({"type", "count"} <= set(frame) or {"type", "estimate", "utterances"} <= set(frame)):
        raise InputError("a frame needs the columns type and count, or those of count.counts")
    records = frame.astype(object).where(frame.notna(), "").to_dict("records")
    numbers = (*NUMBERS, "estimate", "utterances")
    rows = [
        (
            f"the frame, row {number}",
            {name: (unambiguous if name in numbers else str)(cell) for name, cell in row.items()},
        )
        for number, row in enumerate(records)
    ]
    return from_table("own counts", rows, str, "a data frame", ".")


def from_table(
    name: str, rows: Placed, name_type: Callable[[str], str], source: object, marks: str
) -> list[Distribution]:
    """One distribution for each group. Groups with no estimate are left out, with a note."""
    estimated = bool(rows) and "count" not in rows[0][1]  # as in the frames of count_corpus
    if estimated:
        rows = [(place, row | {"count": row["estimate"]}) for place, row in rows]
    found, lost = [], []
    for labels, group in _in_groups(rows):
        own = group_name(labels) or name
        if estimated and any(row["count"] in MISSING for _, row in group):
            lost.append(own)
            continue
        sizes = {row.get("utterances", "") for _, row in group} - {*MISSING}
        if len(sizes) > 1 or (estimated and not sizes):
            raise InputError(f"{source}: the rows of {own} must all give one number of utterances")
        group += [(f"{source}, {own}", {"type": "utterances", "count": size}) for size in sizes]
        found.append(from_rows(own, group, name_type, source, marks, labels, estimated))
    if not found:
        raise InputError(f"{source}: has no estimate: too little of the corpus could be coded")
    sizeless = [each.name for each in found if each.utterances is None]
    if 0 < len(sizeless) < len(found):
        raise InputError(
            f"{source}: the group '{sizeless[0]}' has no row for utterances, unlike the others; "
            "add one, or mend its spelling"
        )
    return noting_left_out(found, lost)


def _in_groups(rows: Placed) -> list[tuple[Row, Placed]]:
    """Where types repeat, the named columns to the left of `type` tell the groups apart."""
    kinds = [row["type"] for _, row in rows if not row["type"].startswith("#")]
    if len(set(kinds)) == len(kinds):
        return [({}, rows)]
    header = list(rows[0][1])
    left = header[: header.index("type")]
    keys = [key for key in left if key not in (*NUMBERS, *_OF_THE_SAMPLE) and "column_" not in key]
    groups: dict[tuple[str, ...], Placed] = defaultdict(list)
    for place, row in rows:
        groups[tuple(row[key] for key in keys)].append((place, row))
    if len(groups) == len(rows) and "utterances" not in header:  # only a column of row numbers
        return [({}, rows)]
    return [(dict(zip(keys, values, strict=True)), group) for values, group in groups.items()]


def from_rows(
    name: str,
    rows: Placed,
    name_type: Callable[[str], str],
    source: object,
    marks: str = ".",
    labels: Row | None = None,
    counted: bool = False,
) -> Distribution:
    """`marks` are the possible decimal marks. Unless childsim `counted`, slips are looked for."""
    found: dict[str, Any] = {"counts": {}, "standard_errors": {}, "intervals": {}, "statistics": {}}
    found["labels"], seen = labels or {}, set()
    for place, row in rows:
        label = plain_name(row["type"])
        if label.startswith("#") or (label == "total" and _is_sum(row["count"], marks, found)):
            continue
        with errors_at(place):
            statistic = row.get("about") == STATISTIC or label == FORMAT_1_STATISTIC
            is_event = not statistic and label != "utterances"
            kind = name_type(_unescaped(row["type"])) if is_event else label
            if kind in seen:
                raise InputError(f"{kind} is given twice; columns that name groups go left of type")
            seen.add(kind)
            if kind == "utterances":
                found |= _sample(row)
            elif statistic:
                found["statistics"][kind] = count_in(row["count"], marks, kind)
            else:
                _add_count(found, kind, row, marks)
    for numbers in ("counts", "standard_errors", "intervals"):
        found[numbers].pop(UNINFORMATIVE, None)
    if not (counted or found.get("coder")):
        place = f"{source}, {name}" if labels else str(source)
        found["notes"] = tuple(remarks(found["counts"], found.get("utterances"), place))
    for key, text in (labels or {}).items():  # `about` keeps numbers as numbers
        if str(found["labels"].get(key, text)) not in (text, text.removeprefix("'"), "None"):
            found["labels"][key] = text
    return Distribution(name, source=str(source), **found)


def _unescaped(kind: str) -> str:
    """Without the quote that keeps a spreadsheet from taking it for a formula."""
    return kind[1:] if as_text(kind[1:]) == kind else kind


def _add_count(found: dict[str, Any], kind: str, row: Row, marks: str) -> None:
    found["counts"][kind] = count_in(row["count"], marks, f"the count of {kind}")
    given = {
        name: count_in(row[name], marks, f"the {name} of {kind}")
        for name in NUMBERS[1:]
        if row.get(name, "") not in MISSING
    }
    if "standard_error" in given:
        found["standard_errors"][kind] = given["standard_error"]
    if "low" in given and "high" in given:
        found["intervals"][kind] = given["low"], given["high"]


def _sample(row: Row) -> dict[str, Any]:
    """The number of utterances, and what childsim recorded about them."""
    utterances = count_in(row["count"], "", "the count of utterances")
    if utterances < 1:
        raise InputError("utterances must be at least 1, or left out for a whole input")
    if utterances % 1:
        raise InputError(f"utterances must be a whole number, not {row['count']}")
    if not row.get("about", "").startswith("{"):
        return {"utterances": utterances}
    try:
        about = json.loads(row["about"])
        if not (newer := about.pop("format") > FORMAT):
            read = from_stored(about | {"name": "", "counts": {}})
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError("its 'about' cell was changed; undo that, or empty it") from None
    if newer:
        raise InputError("this counts file is from a newer childsim; upgrade to read it")
    return {"utterances": utterances} | {name: getattr(read, name) for name in ABOUT}


def remarks(counts: dict[str, float], utterances: float | None, source: object) -> Iterator[str]:
    """Refuses numbers that can't be counts, and remarks on those that may not be."""
    total, fractions = sum(counts.values()), any(count % 1 for count in counts.values())
    if not total:
        raise InputError(
            f"{source}: holds no informative events, so there is nothing to learn from"
        )
    if utterances and fractions and total < 1.02:
        raise InputError(
            f"{source}: these add up to {total:.2g}, like proportions; give numbers of events"
        )
    if fractions and abs(total - 100) < 0.2:
        yield "These counts add up to 100. They are taken as numbers of events, not percentages."
    if utterances and total > utterances:
        crowded = f"{total:,.0f} events in only {utterances:,.0f} utterances"
        if total > _MOST_PER_UTTERANCE * utterances:
            raise InputError(f"{source}: has {crowded}; give the number of all that were searched")
        yield f"There are {crowded}. Check that the second number is all that were searched."


def marks_in_file(
    path: Path, data: bytes, cells: Collection[str], whole_numbers: Iterable[str] = ()
) -> str:
    """Both decimal marks, unless the file shows its own. Then 3.805 is refused, not guessed at."""
    if path.suffix.lower() == ".xlsx":  # its real numbers come in a form that reads only one way
        return ".,"
    # Where decimals have commas, spreadsheets put semicolons or tabs between the cells.
    either = b";" in data or b"\t" in data or any("." in cell for cell in cells)
    return decimal_marks(cells, whole_numbers) or (".," if either else ".")


def count_in(cell: str, marks: str, what: str) -> float:
    if not cell:
        raise InputError(f"{what} is missing; write 0 if there are none")
    try:
        return number(cell, marks)
    except ValueError as error:
        raise InputError(f"{what} {error}") from None


def _is_sum(cell: str, marks: str, found: dict[str, Any]) -> bool:
    """A spreadsheet's total row. Any other 'total' might mean utterances, so it is refused."""
    try:
        total = count_in(cell, marks, "total")
    except InputError:
        return False
    events = sum(found["counts"].values())
    rest = found.get("utterances", 0) + sum(found["statistics"].values())
    return min(abs(total - events), abs(total - events - rest)) < 0.01
