"""Breakdowns, and what travels from a count to a run."""

import json
import pickle
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from typer.testing import CliRunner

import childsim
from childsim.cli.corpus import app
from childsim.corpus.sources.counts_file import read_counts
from childsim.corpus.sources.counts_rows import from_frame
from childsim.errors import InputError
from childsim.phenomena.anaphoric_one.types import type_named

CHILDREN = Path(__file__).parents[2] / "corpora" / "three-children"
FIXTURES = Path(__file__).parent / "fixtures"
PATTERNS = {"overt": "root < VERB < nsubj", "dropped": "root < VERB"}
UNTAGGED = ["*MOT:\tdo you want another one ?"] * 20


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def count():
    return childsim.count_corpus(CHILDREN, patterns=PATTERNS, events=True)


@pytest.mark.parametrize(
    ("key", "column", "utterances"),
    [
        ("child", "child", {"Ash": 60, "Bo": 60, "Cleo": 60}),
        ("corpus", "corpus", {"Invented": 180}),
        ("Sex", "sex", {"female": 120, "male": 60}),
        ("social class", "class", {"MC": 120, "WC": 60}),
        ("age", "age", {14: 60, 24: 60, 36: 60}),
        ("age:24", "age_band", {"0-23": 60, "24-47": 120}),
    ],
)
def test_groups_add_up(count, key, column, utterances):
    table = count.by(key)
    assert dict(zip(table[column], table.utterances, strict=True)) == utterances
    assert dict(table.groupby("type").coded.sum()) == dict(count.counts.coded)
    assert list(table.per_1000) == pytest.approx(list(1000 * table.estimate / table.utterances))


def test_a_child_is_estimated_as_if_counted_alone(count):
    alone = childsim.count_corpus(CHILDREN, patterns=PATTERNS, children="Bo").distribution
    among = count.distributions("child")[1]
    assert among.labels == {"corpus": "Invented", "child": "Bo"}
    assert (among.counts, among.intervals) == (alone.counts, alone.intervals)
    assert (among.ages, among.recordings, among.generalises_to) == ((14, 36), 3, "recordings")
    assert (count.distribution.children, count.distribution.generalises_to) == (3, "children")


def test_the_output_says_what_intervals_apply_to(chat, talk, tmp_path):
    assert "only to more talk on that occasion" in command("count", chat(*talk))
    chat(*talk, name="b.cha")
    assert "the same child, but not to other children" in command("count", tmp_path)
    chat(*talk, name="c.cha", child="Lee")
    assert "3 recordings of 2 named children" in command("count", tmp_path)


def test_namesakes_stay_apart(chat, talk, tmp_path):
    other = chat(*talk, name="b.cha")
    other.write_text(other.read_text().replace("|test|", "|other|"))
    count = childsim.count_corpus([chat(*talk), other])
    assert set(count.by("child").child) == {"Kim (other)", "Kim (test)"}
    assert set(count.by("corpus", "child").child) == {"Kim"}


def test_unnamed_children_are_shown_as_unknown(chat, talk):
    summary = childsim.count_corpus(chat(*talk, name="Dinner/a.cha", child="")).as_json(["child"])
    assert {row["child"] for row in summary["breakdown"]} == {"Unknown"}
    assert "--path-pattern" in summary["notes"][-1]


def test_columns_of_the_users_own(tmp_path):
    (table := tmp_path / "children.csv").write_text("child,Siblings\nAsh,none\nBo,two\nCleo,two\n")
    options = [f"--pattern={kind}={pattern}" for kind, pattern in PATTERNS.items()]
    found = command("count", CHILDREN, *options, "--child-table", table, "--by=siblings", "--json")
    rows = json.loads(found)["breakdown"]
    assert {row["siblings"]: row["utterances"] for row in rows} == {"none": 60, "two": 120}


def test_events_come_in_the_order_heard(count):
    heard = count.groups("child")[0].heard
    assert [(each.age, each.utterances) for each in heard] == [(14, 20), (24, 20), (36, 20)]
    lines = Path(heard[0].file).read_text().splitlines()
    verbs = [number for number, line in enumerate(lines) if "verb|" in line]
    assert list(heard[0].lines) == verbs
    assert [f"*MOT:\t{text}" for text in heard[0].texts] == [lines[line - 1] for line in verbs]
    assert heard[0].texts[0] not in json.dumps(count.distribution.stored())


def test_each_child_has_her_own_statistics(chat, talk, tmp_path):
    chat(*talk, name="a.cha")
    chat(*talk, *talk[-2:], name="b.cha", child="Lee")
    found = childsim.count_corpus(tmp_path).distributions("child")
    assert [each.statistics["bare_per_modified"] for each in found] == [0.5, 1]


