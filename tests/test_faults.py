"""Files as people save them, and writing that is stopped, crowded or out of room."""

import csv
import errno
import io
import json
import os
import random
import re
import resource
import shutil
import sys
import zipfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import openpyxl
import pytest

import childsim
from childsim import InputError, files
from childsim.corpus.readers import read_transcripts
from childsim.corpus.sheets.editing import editor as sheet_output
from childsim.corpus.sources import counts_file
from childsim.corpus.sources.event_tables import read_trials
from childsim.experiments.fitting.data import read_entries
from childsim.experiments.fitting.study import make_study
from childsim.phenomena.anaphoric_one.types import type_named
from childsim.tables import find_table, number, unpacked_size

TESTS = Path(__file__).parent
FIXTURES = TESTS / "corpus" / "fixtures"
RESULTS = TESTS / "results" / "format-1"
COUNTS = [["type", "count", "note"], ["dir_unamb", "3", ""], ["dir_syn_amb", "5", ""]]
DB = ["transcript_id", "utterance_order", "gloss", "part_of_speech", "speaker_role"]


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    """Works in an empty folder beside a transcript, with a home folder of its own."""
    for name in ("work", "home"):
        (tmp_path / "mes études" / name).mkdir(parents=True)
    shutil.copy(FIXTURES / "talk.cha", tmp_path / "mes études")
    monkeypatch.chdir(tmp_path / "mes études" / "work")
    monkeypatch.setenv("HOME", str(tmp_path / "mes études" / "home"))


def read_counts(path):
    found = counts_file.read_counts(path, type_named)
    return found and found[0]


def save(name, *tables):
    path = Path(name)
    if path.suffix == ".csv":
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(*tables)
        return path
    book = openpyxl.Workbook()
    for rows in tables:
        page = book.create_sheet()
        for row in rows:
            page.append(row)
    book.save(path)
    return path


def saved_counts(path):
    return read_counts(path).counts


# Reading


@pytest.mark.parametrize(("group", "point"), [",.", ".,", " ,", "\u202f,", "'.", "’."])
def test_a_number_is_read_rightly_or_refused(group, point):
    rng = random.Random(1)
    for _ in range(500):
        digits = rng.randrange(5)
        value = round(10 ** rng.uniform(-1, 9), digits)
        plain = f"{value:{rng.choice([',', ''])}.{digits}f}"
        text = plain.translate({ord(","): group, ord("."): point})
        assert number(text, point) == value
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
            with pytest.raises(ValueError, match="thousands or a decimal"):
                number(text)
        else:
            assert number(text) == value


def test_a_file_with_both_decimal_marks_settles_nothing():
    Path("c.csv").write_text("type;count\ndir_unamb;36,5\ndir_syn_amb;12.5\nindir_unamb;1.125\n")
    with pytest.raises(InputError, match=r"line 4: .* thousands or a decimal"):
        read_counts(Path("c.csv"))


@pytest.mark.parametrize("orders", ["999 1,000 1,001", "999 1.000 1.001", "999.0 1000.0 1001.0"])
def test_an_utterances_order_is_a_whole_number(orders):
    rows = [["1", order, "hi", "co", "Mother"] for order in orders.split()]
    (transcript,) = read_transcripts("t.csv", save("t.csv", [DB, *rows]).read_bytes())
    assert [each.link for each in transcript.utterances] == ["gap", "continues", "continues"]


def test_a_row_of_totals_is_no_transcript_and_changes_no_age():
    rows = [[*DB, "target_child_age"], [1, 1, "hi", "co", "Mother", 16], [9, 9, "", "", "", 900]]
    (transcript,) = read_transcripts("t.csv", save("t.csv", rows).read_bytes())
    assert (transcript.age_months, [each.line for each in transcript.problems]) == (16, [3])


@pytest.mark.parametrize("word", ["none", "None", "nan", "na", "null"])
def test_a_word_is_not_taken_for_a_missing_value(word):
    data = save("t.csv", [DB, [1, 1, word, "co", "Mother"]]).read_bytes()
    assert read_transcripts("t.csv", data)[0].utterances[0].tokens[0].text == word.lower()


@pytest.mark.parametrize("name", ["c.csv", "c.xlsx"])
@pytest.mark.parametrize("margin", range(4))
def test_a_table_anywhere_on_the_page_keeps_its_rows(name, margin):
    rows = [[""] * margin + row for row in [*COUNTS[:2], COUNTS[0], COUNTS[2]]]
    assert saved_counts(save(name, rows)) == {"dir_unamb": 3, "dir_syn_amb": 5}


