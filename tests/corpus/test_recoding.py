"""Recoding into a sheet changes the coder's cells, and nothing else."""

import csv
import datetime
import io
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill

import childsim
from childsim.corpus.counts.counting import count_corpus
from childsim.errors import InputError

FIXTURES = Path(__file__).parent / "fixtures"
MORE = "*MOT:\tget it .\n%mor:\tv|get pro:per|it ."


@pytest.fixture
def sheet(tmp_path):
    return tmp_path / "sheet.csv"


@pytest.mark.parametrize(
    ("separator", "encoding", "newline"),
    [(";", "cp1252", "\r\n"), (",", "utf-8-sig", "\n"), ("\t", "utf-16", "\r\n")],
)
def test_a_csv_sheet_keeps_all_that_was_put_in_it(chat, talk, sheet, separator, encoding, newline):
    count_corpus(chat(*talk), sheet=sheet)
    frame = pd.read_csv(sheet).iloc[::-1].rename(columns={"corrected_type": "Corrected Type"})
    frame.insert(0, "Zoë's Score", ["-1", "NA", "=A3+1"])
    frame.insert(3, "", ["2024-01-02", " 007", 'two\nlines; "quoted"'])
    frame["Corrected Type"], frame["comment"] = ["NA", "Type II", "NA"], ["-1", "NA", "+ sure"]
    mark = "," if separator == ";" else "."
    table = frame.to_csv(sep=separator, decimal=mark, index=False, lineterminator=newline)
    before = f"My study{newline}{newline}{table}Total{separator}3{newline}".encode(encoding)
    sheet.write_bytes(before)
    count_corpus(chat(*talk), sheet=sheet)
    assert sheet.read_bytes() == before

    count = count_corpus(chat("@Comment:\tnew", *talk, MORE), sheet=sheet)
    old, new = (
        list(csv.reader(io.StringIO(data.decode(encoding), newline=""), delimiter=separator))
        for data in (before, sheet.read_bytes())
    )
    assert (new[:3], new[6], len(new)) == (old[:3], old[6], len(old) + 1)
    for name in ("Zoë's Score", "", "Corrected Type", "comment", "utterance"):
        at = old[2].index(name)
        assert [row[at] for row in new[3:6]] == [row[at] for row in old[3:6]]
    assert [row[old[2].index("line")] for row in (*new[3:6], new[7])] == ["19", "14", "9", "21"]
    assert new[7][old[2].index("age_months")] == f"16{mark}0"
    assert count_corpus(sheet).as_json()["counts"] == count.as_json()["counts"]
    assert count.as_json()["counts"]["dir_syn_amb"] == 2


