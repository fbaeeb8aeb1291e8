"""Households, differences between infants, noise and generations."""

from collections import Counter

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import childsim


def heard(results):
    return results.intake.set_index("type").heard.to_dict()


def test_a_sample_is_scaled_and_a_whole_input_is_not():
    sample = childsim.run(learner="dir-eo", corpus="lwf-2003", infants=2)
    assert heard(sample) == {
        "dir_unamb": 10,
        "dir_ref_syn_amb": 183,
        "dir_syn_amb": 3805,
        "ungrammatical": 20,
    }
    assert "scaled" in sample.notes[0]
    assert "as it stands" in childsim.run(learner="dir-eo", infants=2).notes[0]


@pytest.mark.parametrize("sampling", ["shuffle", "draw"])
def test_events_sets_the_exact_total(sampling):
    run = childsim.run(learner="equal-opportunity", sampling=sampling, settings={"events": 333})
    assert set(run.infants.heard) == {333}


def test_t_is_the_expected_intake():
    def t(**options):
        return (
            childsim.Model(learner="no-type-2", infants=1, **options).infant("no-type-2").state[2]
        )

    assert t() == t(sampling="draw") == 193
    assert t(settings={"miss_rate": 0.5}) == 96.5


def test_caregivers_speak_their_own_distribution_and_share():
    mother = {"name": "mother", "share": 0.75, "corpus": {"dir_unamb": 40, "dir_syn_amb": 40}}
    father = {"name": "father", "share": 0.25, "corpus": {"dir_syn_amb": 80}}
    model = childsim.Model(
        learner="dir-eo", infants=100, families=[{"caregivers": [mother, father]}]
    )
    said = Counter()
    while model.running:
        model.step()
        said.update((infant.speaker.name, infant.kind) for infant in model.infants)
    assert said["mother", "dir_unamb"] == 3000
    assert said["father", "dir_syn_amb"] == pytest.approx(2000, abs=140)
    assert said["father", "dir_syn_amb"] + said["mother", "dir_syn_amb"] == 5000


def test_families_differ_in_corpus_and_talk():
    families = [
        {"name": "quiet", "share": 0.2, "talk": 0.5},
        {"name": "other", "share": 0.8, "corpus": "pearl-lidz-2009"},
    ]
    infants = childsim.run(learner="dir-eo", families=families, infants=4000).infants
    assert infants.groupby("family").heard.unique().map(list).to_dict() == {
        "other": [4017],
        "quiet": [3030],
    }
    assert (infants.family == "quiet").mean() == pytest.approx(0.2, abs=0.025)


def test_input_changes_on_a_schedule():
    schedule = [
        {"from_age": 14, "corpus": {"dir_unamb": 8}},
        {"from_age": 15, "corpus": {"dir_syn_amb": 4}},
    ]
    model = childsim.Model(learner="dir-eo", infants=1, families=[{"schedule": schedule}])
    infant, events = model.infant("dir-eo"), []
    while age := model.age_of_next(infant):
        model.step_until(age)
        events.append((age, infant.kind))
    assert events == [
        (14.5, "dir_unamb"),
        (15, "dir_unamb"),
        *((a, "dir_syn_amb") for a in (16, 17, 18)),
    ]


def test_every_event_shows_after_its_step_where_schedules_differ():
    corpus = {"dir_unamb": 7}
    schedules = [[{"from_age": 14}, {"from_age": age}] for age in (14.3, 15.7, 17.1)]
    families = [
        {"schedule": each, "talk": talk} for each, talk in zip(schedules, (1, 2, 3), strict=True)
    ]
    model = childsim.Model(learner="dir-eo", corpus=corpus, infants=30, families=families)
    seen = np.zeros(30, int)
    while model.running:
        model.step()
        seen += model.infants.get("passed")
    assert seen.tolist() == model.infants.get("taken_in")


