"""Results folders: what they record, and that nothing is ever lost or half written."""

import json
import random
import re
import resource
import shutil
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import childsim

TABLES = ("summary", "intake", "infants", "trajectories", "generations")
FORMAT_1 = Path(__file__).parent / "format-1"
FORMAT_2 = FORMAT_1.with_name("format-2")
RUN = [sys.executable, "-m", "childsim", "run", "--learner", "dir-eo"]


def same(first, second):
    for table in TABLES:
        assert_frame_equal(getattr(first, table), getattr(second, table), check_exact=True)


def test_a_folder_loads_and_reruns_without_its_corpus_or_its_filters_code(tmp_path):
    def affirmative(event):
        return not event.negated

    (counts := tmp_path / "counts.csv").write_text(
        "type,count\ntype I,5\ntype II,9\nutterances,9000"
    )
    own = childsim.Learner(name="own", filter=affirmative, rule="pearl-mis")
    first = childsim.run(
        corpus=counts, learners=["no-type-2", own], infants=30, seed=5, out=tmp_path / "out"
    )
    counts.unlink()
    loaded = childsim.load(tmp_path / "out")
    assert "affirmative" not in json.dumps(loaded.manifest["scenario"])
    assert (loaded.manifest["format"], loaded.manifest["seed"]) == (2, 5)
    assert {"childsim", "numba", "mesa"} <= loaded.manifest["versions"].keys()
    same(first, loaded)
    same(first, childsim.rerun(tmp_path / "out"))
    by_learner = loaded.infants.groupby("learner", sort=False).p_adult
    summary = pd.read_csv(tmp_path / "out/summary.csv").query("measure == 'p_adult'")
    assert summary["mean"].tolist() == pytest.approx(by_learner.mean().tolist())
    assert summary.sd.tolist() == pytest.approx(by_learner.std().tolist(), abs=1e-12)
    assert summary.high.tolist() == pytest.approx(by_learner.quantile(0.975).tolist())


def test_a_folder_of_format_1_opens_whole_and_reruns_to_the_same_bits():
    stored, again = childsim.load(FORMAT_1), childsim.rerun(FORMAT_1)
    for table in TABLES:  # its community's intervals are now wider, and nothing else differs
        old, new = (
            getattr(x, table).drop(columns=["ci_low", "ci_high"], errors="ignore")
            for x in (stored, again)
        )
        assert_frame_equal(old, new, check_exact=True)


def test_a_folder_of_format_2_opens_whole_and_reruns_to_the_same_bits():
    stored, again = childsim.load(FORMAT_2), childsim.rerun(FORMAT_2)
    same(stored, again)
    for table in "acquisition", "acquired", "reversals", "log":
        assert len(getattr(stored, table))
        assert_frame_equal(getattr(stored, table), getattr(again, table), check_exact=True)


def test_loading_never_runs_the_code_that_made_the_results(tmp_path, command):
    (tmp_path / "mine.py").write_text(
        "import childsim\nopen('ran', 'w').close()\n"
        "@childsim.rule\ndef steady(kind, p_nbar=0.25):\n    return p_nbar\n"
    )
    line = (
        "run --code mine.py --learner steady --infants 2 --set events=3 --engine agents --out out"
    )
    command(*line.split(), check=True)
    (tmp_path / "ran").unlink()
    assert "def steady" in childsim.load(tmp_path / "out").manifest["own_rules"]["steady"]
    assert "--code" in command("rerun", "out").stderr
    assert not (tmp_path / "ran").exists()
    assert "are the same" in command("rerun", "out", "--code", "mine.py").stdout


def test_an_adults_value_is_given_only_where_it_is_known():
    mixed = {"name": "mixed", "mix": {"indir-pro": 0.5, "indir-pro-dp": 0.5}}
    summary = childsim.run(learners=["indir-pro", "indir-pro-dp", mixed], infants=9).summary
    assert summary.query("measure == 'p_nbar'").adult.fillna(-1).tolist() == [1, 0, -1]
    phenomenon = {"likelihoods": {"beh": {"x": 1}, "nbar": {"x": 1}}}
    assert (
        childsim.run(phenomenon=phenomenon, corpus={"x": 1}, learner="bayes")
        .summary.adult.isna()
        .all()
    )