def test_a_workbook_keeps_all_that_was_put_in_it(chat, talk, tmp_path):
    path = tmp_path / "sheet.xlsx"
    count_corpus(chat(*talk), sheet=path)
    book = openpyxl.load_workbook(path)
    page, mine = book.active, book.create_sheet("mine", 0)
    page.insert_rows(1, 2)
    page["A1"], page["AG3"], page["AI5"] = "My study", "My Notes", "under no heading"
    own = [-1, datetime.datetime(2024, 1, 2), "=B6*2"]
    page["AG4"], page["AG5"], page["AG6"] = own
    page["AH3"], page["AH4"] = "my notes", "NA"
    page["H4"].comment, page["B4"].fill = Comment("on video", "Me"), PatternFill("solid", "FFFF00")
    mine["A1"] = "=SUM(coding!B4:B6)"
    chart = BarChart()
    chart.add_data(Reference(page, min_col=2, min_row=4, max_row=6))
    mine.add_chart(chart)
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(path, "w") as new:
        parts = {name: old.read(name) for name in old.namelist()}
        for name, content in parts.items():  # a spreadsheet also saves each formula's result
            new.writestr(name, content.replace(b"B6*2</f><v></v>", b"B6*2</f><v>36</v>"))

    count = count_corpus(chat(MORE, "@New Episode", *talk[:5]), sheet=path)
    with zipfile.ZipFile(path) as new:
        changed = {name for name in parts if new.read(name) != parts[name]}
    assert changed == {"xl/workbook.xml", "xl/worksheets/sheet2.xml"}
    page = openpyxl.load_workbook(path)["coding"]
    assert [page[f"AG{row}"].value for row in (3, 4, 5, 6)] == ["My Notes", *own]
    kept = [page[at].value for at in ("A1", "AH3", "AH4", "AI5")]
    assert kept == ["My study", "my notes", "NA", "under no heading"]
    assert (page["H4"].value, page["H4"].comment.text) == ("another one .", "on video")
    assert (page["B4"].value, page["B4"].fill.fgColor.rgb) == (11, "00FFFF00")
    assert openpyxl.load_workbook(path, data_only=True)["coding"]["AG6"].value == 36
    frame = pd.read_excel(path, sheet_name="coding", header=2)
    assert list(frame["type"][2:]) == ["retired", "uninformative"]
    assert count_corpus(path).as_json()["counts"] == count.as_json()["counts"]


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_an_untouched_sheet_becomes_what_a_new_one_would_be(chat, talk, tmp_path, name):
    count_corpus(chat(*talk), sheet=tmp_path / name)
    path = chat(MORE, "@New Episode", *talk[3:])
    frames = []
    for target in (tmp_path / name, tmp_path / f"new-{name}"):
        count_corpus(path, sheet=target)
        frames.append((pd.read_csv if name.endswith("csv") else pd.read_excel)(target))
    pd.testing.assert_frame_equal(*frames)


def test_what_was_typed_over_the_coders_cells_is_kept(chat, talk, sheet, edit):
    count_corpus(chat(*talk), sheet=sheet)
    edit(sheet, lambda rows: rows[1].update(antecedent="the mug", modifier="blue"))
    count_corpus(chat(*talk), sheet=sheet)
    names = ("antecedent", "corrected_antecedent", "comment")
    assert [edit(sheet)[1][name] for name in names] == ["a big cup", "the mug", "modifier: blue"]


def test_a_sheet_made_by_hand_keeps_its_types(chat, talk, sheet):
    sheet.write_text("File,Line,Pronoun,Form,Type\ntalk.cha,8,One,Small,Unambiguous\n")
    assert count_corpus(sheet).as_json()["counts"]["dir_unamb"] == 1
    counts = count_corpus(chat(*talk), sheet=sheet).as_json()["counts"]
    assert (counts["dir_unamb"], counts["dir_ref_syn_amb"]) == (1, 0)
    assert sheet.read_text().startswith("File,Line,Pronoun,Form,Type,child")


def test_corrections_follow_a_renamed_file_and_no_other(chat, talk, sheet, edit):
    count_corpus(chat(*talk), sheet=sheet)
    edit(sheet, lambda rows: rows[0].update(corrected_type="dir_unamb"))
    other = chat(*talk[:2], name="Bo/talk.cha", age="2;01.", child="Bo")
    assert "dir_unamb" not in count_corpus(other, sheet=sheet).as_json()["counts"]
    renamed = chat("@Comment:\tnew", *talk, name="renamed.cha")
    count_corpus([other, renamed], sheet=sheet)
    assert [Path(row["file"]).name for row in edit(sheet) if row["corrected_type"]] == [
        renamed.name
    ]


@pytest.mark.parametrize("number", [1, 2])
def test_each_format_opens_and_is_recoded_with_its_corrections(chat, talk, sheet, edit, number):
    shutil.copy(FIXTURES / f"sheet-format-{number}.csv", sheet)
    before = count_corpus(sheet)
    assert (before.utterances, before.coder.choices["window"]) == (6, 3)
    after = count_corpus(chat(*talk), sheet=sheet)
    assert before.distribution.counts == after.distribution.counts
    assert after.distribution.counts["dir_unamb"] == 1
    assert [row["comment"] for row in edit(sheet)] == ["a second ball is in view", "", ""]


