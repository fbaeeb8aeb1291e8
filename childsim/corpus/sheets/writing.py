"""Coding into a sheet. One that exists is edited in place, so all that a person put there stays."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from childsim.corpus.coder import Coder
from childsim.corpus.sheets.audit.plan import in_order, make_plan
from childsim.corpus.sheets.bookkeeping import write_bookkeeping
from childsim.corpus.sheets.columns import (
    ANSWER_NUMBER,
    BLANK,
    BOOKKEEPING,
    OK,
    PLAN,
    RETIRED,
    SECOND_TYPE,
    Cells,
    coders_columns,
    columns,
    is_yes,
    letters,
    mark_for_audit,
    whole_number,
)
from childsim.corpus.sheets.corrections import audited_rows, choices_text, count_rows
from childsim.corpus.sheets.editing.editor import (
    MAX_WORKBOOK_ROWS,
    SheetEditor,
    empty_sheet,
    is_workbook,
)
from childsim.corpus.sheets.pairing import pair_rows
from childsim.corpus.sheets.review.answers import set_log_aside
from childsim.corpus.sheets.sheet import Sheet, SheetRow, keep_typed, read_sheet, restore_answers
from childsim.corpus.tally import Row, Tally
from childsim.errors import InputError
from childsim.files import refuse_unless_replaceable, version_of

_NEW_IN_FORMAT_2 = ("doubt", *PLAN, "speech_id", "coded_as")


def sheet_to_write(path: Path, coder: Coder) -> Sheet:
    """The sheet that is there, or an empty one. Called before the long work of coding."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"{path}: a sheet's name ends in .csv or .xlsx")
    version = version_of(path)
    refuse_unless_replaceable(path, version)
    if not (version and version.size):
        return empty_sheet(path, coder)
    sheet = read_sheet(path, coder)
    if sheet is None:
        raise InputError(f"{path}: exists and is not a coding sheet; choose another name")
    if sheet.coder.name != coder.name:
        raise InputError(f"{path}: was coded by {sheet.coder.name}; choose another name")
    older = sheet.bookkeeping.format == 1 if sheet.bookkeeping else "key" not in sheet.table.header
    if older and (taken := [name for name in _NEW_IN_FORMAT_2 if name in sheet.table.header]):
        raise InputError(f"{path}: childsim needs a column called {taken[0]}; rename yours")
    return sheet


def complete_rows(tally: Tally, coder: Coder, audit: int = 0) -> None:
    """Gives the rows their keys, plan and bookkeeping."""
    rows = [row.cells for row in tally.rows]
    _make_keys_unique(rows, set())
    marked = [cells for cells in rows if is_yes(cells["audit"])]
    planned = [cells for cells in rows if cells["audit_pool"]]
    # Once an audit has begun, its rows stay in the pools that they were drawn from.
    begun = {id(cells): cells for cells in (*audited_rows(planned, coder), *marked)}
    if not begun:
        for cells in planned:
            cells["audit_pool"] = ""
    make_plan(rows, coder, in_order(list(begun.values())))
    # The same share of the rows stays marked as the sheet grows.
    to_mark = max(audit, round(len(marked) * len(rows) / len(planned)) if planned else 0)
    if to_mark:
        for cells in in_order(rows)[:to_mark]:
            mark_for_audit(cells)
    write_bookkeeping(tally.rows, tally, coder)


def write_sheet(sheet: Sheet, tally: Tally, coder: Coder, audit: int) -> None:
    """Also brings the sheet's corrections into the tally, and adds the rows that are retired."""
    if is_workbook(sheet.path) and len(tally.rows) > MAX_WORKBOOK_ROWS:
        raise InputError(f"{sheet.path}: would pass {MAX_WORKBOOK_ROWS:,} rows; write a .csv sheet")
    if not tally.rows:
        raise InputError(f"{sheet.path}: not written, since the counted speech has nothing to code")
    editor = SheetEditor(sheet)
    was_in_spoken_order = _in_spoken_order(sheet.cells)
    new, old = [row.cells for row in tally.rows], _without_copies(sheet.rows)
    pairs = pair_rows([row.cells for row in old], new, coder.word_column)
    homes = {pairs[index]: old[index] for index in pairs}  # the old row that each new one goes in
    for index, home in homes.items():
        _carry_over(home.cells, new[index], sheet.coder, coder)
    paired = {row.line for row in homes.values()}
    unpaired = [row for row in sheet.rows if row.line not in paired]
    retired = [row for row in unpaired if _has_own_work(row, sheet)]
    keyless = [cells for n, cells in enumerate(new) if not (n in homes and homes[n].cells["key"])]
    _make_keys_unique(keyless, taken={row.cells["key"] for row in sheet.rows})
    if sheet.version:  # rows that were deleted, or lost in a failed save, get their answers back
        restore_answers(sheet.path, keyless, coder)
    complete_rows(tally, coder, audit)

    editor.add_columns(columns(coder))
    placed = []
    for index, cells in enumerate(new):
        placed.append(homes.get(index) or editor.new_row(cells))
        editor.put(placed[-1], cells)
    can_move = editor.file.rows_can_move and not sheet.other_rows
    for row in retired if can_move else unpaired:
        editor.put(row, _retire(row.cells, sheet.coder))
    if can_move:
        lines = [row.line for row in (*placed, *retired)]
        editor.file.arrange(lines if was_in_spoken_order else sorted(lines))
    if not sheet.version:
        set_log_aside(sheet.path)
    editor.save()
    count_rows(tally, coder)
    tally.rows += [Row(None, row.cells) for row in retired]


