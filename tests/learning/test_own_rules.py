import json
import math
import os
import random

import pytest
from pandas.testing import assert_frame_equal

import childsim
from childsim.phenomena.anaphoric_one.types import TYPES

SMALL = dict.fromkeys(TYPES, 4) | {"dir_syn_amb": 40}
GOOD = ["dir_unamb", "indir_unamb"]


def towards(p, target, rate=0.1):
    return p + rate * (target - p)


def leaky(kind, p_nbar=0.5, p_incl=0.4, seen=0, *, rate=0.05, intake, luck):
    if kind in GOOD or kind in {"dir_ref_syn_amb", "ungrammatical"}:
        return towards(p_nbar, 1), towards(p_incl, 1, rate), seen + 1
    if kind == "dir_syn_amb" and luck < 0.5:
        return p_nbar * math.exp(-rate / intake), min(p_incl**2 + 0.1, 1), seen
    return p_nbar, p_incl, seen


def not_negated(event):
    return not event.negated


def test_a_plain_function_gets_both_drivers_with_the_same_bits():
    scenario = {
        "learner": childsim.Learner(name="mine", filter=not_negated, rule=leaky),
        "corpus": SMALL,
    }
    scenario["settings"] = {"rate": "uniform(0, 0.2)", "prior_nbar": 0.3}
    compiled, agents = (
        childsim.run(scenario, infants=30, engine=e) for e in ("compiled", "agents")
    )
    assert_frame_equal(compiled.infants, agents.infants, check_exact=True)
    assert compiled.infants.p_adult.equals(compiled.infants.p_nbar * compiled.infants.p_incl)
    assert set(compiled.trajectories.query("age == 14").p_nbar) == {0.3}
    assert set(compiled.infants.taken_in) == {56}


def test_functions_that_share_a_name_are_never_mixed_up():
    filters = {"negated": lambda event: event.negated, "others": lambda event: not event.negated}
    learners = [childsim.Learner(name=k, filter=v, rule="pearl-mis") for k, v in filters.items()]
    assert childsim.run(learners=learners, corpus=SMALL, infants=1).infants.taken_in.tolist() == [
        8,
        56,
    ]

    def steady(value):
        return lambda kind, p_nbar=0.5: value

    first, second = (
        childsim.Learner(name=str(value), rule=steady(value)) for value in (0.25, 0.75)
    )
    options = {"corpus": SMALL, "infants": 1, "engine": "agents"}
    assert childsim.run(learner=first, **options).means.p_nbar.item() == 0.25
    with pytest.raises(childsim.InputError, match="two rules are called 'lambda'"):
        childsim.run(learners=[first, second], **options)


def test_own_measures():
    @childsim.rule(measures=lambda hits, seen: {"share": hits / seen})
    def tally(kind, hits=0, seen=1):
        return hits + (kind == "dir_syn_amb"), seen + 1

    assert childsim.run(learner=tally, corpus=SMALL, infants=2).means.share.item() == 40 / 65


def test_a_changed_variable_never_runs_a_stale_kernel():
    def drift(kind, p_nbar=0.0):
        return p_nbar + step

    for step in 0.125, 0.25:
        assert childsim.run(learner=drift, corpus={"dir_unamb": 2}).means.p_nbar.item() == 2 * step


def test_edits_never_run_a_stale_kernel_from_the_disk(tmp_path, command):
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}

    def run(sign, factor, size):
        (tmp_path / "helpers.py").write_text(
            f"SIZE = {size}\ndef step():\n    return {factor} * SIZE"
        )
        (tmp_path / "mine.py").write_text(
            "import childsim, helpers\n"
            f"@childsim.rule\ndef drift(kind, p_nbar=0.5):\n    return p_nbar {sign} helpers.step()"
        )
        line = "run --code mine.py --learner drift --set events=1 --infants 2 --json"
        done = command(*line.split(), env=environment)
        return json.loads(done.stdout)["learners"]["drift"]["p_nbar"]["mean"]

    edits = [("+", 1, 0.125), ("-", 1, 0.125), ("-", 2, 0.125), ("-", 2, 0.25)]
    assert [run(*edit) for edit in edits] == [0.625, 0.375, 0.25, 0]


def test_kernels_cached_by_different_processes_do_not_mix(tmp_path, command):
    rules = [
        f"@childsim.rule\ndef r{n}(kind, p=0.0, p_x=0.0):\n    return p, p_x + {n} / 4\n"
        for n in (1, 2)
    ]
    (tmp_path / "mine.py").write_text("import childsim\n" + "".join(rules))
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def run(*names):
        line = ["run", "--code", "mine.py", "--set", "events=1", "--infants", "2", "--json"]
        done = command(*line, *(f"--learner={name}" for name in names), env=environment)
        return [each["p_x"]["mean"] for each in json.loads(done.stdout)["learners"].values()]

    run("r1")  # the sampler is now cached, so the next two compile alike
    for cached in (tmp_path / "cache").rglob("*_learn_*"):
        cached.unlink()
    assert (run("r1"), run("r2"), run("r1", "r2")) == ([0.25], [0.5], [0.25, 0.5])


