import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import childsim
from childsim import InputError
from childsim.engine.compiled import compiler
from childsim.experiments.sweeps.axes import read_axes

FIXTURE = Path(__file__).parent / "fixtures" / "sweep-format-1"
STATISTICS = ["learner", "corpus", "measure", "mean", "sd", "low", "high", "ci_low", "ci_high"]
SMALL = {"corpus": {"dir_ref_syn_amb": 30, "dir_syn_amb": 60, "indir_unamb": 20}, "infants": 50}
TWO_VOICES = [{"corpus": "pearl-mis-2016", "share": 0.7}, {"corpus": "lwf-2003", "share": 0.3}]
DECLARED = {
    "phenomenon": {"likelihoods": {"A": {"Yes": 1}, "B": {"no": 1}}},
    "corpus": {"Yes": 30, "no": 70},
    "learners": ["counting"],
    "infants": 50,
}


@pytest.mark.parametrize(
    ("given", "values"),
    [
        ("2:5", [2, 3, 4, 5]),
        ("0:0.3:0.1", [0, 0.1, 0.2, 0.3]),
        ("1:8:3, 20", [1, 4, 7, "20"]),
        ("1:1000:x10", [1, 10, 100, 1000]),
        ("uniform(2, 20),5", ["uniform(2, 20)", "5"]),
        (np.arange(2), [0, 1]),
        (7, [7]),
    ],
)
def test_lists_and_ranges(given, values):
    assert read_axes({" S ": given}) == {"s": values}


@pytest.mark.parametrize(
    ("scenario", "vary"),
    [
        (SMALL | {"learners": ["dir-eo", "equal-opportunity"]}, {"s": [2, 7], "c": [5, 49]}),
        (SMALL | {"learners": ["dir-eo"]}, {"s": ["uniform(2, 9)", 4], "dir_unamb": [0, 9]}),
        (SMALL | {"learners": ["no-type-2"]}, {"seed": [1, 2**60], "sampling": "draw,shuffle"}),
        (SMALL | {"learners": ["dir-eo"]}, {"hold_nbar": [False, True], "miss_rate": [0, 0.5]}),
        (SMALL | {"learners": ["no-type-2"], "generations": 3}, {"s": [2, 9], "seed": [3, 4]}),
        (
            SMALL | {"learners": [{"name": "m", "mix": {"dir-eo": 0.5, "no-type-2": 0.5}}]},
            {"s": [2, 3]},
        ),
        (
            {"families": [{"caregivers": TWO_VOICES}, {"talk": 2}], "infants": 50},
            {"talk": [0.01, 0.02]},
        ),
        (SMALL | {"learners": ["dir-eo"], "engine": "agents", "infants": 3}, {"s": [2, 3]}),
        (DECLARED, {"yes": [10, 30], "prior_weight": [1, 5]}),
    ],
)
def test_each_cell_is_the_run_that_it_stands_for(scenario, vary):
    sweep = childsim.sweep(scenario, vary=vary)
    cells = sweep.summary.groupby(list(vary))
    assert cells.ngroups == 2 ** len(vary)
    for values, rows in cells:
        settings = dict(zip(vary, values, strict=True))
        options = {key: settings.pop(key) for key in ("seed", "sampling") if key in settings}
        alone = childsim.run(scenario, settings=settings, **options)
        assert rows[STATISTICS].reset_index(drop=True).equals(alone.summary[STATISTICS])
    assert childsim.figures(sweep)["heat-map" if len(vary) > 1 else "lines"].axes


def test_threads_and_folders_change_no_bit(tmp_path):
    grid = SMALL | {"vary": {"s": "2:9", "dir_unamb": "0:4"}, "learners": ["dir-eo", "indir-pro"]}
    one = childsim.sweep(grid, workers=1).summary
    assert one.equals(childsim.sweep(grid, workers=3, out=tmp_path / "é x").summary)
    written = pd.read_csv(tmp_path / "é x" / "summary.csv", dtype=str)
    assert written.astype(one.dtypes).equals(one)
    assert childsim.rerun(tmp_path / "é x").summary.equals(one)


def test_cells_are_paired():
    """Neighbouring values differ by far less than two independent populations would."""
    summary = childsim.sweep(vary={"s": [10, 10.0001], "seed": [1, 2]}, learners="dir-eo").summary
    means = summary[summary.measure == "p_incl"].pivot(index="seed", columns="s", values="mean")
    assert 0 < abs(means.iloc[0, 0] - means.iloc[0, 1]) < abs(means.diff().iloc[1, 0]) / 10


def test_a_rule_is_looked_up_once_whatever_is_varied(monkeypatch):
    calls, compile_rule = [], compiler._compile
    monkeypatch.setattr(compiler, "_compile", lambda *a: calls.append(a) or compile_rule(*a))
    childsim.sweep(SMALL, vary={"s": "2:9", "seed": "1:3"}, learners="dir-eo", workers=1)
    assert len(calls) == 1


def test_table_2_is_one_command(command, tmp_path):
    learners = "learner=dir-unamb,dir-unamb-nbar,dir-filtered,dir-eo,indir-pro"
    done = command(
        "sweep", "--vary", learners, "--vary", "s=2,5,7,10,20,49", "--out", "t", "--json"
    )
    rows = pd.DataFrame(json.loads(done.stdout)["summary"])
    assert len(rows) == 150
    cells = rows.set_index(["learner", "s", "measure"])
    published = pd.read_csv(next(Path(childsim.__file__).parent.rglob("published.csv")))
    published = published[published.id.str.fullmatch(r".*/s=\d+/p_(nbar|incl)")]
    published = published[~published.known_difference.fillna("").str.startswith("mean")]
    assert len(published) > 30
    for row in published.itertuples():
        ours = cells.loc[row.learner, float(row.settings[2:]), row.measure]
        assert ours["mean"] == pytest.approx(row.value, abs=0.001 + 6 * ours.sd / 1000**0.5)
    assert (tmp_path / "t" / "figures" / "lines.pdf").exists()
    assert "same as those in t" in command("rerun", "t").stdout