def as_table(rows: Sequence[Row], coder: Coder) -> tuple[list[str], list[list[str]]]:
    """Our columns, then a person's own."""
    own = (name for row in rows for name, text in row.cells.items() if text)
    header = list(dict.fromkeys([*columns(coder), *own]))
    return header, [[row.cells.get(name, "") for name in header] for row in rows]


def _carry_over(old: Cells, new: Cells, was: Coder, coder: Coder) -> None:
    """Gives a row of the new coding what a person wrote in the old one, which `was` coded."""
    ours = {*coders_columns(coder), *BOOKKEEPING}
    new.update({name: text for name, text in old.items() if text and name not in ours})
    if not old["key"] and old["type"] != RETIRED:  # made by hand, so its type is a person's
        new["corrected_type"] = old["corrected_type"] or old["type"]
        for name in (*coder.columns, "reason"):
            if letters(old[name]) != letters(new[name]):
                keep_typed(new, name, old[name], coder)
    for column in ("corrected_type", SECOND_TYPE):
        if new.get(column) == OK and old["type"] not in (new["type"], RETIRED):
            new[column] = old["type"]
        if new.get(column) and not coder.correction_holds(new, was.choices):
            new["corrected_under"] = old["corrected_under"] or choices_text(was)


def _retire(cells: Cells, coder: Coder) -> Cells:
    if cells["type"] != RETIRED and (cells["corrected_type"] or not cells["key"]):
        if cells["corrected_type"] in (OK, ""):
            cells["corrected_type"] = cells["type"]
        cells["corrected_under"] = cells["corrected_under"] or choices_text(coder)
    cells.update(dict.fromkeys((*PLAN, *BOOKKEEPING), ""), type=RETIRED)
    return cells


def _has_own_work(row: SheetRow, sheet: Sheet) -> bool:
    """Whether a person has put anything in the row, even under no heading."""
    ours = {*coders_columns(sheet.coder), *PLAN, *BOOKKEEPING, "key", "audit", ANSWER_NUMBER}
    header, usual = sheet.table.header, set(columns(sheet.coder))
    names = header + [""] * (len(row.stored) - len(header))
    in_the_file = any(
        text.strip() and not (name in usual and text in BLANK)  # R fills empty cells with NA
        for name, text in zip(names, row.stored, strict=False)
        if name not in ours
    )
    return in_the_file or not row.cells["key"] or any(row.cells[n] for n in row.cells.keys() - ours)


def _without_copies(rows: list[SheetRow]) -> list[SheetRow]:
    """Of rows with one key, the one to go by."""
    first: dict[object, SheetRow] = {}
    for row in sorted(
        rows, key=lambda r: (r.cells["type"] == RETIRED, not r.cells["corrected_type"])
    ):
        first.setdefault(row.cells["key"] or row.line, row)
    return sorted(first.values(), key=lambda row: row.line)


def _make_keys_unique(rows: list[Cells], taken: set[str]) -> None:
    copies: Counter[str] = Counter()
    for cells in rows:
        stem = cells["key"].partition(".")[0]
        while cells["key"] in taken:
            copies[stem] += 1
            cells["key"] = f"{stem}.{copies[stem] + 1}"
        taken.add(cells["key"])


def _in_spoken_order(rows: list[Cells]) -> bool:
    places = defaultdict(list)
    for file, together in groupby(rows, key=lambda cells: cells["file"]):
        places[file].append([whole_number(cells["line"]) for cells in together])
    return all(len(runs) == 1 and runs[0] == sorted(runs[0]) for runs in places.values())
