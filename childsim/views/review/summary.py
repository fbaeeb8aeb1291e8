"""What a review has found, as numbers and as a paragraph for a paper's methods."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from childsim import __version__
from childsim.corpus.coder import UNCODED, Coder
from childsim.corpus.coding.lookup import find_coder
from childsim.corpus.sheets.agreement import Agreement, between_people, with_coder
from childsim.corpus.sheets.audit.estimator import unreached
from childsim.corpus.sheets.audit.precision import USUAL_PRECISION
from childsim.corpus.sheets.review.checking import Checking
from childsim.corpus.sheets.sheet import open_sheet


class ReviewSummary:
    def __init__(self, checking: Checking, precision: float) -> None:
        coded = checking.coded()
        self.coder, self.rows = checking.coder, coded.total()
        self.checked = sum(n for each, n in coded.items() if each.corrected)
        self.audited = sum(n for each, n in coded.items() if each.audited)  # the random sample
        self.unreached = unreached(coded)
        self.uncoded = sum(n for each, n in coded.items() if each.final == UNCODED)
        self.counts = checking.counts(precision)
        self.with_coder = with_coder(coded, "person")
        self.between_people = between_people(checking.sheet, checking.sheet, blind=True)

    def __repr__(self) -> str:
        return self.methods

    @property
    def methods(self) -> str:
        return " ".join([*self._checking(), *self._agreement(), *self._counts()])

    def as_json(self) -> dict[str, Any]:
        agreements = {"with_coder": self.with_coder, "between_people": self.between_people}
        return {
            **{name: getattr(self, name) for name in ("rows", "checked", "audited", "methods")},
            "counts": {each.type: each._asdict() for each in self.counts},
            **{name: each.as_json() if each.pairs else None for name, each in agreements.items()},
        }

    def _checking(self) -> Iterator[str]:
        choices = "".join(f", {name} {value}" for name, value in self.coder.choices.items())
        yield (
            f"The {self.rows:,} {self.coder.word_column}s were coded automatically by childsim "
            f"{__version__} (coder {self.coder.name}{choices})."
        )
        if not self.checked:
            yield "Nobody has checked the coder's types."
            return
        number = "all" if self.checked == self.rows else f"{self.checked:,}"
        yield f"A person checked {number} of them, with the coder's type in view."
        if self.audited and self.checked < self.rows:
            some = "These" if self.audited == self.checked else f"Of these, {self.audited:,}"
            yield (
                f"{some} were a random sample, stratified by the coder's type and doubt, in which "
                "rare types and doubtful cases had a higher chance."
            )

    def _agreement(self) -> Iterator[str]:
        if self.checked:
            yield f"The person agreed with the coder on {_agreed(self.with_coder)}."
        if whole := self.with_coder.all_rows:
            yield f"Weighted to stand for all {self.rows:,}, agreement is {_agreed(whole)}."
        if self.between_people.pairs:
            yield (
                f"A second person coded {self.between_people.rows:,} of those checked, seeing "
                f"neither's types, and agreed with the first on {_agreed(self.between_people)}."
            )

    def _counts(self) -> Iterator[str]:
        if not self.counts:
            yield "Too little could be coded for an estimate of the counts."
            return
        if self.audited and self.checked < self.rows:
            listed = (
                f"{c.type} {c.estimate:,.0f} ({c.low:,.0f} to {c.high:,.0f})" for c in self.counts
            )
            yield (
                f"Corrected for the errors in the sample, the counts are {', '.join(listed)}. "
                "These 95% intervals are for the counts that checking the whole corpus would give, "
                "and leave out variation between recordings and children."
            )
            if self.unreached:
                yield f"The sample has no case like {self.unreached:,} that keep the coder's type."
        else:
            yield f"The counts are {', '.join(f'{c.type} {c.estimate:,.0f}' for c in self.counts)}."
            if self.checked < self.rows:
                yield "They do not allow for the coder's errors in what was not checked."
        if self.uncoded:
            yield (
                f"Those that could not be coded ({self.uncoded:,}) were shared out like the coded "
                "ones of their kind, where there were any."
            )


def review_summary(
    sheet: str | PathLike[str],
    *,
    precision: float = USUAL_PRECISION,
    coder: Coder | str | None = None,
    phenomenon: Any = None,
    code: Any = None,
) -> ReviewSummary:
    """Rows checked, agreement and corrected counts, from the page or from a spreadsheet.

    Each count says how many more rows would bring its interval within `precision` per cent of it.
    """
    found = open_sheet(Path(sheet), find_coder(coder, phenomenon=phenomenon, code=code))
    return ReviewSummary(Checking(found), precision)


def _agreed(agreement: Agreement) -> str:
    kappa = "" if agreement.kappa is None else f" (Cohen's kappa {agreement.kappa:.2f})"
    # 99.6% is not to be read as full agreement.
    share = min(agreement.observed, 0.99) if agreement.observed < 1 else 1
    return f"{share:.0%}{kappa}"