def test_names_stay_text_in_a_spreadsheet_and_a_notebook(tmp_path):
    name = "=1+<b>"
    run = childsim.run(learner={"name": name, "rule": "dir-eo"}, infants=2, out=tmp_path / "out")
    assert set(pd.read_csv(tmp_path / "out/summary.csv").learner) == {"'" + name}
    assert set(childsim.load(tmp_path / "out").summary.learner) == {name}
    assert "<b>" not in run._repr_html_()


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("manifest.json", lambda data: data[:200], "manifest.json: cannot be opened"),
        (
            "manifest.json",
            lambda data: data.replace(b'"format": 1', b'"format": 9', 1),
            "newer childsim",
        ),
        ("manifest.json", lambda data: data.replace(b'"mean"', b'"man"'), "manifest.json: damaged"),
        (
            "manifest.json",
            lambda data: data.replace(b'"taken_in"', b'"took"', 1),
            "damaged.*intake",
        ),
        (
            "manifest.json",
            lambda data: data.replace(b'"taken_in"', b'"x": 1, "taken_in"', 1),
            "don't all have the same columns",
        ),
        (
            "trajectories.parquet",
            lambda data: data[:-20],
            "trajectories.parquet: missing or damaged",
        ),
    ],
)
def test_a_damaged_folder_is_named(tmp_path, file, damage, message):
    path = shutil.copytree(FORMAT_1, tmp_path / "copy") / file
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(childsim.InputError, match=message):
        childsim.load(tmp_path / "copy")


def test_a_mutated_manifest_gives_results_or_one_line(tmp_path):
    rng, folder = random.Random(1), shutil.copytree(FORMAT_1.with_name("format-2"), tmp_path / "r")
    text = (folder / "manifest.json").read_text()
    values = list(re.finditer(r'(?<=": )("[^"\\]*"|[\w.-]+)', text))
    for spot in rng.sample(values, 60):
        piece = rng.choice(["null", '"a\\nb"', "-1", "1e308", "[]", "{}", "true"])
        (folder / "manifest.json").write_text(text[: spot.start()] + piece + text[spot.end() :])
        try:
            results = childsim.load(folder)
            assert all(results.label(*row) for row in results.summary[["learner", "corpus"]].values)
            assert "Means of" in repr(results)
        except childsim.InputError as error:
            assert "\n" not in str(error)


def test_a_flipped_bit_in_the_numbers_is_noticed(tmp_path):
    childsim.run(learner="dir-eo", infants=200, out=tmp_path / "out")
    for name in "infants", "trajectories":
        path = shutil.copytree(tmp_path / "out", tmp_path / name) / f"{name}.parquet"
        data = bytearray(path.read_bytes())
        data[len(data) // 2] ^= 1
        path.write_bytes(data)
        with pytest.raises(childsim.InputError, match=f"{name}.parquet: missing or damaged"):
            getattr(childsim.load(tmp_path / name), name)


@pytest.mark.parametrize("job", ["run --learner dir-eo", "replicate"])
def test_a_full_disk_leaves_nothing(tmp_path, command, job):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))

    done = command(*job.split(), "--out", "out", preexec_fn=small_disk)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (
        1,
        "childsim: out: cannot be written: File too large",
    )
    assert not list(tmp_path.iterdir())


def test_of_two_runs_into_one_folder_one_wins_whole(tmp_path):
    runs = [
        subprocess.Popen(
            [*RUN, "--seed", seed, "--out", "out"], cwd=tmp_path, stdout=subprocess.DEVNULL
        )
        for seed in "01"
    ]
    statuses = [run.wait() for run in runs]
    assert sorted(statuses) == [0, 1]
    same(childsim.load(tmp_path / "out"), childsim.run(learner="dir-eo", seed=statuses.index(0)))
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_a_kill_while_writing_leaves_no_half_results(tmp_path):
    line = [*RUN, "--infants", "400000", "--set", "events=20", "--out", "out"]
    run = subprocess.Popen(line, cwd=tmp_path, stdout=subprocess.DEVNULL)
    while not list(tmp_path.iterdir()) and run.poll() is None:
        time.sleep(0.001)
    run.kill()
    run.wait()
    if not (tmp_path / "out").exists():
        subprocess.run(line, cwd=tmp_path, check=True, capture_output=True)
    assert len(childsim.load(tmp_path / "out").infants) == 400_000


def test_opening_takes_only_a_few_times_the_manifests_size(tmp_path, monkeypatch):
    path = shutil.copytree(FORMAT_1, tmp_path / "copy") / "manifest.json"
    manifest = json.loads(path.read_text())
    manifest["intake"] = manifest["intake"][:1] * 20_000
    path.write_text(json.dumps(manifest))
    monkeypatch.setattr("childsim.results.manifest.MAX_MANIFEST_MB", 3)  # a read reserves it all
    childsim.load(FORMAT_1)  # so that no import is measured
    tracemalloc.start()
    try:
        assert len(childsim.load(path.parent).intake) == 20_000
        assert tracemalloc.get_traced_memory()[1] < 3.5 * path.stat().st_size
    finally:
        tracemalloc.stop()


def test_a_folder_that_could_not_be_opened_again_is_not_saved(tmp_path, monkeypatch):
    monkeypatch.setattr("childsim.results.results.MAX_MANIFEST_MB", 0.001)
    with pytest.raises(childsim.InputError, match="manifest would pass the limit"):
        childsim.run(learner="dir-eo", infants=2).save(tmp_path / "large")
    assert not any(tmp_path.iterdir())
