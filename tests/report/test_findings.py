"""Each sentence is true of its numbers."""

import re
from itertools import product
from pathlib import Path

import pytest
from scipy.stats import f_oneway

import childsim
from childsim.files import CORPORA
from childsim.views.report import methods
from childsim.views.report.findings import findings, headline
from childsim.views.report.replay import replay
from childsim.views.report.verdicts import across_generations
from childsim.views.run_view import RunView

EXAMPLE = CORPORA / "example.cha"
MIRRORED = {"likelihoods": {"left": {"a": 0.6, "b": 0.4}, "right": {"a": 0.4, "b": 0.6}}}


def view(**options):
    return RunView(childsim.run(**{"infants": 100} | options))


def section(run, start):
    (rows,) = [rows for title, rows in findings(run).items() if title.startswith(start)]
    return {row.subject: row.text for row in rows}


def methods_of(run):
    return " ".join([*methods.paragraphs(run), *run.reporting.choices(run)])


@pytest.mark.parametrize(
    ("s", "claim"), [(10, "reach the"), (2, "do not reach"), ("choice(2, 9, 10)", "are divided")]
)
def test_the_verdict_follows_the_setting(s, claim):
    run = view(learner="dir-filtered", infants=200, settings={"s": s})
    assert headline(run).startswith(f"Infants {claim}")
    share = (run.results.infants.p_adult > 0.8).mean()
    words = {0: "none", 1: "all"}.get(share, f"{share:.0%}")
    assert f" {words} of the infants reach" in section(run, "Learner")["dir-filtered"]


def test_an_interval_that_holds_the_level_gives_no_verdict():
    run = view(learner="dir-filtered", corpus={"counts": {"dir_syn_amb": 20}, "utterances": 2400})
    row = run.results.summary.set_index("measure").loc["p_adult"]
    assert row.ci_low < 0.8 < row.ci_high and row.high < 0.3  # every infant would seem to fail
    assert headline(run).startswith("It is unclear whether")
    said = section(run, "Learner")["dir-filtered"]
    assert f"95% interval {row.ci_low:.3f} to {row.ci_high:.3f}" in said
    assert "unclear whether that is nearer" in said


def test_results_whose_intervals_ignored_the_sample_get_no_verdict_from_them():
    old = childsim.load(Path(__file__).parents[1] / "results" / "format-1")
    new = childsim.run(learner="dir-filtered", corpus=EXAMPLE, infants=20)
    assert "childsim rerun" not in headline(RunView(new))
    new.manifest["format"] = old.manifest["format"]
    assert "childsim rerun" in headline(RunView(new))
    assert "size of the sample" not in methods_of(RunView(new))


@pytest.mark.parametrize(("count", "claim"), [(9, "highest in left"), (5, "unclear which")])
def test_a_hypothesis_leads_only_beyond_the_intervals(count, claim):
    assert claim in headline(
        view(phenomenon=MIRRORED, corpus={"a": count, "b": 5}, learner="bayes")
    )


def test_the_headline_names_each_learner_once():
    run = view(learners=["dir-filtered", "regier-gahl"], corpus=EXAMPLE, coding_choices=True)
    assert len(run.populations) > 10
    assert len(headline(run)) < 250 and "window" not in headline(run)
    assert "Before comparing learners" not in findings(run)


def test_looking_like_a_toddler_is_told_from_having_the_adult_reading():
    run = view(learners=["dir-filtered", "indir-pro", "dir-unamb"])
    said = section(run, "Learner")
    assert [name for name in said if "without the adult reading" in said[name]] == ["indir-pro"]
    assert f"{run.results.means.p_rep_beh['indir-pro'].item():.3f} of those" in said["indir-pro"]
    assert "Nothing was learnt" in said["dir-unamb"] and "nearer the baseline" in said["dir-unamb"]
    assert "bounded by them" in methods_of(run) and "partly built in" in methods_of(run)


def test_looking_under_other_bounds_is_not_compared_with_toddlers():
    run = view(learner="dir-eo", settings={"a": 0.7, "b": 0.55})
    said = section(run, "Learner")["dir-eo"]
    assert 0.55 < run.results.means.p_beh.item() < 0.587
    assert "(a = 0.7, b = 0.55)" in said and "toddlers" not in said and "0.587" not in said


def test_unequal_steps_are_flagged_only_when_they_are_unequal():
    learners = ["equal-opportunity", "no-type-2"]
    (caution,) = section(view(learners=learners), "Before").values()
    assert "4,017 for equal-opportunity; 193 for no-type-2" in caution
    assert "Before comparing learners" not in findings(
        view(learners=learners, settings={"t": 4017})
    )


def test_a_draws_effect_is_given_in_the_measures_units():
    run = view(learner="dir-eo", settings={"s": "choice(5, 20)", "b": "uniform(0.4, 0.5)"})
    said, groups = section(run, "Who differs")["dir-eo"], run.results.infants.groupby("s").p_adult
    means = groups.mean()
    assert f"up to {means[20] - means[5]:.2g}, from {means[5]:.3f}, for 5 " in said
    assert "does not show whether b " in said and "variance" not in said
    expected = f_oneway(*(values for _, values in groups)).pvalue
    assert run.populations[0].groupings[0].p_value == pytest.approx(expected, rel=1e-6, abs=0)


