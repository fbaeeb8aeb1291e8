"""Declared phenomena, against results known in closed form."""

import math

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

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
        ({"A": {"x": 1}, "B": {"y": 1}}, {"z": 1}, "unknown event type 'z'"),
        ({"A": {"x": 1}, "B": {"y": 1}}, {"x": 1, "y": 1}, "no one hypothesis allows all"),
        ({"A": {"x": 1}, "B": {"y": 1}}, None, "needs a corpus"),
        ({"A": {"x": 1}}, {"x": 1}, "2 to 4,096 hypotheses"),
        ({"A": {"talk": 1}, "B": {"y": 1}}, {"y": 1}, "'talk' is the name of a setting"),
    ],
)
def test_clear_errors(likelihoods, corpus, message):
    with pytest.raises(childsim.InputError, match=message):
        childsim.run(phenomenon={"likelihoods": likelihoods}, corpus=corpus, learner="bayes")


def test_grammars_given_by_what_they_parse_favour_the_smaller():
    phenomenon = {"parses": {"small": ["x"], "large": ["x", "y", "z"]}}
    means = childsim.run(phenomenon=phenomenon, corpus={"x": 2}, learner="bayes").means
    assert means.p_small.item() == pytest.approx(1 / (1 + 1 / 9))


def parameters(count):
    """A grammar for each way to set them. Each setting has a type of event that only it parses."""
    grammars = {f"{n:0{count}b}": n for n in range(2**count)}
    return {"parses": {g: [f"s{k}_{bit}" for k, bit in enumerate(g)] + ["any"] for g in grammars}}


def test_4096_hypotheses():
    corpus = {f"s{k}_1": 1 for k in range(11)}
    run = childsim.run(phenomenon=parameters(12), corpus=corpus, learner="bayes", infants=2)
    means = run.means.iloc[0]
    assert means[means > 0].to_dict() == {"p_111111111110": 0.5, "p_111111111111": 0.5}


def test_sixteen_grammars_give_the_same_bits_in_both_drivers():
    corpus = {"s0_1": 20, "s1_0": 20, "s2_1": 9, "s3_1": 9, "any": 30}
    scenario = {"phenomenon": parameters(4), "corpus": corpus, "infants": 70, "generations": 2}
    scenario |= {"learners": ["variational"], "settings": {"prior_1011": "uniform(0.1, 0.9)"}}
    compiled, agents = (childsim.run(scenario, engine=e).infants for e in ("compiled", "agents"))
    assert_frame_equal(compiled, agents, check_exact=True)
    assert compiled.filter(regex="^p_").mean().idxmax() == "p_1011"


def test_priors_and_likelihoods_can_be_swept():
    likelihoods = {"A": {"x": 0.8, "y": 0.1, "z": 0.1}, "B": {"x": 0.5, "y": 0.5}, "C": {"y": 1}}
    scenario = {"phenomenon": {"likelihoods": likelihoods}, "corpus": {"x": 1, "y": 1}}
    vary = {"prior_A": [0.2, 0.6], "likelihood_A_x": [0.2, 0.9]}
    summary = childsim.sweep(scenario, vary=vary, learners="bayes", success="p_A>0.5").summary
    rows = summary.query("measure == 'p_A'")
    prior, x = rows.prior_A, rows.likelihood_A_x
    a, b = prior * x * (1 - x) / 2, (1 - prior) / 2 * 0.25
    assert len(rows) == 4
    assert np.allclose(rows["mean"], a / (a + b))
    with pytest.raises(childsim.InputError, match="priors that were set add up to 1.2"):
        childsim.run(scenario, settings={"prior_A": 0.6, "prior_B": 0.6})


@pytest.mark.parametrize(("choice", "spread"), [("for-life", 0.21**0.5), ("each-utterance", 0.01)])
def test_a_speaker_keeps_one_grammar_or_chooses_for_each_utterance(choice, spread):
    phenomenon = {"parses": {"OV": ["ov"], "VO": ["vo"]}, "speakers_choose": choice}
    corpus = {"ov": 1470, "vo": 630}
    run = childsim.run(phenomenon=phenomenon, corpus=corpus, learner="counting", generations=2)
    assert run.infants.p_OV.mean() == pytest.approx(0.7, abs=0.04)
    assert run.infants.p_OV.std() == pytest.approx(spread, rel=0.1)
