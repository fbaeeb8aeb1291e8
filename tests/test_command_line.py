import json
import subprocess
import sys

import pytest

import childsim
from childsim.phenomena.anaphoric_one.learners import DEFAULT_LEARNERS, LEARNERS, RULES


def test_the_default_run(command):
    learners = json.loads(command("run", "--json").stdout)["learners"]
    assert tuple(learners) == DEFAULT_LEARNERS
    assert learners["no-type-2"]["p_adult"]["mean"] == pytest.approx(0.865, abs=5e-4)
    assert learners["indir-pro"]["p_nbar"]["mean"] == childsim.run().means.p_nbar.iloc[-1]
    lines = [" ".join(line.split()) for line in command("run").stdout.splitlines()]
    assert "no-type-2 pearl-lidz-2009 4,017 193 small 'one' after a mentioned property" in lines
    assert "no-type-2 0.930 0.930 0.865" in lines
    assert "An adult 1.000 1.000 1.000 1.000 0.587 1.000" in lines


def test_several_corpora_and_a_paired_learner(command):
    line = "run --corpus lwf-2003 --corpus pearl-mis-2016 --learner no-type-2+pearl-mis"
    learners = json.loads(command(*line.split(), "--set", "s=5", "--json").stdout)["learners"]
    assert list(learners) == [
        f"no-type-2+pearl-mis on {name}" for name in ("lwf-2003", "pearl-mis-2016")
    ]
    assert learners["no-type-2+pearl-mis on pearl-mis-2016"]["p_incl"]["mean"] == pytest.approx(
        0.683, abs=5e-4
    )


def test_list_explains_every_learner_and_setting(command):
    printed = command("list").stdout
    settings = [setting.name for rule in RULES for setting in rule.settings]
    assert [name for name in (*LEARNERS, *settings, "lwf-2003") if f"\n{name}" not in printed] == []


@pytest.mark.parametrize("argument", ["--help", "list"])
def test_help_and_list_load_no_heavy_library(argument):
    line = [sys.executable, "-X", "importtime", "-m", "childsim", argument]
    loaded = {
        row.split("|")[-1].strip()
        for row in subprocess.run(line, capture_output=True, text=True).stderr.splitlines()
    }
    assert "typer" in loaded
    assert not loaded & {"mesa", "numba", "nltk", "pandas"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--learner indir-pr", "unknown learner 'indir-pr'; did you mean 'indir-pro'?"),
        ("--set p_nuon=0.2", "unknown setting 'p_nuon'; did you mean 'p_noun'?"),
        ("--set p_noun=1.5", "p_noun must be from 0 to 1"),
        ("--set s=0.5", "s must be from 1"),
        ("--set s=nan", "s must be from 1"),
        ("--set s", "needs KEY=VALUE"),
        ("--learner no-type-2 --set s=2", "s has no effect"),
        ("--infants 1000000000000", "infants: should be less than or equal to 50000000"),
        ("--infants 0", "infants: should be greater"),
        ("--infants many", "Invalid value for '--infants'"),
        ("--infants 50000000 --generations 1000", "limit"),
        ("--sampling random", "'shuffle', 'draw', 'as-heard' or 'recordings'"),
        ("--corpus missing.csv", "missing.csv: no such file"),
        ("--infant 5", "--infants"),
        ("--out taken", "taken: already exists"),
        ("taken/notes.toml", "notes.toml: unknown key 'infnats'; did you mean 'infants'?"),
        ("--code taken/notes.toml", "notes.toml, line 2: NameError"),
    ],
)
def test_bad_input_gets_one_clear_line(tmp_path, command, line, message):
    (tmp_path / "taken").mkdir()
    (notes := tmp_path / "taken/notes.toml").write_text("infnats = 5\nresample = true\n")
    done = command("run", *line.split())
    assert done.returncode != 0
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert message in done.stderr
    assert list(notes.parent.iterdir()) == [notes]
