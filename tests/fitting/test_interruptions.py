"""The folders of fits and sensitivity analyses, under a kill or a disk that really fills."""

import os
import resource
import shutil

import pytest

import childsim

QUICK = {"learner": "dir-eo", "settings": {"events": 50}}
DATA = {"measure": ["p_beh"], "mean": [0.56], "se": [0.03]}


def fit(out=None):
    return childsim.fit(QUICK, data=DATA, priors={"s": "2:20"}, precision=0.5, out=out)


def sensitivity(out):
    return childsim.sensitivity(QUICK, ranges={"s": (2, 20)}, samples=64, out=out)


def contents(folder):
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {str(x): (folder / x).read_bytes() for x in files if not str(x).startswith(".")}


@pytest.mark.parametrize("write", [fit, sensitivity])
def test_what_a_kill_leaves_is_finished_by_the_same_call(write, tmp_path, monkeypatch):
    """Each copy is the folder as it stands just before a file is put in place."""
    out, left = tmp_path / "out", []

    def copy_folder(_):
        if out.exists():
            left.append(shutil.copytree(out, tmp_path / f"killed-{len(left)}"))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", copy_folder)
        write(out)
    assert len(left) > 6
    for folder in left:
        write(folder)
        assert contents(folder) == contents(out)


def test_a_fit_is_saved_with_its_posteriors_or_not_at_all(tmp_path):
    """With few draws, the netCDF file is the largest, and so the one that fails."""
    found = fit()
    found.sources["draws"] = found.sources["draws"][:40]
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5500, before[1]))
    try:
        with pytest.raises(childsim.InputError, match="posteriors: cannot be written: File too"):
            found.save(tmp_path / "fit")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert list(tmp_path.iterdir()) == []
