"""The review page in Chromium."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

import childsim

TALK = """@Begin
@Languages:\teng
@Participants:\tMOT Mother
*MOT:\tthe big drum .
%mor:\tdet:art|the adj|big n|drum .
*MOT:\ta stick .
%mor:\tdet:art|a n|stick .
*MOT:\thit it .
%mor:\tv|hit pro:per|it .
@End
"""


@pytest.fixture
def tab(chromium):
    """Opens a review. A page may ask for nothing but its own server, and may have no fault."""
    context, faults = chromium.new_context(), []

    def visit(served):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda asked: asked.url.startswith(served.url) or faults.append(asked))
        page.goto(served.url)
        page.wait_for_selector(".token")
        return page

    yield visit
    context.close()
    assert not faults


def press(page, keys, checked):
    for key in keys.split():
        page.keyboard.press(key)
    expect(page.locator("#progress")).to_contain_text(f"{checked} of")


def test_a_review_by_keyboard_alone(sheet, rows, tab):
    with childsim.review(sheet, browser=False, wait=False) as served:
        page = tab(served)
        expect(page.locator(".token.word")).to_have_text(rows(sheet)[0]["pronoun"])
        before = page.inner_text("#estimates")
        press(page, "Enter", 1)
        press(page, "c = 4 Enter 4", 2)
        press(page, "0", 3)
        press(page, "u", 2)
        assert page.inner_text("#estimates") != before and "dir_unamb" in page.inner_text("#counts")
        page.keyboard.press("f")
        expect(page.locator("#methods")).to_contain_text("A person checked 2 of them")
        page.close()
        expect(tab(served).locator("#progress")).to_contain_text("2 of")
    first, second, third, *_ = rows(sheet)
    assert first["corrected_type"] == first["type"]
    assert (second["corrected_type"], second["comment"]) == ("dir_unamb", "'=4")
    assert third["corrected_type"] == third["audit"] == ""


@pytest.mark.parametrize("how", ["mouse", "keys"])
def test_picking_another_antecedent(tmp_path, rows, tab, how):
    (tmp_path / "talk.cha").write_text(TALK)
    childsim.count_corpus(tmp_path / "talk.cha", sheet=(sheet := tmp_path / "sheet.csv"), window=1)
    with childsim.review(sheet, browser=False, wait=False) as served:
        page = tab(served)
        expect(page.locator(".token.link")).to_have_text(["a", "stick"])
        if how == "mouse":
            page.click(".token:text-is('big')")
            page.click(".token:text-is('drum')", modifiers=["Shift"])
        else:
            press(page, "ArrowUp ArrowLeft Shift+ArrowLeft", 0)
        expect(page.locator("#link")).to_have_text("The antecedent: big drum")
        expect(page.locator("#proposal")).to_contain_text("The coder says indir_unamb")
        press(page, "Enter", 1)
        expect(page.locator("#methods")).to_contain_text("checked all of them")
    (row,) = rows(sheet)
    assert (row["corrected_type"], row["corrected_antecedent"]) == ("indir_unamb", "big drum")


def test_enter_never_gives_the_type_of_an_antecedent_that_is_no_longer_picked(tmp_path, rows, tab):
    (tmp_path / "talk.cha").write_text(TALK)
    childsim.count_corpus(tmp_path / "talk.cha", sheet=(sheet := tmp_path / "sheet.csv"), window=1)
    with childsim.review(sheet, browser=False, wait=False) as served:
        page = tab(served)
        page.click(".token:text-is('it')")  # no noun phrase, so the coder can't tell
        press(page, "Enter", 0)
        expect(page.locator("#proposal")).to_contain_text("Now give the type")
        press(page, "3", 1)
    assert rows(sheet)[0]["corrected_type"] == "indir_unamb"


def test_your_own_coder_with_text_that_looks_like_html(tmp_path, rows, tab):
    @childsim.coder(types=["<b>doing</b>"])
    def verbs(utterance):
        return ((word, "<b>doing</b>") for word in utterance.words if word.tag == "VERB")

    (tmp_path / "talk.cha").write_text(TALK)
    childsim.count_corpus(tmp_path / "talk.cha", sheet=(sheet := tmp_path / "s.csv"), coder=verbs)
    rows(sheet, lambda found: found[0].update(context="MOT: <img src=x> <i>look</i>"))
    with childsim.review(sheet, browser=False, wait=False) as served:
        page = tab(served)
        expect(page.locator("#talk")).to_contain_text("<img src=x> <i>look</i>")
        expect(page.locator("#proposal")).to_contain_text("<b>doing</b>")
        expect(page.locator(".token.word")).to_have_text("hit")
        expect(page.locator("#picking")).to_be_hidden()
        press(page, "1", 1)
    assert rows(sheet)[0]["corrected_type"] == "<b>doing</b>"


def test_the_page_says_when_an_answer_was_not_saved(sheet, tab):
    with childsim.review(sheet, browser=False, wait=False) as served:
        page = tab(served)
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("childsim has stopped")


def test_the_page_tells_of_a_full_disk_and_a_read_only_sheet_while_they_last(
    sheet, rows, tab, monkeypatch
):
    def no_room(_):
        raise OSError(28, "No space left on device")

    with childsim.review(sheet, browser=False, wait=False) as served:
        notice = (page := tab(served)).locator("#notice")
        page.fill("#comment", "see video")
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", no_room)
            press(page, "Escape 4", 0)
            expect(notice).to_contain_text("Your answer was not saved")
            expect(notice).to_contain_text("No space left")
        with monkeypatch.context() as patch:
            patch.setattr(os, "access", lambda path, _: Path(path) != sheet)  # root may write
            press(page, "4", 1)
            expect(notice).to_contain_text("read-only. The answers are safe")
        expect(page.locator("#saved")).to_have_text("All answers are in the sheet")
        expect(notice).to_be_hidden()
        assert rows(sheet)[0]["comment"] == "see video"
