"""From a sheet's rows, with what people wrote in them, to what the counts need."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from statistics import fmean
from typing import Any

from childsim.corpus.coder import UNCODED, Coder
from childsim.corpus.sheets.audit.estimator import unreached
from childsim.corpus.sheets.audit.plan import audit_size, doubts, in_order
from childsim.corpus.sheets.columns import OK, Cells, is_yes, whole_number
from childsim.corpus.tally import Coded, Tally

_MARKED = "marked so in the sheet"


def choices_text(coder: Coder) -> str:
    """For the column corrected_under."""
    return " ".join(f"{name}={value}" for name, value in coder.choices.items())


def is_set_aside(cells: Cells, coder: Coder) -> bool:
    """Whether the row was corrected under choices that gave its types another meaning."""
    if not cells["corrected_under"]:
        return False
    made_under: dict[str, Any] = dict(coder.choices)
    for pair in cells["corrected_under"].split():
        choice, _, text = pair.rpartition("=")  # format 1 gave only the value
        for name, now in coder.choices.items():
            values = {
                str(value).lower(): value for value in (now, *coder.alternatives.get(name, ()))
            }
            if choice == name or (not choice and text.lower() in values):
                made_under[name] = values.get(text.lower(), text)
    return not coder.correction_holds(cells, made_under)


def persons_type(cells: Cells, coder: Coder, column: str = "corrected_type") -> str:
    """Empty where nobody has checked the row."""
    given = cells.get(column, "")
    if not given or is_set_aside(cells, coder):
        return ""
    return cells["type"] if given == OK else given


def unchecked(rows: Sequence[Cells], coder: Coder) -> list[Coded]:
    """The rows as the coder left them."""
    keys = [(whole_number(c["audit_pool"]), coder.stratum(c), c["type"]) for c in rows]
    by_pool = defaultdict(list)
    for key, doubt in zip(keys, doubts(rows), strict=True):
        by_pool[key].append(doubt)
    mean = {key: fmean(each) for key, each in by_pool.items()}
    return [
        Coded(
            stratum=key[1],
            type=cells["type"],
            why_uncoded=(cells["reason"] or _MARKED) if cells["type"] == UNCODED else "",
            needs_review=is_yes(cells["needs_review"]),
            pool=key[0],
            doubt=mean[key],
        )
        for key, cells in zip(keys, rows, strict=True)
    ]


def checked(coded: Coded, given: str, audited: bool) -> Coded:
    why = coded.why_uncoded or (_MARKED if given == UNCODED else "")
    return coded._replace(corrected=given, audited=audited, needs_review=False, why_uncoded=why)


def coded_rows(rows: Sequence[Cells], coder: Coder) -> list[Coded]:
    """Takes all of a sheet's rows, since the audit is known only from the whole."""
    audited = set(map(id, audited_rows(rows, coder)))
    given = (persons_type(cells, coder) for cells in rows)
    return [
        checked(coded, name, id(cells) in audited) if name else coded
        for cells, coded, name in zip(rows, unchecked(rows, coder), given, strict=True)
    ]


def audited_rows(rows: Sequence[Cells], coder: Coder) -> list[Cells]:
    """The unbroken run of checked rows at the top of the plan."""
    ordered = in_order([cells for cells in rows if cells["audit_order"]])
    run = list(takewhile(lambda cells: persons_type(cells, coder), ordered))
    marked = [place for place, cells in enumerate(ordered) if is_yes(cells["audit"])]
    return run[: audit_size(len(run), marked)]


def count_rows(tally: Tally, coder: Coder) -> None:
    coded = coded_rows([row.cells for row in tally.rows], coder)
    groups = [row.group for row in tally.rows if row.group]
    tally.words = Counter(zip(groups, coded, strict=True))


def correction_notes(tally: Tally, coder: Coder) -> Iterator[str]:
    """About what a person wrote in the sheet, and the counts do not use."""
    rows = [row.cells for row in tally.rows if row.group]
    marked = [cells for cells in rows if is_yes(cells["audit"])]
    if blank := sum(not persons_type(cells, coder) for cells in marked):
        begun = any(coded.audited for _, coded in tally.words)
        yield (
            f"The audit {'stops at its first blank' if begun else 'adjusts nothing yet'}: "
            f"{blank:,} of its {len(marked):,} rows have no corrected_type. Go by audit_order, "
            "and write a type in each, or 'ok' where the coder is right."
        )
    words = tally.pooled()
    if any(coded.audited for coded in words) and (left := unreached(words)):
        yield (
            f"Rows that keep the coder's type, since the audit has none like them yet: {left:,}. "
            "Check more rows."
        )
    if retired := len(tally.rows) - len(rows):
        yield (
            f"Rows that a person wrote in, but that match no {coder.word_column} now counted: "
            f"{retired:,}. They stay in the sheet with the type 'retired', and count again if "
            f"their {coder.word_column} returns."
        )
    if aside := sum(bool(cells["corrected_type"]) and is_set_aside(cells, coder) for cells in rows):
        yield (
            f"Corrections made under other coding choices, and kept but not counted: {aside:,}. "
            "To count one, check it and empty its corrected_under."
        )
