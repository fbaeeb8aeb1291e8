"""Each real child, real ages and real order."""

import json

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import childsim

SAID = {
    "dir_ref_syn_amb": [
        ("a red ball .", "det:art|a adj|red n|ball ."),
        ("want another one ?", "v|want qn|another pro:indef|one ?"),
    ],
    "dir_syn_amb": [
        ("a cup .", "det:art|a n|cup ."),
        ("find another one .", "v|find qn|another pro:indef|one ."),
    ],
    "indir_unamb": [
        ("a big hat .", "det:art|a adj|big n|hat ."),
        ("wear it .", "v|wear pro:per|it ."),
    ],
}
TYPE_1, TYPE_2, INDIRECT = SAID
CHILDREN = {
    ("North", "Pip", "female"): {20: [TYPE_1, INDIRECT, INDIRECT], 30: [TYPE_2] * 3},
    ("North", "Rue", "male"): {22: [TYPE_2, TYPE_1], 26: [TYPE_2, INDIRECT]},
    ("South", "Pip", "male"): {24: [INDIRECT, TYPE_1, TYPE_1, TYPE_2]},
}
QUICK = {"learner": "indir-pro", "infants": 20, "settings": {"exposure": 240}}


def transcript(corpus, child, sex, age, events):
    lines = [
        "@Begin\n@Languages:\teng",
        f"@Participants:\tCHI {child} Target_Child, MOT Mother",
        f"@ID:\teng|{corpus}|CHI|{age // 12};{age % 12:02}.00|{sex}|||Target_Child|||",
        f"@ID:\teng|{corpus}|MOT|||||Mother|||",
    ]
    for kind in events:
        lines += ["@New Episode", *(f"*MOT:\t{text}\n%mor:\t{tags}" for text, tags in SAID[kind])]
    return "\n".join([*lines, "@End\n"])


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("talk")
    for number, (child, recordings) in enumerate(CHILDREN.items()):
        for age, events in recordings.items():
            (folder / f"{99 - age}-{number}.cha").write_text(transcript(*child, age, events))
    return folder


def heard(results, *keys):
    return results.intake.set_index([*keys, "type"]).heard.to_dict()


def test_each_child_gets_a_population_that_hears_its_own_input(corpus, tmp_path):
    results = childsim.run(QUICK, corpus=corpus, by="child", log=0, out=tmp_path / "results")
    counts = heard(results, "corpus_name", "child")
    assert [counts[k] for k in counts if k[0] == "South"] == [60, 30, 30]
    assert len(results.means) == 3
    stored = childsim.load(tmp_path / "results")
    for name in "summary intake infants trajectories generations acquisition acquired log".split():  # noqa: SIM905
        assert getattr(stored, name).child.nunique() == 3
        assert_frame_equal(getattr(stored, name), getattr(results, name))
    alone = childsim.run(QUICK, corpus=corpus, children="Rue").summary
    assert alone["mean"].tolist() == results.summary.query("child == 'Rue'")["mean"].tolist()
    assert childsim.rerun(stored).summary.equals(stored.summary)


def test_sweeps_and_models_take_groups_too(corpus):
    sweep = childsim.sweep(QUICK, corpus=corpus, by="sex", vary={"s": [2, 5]})
    assert set(sweep.summary.sex) == {"female", "male"}
    assert len(sweep.means) == 4
    assert set(childsim.Model(QUICK, corpus=corpus, by="sex").beliefs().sex) == {"female", "male"}


def test_the_period_and_the_talk_in_each_month_set_the_exposure():
    sample = {
        "corpus": {"counts": {TYPE_2: 1}, "utterances": 1000},
        "learner": "dir-eo",
        "infants": 1,
    }
    longer = childsim.run(sample, period="12-48")
    assert longer.infants.heard.item() == round(278 * 36 / 4)
    assert longer.trajectories.age.iloc[[0, -1]].tolist() == [12, 48]
    assert (
        childsim.run(sample, period=(12, 48), settings={"per_month": 500}).infants.heard.item()
        == 18
    )
    for wrong in {"period": "48-12"}, {"settings": {"per_month": 5, "exposure": 5}}:
        with pytest.raises(childsim.InputError, match="as in 12-48|either exposure"):
            childsim.run(sample, **wrong)