def test_input_follows_a_corpuss_age_bands(tmp_path):
    head = "@Begin\n@Participants:\tCHI Target_Child, MOT Mother\n"
    head += "@ID:\teng|x|CHI|{}||||Target_Child|||\n"
    talk = "*MOT:\ta {}ball .\n%mor:\tdet|a {}n|ball .\n"
    talk += "*MOT:\tanother one .\n%mor:\tqn|another pro|one .\n"
    (tmp_path / "early.cha").write_text(head.format("1;07.") + talk.format("red ", "adj|red "))
    (tmp_path / "late.cha").write_text(head.format("2;01.") + talk.format("", ""))
    families = [{"age_bands": ["18-20", "21-29"]}]
    run = childsim.run(
        learner="dir-eo", corpus=tmp_path, families=families, settings={"exposure": 80}
    )
    assert heard(run) == {"dir_ref_syn_amb": 10, "dir_syn_amb": 30}


@pytest.mark.parametrize(
    ("name", "typed", "cdf"),
    [
        ("s", "uniform(2, 20)", stats.uniform(2, 18).cdf),
        ("s", "normal(2, 3)", stats.truncnorm(-1 / 3, np.inf, 2, 3).cdf),
        ("n", "lognormal(3, 0.5)", stats.lognorm(0.5, scale=3).cdf),
        ("miss_rate", "beta(2, 8)", stats.beta(2, 8).cdf),
    ],
)
def test_settings_are_drawn_from_their_distribution(name, typed, cdf):
    run = childsim.run(
        learner="dir-eo", corpus={"dir_unamb": 1}, infants=5000, settings={name: typed}
    )
    assert stats.kstest(run.infants[name], cdf).pvalue > 0.001


def test_each_infant_learns_with_its_own_draws():
    mixed = {"name": "mixed", "mix": {"dir-eo": 0.3, "dir-filtered": 0.7}}
    drawn = childsim.run(learner=mixed, settings={"s": "choice(2, 20)"}).infants
    assert (drawn.drawn_learner == "dir-eo").mean() == pytest.approx(0.3, abs=0.05)
    for (learner, s), own in drawn.groupby(["drawn_learner", "s"]):
        fixed = childsim.run(learner=learner, settings={"s": s}).infants
        assert own.p_adult.tolist() == fixed.p_adult[own.infant].tolist()


def test_noise_comes_at_its_rates():
    rates = {"slip_rate": 0.1, "mistake_rate": 0.2, "miss_rate": 0.3}
    corpus = {"dir_ref_syn_amb": 1000, "indir_unamb": 1000}
    assert heard(childsim.run(learner="indir-pro", corpus=corpus, settings=rates)) == pytest.approx(
        {
            "dir_ref_syn_amb": 700 * (0.9 * 0.8 + 0.1 * 0.2),
            "different_property": 700 * (0.1 * 0.8 + 0.9 * 0.2),
            "indir_unamb": 700 * 0.8,
            "uninformative": 700 * 0.2,
        },
        abs=2,
    )


def test_appendix_b_one_slip_ends_regier_gahl_but_not_a_conservative_learner():
    run = childsim.run(
        learners=["regier-gahl", "no-type-2"], settings={"slip_rate": 0.005}, infants=4000
    )
    beliefs = run.infants.groupby("learner").p_adult
    assert set(beliefs.get_group("regier-gahl")) == {0, 1}
    assert beliefs.mean()["regier-gahl"] == pytest.approx(0.995**183, abs=0.03)
    assert beliefs.min()["no-type-2"] > 0.8


def test_resampling_spreads_the_counts_as_the_sample_warrants():
    corpus = {"counts": {"dir_ref_syn_amb": 20}, "utterances": 27_800}
    run = childsim.run(learner="dir-filtered", corpus=corpus, resample=True, infants=5000)
    assert run.infants.heard.mean() == pytest.approx(200, rel=0.02)
    assert run.infants.heard.std() == pytest.approx(10 * 20**0.5, rel=0.05)


@pytest.mark.parametrize("learner", ["no-type-2", "dir-filtered"])
def test_grown_infants_speak_from_what_they_learnt(learner):
    scenario = {"learner": learner, "corpus": {"dir_ref_syn_amb": 200}, "settings": {"s": 5}}
    first = childsim.run(scenario, generations=1).means.iloc[0]
    includes = first.p_adult
    if learner == "dir-filtered":
        rep1 = first.p_nbar * first.p_incl / 3.9
        includes = rep1 / (
            rep1 + (1 - first.p_incl) * (first.p_nbar * 2.9 / 3.9 + 1 - first.p_nbar)
        )
    second = heard(childsim.run(scenario, generations=2))
    assert second["dir_ref_syn_amb"] == pytest.approx(200 * (includes + (1 - includes) / 5), abs=1)
    assert sum(second.values()) == pytest.approx(200)


