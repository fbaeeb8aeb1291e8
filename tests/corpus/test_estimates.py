"""Counts and their intervals, from coded words."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import gamma

from childsim.corpus.coder import UNCODED, UNINFORMATIVE, WHOLE_UTTERANCE, Coder
from childsim.corpus.counts.estimates import estimate, sample_of
from childsim.corpus.counts.intervals import gamma_interval
from childsim.corpus.distribution import Distribution
from childsim.corpus.readers.transcript import Child
from childsim.corpus.tally import Coded, Group, Tally

from .simulated_corpora import DESIGNS, coverage, simulate, wanted


class TwoStrata(Coder):
    name, types = "two", ("rare", "common", "third")
    atypical_reasons = ("a gap",)

    def types_in(self, stratum):
        return {"a": self.types[:2], "b": self.types[2:]}.get(stratum, ())


def group(file="f", child="Kim", corpus="Brown"):
    return Group(file, Child(corpus, child), "MOT", "Mother", 16)


def estimates(words, utterances=100):
    coded = Counter({(group(), Coded(*key)): count for key, count in words.items() if count})
    tally = Tally(Counter({group(): utterances}), coded)
    return estimate(tally, TwoStrata(), TwoStrata.types, tally.pooled())


@pytest.mark.parametrize(("count", "interval"), [(0, (0, 3.689)), (20, (12.217, 30.888))])
def test_a_count_from_one_recording_has_the_exact_poisson_interval(count, interval):
    found = estimates({("a", "rare"): count, ("a", "common"): 5})["rare"]
    assert found.interval() == pytest.approx(interval, abs=0.001)


def test_uncoded_words_are_shared_out_within_their_stratum():
    words = {("a", "rare"): 1, ("a", "common"): 3, ("a", UNCODED): 4}
    found = estimates(words | {("b", "third"): 1, ("b", UNINFORMATIVE): 9, ("b", UNCODED): 5})
    assert [each.count for each in found.values()] == [2, 6, 1.5]
    assert found["rare"].coded == 1
    assert found["rare"].standard_error > 2**0.5


@pytest.mark.parametrize(("truth", "covered"), [(20, True), (120, True), (150, False), (8, False)])
def test_words_that_are_unlike_the_coded_ones_may_be_of_any_type(truth, covered):
    words = {("b", "third"): 20, ("b", UNINFORMATIVE): 80, ("b", UNCODED, "a gap"): 100}
    found = estimates(words)["third"]
    low, high = found.interval()
    assert (found.count, low <= truth <= high) == (40, covered)


def test_uncoded_utterances_are_taken_to_be_like_the_others():
    found = estimates({("a", "rare"): 6, (WHOLE_UTTERANCE, UNCODED): 25})["rare"]
    assert (found.count, found.standard_error) == pytest.approx((8, 6**0.5 * 4 / 3))


def test_a_type_whose_words_are_nearly_all_uncoded_has_no_estimate():
    found = estimates({("a", UNCODED): 50, ("a", "common"): 2, ("b", "third"): 500})
    assert [each.known for each in found.values()] == [False, False, True]


@pytest.mark.parametrize(
    ("sizes", "level"),
    [
        ({("a", "Kim"): 50}, "recording"),
        ({("a", "Kim"): 50, ("b", "Kim"): 20}, "recordings"),
        ({("a", "Kim"): 50, ("b", "Lee"): 20}, "children"),
        ({("a", "Kim"): 50, ("b", "Kim", "Suppes"): 20}, "children"),
        ({("a", "Kim"): 50, ("b", "Kim"): 50, ("c", "Lee"): 2}, "recordings"),
    ],
)
def test_what_an_interval_generalises_to(sizes, level):
    tally = Tally(Counter({group(*k): n for k, n in sizes.items()}))
    assert sample_of(tally)["generalises_to"] == level


@pytest.mark.parametrize("name", [name for name in DESIGNS if not name.startswith("60")])
def test_intervals_cover_the_truth(name):
    assert coverage(DESIGNS[name], 250)[0] >= 0.9


def test_poisson_intervals_would_not():
    rng, design = np.random.default_rng(1), DESIGNS["12 recordings, CV 0.5"]
    counts = [wanted(simulate(design, rng)).count for _ in range(100)]
    limits = [gamma_interval(count, count, 1) for count in counts]
    assert sum(low <= design.events <= high for low, high in limits) < 60


def test_recordings_that_dont_differ_widen_the_interval_little():
    poisson = np.ptp(gamma_interval(600, 600, 1)) / 600
    assert coverage(DESIGNS["12 recordings that don't differ"], 100)[1] < 1.25 * poisson


LEVELS = np.array([1e-6, 0.001, 0.025, 0.2, 0.5, 0.51, 0.8, 0.975, 0.999])


def test_plausible_values_of_a_plain_count_are_poissons():
    sample = Distribution("s", {"seen": 7, "zero": 0}, 2400)
    exact = np.where(LEVELS <= 0.5, gamma.ppf(LEVELS, 7), gamma.ppf(LEVELS, 8))
    assert sample.plausible("seen", LEVELS) == pytest.approx(exact)
    for never_seen in ("zero", "left out"):
        assert sample.plausible(never_seen, [0.025, 0.975]) == pytest.approx([0, 3.689], abs=0.001)


@pytest.mark.parametrize("error", [0, 0.5, 30])
@pytest.mark.parametrize(
    ("count", "limits"), [(0, (0, 200)), (9, (0, 400)), (9, (0.01, 9)), (9, (9, 9)), (9, (8, 11))]
)
def test_plausible_values_rise_through_the_stored_interval(count, limits, error):
    sample = Distribution("s", {"a": count}, 100, "", {"a": error}, {"a": limits})
    values = sample.plausible("a", LEVELS)
    assert values[[2, 7]] == pytest.approx(limits)
    assert values[0] >= 0 and (np.diff(values) >= 0).all()


def test_a_whole_input_and_a_type_that_the_coder_cannot_see_are_certain():
    assert set(Distribution("whole", {"a": 7}).plausible("a", LEVELS)) == {7}
    assert set(Distribution("coded", {"a": 7}, 50, coder="c").plausible("b", LEVELS)) == {0}


@pytest.mark.parametrize(("given", "rare"), [("rare", 60), (UNINFORMATIVE, 10), (UNCODED, 20)])
def test_uncoded_utterances_that_an_audit_gives_types_are_not_shared_out_too(given, rare):
    audited = (WHOLE_UTTERANCE, UNCODED, "", False, given, True)
    words = {("a", "rare"): 10, (WHOLE_UTTERANCE, UNCODED): 40, audited: 10}
    assert estimates(words)["rare"].count == pytest.approx(rare)
