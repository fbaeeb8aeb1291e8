import csv
from pathlib import Path

import pytest

import childsim

EXAMPLE = Path(__file__).parents[2] / "corpora" / "example.cha"


@pytest.fixture
def sheet(tmp_path):
    childsim.count_corpus(EXAMPLE, sheet=tmp_path / "sheet.csv")
    return tmp_path / "sheet.csv"


@pytest.fixture
def rows():
    """A CSV sheet's rows in the order of its plan, after any change that a person makes to them."""

    def read(path, change=None):
        with path.open(encoding="utf-8", newline="") as file:
            found = list(csv.DictReader(file))
        ordered = sorted(found, key=lambda row: int(row["audit_order"]))
        if change:
            change(ordered)
            with path.open("w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, list({name: 0 for row in found for name in row}))
                writer.writeheader()
                writer.writerows(found)
        return ordered

    return read
