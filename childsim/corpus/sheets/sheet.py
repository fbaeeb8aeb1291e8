"""The columns of a coding sheet, and its rows as people have left them."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from childsim.corpus.sheets.bookkeeping import Stamp, read_stamp
from childsim.errors import InputError, unknown
from childsim.phenomena.anaphoric_one.coder import UNCODED
from childsim.phenomena.anaphoric_one.types import UNINFORMATIVE, type_named
from childsim.tables import find_table, plain_name

REQUIRED = ("file", "line", "pronoun", "form", "type")
COLUMNS = (
    *("file", "line", "child", "speaker", "role", "age_months", "context", "utterance"),
    *("word_number", "pronoun", "form", "negated", "own_modifier", "antecedent", "modifier"),
    *("type", "reason", "needs_review", "audit", "corrected_type", "comment", "corrected_under"),
    *("key", "bookkeeping"),
)
OK = "ok"
RETIRED = "retired"  # the type of a row that is kept only for what a person wrote in it
_FORMS = ("none", "small", "whole")
_ALIASES = {
    **dict.fromkeys(("ok", "okay", "agree", "correct", "same"), OK),
    **dict.fromkeys(("none", "not_an_anaphor"), UNINFORMATIVE),
    UNCODED: UNCODED,
}


class SheetRow(NamedTuple):
    place: str
    cells: dict[str, str]  # with the names of forms and types made regular
    stamp: Stamp | None


def read_sheet(path: Path) -> list[SheetRow] | None:
    """None where the file is some other table."""
    table = find_table(path, REQUIRED)
    if table is None:
        return None
    rows = []
    for line, cells in table:
        place = f"{path}, line {line}"
        try:
            rows.append(_read_row(place, cells))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return rows


def _read_row(place: str, cells: dict[str, str]) -> SheetRow:
    if "corrected_type_2" in cells:
        raise InputError("two columns are named 'corrected_type'")
    if "bookkeeping" in cells and "corrected_type" not in cells:
        raise InputError("the column 'corrected_type' is missing; put it back under that name")
    cells = defaultdict(str, {k: v for k, v in cells.items() if v not in ("NA", "NaN", "nan")})
    for name in ("pronoun", "form", "key", "audit", "needs_review", "corrected_under"):
        cells[name] = cells[name].lower()
    if not cells["form"]:
        raise InputError("it has no form; remove any row of notes or totals")
    if cells["form"] not in _FORMS:
        raise unknown("form", cells["form"], _FORMS)
    if cells["corrected_type"]:
        cells["corrected_type"] = _type(cells["corrected_type"])
    if cells["type"].lower() == RETIRED:
        cells["type"] = RETIRED
        return SheetRow(place, cells, None)
    stamp = read_stamp(cells["bookkeeping"]) if cells["bookkeeping"] else None
    cells["type"] = _type(cells["type"])
    if stamp:
        _undo_overwriting(cells, stamp)
    if cells["type"] == OK:
        raise InputError("'ok' belongs in the column corrected_type")
    return SheetRow(place, cells, stamp)


def _type(text: str) -> str:
    return _ALIASES.get(plain_name(text)) or type_named(text)


def _undo_overwriting(cells: dict[str, str], stamp: Stamp) -> None:
    """A type written over the coder's is a correction in the wrong column."""
    if cells["key"] not in ("", stamp.key):
        raise InputError("key and bookkeeping are from different rows; sort all columns together")
    if cells["type"] != stamp.type:
        cells["corrected_type"] = cells["corrected_type"] or cells["type"]
    if cells["form"] != stamp.form and not cells["corrected_type"]:
        raise InputError("the form was changed; give the type that follows in corrected_type")
    cells.update(key=stamp.key, form=stamp.form, type=stamp.type)
