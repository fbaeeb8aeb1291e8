"""Sheets of format 1, which spread their totals over a JSON list in every row."""

import json
from collections.abc import Sequence
from typing import Any

from childsim.corpus.sheets.bookkeeping import CHANGED, Bookkeeping, totals_of
from childsim.corpus.sheets.columns import Cells
from childsim.corpus.tally import digest

# Format, the sheet's checksum, its rows, this row, speech, scheme, key, form, type, some totals.
_KINDS = [int, str, int, int, int, str, str, str, str, list]


def read_format_1(rows: Sequence[Cells]) -> Bookkeeping:
    """Also gives each row its speech_id, and its `coded_as` for the line, type and form."""
    stamps = []
    for cells in rows:
        if stamp := _stamp(cells["bookkeeping"]):
            stamps.append(stamp)
            speech, _, key, form, kind = stamp[4:9]
            line = cells["line"] if cells["key"] in ("", key) else "of another row"
            cells.update(key=key, speech_id=str(speech + 1), coded_as=f"{line}|{kind}|{form}")
    if not stamps:
        return Bookkeeping(1, fault=CHANGED)
    stamps.sort(key=lambda stamp: stamp[3])
    found = Bookkeeping(1, {"choices": {"scheme": stamps[0][5]}}, rows=stamps[0][2])
    try:
        entries = sorted(entry for stamp in stamps for entry in stamp[9])
        if digest(json.dumps([entries, [stamp[4:9] for stamp in stamps]])) != stamps[0][1]:
            raise ValueError
    except (ValueError, TypeError):
        found.fault = CHANGED
        return found
    header, speech, transcripts = (
        [values for _, kind, values in entries if kind == wanted]
        for wanted in ("header", "group", "transcript")
    )
    found.coder = {"choices": header[0]["choices"]}
    found.totals = totals_of(speech, transcripts, header[0]["totals"], header[0]["notes"])
    return found


def _stamp(text: str) -> list[Any]:
    try:
        values = json.loads(text)
        return values if list(map(type, values)) == _KINDS else []
    except (ValueError, TypeError, RecursionError):
        return []