@pytest.mark.parametrize("by", ["", "child,age"])
def test_a_counts_file_and_a_frame_hold_what_was_counted(count, tmp_path, by):
    count.write_counts(path := tmp_path / "counts.csv", by=by)
    expected = count.distributions(by)
    for read, each in zip(read_counts(path, str), expected, strict=True):
        assert replace(read, name=each.name, source=each.source) == replace(each, heard=())
    framed = from_frame(count.by(by) if by else count.counts)
    assert [(d.counts, d.intervals, d.utterances) for d in framed] == [
        (d.counts, d.intervals, d.utterances) for d in expected
    ]


@pytest.mark.parametrize("name", ["counts-format-1.csv", "counts-format-2.csv"])
def test_stored_counts_files_open(name):
    (found,) = read_counts(FIXTURES / name, type_named)
    assert found.counts == {"dir_ref_syn_amb": 1, "dir_syn_amb": 1, "indir_unamb": 1}
    assert (found.utterances, found.statistics) == (6, {"bare_per_modified": 0.5})


def test_what_is_no_estimate_is_never_shown_or_simulated_as_one(chat, talk, tmp_path):
    path = chat(*talk[:2], "@New Episode", *talk[-2:], *UNTAGGED, child="Lee")
    count = childsim.count_corpus(path, tagger="off")
    summary = count.as_json(["child"])
    assert {row["estimate"] for row in summary["breakdown"]} == {None}
    assert summary["bare_per_modified"] is None
    assert "no estimate" in command("count", path, "--tagger=off", "--by=child")
    with pytest.raises(InputError, match="no estimate"):
        count.write_counts(tmp_path / "counts.csv")
    with pytest.raises(InputError, match="no estimate"):
        childsim.run(corpus=count, infants=1)
    chat(*talk, name="b.cha")
    both = childsim.count_corpus(tmp_path, tagger="off")
    for (kept,) in both.distributions("child"), from_frame(both.by("child")):
        assert kept.labels["child"] == "Kim" and "could be coded: test, Lee" in kept.notes[-1]


def test_a_breakdown_is_written_and_not_only_its_totals(chat, talk, tmp_path):
    paths = chat(*talk, name="a.cha"), chat(*talk[:2], name="b.cha", age="2;00.00")
    command("count", *paths, "--by", "age", "--out", out := tmp_path / "counts.csv")
    found = read_counts(out, type_named)
    assert [(each.name, each.utterances) for each in found] == [("age 16", 6), ("age 24", 2)]


def test_a_sheet_is_never_counted_under_choices_that_it_was_not_made_with(chat, talk, tmp_path):
    sheet = tmp_path / "sheet.csv"
    childsim.count_corpus(chat(*talk), scheme="lwf", modifiers="compounds", sheet=sheet)
    for choice in {"scheme": "pearl-mis"}, {"modifiers": "standard"}:
        with pytest.raises(InputError, match="was coded with"):
            childsim.run(corpus=sheet, infants=1, **choice)


def test_a_corrected_sheet_in_a_counted_folder_is_pointed_out(chat, talk, tmp_path, edit):
    childsim.count_corpus(chat(*talk), sheet=(sheet := tmp_path / "sheet.csv"))
    assert childsim.count_corpus(tmp_path).notes == ()
    edit(sheet, lambda rows: rows[0].update(corrected_type="dir_unamb"))
    count = childsim.count_corpus(tmp_path)
    assert "were not used" in count.distribution.notes[0]
    assert list(count.problems.file) == [str(sheet)]
    assert childsim.count_corpus(tmp_path, sheet=sheet).problems.empty


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("type,count\nType II,3.805", "could be thousands or a decimal; write 3805 or 3.8050"),
        ("type,count\nType I,0.04\nType II,0.96", "proportions"),
        ("type,count\nType I,0.04\nType II,0.96\nutterances,900", "proportions"),
        ("type,count\nType II,90\nutterances,10", "90 events in only 10 utterances"),
        ("type,count\nType II,9\nutterances,54.8", "whole number"),
        ("type,count,low,high\nType II,90,1,9\nutterances,900", "outside its interval"),
        ("who,type,count\na,Type I,1\na,utterances,9\nA,Type I,2", "'who A' has no row for utter"),
        ("row,type,count\n1,Type I,1\n2,Type I,2", "given twice"),
        ("event,n\nType II,90", "type, count"),
    ],
)
@pytest.mark.parametrize("suffix", [".csv", ".txt"])
def test_counts_that_would_mislead_are_refused(tmp_path, text, message, suffix):
    (path := tmp_path / f"counts{suffix}").write_text(text)
    with pytest.raises(InputError, match=message):
        childsim.run(corpus=path, infants=1)


def test_text_cells_in_a_workbook(tmp_path):
    def read(count):
        book = openpyxl.Workbook()
        for row in ["type", "count"], ["Type I", 1.5], ["Type II", count], ["utterances", "54.800"]:
            book.active.append(row)
        book.save(path := tmp_path / "counts.xlsx")
        (found,) = read_counts(path, type_named)
        return found.counts["dir_syn_amb"], found.utterances

    assert read(3.805) == (3.805, 54800)
    with pytest.raises(InputError, match="could be thousands"):
        read("3.805")


