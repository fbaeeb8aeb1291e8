"""The plan and the estimator, on rows whose true types are known."""

import random
from collections import Counter, defaultdict
from itertools import combinations
from statistics import fmean, stdev

import numpy as np
import pytest

from childsim.corpus.coder import Coder
from childsim.corpus.sheets.audit.estimator import adjusted
from childsim.corpus.sheets.audit.plan import POOLS, in_order, make_plan
from childsim.corpus.sheets.audit.precision import Precision
from childsim.corpus.sheets.corrections import coded_rows
from childsim.corpus.tally import Coded


class Finder(Coder):
    name, types = "finder", ("event",)


CODER = Finder()


def corpus(size=600, stated=lambda chance: chance):
    """A row's `truth` differs from its type by a chance that its doubt may misstate."""
    generator, rows = random.Random(0), []
    for index in range(size):
        kinds = ["event", "uninformative"][:: 1 if index % 8 == 0 else -1]
        chance = generator.betavariate(0.4, 1.2 if kinds[0] == "event" else 5)
        cells = {"word": "it", "type": kinds[0], "truth": kinds[generator.random() < chance]}
        rows.append(defaultdict(str, cells, doubt=f"{stated(chance):.3f}"))
    return rows


def planned(rows, seed):
    for index, cells in enumerate(rows):
        cells.update(key=f"{seed} {index}", audit_pool="", corrected_type="")
    make_plan(rows, CODER)
    return in_order(rows)


def count_after(ordered, stop, precision=20):
    for cells in ordered[:stop]:
        cells["corrected_type"] = cells["truth"]
    coded = coded_rows(ordered, CODER)
    return Precision(coded, CODER, 0).counts(Counter(coded), precision)[0]


@pytest.mark.parametrize("stated", [lambda p: p, lambda p: p / 10], ids=["true", "overconfident"])
def test_counts_are_unbiased_and_intervals_cover_wherever_one_stops(stated):
    rows, found = corpus(400, stated), defaultdict(list)
    true = sum(cells["truth"] == "event" for cells in rows)
    for seed in range(100):
        ordered = planned(rows, seed)
        for stop in (25, 100):
            found[stop].append(count_after(ordered, stop))
    for counts in found.values():
        estimates = [each.estimate for each in counts]
        assert abs(fmean(estimates) - true) < 3 * stdev(estimates) / 10
        assert fmean(each.low <= true <= each.high for each in counts) >= 0.9


def test_the_mean_over_every_possible_sample_is_the_true_count():
    truth, estimates = ["event"] * 2 + ["uninformative"] * 5, []
    for drawn in combinations(truth, 3):
        rows = Counter(Coded("", "uninformative", corrected=t, audited=True) for t in drawn)
        rows[Coded("", "uninformative")] = 4
        estimates.append(adjusted(rows, {"event"}, rows)[0]["event"])
    assert fmean(estimates) == pytest.approx(2)


def test_every_pool_and_then_the_doubtful_rows_come_first():
    rows = corpus()
    ordered = planned(rows, 0)
    assert len({cells["audit_pool"] for cells in ordered[:POOLS]}) == POOLS
    assert {cells["audit_pool"] for cells in ordered} == {c["audit_pool"] for c in ordered[:POOLS]}
    first, usual = (fmean(float(c["doubt"]) for c in some) for some in (ordered[:60], rows))
    assert first > 1.5 * usual


def test_a_rare_type_comes_before_a_common_one():
    class ByWord(Finder):
        types = ("rare", "common")

        def stratum(self, cells):
            return cells["word"]

        def types_in(self, stratum):
            return (stratum,)

    names = ["common"] * 450 + ["rare"] * 50
    rows = [defaultdict(str, word=name, type=name, key=str(n)) for n, name in enumerate(names)]
    make_plan(rows, ByWord())
    dealt = [cells["type"] for cells in in_order(rows)[:40]]
    assert (dealt[0], dealt.count("rare")) == ("rare", pytest.approx(20, abs=1))


def test_the_rows_said_to_be_needed_give_about_that_precision():
    reached = []
    for seed in range(10):
        ordered = planned(corpus(), seed)
        count = count_after(ordered, 100 + count_after(ordered, 100, 15).rows_needed)
        reached.append((count.high - count.low) / 2 / count.estimate)
    assert fmean(reached) == pytest.approx(0.15, rel=0.2)


def test_checking_every_row_leaves_no_uncertainty():
    ordered = planned(corpus(100), 0)
    true = sum(cells["truth"] == "event" for cells in ordered)
    assert count_after(ordered, 100)[1:] == (true, true, true, 0)


def test_errors_that_a_person_went_looking_for_are_not_generalised():
    ordered = planned(corpus(), 0)
    for cells in ordered:
        cells["corrected_type"] = cells["truth"] if cells["truth"] != cells["type"] else ""
    assert count_after(ordered, 0).estimate == sum(cells["truth"] == "event" for cells in ordered)


def test_errors_found_outside_the_audit_are_not_counted_twice():
    wrong = Coded("", "uninformative", corrected="event")
    right = wrong._replace(corrected="uninformative", audited=True)
    rows = {wrong._replace(audited=True): 2, right: 8, wrong: 18, Coded("", "uninformative"): 72}
    assert adjusted(rows, {"event"}, rows)[0]["event"] == pytest.approx(20)


def test_a_large_pool_with_no_error_yet_is_not_taken_to_have_none():
    sure = Coded("", "uninformative", doubt=0.001)
    rows = {sure: 10_000, sure._replace(corrected="uninformative", audited=True): 20}
    assert 1.96 * adjusted(rows, {"event"}, rows)[1]["event"] ** 0.5 > 0.1 * 10_000


def test_a_child_for_whom_the_coder_errs_more_gets_an_interval_that_covers():
    rng, covered, rates = np.random.default_rng(1), [], [0.5, 0.05, 0.05, 0.05]
    for _ in range(200):
        wrong = [rng.random(300) < rate for rate in rates]
        audited = [rng.random(300) < 0.1 for _ in rates]
        children = [
            Counter(
                Coded("", "x", corrected="y" if bad else "x", audited=True)
                if seen
                else Coded("", "x")
                for bad, seen in zip(*each, strict=True)
            )
            for each in zip(wrong, audited, strict=True)
        ]
        counts, variance = adjusted(children[0], {"x", "y"}, sum(children, Counter()))
        covered.append(abs(counts["y"] - wrong[0].sum()) <= 1.96 * variance["y"] ** 0.5)
    assert np.mean(covered) >= 0.9


def test_with_open_types_a_count_may_be_higher_than_the_coder_found():
    class Open(Coder):
        name, types, open_types = "open", (), True

    coder, held = Open(), 0
    rows = [defaultdict(str, word="it", type="common", doubt="0") for _ in range(300)]
    rows += [defaultdict(str, word="it", type="rare", doubt="0") for _ in range(30)]
    for seed in range(40):
        for index, cells in enumerate(rows):
            cells.update(key=f"{seed} {index}", audit_pool="", corrected_type="")
            cells["truth"] = "rare" if index < 15 else cells["type"]
        make_plan(rows, coder)
        for cells in in_order(rows)[:20]:
            cells["corrected_type"] = cells["truth"]
        coded = coded_rows(in_order(rows), coder)
        counts = {x.type: x for x in Precision(coded, coder, 0).counts(Counter(coded), 20)}
        held += counts["rare"].low <= 45 <= counts["rare"].high
    assert held >= 36
