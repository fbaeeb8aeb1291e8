import json
import random
import re
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from nltk.metrics.agreement import AnnotationTask
from typer.testing import CliRunner

from childsim.cli.corpus import app
from childsim.corpus.counts.counting import count_corpus
from childsim.corpus.sheets.agreement import agree
from childsim.errors import InputError

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def sheet(tmp_path):
    return tmp_path / "sheet.csv"


def sample(count):
    return replace(count.distribution, name="", source="")


def correct(index, value, **more):
    return lambda rows: rows[index].update(corrected_type=value, **more)


def coded(count):
    return count.counts.query("coded > 0")["coded"].to_dict()


SAVES = {
    "sorted.csv": lambda frame, path: frame.sort_values("utterance").to_csv(path, index=False),
    "german.csv": lambda frame, path: frame.to_csv(path, sep=";", decimal=",", encoding="cp1252"),
    "r.csv": lambda frame, path: frame.to_csv(path, na_rep="NA", quoting=2, encoding="utf-8-sig"),
    "excel.xlsx": lambda frame, path: frame.iloc[::-1, ::-1].to_excel(path, startrow=2),
    "capitals.csv": lambda frame, path: frame.rename(columns=str.upper).to_csv(path, index=False),
}


@pytest.mark.parametrize("name", SAVES)
def test_a_sheet_gives_its_transcripts_distribution(example, chat, sheet, tmp_path, name):
    others = [chat("*MOT:\tthe other one .", name="é.cha"), chat("*FAT:\thello .", age="2;00.")]
    direct = count_corpus([example, *others], sheet=sheet, tagger="off")
    assert direct.uncoded == 1
    SAVES[name](pd.read_csv(sheet), tmp_path / name)
    again = count_corpus(tmp_path / name)
    assert sample(again) == sample(direct) == sample(count_corpus([example, *others], tagger="off"))
    pd.testing.assert_frame_equal(again.by("age", "speaker"), direct.by("age", "speaker"))


def test_a_sheet_of_format_1_still_opens():
    count = count_corpus(FIXTURES / "sheet-format-1.csv")
    assert count.utterances == 6
    assert coded(count) == {"dir_unamb": 1, "dir_syn_amb": 1, "indir_unamb": 1}


def test_a_sheet_can_be_narrowed_but_not_recoded(example, sheet):
    count_corpus(example, sheet=sheet, scheme="lwf")
    part = count_corpus(sheet, speakers=["Father"])
    direct = count_corpus(example, speakers=["Father"], scheme="lwf")
    assert (part.utterances, coded(part)) == (direct.utterances, coded(direct))
    assert (part.coder.choices["scheme"], part.statistics) == ("lwf", {})
    with pytest.raises(InputError, match="was coded with window"):
        count_corpus(sheet, window=50)
    with pytest.raises(InputError, match="age range"):
        count_corpus(sheet, ages="40")
    with pytest.raises(InputError, match="counted twice"):
        count_corpus([sheet, example])


@pytest.mark.parametrize("column", ["corrected_type", "type"])
def test_corrections_outlive_edits_and_moves(chat, talk, sheet, edit, column):
    count_corpus(chat(*talk, child=""), sheet=sheet)
    before = edit(sheet, lambda rows: rows[0].update({column: "Unambiguous", "seen": "on video"}))
    assert coded(count_corpus(sheet))["dir_unamb"] == 1
    moved = chat("@Comment:\tnew", "*MOT:\thello .", *talk, name="new/talk.cha", child="")
    assert coded(count_corpus(moved, sheet=sheet, window=2, tagger="off"))["dir_unamb"] == 1
    after = edit(sheet)
    assert [row["key"] for row in after] == [row["key"] for row in before]
    typed = "Unambiguous" if column == "corrected_type" else "dir_unamb"
    kept = [after[0][name] for name in ("line", "type", "corrected_type", "seen")]
    assert kept == ["10", "dir_ref_syn_amb", typed, "on video"]


