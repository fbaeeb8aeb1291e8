"""Coding sheets handed back as the corpus."""

from collections import Counter
from pathlib import Path
from typing import Any

from childsim.corpus.coder import Coder
from childsim.corpus.notes import refuse_empty
from childsim.corpus.readers.people import age_in
from childsim.corpus.readers.transcript import UNKNOWN
from childsim.corpus.selection import Selection
from childsim.corpus.sheets.bookkeeping import RESTORE, restored
from childsim.corpus.sheets.corrections import count_rows
from childsim.corpus.sheets.sheet import RETIRED, SheetRow
from childsim.corpus.tally import Group, Row, Tally
from childsim.errors import InputError


def tally_sheets(
    sheets: dict[Path, list[SheetRow]], selection: Selection, coder: Coder, fixed: set[str]
) -> tuple[dict[Path, Tally], Coder]:
    """A sheet brings the choices that it was coded under, and all else has to share them."""
    tallies = {}
    for path, rows in sheets.items():
        tally, own = _tally(path, rows)
        if not tally.rows:
            raise InputError(f"{path}: the sheet has no rows to count")
        if own:
            for name in sorted(fixed):
                if own[name] != coder.choices[name]:
                    raise InputError(
                        f"{path}: was coded with {name} {own[name]}, not "
                        f"{coder.choices[name]}; recode its transcripts with --sheet"
                    )
            coder, fixed = coder.choose(**own), set(own)
        tallies[path] = _narrowed(path, tally, selection)
        count_rows(tally, coder)
    if len(tallies) > 1 and not all(tally.transcripts for tally in tallies.values()):
        raise InputError("a sheet without its bookkeeping column can only be counted by itself")
    return tallies, coder


def _tally(path: Path, rows: list[SheetRow]) -> tuple[Tally, dict[str, Any] | None]:
    """The rows and totals of a whole sheet. One made by hand has no totals and no choices."""
    rows = [row for row in rows if row.cells["type"] != RETIRED]
    stamps = [row.stamp for row in rows if row.stamp]
    if not stamps:
        return Tally(rows=[Row(_visible_group(row), row.cells) for row in rows]), None
    seen: set[int] = set()
    for place, _, stamp in rows:
        if stamp is None:
            raise InputError(f"{place}: no bookkeeping; remove an added row, or {RESTORE}")
        if stamp.sheet != stamps[0].sheet:
            raise InputError(f"{place}: a row from another sheet; keep sheets in separate files")
        if stamp.row in seen:
            raise InputError(f"{place}: this row is in the sheet twice; remove one")
        seen.add(stamp.row)
    return restored([(row.stamp, row.cells) for row in rows if row.stamp], str(path))


def _visible_group(row: SheetRow) -> Group:
    child, speaker, role = (row.cells[name] or UNKNOWN for name in ("child", "speaker", "role"))
    try:
        return Group(row.cells["file"], child, speaker, role, age_in(row.cells["age_months"]))
    except ValueError as error:
        raise InputError(f"{row.place}: age_months {error}") from None


def _narrowed(path: Path, tally: Tally, selection: Selection) -> Tally:
    tally.heard = tally.utterances.copy() or Counter(row.group for row in tally.rows if row.group)
    kept = {
        group
        for group in tally.heard
        if (not selection.speakers or selection.has_speaker(group.speaker, group.role))
        and selection.has_age(group.age_months)
    }
    if not kept:
        refuse_empty(Tally(heard=tally.heard), selection, str(path))
    if len(kept) < len(tally.heard):
        tally.utterances = Counter({g: n for g, n in tally.utterances.items() if g in kept})
        tally.rows = [row for row in tally.rows if row.group in kept]
        tally.totals = Counter(unread=tally.totals["unread"])  # the others are for the whole sheet
        tally.notes.append("m : n is not known for a part of a sheet.")
    return tally


def refuse_overlap(path: Path, sheet: Tally, others: Tally) -> None:
    if others.utterances and not sheet.transcripts:
        raise InputError(
            f"{path}: without its bookkeeping column, it can only be counted by itself"
        )
    words = {read.file: read.fingerprint for read in sheet.transcripts}
    counted = {read.file: read.fingerprint for read in others.transcripts}
    speech = {
        (counted.get(group.file), group.speaker, group.age_months) for group in others.utterances
    }
    for group in sheet.utterances:
        if (words[group.file], group.speaker, group.age_months) in speech:
            raise InputError(
                f"{path}: {group.file} would be counted twice; name the sheet alone, or name the "
                "transcripts and give the sheet to --sheet"
            )