TABLE = {"dir_unamb": 1.0}


def looks_up(kind, p_nbar=0.5):
    return TABLE.get(kind, p_nbar)


def uses_text(kind, p_nbar=0.5):
    return 1.0 if kind.startswith("dir_un") else p_nbar


def asserts(kind, p_nbar=0.5):
    assert p_nbar <= 1
    return 1.0 if kind == "dir_unamb" else p_nbar


@pytest.mark.parametrize("rule", [looks_up, uses_text, asserts])
def test_a_rule_that_cannot_be_compiled_names_its_line_and_runs_on_the_agents(rule):
    line = rule.__code__.co_firstlineno + 1
    with pytest.raises(
        childsim.InputError, match=f"test_own_rules.py, line {line}.*--engine agents"
    ):
        childsim.run(learner=rule, corpus=SMALL, infants=2)
    assert (
        childsim.run(learner=rule, corpus=SMALL, infants=2, engine="agents").means.p_nbar.item()
        == 1
    )


def misspelt(kind, p_nbar=0.5):
    return 1.0 if kind == "dir_unambig" else p_nbar


def misspelt_in_a_list(kind, p_nbar=0.5):
    return 1.0 if kind in ["dir_unamb", "indirect"] else p_nbar


MISSPELT = ("dir_unamb", "dir_synamb")


def misspelt_outside(kind, p_nbar=0.5):
    return 1.0 if kind in MISSPELT else p_nbar


def unseeded(kind, p_nbar=0.5):
    return random.random()


def forgets_to_return(kind, p_nbar=0.5, p_incl=0.5):
    if kind == "dir_unamb":
        return 1.0, 1.0


def no_prior(kind, p_nbar):
    return p_nbar


def overshoots(kind, p_nbar=0.5):
    return p_nbar + 0.1


def pearl_mis(kind, p_nbar=0.5):
    return p_nbar


def divides_by_zero(kind, p_nbar=0.5, seen=0.0):
    return p_nbar / (seen - 3) ** 2 if seen == 3 else p_nbar, seen + 1


@pytest.mark.parametrize("engine", ["compiled", "agents"])
@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (misspelt, r"line \d+: unknown event type 'dir_unambig'; did you mean 'dir_unamb'"),
        (misspelt_in_a_list, "unknown event type 'indirect'"),
        (misspelt_outside, "unknown event type 'dir_synamb'"),
        (unseeded, "would ignore the seed"),
        (forgets_to_return, "every branch must end with: return p_nbar, p_incl"),
        (overshoots, "probability p_nbar outside 0 to 1"),
        (pearl_mis, "built-in name"),
        (no_prior, "give p_nbar a number as default"),
        (divides_by_zero, "division by zero"),
    ],
)
def test_slips_in_a_rule_get_a_clear_error(rule, message, engine):
    with pytest.raises(childsim.InputError, match=message):
        childsim.run(learner=rule, corpus=SMALL, infants=2, engine=engine)


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda kind: kind != "dir_syn_amb", "given the event, not its type"),
        (lambda kind: kind in ("dir_unamb", "indir_unamb"), "given the event, not its type"),
        (lambda event: None, "lets nothing in"),
        (lambda event: event.form != "Whole", "write 'whole' in lower case"),
        (lambda event: event.pronoun == "one", "with pronoun 'one', but not one with 'it'"),
    ],
)
def test_slips_in_a_filter_get_a_clear_error(slip, message):
    with pytest.raises(childsim.InputError, match=message):
        childsim.run(learner=childsim.Learner(filter=slip, rule="pearl-mis"))


def test_results_record_what_a_rule_reads_and_a_rerun_notices_an_edit():
    def settles(kind, p_nbar=0.5, p_incl=0.5):
        return towards(p_nbar, target), p_incl

    target = 0.25
    first = childsim.run(learner=settles, corpus=SMALL, infants=1, engine="agents")
    assert "target = 0.25" in first.manifest["own_rules"]["settles"]
    assert "def towards" in first.manifest["own_rules"]["settles"]
    assert "Under settles, p_adult is p_nbar × p_incl." in first.notes
    target = 0.75
    with pytest.warns(UserWarning, match="your rule has changed"):
        childsim.rerun(first)


def test_plain_functions_that_served_a_learner_are_at_hand_for_a_rerun(tmp_path):
    def small(event):
        return event.modifier is not None

    def nudged(kind, p_nbar=0.5):
        return p_nbar + 0.1 * (1 - p_nbar)

    mine = childsim.Learner(name="mine", filter=small, rule=nudged)
    first = childsim.run(learner=mine, infants=2, engine="agents", out=tmp_path / "out")
    assert childsim.rerun(tmp_path / "out").infants.equals(first.infants)
