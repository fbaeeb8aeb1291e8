import json

import numpy as np
import pytest
from scipy import stats

import childsim
from childsim import InputError
from childsim.experiments.stored import difference
from childsim.phenomena.anaphoric_one.looking.design import Design

# These infants are all alike, so a study's looks are binomial.
ALIKE = {"learners": ["dir-filtered", "no-type-2"], "infants": 30}


def test_preferences_come_from_what_was_learnt():
    settings = {"a": 0.7, "b": 0.4}
    means = childsim.run(**ALIKE, settings=settings).means.droplevel("corpus")
    expected = [means.p_beh["dir-filtered"], 0.4 + 0.3 * means.p_adult["no-type-2"], 0.4]
    both = childsim.looking(**ALIKE, settings=settings).preferences
    assert both.preference.tolist() == pytest.approx(expected)
    alone = childsim.looking(learners="no-type-2", infants=30, settings=settings).preferences
    assert alone.equals(both[1:].reset_index(drop=True))


def test_single_looks_are_binomial():
    for row in childsim.looking(**ALIKE, cohort=20, trials=5).preferences.itertuples():
        ends = stats.binom.ppf([0.025, 0.975], 100, row.preference) / 100
        assert [row.study_low, row.study_high] == pytest.approx(ends, abs=0.0101)
        assert row.score_sd**2 == pytest.approx(row.preference * (1 - row.preference) / 5)


def test_sample_sizes_are_cohens():
    """Cohen's tables give 394, 64 and 26 in each group for d = 0.2, 0.5 and 0.8."""
    design = Design(24, 4, 0.5, 0, 0.8, 0.05)
    sizes = [design.infants_needed(d, 2) for d in (0, 0.2, 0.5, 0.8, 1e9)]
    assert sizes == [np.inf, 394, 64, 26, 2]


@pytest.mark.parametrize("noise", [{}, {"trial_sd": 0.2, "infant_sd": 0.1, "power": 0.9}])
def test_studies_of_the_size_needed_have_the_power_asked_for(noise):
    options = {"learners": ["dir-eo", "indir-pro"], "settings": {"s": 12}, "infants": 500} | noise
    needed = childsim.looking(**options).comparisons.iloc[0]
    assert needed.needed_low <= needed.needed <= needed.needed_high
    found = childsim.looking(**options, cohort=int(needed.needed)).comparisons.power[0]
    assert found == pytest.approx(noise.get("power", 0.8), abs=0.03)


def test_twins_cannot_be_told_apart(command, tmp_path):
    twins = ["--learner", "semantics-only", "--learner", "both-filters", "--infants", 30]
    found = json.loads(command("looking", *twins, "--out", "l", "--json").stdout)
    pair = found["comparisons"][0]
    assert (pair["difference"], pair["needed"]) == (0, None)
    assert pair["power"] == pytest.approx(0.025, abs=0.01)
    assert sum(note.startswith("Assumed") for note in found["notes"]) == 4
    assert (tmp_path / "l" / "figures" / "looking.png").exists()


def test_its_folder_opens_reruns_and_has_a_report(tmp_path):
    """No rule here has the setting a, so only the manifest's own record of it can be used."""
    options = {"learner": "no-type-2", "infants": 30, "settings": {"a": 0.7}, "cohort": 40}
    made = childsim.looking(**options, trial_sd=0.2, out=tmp_path)
    stored = childsim.load(tmp_path)
    assert difference(stored, made) == difference(stored, childsim.rerun(stored)) == ""
    assert stored.comparisons.power[0] > 0.8
    page = childsim.report(tmp_path).read_text()
    assert "the power is at least 0.8 in 1 of 1 comparison between" in page
    assert f"Its expected preference is {made.preferences.preference[0]:.3f}." in page


def test_the_first_releases_intervals_of_the_infants_needed_may_differ(tmp_path):
    made = childsim.looking(learner="dir-eo", infants=30, out=tmp_path)
    stored = childsim.load(tmp_path)
    (tmp_path / "comparisons.csv").unlink()
    made.comparisons.assign(needed_low=1.0).to_parquet(tmp_path / "comparisons.parquet")
    assert "needed_low" in difference(stored, made)
    stored.manifest["format"] = 1
    assert difference(stored, made) == ""


def test_infants_who_share_forebears_give_the_interval_that_a_run_gives():
    options = {"learner": "indir-pro", "generations": {"count": 2, "network": "community"}}
    found = childsim.looking(**options).preferences.iloc[0]
    run = childsim.run(**options).summary.set_index("measure").loc["p_beh"]
    assert (found.ci_low, found.ci_high) == pytest.approx((run.ci_low, run.ci_high))


def test_each_infant_in_a_mix_looks_by_its_own_rule():
    mix = {"name": "mix", "mix": {"dir-unamb": 0.5, "no-type-2": 0.5}}
    found = childsim.looking(
        learners=["dir-unamb", "no-type-2", mix], infants=2000, corpus="pearl-lidz-2009"
    ).preferences
    assert found.preference[2] == pytest.approx(found.preference[:2].mean(), abs=0.005)


@pytest.mark.parametrize(
    "options",
    [
        {"cohort": 1},
        {"cohort": 2.5},
        {"trials": 0},
        {"cohort": 10**6},
        {"trial_sd": 0.6},
        {"alpha": 5},
        {"power": float("nan")},
        {"resample": True},
        {"settings": {"a": "uniform(0.5, 0.6)"}},
    ],
)
def test_bad_input(options):
    with pytest.raises(InputError, match=f"{next(iter(options)).removesuffix('s')}"):
        childsim.looking(**ALIKE, **options)
