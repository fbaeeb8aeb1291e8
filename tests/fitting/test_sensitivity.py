import json

import numpy as np
import pytest
from typer.testing import CliRunner

import childsim
from childsim.cli import app
from childsim.experiments.stored import difference
from childsim.views.experiments.sensitivity_words import sensitivity_findings

SCENARIO = {
    "phenomenon": {"likelihoods": {"A": {"a": 1}, "B": {"b": 1}}},
    "corpus": {"a": 6, "b": 14},
}


@childsim.rule(measures=lambda score: {"score": score})
def product(kind, score=0.0, *, x=0.5, y=0.5, idle=0.5):
    """Each infant's last event adds noise, with a mean of zero."""
    return x * y + (0.14 if kind == "a" else -0.06)


def test_indices_match_a_closed_form_despite_the_infants_noise():
    """For x y, with both uniform from 0 to 1, each has 3/7 alone and 4/7 in all."""
    ranges = dict.fromkeys(("x", "y", "idle"), (0, 1))
    found = childsim.sensitivity(SCENARIO, learner=product, ranges=ranges)
    indices = found.indices.set_index("setting")
    for name, exact in (("first_order", 3 / 7), ("total", 4 / 7)):
        rows = indices.loc[["x", "y"]]
        assert rows[name].tolist() == pytest.approx([exact] * 2, abs=0.02)
        assert ((rows[f"{name}_low"] < exact) & (exact < rows[f"{name}_high"])).all()
    assert indices.total_high["idle"] == 0
    assert found.spread.sd[0] == pytest.approx(np.sqrt(7 / 144), rel=0.03)
    effects = found.effects.query("setting == 'x'")
    assert effects["mean"].tolist() == pytest.approx(effects.value / 2, abs=0.02)
    assert "x and y" in (text := sensitivity_findings(found)[0].text) or "y and x" in text


def test_families_mask_nothing():
    families = [{"talk": 0.02}, {"corpus": "pearl-lidz-2009", "talk": 0.1}]
    ranges = {"s": (2, 20), "a": (0.5, 0.7)}
    found = childsim.sensitivity(learner="dir-eo", families=families, ranges=ranges, samples=64)
    assert found.indices.set_index("setting").total_low["s"] > 0.5


def test_a_slight_change_is_called_slight_and_none_has_no_indices():
    ranges = {"prior_weight": (1, 1.1), "variational.gamma": (0, 1e-30)}
    learners = ["counting", "variational"]
    found = childsim.sensitivity(SCENARIO, learners=learners, ranges=ranges, measure="p_A")
    slight, none = (each.text for each in sensitivity_findings(found))
    assert "too slight" in slight and none == "It is 0.5 whatever these settings are."
    assert found.indices.total.isna().tolist() == [False, True]


def test_chance_among_the_infants_is_no_effect():
    found = childsim.sensitivity(SCENARIO, learner=product, ranges={"idle": (0, 1)})
    assert found.indices.total.isna().all() and found.spread.sd[0] == pytest.approx(0)


def test_a_count_at_an_age():
    found = childsim.sensitivity(
        SCENARIO, corpus={"a": 1}, learner="counting", ranges={"a": "choice(4, 8)"}, age=16
    )
    assert found.effects.query("measure == 'p_A'")["mean"].tolist() == pytest.approx([3 / 4, 5 / 6])


@pytest.mark.parametrize(
    "options, message",
    [
        ({"ranges": {}}, "at least one range"),
        ({"ranges": {"miss_rate": "0:2"}}, "0 to 1"),
        ({"measure": "p_C"}, "has no measure 'p_C'"),
        ({"age": 30}, "outside the learning period"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(childsim.InputError, match=message):
        childsim.sensitivity(SCENARIO, learner="counting", **{"ranges": {"a": "1:9"}} | options)


def test_the_command_its_rerun_and_its_report(tmp_path):
    words = ["sensitivity", "--learner", "dir-filtered", "--range", "s=2:20", "--range", "n=1:6"]
    words += ["--samples", "64", "--json", "--out", str(tmp_path / "out")]
    rows = json.loads(CliRunner().invoke(app, words, catch_exceptions=False).stdout)["indices"]
    assert {row["setting"] for row in rows} == {"s", "n"}
    stored = childsim.load(tmp_path / "out")
    assert not difference(stored, childsim.rerun(stored))
    assert "Sobol indices at 18 months" in childsim.report(tmp_path / "out").read_text()


@pytest.mark.parametrize("times, wide", [(1, True), (10_000, False)])
def test_a_samples_intervals_hold_the_indices_at_its_true_rates(times, wide):
    @childsim.rule(measures=lambda score: {"score": score})
    def adding(kind, score=0.0, *, x=0.5, y=0.5):
        """The share of x is a² / (a² + b²), where a and b are the counts."""
        return score + (x if kind == "a" else y)

    corpus = {"counts": {"a": 4 * times, "b": 8 * times}, "utterances": 100 * times}
    options = {"corpus": corpus, "settings": {"exposure": 1000}, "learner": adding, "samples": 256}
    x = childsim.sensitivity(SCENARIO, ranges={"x": (0, 1), "y": (0, 1)}, **options).indices.iloc[0]
    assert x.total_low < 0.2 < x.total_high
    assert (x.total_high > 0.5) == wide  # which is its share if the two are equally common
