"""Rerun checks every stored table, and reads no file on a manifest's word."""

import json
import warnings
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import childsim
from childsim import InputError
from childsim.experiments.stored import difference

SMALL = {"corpus": {"dir_unamb": 3, "dir_syn_amb": 60}, "learners": "dir-eo", "infants": 30}
MAKERS = {
    "run": lambda **more: childsim.run(SMALL, **more),
    "sweep": lambda **more: childsim.sweep(SMALL, vary={"seed": [1, 2**60 + 1]}, **more),
    "filters": lambda **more: childsim.search_filters(SMALL, success="p_nbar>0.5", **more),
    "threshold": lambda **more: childsim.search_threshold(
        SMALL, setting="dir_unamb", between=(0, 400), points=4, **more
    ),
}
SAVES = {
    "Excel": {"float_format": "%.9G", "encoding": "utf-8-sig", "lineterminator": "\r\n"},
    "German LibreOffice": {"sep": ";", "decimal": ",", "float_format": "%.15g"},
    "R": {"index": True, "na_rep": "NA", "quoting": 2},
}


def found(folder):
    stored = childsim.load(folder)
    return difference(stored, childsim.rerun(stored, check=False))


@pytest.mark.parametrize("kind", MAKERS)
def test_an_edit_to_any_table_is_named(kind, tmp_path):
    MAKERS[kind](out=tmp_path)
    assert found(tmp_path) == ""
    files = [*tmp_path.glob("*.csv"), *tmp_path.glob("*.parquet")]
    assert len(files) >= 2
    for file in files:
        before, csv = file.read_bytes(), file.suffix == ".csv"
        frame = pd.read_csv(file) if csv else pd.read_parquet(file)
        last = "role" if "role" in frame else "infant"
        name = next((x for x in frame.select_dtypes(float) if frame[x].iloc[-1] > 0), last)
        edited = frame.copy()
        edited.loc[frame.index[-1], name] *= 2 if name == last else 1.001
        for table, words in ((edited, name), (frame[:-1], ""), (frame.drop(columns=name), "col")):
            (table.to_csv if csv else table.to_parquet)(file, index=False)
            assert file.stem in (why := found(tmp_path)) and words in why
        file.write_bytes(before)


@pytest.mark.parametrize("kind", MAKERS)
def test_a_spreadsheets_saving_is_harmless(kind, tmp_path):
    MAKERS[kind](out=tmp_path)
    frames = {file: pd.read_csv(file) for file in tmp_path.glob("*.csv")}
    for style in SAVES.values():
        for file, frame in frames.items():
            frame.assign(my_note="seen").to_csv(file, **{"index": False} | style)
        assert found(tmp_path) == ""


def test_rounding_a_mean_is_an_edit(tmp_path):
    MAKERS["run"](out=tmp_path)
    pd.read_csv(tmp_path / "summary.csv").round(2).to_csv(tmp_path / "summary.csv", index=False)
    with pytest.warns(match="summary.csv: mean on line"):
        childsim.rerun(tmp_path)


@pytest.mark.parametrize("kind", MAKERS)
@pytest.mark.parametrize("place", ["corpus", "families", "vary"])
def test_a_file_that_a_manifest_names_is_never_read(kind, place, tmp_path):
    (private := tmp_path / "private.csv").write_text("type,count\ndir_unamb,777\n")
    MAKERS[kind](out=(out := tmp_path / "out"))
    manifest = json.loads((out / "manifest.json").read_text())
    manifest["scenario"] |= {
        "corpus": {"corpus": [str(private)]},
        "families": {"families": [{"caregivers": [{"corpus": str(private)}]}]},
        "vary": {"corpus": [], "vary": {"corpus": [str(private)]}},
    }[place]
    (out / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match="never read|vary"):
        childsim.rerun(out)
    if kind == "run" and place == "corpus":
        assert "777" not in childsim.report(out).read_text().split("<svg")[0]
        assert childsim.rerun(out, corpus=private).intake.heard.sum() == 777


@pytest.mark.parametrize(
    "folder", sorted(Path(__file__).parent.glob("fixtures/*")), ids=lambda x: x.name
)
def test_stored_folders_open_and_rerun_as_the_same(folder):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        again = childsim.rerun(folder)
    assert again.tables.keys() == childsim.load(folder).tables.keys()
    assert childsim.figures(folder)


@pytest.mark.parametrize("kind", ["filters", "threshold"])
def test_a_search_carries_on_from_any_point(kind, tmp_path):
    shares = []
    whole = MAKERS[kind](out=tmp_path / "whole", progress=shares.append, workers=1)
    assert len(shares) > 1
    for stop in shares[::3]:

        def interrupt(share, stop=stop):
            if share == stop:
                raise KeyboardInterrupt

        out, later = tmp_path / str(stop), []
        with pytest.raises(KeyboardInterrupt):
            MAKERS[kind](out=out, progress=interrupt, workers=1)
        with pytest.raises(InputError, match="run the same command again"):
            childsim.load(out)
        MAKERS[kind](out=out, progress=later.append, workers=2)
        assert all(share > stop for share in later)
        for file in (tmp_path / "whole").iterdir():
            assert (out / file.name).read_bytes() == file.read_bytes()
    fresh = MAKERS[kind]()
    assert childsim.load(out).notes == whole.notes == fresh.notes
    assert all(frame.equals(fresh.tables[name]) for name, frame in whole.tables.items())


def test_another_question_is_kept_out_of_a_searchs_folder(tmp_path):
    MAKERS["threshold"](out=tmp_path)
    with pytest.raises(InputError, match="different threshold search .its success differs"):
        MAKERS["threshold"](out=tmp_path, success="p_adult>0.7")
    with pytest.raises(InputError, match="already exists"):
        MAKERS["filters"](out=tmp_path)


def test_older_coding_choices_rerun_whatever_their_intervals():
    stored = childsim.load(Path(__file__).parents[1] / "results" / "format-1-coding-choices")
    again = childsim.rerun(stored, check=False)
    assert difference(stored, again) == ""
    assert "ci_low" in difference(stored, again, exactly=True)


def test_an_earlier_folders_narrower_intervals_of_acquisition_rerun():
    counts = {"counts": {"dir_ref_syn_amb": 13, "dir_syn_amb": 23}, "utterances": 2682}
    fresh = childsim.run(corpus=counts, learner="dir-eo", infants=20)
    earlier = replace(fresh, acquired=fresh.acquired.assign(ci_high=[0.9, 17.2]))
    assert not difference(earlier, fresh)
    assert "acquired: ci_high" in difference(earlier, fresh, exactly=True)
    assert "acquired: mean" in difference(
        replace(fresh, acquired=fresh.acquired.assign(mean=0.0)), fresh
    )
