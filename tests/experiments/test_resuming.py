import errno
import json
import os
import subprocess
import sys
import time
from itertools import count

import pytest

import childsim
from childsim import InputError
from childsim.experiments.cells import folder, identity, pieces
from childsim.experiments.sweeps import grid

GRID = {
    "vary": {"s": "2:7", "dir_unamb": "0:3"},
    "corpus": {"dir_ref_syn_amb": 30, "dir_syn_amb": 60},
    "learners": ["dir-eo"],
    "infants": 40,
    "workers": 2,
}


def contents(path):
    files = (file for file in path.rglob("*") if file.is_file() and file.name != ".lock")
    return {file.relative_to(path): file.read_bytes() for file in files}


def interrupt(path, after=0.4, **options):
    def progress(share):
        if share > after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        childsim.sweep(GRID, out=path, progress=progress, **options)


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    for module in (folder, pieces):
        monkeypatch.setattr(module, "ROWS_AT_ONCE", 25)


@pytest.fixture
def whole(tmp_path):
    childsim.sweep(GRID, out=tmp_path / "whole")
    return contents(tmp_path / "whole")


def test_after_ctrl_c_only_the_rest_is_computed(tmp_path, whole, monkeypatch):
    interrupt(tmp_path / "out")
    with pytest.raises(InputError, match="has 12 of 24 cells"):
        childsim.load(tmp_path / "out")
    computed, compute = [], grid.Grid.compute
    monkeypatch.setattr(grid.Grid, "compute", lambda *a: computed.extend(a[1]) or compute(*a))
    for _ in range(2):
        childsim.sweep(GRID, out=tmp_path / "out", workers=1)
        assert computed == list(range(12, 24))
        assert contents(tmp_path / "out") == whole


def test_a_disk_that_fills_at_any_write(tmp_path, whole, monkeypatch):
    for room in count():
        writes, out = count(), tmp_path / str(room)

        def fsync(file, writes=writes, room=room):
            if next(writes) >= room:
                raise OSError(errno.ENOSPC, "full")

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            try:
                childsim.sweep(GRID, out=out)
                break
            except InputError as error:
                assert "No space left" in str(error)
        childsim.sweep(GRID, out=out)
        assert contents(out) == whole
    assert room >= 5


@pytest.mark.parametrize("harm", ["cut", "flip", "delete"])
def test_a_harmed_part_is_computed_again(harm, tmp_path, whole):
    interrupt(tmp_path / "out", after=0.7)
    part = sorted((tmp_path / "out" / "parts").iterdir())[1]
    data = bytearray(part.read_bytes())
    data[40] ^= 0xFF
    part.write_bytes(data[:100] if harm == "cut" else data)
    if harm == "delete":
        part.unlink()
    childsim.sweep(GRID, out=tmp_path / "out")
    assert contents(tmp_path / "out") == whole


def test_after_a_kill(tmp_path, command):
    # The kill comes once a part is saved, and the run waits for it, however fast the machine is.
    script = (
        "import childsim, time\nfrom childsim.experiments.cells import folder\n"
        "folder.SOONEST_SAVE = folder.LATEST_SAVE = 0\n"
        "childsim.sweep(vary={'s': '2:41'}, learners='dir-eo', infants=40, out='out', workers=2,"
        " progress=lambda share: time.sleep(600))"
    )
    arguments = [
        "sweep",
        "--vary",
        "s=2:41",
        "--learner",
        "dir-eo",
        "--infants",
        40,
        "--out",
        "out",
    ]
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path) as process:
        try:
            while not list(tmp_path.glob("out/parts/0*")):
                assert process.poll() is None
                time.sleep(0.05)
            second = command(*arguments)
        finally:
            process.kill()
    assert (second.returncode, second.stderr) == (
        1,
        "childsim: out: another sweep is writing there now\n",
    )
    resumed = command(*arguments)
    assert "Carrying on in out, from 10 of 40 cells" in resumed.stderr
    assert "All 40 cells" in resumed.stdout
    expected = childsim.sweep(vary={"s": "2:41"}, learners="dir-eo", infants=40).summary
    assert childsim.load(tmp_path / "out").summary.equals(expected)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"vary": {"s": "2:8"}}, "varied values"),
        ({"seed": 2}, "options"),
        ({"infants": 41}, "options"),
        ({"settings": {"n": 3}}, "settings"),
        ({"learners": "dir-filtered"}, "learners"),
        ({"corpus": {"dir_ref_syn_amb": 31, "dir_syn_amb": 60}}, "counts"),
    ],
)
def test_a_different_sweep_is_kept_out(change, words, tmp_path):
    interrupt(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"different sweep .*{words}"):
        childsim.sweep(GRID, out=tmp_path, **change)
    assert contents(tmp_path) == before