def test_an_interval_is_wide_only_where_infants_share_a_sample_or_forebears():
    def wide(**options):
        rows = childsim.run(learner="dir-eo", **options).summary.query("measure == 'p_nbar'")
        own_error = 1.96 * rows.sd / rows.infants**0.5
        return (rows["mean"] - rows.ci_low > 1.01 * own_error).tolist()

    assert wide(corpus=["lwf-2003", "pearl-mis-2016"]) == [True, False]
    assert wide(generations={"count": 2, "network": "community"}) == [True]
    assert wide(generations=2) == [False]


def test_a_named_learner_keeps_what_defines_it():
    paired = {"name": "no-type-2", "rule": "pearl-mis"}
    run = childsim.run(learners=[paired, "dir-unamb-nbar"], settings={"hold_nbar": False})
    assert run.infants.taken_in[0] == 242
    assert run.means.p_nbar["dir-unamb-nbar"].item() == 1
    assert "The setting hold_nbar has no effect on dir-unamb-nbar." in run.notes


def test_in_a_graph_infants_hear_their_neighbours():
    # Sure of 1 or of 0, so that the second generation shows whom it heard.
    scenario = {"learner": "regier-gahl", "corpus": {"dir_ref_syn_amb": 50}}
    scenario["settings"] = {"prior_prop": "choice(0, 1)"}
    graph = nx.DiGraph([(node, (node + 1) % 40) for node in range(40)])
    model = childsim.Model(scenario, generations={"count": 2, "network": graph})
    model.fast_forward()
    children = model.next_generation()
    children.fast_forward()
    talk = children.cohorts[0].input
    slipped = talk.heard()[talk.labels.index("different_property")] > 0
    assert slipped.tolist() == np.roll(model.beliefs().p_adult == 0, 1).tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"families": [{"share": 0.5}, {"share": 0.4}]}, "families' shares add up to 0.9, not 1"),
        ({"families": [{"caregivers": [{"share": 0.7}, {"share": 0.7}]}]}, "add up to 1.4"),
        ({"families": [{"share": 1.5}, {"share": -0.5}]}, "not between 0 and 1"),
        ({"families": [{"share": 0.5}, {}]}, "give each a share"),
        ({"families": [{"caregivers": []}]}, "no caregiver"),
        ({"families": [{"schedule": [{"from_age": 15}]}]}, "start at 14"),
        (
            {"generations": {"count": 2, "network": nx.path_graph(3, nx.DiGraph)}},
            "infant 0 has no caregiver",
        ),
        ({"generations": {"count": 2, "network": "community", "caregivers": 0}}, "no caregiver"),
        ({"generations": {"count": 2, "edges": [[0, 1]]}, "infants": 5}, "one node for each"),
        ({"learner": {"name": "x", "mix": {"dir-eo": 0.5}}}, "add up to 0.5"),
        ({"settings": {"s": "uniform(0, 5)"}}, "values that fit 1 to"),
        ({"settings": {"s": "gaussian(1, 5)"}}, "unknown distribution"),
        ({"learner": {"name": "dir-eo", "settings": {"s": 2}}, "settings": {"s": 5}}, "no effect"),
        ({"learner": "dir-unamb-nbar", "settings": {"hold_nbar": False}}, "no effect"),
        ({"learner": {"name": "x", "mix": {"dir-eo": 0.5, "no-type-2": 0.5}}}, "needs a corpus"),
        ({"learner": "small-one"}, "is a filter; pair it"),
        ({"s": 5}, "s is a setting"),
        ({"settings": {"seed": 5}}, "seed is an option"),
        ({"resample": True}, "applies to a sample"),
    ],
)
def test_clear_errors(options, message):
    with pytest.raises(childsim.InputError, match=message):
        childsim.run(**options)


def test_a_corpus_given_twice_is_refused():
    with pytest.raises(childsim.InputError, match="corpus is given twice"):
        childsim.run({"corpus": "lwf-2003", "Corpus": "pearl-mis-2016"})
