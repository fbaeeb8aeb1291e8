"""Data as people save them, the likelihood that they give, and the mistakes that are refused."""

from random import Random

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import childsim
from childsim import InputError
from childsim.experiments.fitting.data import read_entries
from childsim.experiments.fitting.likelihood import Likelihood
from childsim.experiments.fitting.study import make_study

# p_A is (1 + a) / (2 + a + b): 7/22 at the end.
EXACT = {
    "phenomenon": {"likelihoods": {"A": {"a": 1}, "B": {"b": 1}}},
    "corpus": {"a": 6, "b": 14},
    "learner": "counting",
}
HEADER = "measure,mean,standard_error"


@pytest.fixture
def fit(tmp_path):
    def of(text, scenario=EXACT, **options):
        (tmp_path / "data.csv").write_text(text, encoding="utf-8")
        return childsim.fit(scenario, data=tmp_path / "data.csv", **options)

    return of


def evidence(fit):
    return fit.learners.log_evidence[0]


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}\np_A,0.3,0.02\n",
        "\ufeffMy study\n\nMeasure;Mean;SE\r\nP_A;0,3;0,02\r\n;;\r\n",
        "p_A\tstandard error\tlab\n.3\t2e-2\tours\n",
        f"{HEADER},age,group\np_A,0.3,0.02,18,controls\np_A,NA,NA,18,others\n",
    ],
)
def test_one_mean_however_it_is_saved(fit, text):
    assert evidence(fit(text)) == pytest.approx(stats.norm.logpdf(0.3, 7 / 22, 0.02))


def test_a_workbook_and_a_frame(tmp_path):
    frame = pd.DataFrame({"measure": ["p_A"], "mean": [0.3], "sd": [0.1], "n": [25]})
    frame.to_excel(tmp_path / "data.xlsx", index=False)
    for data in (frame, frame.set_index("measure"), tmp_path / "data.xlsx"):
        found = evidence(childsim.fit(EXACT, data=data))
        assert found == pytest.approx(stats.t.logpdf(0.3, 24, 7 / 22, 0.02))


def test_trials_are_averaged_within_each_infant():
    trials = np.random.default_rng(0).uniform(0.1, 0.6, (9, 4))
    frame = pd.DataFrame({"infant": np.repeat(range(9), 4), "p_A": trials.ravel()})
    scores = trials.mean(axis=1)
    expected = stats.t.logpdf(scores.mean(), 8, 7 / 22, stats.sem(scores))
    assert evidence(childsim.fit(EXACT, data=frame)) == pytest.approx(expected)


def test_two_measures_of_the_same_infants_are_not_independent():
    first = np.random.default_rng(0).uniform(0.2, 0.5, 12)
    second = 1 - first + np.random.default_rng(1).normal(0, 0.03, 12)
    frame = pd.DataFrame({"participant": range(12), "p_A": first, "p_B": second})
    shape = np.cov(first, second) / 12 * 11 / 10
    expected = stats.multivariate_t([7 / 22, 15 / 22], shape, df=10).logpdf(frame.mean()[1:])
    assert evidence(childsim.fit(EXACT, data=frame)) == pytest.approx(expected)


def test_one_rows_measures_are_of_the_same_infant_even_without_a_name():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"p_A": (first := rng.uniform(0.2, 0.5, 12))})
    frame["p_B"] = 1 - first + rng.normal(0, 0.03, 12)
    named = childsim.fit(EXACT, data=frame.assign(infant=range(12)))
    assert evidence(childsim.fit(EXACT, data=frame)) == evidence(named)


