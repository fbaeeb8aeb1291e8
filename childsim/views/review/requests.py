"""What the page may ask, and what it is told."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from childsim.corpus.sheets.columns import Cells
from childsim.corpus.sheets.review.review import Review
from childsim.errors import InputError
from childsim.views.review import row
from childsim.views.review.summary import ReviewSummary

_SMALL = 2000
_SAVING_SECONDS = 0.02  # enough for an answer to reach a small sheet before the next row shows


class Request(BaseModel):
    action: Literal["show", "answer", "undo", "finish"]
    precision: float | None = Field(None, gt=0, le=100)
    key: str = ""
    version: str = ""  # of the row, as the page saw it
    type: str = ""
    link: str | None = None
    comment: str = ""
    number: int = 0  # of the answer to undo


def respond(review: Review, request: Request, precision: float) -> dict[str, Any]:
    state: dict[str, Any] = {}
    try:
        review.refresh()
        cells = _act(review, request, state)
    except InputError as error:
        unsaved = "Your answer was not saved: " if request.action == "answer" else ""
        state["notice"], cells = f"{unsaved}{error}", review.next_row()
    checking, coder = review.checking, review.checking.coder
    if cells is None:
        state["methods"] = ReviewSummary.of(checking, precision).methods
    if not review.blind:
        state["counts"] = [each._asdict() for each in checking.counts(precision)]
    state["saved"] = review.saver.is_saved(wait=_SAVING_SECONDS * (len(checking.rows) < _SMALL))
    if review.saver.fault:
        state["fault"] = review.unsaved_note()
    return state | {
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
