import gc
import json
import multiprocessing
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from childsim.cli.corpus import app
from childsim.corpus.counts.counting import count_corpus
from childsim.corpus.english import tagger
from childsim.corpus.readers import inputs
from childsim.errors import InputError

FIXTURES = Path(__file__).parent / "fixtures"
ONE_OF_EACH = {"dir_ref_syn_amb": 1, "dir_syn_amb": 1, "indir_unamb": 1}
UNTAGGED = ("*MOT:\tlook at the red ball .", "*MOT:\toh , do you want another one ?")


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_only_caregivers_are_counted(chat, talk):
    count = count_corpus(chat(*talk, "*SIS:\tthat one .", "*CHI:\tit ."))
    assert (count.utterances, count.as_json()["one_tokens"]) == (6, 2)
    assert count.distribution.counts == count.distribution.standard_errors == ONE_OF_EACH
    assert count.statistics == {"bare_per_modified": 0.5}
    assert list(count.sheet["line"]) == [8, 13, 18]
    assert gc.isenabled()


def test_the_example_has_every_type(example):
    count = count_corpus(example)
    assert all(count.distribution.counts.values())
    assert count.notes == ()


@pytest.mark.parametrize("speakers", [["father"], ["FAT"], "Father, Aunt"])
def test_speakers_by_role_or_code(chat, talk, speakers):
    count = count_corpus(chat(*talk), speakers=speakers)
    assert (count.utterances, list(count.counts["coded"])) == (2, [0, 1, 0])
    assert any("aunt" in note for note in count.notes) == ("Aunt" in speakers)


def test_ages_are_completed_months(chat, talk, tmp_path):
    for index, age in enumerate(["1;01.29", "1;02.00", "1;06.29", "1;07.00", ""]):
        chat(*talk, name=f"{index}.cha", age=age)
    count = count_corpus(tmp_path, ages="14-18")
    assert list(count.transcripts["utterances"]) == [0, 6, 6, 0, 0]
    assert any("age is not given: 6" in note for note in count.notes)


def test_breakdowns(chat, talk, tmp_path):
    chat(*talk, name="a.cha")
    chat(*talk[:2], name="Lee/a.cha", child="", age="")
    table = count_corpus(tmp_path).by("child", "speaker").query("coded > 0")
    assert table[["child", "speaker", "utterances", "type"]].to_numpy().tolist() == [
        ["Kim", "Father", 2, "dir_syn_amb"],
        ["Kim", "Mother", 4, "dir_ref_syn_amb"],
        ["Kim", "Mother", 4, "indir_unamb"],
        ["Unknown", "Mother", 2, "dir_ref_syn_amb"],
    ]
    assert "unknown" in command("count", tmp_path, "--by", "age")


def test_other_languages_are_left_out(chat, talk, tmp_path):
    chat(*talk, "*MOT:\t[- spa] he visto .", name="a.cha")
    chat("*MOT:\the visto .", "*MOT:\t[- eng] hello .", name="b.cha", language="spa, eng")
    chat("*MOT:\the visto .", name="c.cha", language="spa")
    count = count_corpus(tmp_path, tagger="off")
    assert (count.utterances, count.uncoded) == (7, 0)
    assert list(count.problems["file"]) == [str(tmp_path / "c.cha")]


@pytest.mark.parametrize(
    ("transcript", "options", "message"),
    [
        ({"language": "fra"}, {}, "only English"),
        ({}, {"speakers": ["Aunt"]}, r"no speech by aunt.*MOT \(Mother\)"),
        ({}, {"ages": "30-36"}, "age range 30-36.*from 16 to 16"),
        ({"age": ""}, {"ages": "14-18"}, "gives no ages"),
        ({}, {"ages": "18-14"}, "lower first"),
        ({}, {"scheme": "lfw"}, "did you mean 'lwf'"),
        ({}, {"window": -1}, "window"),
        ({}, {"workers": 0}, "workers"),
        ({}, {"audit": 5}, "needs --sheet"),
    ],
)
def test_never_a_table_of_zeros(chat, talk, transcript, options, message):
    with pytest.raises(InputError, match=message):
        count_corpus(chat(*talk, **transcript), **options)


def test_nothing_to_count(chat, tmp_path):
    with pytest.raises(InputError, match="found no .cha"):
        count_corpus(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        count_corpus(tmp_path / "absent.cha")
    with pytest.raises(InputError, match="no caregiver speech"):
        count_corpus(chat("*CHI:\tone ."))
    table = tmp_path / "table.csv"
    table.write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match="nothing readable.*counts file.*type, count"):
        count_corpus(table)
    gloss = "regarde le ballon rouge tu en veux un autre"
    table.write_text(f"transcript_id,utterance_order,gloss,speaker_role\n1,1,{gloss},Mother\n")
    with pytest.raises(InputError, match="only English"):
        count_corpus(table)


