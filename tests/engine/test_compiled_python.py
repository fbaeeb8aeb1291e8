"""Whatever a rule may use gives Python's answer when compiled, or Python's error."""

import json
import math
import os

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import childsim

CORPUS = {"dir_unamb": 30, "dir_syn_amb": 45, "indir_unamb": 2}


def towards(p, target=1, *, rate=0.5):
    return p + rate * (target - p)


def awkward(kind, fading=0.0, doubling=0.0, rare=0.0, seen=0, *, luck):
    for lag in range(1, 4):
        fading += towards(2**-lag, rate=luck**2) + towards(target=luck, p=lag)
    doubling = 2 ** int(seen) % 1001 + min(math.nan, luck, float("inf")) ** 0
    if kind == "indir_unamb":
        rare += math.lgamma(luck + 1) + np.exp(luck) + round(0.125, 2)
    return fading, doubling, rare, int(seen) + 1


def test_what_compiled_code_cannot_be_sure_of_is_left_to_python():
    rule = childsim.rule(awkward, measures=lambda *state: dict(zip("abcd", state, strict=True)))
    compiled, agents = (
        childsim.run(learner=rule, corpus=CORPUS, infants=20, engine=engine).infants
        for engine in ("compiled", "agents")
    )
    assert_frame_equal(compiled, agents, check_exact=True)
    assert set(compiled.b) == {2**76 % 1001 + 1}


def fails_late(kind, p_a=0.5, seen=0.0, *, how=0):
    if how == 0:
        p_a = (0.1, 0.2)[int(seen) // 20]
    if how == 1:
        p_a = min(0.5, abs(1 / (seen - 40)))
    if how == 2:
        p_a = min(0.5, math.sqrt(40 - seen))
    if how == 3:
        p_a = min(0.5, math.exp(seen * 20))
    return p_a, seen + 1


@pytest.mark.parametrize("engine", ["compiled", "agents"])
@pytest.mark.parametrize(
    ("how", "error"), list(enumerate(["IndexError", "ZeroDivision", "ValueError", "Overflow"]))
)
def test_where_python_raises_the_error_names_the_line(how, error, engine):
    line = fails_late.__code__.co_firstlineno + 2 + 2 * how
    with pytest.raises(childsim.InputError, match=f"test_compiled_python.py, line {line}: {error}"):
        childsim.run(learner=fails_late, corpus=CORPUS, settings={"how": how}, engine=engine)


def test_an_error_for_a_type_that_the_infant_is_not_hearing_is_none():
    def waits(kind, p_a=0.5, heard=0.0):
        return p_a + 0 / (1 - heard) if kind == "dir_unamb" else p_a, heard + (kind == "dir_unamb")

    results = childsim.run(learner=waits, corpus={"dir_unamb": 1, "dir_syn_amb": 3})
    assert results.means.p_a.item() == 0.5


def test_a_damaged_cache_and_a_disabled_jit_cost_only_time(tmp_path, command):
    def run(**environment):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | environment
        done = command(
            "run", "--learner", "regier-gahl", "--set=events=3", "--json", env=environment
        )
        return json.loads(done.stdout)["learners"]

    first = run(NUMBA_DISABLE_JIT="1")
    files = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert len(files) >= 2
    for number, path in enumerate(files):
        path.write_bytes(path.read_bytes()[: 500 * number])
    assert run() == first
    assert all(path.stat().st_size > 2000 for path in files)


@childsim.rule
def halves(kind, p_a=1.0, *, share=0.5):
    return p_a * share


def test_a_rule_may_call_another():
    def twice(kind, p_a=1.0):
        return halves(kind, halves(kind, p_a), share=0.25)

    assert childsim.run(learner=twice, corpus={"dir_unamb": 2}).means.p_a.item() == 1 / 64


SOMETIMES_IN_PYTHON = """
import math
import childsim

@childsim.rule
def wary(kind, p_right=0.5, *, luck):
    if luck < 0.002:
        return math.gamma(1 + p_right)  # which compiled code leaves to Python
    return p_right * 0.9 + (0.1 if kind == "dir_syn_amb" else 0.05 * luck)
"""
IN_TWO_BLOCKS = """
infants = 600
learners = ["indir-pro", "any-pronoun+wary"]
corpus = { dir_unamb = 1, dir_ref_syn_amb = 5, dir_syn_amb = 40, indir_unamb = 30 }
settings = { miss_rate = 0.1, mistake_rate = 0.1, slip_rate = 0.1, talk = "uniform(0.5, 2)" }
"""


def test_any_processor_gives_the_agents_bits(tmp_path, command, monkeypatch):
    """Kernels are written differently with AVX-512 and without."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wary.py").write_text(SOMETIMES_IN_PYTHON)
    (tmp_path / "study.toml").write_text(IN_TWO_BLOCKS)
    stepped = childsim.run("study.toml", code="wary.py", engine="agents").infants
    assert childsim.run("study.toml", code="wary.py").infants.equals(stepped)
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    done = command("run", "study.toml", "--code", "wary.py", "--out", "generic")
    assert done.returncode == 0, done.stderr
    assert childsim.load("generic").infants.equals(stepped)