@pytest.mark.parametrize("separator", ",;\t")
def test_an_open_quote_does_not_swallow_the_rows_below(separator):
    text = 'type,count,note\ndir_unamb,3,"see\ndir_syn_amb,5,\n'
    Path("c.csv").write_text(text.replace(",", separator))
    with pytest.raises(InputError, match=r"c.csv, line 2: .* quote is never closed"):
        read_counts(Path("c.csv"))


def test_a_second_worksheet_of_the_same_kind_is_not_ignored():
    assert len(saved_counts(save("c.xlsx", [["notes"]], COUNTS))) == 2
    with pytest.raises(InputError, match="2 tables with the same columns"):
        read_counts(save("c.xlsx", COUNTS[:2], COUNTS))


def repacked(path, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(data := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return data.getvalue()


@pytest.mark.parametrize("size", [b"A1", b"A1:C2", b"A1:XFD1048576"])
def test_a_workbook_that_misstates_its_size(size):
    data = repacked(save("c.xlsx", COUNTS), lambda part: part.replace(b"A1:C3", size))
    assert [row["count"] for _, row in find_table(Path("c.xlsx"), ["count"], data)] == ["3", "5"]


def test_a_mutated_workbook_gives_counts_or_one_line():
    rng, original = random.Random(1), save("c.xlsx", COUNTS)

    def mutate(part):
        spots = list(re.finditer(rb'(?<==")[^"]*|(?<=>)[^<]+', part))
        spot = rng.choice(spots)
        piece = rng.choice([b"", b"-1", b"9" * 9, b"x", b"<", b"ZZZ99999999"])
        return part[: spot.start()] + piece + part[spot.end() :] if rng.random() < 0.2 else part

    for _ in range(100):
        Path("m.xlsx").write_bytes(repacked(original, mutate))
        try:
            found = read_counts(Path("m.xlsx"))
            assert found is None or found.counts
        except InputError as error:
            assert str(error).startswith("m.xlsx") and "\n" not in str(error)


@pytest.mark.parametrize("value", [float("nan"), float("inf"), -1, 1e308])
@pytest.mark.parametrize("key", ["counts", "standard_errors", "utterances", "bare_per_modified"])
def test_a_manifests_counts_are_checked_like_a_files(key, value):
    path = shutil.copytree(RESULTS, Path("results")) / "manifest.json"
    manifest = json.loads(path.read_text())
    stored = next(iter(manifest["counts"].values()))[0]
    stored[key] = {"dir_unamb": value} if isinstance(stored[key], dict) else value
    path.write_text(json.dumps(manifest))
    with pytest.raises(InputError, match=r"manifest.json: .* must be from 0"):
        childsim.load("results")


@pytest.mark.parametrize(("length", "kept"), [(10_000, 1), (10_001, 0)])
def test_the_longest_utterance(length, kept):
    (transcript,) = read_transcripts("t.cha", b"*MOT:\t" + b"a" * length + b"\n@End")
    assert len(transcript.utterances) == kept


@pytest.mark.parametrize("name", ["talk.cha", "talk.xml", "talk.conllu", "sheet-format-1.csv"])
def test_thousands_of_digits_in_place_of_any_number(name):
    data = (FIXTURES / name).read_bytes()
    for spot in re.finditer(rb"\d+", data):
        Path(name).write_bytes(data[: spot.start()] + b"9" * 5000 + data[spot.end() :])
        try:
            assert childsim.count_corpus(name, tagger="off").utterances
        except InputError as error:
            assert name in str(error)


@pytest.mark.parametrize("name", ["s.csv", "s.xlsx"])
def test_no_sheet_is_written_that_is_too_large_to_read_back(name, monkeypatch):
    write_sheet(name)
    size = unpacked_size(Path(name)) if name == "s.xlsx" else Path(name).stat().st_size
    monkeypatch.setattr(sheet_output, "MAX_TABLE_MB", 0.9 * size / 10**6)
    with pytest.raises(InputError, match="would pass"):
        write_sheet(name)


@pytest.mark.parametrize("header", ["type,count", "file,line,pronoun,type"])
def test_a_table_that_is_held_whole_is_refused_past_three_million_lines(header):
    Path("t.csv").write_text(header + "\n" * 3_000_001)
    with pytest.raises(InputError, match="limit of 3,000,000 lines"):
        childsim.run(corpus="t.csv")


def test_trials_may_have_only_the_column_type():
    Path("t.csv").write_text("type\ndir_unamb\ndir_syn_amb\ndir_unamb\n")
    assert read_trials(Path("t.csv"), type_named).counts == {"dir_unamb": 2, "dir_syn_amb": 1}


def test_a_stream_past_the_limit_is_refused_and_not_cut_short():
    with pytest.raises(InputError, match="limit of 1 MB"):
        files.read_bytes(Path("/dev/zero"), 1)


# Writing


def write_results(path):
    childsim.load(RESULTS).save(path)


def write_counts(path):
    childsim.count_corpus("../talk.cha").write_counts(path, overwrite=True)


def write_sheet(path):
    childsim.count_corpus("../talk.cha", sheet=path)


WRITERS = {"out": write_results, "c.csv": write_counts, "s.csv": write_sheet, "s.xlsx": write_sheet}
every_writer = pytest.mark.parametrize("name", WRITERS)


def prepare(name):
    """Whatever that writer may replace: an empty folder, old counts, or a corrected sheet."""
    if name == "out":
        return Path(name).mkdir()
    with (FIXTURES / "sheet-format-1.csv").open() as sheet:
        return save(name, COUNTS if name == "c.csv" else list(csv.reader(sheet)))


def contents(folder="."):
    """Of all but drafts. A workbook holds the time, so only its cells are taken."""
    paths = [path for path in Path(folder).rglob("*") if ".draft-" not in str(path)]
    return {
        path.name: [list(page.values) for page in openpyxl.load_workbook(path)]
        if path.suffix == ".xlsx"
        else path.read_bytes()
        for path in paths
        if path.is_file()
    }


def listed():
    return [path.name for path in Path().iterdir()]


@contextmanager
def at_each_line(action):
    """Of childsim.files, through which everything is written."""

    def trace(frame, event, _):
        if frame.f_code.co_filename != files.__file__:
            return None
        if event == "line":
            action()
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)


@every_writer
def test_a_kill_at_any_moment_would_leave_the_old_or_the_new(name):
    prepare(name)
    old, moments = contents(), []
    with at_each_line(lambda: moments.append(contents())):
        WRITERS[name](name)
    assert moments[0] == old != contents()
    assert all(each in (old, contents()) for each in moments)


@every_writer
def test_ctrl_c_while_drafting_leaves_nothing(name):
    prepare(name)
    old, lines = contents(), count()

    def interrupt():
        if any(Path().glob(".draft-*")) and next(lines) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), at_each_line(interrupt):
        WRITERS[name](name)
    assert (contents(), listed()) == (old, [name])


