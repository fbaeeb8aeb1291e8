import random
from collections import Counter

import pytest

from childsim.corpus.estimates import estimate
from childsim.corpus.tally import Coded

RARE, COMMON = "dir_ref_syn_amb", "dir_syn_amb"


def small(kind, **more):
    return Coded(True, "small", kind, **more)


def it(kind):
    return Coded(False, "whole", kind)


@pytest.mark.parametrize(("count", "interval"), [(0, (0, 3.689)), (20, (12.217, 30.888))])
def test_a_plain_count_has_the_exact_poisson_interval(count, interval):
    found = estimate({small(RARE): count, small(COMMON): 5}, "pearl-mis", False)[RARE]
    assert found.interval() == pytest.approx(interval, abs=0.001)


def test_uncoded_pronouns_are_shared_out_within_their_kind():
    pronouns = {small(RARE): 1, small(COMMON): 3, small("uncoded"): 4}
    pronouns |= {it("indir_unamb"): 1, it("uninformative"): 9, it("uncoded"): 5}
    found = estimate(pronouns, "pearl-mis", False)
    assert [found[name].count for name in (RARE, COMMON, "indir_unamb")] == [2, 6, 1.5]
    assert found[RARE].coded == 1
    assert found[RARE].standard_error > 2**0.5


def test_pronouns_that_cannot_be_shared_out_widen_the_interval():
    found = estimate({small("uncoded"): 50, it("indir_unamb"): 1}, "pearl-mis", False)
    assert found[RARE].count == 0
    assert found[RARE].interval()[1] > 50


def test_an_audit_does_not_move_errors_that_were_already_corrected():
    audit = {
        small(COMMON, corrected=RARE, audited=True): 2,
        small(COMMON, corrected=COMMON, audited=True): 8,
    }
    for found_by_hand in (0, 15):
        others = {small(COMMON): 100 - found_by_hand, small(COMMON, corrected=RARE): found_by_hand}
        found = estimate(audit | others, "pearl-mis", True)
        assert (found[RARE].count, found[COMMON].count) == pytest.approx((22, 88))


@pytest.mark.parametrize(
    ("uncoded", "missed", "use_audit", "covers"),
    [(0.6, 0, False, True), (0.1, 0.5, True, True), (0.1, 0.5, False, False)],
)
def test_intervals_cover_the_truth(uncoded, missed, use_audit, covers):
    """The last case is a control: without the audit, a poor coder's intervals must miss."""
    rng, hits, trials = random.Random(1), 0, 200
    for _ in range(trials):
        pronouns = Counter()
        for _ in range(400):
            truth = RARE if rng.random() < 0.15 else COMMON
            coders = COMMON if rng.random() < missed else truth
            coders = "uncoded" if rng.random() < uncoded else coders
            audited = use_audit and rng.random() < 0.2
            pronouns[small(coders, corrected=truth * audited, audited=audited)] += 1
        low, high = estimate(pronouns, "pearl-mis", use_audit)[RARE].interval()
        hits += low <= 60 <= high
    assert hits / trials >= 0.93 if covers else hits / trials < 0.5