def test_input_can_follow_the_corpus_with_age(corpus):
    options = {"corpus": corpus, "children": "North/Pip", "follow_age": 3, "log": 0}
    results = childsim.run(QUICK, **options)
    assert results.period == (20, 31)
    assert set(results.log.query("age <= 25").type) == {TYPE_1, INDIRECT}
    assert set(results.log.query("age > 25").type) == {TYPE_2}


def test_an_infants_age_of_acquisition_is_when_it_succeeds_for_good():
    scenario = {"corpus": {"dir_unamb": 32}, "learner": "dir-unamb", "infants": 2}
    results = childsim.run(scenario, success="p_nbar>0.89")  # (1 + 8) / (2 + 8) after 8 events
    assert results.acquisition.age_of_acquisition.tolist() == [15, 15]
    never = childsim.run(scenario, success=["p_nbar>0.89", "p_incl<0.95"])
    assert never.acquisition.age_of_acquisition.isna().all()
    assert never.acquired["mean"].tolist() == [0, 18]
    assert never.acquired.ci_high[0] > 0.5  # two infants prove little
    with pytest.raises(childsim.InputError, match="unknown measure 'p_nabr'"):
        childsim.run(scenario, success="p_nabr>0.5")


def test_as_heard_replays_each_childs_events_at_their_ages(corpus):
    scenario = {"corpus": corpus, "by": "child", "sampling": "as-heard", "infants": 3, "log": 2}
    results = childsim.run(scenario, learner="indir-pro", quote=True)
    for (_, log), recordings in zip(
        results.log.groupby(["corpus_name", "child"]), CHILDREN.values(), strict=True
    ):
        expected = [(age, kind) for age, events in recordings.items() for kind in events]
        assert list(zip(log.age.round(1), log.type, strict=True)) == expected
        assert log.utterance.tolist() == [SAID[kind][1][0] for _, kind in expected]
        assert log.p_adult_before.tolist()[1:] == log.p_adult_after.tolist()[:-1]
    ends = results.log.groupby("corpus", sort=False).p_adult_after.last()
    assert ends.tolist() == results.infants.query("infant == 2").p_adult.tolist()


@pytest.mark.parametrize("sampling", ["as-heard", "recordings"])
def test_both_drivers_give_the_same_bits_in_real_order(corpus, sampling):
    noise = {"miss_rate": 0.2, "slip_rate": 0.2, "mistake_rate": 0.2}
    noise |= {"exposure": 90, "talk": "uniform(0, 2)"} if sampling == "recordings" else {}
    scenario = {"corpus": corpus, "sampling": sampling, "settings": noise, "infants": 520}
    scenario["learners"] = ["indir-pro", "no-type-2"]
    compiled, agents = (childsim.run(scenario, engine=each) for each in ("compiled", "agents"))
    assert_frame_equal(compiled.trajectories, agents.trajectories, check_exact=True)
    assert compiled.infants.p_adult.nunique() > 20


def test_whole_recordings_fill_an_exposure(corpus):
    results = childsim.run(
        QUICK, corpus=corpus, children="North/Pip", sampling="recordings", log=[0, 1]
    )
    assert set(results.infants.heard) == {120}
    bursts = [tuple(each) for each in results.log.type.to_numpy().reshape(-1, 3)]
    assert set(bursts) == set(map(tuple, CHILDREN["North", "Pip", "female"].values()))
    assert bursts[:40] != bursts[40:]


def test_a_table_of_trials_is_heard_as_listed(tmp_path):
    (table := tmp_path / "trials.csv").write_text(
        "My trials\nType;Utterance\nType II;a\n\nType I;b\nType II;c\n"
    )
    log = childsim.run(corpus=table, learner="dir-eo", sampling="as-heard", log=0, quote=True).log
    assert list(zip(log.type, log.utterance, strict=True)) == [
        (TYPE_2, "a"),
        (TYPE_1, "b"),
        (TYPE_2, "c"),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"settings": {"talk": 2}}, "leave talk out"),
        ({"settings": {"exposure": 5}}, "leave exposure out"),
        ({"generations": 2}, "leave generations out"),
        ({"corpus": "lwf-2003"}, "only counts"),
    ],
)
def test_what_cannot_be_replayed_is_refused(corpus, options, message):
    with pytest.raises(childsim.InputError, match=message):
        childsim.run({"corpus": corpus, "sampling": "as-heard"}, **options)