@pytest.mark.parametrize("files", [[[7], [8], [7]], [[7, 8], [7]], [[7, 8, 7]]])
def test_childes_dbs_namesakes_stay_apart_in_any_files(tmp_path, files):
    (folder := tmp_path / "db").mkdir()
    header = "transcript_id,utterance_order,gloss,speaker_role,target_child_name,target_child_id"
    for file, ids in enumerate(files):
        rows = [f"{file}{row},1,take it,Mother,Pip,{each}" for row, each in enumerate(ids)]
        (folder / f"{file}.csv").write_text("\n".join([header, *rows]))
    expected, sheet = {"Pip (id 7)": 2, "Pip (id 8)": 1}, tmp_path / "sheet.csv"
    childsim.count_corpus(folder, tagger="off", sheet=sheet)
    for path in folder, sheet:
        groups = childsim.count_corpus(path, tagger="off").groups("child")
        assert {group.labels["child"]: group.utterances for group in groups} == expected
        assert childsim.count_corpus(path, tagger="off", children="Pip (id 7)").utterances == 2
    assert childsim.read_transcripts(folder).utterances.child.value_counts().to_dict() == expected


def test_a_name_in_other_capitals_is_the_same_child(chat, talk, tmp_path):
    chat(*talk, name="a.cha", child="kim")
    chat(*talk[:2], name="b.cha", child="Kim")
    (group,) = childsim.count_corpus(tmp_path).groups("child")
    assert (group.labels["child"], group.utterances, len(group.heard)) == ("Kim", 8, 2)


def test_a_sheet_has_the_rows_of_its_own_count(count, chat, talk):
    for group in count.groups("child"):
        assert set(group.sheet.child) == {group.labels["child"]}
    lwf = childsim.count_corpus(chat(*talk)).under_other_choices()["scheme=lwf"]
    assert "indir_unamb" not in set(lwf.sheet.type)


def test_a_count_can_be_pickled_and_split_by_a_list(chat, talk):
    count = childsim.count_corpus(chat(*talk))
    assert pickle.loads(pickle.dumps(count)).by(["child", "age"]).equals(count.by("child", "age"))


@pytest.mark.parametrize("column", ["type", "corrected_type", None])
def test_any_correction_in_a_folders_sheet_is_pointed_out(chat, talk, tmp_path, edit, column):
    childsim.count_corpus(chat(*talk), sheet=tmp_path / "sheet.csv")
    edit(tmp_path / "sheet.csv", lambda rows: rows[0].update({column or "comment": "dir_unamb"}))
    assert len(childsim.count_corpus(tmp_path).problems) == bool(column)


def test_rates_are_not_taken_for_a_samples_counts(tmp_path):
    (path := tmp_path / "c.csv").write_text("type,count\nType II,0.02\nutterances,6000\n")
    with pytest.raises(childsim.InputError, match="like proportions"):
        childsim.run(corpus=path, infants=1)


@pytest.mark.parametrize("keys", [(), ("child",)])
@pytest.mark.parametrize("how", [{}, {"sep": ";", "decimal": ","}])
def test_a_saved_frame_of_counts_is_a_counts_file(count, tmp_path, keys, how):
    (count.by(*keys) if keys else count.counts).to_csv(path := tmp_path / "frame.csv", **how)
    for read, own in zip(read_counts(path, str), count.distributions(keys), strict=True):
        assert (read.counts, read.utterances) == (own.counts, own.utterances)
        assert read.intervals == own.intervals


def test_a_column_of_utterances_makes_counts_a_sample(tmp_path):
    (path := tmp_path / "c.csv").write_text("type,count,utterances\na,4,900\nb,7,900\n")
    assert read_counts(path, str)[0].utterances == 900


def test_namesakes_that_no_corpus_tells_apart_are_pointed_out(chat, talk, tmp_path):
    for name in "North", "South":
        path = chat(*talk, name=f"{name}/Kim/a.cha")
        path.write_text(path.read_text().replace("|test|", "|change_corpus_later|"))
    assert "name Kim but no corpus" in " ".join(childsim.count_corpus(tmp_path).notes)
    named = childsim.count_corpus(tmp_path, path_pattern="{corpus}/*/*")
    assert len(named.groups("child")) == 2 and "no corpus" not in " ".join(named.notes)


def test_accents_as_macos_spells_them_make_no_other_child(chat, talk, tmp_path):
    chat(*talk, name="a.cha", child="Zo\u00eb")
    chat(*talk, name="b.cha", child="Zoe\u0308")
    assert len(childsim.count_corpus(tmp_path).groups("child")) == 1