def test_an_edited_corpus_filter_or_childsim_is_a_different_sweep(tmp_path, monkeypatch):
    def learner(form):
        def picky(event):
            return event.form == form

        return childsim.Learner(filter=picky, rule="pearl-mis")

    counts, out = tmp_path / "counts.csv", tmp_path / "out"
    counts.write_text("type,count\ndir_syn_amb,5\n")
    interrupt(out, corpus=counts, learners=learner("small"))
    with pytest.raises(InputError, match="different sweep"):
        childsim.sweep(GRID, out=out, corpus=counts, learners=learner("whole"))
    counts.write_text("type,count\ndir_syn_amb,6\n")
    with pytest.raises(InputError, match="counts differ"):
        childsim.sweep(GRID, out=out, corpus=counts, learners=learner("small"))
    counts.write_text("type,count\ndir_syn_amb,5\n")
    monkeypatch.setitem(identity.INSTALLED, "childsim's code", "edited")
    with pytest.raises(InputError, match="another childsim"):
        childsim.sweep(GRID, out=out, corpus=counts, learners=learner("small"))


SOURCE = """
import functools, math, numpy as np
STEPS = {"dir_syn_amb": 0.1}
WEIGHTS = np.array([1.0, 2.0])
class Shape:
    power = 1
    def bend(self, p): return p ** self.power
SHAPE = Shape()
@functools.cache
def unit(scale=1): return scale
def rule(kind, p_nbar=0.5, *, rate=0.25):
    return SHAPE.bend(p_nbar) + rate * STEPS.get(kind, 0) * WEIGHTS[1] * math.sin(unit())
def measures(p_nbar): return {"p_adult": p_nbar * 0.5}
"""


@pytest.mark.parametrize(
    "edit",
    [
        ("0.1}", "0.2}"),
        ("2.0]", "3.0]"),
        ("power = 1", "power = 2"),
        ("** self", "* self"),
        ("scale=1", "scale=2"),
        ("0.25", "0.3"),
        ("sin", "cos"),
        ("* 0.5}", "* 0.6}"),
    ],
)
def test_any_edit_to_an_own_rule_is_a_different_sweep(edit, tmp_path):
    def sweep(source):
        names = {"__name__": "__main__"}
        exec(source, names)
        rule = childsim.rule(names["rule"], measures=names["measures"])
        options = {"learners": rule, "engine": "agents", "infants": 1, "corpus": {"dir_unamb": 1}}
        return childsim.sweep(vary={"talk": [1, 2]}, out=tmp_path, **options)

    assert sweep(SOURCE).summary.equals(sweep("# only moved down\n" + SOURCE).summary)
    with pytest.raises(InputError, match="different sweep"):
        sweep(SOURCE.replace(*edit))


def test_an_edit_to_a_module_that_a_code_file_imports(command, rule_files, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # it misses an edit within one second
    arguments = ["sweep", "--vary", "rate=0,0.001", "--out", "out"]
    assert command(*arguments, *rule_files()).returncode == 0
    assert "already holds this sweep" in command(*arguments, *rule_files()).stderr
    assert "your own rule differs" in command(*arguments, *rule_files("0.9")).stderr


def test_other_folders_are_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        childsim.sweep(GRID, out=tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("change", "words"), [({"format": 3}, "newer childsim"), ({"vary": [1]}, "damaged: vary")]
)
def test_a_manifest_that_cannot_be_used(change, words, tmp_path):
    manifest = childsim.sweep(GRID, out=tmp_path).manifest
    (tmp_path / "manifest.json").write_text(json.dumps(manifest | change))
    with pytest.raises(InputError, match=words):
        childsim.load(tmp_path)
