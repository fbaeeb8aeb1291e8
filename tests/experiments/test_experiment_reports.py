"""With n of these events, P&M's learner has p_adult = ((1 + n) / (2 + n))², over 0.8 from 8."""

from bs4 import BeautifulSoup

import childsim

UNAMBIGUOUS = {"learners": "dir-unamb", "corpus": {"dir_unamb": 8}, "infants": 30}


def words(source, out=None):
    page = BeautifulSoup(childsim.report(source, out).read_text(), "html.parser")
    assert page.select("figure img")
    return " ".join(page.body.get_text(" ").split())


def test_a_sweeps_report(tmp_path):
    childsim.sweep(UNAMBIGUOUS, vary={"dir_unamb": [6, 7, 8]}, out=tmp_path)
    text = words(tmp_path)
    assert "Learning succeeds in 1 and fails in 2 of 3 cells." in text
    assert "It fails at dir_unamb = 6 and 7; it succeeds at dir_unamb = 8." in text


def test_an_experiments_first_report_is_not_numbered(tmp_path):
    childsim.sweep(UNAMBIGUOUS, vary={"dir_unamb": [6]}, out=tmp_path)
    (tmp_path / "figures").mkdir()
    assert [childsim.report(tmp_path).name for _ in range(2)] == ["report.html", "report-2.html"]


def test_a_filter_searchs_report(tmp_path):
    text = words(childsim.search_filters(UNAMBIGUOUS), tmp_path)
    assert "It succeeds in 1 and fails in 1 of 2 sets. Must be let in: dir_unamb." in text


def test_a_threshold_searchs_report(tmp_path):
    search = childsim.search_threshold(UNAMBIGUOUS, setting="dir_unamb", between=(0, 16), points=3)
    text = words(search, tmp_path)
    assert "was found for 1 of 1 population" in text
    assert "starts succeeding at about dir_unamb = 8 (95% interval 8 to 8)" in text