def test_the_same_pronoun_twice_and_the_same_file_name_twice(chat, sheet, edit):
    line = "*MOT:\tit is it .\n%mor:\tpro|it cop|be pro|it ."
    paths = [chat(line, line, name=f"{child}/1.cha", child=child) for child in ("Al", "Bo")]
    count_corpus(paths, sheet=sheet)
    assert len({row["key"] for row in edit(sheet, correct(7, "indir_unamb"))}) == 8
    count_corpus(paths[::-1], sheet=sheet)
    assert [bool(row["corrected_type"]) for row in edit(sheet)].index(True) == 3


def test_a_new_repeat_of_an_utterance_does_not_take_its_correction(chat, talk, sheet, edit):
    count_corpus(chat(*talk), sheet=sheet)
    edit(sheet, correct(0, "dir_unamb"))
    count_corpus(chat(talk[1], "@New Episode", *talk), sheet=sheet)
    assert [row["corrected_type"] for row in edit(sheet)] == ["", "dir_unamb", "", ""]


def test_a_correction_waits_while_its_pronoun_is_not_counted(chat, talk, sheet, edit):
    path = chat(*talk)
    count_corpus(path, sheet=sheet)
    edit(sheet, correct(0, "dir_unamb"))
    for _ in range(2):
        narrowed = count_corpus(path, sheet=sheet, speakers=["FAT"])
        assert coded(narrowed) == coded(count_corpus(sheet)) == {"dir_syn_amb": 1}
        assert any("retired" in note for note in narrowed.notes)
    assert coded(count_corpus(path, sheet=sheet))["dir_unamb"] == 1
    assert len(edit(sheet)) == 3


def test_ok_keeps_meaning_the_type_that_was_checked(chat, talk, sheet, edit):
    path = chat(*talk)
    count_corpus(path, sheet=sheet)
    edit(sheet, correct(0, "OK"))
    count_corpus(path, sheet=sheet, window=0)
    row = edit(sheet)[0]
    assert (row["type"], row["corrected_type"]) == ("dir_syn_amb", "dir_ref_syn_amb")


def test_a_correction_under_one_scheme_is_not_counted_under_the_other(chat, talk, sheet, edit):
    path = chat(*talk)
    count_corpus(path, sheet=sheet)
    edit(sheet, correct(1, "indir_unamb"))
    assert "indir_unamb" not in coded(count_corpus(path, sheet=sheet, scheme="lwf"))
    assert edit(sheet)[1]["corrected_type"] == "indir_unamb"
    assert "Rows checked by a person: 1, with 0 changed." in count_corpus(path, sheet=sheet).notes


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows.pop(), "2 of its 3 rows are left"),
        (lambda rows: rows.append(rows[0]), "line 5: this row is in the sheet twice"),
        (correct(1, "dir_sin_amb"), "line 3: unknown event type.*dir_syn_amb.*write ok"),
        (lambda rows: rows[0].update(coded_as=rows[1]["coded_as"]), "sort all columns together"),
        (lambda rows: rows[0].update(form="none"), "line 2: the form was changed"),
        (
            lambda rows: rows[0].update(bookkeeping=rows[0]["bookkeeping"].replace(",4]", ",5]")),
            "bookkeeping was changed",
        ),
        (lambda rows: rows.pop(0), "a row that held it was deleted"),
        (lambda rows: rows[0].update(speech_id="2"), "bookkeeping was changed"),
        (lambda rows: [row.pop("bookkeeping") for row in rows], "how many utterances"),
        (lambda rows: [row.pop("corrected_type") for row in rows], "'corrected_type' is missing"),
    ],
)
def test_a_damaged_sheet_is_never_counted_wrongly(chat, talk, sheet, edit, change, message):
    count_corpus(chat(*talk), sheet=sheet)
    edit(sheet, change)
    with pytest.raises(InputError, match=message):
        _ = count_corpus(sheet).distribution


