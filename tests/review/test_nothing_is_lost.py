"""A review that is killed, runs out of room, or shares its sheet with a spreadsheet."""

import json
import os
import random
import resource
import shutil
import sys
import threading
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

import childsim
from childsim import InputError, files
from childsim.corpus.sheets.review import answers

from .asking import answer, ask, opened

FIXTURES = Path(__file__).parents[1] / "corpus" / "fixtures"
EXAMPLE = files.CORPORA / "example.cha"


def checked(sheet):
    return childsim.review_summary(sheet).checked


@contextmanager
def room_for(size):
    """No file can grow past this many bytes."""
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def test_a_kill_at_any_moment_keeps_each_answer_that_the_page_confirmed(sheet, tmp_path):
    log, confirmed, moments = answers.log_of(sheet), [], {}
    log.touch()

    def trace(frame, *_):
        if frame.f_code.co_filename in (files.__file__, answers.__file__):
            least = len(confirmed)
            moments[sheet.read_bytes(), log.read_bytes()] = least
            return trace

    threading.settrace(trace)
    try:
        with opened(sheet) as page:
            confirmed.extend(answer(page.url, "dir_unamb") for _ in range(3))
    finally:
        threading.settrace(sys.gettrace())
    first, whole = next(iter(moments))[0], log.read_bytes()
    for size in range(0, len(whole), 23):  # a power cut, part of the way through a line
        moments[first, whole[:size]] = whole[:size].count(b"\n") - 1
    for number, ((table, logged), least) in enumerate(moments.items()):
        (left := tmp_path / f"{number}.csv").write_bytes(table)
        answers.log_of(left).write_bytes(logged)
        assert least <= checked(left) <= logged.count(b"}\n") + logged.endswith(b"1}")
    assert len({table for table, _ in moments}) > 1


def test_a_disk_with_room_for_the_answers_but_not_the_sheet(sheet, rows):
    before = sheet.read_bytes()
    with opened(sheet) as page:
        with room_for(1000):
            answer(page.url, "dir_unamb")
            page.review.saver.is_saved(wait=10)
            assert "File too large. The answers are safe" in page.review.unsaved_note()
            assert (sheet.read_bytes(), checked(sheet)) == (before, 1)
        assert not list(sheet.parent.glob(".draft*"))
    assert rows(sheet)[0]["corrected_type"] == "dir_unamb"


@pytest.mark.parametrize("fault", ["write", "flush"])
def test_an_answer_that_there_was_no_room_for_never_counts(sheet, rows, fault, monkeypatch):
    def no_room(_):
        raise OSError(28, "No space left on device")

    unanswered = sheet.read_bytes()
    with opened(sheet) as page:
        with monkeypatch.context() as patch, room_for(50 if fault == "write" else 10**6):
            patch.setattr(os, "fsync", no_room)
            state = answer(page.url, "ungrammatical")
        assert state["notice"].startswith("Your answer was not saved") and state["checked"] == 0
        answer(page.url, "dir_unamb")
    sheet.write_bytes(unanswered)
    coded = childsim.count_corpus(sheet).counts.coded
    assert coded["dir_unamb"] == 1 and "ungrammatical" not in coded


def test_a_sheet_that_cannot_be_written_is_refused_before_any_answer(sheet, monkeypatch):
    sheet.with_name(".sheet.csv.answers.lock").mkdir()
    with pytest.raises(InputError, match=r"sheet\.csv: cannot be written"):
        opened(sheet)
    monkeypatch.setattr(os, "access", lambda path, _: Path(path) != sheet)  # root may write
    with pytest.raises(InputError, match="read-only"):
        opened(sheet)


@pytest.mark.parametrize("damage", [lambda data: data[:3000], lambda data: b""])
def test_a_sheet_that_a_spreadsheet_is_still_writing_is_left_alone(sheet, damage):
    whole = sheet.read_bytes()
    with opened(sheet) as page:
        answer(page.url, "dir_unamb")
        assert page.review.saver.is_saved(wait=10)
        sheet.write_bytes(damage(whole))
        assert "not saved" in answer(page.url)["notice"]
        assert sheet.read_bytes() == damage(whole)
        sheet.write_bytes(whole)
        assert answer(page.url)["checked"] == 2


