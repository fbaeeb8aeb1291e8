"""Simulates reviews, with the people who coded gum-spoken standing in for the reviewer.

Each review has its own random order. Run it as: python scripts/check_review.py [REVIEWS]
"""

import csv
import sys
from bisect import bisect_left
from collections import Counter
from pathlib import Path
from statistics import fmean, stdev

from statsmodels.stats.proportion import proportion_confint

import childsim
from childsim.corpus.sheets.audit.plan import in_order, make_plan
from childsim.corpus.sheets.audit.precision import Precision
from childsim.corpus.sheets.corrections import coded_rows

DATA = Path(__file__).resolve().parents[2] / "shared" / "data" / "gum-spoken"
TYPE, STOPS = "indir_unamb", (25, 100, 400)
DOUBTS = {
    "the coder's doubt": lambda doubt: doubt,
    "a quarter of its doubt": lambda doubt: doubt / 4,
    "no doubt given": lambda doubt: 0,
}


def labelled_rows(data):
    """The coder's row for each pronoun that people coded, with their type under "truth"."""
    count = childsim.count_corpus(data / "documents")
    with (data / "antecedents.csv").open(encoding="utf-8") as file:
        names = ("file", "line", "pronoun", "occurrence")
        truth = {tuple(row[name] for name in names): row["type"] for row in csv.DictReader(file)}
    rows, so_far = [], Counter()
    for cells in (row.cells for row in count.rows):
        place = Path(cells["file"]).name, cells["line"], cells["pronoun"]
        so_far[place] += 1
        cells["truth"] = truth.get((*place, str(so_far[place])))
        rows += [cells] if cells["truth"] else []
    return rows, count.coder


def reviews(rows, coder, number):
    """The corrected count at each stop of each review."""
    for review in range(number):
        for index, cells in enumerate(rows):
            cells.update(key=f"{review} {index}", audit_pool="", corrected_type="")
        make_plan(rows, coder)
        ordered = in_order(rows)
        precision = Precision(coded_rows(ordered, coder), coder, 0)
        for stop in STOPS:
            for cells in ordered[:stop]:
                cells["corrected_type"] = cells["truth"]
            counts = precision.counts(Counter(coded_rows(ordered, coder)), 20)
            yield stop, next(each for each in counts if each.type == TYPE)


def plain_rows(width, deviation, true, rows):
    """The sizes of simple random samples with this width of Wilson's interval, and this error."""
    share = true / rows

    def narrow_enough(size):
        worth = size * (rows - 1) / (rows - size)
        low, high = proportion_confint(share * worth, worth, method="wilson")
        return (high - low) * rows <= width

    spread = true * (rows - true) * rows / (rows - 1)
    by_width = bisect_left(range(1, rows), True, key=narrow_enough) + 1
    return by_width, spread / (deviation**2 + spread / rows)


def main(number):
    rows, coder = labelled_rows(DATA)
    true = sum(cells["truth"] == TYPE for cells in rows)
    coded = sum(cells["type"] == TYPE for cells in rows)
    print(f"{len(rows)} pronouns; {TYPE}: {true} by people, {coded} by the coder")
    print("rows  mean  covered  width  plain rows for that width, and for that true error")
    doubts = [float(cells["doubt"]) for cells in rows]
    for name, change in DOUBTS.items():
        print(f"With {name}:")
        for cells, doubt in zip(rows, doubts, strict=True):
            cells["doubt"] = str(change(doubt))
        results = list(reviews(rows, coder, number))
        for stop in STOPS:
            counts = [count for at, count in results if at == stop]
            estimates = [each.estimate for each in counts]
            covered = fmean(each.low <= true <= each.high for each in counts)
            width = fmean(each.high - each.low for each in counts)
            plain = plain_rows(width, stdev(estimates), true, len(rows))
            print(
                f"{stop:4} {fmean(estimates):6.1f} {covered:7.1%} {width:6.1f}  "
                + "  ".join(f"{each:4.0f} ({each / stop:.2f} times)" for each in plain)
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