def test_real_words_are_traced_but_not_stored_unless_asked(corpus, tmp_path, command):
    line = ["run", "--corpus", corpus, "--sampling", "as-heard", "--learner", "dir-eo", "--log", 0]
    done = command(*line, "--trace", 3, "--out", "results", "--infants", 2)
    assert "wear it" in done.stdout
    report = childsim.report(childsim.run(corpus=corpus, sampling="as-heard", infants=2), tmp_path)
    stored = childsim.load(tmp_path / "results")
    assert "wear it" not in report.read_text() + json.dumps(stored.manifest) + stored.log.to_csv()
    assert childsim.rerun(stored).log.equals(stored.log)


@pytest.mark.parametrize(("ratio", "reverses"), [(9.0, True), (2.0, False)])
def test_a_run_says_which_verdicts_reverse_under_the_corpuss_own_ratio(ratio, reverses):
    counts = {TYPE_1: 242, TYPE_2: 2743}
    scenario = {"corpus": {"counts": counts, "statistics": {"bare_per_modified": ratio}}}
    scenario |= {"learners": ["dir-filtered", "no-type-2"], "infants": 100}
    results, own = childsim.run(scenario), childsim.run(scenario, settings={"n": "corpus"})
    means = [each.means.p_adult.iloc[0] for each in (results, own)]
    assert np.array_equal(results.reversals[["mean", "changed_mean"]], [means])
    assert (means[1] < 0.8 < means[0]) == reverses
    said = "dir-filtered reverses: p_adult goes from {:.2f} (succeeds) to {:.2f} (fails)".format(
        *means
    )
    assert (
        said if reverses else "No verdict reverses under the corpus's own m : n"
    ) in results.notes[0]
    assert own.reversals.empty
    results.reversals[["verdict", "changed_verdict"]] = "unclear"
    assert ("but only in its mean" in results.notes[0]) == reverses


def test_coding_choices_compare_every_child(corpus):
    results = childsim.run(QUICK, corpus=corpus, by="child", coding_choices=True)
    changes = results.reversals.groupby("child").change.agg(set)
    assert len(changes) == 3
    assert all({"n=corpus", "window=1"} <= each for each in changes)


def test_groups_of_one_name_in_two_corpora_are_kept_apart(corpus):
    both = [{"source": corpus, "name": "all"}, {"source": corpus, "name": "young", "ages": "20-24"}]
    names = childsim.run(QUICK, corpus=both, by="sex").summary.corpus
    assert names.nunique() == 4 and all(name.startswith(("all", "young")) for name in names)


def test_a_sweep_compares_real_order_with_shuffling(corpus):
    ways = ["shuffle", "recordings"]
    sweep = childsim.sweep(QUICK, corpus=corpus, vary={"sampling": ways})
    assert "Under recordings" in sweep.notes[-1] and "whole recordings" in sweep.notes[-1]
    swept = sweep.summary
    for way in ways:
        alone = childsim.run(QUICK, corpus=corpus, sampling=way).summary
        assert swept[swept.sampling == way]["mean"].tolist() == alone["mean"].tolist()


def test_nothing_that_was_asked_for_is_dropped_in_silence(corpus):
    replay = {"corpus": corpus, "sampling": "as-heard", "learner": "indir-pro", "infants": 2}
    assert "not 2 of its 5 recordings" in " ".join(childsim.run(period="20-25", **replay).notes)
    with pytest.raises(childsim.InputError, match="no recording falls"):
        childsim.run(period="50-60", **replay)
    with pytest.raises(childsim.InputError, match="leave age out of by"):
        childsim.run(QUICK, corpus=corpus, by="Age:12", follow_age=6)


def test_a_fit_to_whole_recordings_allows_for_the_sample(corpus):
    data = {"measure": ["p_adult"], "mean": [0.5], "se": [0.3]}
    options = {"corpus": corpus, "sampling": "recordings", "precision": 0.3, "effort": 0.01}
    row = childsim.fit(QUICK, data=data, infants=4, **options).predictions.iloc[0]
    assert row.high - row.low > 0.15


def test_a_reversal_names_its_group_where_the_others_have_no_ratio_of_their_own(corpus):
    options = {"by": "sex", "follow_age": 6, "settings": {"exposure": 3000}, "learner": "dir-eo"}
    results = childsim.run(QUICK, corpus=corpus, **options)
    assert results.reversals.corpus.nunique() == 1
    assert "reverses on 1 of 2 (sex male)" in results.notes[0]
