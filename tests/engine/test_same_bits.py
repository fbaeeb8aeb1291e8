"""An infant's result depends on the scenario, the seed and its number, and on nothing else."""

import mesa
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import childsim
from childsim.experiments.populations.batch import Batch, run_batch
from childsim.phenomena.anaphoric_one.learners import LEARNERS
from childsim.phenomena.anaphoric_one.types import TYPES
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import make_scenario

counts = st.dictionaries(st.sampled_from(list(TYPES)), st.integers(1, 25), min_size=1)
rates = st.sampled_from([0.1, 0.5, 1, "beta(1, 3)"])
inputs = st.fixed_dictionaries(
    {},
    optional={
        "miss_rate": rates,
        "mistake_rate": rates,
        "slip_rate": rates,
        "talk": st.just("uniform(0, 2)"),
    },
)
schedules = st.builds(
    lambda a, b, age: [{"from_age": 14, "corpus": a}, {"from_age": age, "corpus": b}],
    counts,
    counts,
    st.floats(14.1, 17.9),
)
caregivers = st.fixed_dictionaries({}, optional={"corpus": counts, "schedule": schedules})
families = st.lists(
    st.fixed_dictionaries(
        {
            "talk": st.sampled_from([0.5, 1]),
            "caregivers": st.lists(caregivers, min_size=1, max_size=2),
        }
    ),
    max_size=2,
)
scenarios = st.fixed_dictionaries(
    {
        "corpus": counts,
        "infants": st.integers(1, 9),
        "seed": st.integers(0, 2**63 - 1),
        "sampling": st.sampled_from(["shuffle", "draw"]),
        "settings": inputs,
        "families": families,
    }
)
moves = st.lists(st.tuples(st.booleans(), st.integers(0, 20)), max_size=6)
SMALL = dict.fromkeys(TYPES, 6)
THREE = {
    "likelihoods": {"A": {"x": 0.8, "y": 0.2}, "B": {"x": 0.3, "y": 0.6, "z": 0.1}, "C": {"z": 1}}
}


def same(first, second):
    assert_frame_equal(first, second, check_exact=True)


def check_any_mixture(scenario, moves):
    mixed, stepped = childsim.Model(scenario), childsim.Model(scenario)
    for compiled, steps in [*moves, (True, mixed.total_steps)]:
        for _ in range(min(steps, mixed.total_steps)):
            stepped.step()
            if not compiled:
                mixed.step()
        if compiled:
            mixed.fast_forward(steps)
        for attribute in "state", "taken_in", "age":
            np.testing.assert_equal(mixed.infants.get(attribute), stepped.infants.get(attribute))
    ran = childsim.run(scenario).infants
    same(stepped.beliefs(), ran[stepped.beliefs().columns])


@pytest.mark.parametrize("learner", LEARNERS)
@settings(max_examples=12)
@given(scenario=scenarios, moves=moves)
def test_stepping_and_fast_forwarding_in_any_mixture(learner, scenario, moves):
    check_any_mixture(scenario | {"learner": learner}, moves)


@pytest.mark.parametrize("learner", ["conservative", "counting", "bayes", "variational"])
@settings(max_examples=8)
@given(seed=st.integers(0, 1000), moves=moves)
def test_a_declared_phenomenon_in_any_mixture(learner, seed, moves):
    given = {
        "phenomenon": THREE,
        "corpus": {"x": 20, "y": 9, "z": 2},
        "settings": {"miss_rate": 0.1},
    }
    check_any_mixture(given | {"learner": learner, "seed": seed, "infants": 5}, moves)


EVERYTHING = {
    "corpus": SMALL,
    "learners": [
        "no-type-2",
        {"name": "mixed", "mix": {"indir-pro": 0.6, "equal-opportunity": 0.4}},
    ],
    "settings": {
        "s": "uniform(2, 20)",
        "order": "choice(random, syntax-first)",
        "miss_rate": 0.1,
        "talk": "lognormal(1, 0.3)",
    },
    "families": [{"talk": 0.5}, {"caregivers": [{}, {"corpus": {"dir_syn_amb": 30}}]}],
}


