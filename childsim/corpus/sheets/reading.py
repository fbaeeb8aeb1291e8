"""Coding sheets handed back as the corpus."""

from collections import Counter
from pathlib import Path

from childsim.corpus.coder import Coder
from childsim.corpus.counts.notes import refuse_empty
from childsim.corpus.readers.ages import age_in
from childsim.corpus.readers.selection import Selection
from childsim.corpus.readers.transcript import UNKNOWN, Child, Problem, Transcript
from childsim.corpus.sheets.bookkeeping import CHANGED, FORMAT, RESTORE, checksum
from childsim.corpus.sheets.columns import mark_for_audit, whole_number
from childsim.corpus.sheets.corrections import audited_rows, count_rows
from childsim.corpus.sheets.sheet import Sheet, SheetRow
from childsim.corpus.tally import Group, Row, Tally
from childsim.errors import InputError


def tally_sheets(
    sheets: list[Sheet], selection: Selection, coder: Coder, fixed: set[str]
) -> tuple[dict[Path, Tally], Coder]:
    """A sheet brings its coder and the choices it was coded under, and all else has to share them.

    `fixed` are the choices that were asked for.
    """
    tallies, pools = {}, 0
    for sheet in sheets:
        if sheet.coder.name != sheets[0].coder.name:
            raise InputError(f"{sheet.path}: was coded by {sheet.coder.name}, unlike the others")
        tally = totals_and_rows(sheet)
        for name in sorted(fixed):
            if (own := sheet.coder.choices.get(name)) != coder.choices[name]:
                raise InputError(
                    f"{sheet.path}: was coded with {name} {own}, not {coder.choices[name]}; "
                    "recode its transcripts with --sheet"
                )
        coder, fixed = sheet.coder, set(sheet.coder.choices)
        if len(sheets) > 1:
            pools = _set_audit_apart([row.cells for row in tally.rows], coder, pools)
        count_rows(tally, coder)
        tallies[sheet.path] = _narrowed(sheet.path, tally, selection)
    if len(tallies) > 1 and not all(tally.transcripts for tally in tallies.values()):
        raise InputError("a sheet without its bookkeeping column can only be counted by itself")
    return tallies, coder


def totals_and_rows(sheet: Sheet) -> Tally:
    """Refuses a sheet that is not whole. One made by hand has no totals."""
    rows, book = sheet.counted, sheet.bookkeeping
    if not rows:
        raise InputError(f"{sheet.path}: the sheet has no rows to count")
    if not book:
        return Tally(rows=[Row(_visible_group(sheet.path, row), row.cells) for row in rows])
    keys: set[str] = set()
    for line, _, cells in rows:
        if not cells["coded_as"]:
            raise InputError(
                f"{sheet.path}, line {line}: no bookkeeping; remove an added row, or {RESTORE}"
            )
        if cells["key"] in keys:
            raise InputError(
                f"{sheet.path}, line {line}: this row is in the sheet twice; remove one"
            )
        keys.add(cells["key"])
    if len(rows) < book.rows:
        raise InputError(
            f"{sheet.path}: {len(rows):,} of its {book.rows:,} rows are left (to drop a row, "
            f"correct it to 'uninformative'); {RESTORE}"
        )
    if len(rows) > book.rows > 0:
        raise InputError(f"{sheet.path}: has rows from another sheet; keep them in separate files")
    is_changed = book.format == FORMAT and checksum(sheet.cells) != book.checksum
    if book.fault or is_changed:
        raise InputError(f"{sheet.path}: {book.fault or CHANGED}")
    groups = dict(enumerate(book.totals.utterances, start=1))
    book.totals.rows = [Row(groups[whole_number(c["speech_id"])], c) for _, _, c in rows]
    return book.totals


def _set_audit_apart(rows: list[dict[str, str]], coder: Coder, pools_before: int) -> int:
    """Each sheet had its own audit, so its pools are numbered on. Gives the last number."""
    for cells in audited_rows(rows, coder):
        mark_for_audit(cells)
    for cells in rows:
        cells["audit_pool"] = str(pools_before + (whole_number(cells["audit_pool"]) or 1))
    return max(int(cells["audit_pool"]) for cells in rows)


def _visible_group(path: Path, row: SheetRow) -> Group:
    """Whose speech a row is, in a sheet made by hand."""
    child, speaker, role = (row.cells[name] or UNKNOWN for name in ("child", "speaker", "role"))
    try:
        age = age_in(row.cells["age_months"])
    except ValueError as error:
        raise InputError(f"{path}, line {row.line}: age_months {error}") from None
    return Group(row.cells["file"], Child(name=child), speaker, role, age)


def _narrowed(path: Path, tally: Tally, selection: Selection) -> Tally:
    """To the selected speakers, ages and children."""

    def described(group: Group) -> Child:
        selection.describe(transcript := Transcript(group.file, group.child))
        problems.update(transcript.problems)
        return transcript.child

    problems: set[Problem] = set()
    tally.rename(described)
    tally.problems = sorted(problems)
    tally.heard = tally.utterances.copy() or Counter(row.group for row in tally.rows if row.group)
    tally.children = {group.child for group in tally.heard}
    kept = {
        group
        for group in tally.heard
        if (not selection.speakers or selection.has_speaker(group.speaker, group.role))
        and selection.has_age(group.age_months)
        and selection.has_child(group.child)
    }
    if not kept:
        selection.refuse_absent_children(tally.children)
        refuse_empty(Tally(heard=tally.heard), selection, str(path))
    if len(kept) < len(tally.heard):
        tally.utterances = Counter({g: n for g, n in tally.utterances.items() if g in kept})
        tally.rows = [row for row in tally.rows if row.group in kept]
        tally.words = Counter({key: n for key, n in tally.words.items() if key[0] in kept})
        tally.coder_totals = {}
        tally.totals = Counter(unread=tally.totals["unread"])  # the others are for the whole sheet
        tally.notes.append("A part of a sheet gives counts, but not the coder's other statistics.")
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
