"""What the page computes and chooses, without a browser."""

from dataclasses import replace

import pytest

import childsim
from childsim.scenario.scenario import make_scenario
from childsim.views.chain import first_steps
from childsim.views.page.choices import OTHER_CORPUS, OWN_FILTER, Menu
from childsim.views.page.lesson import Lesson
from childsim.views.page.tab import Tab

LATER = {"from_age": 15.3, "corpus": {"dir_unamb": 9, "indir_unamb": 200}}
HOUSEHOLDS = {
    "corpus": {"dir_unamb": 5, "dir_ref_syn_amb": 40, "dir_syn_amb": 150},
    "learners": ["dir-eo", {"name": "mixed", "mix": {"dir-filtered": 0.5, "no-type-2": 0.5}}],
    "families": [
        {"talk": 0.2, "caregivers": [{"name": "mother"}, {"name": "father"}]},
        {"schedule": [{"from_age": 14}, LATER]},
    ],
    "settings": {"miss_rate": 0.1, "mistake_rate": 0.1, "talk": "uniform(0.5, 2)"},
    "infants": 12,
}


def menu(*scenario, **options):
    return Menu(make_scenario(*scenario, **options))


@pytest.mark.parametrize("engine", ["compiled", "agents"])
def test_any_mixture_of_strides_gives_the_runs_numbers(engine):
    options = HOUSEHOLDS | {"generations": 2, "engine": engine}
    lesson, results = Lesson(menu(options).first), childsim.run(options)
    lesson.next_generation()
    while lesson.model.running:
        for stride in ("event", "day", "event", "month"):
            lesson.step(stride)
        lesson.skip_to("dir_ref_syn_amb")
    learners = [plan.learner for plan in lesson.plans]
    for row in results.generations.itertuples():
        shown = lesson.generations[row.generation - 1].spreads[learners.index(row.learner)]
        assert shown[row.measure] == pytest.approx((row.mean, row.low, row.high), abs=1e-12)
    for row in results.intake.itertuples():
        tally = lesson.tally(learners.index(row.learner))
        assert tally[row.type] == pytest.approx((row.taken_in, row.heard))
    assert lesson.tally(0)["(missed)"][1] > 0


@pytest.mark.parametrize("number", range(4))
def test_the_chain_shown_is_always_the_infants_latest_event(number):
    lesson = Lesson(menu(HOUSEHOLDS).first, number, lead=1)
    traces = [first_steps(plan, 10_000, number) for plan in lesson.plans]
    for stride in ("event", "event", "month", "day", "event") * 4:
        before = lesson.chains[1].heard
        lesson.step(stride)
        so_far = [sum(c.heard.age <= lesson.model.age + 1e-9 for c in trace) for trace in traces]
        assert list(lesson.chains.values()) == [trace[so_far[0] - 1] for trace in traces]
        if stride == "event" and lesson.model.running:
            assert so_far[0] == (before.number if before else 0) + 1


def test_the_curve_passes_through_the_models_values():
    options = {"learners": "dir-eo", "infants": 20}
    lesson, model = Lesson(menu(**options).first), childsim.Model(**options)
    for _ in range(4):
        lesson.step("month")
    assert len(lesson.history) > 15 and not lesson.model.running
    for age, (spreads,) in lesson.history:
        model.fast_forward(age=age)
        assert spreads["p_nbar"].mean == pytest.approx(model.beliefs().p_nbar.mean(), abs=1e-12)


def test_skipping_visits_each_rare_event_and_then_stays_put():
    tab = Tab(menu(learners="dir-eo", corpus="pearl-lidz-2009", infants=3).first)
    for _ in range(10):
        tab.skip_to("dir_unamb")
        assert tab.lesson.chains[0].kind == "dir_unamb" and not tab.frame.message
    age = tab.frame.age
    tab.skip_to("dir_unamb")
    assert tab.frame.age == age and "no more" in tab.frame.message


def test_learners_share_a_corpus_and_the_page_says_whose_was_changed():
    course = menu(learners=["dir-eo", "no-type-2"], infants=2).first
    assert [plan.corpus for plan in course.plans] == ["pearl-mis-2016"] * 2
    assert "no-type-2 hears pearl-mis-2016 here" in course.notes[0]


def test_a_new_filter_keeps_the_rest_of_the_learner():
    own = {"name": "mine", "rule": "dir-unamb-nbar", "settings": {"s": 3}}
    offered = menu(learners=[own], infants=2, settings={"n": 1 / 3})
    choices = replace(offered.first.choices, learners=(("mine", "small-one"),))
    (theory,) = offered.course(choices).plans[0].theories
    assert theory.name == "small-one+mine" and "dir_syn_amb" in theory.passes
    assert [theory.settings[name] for name in ("s", "hold_nbar", "n")] == [3, True, 1 / 3]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"infants": "many"}, "infants: should be a valid integer"),
        ({"infants": "150000"}, "at most 200,000 infants"),
        ({"generations": "0"}, "generations count"),
        ({"settings": {"miss_rate": "2"}}, "setting miss_rate must be from 0 to 1"),
        ({"corpus": OTHER_CORPUS, "path": " "}, "give the path"),
        ({"corpus": OTHER_CORPUS, "path": "nowhere.csv"}, "nowhere.csv: no such file"),
        ({"learners": (("half", OWN_FILTER),)}, "is a mix with 'dir-eo'"),
    ],
)
def test_a_bad_choice_is_refused(change, message):
    part = {"name": "dir-eo", "settings": {"s": 2}}
    offered = menu(learners=[part, {"name": "half", "mix": {"dir-eo": 1}}], infants=2)
    with pytest.raises(childsim.InputError, match=message):
        Tab(offered.course(replace(offered.first.choices, **change)))


def test_a_step_that_fails_is_never_shown(monkeypatch):
    from childsim.learning.own_rule import OWN_RULES

    def fragile(kind, p_nbar=0.5, seen=0):
        return p_nbar + 0.01 / (3 - seen), seen + 1

    monkeypatch.setitem(OWN_RULES, "fragile", None)  # so that it is forgotten afterwards
    tab = Tab(menu(learners=[fragile], engine="agents", infants=2).first)
    first, tab.stride = tab.frame, "day"
    tab.step()
    tab.follow("1")
    assert "fragile" in tab.frame.message and not tab.running
    assert (tab.frame.age, tab.frame.population) == (14, first.population)
    tab.reset()
    assert tab.running and not tab.frame.message