def test_a_scenario_file_varies_corpora_beside_it_and_run_refuses_it(tmp_path):
    for name, count in (("few", 3), ("=many", 300)):
        (tmp_path / f"{name}.csv").write_text(f"type,count\ndir_unamb,{count}\n")
    file = tmp_path / "study.toml"
    file.write_text(
        'learners = "dir-unamb"\n[vary]\ncorpus = ["few.csv", "=many.csv"]\ns = "2:3"\n'
    )
    means = childsim.sweep(file, vary={"s": [5]}, out=tmp_path / "out").means.p_nbar
    assert means.to_dict() == {("dir-unamb", "few", 5): 4 / 5, ("dir-unamb", "=many", 5): 301 / 302}
    assert ",'=many," in (tmp_path / "out" / "summary.csv").read_text()
    with pytest.raises(InputError, match="childsim sweep"):
        childsim.run(file)


def test_notes_say_where_a_value_is_not_what_it_seems():
    learners, settings = ["dir-eo", "no-type-2"], {"events": 50}
    vary = {"s": [2, 3], "dir_unamb": [1, 2]}
    notes = " ".join(childsim.sweep(SMALL, vary=vary, learners=learners, settings=settings).notes)
    for words in ("s has no effect on no-type-2", "t follows the intake", "count before events"):
        assert words in notes


def test_one_learners_setting_can_be_varied_alone():
    sweep = childsim.sweep(SMALL, vary={"dir-eo.s": [2, 9]}, learners=["dir-eo", "indir-pro"])
    assert sweep.means.p_incl.groupby("learner").nunique().tolist() == [2, 1]
    recorded = [each["theories"][0]["settings"]["s"] for each in sweep.manifest["populations"]]
    assert recorded == ["varied", 10]


def test_a_failing_cell_is_named_and_a_setting_may_share_a_columns_name():
    def steep(kind, p_nbar=0.5, *, low=1.0):
        return p_nbar * low * low

    options = SMALL | {"learners": [steep], "engine": "agents", "infants": 2}
    summary = childsim.sweep(options, vary={"low": [0, 1]}).summary
    assert (summary.setting_low / 2).equals(summary.low)
    with pytest.raises(InputError, match="steep, low=1000000000: .*infinite"):
        childsim.sweep(options, vary={"low": [0.1, 0.2, 0.3, 1e9, 1, 0.5]})


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"vary": {}}, "something to vary"),
        ({"vary": "s=2"}, "names and their values"),
        ({"vary": {"ss": [2]}}, "did you mean 's'"),
        ({"vary": {"c": [2, 3]}}, "no effect"),
        ({"vary": {"s": [2, 0.5, 3]}}, "must be from 1"),
        ({"vary": {"s": [2, float("nan")]}}, "must be from 1"),
        ({"vary": {"s": "2,2.0"}}, "given twice"),
        ({"vary": {"s": "2,,3"}}, "must be a number"),
        ({"vary": {"events": "1,000"}}, "part of a number"),
        ({"vary": {"s": "9:2"}}, "write a range"),
        ({"vary": {"s": "1:2:0"}}, "write a range"),
        ({"vary": {"miss_rate": "0:0.1:1"}}, "write a range"),
        ({"vary": {"s": "1:1e9"}}, "100,000 values"),
        ({"vary": {"s": []}}, "from 1 to"),
        ({"vary": {"seed": [1.5, 2]}}, "seed"),
        ({"vary": {"infants": [10, 20]}}, "can't be varied"),
        ({"vary": {"learner": "indir-pro"}}, "already name the learners"),
        ({"vary": {"talk": [1, 1000, 2], "dir_unamb": [1, 1e6, 2]}}, "an infant would hear"),
        ({"vary": {"s": [2]}, "learners": {"name": "dir-eo", "settings": {"s": 3}}}, "for itself"),
        ({"vary": {"s": [2, 3]}, "success": "p_adlt>0.8"}, "did you mean 'p_adult'"),
        ({"vary": {"s": [2]}, "settings": {"dir-eo.s": 3}}, "for itself"),
        ({"vary": {"s": [2, 3]}, "success": "high"}, "write success as"),
        ({"vary": dict.fromkeys("smn", "1:1000")}, "1,000,000,000 cells would take about"),
        ({"vary": {"s": "1:100"}, "max_hours": 1e-6}, "raise --max-hours"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(options, words, tmp_path):
    with pytest.raises(InputError, match=re.escape(words)):
        childsim.sweep(**{"learners": "dir-eo"} | options, out=tmp_path / "out")
    assert list(tmp_path.iterdir()) == []


def test_a_folder_of_format_1_opens_and_reruns():
    stored = childsim.load(FIXTURE)
    assert stored.means.p_nbar.tolist() == pytest.approx([1 / 2, 1 / 2, 9 / 10, 9 / 10])
    pd.testing.assert_frame_equal(childsim.rerun(stored).summary, stored.summary)
    assert set(childsim.figures(FIXTURE)) == {"heat-map", "lines"}
