"""The columns of a coding sheet, and how their cells are read."""

import re

from childsim.corpus.coder import Coder

Cells = dict[str, str]  # a row, by column; a column that the sheet lacks reads as empty

BLANK = {"", "NA", "NaN", "nan", "#N/A"}  # as R, pandas and Excel write an empty cell
OK = "ok"  # as a correction: the coder's type is right
RETIRED = "retired"  # the type of a row that is kept only for what a person put in it
# Written by the review page, which adds them when it first needs them.
ANSWER_NUMBER, SECOND_TYPE = "answer_number", "second_type"
PLAN = ("audit_order", "audit_pool")  # see audit/plan.py
BOOKKEEPING = ("speech_id", "coded_as", "bookkeeping")  # see bookkeeping.py

_NOT_LETTERS = re.compile(r"[^a-z0-9]+")


def coders_columns(coder: Coder) -> list[str]:
    """Those that recoding fills."""
    return [
        *("file", "line", "child", "speaker", "role", "age_months", "context", "utterance"),
        *("word_number", coder.word_column, *coder.columns),
        *("type", "reason", "doubt", "needs_review"),
    ]


def columns(coder: Coder) -> list[str]:
    link = [f"corrected_{coder.link_column}"] if coder.link_column else []
    persons = ["corrected_type", *link, "comment", "corrected_under"]
    return [*coders_columns(coder), "audit", *PLAN, *persons, "key", *BOOKKEEPING]


def is_yes(text: str) -> bool:
    return text.lower() in ("yes", "y", "true", "1", "1.0", "x")


def mark_for_audit(cells: Cells) -> None:
    """A person's own way of saying yes stays."""
    if not is_yes(cells["audit"]):
        cells["audit"] = "yes"


def letters(text: str) -> str:
    """What is left of a text however a spreadsheet has quoted or encoded it."""
    return _NOT_LETTERS.sub("", text.lower())


def whole_number(text: str) -> int:
    """Also where pandas wrote 8 as 8.0, or R wrote 1e+05. Zero for anything else."""
    number = decimal(text) if text else None
    return int(number) if number and number > 0 and number.is_integer() else 0


def decimal(text: str) -> float | None:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def with_comment(comments: str, text: str) -> str:
    return comments if text in comments else "; ".join(filter(None, [comments, text]))
