"""Coding sheets handed back as the corpus."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path

from childsim.corpus.coder import Choices
from childsim.corpus.corrections import count_rows
from childsim.corpus.notes import refuse_empty
from childsim.corpus.selection import Selection
from childsim.corpus.sheet import SheetRow, sheet_tally
from childsim.corpus.tally import Tally
from childsim.errors import InputError


def tally_sheets(
    sheets: dict[Path, list[SheetRow]], selection: Selection, asked: Choices, window: int | None
) -> tuple[dict[Path, Tally], Choices]:
    """A sheet brings the choices that it was coded under, and all else has to share them."""
    tallies, choices = {}, asked
    fixed = {name for name, value in asdict(asked).items() if value != getattr(Choices(), name)}
    fixed |= set() if window is None else {"window"}
    for path, rows in sheets.items():
        tally, own = sheet_tally(rows)
        if not tally.rows:
            raise InputError(f"{path}: the sheet has no rows to count")
        if own:
            for name in sorted(fixed):
                if getattr(own, name) != getattr(choices, name):
                    raise InputError(
                        f"{path}: was coded with {name} {getattr(own, name)}, not "
                        f"{getattr(choices, name)}; recode its transcripts with --sheet"
                    )
            choices, fixed = own, set(asdict(own))
        tallies[path] = _narrowed(path, tally, selection)
        count_rows(tally, choices.scheme)
    if len(tallies) > 1 and not all(tally.transcripts for tally in tallies.values()):
        raise InputError("a sheet without its bookkeeping column can only be counted by itself")
    return tallies, choices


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
