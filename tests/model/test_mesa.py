"""What a Mesa user expects of the model and its agents."""

import copy
import gc
import inspect
import pickle
import weakref

import mesa
import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import childsim

SMALL = {
    "learner": "dir-eo",
    "corpus": {"dir_unamb": 4, "dir_ref_syn_amb": 6, "dir_syn_amb": 10},
    "infants": 3,
}
TWO_PARENTS = [{"caregivers": [{"name": "mother"}, {"name": "father"}]}]
WAYS = pytest.mark.parametrize("way", ["run_model", "fast_forward"])


def finished(way, **options):
    model = childsim.Model(SMALL, **options)
    getattr(model, way)()
    return model


@WAYS
def test_a_caregiver_can_fall_silent(way):
    class Tiring(childsim.Caregiver):
        def speak(self):
            if self.model.steps <= 5:
                super().speak()

    assert finished(way, caregiver_class=Tiring).infants.get("taken_in") == [5, 5, 5]


@WAYS
def test_a_caregiver_can_answer_to_her_own_infant(way):
    class Helpful(childsim.Caregiver):
        def speak(self):
            if self.infant.p_incl < 0.7:
                self.say("dir_unamb")

    model = finished(way, caregiver_class=Helpful, learner=["dir-eo", "no-type-2+pearl-mis"])
    assert set(model.infants.get("p_incl")) == {3 / 4}
    assert set(model.infants.get("taken_in")) == {2}


def test_an_event_that_was_not_dealt_can_still_be_missed():
    class Chatty(childsim.Caregiver):
        def speak(self):
            self.say("dir_unamb")

    families = [{"talk": 0}, {"talk": 20}]
    options = {"infants": 8, "families": families, "settings": {"miss_rate": 0.25}}
    model = finished("run_model", caregiver_class=Chatty, **options)
    assert len(set(model.infants.get("family"))) == 2
    assert all(260 < taken < 340 for taken in model.infants.get("taken_in"))


@WAYS
def test_each_overridden_stage_decides(way):
    class Hopeful(childsim.Infant):
        def classify(self):
            super().classify()
            self.kind = "dir_unamb"

    class Picky(childsim.Infant):
        def filter(self):
            self.passed = self.kind == "dir_unamb"

    class Stubborn(childsim.Infant):
        def update(self):
            pass

    for own, p_nbar in (Hopeful, 21 / 22), (Picky, 5 / 6), (Stubborn, 1 / 2):
        assert set(finished(way, infant_class=own).beliefs().p_nbar) == {p_nbar}


def test_a_subclass_that_overrides_no_stage_is_compiled():
    class Named(childsim.Infant):
        nickname = "Pip"

    model = childsim.Model(SMALL, infant_class=Named)
    assert model.compilable
    model.infant("dir-eo", 1).update = lambda: None
    model.fast_forward()
    assert model.infants.get("taken_in") == [20, 0, 20]


def test_a_rule_that_cannot_be_compiled_is_stepped():
    def looks_up(kind, p_nbar=0.5):
        return 1.0 if kind.startswith("dir") else p_nbar

    assert set(finished("fast_forward", learner=looks_up).beliefs().p_nbar) == {1}


@WAYS
def test_a_removed_infant_stops_learning(way):
    model = childsim.Model(SMALL)
    model.step()
    gone = model.infant("dir-eo", 1)
    gone.remove()
    state = gone.state
    getattr(model, way)()
    assert (gone.state, gone.taken_in, len(model.infants)) == (state, 1, 2)
    others = finished(way).beliefs().query("infant != 1").reset_index(drop=True)
    assert_frame_equal(model.beliefs(), others, check_exact=True)


@WAYS
def test_a_removed_caregiver_says_no_more(way):
    model = childsim.Model(SMALL, families=TWO_PARENTS)
    model.step()
    for caregiver in [
        *model.infant("dir-eo", 0).caregivers,
        model.infant("dir-eo", 1).caregivers[0],
    ]:
        caregiver.remove()
    getattr(model, way)()
    orphan, with_one, with_both = model.infants.get("taken_in")
    assert orphan == 1 < with_one < with_both == 20


def test_fast_forwarding_counts_steps_so_that_every_collection_is_kept():
    collector = mesa.DataCollector(agenttype_reporters={childsim.Infant: {"age": "age"}})
    model = childsim.Model(SMALL, infants=1, datacollector=collector)
    model.step()
    model.fast_forward(age=16)
    model.fast_forward()
    rows = collector.get_agenttype_vars_dataframe(childsim.Infant).reset_index()
    assert (rows.Step.tolist(), rows.age.tolist()) == ([0, 1, 10, 20], [14, 14.2, 16, 18])