def test_an_infants_own_standard_error_is_not_the_groups():
    scores = np.random.default_rng(0).uniform(0.1, 0.6, 9)
    frame = pd.DataFrame({"subject": range(9), "measure": "p_A", "mean": scores, "se": 0.01})
    found = childsim.fit(EXACT, data=frame)
    expected = stats.t.logpdf(scores.mean(), 8, 7 / 22, stats.sem(scores))
    assert evidence(found) == pytest.approx(expected)
    assert any("se was not used" in note for note in found.notes)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{HEADER},age\n" + "p_A,.3,.1,16\np_A,.3,.1,18\np_B,.7,.1,16\np_B,.7,.1,18", "2.0 times"),
        (f"{HEADER},id\np_A,.3,.1,1\np_A,.4,.1,2", "1.4 times"),
        (f"{HEADER},group\np_A,.3,.1,a\np_A,.4,.1,b\np_A,.35,.07,", "1.7 times"),
        ("measure,value,se\np_A,.3,.1\np_A,.2,\np_A,.3,\np_A,.4,", "1.4 times"),
        ("p_A,baby\n.2,a\n.3,a\n.4,b", "add a column called infant"),
        ("p_A,infant,group\n.2,a,x\n.3,b,x\n.5,c,x\n.2,a,y\n.4,b,y\n.5,c,y", "in another group"),
        (f"{HEADER},child\np_A,.3,.1,own counts", "one child's trials"),
        (f"{HEADER},group\np_A,.3,.1,a\np_A,.4,.1,b", None),
        ("p_A,infant,age\n.2,a,16\n.3,b,16\n.5,c,16\n.3,a,18\n.2,b,18\n.6,c,18", None),
    ],
)
def test_rows_that_may_share_infants_never_pass_in_silence(fit, text, words):
    found = fit(text, corpus=[{"name": "own counts", "counts": EXACT["corpus"]}])
    said = " ".join(x for x in found.notes if "too narrow" in x or "times as wide" in x)
    assert words in said if words else not said


@pytest.mark.parametrize(
    "text",
    [
        "measure,age,mean,se,n,group\np_A,16,0.56,0.01,24,a\nx,18,0.4,0.1,12,b\n",
        "infant;p_A;x\na;0,5;1\nb;0,7;3\nc;0,2;2\nd;0,1;7\ne;0,9;1\n",
        "measure,subject,trial,value,sd\nx,1,1,3,1\nx,1,2,4,1\nx,2,1,6,2\nx,3,1,2,2\n",
    ],
)
def test_mutated_data_give_a_likelihood_or_one_line(text, tmp_path):
    pieces = [b"", *b'\t , ; " - . % \xff \0 0 NA inf e308 e-320 mean value measure,'.split(b" ")]
    rng, path, read = Random(1), tmp_path / "data.csv", 0
    for _ in range(300):
        data = bytearray(text.encode())
        for at in rng.sample(range(len(data)), rng.randint(1, 3)):
            data[at : at + rng.choice([0, 1, 4])] = rng.choice([*pieces, b"\n", b"9" * 20])
        path.write_bytes(data)
        try:
            entries, _ = read_entries(path, lambda: ["p_A", "x"])
            likelihood = Likelihood(make_study(entries, ["group"]))
        except InputError as error:
            assert str(error).startswith(str(path)) and "\n" not in str(error)
        else:
            assert np.isfinite(likelihood.logs(likelihood.means)).all()
            read += 1
    assert 10 < read < 290


def test_infants_of_many_ages_share_one_spread():
    """With only a's, p_A is (1 + k) / (2 + k) after k of them."""
    heard = np.array([1, 3, 4, 9, 17, 40])
    values = np.array([0.7, 0.75, 0.85, 0.9, 0.93, 0.99])
    frame = pd.DataFrame({"age": 14 + heard / 10, "measure": "p_A", "value": values})
    fit = childsim.fit(EXACT, corpus={"a": 40}, data=frame)
    predicted = (1 + heard) / (2 + heard)
    assert fit.predictions["mean"].tolist() == pytest.approx(predicted)
    expected = stats.multivariate_t(predicted, np.eye(6) * values.var(ddof=1), df=1).logpdf(values)
    assert evidence(fit) == pytest.approx(expected)


def test_a_group_may_name_a_family(fit):
    families = [{"name": "quiet", "talk": 0.5}, {"name": "chatty", "talk": 2}]
    text = f"{HEADER},group\np_A,0.3,0.02,Chatty\np_A,0.3,0.02,quiet\n"
    found = fit(text, families=families).predictions["mean"]
    assert found.tolist() == pytest.approx([13 / 42, 4 / 12])
    notes = fit(text.replace("quiet", "quite"), families=families, precision=1).notes
    assert "These groups name no family, so they stand for all: quite." in notes