def test_recoding_mends_a_sheet(chat, talk, sheet, edit):
    path = chat(*talk)
    count_corpus(path, sheet=sheet)
    edit(sheet, correct(0, "dir_unamb"))
    edit(sheet, lambda rows: [rows.pop(), *(row.pop("bookkeeping") for row in rows)])
    assert sample(count_corpus(path, sheet=sheet)) == sample(count_corpus(sheet))
    assert coded(count_corpus(sheet)) == {"dir_unamb": 1, "dir_syn_amb": 1, "indir_unamb": 1}


def test_only_a_sheet_is_ever_replaced(example, sheet, tmp_path):
    sheet.write_text("my,notes\n")
    with pytest.raises(InputError, match="not a coding sheet"):
        count_corpus(example, sheet=sheet)
    assert sheet.read_text() == "my,notes\n"
    path = tmp_path / "sheet.xlsx"
    assert sample(count_corpus(example, sheet=path)) == sample(count_corpus(path))


def test_a_save_during_recoding_is_not_lost(example, sheet, edit):
    count_corpus(example, sheet=sheet)
    with pytest.raises(InputError, match="meanwhile"):
        count_corpus(example, sheet=sheet, progress=lambda *_: edit(sheet, correct(0, "ok")))
    assert edit(sheet)[0]["corrected_type"] == "ok"
    assert list(sheet.parent.iterdir()) == [sheet]


def test_two_recodings_at_once_leave_a_whole_sheet(example, sheet, edit):
    count_corpus(example, sheet=sheet)
    edit(sheet, correct(0, "dir_unamb"))
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(count_corpus, example, sheet=sheet, window=n) for n in range(4)]
    assert all("meanwhile" in str(run.exception() or "meanwhile") for run in runs)
    assert coded(count_corpus(sheet))["dir_unamb"] == 1


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_cells_never_become_formulas(chat, tmp_path, name):
    path = chat(*(f"*MOT:\t{start} it ." for start in ("=1+1", "+<", "-2", "@x")), child="=Kim")
    for _ in range(2):
        count_corpus(path, sheet=tmp_path / name, tagger="off")
    frame = (pd.read_csv if name.endswith("csv") else pd.read_excel)(tmp_path / name, dtype=str)
    assert list(frame["utterance"].str[:2]) == ["'=", "'+", "'-", "'@"]
    assert not any(str(cell).startswith(tuple("=+-@")) for cell in frame.to_numpy().flat)


def test_an_audit_adjusts_the_counts_once_it_is_complete(chat, talk, sheet, edit):
    path = chat(*[*talk[:5], "@New Episode"] * 50)
    count_corpus(path, sheet=sheet, audit=10)
    first = {row["key"] for row in edit(sheet) if row["audit"]}
    count_corpus(path, sheet=sheet, audit=20)
    drawn = [index for index, row in enumerate(edit(sheet)) if row["audit"]]
    ones = [index for index in drawn if index % 2 == 0]
    assert len(drawn) == 20 and len(ones) > 10  # the rarer types first
    assert first < {edit(sheet)[index]["key"] for index in drawn}
    for index in ones[:2]:
        edit(sheet, correct(index, "dir_syn_amb"))
    partial = count_corpus(sheet)
    assert partial.distribution.counts["dir_syn_amb"] == 2
    assert any("adjusts nothing yet: 18" in note for note in partial.notes)
    for index in set(drawn) - set(ones[:2]):
        edit(sheet, correct(index, "ok"))
    found = count_corpus(sheet).distribution
    moved = 50 * 2 / len(ones)
    assert found.counts == pytest.approx(
        {"dir_ref_syn_amb": 50 - moved, "dir_syn_amb": moved, "indir_unamb": 50}
    )
    assert found.standard_errors["dir_syn_amb"] > 1.3 * moved**0.5
    assert count_corpus(path, sheet=sheet).distribution.counts == found.counts

    doubled = count_corpus([path, shutil.copy(path, path.with_stem("more"))], sheet=sheet)
    assert any("20 of its 40 rows" in note for note in doubled.notes)