def test_both_engines_give_the_same_results_across_blocks_and_generations():
    scenario = EVERYTHING | {"infants": 530, "generations": {"count": 3, "network": "community"}}
    compiled, agents = (childsim.run(scenario, engine=engine) for engine in ("compiled", "agents"))
    for table in "infants", "summary", "intake", "trajectories", "generations":
        same(getattr(compiled, table), getattr(agents, table))
    model = childsim.Model(scenario)
    for _ in range(2):
        model.fast_forward()
        model = model.next_generation()
    model.fast_forward()
    assert sorted(model.beliefs().p_adult) == sorted(compiled.infants.p_adult)


def test_any_number_of_workers():
    one, three = (childsim.run(EVERYTHING, infants=30_000, workers=n) for n in (1, 3))
    same(one.infants, three.infants)
    same(one.summary, three.summary)


def test_infant_7_in_a_population_of_ten_or_of_a_million():
    scenario = {"learner": "indir-pro", "corpus": SMALL, "settings": {"s": "uniform(2, 20)"}}
    few, many = (childsim.run(scenario, infants=n).infants for n in (10, 1_000_000))
    same(few, many[:10])


@settings(max_examples=15)
@given(number=st.integers(0, 699))
def test_an_infant_alone_or_among_others(number):
    plans = Planner(make_scenario(EVERYTHING)).plans()
    alone = run_batch(Batch(plans, np.array([number])))
    among = run_batch(Batch(plans, np.arange(700), tracked=3))
    for one, all_ in zip(alone, among, strict=True):
        for name, values in one.measures.items():
            assert values[0] == all_.measures[name][number]


def test_a_learner_alone_or_beside_others():
    alone = childsim.run(learner="dir-eo", infants=20, tracked=1).infants
    beside = childsim.run(infants=20).infants.query("learner == 'dir-eo'").reset_index(drop=True)
    same(alone, beside[alone.columns])


def test_spelling_out_the_plain_case_changes_nothing():
    plain = childsim.run(infants=50)
    noise = {"miss_rate": 0, "mistake_rate": 0, "slip_rate": 0, "talk": 1}
    spelt = childsim.run(
        infants=50, settings=noise, families=[{"caregivers": [{"share": 1}]}], generations=1
    )
    same(plain.infants, spelt.infants)


def test_learners_that_are_compared_hear_the_same_events():
    model = childsim.Model(learners=["no-type-2", "indir-pro"], corpus=SMALL, infants=3)
    while model.running:
        model.step()
        assert model.infant("no-type-2", 2).event is model.infant("indir-pro", 2).event


def test_mesas_data_collector_sees_infants_age_and_learn():
    collector = mesa.DataCollector(
        model_reporters={"age": "age"},
        agenttype_reporters={childsim.Infant: {"p_nbar": "p_nbar", "kind": "kind"}},
    )
    model = childsim.Model(
        learner="dir-eo", corpus={"dir_unamb": 4}, infants=2, datacollector=collector
    )
    model.run_model()
    assert collector.get_model_vars_dataframe().age.tolist() == [14, 15, 16, 17, 18]
    beliefs = collector.get_agenttype_vars_dataframe(childsim.Infant).p_nbar.tolist()
    assert beliefs[::2] == [1 / 2, 2 / 3, 3 / 4, 4 / 5, 5 / 6]


def test_looking_ahead_finds_the_next_rare_event_and_changes_nothing():
    model = childsim.Model(EVERYTHING, infants=600)
    infant = model.infant("no-type-2", 577)
    age = model.age_of_next(infant, ["dir_unamb"])
    kinds = []
    while (upcoming := model.age_of_next(infant)) <= age:
        model.step_until(upcoming)
        kinds.append(infant.kind)
    assert kinds.index("dir_unamb") == len(kinds) - 1
