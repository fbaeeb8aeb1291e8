"""A counts file: a table with the columns type and count, for one corpus or several groups."""

import csv
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from childsim.corpus.coder import UNINFORMATIVE
from childsim.corpus.distribution import FORMAT_1_STATISTIC, Distribution, from_stored, group_name
from childsim.errors import InputError
from childsim.files import (
    Version,
    new_file,
    read_bytes,
    refuse_unless_replaceable,
    version_of,
)
from childsim.learning.event_columns import BETWEEN
from childsim.tables import (
    MAX_TABLE_MB,
    Row,
    as_text,
    decimal_marks,
    find_table,
    number,
    plain_name,
    unambiguous,
)

FORMAT = 2
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
NO_HEADER = "found no header row with the columns type, count"
NUMBERS = ("count", "standard_error", "low", "high")
# What the `about` cell of the row `utterances` holds, as JSON.
ABOUT = (
    *("coder", "choices", "ages", "recordings", "children", "generalises_to", "rows", "reviewed"),
    *("labels", "notes"),
)
_STATISTIC = "statistic"  # in `about`, for a row that is no event type
_MOST_PER_UTTERANCE = 5  # events, in counts made by hand

Placed = list[tuple[str, Row]]  # each row with its place, for messages


def read_counts(
    path: Path, name_type: Callable[[str], str], fields: Sequence[str] = ()
) -> list[Distribution] | None:
    """One distribution for each group in the file. None where it holds some other table.

    Where events have `fields`, the file may have a column for each, in place of `type`.
    """
    data = read_bytes(path, MAX_TABLE_MB)
    rows = find_table(path, ("type", "count"), data)
    if rows is None and path.suffix.lower() == ".txt" and b"*" not in data:  # nor is it CHAT
        raise InputError(f"{path}: {NO_HEADER}")
    if rows is None:
        return _read_events(path, data, name_type, fields) if fields else None
    placed = [(f"{path}, line {line}", row) for line, row in rows]
    marks = _decimal_marks(path, data, [row for _, row in placed])
    groups = in_groups(placed)
    if len(groups) == len(placed):  # a column of row numbers tells no groups apart
        groups = [({}, placed)]
    found = [
        from_rows(group_name(labels) or path.stem, group, name_type, path, marks, labels)
        for labels, group in groups
    ]
    sizeless = [each.name for each in found if each.utterances is None]
    if 0 < len(sizeless) < len(found):
        raise InputError(
            f"{path}: the group '{sizeless[0]}' has no row for utterances, unlike the others; "
            "add one, or mend its spelling"
        )
    return found


def _read_events(
    path: Path, data: bytes, name_type: Callable[[str], str], fields: Sequence[str]
) -> list[Distribution]:
    """Rows may repeat, and with no column `count`, each is one event."""
    columns, counts = [plain_name(field) for field in fields], defaultdict[str, float](float)
    if (found := find_table(path, columns, data)) is None:
        raise InputError(f"{path}: found no header row with the columns {', '.join(fields)}")
    rows = [(line, row | {"type": "", "count": row.get("count", "1")}) for line, row in found]
    marks = _decimal_marks(path, data, [row for _, row in rows])
    for line, row in rows:
        try:
            kind = name_type(BETWEEN.join(row[column] for column in columns))
            counts[kind] += _number(row["count"], marks, "the count")
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    notes = tuple(_doubts(counts, None, path))
    return [Distribution(path.stem, dict(counts), source=str(path), notes=notes)]


def _decimal_marks(path: Path, data: bytes, rows: list[Row]) -> str:
    """Both, where the file doesn't show which it uses. Then 3.805 is refused, not guessed at."""
    if path.suffix.lower() == ".xlsx":  # its real numbers come in a form that reads only one way
        return ".,"
    cells = [row.get(name, "") for row in rows for name in NUMBERS]
    whole = [row["count"] for row in rows if plain_name(row["type"]) == "utterances"]
    # Where decimals have commas, spreadsheets put semicolons or tabs between the cells.
    either = b";" in data or b"\t" in data or any("." in cell for cell in cells)
    return decimal_marks(cells, whole) or (".," if either else ".")


