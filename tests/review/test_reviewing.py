"""The review, through the requests that its page makes."""

import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import openpyxl
import pytest
from nltk.metrics.agreement import AnnotationTask

import childsim
from childsim.errors import InputError

from .asking import answer, ask, opened, send

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "corpora" / "example.cha"


def test_the_page_and_the_spreadsheet_follow_one_plan_to_the_same_counts(sheet, rows, tmp_path):
    other = tmp_path / "other.csv"
    childsim.count_corpus(EXAMPLE, sheet=other, audit=14)
    given = ["uninformative" if place % 4 == 3 else None for place in range(11)]

    def fill(ordered):
        for row, name in zip(ordered, given, strict=False):
            row["corrected_type"] = name or "ok"

    rows(other, fill)
    with opened(sheet) as page:
        *_, state = [answer(page.url, name) for name in given]
    assert [row["key"] for row in rows(sheet) if row["corrected_type"]] == [
        row["key"] for row in rows(other)[:11]
    ]
    counts = childsim.count_corpus(sheet).distribution.counts
    assert counts == childsim.count_corpus(other).distribution.counts
    assert counts == pytest.approx({each["type"]: each["estimate"] for each in state["counts"]})
    assert page.summary.methods == childsim.review_summary(other).methods


def test_the_methods_paragraph_is_true_of_the_sheet(sheet, rows):
    assert "Nobody has checked" in childsim.review_summary(sheet).methods
    rows(sheet, lambda ordered: ordered[5].update(corrected_type="dir_unamb"))
    unplanned = childsim.review_summary(sheet).methods
    assert "random" not in unplanned and "do not allow for the coder's errors" in unplanned
    with opened(sheet) as page:
        for _ in range(11):
            answer(page.url)
        methods = ask(page.url, "finish")["methods"]
        assert f"The {len(rows(sheet))} pronouns" in methods and "checked 12 of them" in methods
        assert f"on 92% (Cohen's kappa {childsim.agree(sheet).kappa:.2f})" in methods
        for name, count in childsim.count_corpus(sheet).distribution.counts.items():
            assert f"{name} {count:.0f} (" in methods
        while "methods" not in (state := answer(page.url)):
            pass
    assert "checked all of them" in state["methods"] and "interval" not in state["methods"]


def test_a_second_tab_does_not_overwrite_an_answer_unseen(sheet, rows):
    with opened(sheet) as page:
        row = ask(page.url, "show")["row"]
        first = answer(page.url, "dir_unamb", row)
        second = answer(page.url, "uninformative", row)
        assert "another tab" in second["notice"] and second["row"]["given"] == "dir_unamb"
        answer(page.url, "uninformative", second["row"])
        assert "changed since" in ask(page.url, "undo", number=first["answered"])["notice"]
        with pytest.raises(InputError, match="being reviewed already"):
            opened(sheet)
    assert rows(sheet)[0]["corrected_type"] == "uninformative"


def test_a_spreadsheet_that_saves_an_older_copy_loses_nothing(sheet, rows, tmp_path):
    older = shutil.copy(sheet, tmp_path / "open.csv")

    def type_in(ordered):
        ordered[1]["corrected_type"], ordered[7]["comment"] = "ungrammatical", "see video"

    rows(older, type_in)
    with opened(sheet) as page:
        for _ in range(3):
            answer(page.url, "dir_unamb")
        assert page.review.saver.is_saved(wait=10)
        shutil.copy(older, sheet)
        assert childsim.agree(sheet).rows == 3
        answer(page.url, "dir_unamb")
    found = rows(sheet)
    assert [row["corrected_type"][:5] for row in found[:5]] == [
        "dir_u",
        "ungra",
        "dir_u",
        "dir_u",
        "",
    ]
    assert "dir_unamb" in found[1]["comment"] and found[7]["comment"] == "see video"
    rows(sheet, lambda ordered: ordered[0].update(corrected_type=""))  # on purpose
    assert childsim.agree(sheet).rows == 3
    sheet.unlink()
    assert "dir_unamb" not in childsim.count_corpus(EXAMPLE, sheet=sheet).distribution.counts
    assert "dir_unamb" not in childsim.count_corpus(sheet).distribution.counts


def test_answers_wait_while_the_sheet_cannot_be_written(sheet, rows, monkeypatch):
    def held(*_):
        raise PermissionError(13, "held by a spreadsheet")

    with monkeypatch.context() as patch, opened(sheet) as page:
        patch.setattr(Path, "replace", held)
        answer(page.url, "dir_unamb")
        page.review.saver.is_saved(wait=0.3)
        assert "answers are safe" in ask(page.url, "show")["fault"]
    assert not rows(sheet)[0]["corrected_type"] and childsim.agree(sheet).rows == 1
    childsim.count_corpus(EXAMPLE, sheet=sheet)
    assert rows(sheet)[0]["corrected_type"] == "dir_unamb"


