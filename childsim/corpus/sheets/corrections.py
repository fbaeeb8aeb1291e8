"""What people write in a coding sheet: kept across recoding, and drawn at random for an audit."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence
from pathlib import PurePath

from childsim.corpus.coder import UNCODED, Coder
from childsim.corpus.sheets.sheet import COLUMNS, OK, RETIRED, SheetRow
from childsim.corpus.tally import Coded, Row, Tally, digest

Cells = dict[str, str]

_OURS = set(COLUMNS) - {"audit", "corrected_type", "comment", "corrected_under"}
ONE = ("one", "ones")
_YES = ("yes", "y", "true", "1", "x")


def _key(cells: Cells) -> str:
    return cells["key"].partition(".")[0]  # less the suffix that tells twins apart


def _place(cells: Cells) -> tuple[str, ...]:
    return cells["line"].partition(".")[0], cells["pronoun"]


def _passage(cells: Cells) -> tuple[str, ...]:
    context = f"{cells['context']} | {cells['speaker']}"
    return context, cells["utterance"].lstrip("'"), cells["word_number"].partition(".")[0]


# Surest first. A key counts an utterance's repeats, so a new repeat would shift it; and two
# children may both have a 020304.cha in which the mother says "do it", so it needs a witness.
_SAME_PRONOUN: list[Callable[[Cells], tuple[str, ...]]] = [
    lambda cells: (cells["file"], *_passage(cells)),
    lambda cells: (_key(cells), cells["file"]),
    lambda cells: (_key(cells), cells["child"], cells["age_months"]),
    lambda cells: (_key(cells), cells["context"]),
    lambda cells: (_key(cells), *_place(cells)),
    lambda cells: (_key(cells), cells["antecedent"]),
    lambda cells: (*_place(cells), *_passage(cells)),  # in a file that was renamed
]


def pair_rows(first: Sequence[Cells], second: Sequence[Cells]) -> dict[int, int]:
    """Which row of `second` is about the same pronoun as each row of `first`."""
    matchers = _SAME_PRONOUN
    if not all(any(cells["key"] for cells in rows) for rows in (first, second)):  # made by hand
        matchers = [*matchers, lambda cells: (PurePath(cells["file"]).name, *_place(cells))]
    pairs: dict[int, int] = {}
    for identify in matchers:
        ours = _unambiguous(first, identify, pairs)
        theirs = _unambiguous(second, identify, set(pairs.values()))
        pairs |= {index: theirs[name] for name, index in ours.items() if name in theirs}
    return pairs


def _unambiguous(
    rows: Sequence[Cells], identify: Callable[[Cells], tuple[str, ...]], taken: Container[int]
) -> dict[tuple[str, ...], int]:
    alike = defaultdict(list)
    for index, cells in enumerate(rows):
        if index not in taken:
            alike[identify(cells)].append(index)
    return {name: found[0] for name, found in alike.items() if all(name) and len(found) == 1}


def make_keys_unique(rows: list[Row]) -> None:
    so_far: dict[str, int] = defaultdict(int)
    for row in rows:
        key = _key(row.cells)
        so_far[key] += 1
        row.cells["key"] = key if so_far[key] == 1 else f"{key}.{so_far[key]}"


def carry_over(old: list[SheetRow], rows: list[Row], scheme: str) -> list[Row]:
    """The new rows with all that a person wrote in the old, then old ones with no place left."""
    pairs = pair_rows([row.cells for row in old], [row.cells for row in rows])
    retired = []
    for index, (_, cells, stamp) in enumerate(old):
        theirs = {name: text for name, text in cells.items() if text and name not in _OURS}
        new = rows[pairs[index]].cells if index in pairs else {**cells, "type": RETIRED}
        if cells["corrected_type"] == OK and cells["type"] not in (new["type"], RETIRED):
            theirs["corrected_type"] = cells["type"]
        if cells["corrected_type"] and stamp and (stamp.scheme != scheme or index not in pairs):
            theirs.setdefault("corrected_under", stamp.scheme)
        new.update(theirs)
        added = not cells["key"]
        if index not in pairs and (added or theirs.keys() - {"audit"}):
            retired.append(Row(None, {**new, "bookkeeping": ""}))
    kept = {pairs[index] for index in pairs if old[index].cells["type"] != RETIRED}
    _extend_audit(rows, kept)
    return rows + retired


def draw_audit(rows: list[Row], size: int) -> None:
    """Half *one*, half other pronouns. The coder's types play no part, so it outlives recoding."""
    ones, others = _halves([row for row in rows if row.group])
    from_ones = min(len(ones), max((size + 1) // 2, size - len(others)))
    _mark(ones, from_ones)
    _mark(others, size - from_ones)


def _extend_audit(rows: list[Row], kept: set[int]) -> None:
    """Rows that are new to the sheet need the same chance of being audited as the others had."""
    before = _halves([row for index, row in enumerate(rows) if index in kept])
    new = _halves([row for index, row in enumerate(rows) if index not in kept])
    for old_rows, new_rows in zip(before, new, strict=True):
        drawn = sum(_audited(row.cells) for row in old_rows)
        _mark(new_rows, round(len(new_rows) * drawn / max(len(old_rows), 1)))


def _halves(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    ones = [row for row in rows if row.cells["pronoun"] in ONE]
    return ones, [row for row in rows if row.cells["pronoun"] not in ONE]


def _mark(rows: list[Row], size: int) -> None:
    """By a hash of the key, so that two people are given the same rows."""
    free = [row for row in rows if not _audited(row.cells)]
    if (lacking := size - (len(rows) - len(free))) > 0:
        for row in sorted(free, key=lambda row: digest(row.cells["key"]))[:lacking]:
            row.cells["audit"] = "yes"


def _audited(cells: Cells) -> bool:
    return cells.get("audit", "") in _YES


def is_set_aside(cells: Cells, scheme: str) -> bool:
    """The schemes give different types to all but small *one*, so a correction doesn't transfer."""
    under = cells.get("corrected_under") or scheme
    return bool(cells.get("corrected_type")) and under != scheme and cells["form"] != "small"


def corrected_type(cells: Cells, scheme: str) -> str:
    """Empty where nobody has checked the row."""
    corrected = "" if is_set_aside(cells, scheme) else cells.get("corrected_type", "")
    return cells["type"] if corrected == OK else corrected


def coded(cells: Cells, coder: Coder) -> Coded:
    corrected = corrected_type(cells, coder.choices["scheme"])
    why = cells["reason"] if cells["type"] == UNCODED else ""
    return Coded(
        stratum=coder.stratum(cells),
        type=cells["type"],
        why_uncoded=why
        or ("marked so in the sheet" if UNCODED in (corrected, cells["type"]) else ""),
        needs_review=cells["needs_review"] in _YES and not corrected,
        corrected=corrected,
        audited=_audited(cells),
    )


def count_rows(tally: Tally, coder: Coder) -> None:
    tally.words = Counter((row.group, coded(row.cells, coder)) for row in tally.rows if row.group)


def correction_notes(rows: list[Row], scheme: str) -> list[str]:
    notes = []
    if retired := sum(row.group is None for row in rows):
        notes.append(
            f"Rows that a person wrote in, but match no pronoun now counted: {retired:,}. They "
            "stay in the sheet with the type 'retired', and count again if their pronoun returns."
        )
    if aside := sum(is_set_aside(row.cells, scheme) for row in rows if row.group):
        notes.append(
            f"Corrections made under another scheme, and kept but not counted: {aside:,}. "
            f"To count one under {scheme}, check it and empty its corrected_under."
        )
    return notes
