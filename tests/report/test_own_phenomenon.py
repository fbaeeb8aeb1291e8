"""A phenomenon that brings no words of its own, and one with many measures, are shown well."""

import numpy as np
import pytest

import childsim
from childsim.views.terminal import run_tables

CODE = """
import childsim, numpy as np

@childsim.rule(measures=lambda hits: {f"path{n}": np.log10(hits) - n for n in range(1, 31)})
def paths(kind, hits=1.0):
    return hits + 1 if kind == "overt" else hits

@childsim.rule
def steady(kind, p_overt=0.5):
    return p_overt + 0.1 * ((kind == "overt") - p_overt)

class Words(childsim.Reporting):
    def unit(self, measure):
        return "log10 probability"

shared = {"types": ["overt", "dropped"], "ages": (24, 36)}
plain = childsim.Phenomenon(name="subjects", rules=[steady], success="p_overt>0.6", **shared)
many = childsim.Phenomenon(name="islands", rules=[paths], report=Words, **shared)
"""


@pytest.fixture
def run(tmp_path):
    (code := tmp_path / "own.py").write_text(CODE)
    options = {"corpus": {"overt": 99, "dropped": 1}, "infants": 5, "engine": "agents"}
    return lambda name: childsim.run(phenomenon=name, code=code, out=tmp_path / "r", **options)


def test_a_report_needs_neither_words_nor_code(run, tmp_path):
    run("subjects")
    text = childsim.report(tmp_path / "r").read_text(encoding="utf-8")
    assert "Infants meet the criterion p_overt &gt; 0.6 under steady." in text
    assert "from 24 to 36 months" in text and "There is no replay" in text
    assert "--code" in text.partition('id="rerun"')[2]
    assert [word for word in ("adult reading", "Pearl", "18 months") if word in text] == []


def test_thirty_measures_get_a_row_each(run, capsys):
    results = run("islands")
    run_tables.show(results)
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "paths path30 -28.000 -28.000 to -28.000 ±0.000" in lines
    (axes,) = childsim.figures(results)["outcomes"].axes
    dots = [line.get_xdata()[0] for line in axes.lines if line.get_label() == "paths"]
    assert dots == pytest.approx(2 - np.arange(1, 31))
    assert [label.get_text() for label in axes.get_yticklabels()][::29] == ["path1", "path30"]
    assert axes.get_xlabel() == "log10 probability"
