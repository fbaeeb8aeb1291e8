from pathlib import Path

import pytest

import childsim

EXAMPLE = Path(__file__).parents[2] / "corpora" / "example.cha"


@pytest.fixture
def sheet(tmp_path):
    childsim.count_corpus(EXAMPLE, sheet=tmp_path / "sheet.csv")
    return tmp_path / "sheet.csv"


@pytest.fixture
def rows(edit):
    """Like `edit`, in the order of the sheet's plan."""

    def in_order(found):
        return sorted(found, key=lambda row: int(row["audit_order"]))

    def read(path, change=None):
        return in_order(edit(path, change and (lambda found: change(in_order(found)))))

    return read
