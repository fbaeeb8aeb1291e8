"""What the checking of a coding sheet has found, for the terminal."""

from childsim.corpus.sheets.agreement import Agreement
from childsim.views.review.summary import ReviewSummary
from childsim.views.terminal.count_tables import print_wide, say


def show_review(found: ReviewSummary, precision: float) -> None:
    header = ["type", "estimate", "95% interval", f"more rows for ±{precision:g}%"]
    rows = [
        [name, f"{count:,.1f}", f"{low:,.1f} to {high:,.1f}", "" if more is None else f"{more:,}"]
        for name, count, low, high, more in found.counts
    ]
    print_wide(header, rows)
    say([found.methods])


def show_agreement(result: Agreement) -> None:
    kappa = "undefined (only one type)" if result.kappa is None else f"{result.kappa:.3f}"
    say([f"{result.rows:,} rows: {result.observed:.1%} agree, Cohen's kappa {kappa}"])
    say([f"Down: {result.first}. Across: {result.second}."])
    rows = [[name, *map(str, row.values())] for name, row in result.as_json()["confusion"].items()]
    print_wide(["", *result.types], rows)
    say(f"Note: {note}" for note in result.notes)
