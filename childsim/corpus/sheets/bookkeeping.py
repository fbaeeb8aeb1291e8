"""What lets a sheet be counted without its transcripts (format 2).

`bookkeeping` is one cell, which holds the coder's choices and the number of utterances of each
speaker in each transcript. It runs on into more cells only where it is too long for one.
A row's `speech_id` says whose speech it is, and `coded_as` is a copy of what the coder wrote in it.
"""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from childsim.corpus.coder import Coder
from childsim.corpus.readers.transcript import UNKNOWN, Child
from childsim.corpus.sheets.columns import PLAN, Cells, letters, whole_number
from childsim.corpus.tally import Group, Read, Row, Tally, digest
from childsim.errors import InputError

FORMAT = 2
RESTORE = "count the transcripts again with --sheet, which restores it and keeps your corrections"
CHANGED = f"its bookkeeping was changed; {RESTORE}"
_CELL_CHARACTERS = 32_000
_PART = re.compile(r"part (\d{1,6}) of \d+: (.*);")
_DESCRIBING = ("name", "types", "open_types", "word_column", "columns", "link_column", "choices")


@dataclass
class Bookkeeping:
    format: int
    coder: dict[str, Any] = field(default_factory=dict)  # its attributes, as far as they are known
    totals: Tally = field(default_factory=Tally)  # all but the rows
    rows: int = 0
    checksum: str = ""
    fault: str = ""  # why the sheet can't be counted, although it can be recoded


def copied_columns(coder: Coder) -> tuple[str, ...]:
    return "line", "type", *coder.columns, coder.word_column, "reason", "needs_review"


def coded_as(cells: Cells, coder: Coder) -> str:
    return "|".join(cells[name].replace("|", "/") for name in copied_columns(coder))


def write_bookkeeping(rows: Sequence[Row], tally: Tally, coder: Coder) -> None:
    numbers = {group: number for number, group in enumerate(tally.utterances, start=1)}
    for row in rows:
        assert row.group
        row.cells["speech_id"] = str(numbers[row.group])
        row.cells["coded_as"], row.cells["bookkeeping"] = coded_as(row.cells, coder), ""
    record = {
        "format": FORMAT,
        "coder": {name: getattr(coder, name) for name in _DESCRIBING}
        | {"has_strata": type(coder).stratum is not Coder.stratum},
        "rows": len(rows),
        "checksum": checksum([row.cells for row in rows]),
        "totals": +tally.totals,
        "notes": tally.notes,
        "coder_totals": list(tally.coder_totals.items()),
        "speech": [[*_stored(group), count] for group, count in tally.utterances.items()],
        "transcripts": tally.transcripts,
    }
    text = json.dumps(record, separators=(",", ":"))
    text += digest(text)
    starts = range(0, len(text), _CELL_CHARACTERS)
    if len(starts) > len(rows):
        raise InputError(
            f"{len(rows):,} rows are too few to hold the totals of {len(tally.transcripts):,} "
            "transcripts; make a sheet for each corpus"
        )
    for number, (row, start) in enumerate(zip(rows, starts, strict=False), start=1):
        part = text[start : start + _CELL_CHARACTERS]
        row.cells["bookkeeping"] = f"part {number} of {len(starts)}: {part};"


def read_bookkeeping(rows: Sequence[Cells]) -> Bookkeeping:
    found = {cells["bookkeeping"] for cells in rows} - {""}
    parts = sorted((int(part[1]), part[2]) for part in map(_PART.fullmatch, found) if part)
    if len({number for number, _ in parts}) < len(parts):
        return Bookkeeping(
            FORMAT, fault="it has rows of another sheet; keep them in separate files"
        )
    text, end, check = "".join(part for _, part in parts).rpartition("}")
    if digest(text + end) != check:
        fault = f"its bookkeeping was changed, or a row that held it was deleted; {RESTORE}"
        return Bookkeeping(FORMAT, fault=fault)
    record = json.loads(text + end)
    if record["format"] > FORMAT:
        raise InputError("this sheet is from a newer childsim; upgrade to read it")
    totals = totals_of(record["speech"], record["transcripts"], record["totals"], record["notes"])
    totals.coder_totals = dict(_tuples(record["coder_totals"]))
    return Bookkeeping(FORMAT, record["coder"], totals, record["rows"], record["checksum"])


def totals_of(speech: list, transcripts: list, totals: dict[str, int], notes: list[str]) -> Tally:
    return Tally(
        utterances=Counter({_group(*_tuples(group)): count for *group, count in speech}),
        transcripts=[Read(*_tuples(read)) for read in transcripts],
        totals=Counter(totals),
        notes=notes,
    )


def checksum(rows: Sequence[Cells]) -> str:
    """The same in any order of the rows."""
    numbers = ("speech_id", *PLAN)
    lines = (
        f"{cells['key']} {letters(cells['coded_as'])} {[whole_number(cells[n]) for n in numbers]}"
        for cells in rows
    )
    return digest("\n".join(sorted(lines)))


def _stored(group: Group) -> list[Any]:
    file, (corpus, name, *facts), *speech = group
    return [file, name, *speech, corpus, *facts]


def _group(file: str, name: str, speaker: str, role: str, age: float | None, *more: Any) -> Group:
    """Format 1 stops after the age."""
    part, corpus, *facts = more or ("", UNKNOWN)
    return Group(file, Child(corpus, name, *facts), speaker, role, age, part)


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