def in_groups(rows: Placed) -> list[tuple[Row, Placed]]:
    """Where types repeat, the named columns to the left of `type` tell the groups apart."""
    kinds = [row["type"] for _, row in rows if not row["type"].startswith("#")]
    if len(set(kinds)) == len(kinds):
        return [({}, rows)]
    header = list(rows[0][1])
    keys = [k for k in header[: header.index("type")] if k not in NUMBERS and "column_" not in k]
    groups: dict[tuple[str, ...], Placed] = defaultdict(list)
    for place, row in rows:
        groups[tuple(row[key] for key in keys)].append((place, row))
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
        try:
            statistic = row.get("about") == _STATISTIC or label == FORMAT_1_STATISTIC
            kind = label if statistic or label == "utterances" else name_type(_unescaped(row))
            if kind in seen:
                raise InputError(f"{kind} is given twice; columns that name groups go left of type")
            seen.add(kind)
            if kind == "utterances":
                found |= _sample(row)
            elif statistic:
                found["statistics"][kind] = _number(row["count"], marks, kind)
            else:
                _add_count(found, kind, row, marks)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    for numbers in ("counts", "standard_errors", "intervals"):
        found[numbers].pop(UNINFORMATIVE, None)
    if not (counted or found.get("coder")):
        found["notes"] = tuple(_doubts(found["counts"], found.get("utterances"), source))
    for key, text in (labels or {}).items():  # `about` keeps numbers as numbers
        if str(found["labels"].get(key, text)) not in (text, text.removeprefix("'"), "None"):
            found["labels"][key] = text
    return Distribution(name, source=str(source), **found)


def _unescaped(row: Row) -> str:
    kind = row["type"]
    return kind[1:] if as_text(kind[1:]) == kind else kind


def _add_count(found: dict[str, Any], kind: str, row: Row, marks: str) -> None:
    found["counts"][kind] = _number(row["count"], marks, f"the count of {kind}")
    given = {
        name: _number(row[name], marks, f"the {name} of {kind}")
        for name in NUMBERS[1:]
        if row.get(name, "") not in ("", "NA")
    }
    if "standard_error" in given:
        found["standard_errors"][kind] = given["standard_error"]
    if "low" in given and "high" in given:
        found["intervals"][kind] = given["low"], given["high"]


def _sample(row: Row) -> dict[str, Any]:
    """The number of utterances, and what childsim recorded about them."""
    utterances = _number(row["count"], "", "the count of utterances")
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


def _doubts(counts: dict[str, float], utterances: float | None, source: object) -> Iterator[str]:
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


def _number(cell: str, marks: str, what: str) -> float:
    if not cell:
        raise InputError(f"{what} is missing; write 0 if there are none")
    try:
        return number(cell, marks)
    except ValueError as error:
        raise InputError(f"{what} {error}") from None


def _is_sum(cell: str, marks: str, found: dict[str, Any]) -> bool:
    """A spreadsheet's total row. Any other 'total' might mean utterances, so it is refused."""
    try:
        total = _number(cell, marks, "total")
    except InputError:
        return False
    events = sum(found["counts"].values())
    rest = found.get("utterances", 0) + sum(found["statistics"].values())
    return min(abs(total - events), abs(total - events - rest)) < 0.01


def check_counts_path(path: Path, overwrite: bool) -> Version | None:
    """The version to replace. Only a counts file goes, never a sheet or a transcript."""
    if path.suffix.lower() == ".xlsx":
        raise InputError(f"{path}: a counts file is written as CSV; end its name in .csv")
    over = version_of(path) if overwrite else None
    if over and find_table(path, ("type", "count")) is None:
        over = None
    refuse_unless_replaceable(path, over)
    return over


def write_counts(path: Path, samples: Sequence[Distribution], overwrite: bool) -> None:
    rows = [[*samples[0].labels, "type", *NUMBERS, "about"]]
    for sample in samples:
        labels = ["" if each is None else each for each in sample.labels.values()]
        about = {"format": FORMAT} | {name: getattr(sample, name) for name in ABOUT}
        own: list[list[Any]] = [
            [kind, count, sample.standard_errors[kind], *sample.intervals[kind], ""]
            for kind, count in sample.counts.items()
        ]
        own.append(["utterances", sample.utterances, "", "", "", json.dumps(about)])
        own += [[name, value, "", "", "", _STATISTIC] for name, value in sample.statistics.items()]
        rows += [list(map(_cell, [*labels, *row])) for row in own]
    with (
        new_file(path, over=check_counts_path(path, overwrite)) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        csv.writer(file, lineterminator="\n").writerows(rows)


def _cell(value: str | float) -> str:
    return as_text(value) if isinstance(value, str) else unambiguous(value).removesuffix(".0")
