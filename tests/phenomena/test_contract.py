"""Every phenomenon passes one suite of checks, and users' own are found with no registry."""

import json
import os

import pytest

import childsim
from childsim import phenomena
from childsim.files import CORPORA

SMALL = {"corpus": {"dir_unamb": 4, "dir_ref_syn_amb": 9}, "infants": 3, "engine": "agents"}
PLURALS = """
import childsim

@childsim.rule
def share(kind, p_regular=0.5, *, rate=0.5):
    return p_regular + rate * ((kind == "regular") - p_regular)

PLURALS = childsim.Phenomenon(
    name="plurals",
    types=["regular", "irregular"],
    rules=[share],
    ages=(20, 30),
    measures={"p_regular": childsim.Measure("Adds -s", "belief that plurals add -s", adult=1)},
    corpora={"toy": childsim.BuiltInCorpus({"regular": 2})},
)
"""


@pytest.mark.parametrize("name", phenomena.BUILT_IN)
def test_each_built_in_phenomenon_passes(name):
    assert set(childsim.check(phenomenon=name)) >= set(phenomena.find(name).learners)


def test_a_declared_phenomenon_passes():
    rules = ["conservative", "counting", "bayes", "variational"]
    assert childsim.check(CORPORA / "scenarios/subset.toml", learners=rules) == rules


def test_the_checks_catch_a_rule_with_a_hidden_variable():
    calls = []

    def measures(p_nbar):
        calls.append(1)
        return {"score": p_nbar + len(calls)}

    @childsim.rule(measures=measures)
    def forgetful(kind, p_nbar=0.5):
        return p_nbar

    with pytest.raises(childsim.InputError, match="forgetful gives two values of score"):
        childsim.check(learner=forgetful)


def test_a_users_phenomenon_from_a_file_and_its_results_without_it(tmp_path, command):
    (tmp_path / "plurals.py").write_text(PLURALS)
    own = {"phenomenon": "plurals", "code": tmp_path / "plurals.py"}
    assert childsim.check(**own) == ["share"]
    results = childsim.run(**own, out=tmp_path / "results")
    assert results.summary.query("measure == 'p_regular'")[["mean", "adult"]].values.tolist() == [
        [0.875, 1]
    ]
    assert (results.trajectories.age.min(), results.trajectories.age.max()) == (20, 30)

    stored = childsim.load(tmp_path / "results")
    assert stored.phenomenon.describe("p_regular").label == "Adds -s"
    assert childsim.figures(stored)
    with pytest.raises(childsim.InputError, match="unknown phenomenon 'plurals'.*--code"):
        childsim.rerun(stored)
    assert "the same" in command("rerun", "results", "--code", "plurals.py").stdout


def test_a_users_phenomenon_from_an_installed_package(tmp_path, command):
    (tmp_path / "plurals.py").write_text(PLURALS)
    (info := tmp_path / "plurals-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: plurals\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[childsim.phenomena]\nplurals = plurals:PLURALS\n")
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    line = ["run", "--phenomenon", "plurals", "--engine", "agents", "--json"]
    done = command(*line, env=os.environ | {"PYTHONPATH": path})
    assert json.loads(done.stdout)["learners"]["share"]["p_regular"]["mean"] == 0.875


def test_a_rule_is_known_by_name_only_where_it_is_defined():
    def elsewhere():
        @childsim.rule
        def local(kind, p_nbar=0.25):
            return p_nbar

        return childsim.run(SMALL, learner="local").means.p_nbar.item()

    assert elsewhere() == 0.25
    with pytest.raises(childsim.InputError, match="unknown learner 'local'"):
        childsim.run(SMALL, learner="local")


def test_a_rejected_rule_breaks_no_other_run():
    @childsim.rule
    def clashes(kind, p_nbar=0.5, *, dir_unamb=1):
        return p_nbar

    with pytest.raises(childsim.InputError, match="name of a setting"):
        childsim.run(SMALL, learner=clashes)
    assert len(childsim.run(SMALL, learner="dir-eo").infants) == 3


def test_a_rule_with_a_built_in_name_is_not_passed_over():
    @childsim.rule
    def pearl_mis(kind, p_nbar=0.5):
        return p_nbar

    with pytest.raises(childsim.InputError, match="built-in name"):
        childsim.run(SMALL, learner="pearl-mis")


def test_settings_belong_to_their_rule():
    def own(kind, p_adult=0.5, *, m=0.0, n=0.0, s=0.0, talk=0.0):
        return m + n + s + talk

    settings = {"m": 0.125, "n": -0.0625, "s": 0.25, "talk": 0.5}
    sample = {"corpus": CORPORA / "example.cha", "generations": 2, "infants": 1}
    results = childsim.run(sample, learner=own, settings=settings | {"exposure": 61})
    assert results.means.p_adult.item() == 0.8125
    assert results.manifest["populations"][0]["input"].items() >= {"talk": 1, "s": 10}.items()

    scoped = {"own.s": 0.25, "pearl-mis.s": 5, "input.talk": 2}
    both = childsim.run(SMALL, learners=[own, "dir-eo"], settings=scoped)
    alone = childsim.run(SMALL, learner="dir-eo", settings={"s": 5, "talk": 2})
    assert both.means.p_adult.tolist() == [0.25, alone.means.p_adult.item()]


def test_a_hypothesis_has_no_other_phenomenons_meaning():
    table = {"likelihoods": {"np": {"x": 1}, "beh": {"x": 0.5, "y": 0.5}}}
    results = childsim.run(SMALL, phenomenon=table, corpus={"x": 2}, learner="counting")
    assert results.phenomenon.describe("p_np").meaning == "belief in np"
    assert results.summary.adult.isna().all()