@pytest.mark.parametrize("lines_left", [0, 1, 3])
def test_recoding_brings_back_the_answers_in_rows_that_a_failed_save_lost(sheet, lines_left):
    with opened(sheet) as page:
        for _ in range(4):
            answer(page.url, "dir_unamb")
    sheet.write_bytes(b"".join(sheet.read_bytes().splitlines(keepends=True)[:lines_left]))
    assert childsim.count_corpus(EXAMPLE, sheet=sheet).counts.coded["dir_unamb"] == 4
    answers.log_of(sheet).unlink()
    assert checked(sheet) == 4


def test_what_is_typed_after_an_undone_answer_stays(sheet, rows, tmp_path):
    older = shutil.copy(sheet, tmp_path / "open.csv")
    rows(older, lambda ordered: ordered[0].update(corrected_type="dir_unamb"))
    with opened(sheet) as page:
        ask(page.url, "undo", number=answer(page.url, "dir_unamb")["answered"])
        assert page.review.saver.is_saved(wait=10)
        shutil.copy(older, sheet)
    assert (rows(sheet)[0]["corrected_type"], rows(sheet)[0]["comment"]) == ("dir_unamb", "")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_answers_and_a_spreadsheets_saves_in_any_order_are_all_kept(sheet, suffix):
    def load():
        read = pd.read_excel if suffix == ".xlsx" else partial(pd.read_csv, sep=";")
        return read(path, dtype=str, keep_default_na=False).set_index("key", drop=False)

    def save(frame):
        frame = frame.sample(frac=1, random_state=rng.randrange(99))
        (frame.to_excel if suffix == ".xlsx" else partial(frame.to_csv, sep=";"))(path, index=False)

    rng, path, given, typed = random.Random(1), sheet.with_name(f"shared{suffix}"), {}, {}
    save(pd.read_csv(sheet, dtype=str))
    for _ in range(3):
        with opened(path) as page:
            on_screen = load()
            for step in rng.choices(["answer", "type", "open"], [3, 2, 1], k=8):
                if step == "answer":
                    row = ask(page.url, "show")["row"]
                    given[row["key"]] = rng.choice(["dir_unamb", "ungrammatical"])
                    assert answer(page.url, given[row["key"]], row)["answered"]
                assert page.review.saver.is_saved(wait=10)
                if step == "open":
                    on_screen = load()
                if step == "type":
                    key = rng.choice(sorted(on_screen.index))
                    typed[key] = on_screen.loc[key, "comment"] = f"note {len(typed)}"
                    save(on_screen)
            save(on_screen)  # after the last that the page asked
    last = load()
    assert given and last.corrected_type[last.corrected_type != ""].to_dict() == given
    assert typed and last.comment[last.comment != ""].to_dict() == typed


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_no_comment_can_spoil_the_sheet(tmp_path, suffix):
    childsim.count_corpus(FIXTURES / "talk.cha", sheet=(sheet := tmp_path / f"sheet{suffix}"))
    with opened(sheet) as page:
        row = ask(page.url, "show")["row"]
        same = {"key": row["key"], "version": row["version"], "type": row["type"]}
        ask(page.url, "answer", comment='a\0\uffff"é;\n🐈', **same)
    answers.log_of(sheet).unlink()
    assert list(childsim.count_corpus(sheet).sheet.comment) == ['a  "é; 🐈']


def test_any_part_of_an_answer_damaged_gives_counts_or_one_line(tmp_path):
    sheet = shutil.copy(FIXTURES / "sheet-format-2.csv", tmp_path / "sheet.csv")
    record = json.loads((FIXTURES / "format-1.answers").read_text())
    odd = [None, -1, "", "x", [], {}, {"corrected_type": 1}, dict.fromkeys(record["cells"], "x")]
    for damaged in [*odd, *(record | {name: value} for name in record for value in odd)]:
        answers.log_of(sheet).write_text(json.dumps(damaged))
        try:
            assert childsim.count_corpus(sheet).counts.coded.get("x") is None
        except InputError as error:
            assert "sheet.csv.answers" in str(error)