@pytest.mark.parametrize("name", ["c.csv", "s.csv", "s.xlsx"])
@pytest.mark.parametrize("exists", [False, True])
def test_a_file_saved_while_ours_is_flushed_is_kept(name, exists, monkeypatch):
    if exists:
        prepare(name)
    monkeypatch.setattr(os, "fsync", lambda _: Path(name).write_text("theirs"))
    with pytest.raises(InputError, match="meanwhile"):
        WRITERS[name](name)
    assert (Path(name).read_text(), listed()) == ("theirs", [name])


@pytest.mark.parametrize(("name", "room"), [("s.csv", 500), ("s.xlsx", 500), ("s.xlsx", 5500)])
def test_a_full_disk_gives_one_line_and_keeps_the_corrections(name, room, command):
    prepare(name)
    old, path = contents(), Path(name).absolute()
    done = command(
        *("corpus", "count", Path("../talk.cha").absolute(), "--sheet", path),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert done.stderr == f"childsim: {path}: cannot be written: File too large\n"
    assert (contents(), listed()) == (old, [name])


@every_writer
def test_writing_goes_through_a_link_and_keeps_permissions(name):
    prepare(name)
    old, link = contents(), Path("..", name)
    Path(name).chmod(0o700)
    link.symlink_to(Path(name).absolute())
    WRITERS[name](link)
    assert link.is_symlink() and contents() != old
    assert Path(name).stat().st_mode & 0o777 == 0o700


@every_writer
@pytest.mark.parametrize("folder", ["~", "~/new one", "../home/" + "é" * 120])
def test_writing_in_the_home_folder(name, folder):
    WRITERS[name](f"{folder}/{name}")
    assert contents("../home") and not listed()


@pytest.mark.parametrize(
    ("path", "message"),
    [(".", "name a new folder in it"), ("../talk.cha/out", "talk.cha is not a folder")],
)
def test_a_place_that_cannot_be_written_is_refused_before_the_work(path, message):
    with pytest.raises(InputError, match=message):
        childsim.run(out=path, corpus="never looked for")


@every_writer
def test_what_is_read_only_is_not_replaced(name, monkeypatch):
    prepare(name)
    old = contents()
    monkeypatch.setattr(os, "access", lambda path, _: Path(path).name != name)  # root may write
    with pytest.raises(InputError, match="read-only"):
        WRITERS[name](name)
    assert contents() == old


def test_one_name_for_both_the_counts_and_the_sheet(command, tmp_path):
    done = command("corpus", "count", FIXTURES / "talk.cha", "--sheet", "a.csv", "--out", "a.csv")
    assert "different names" in done.stderr and not (tmp_path / "a.csv").exists()


@pytest.mark.parametrize("source", ["~/talk.cha", "~/c.csv", "~/s.csv", "~/z.zip", "~/Kim", "~"])
def test_a_manifest_holds_paths_as_they_were_typed(source, tmp_path):
    (kim := Path.home() / "Kim").mkdir()
    for place in (Path.home(), kim / "a.cha", kim / "twin.cha"):
        shutil.copy("../talk.cha", place)
    shutil.make_archive(Path.home() / "z", "zip", kim)
    childsim.count_corpus("~/Kim", sheet="~/s.csv").write_counts("~/c.csv")
    results = childsim.run(corpus=source, learner="dir-eo", infants=1, settings={"exposure": 60})
    recorded = json.dumps(results.manifest) + (Path.home() / "s.csv").read_text()
    assert source in recorded and tmp_path.name not in recorded


def write_fit(path):
    data, quick = {"measure": ["p_beh"], "mean": [0.56], "se": [0.03]}, {"events": 50}
    childsim.fit(
        data=data, learner="dir-eo", settings=quick, priors={"s": "2:20"}, precision=0.5, out=path
    )


def write_sensitivity(path):
    quick = {"learner": "dir-eo", "settings": {"events": 50}, "samples": 64}
    childsim.sensitivity(ranges={"s": (2, 20)}, out=path, **quick)


@pytest.mark.parametrize("write", [write_fit, write_sensitivity])
def test_an_experiment_that_runs_out_of_room_at_any_file_carries_on(write, monkeypatch):
    write("whole")
    for last in count(0, 3):
        flushes = count()

        def flush(_, last=last, flushes=flushes):
            if next(flushes) >= last:
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch, suppress(InputError):
            patch.setattr(os, "fsync", flush)
            write(f"out-{last}")
        write(f"out-{last}")
        assert contents(f"out-{last}") == contents("whole")
        if next(flushes) <= last:
            break
    assert last > 6


TABLES = {
    "trials": "type,age,utterance\ndir_syn_amb,15,one\nindir_unamb,16.5,it\n",
    "means": "measure,age,mean,se,n\np_beh,16,0.56,0.01,24\np_nbar,18,0.4,0.1,12\n",
    "scores": "infant,age,p_beh\na,16,0.5\na,18,0.6\nb,16,0.7\nb,18,0.4\nc,16,0.2\nc,18,0.3\n",
}


@pytest.mark.parametrize("name", TABLES)
def test_any_cell_of_trials_or_observed_data_gives_a_result_or_one_line(name):
    text, path = TABLES[name], Path("t.csv")
    for cell in re.finditer(r"[^,\n]+", text):
        for piece in "", "-1", "0", "nan", "1e999", "9" * 5000, '"', "x,y", "age":
            path.write_text(text[: cell.start()] + piece + text[cell.end() :])
            try:
                if name == "trials":
                    found = read_trials(path, type_named)
                    assert found is None or sum(found.counts.values()) == 2
                else:
                    study = make_study(read_entries(path, lambda: ["p_beh"])[0], [])
                    assert all(0 < each.standard_error < 1e13 for each in study.observations)
            except InputError as error:
                assert str(error).startswith("t.csv") and "\n" not in str(error)