def test_a_persons_column_is_not_taken_for_a_new_one_of_ours(chat, talk, sheet, edit):
    shutil.copy(FIXTURES / "sheet-format-1.csv", sheet)
    edit(sheet, lambda rows: rows[0].update(Doubt="a little"))
    assert count_corpus(sheet).utterances == 6
    with pytest.raises(InputError, match="column called doubt; rename yours"):
        count_corpus(chat(*talk), sheet=sheet)


def test_totals_too_long_for_one_cell_survive_sorting(chat, talk, tmp_path):
    for number in range(150):
        chat(*talk[:2], "*FAT:\thello .", name=f"corpus/{number}.cha")
    direct = count_corpus(tmp_path / "corpus", sheet=tmp_path / "a.csv", tagger="off")
    frame = pd.read_csv(tmp_path / "a.csv")
    assert frame["bookkeeping"].count() > 1
    frame.sort_values("audit_order").to_excel(tmp_path / "b.xlsx")
    pd.testing.assert_frame_equal(
        count_corpus(tmp_path / "b.xlsx").by("speaker"), direct.by("speaker")
    )


def test_an_audit_outlives_recoding_that_changes_the_types(chat, talk, sheet, edit):
    path = chat(*[*talk[:2], "@New Episode"] * 40)
    count_corpus(path, sheet=sheet, audit=10)

    def check(rows):
        for row in rows:
            if row["audit"]:
                row["corrected_type"] = "dir_unamb" if int(row["audit_order"]) < 3 else "ok"

    edit(sheet, check)
    for window in (5, 0):
        counts = count_corpus(path, sheet=sheet, window=window).distribution.counts
        assert (counts["dir_unamb"], counts["dir_ref_syn_amb"]) == pytest.approx((8, 32))


def test_a_sheet_of_your_own_coder_opens_without_its_code(example, sheet, edit):
    @childsim.coder(types=["short", "long"])
    def nouns(utterance):
        for word in utterance.words:
            if word.tag == "NOUN":
                yield word, "short" if len(word.text) < 5 else "long"

    direct = count_corpus(example, coder=nouns, sheet=sheet).as_json()["counts"]
    edit(sheet, lambda rows: next(r for r in rows if r["type"] == "long").update(type="Short"))
    corrected = {"short": direct["short"] + 1, "long": direct["long"] - 1}
    assert count_corpus(sheet).as_json()["counts"] == corrected
    assert count_corpus(example, coder=nouns, sheet=sheet).as_json()["counts"] == corrected
    with pytest.raises(InputError, match="was coded by nouns"):
        count_corpus(example, sheet=sheet)


def test_a_persons_own_reason_is_kept(chat, talk, sheet, edit):
    childsim.count_corpus(chat(*talk), sheet=sheet)
    edit(sheet, lambda rows: rows[0].update(reason="she holds it up", needs_review="done"))
    childsim.count_corpus(chat(*talk), sheet=sheet)
    assert edit(sheet)[0]["comment"] == "reason: she holds it up; needs_review: done"


def test_any_word_can_be_an_open_type(chat, sheet):
    words = childsim.coder(lambda utterance: [(word, word.text) for word in utterance.words])
    path = chat("*MOT:\tnone same agree correct okay nan .")
    written = childsim.count_corpus(path, coder=words, sheet=sheet, tagger="off").distribution
    read = childsim.count_corpus(sheet).distribution
    assert (read.counts, read.reviewed, len(read.counts)) == (written.counts, 0, 6)


def test_a_changed_pronoun_asks_for_a_type(chat, talk, sheet, edit):
    childsim.count_corpus(chat(*talk), sheet=sheet)
    edit(sheet, lambda rows: rows[0].update(pronoun="it"))
    with pytest.raises(childsim.InputError, match="the pronoun was changed"):
        childsim.count_corpus(sheet)