def test_agreement_matches_nltk(example, sheet, tmp_path, edit):
    count_corpus(example, sheet=sheet)
    other = shutil.copy(sheet, tmp_path / "other.csv")
    edit(sheet, lambda rows: [row.update(corrected_type="dir_syn_amb") for row in rows[:6]])
    edit(other, lambda rows: [rows.reverse(), *(row.update(corrected_type="ok") for row in rows)])
    rows = edit(sheet)
    task = AnnotationTask(
        [("coder", row["key"], row["type"]) for row in rows]
        + [("person", row["key"], row["corrected_type"] or row["type"]) for row in rows]
    )
    with_coder = agree(sheet, blank_agrees=True)
    assert with_coder.kappa == pytest.approx(task.kappa())
    assert agree(other, sheet, blank_agrees=True).confusion.equals(with_coder.confusion)
    assert (agree(sheet, other).rows, agree(sheet, other).left_out) == (6, len(rows) - 6)
    printed = CliRunner().invoke(app, ["agree", str(sheet), "--blank-agrees", "--json"]).stdout
    assert json.loads(printed)["kappa"] == with_coder.kappa
    assert "kappa 1.000" in CliRunner().invoke(app, ["agree", str(other)]).stdout


def test_agreement_needs_checked_rows(example, sheet, edit):
    count_corpus(example, sheet=sheet)
    with pytest.raises(InputError, match="no row has a corrected_type"):
        agree(sheet)
    edit(sheet, correct(0, "ok"))
    assert agree(sheet).kappa is None


@pytest.mark.parametrize("number", [1, 2])
def test_a_mutated_sheet_gives_its_own_counts_or_one_line(sheet, edit, number):
    """Outside the columns in which a person gives a type."""
    rng, original = random.Random(number), FIXTURES / f"sheet-format-{number}.csv"
    names = [name for name in edit(original)[0] if name not in ("type", "corrected_type")]
    pieces = ["", "-1", "2", "1e400", "nan", "yes", "[]", "{}", "|", '"', "a\nb", "retired"]
    expected = count_corpus(original)
    for _ in range(150):
        shutil.copy(original, sheet)
        edit(sheet, lambda rows: rng.choice(rows).update({rng.choice(names): rng.choice(pieces)}))
        try:
            found = count_corpus(sheet)
            assert (found.utterances, coded(found)) == (expected.utterances, coded(expected))
        except InputError as error:
            assert str(error).startswith(str(sheet)) and "\n" not in str(error)


def test_a_mutated_workbook_is_recoded_or_left_as_it_was(tmp_path):
    rng, path = random.Random(1), tmp_path / "sheet.xlsx"
    expected = count_corpus(FIXTURES / "talk.cha", sheet=path).utterances
    with zipfile.ZipFile(path) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    for _ in range(60):
        name = rng.choice(["xl/workbook.xml", *["xl/worksheets/sheet1.xml"] * 3])
        spot = rng.choice(list(re.finditer(rb'(?<==")[^"]*| \w+="[^"]*"', parts[name])))
        piece = rng.choice([b"", b"0", b"-1", b"7", b"x", b"A1", b"ZZ9"])
        part = parts[name][: spot.start()] + piece + parts[name][spot.end() :]
        with zipfile.ZipFile(path, "w") as book:
            for each, content in (parts | {name: part}).items():
                book.writestr(each, content)
        before = path.read_bytes()
        try:
            count_corpus(FIXTURES / "talk.cha", sheet=path, window=0)
        except InputError:
            assert path.read_bytes() == before
        else:
            assert count_corpus(path).utterances == expected
