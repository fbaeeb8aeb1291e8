"""The words follow the numbers."""

import pytest
from scipy.stats import f_oneway

import childsim
from childsim.views.figures.factors import factors
from childsim.views.figures.study import Study
from childsim.views.report import methods
from childsim.views.report.findings import fate, findings
from childsim.views.report.replay import replay


def study(**options):
    return Study(childsim.run(**{"infants": 100} | options))


def section(found, start):
    (rows,) = [rows for title, rows in found.sections.items() if title.startswith(start)]
    return {row.subject: row.text for row in rows}


@pytest.mark.parametrize(
    ("s", "claim"), [(10, "favour the"), (2, "do not reach"), ("choice(2, 10)", "are divided")]
)
def test_the_verdict_follows_the_setting(s, claim):
    headline = findings(study(learner="dir-filtered", settings={"s": s})).headline
    assert headline.startswith(f"Infants {claim}")


def test_looking_like_a_toddler_is_told_from_having_the_grammar():
    said = section(findings(study(learners=["dir-filtered", "indir-pro", "dir-unamb"])), "Learner")
    assert [name for name in said if "without the adult grammar" in said[name]] == ["indir-pro"]
    assert "Nothing was learnt" in said["dir-unamb"]


def test_unequal_steps_are_flagged_only_when_they_are_unequal():
    learners = ["equal-opportunity", "no-type-2"]
    (caution,) = section(findings(study(learners=learners)), "Before").values()
    assert "4,017 for equal-opportunity; 193 for no-type-2" in caution
    equal = findings(study(learners=learners, settings={"t": 4017}))
    assert not any(title.startswith("Before") for title in equal.sections)


def test_a_draw_that_matters_is_told_from_one_that_cannot():
    made = study(learner="dir-eo", settings={"s": "choice(5, 20)", "b": "uniform(0.4, 0.5)"})
    said = section(findings(made), "Who differs")["dir-eo"]
    means = made.results.infants.groupby("s").p_adult.mean()
    assert f"lowest at {means[5]:.3f} for 5 " in said and f"at {means[20]:.3f} for 20 " in said
    assert "No effect of b " in said
    by_s = factors(made, made.populations[0])[0]
    groups = [rows.p_adult for _, rows in made.results.infants.groupby("s")]
    assert by_s.chance == pytest.approx(f_oneway(*groups).pvalue, rel=1e-6, abs=0)


def test_corpora_are_compared():
    corpora = [{"name": "rich", "counts": {"dir_unamb": 50}}, "pearl-mis-2016"]
    said = section(findings(study(learner="dir-unamb", corpus=corpora)), "How much")["dir-unamb"]
    assert f"0.250 (on pearl-mis-2016) to {(51 / 52) ** 2:.3f} (on rich)" in said
    assert said.endswith("The verdict changes.")


@pytest.mark.parametrize(
    ("held", "words"),
    [
        ("111", "survives all 3"),
        ("000", "No generation"),
        ("1100", "is lost in generation 3"),
        ("0111", "emerges in generation 2"),
        ("1010", "comes and goes, and is lost from generation 4"),
    ],
)
def test_a_grammars_fate(held, words):
    assert words in fate([each == "1" for each in held])


def test_generations_are_marked_as_an_extension():
    made = study(learners=["dir-filtered", "regier-gahl"], generations=5, infants=20)
    said = section(findings(made), "Across generations (childsim's extension")
    adult = made.results.generations.query("learner == 'dir-filtered' and measure == 'p_adult'")
    assert (
        f"lost in generation {adult.generation[adult['mean'] <= 0.5].min()}."
        in said["dir-filtered"]
    )
    assert "survives all 5" in said["regier-gahl"]


def test_methods_hold_only_what_bears_on_the_run():
    plain, noisy = study(learner="no-type-2"), study(learner="dir-eo", settings={"slip_rate": 0.1})
    assert "Mis" not in " ".join(methods.paragraphs(plain) + methods.choices(plain))
    assert "without the property was 0.1" in " ".join(methods.paragraphs(noisy))
    assert "different-property event" in " ".join(methods.choices(noisy))


def test_a_replay_needs_the_very_rule_that_made_the_results():
    def steady(kind, p_nbar=0.5):
        return p_nbar + 0.01 * (1 - p_nbar)

    made = study(learner=steady, infants=2, engine="agents", settings={"events": 40})
    assert [len(steps) for steps in replay(made).reels.values()] == [20]

    @childsim.rule
    def steady(kind, p_nbar=0.5):  # noqa: F811
        return p_nbar + 0.02 * (1 - p_nbar)

    assert "not the one that made these results" in replay(made).excuse
