"""Invented files that were once misread, with the right values (model-labelled)."""

import json
from pathlib import Path

import pytest

import childsim

FOLDER = Path(__file__).parent / "fixtures" / "reader-faults"
CASES = json.loads((FOLDER / "expected.json").read_text())


def count(name, ages=None):
    return childsim.count_corpus(FOLDER / name, ages=ages, tagger="off").as_json()


@pytest.mark.parametrize("name", sorted(set(CASES) - {"unnamed"}))
def test_reader_fault(name):
    expected = CASES[name]
    if expected.get("refused"):
        with pytest.raises(childsim.InputError, match="--speakers can name PAR0"):
            count(name)
        return
    found = count(name, *expected.get("options", [])[1:])
    for key in expected.keys() & {"utterances", "uncoded"}:
        assert found[key] == expected[key], key
    counts = expected.get("counts", {})
    if "same_counts_as" in expected:
        counts = count(expected["same_counts_as"])["counts"]
    assert {kind: found["counts"][kind] for kind in counts} == counts
    for kind, truth in expected.get("interval_holds", {}).items():
        assert found["estimates"][kind]["low"] <= truth <= found["estimates"][kind]["high"]
    if "children" in expected:
        rows = childsim.count_corpus(FOLDER / name).by("child")
        assert len(rows[["corpus", "child"]].drop_duplicates()) == expected["children"]


def test_folders_are_no_children_until_the_user_says_so():
    def utterances(**options):
        frame = childsim.read_transcripts(FOLDER / "unnamed", **options).utterances
        return frame.groupby(["corpus", "child"]).size().to_dict()

    assert utterances() == {("Toy", "Unknown"): 8}
    assert utterances(path_pattern="{child}.cha") == {("Toy", "ada"): 5, ("Toy", "bo"): 3}