def test_each_child_hears_its_own_corpus(fit):
    scenario = {
        "corpus": "corpora/three-children",
        "patterns": {"overt": "root < VERB < nsubj", "dropped": "root < VERB"},
        "phenomenon": {"likelihoods": {"A": {"overt": 1}, "B": {"dropped": 1}}},
        "learner": "counting",
        "sampling": "as-heard",
    }
    found = fit(f"{HEADER},child\np_A,0.5,0.1,cleo\np_A,0.5,0.1,Ash\n", scenario).predictions
    run = childsim.run(scenario, by="child", infants=2).summary.query("measure == 'p_A'")
    assert found["mean"].tolist() == pytest.approx(run.set_index("child")["mean"][["Cleo", "Ash"]])
    with pytest.raises(InputError, match="line 2: unknown child 'Clio'"):
        fit(f"{HEADER},child\np_A,0.5,0.1,Clio\n", scenario)


@pytest.mark.parametrize(
    "text, message",
    [
        (f"{HEADER}\np_C,0.3,0.02", "line 2: the learner counting has no measure 'p_C'"),
        (f"{HEADER},age\np_A,0.3,0.02,24", "line 2: the age 24 is outside .* 14 to 18 months"),
        (f"{HEADER},age\np_A,0.3,0.02,15\np_A,0.3,0.02,", "line 3: the age is missing"),
        (f"{HEADER}\np_A,0.3,0", "line 2: the standard error must be above zero"),
        (f"{HEADER}\np_A,0.3,-0.1", "must be above zero"),
        (f"{HEADER}\np_A,58.7,2", "mean is 58.7, but p_A is a share.*percentage, write 0.587"),
        (f"{HEADER}\np_A,0.587,2", "standard_error is 2, but p_A is a share"),
        (f"{HEADER}\np_A,58.7%,2%", "a percentage"),
        (f"{HEADER}\np_A,0.3,", "needs its standard_error"),
        (f"{HEADER}\np_A,high,0.1", "mean must be a number"),
        (f"{HEADER}\n", "no rows"),
        (f"{HEADER},se\np_A,0.3,0.1,0.2", "both standard_error and se"),
        ("infant,condition,p_A\n1,test,0.5\n1,control,0.2", "has 2 conditions"),
        ("child,p_A\nAnn,0.5\nBen,0.2", "call a column of participants infant"),
        ("infant,p_A\n1,0.5\n2,0.3\nMean,0.4", "line 4: 'Mean' seems to sum up other rows"),
        ("infant,p_A\n1,0.5\n2,0.3\n,0.4", "line 4: the infant is missing"),
        ("what,else\n1,2", "needs the columns measure, mean and standard_error"),
        ("infant,p_A\n1,0.5\n2,0.5\n3,0.5", "the same score for all"),
        ("infant,p_A,p_B\n1,.2,.8\n2,.4,.6\n3,.5,.5\n4,.1,.9", "follows from the others"),
    ],
)
def test_bad_data(fit, text, message):
    with pytest.raises(InputError, match=message):
        fit(text)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"priors": {"miss_rate": "uniform(0, 2)"}}, r"miss_rate=uniform\(0, 2\).*0 to 1"),
        ({"priors": {"miss_rate": "normal(5, 1)"}}, "0 to 1"),
        ({"priors": {"talk": 2}}, "must be a distribution"),
        ({"priors": {"talk": (2, 2)}}, "has one value"),
        ({"priors": {"gamma": (0, 1)}}, "gamma has no effect"),
        ({"priors": {"tlak": (0, 1)}}, "did you mean 'talk'"),
        ({"priors": {"talk": (0, 1)}, "settings": {"talk": 1}}, "both set and given a prior"),
        ({"corpus": [{"name": x, "counts": {"a": 5}} for x in "xy"]}, "could be about x, y"),
        ({"precision": 0}, "precision must be"),
    ],
)
def test_bad_options(fit, options, message):
    with pytest.raises(InputError, match=message):
        fit(f"{HEADER}\np_A,0.3,0.02", **options)