def test_recoding_during_a_review_is_taken_in(sheet, rows):
    with opened(sheet) as page:
        answer(page.url, "dir_unamb")
        assert page.review.saver.is_saved(wait=10)
        childsim.count_corpus(EXAMPLE, sheet=sheet, window=1)
        assert answer(page.url)["checked"] == 2
    assert childsim.count_corpus(sheet).coder.choices["window"] == 1
    assert childsim.agree(sheet).rows == 2


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_kill_loses_no_answer(sheet, stop):
    line = [sys.executable, "-m", "childsim", "corpus", "review", sheet, "--no-browser"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\S+", process.stdout.readline())[0]
            for _ in range(3):
                answer(url, "dir_unamb")
        finally:
            process.send_signal(stop)
        assert ("checked 3 of them" in process.stdout.read()) == (stop == signal.SIGINT)
    with sheet.with_name("sheet.csv.answers").open("a") as log:
        log.write('\n{"number": 4, "ke')
    sheet.with_name(".draft-0123abcd-sheet.csv").touch()
    with opened(sheet) as page:
        assert answer(page.url)["checked"] == 4
    assert not list(sheet.parent.glob(".draft*"))
    assert childsim.agree(sheet).rows == 4


@pytest.mark.parametrize("on_a_copy", [False, True])
def test_a_blind_review_sees_no_types_and_gives_kappa(sheet, tmp_path, on_a_copy):
    first = ["dir_syn_amb", "dir_unamb", "uninformative", "uninformative"]
    second = ["dir_syn_amb", "uninformative", "uninformative", "uninformative"]
    with opened(sheet) as page:
        for name in first:
            answer(page.url, name)
    counts = childsim.count_corpus(sheet).distribution.counts
    theirs = shutil.copy(sheet, tmp_path / "copy.csv") if on_a_copy else sheet
    with opened(theirs, blind=True) as page:
        for name in second:
            state = ask(page.url, "show")
            assert "counts" not in state and not state["row"]["link"]
            assert not any(each["type"] in str(state["row"]) for each in state["answers"])
            answer(page.url, name)
    task = AnnotationTask(
        [(who, *item) for who in (0, 1) for item in enumerate([first, second][who])]
    )
    found = childsim.agree(sheet, theirs) if on_a_copy else childsim.agree(sheet, blind=True)
    assert (found.rows, found.kappa) == (4, pytest.approx(task.kappa()))
    assert f"the first on 75% (Cohen's kappa {task.kappa():.2f})" in page.summary.methods
    assert childsim.count_corpus(theirs).distribution.counts == counts


def test_a_workbook_and_a_sheet_of_format_1_can_be_reviewed(tmp_path):
    old = shutil.copy(ROOT / "tests/corpus/fixtures/sheet-format-1.csv", tmp_path / "old.csv")
    childsim.count_corpus(EXAMPLE, sheet=(path := tmp_path / "sheet.xlsx"))
    for each, checked in ((old, 2), (path, 1)):
        with opened(each) as page:
            answer(page.url, "ungrammatical")
        Path(f"{each}.answers").unlink()
        assert childsim.agree(each).rows == checked
    book = openpyxl.load_workbook(path)
    book.active.cell(3, [c.value for c in book.active[1]].index("corrected_type") + 1, "=P3")
    book.save(path)
    with pytest.raises(InputError, match="line 3: corrected_type is a formula"):
        opened(path)


def test_only_its_own_page_is_answered(sheet):
    show = '{"action": "show"}'
    with opened(sheet) as page:
        assert urlsplit(page.url).hostname == page._server.server_address[0] == "127.0.0.1"
        assert send(page.url, show).status == send(page.url, None, "").status == 200
        assert send(page.url, show, "/review").status == send(page.url, None, "/").status == 404
        assert send(page.url, show, Host="other.test").status == 404
        assert send(page.url, None, "server.py").status == 404
        assert send(page.url, '{"action": "drop"}').status == 400
        assert "unknown event type" in answer(page.url, "=1+1")["notice"]
        with pytest.raises(InputError, match="port"):
            opened(shutil.copy(sheet, sheet.with_stem("copy")), port=urlsplit(page.url).port)


def test_answers_of_format_1_reach_their_sheet_and_newer_ones_are_refused(tmp_path):
    fixtures = ROOT / "tests" / "corpus" / "fixtures"
    sheet = shutil.copy(fixtures / "sheet-format-2.csv", tmp_path / "sheet.csv")
    log = shutil.copy(fixtures / "format-1.answers", tmp_path / "sheet.csv.answers")
    assert childsim.count_corpus(sheet).counts.coded["unknown_property"] == 1
    log.write_text(log.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(InputError, match="newer childsim"):
        childsim.count_corpus(sheet)