def test_a_draw_that_families_hide_is_found_within_one():
    families = [{"name": "none", "talk": 0}, {"name": "rich", "corpus": {"dir_ref_syn_amb": 500}}]
    run = view(learner="dir-filtered", families=families, settings={"s": "uniform(10, 40)"})
    assert run.populations[0].groupings[1].p_value > 0.001
    assert "among infants whose family is rich" in section(run, "Who differs")["dir-filtered"]


def test_corpora_are_compared():
    corpora = [{"name": "rich", "counts": {"dir_unamb": 50}}, "pearl-mis-2016"]
    run = view(learner="dir-unamb", corpus=corpora)
    said = section(run, "How much")["dir-unamb"]
    assert f"0.250 on “pearl-mis-2016” to {(51 / 52) ** 2:.3f} on “rich”" in said
    assert "reach the adult reading on “rich”" in said
    assert headline(run) == "The verdict differs from corpus to corpus under dir-unamb."


def test_an_unclear_verdict_is_not_said_to_differ_from_a_clear_one():
    few = {"name": "few", "counts": {"dir_unamb": 1}, "utterances": 30_000}
    run = view(learner="dir-unamb", corpus=[{"name": "rich", "counts": {"dir_unamb": 50}}, few])
    assert run.results.verdicts.verdict.tolist() == ["succeeds", "unclear"]
    assert "reading for some corpora, and for the rest it is unclear, under" in headline(run)


def test_every_fate_is_true_of_its_generations():
    for held in map(list, product(["succeeds", "fails", "unclear"], repeat=4)):
        said = across_generations(held, "goal")
        assert ("survives" in said) == (set(held) == {"succeeds"})
        assert ("No generation" in said) == (set(held) == {"fails"})
        if found := re.search(r"(lost|emerges|not held|held|in doubt) \w+ generation (\d)", said):
            state = {"lost": "fails", "not held": "fails", "in doubt": "unclear"}
            start = int(found[2]) - 1
            assert set(held[start:]) == {state.get(found[1], "succeeds")} != {held[start - 1]}
        else:
            assert len(set(held)) == 1


def test_generations():
    run = view(learners=["dir-filtered", "regier-gahl"], generations=5, infants=20)
    said = section(run, "Across generations")
    adult = run.results.generations.query("learner == 'dir-filtered' and measure == 'p_adult'")
    assert f"generation {adult.generation[adult.ci_high <= 0.8].min()}." in said["dir-filtered"]
    assert "survives all 5" in said["regier-gahl"]
    assert "extension of the papers" in methods_of(run)


def test_one_of_anything_is_singular():
    families = [{"caregivers": [{"name": "mother"}]}]
    run = view(
        learner="dir-eo", infants=1, generations=1, families=families, settings={"events": 1}
    )
    said = " ".join([headline(run), *section(run, "Learner").values(), methods_of(run)])
    assert not re.search(r"(?<![\d.,])1 (generation|infant|event|adult|caregiver)s", said)
    assert "had 1 caregiver: “mother”" in said


def test_methods_hold_only_what_bears_on_the_run():
    plain, noisy = view(learner="no-type-2"), view(learner="dir-eo", settings={"slip_rate": 0.1})
    assert "Mis" not in methods_of(plain) and "unreviewed" not in methods_of(plain)
    assert "without the property was 0.1" in methods_of(noisy)
    assert "different-property event" in methods_of(noisy)


def test_methods_say_whose_speech_it_was_and_how_it_was_coded(tmp_path):
    older = re.sub(r"\|1;0?4\.\d+\|", "|4;00.00|", EXAMPLE.read_text(encoding="utf-8"))
    (tmp_path / "older.cha").write_text(older, encoding="utf-8")
    said = methods_of(view(learner="dir-eo", corpus=tmp_path / "older.cha", window=3, scheme="lwf"))
    assert "children aged 48 months" in said and "stands in for the input from 14 to 18" in said
    assert "window = 3" in said and "scheme = lwf" in said and "unreviewed" in said
    assert str(tmp_path) not in said
    as_heard = methods_of(view(learner="dir-eo", corpus=EXAMPLE, sampling="as-heard", infants=2))
    assert "once, in order" in as_heard and "size of the sample" not in as_heard
    assert "stands in" not in methods_of(view(learner="dir-eo", corpus=EXAMPLE))


def test_a_replay_needs_the_very_rule_that_made_the_results():
    def steady(kind, p_nbar=0.5):
        return p_nbar + 0.01 * (1 - p_nbar)

    run = view(learner=steady, infants=2, engine="agents", settings={"events": 40})
    assert [len(steps) for steps in replay(run).steps.values()] == [20]

    run.results.trajectories.p_nbar += 0.01  # as another version of the rule would have left them
    run = RunView(run.results)
    assert "not the one that made these results" in replay(run).words