def test_rng_is_the_seed():
    def beliefs(**options):
        return finished("fast_forward", **options).beliefs()

    assert beliefs(rng=5).equals(beliefs(seed=5))
    assert not beliefs(rng=5).equals(beliefs(rng=6))
    assert beliefs(rng=np.random.default_rng(1)).equals(beliefs(rng=np.random.default_rng(1)))
    with pytest.raises(childsim.InputError, match="not both"):
        childsim.Model(rng=1, seed=2)
    with pytest.raises(childsim.InputError, match="make a new one"):
        childsim.Model(SMALL).reset_rng(3)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_pickled_model_carries_on_by_itself(clone):
    collector = mesa.DataCollector(agent_reporters={"p_nbar": "p_nbar"})
    options = {"learner": ["dir-eo", "no-type-2"], "settings": {"miss_rate": 0.2}}
    model = childsim.Model(SMALL, datacollector=collector, **options)
    model.fast_forward(4)
    model.step()
    twin = clone(model)
    twin.step()
    assert (model.steps, twin.steps) == (5, 6)
    twin.fast_forward()
    model.run_model()
    assert_frame_equal(twin.beliefs(), model.beliefs(), check_exact=True)


def test_a_dropped_model_is_freed():
    models = []
    for way in "run_model", "fast_forward":
        model = childsim.Model(SMALL)
        getattr(model, way)()
        models.append(weakref.ref(model))
    del model
    gc.collect()
    assert [each() for each in models] == [None, None]


@pytest.mark.parametrize("own_collector", [False, True])
def test_batch_run_gives_each_run_its_own_rows(own_collector):
    parameters = {"scenario": [SMALL], "rng": [1, 2, 3]}
    if own_collector:
        reporters = {"p_nbar": lambda model: model.beliefs().p_nbar.mean()}
        parameters["datacollector"] = [mesa.DataCollector(model_reporters=reporters)]
    for row in mesa.batch_run(childsim.Model, parameters, display_progress=False):
        alone = childsim.Model(SMALL, seed=row["rng"])
        alone.fast_forward(row["Step"])
        assert row["Step"] >= 19
        assert row["p_nbar"] == pytest.approx(alone.beliefs().p_nbar.mean())


@pytest.mark.filterwarnings("ignore:The `iterations` keyword")
@pytest.mark.parametrize("asked", [{"iterations": 3}, {"seed": [7, 8, 9]}, {"rng": [7, 8, 9]}])
def test_a_batchs_runs_differ_and_their_rows_show_the_seed(asked):
    parameters = {"scenario": [SMALL], **asked}
    iterations = parameters.pop("iterations", 1)
    rows = mesa.batch_run(childsim.Model, parameters, iterations=iterations, display_progress=False)
    assert len({row["p_nbar"] for row in rows}) == 3
    for row in rows:
        alone = childsim.Model(SMALL, seed=row.get("rng") or row["seed"])
        alone.fast_forward(row["Step"])
        assert row["p_nbar"] == pytest.approx(alone.beliefs().p_nbar.mean())


@pytest.mark.parametrize("name", ["run", "Model", "sweep", "search_filters", "view", "check"])
def test_signatures_show_every_key_of_a_scenario(name):
    shown = inspect.signature(getattr(childsim, name)).parameters
    assert childsim.Scenario.model_fields.keys() - shown.keys() <= {"format", "vary"}


@pytest.mark.skipif(not hasattr(mesa.Model, "schedule_event"), reason="needs Mesa 3.5")
@pytest.mark.parametrize("way", ["run_model", "fast_forward"])
def test_a_scheduled_event_comes_at_its_time(way):
    model = childsim.Model(SMALL, infants=1)
    model.fast_forward(4)
    model.schedule_event(model.caregivers[0].remove, at=7.5)
    getattr(model, way)()
    assert (model.infants[0].taken_in, model.time) == (7, 20)


def test_a_measure_cannot_be_set_since_the_rule_would_never_see_it():
    with pytest.raises(AttributeError):
        childsim.Model(SMALL).infants[0].p_nbar = 0.9


def test_the_next_generation_has_a_collector_of_its_own():
    model = childsim.Model(SMALL, generations=3, datacollector=mesa.DataCollector({"age": "age"}))
    for _ in range(3):
        model.fast_forward()
        assert model.datacollector.model_vars["age"] == [14, 18]
        model = model.next_generation()


def test_batch_runs_collector_has_every_measure():
    options = {"phenomenon": "wh-dependencies", "learner": "trigrams", "infants": 1}
    (row,) = mesa.batch_run(childsim.Model, options, max_steps=1, display_progress=False)
    assert row.keys() >= {"age", *childsim.Model(**options).infants[0].beliefs}
