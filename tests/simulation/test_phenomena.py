"""Declared phenomena, against results known in closed form."""

import math

import pytest

import childsim
from childsim.files import CORPORA

SCENARIOS = CORPORA / "scenarios"


def test_disjoint_hypotheses_heard_30_to_70():
    p_a = childsim.run(SCENARIOS / "disjoint.toml").means.p_A.droplevel("corpus")
    assert p_a["counting"] == pytest.approx(1501 / 5002)
    assert p_a["conservative"] == pytest.approx(0.3 + 0.2 / math.e, abs=5e-4)


def test_ambiguous_events_favour_the_subset_but_more_slowly():
    means = childsim.run(SCENARIOS / "subset.toml").means
    for learner in "counting", "conservative":
        subset = means.p_subset[learner, "ambiguous only"]
        assert 0.5 < subset < means.p_superset[learner, "unambiguous only"]


def test_exact_bayes_with_three_hypotheses():
    likelihoods = {"A": {"x": 0.8, "y": 0.2}, "B": {"x": 0.5, "y": 0.5}, "C": {"x": 1}}
    priors = {"A": 0.2, "B": 0.3, "C": 0.5}
    phenomenon = {"likelihoods": likelihoods, "priors": priors}
    means = childsim.run(phenomenon=phenomenon, corpus={"x": 3, "y": 1}, learner="bayes").means
    a, b = 0.2 * 0.8**3 * 0.2, 0.3 * 0.5**4
    assert means.iloc[0].tolist() == pytest.approx([a / (a + b), b / (a + b), 0])


def test_the_variational_learner_tends_to_the_ratio_of_failures():
    likelihoods = {"G1": {"both": 0.5, "first": 0.5}, "G2": {"both": 0.5, "second": 0.5}}
    corpus = {"both": 3000, "first": 1500, "second": 500}
    run = childsim.run(
        phenomenon={"likelihoods": likelihoods},
        corpus=corpus,
        learner="variational",
        sampling="draw",
    )
    c1, c2 = 0.1, 0.3
    assert run.means.p_G1.item() == pytest.approx(c2 / (c1 + c2), abs=0.006)


def test_a_chain_of_sampling_bayesians_converges_to_their_prior():
    likelihoods = {"A": {"x": 0.7, "y": 0.3}, "B": {"x": 0.3, "y": 0.7}}
    phenomenon = {"likelihoods": likelihoods, "priors": {"A": 0.2, "B": 0.8}}
    run = childsim.run(
        phenomenon=phenomenon, corpus={"x": 3}, learner="bayes", generations=25, infants=8000
    )
    p_a = run.generations.query("measure == 'p_A'")["mean"].tolist()
    assert p_a[0] > 0.75
    assert p_a[-1] == pytest.approx(0.2, abs=0.01)


@pytest.mark.parametrize(
    ("likelihoods", "corpus", "message"),
    [
        ({"A": {"x": 1.2}, "B": {"x": 1}}, {"x": 1}, "'x' has 1.2, which is not between 0 and 1"),
        ({"A": {"x": 0.5, "y": 0.2}, "B": {"x": 1}}, {"x": 1}, "under 'A' add up to 0.7"),
        ({"A": {"x": 1, "y": 0}, "B": {"x": 1}}, {"x": 1}, "no hypothesis allows the event 'y'"),
        ({"A": {"x": 1}, "B": {"y": 1}}, {"z": 1}, "no hypothesis allows the event 'z'"),
        ({"A": {"x": 1}, "B": {"y": 1}}, {"x": 1, "y": 1}, "no one hypothesis allows all"),
        ({"A": {"x": 1}, "B": {"y": 1}}, None, "needs a corpus"),
        ({"A": {"x": 1}}, {"x": 1}, "2 to 8 hypotheses"),
        ({"A": {"talk": 1}, "B": {"y": 1}}, {"y": 1}, "'talk' is the name of a setting"),
    ],
)
def test_clear_errors(likelihoods, corpus, message):
    with pytest.raises(childsim.InputError, match=message):
        childsim.run(phenomenon={"likelihoods": likelihoods}, corpus=corpus, learner="bayes")