def test_a_bad_file_loses_only_itself(chat, talk, tmp_path):
    good = chat(*talk)
    (tmp_path / "photo.cha").write_bytes(b"\x89PNG\0\0")
    (tmp_path / "loop").symlink_to(tmp_path)
    count = count_corpus([tmp_path, good])
    assert count.distribution.counts == ONE_OF_EACH
    assert list(count.problems["file"]) == [str(tmp_path / "photo.cha")]
    assert any("could not be read" in note for note in count.distribution.notes)


def test_zips_and_their_limits(chat, talk, tmp_path, monkeypatch):
    path = tmp_path / "My corpus é.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(chat(*talk), "Kim/TALK.CHA")
        archive.writestr("__MACOSX/Kim/._TALK.CHA", b"\0")
        archive.writestr("huge.cha", b" " * 2_000_000)
    monkeypatch.setattr(inputs, "MAX_TRANSCRIPT_MB", 1)
    count = count_corpus(path)
    assert count.distribution.counts == ONE_OF_EACH
    assert list(count.problems["message"]) == ["larger than the limit of 1 MB"]
    monkeypatch.setattr(inputs, "MAX_ZIP_MB", 1)
    with pytest.raises(InputError, match="limit for a zip"):
        count_corpus(path)


def test_a_transcript_given_twice_is_pointed_out():
    count = count_corpus([FIXTURES / "talk.cha", FIXTURES / "talk.xml"])
    assert any("same words" in note for note in count.notes)


def test_each_choice_gives_what_it_gives_alone(example):
    usual = count_corpus(example, speakers=["Mother"])
    found = usual.under_other_choices()
    for name, value in [("scheme", "lwf"), ("window", 1), ("modifiers", "adjectives")]:
        alone = count_corpus(example, speakers=["Mother"], **{name: value}).distribution
        assert found[f"{name}={value}"].distribution == alone != usual.distribution


def test_workers_need_no_main_guard_and_change_nothing(example, tmp_path):
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    for index in range(4):
        (corpus / f"{index}.cha").write_text(example.read_text())
    script = tmp_path / "study.py"
    script.write_text(
        "import json, multiprocessing\n"
        "from childsim.corpus.coding import workers\nfrom childsim.corpus.counts import counting\n"
        "multiprocessing.set_start_method('spawn')\n"
        "workers._BATCH_BYTES = 1\n"
        f"print(json.dumps(counting.count_corpus({str(corpus)!r}, workers=2).as_json()))\n"
    )
    run = subprocess.run([sys.executable, script], capture_output=True, check=True)
    assert json.loads(run.stdout) == count_corpus(corpus, workers=1).as_json()


def test_a_worker_of_the_users_own_pool_codes_by_itself(example, tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / f"{name}.cha").write_text(example.read_text())
    monkeypatch.setenv("CHILDSIM_CORPUS_CACHE", "off")
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    found = count_corpus(tmp_path, workers=2)
    assert found.as_json() == count_corpus(tmp_path, workers=1).as_json()


def test_without_the_tagger_users_are_told_what_to_do(chat, monkeypatch):
    monkeypatch.setattr(tagger, "MODEL", "an_absent_model")
    path = chat(*UNTAGGED)
    with pytest.raises(InputError, match=r"Uncoded: 1 of 1.*childsim\[tagger\]"):
        _ = count_corpus(path).distribution
    with pytest.raises(InputError, match="not installed"):
        count_corpus(path, tagger="all")
    assert "95% interval" not in command("count", path)


@pytest.mark.skipif(not tagger.installed(), reason="needs spaCy's model: scripts/get-tagger-model")
def test_the_tagger(chat, talk):
    assert list(count_corpus(chat(*UNTAGGED)).counts["coded"]) == [1, 0, 0]
    mostly_tagged = chat(*talk, "@New Episode", *UNTAGGED)
    assert count_corpus(mostly_tagged).uncoded == 1
    assert list(count_corpus(mostly_tagged, tagger="all").counts["coded"]) == [2, 1, 1]


def test_json(chat, talk):
    path = chat(*talk)
    summary = json.loads(command("count", path, "--json"))
    assert summary["counts"] == ONE_OF_EACH
    assert [summary[key] for key in ("utterances", "one_tokens", "uncoded")] == [6, 2, 0]
    assert summary["transcripts"][0].items() >= {"file": str(path), "age_months": 16}.items()
    assert summary["problems"] == []


def test_names_stay_text_in_the_terminal(chat, talk):
    printed = command("count", chat(*talk, child="[/b]:cat:\x1b[2J"), "--by", "child")
    assert "[/b]:cat:?[2J" in printed


def test_a_counts_file_is_replaced_only_when_asked(chat, talk, tmp_path):
    path, out = chat(*talk), tmp_path / "counts.csv"
    command("count", path, "--out", out)
    assert out.read_text() == (FIXTURES / "counts-format-2.csv").read_text()
    with pytest.raises(InputError, match="already exists"):
        command("count", path, "--out", out)
    command("count", path, "--out", out, "--overwrite", "--speakers", "FAT")
    assert "utterances,2" in out.read_text()
    with pytest.raises(InputError, match="already exists"):
        command("count", path, "--out", path, "--overwrite")


def test_help_loads_nothing_heavy():
    code = "import sys, childsim.cli.corpus; print({'pandas', 'nltk', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
