"""What the page may ask, and what it is told."""

import re
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field

from childsim.corpus.sheets.columns import Cells
from childsim.corpus.sheets.review.review import Review
from childsim.errors import InputError
from childsim.views.review import row
from childsim.views.review.summary import ReviewSummary

NO_LINK = "(none)"  # as page.js writes it
_SMALL_SHEET = 2000  # rows
_SAVING_SECONDS = 0.02  # enough for an answer to reach a small sheet before the next row shows


# Control characters would spoil a CSV file, and a workbook can't hold them.
Typed = Annotated[str, AfterValidator(partial(re.compile(r"[\0-\x1f\ufffe\uffff]").sub, " "))]


class Request(BaseModel):
    action: Literal["show", "answer", "undo", "finish", "propose"]
    precision: float | None = Field(None, gt=0, le=100)
    key: str = ""
    version: str = ""  # of the row, as the page saw it
    type: Typed = ""
    link: Typed | None = None
    comment: Typed = ""
    number: int = 0  # of the answer to undo


def respond(review: Review, request: Request, precision: float) -> dict[str, Any]:
    if request.action == "propose":
        return _proposal(review, request)
    state: dict[str, Any] = {}
    try:
        review.refresh()
        cells = _act(review, request, state)
    except InputError as error:
        unsaved = "Your answer was not saved: " if request.action == "answer" else ""
        state["notice"], cells = f"{unsaved}{error}", review.next_row()
    checking, coder = review.checking, review.checking.coder
    if cells is None:
        state["methods"] = ReviewSummary(checking, precision).methods
    if not review.blind:
        state["counts"] = [each._asdict() for each in checking.counts(precision)]
    return state | {
        "saved": review.saver.is_saved(_SAVING_SECONDS if len(checking.rows) < _SMALL_SHEET else 0),
        "fault": review.unsaved_note(),
        "sheet": review.path.name,
        "blind": review.blind,
        "rule": coder.rule,
        "link_name": coder.link_column,
        "answers": row.answers(coder),
        "open_types": coder.open_types,
        "rows": len(checking.rows),
        "checked": len(checking.given[review.column]),
        "first_checked": len(checking.given["corrected_type"]),
        "precision": precision,
        "row": cells and row.shown(review, cells),
    }


def _act(review: Review, request: Request, state: dict[str, Any]) -> Cells | None:
    """Gives the row to show next."""
    if request.action == "finish":
        return None
    if request.action == "undo":
        return review.undo(request.number)
    if request.action == "answer":
        cells = review.row(request.key)
        if request.version != row.version(review, cells):
            state["notice"] = (
                "This row was changed in another tab or program, so your answer was not saved. "
                "Answer again to replace what it has."
            )
            return cells
        state["answered"] = review.answer(request.key, request.type, request.link, request.comment)
    return review.next_row()


def _proposal(review: Review, request: Request) -> dict[str, str]:
    """The type that the coder gives a row with the link that was picked, if it can tell."""
    checking, link = review.checking, (request.link or "").removeprefix(NO_LINK)
    if review.blind or request.key not in checking.places:
        return {}
    found = checking.coder.type_with_link(review.row(request.key), link)
    return {"type": found[0], "reason": found[1]} if found else {}
