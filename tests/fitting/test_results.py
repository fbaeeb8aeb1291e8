"""What a fit says, and what it saves."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import childsim
from childsim.cli import app
from childsim.experiments.stored import difference

SCENARIO = {
    "phenomenon": {"likelihoods": {"A": {"a": 1}, "B": {"b": 1}}},
    "corpus": {"a": 6, "b": 14},
    "learners": ["counting", "a+counting"],
}
PRIORS = {"prior_weight": "uniform(1, 10)"}


def fit(mean, error=0.02, **options):
    data = [{"measure": "p_A", "mean": mean, "standard_error": error}]
    return childsim.fit(SCENARIO, data=data, **{"priors": PRIORS, "precision": 0.1} | options)


def test_the_first_lines_are_true_of_the_numbers():
    clear = fit(0.33)
    assert clear.conclusions[0].startswith("The data favour counting, with a probability of over")
    assert clear.learners.probability[0] > 0.99 and len(clear.conclusions) == 1
    vague = fit(0.5, 0.5)
    assert "can't tell these learners apart" in vague.conclusions[0]
    assert "priors: prior_weight for counting; prior_weight for a+counting" in vague.conclusions[1]
    assert vague.learners.probability.max() < 0.75
    assert fit(0.05).conclusions[0].startswith("No learner fits")
    hurried = fit(0.33, 0.0005, learners="variational", priors={"gamma": (0.1, 0.5)}, effort=0.01)
    assert "error is not yet small for variational" in hurried.conclusions[-1]


def test_a_learner_does_not_depend_on_the_others_or_on_the_workers():
    alone = fit(0.33, learners="a+counting", workers=1).settings
    assert alone.equals(fit(0.33, workers=2).settings[1:].reset_index(drop=True))


def test_the_agents_give_the_same_bits():
    options = {"learners": "counting", "corpus": {"a": 1, "b": 2}, "effort": 0.01}
    assert fit(0.45, 0.2, engine="agents", **options).draws.equals(fit(0.45, 0.2, **options).draws)


def test_a_prior_for_one_learner_and_a_setting_in_words():
    data = [{"measure": "p_nbar", "mean": 0.31, "standard_error": 0.02}]
    found = childsim.fit(
        data=data,
        learners=["equal-opportunity", "dir-unamb"],
        priors={"analyses": "choice(both, semantic)", "dir-unamb.dir_unamb": (0, 5)},
        precision=0.1,
    )
    means = found.settings.set_index(["learner", "setting"])["mean"]
    assert means["equal-opportunity"].to_dict() == pytest.approx(
        {"analyses=both": 1, "analyses=semantic": 0}, abs=1e-3
    )
    assert list(means["dir-unamb"].index) == ["dir-unamb.dir_unamb"]
    assert set(found.to_arviz().posterior["analyses"].values.flat) == {"both"}
    assert "posteriors" in childsim.figures(found)


def test_recovery():
    found = fit(0.33, recover=200)
    assert found.recovery.query("learner == chosen").share.min() > 0.97
    settings = found.recovered_settings
    assert (np.abs(settings.covered - 0.95) < 3 * settings.covered_error).all()
    assert (settings.miss < 0.8 * settings.prior_sd).all()
    vague = fit(0.5, 0.5, recover=200)
    assert vague.recovery.share.between(0.2, 0.8).all()
    assert (vague.recovered_settings.miss > 0.85 * vague.recovered_settings.prior_sd).all()


def test_it_resumes_reruns_and_opens_in_arviz(tmp_path):
    import arviz

    calls = []

    def stop_soon(share):
        calls.append(share)
        if len(calls) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(0.33, out=tmp_path / "fit", progress=stop_soon)
    assert list((tmp_path / "fit" / "parts").iterdir())
    with pytest.raises(childsim.InputError, match="holds a different fit"):
        fit(0.34, out=tmp_path / "fit")
    resumed = fit(0.33, out=tmp_path / "fit")
    assert not difference(resumed, fit(0.33))
    stored = childsim.load(tmp_path / "fit")
    assert not difference(stored, childsim.rerun(stored))
    opened = arviz.from_netcdf(tmp_path / "fit" / "posteriors" / "counting.nc")
    assert arviz.summary(opened)["mean"].item() == pytest.approx(
        stored.settings["mean"][0], abs=0.2
    )


@pytest.mark.parametrize("name", ["fit", "sensitivity"])
def test_a_stored_folder_opens(name):
    folder = Path(__file__).parent / "fixtures" / f"{name}-format-2"
    stored = childsim.load(folder)
    first = stored.TABLES[0]
    pd.testing.assert_frame_equal(
        stored.tables[first], childsim.rerun(stored, check=False).tables[first], atol=0.1, rtol=0.3
    )


def test_the_command_and_the_report(tmp_path):
    (tmp_path / "data.csv").write_text("measure,mean,standard_error\np_beh,0.56,0.02\n")
    words = ["fit", "--data", str(tmp_path / "data.csv"), "--prior", "n=uniform(1,6)", "--json"]
    words += ["--learner", "dir-filtered", "--learner", "dir-unamb", "--recover", "10"]
    done = CliRunner().invoke(app, [*words, "--out", str(tmp_path / "fit")], catch_exceptions=False)
    learners = json.loads(done.stdout)["learners"]
    assert sum(each["probability"] for each in learners.values()) == pytest.approx(1)
    assert learners["dir-filtered"]["log_evidence"] > learners["dir-unamb"]["log_evidence"]
    n = learners["dir-filtered"]["settings"]["n"]
    assert 1 < n["low"] < n["mean"] < n["high"] < 6
    page = childsim.report(tmp_path / "fit").read_text()
    assert "The data favour dir-filtered" in page and page.count("<img") == 4


@pytest.mark.parametrize(
    "old, new", [('"precision": ', '"precision": -'), ('"stretch": ', '"stretch": -')]
)
def test_a_damaged_manifest_is_refused(old, new, tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "fixtures" / "fit-format-2", tmp_path / "fit")
    (path := folder / "manifest.json").write_text(path.read_text().replace(old, new))
    with pytest.raises(childsim.InputError, match="damaged"):
        childsim.rerun(folder)
