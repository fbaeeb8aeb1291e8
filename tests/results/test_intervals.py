"""ci_low and ci_high cover what more infants don't average out."""

import runpy
from pathlib import Path

import pytest

import childsim
from childsim.files import CORPORA

COVERAGE = runpy.run_path(str(Path(__file__).parents[2] / "scripts/check_intervals.py"))
SYMMETRIC = {
    "phenomenon": COVERAGE["SYMMETRIC"],
    "corpus": {"a": 10, "b": 10},
    "learner": "bayes",
    "infants": 30,
    "generations": {"count": 100, "network": "community"},
}


def adult(corpus, learner="indir-pro", **options):
    results = childsim.run(corpus=corpus, learner=learner, infants=200, tracked=1, **options)
    return results.summary.set_index("measure").loc["p_adult"]


def sample(times):
    counts = {"dir_ref_syn_amb": 4, "dir_syn_amb": 45, "indir_unamb": 51}
    return {"counts": {k: n * times for k, n in counts.items()}, "utterances": 4600 * times}


@pytest.mark.parametrize("utterances", [2400, 50_000])
def test_a_samples_interval_covers_the_truth(utterances):
    shares = COVERAGE["of_samples"](utterances, 40, learners=["dir-filtered", "indir-pro"])
    assert shares.min() >= 0.9


def test_a_communitys_interval_covers_other_communities():
    assert min(COVERAGE["of_communities"](30, 5, 40)) >= 0.9


def test_a_tiny_transcript_says_little():
    row = adult(CORPORA / "example.cha", settings={"exposure": 20_000})
    assert row.ci_high - row.ci_low > max(0.5, 4 * (row.high - row.low))


@pytest.mark.parametrize("settings", [{}, {"s": "choice(2, 20)", "n": "uniform(1, 9)"}])
def test_the_interval_narrows_as_the_sample_grows(settings):
    rows = [adult(sample(times), settings=settings) for times in (1, 100, 10_000)]
    widths = [row.ci_high - row.ci_low for row in rows]
    assert widths == sorted(widths, reverse=True)
    assert widths[-1] < 0.01 + 2 * 3 * rows[-1].sd / 200**0.5


@pytest.mark.parametrize("resample", [False, True])
@pytest.mark.parametrize("listed", [{"dir_ref_syn_amb": 0}, {}])
def test_a_type_that_was_never_seen_may_yet_occur(listed, resample):
    corpus = {"counts": {"dir_syn_amb": 24, "indir_unamb": 26} | listed, "utterances": 2400}
    row = adult(corpus, "dir-filtered", resample=resample)
    assert row.ci_low <= row["mean"] == 0.25
    assert row.ci_high > 0.92


def test_a_rule_that_fails_only_on_unseen_types_has_the_widest_interval():
    table = {"likelihoods": {"A": {"a": 1}, "B": {"b": 1}}}
    corpus = {"counts": {"a": 50}, "utterances": 278_000}
    found = childsim.run(phenomenon=table, corpus=corpus, learner="bayes", infants=5).summary
    assert found[["mean", "ci_low", "ci_high"]].values.tolist() == [[1, 0, 1], [0, 0, 1]]


def test_drift_leaves_the_outcome_open():
    row = childsim.run(SYMMETRIC).summary.iloc[0]
    assert abs(row["mean"] - 0.5) > 0.3
    assert (row.ci_low, row.ci_high) == (0, 1)


def test_intervals_are_the_same_on_either_engine_and_beside_other_learners():
    scenario = {"corpus": sample(1), "infants": 4, "settings": {"exposure": 2000}}
    alone = childsim.run(scenario, learner="dir-eo", engine="agents").summary
    beside = childsim.run(scenario, learners=["dir-eo", "no-type-2"]).summary
    assert alone.equals(beside[: len(alone)])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"settings": {"talk": 2}}, "but for talk=2"),
        ({"families": [{"talk": 0.5}]}, "scaled by each family's talk"),
        ({"families": [{"caregivers": [{}, {"corpus": "lwf-2003"}]}]}, "mixed with other speech"),
        ({"generations": 2}, "after generation 1"),
    ],
)
def test_input_is_said_to_stand_only_where_it_does(options, words):
    plain, changed = (
        childsim.run(learner="dir-eo", infants=2, **x).notes[0] for x in ({}, options)
    )
    assert plain.endswith("used as it stands.")
    assert words in changed
    assert "as it stands" not in changed


def test_an_adults_looking_follows_the_setting_a():
    results = childsim.run(learner="dir-eo", infants=2, settings={"a": 0.7})
    assert results.summary.set_index("measure").adult["p_beh"] == 0.7


def test_proportions_are_not_simulated_as_counts():
    shares = {"dir_ref_syn_amb": 0.04, "dir_syn_amb": 0.45, "indir_unamb": 0.51}
    with pytest.raises(childsim.InputError, match="proportions.*events=N"):
        childsim.run(corpus=shares)
    assert childsim.run(corpus=shares, settings={"events": 100}).infants.heard.max() == 100


def test_one_infants_interval_holds_the_populations_mean():
    truth, options = adult("pearl-mis-2016", "dir-eo")["mean"], {"learner": "dir-eo", "infants": 1}
    for seed in range(5):
        row = childsim.run(seed=seed, **options).summary.set_index("measure").loc["p_adult"]
        assert row.ci_low < truth < row.ci_high


@pytest.mark.parametrize("infants", [5, 30])
def test_an_outcome_that_few_infants_meet_is_not_taken_for_impossible(infants):
    """One different-property event among the 20 ends Regier & Gahl's belief for good."""
    corpus, truth = {"dir_ref_syn_amb": 19.95, "different_property": 0.05}, (1 - 0.05 / 20) ** 20
    options = {"learner": "regier-gahl", "corpus": corpus, "sampling": "draw", "infants": infants}
    rows = childsim.sweep(vary={"seed": range(100)}, **options).summary
    assert ((rows.ci_low <= truth) & (truth <= rows.ci_high)).mean() >= 0.9


def test_where_no_infant_might_succeed_the_acquisition_intervals_say_so():
    """The five infants of a replicate may be unlike the population, which once hid this."""
    counts = {"counts": {"dir_ref_syn_amb": 13, "dir_syn_amb": 23}, "utterances": 2682}
    for seed in range(1, 5):
        results = childsim.run(corpus=counts, learner="dir-eo", infants=200, seed=seed)
        assert results.verdicts.ci_low.item() < 0.5
        rows = results.acquired.set_index("measure")
        assert 0.2 < rows.loc["p_acquired", "mean"] < 0.9
        assert rows.loc["p_acquired", ["ci_low", "ci_high"]].tolist() == [0, 1]
        assert rows.loc["mean_age", "ci_high"] == 18
