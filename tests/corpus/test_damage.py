"""Seeded damage to every kind of input gives a result or one line."""

import io
import json
import random
import re
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import childsim
from childsim.corpus.readers import childes_db, read_transcripts

FIXTURES = Path(__file__).parent / "fixtures"
PIECES = [
    *"@*%|[]<>(){}&+-~$#=:;,.\"'_/\\\t\n\r\0\x15\ufeff é²“",
    *("", "0", "-1", "99", "nan", "1-2", "9" * 5000, "www", "[/]", "\n@Begin\n", "</u>"),
]
TREES = {
    "tree.cha": "@Begin\n@Participants:\tMOT Mother\n*MOT:\twhat's it on ?\n"
    "%mor:\tpro:wh|what~cop|be&3S pro|it prep|on ?\n"
    "%gra:\t1|4|POBJ 2|0|ROOT 3|2|SUBJ 4|2|JCT 5|2|PUNCT\n@End\n",
    "tree.conllu": "# speaker_role = Mother\n1\tWhat\twhat\tPRON\tWP\t_\t3\tobj\t_\t_\n"
    "2\tit\tit\tPRON\tPRP\tCase=Nom\t3\tnsubj\t_\t_\n3\tdoes\tdo\tVERB\tVBZ\t_\t0\troot\t_\t_\n",
}


def mutated(text, rng):
    """With a few of its words, marks or lines replaced, dropped or repeated."""
    for _ in range(rng.choice([1, 1, 2, 5])):
        parts = re.findall(rng.choice([r"(?s)\w+|.", r"\S+|\s+", r".*\n?"]), text) or [""]
        place, piece = rng.randrange(len(parts)), rng.choice(PIECES)
        old = parts[place]
        parts[place] = rng.choice([piece, piece + old, "", old * 2, rng.choice(parts)])
        text = "".join(parts)
    return text


def damaged(data, rng):
    """With a few bytes changed, and perhaps its end lost."""
    data = bytearray(data)
    for _ in range(rng.choice([1, 2, 8])):
        data[rng.randrange(len(data))] = rng.choice([0, 1, 255, rng.randrange(256)])
    return bytes(data[: rng.randrange(len(data))] if rng.random() < 0.1 else data)


def original(name):
    if name in TREES:
        return TREES[name].encode()
    if name == "talk.parquet":
        return pd.read_csv(FIXTURES / "talk.csv").to_parquet(compression=None)
    if name == "talk.zip":
        with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(zipfile.ZipInfo("é/talk.cha"), original("talk.cha"), compresslevel=6)
        return data.getvalue()
    return (FIXTURES / name).read_bytes()


def outcome(use, naming=""):
    try:
        use()
    except childsim.InputError as error:
        assert naming in str(error) and len(str(error).splitlines()) == 1
        return "refused"
    return "result"


def count(path, **options):
    summary = childsim.count_corpus(path, tagger="off", **options).as_json(["child", "age"])
    assert json.loads(json.dumps(summary, allow_nan=False))["counts"]


@pytest.mark.parametrize(
    "name",
    [
        *(f"talk.{kind}" for kind in ("cha", "xml", "conllu", "csv", "zip", "parquet")),
        *TREES,
        "sheet-format-1.csv",
    ],
)
def test_a_damaged_file(name, tmp_path):
    path, data, rng, outcomes = tmp_path / name, original(name), random.Random(1), set()
    coder = "wh-dependencies" if name in TREES else None
    for number in range(40 if name in TREES else 300):
        by_bytes = path.suffix in (".zip", ".parquet") or rng.random() < 0.3
        path.write_bytes(damaged(data, rng) if by_bytes else mutated(data.decode(), rng).encode())
        outcomes.add(outcome(lambda: count(path, coder=coder), name))
        if coder or number < 40:
            outcome(lambda: childsim.read_transcripts(path).words, name)
    assert outcomes == {"result", "refused"}


@pytest.mark.parametrize(
    ("option", "text"),
    [
        ("patterns", 'root < VERB !< obl [<<, obj | <2 ("lemma=be" $ /^text=wh/)]'),
        ("path_pattern", "{corpus}/{child}[a-z]*.con?lu"),
        ("child_table", "file,child,sex,siblings\ntree.conllu,Kim,f,2\nother,Lee,m,0\n"),
    ],
)
def test_a_mistyped_option(option, text, tmp_path):
    (path := tmp_path / "tree.conllu").write_bytes(original(path.name))
    table, rng, outcomes = tmp_path / "children.csv", random.Random(1), set()
    for _ in range(50):
        table.write_bytes((typed := mutated(text, rng)).encode())
        value = {"patterns": {"a": typed}, "child_table": table}.get(option, typed)
        outcomes.add(outcome(lambda value=value: count(path, **{option: value})))
    assert outcomes == {"result", "refused"}


@pytest.mark.parametrize("pattern", ["obj !>> 'ccomp</u>", f"root <{'9' * 5000} obj", "(" * 500])
def test_a_pattern_that_nltk_fails_on_in_its_own_way(pattern):
    with pytest.raises(childsim.InputError, match="the pattern for a"):
        count(FIXTURES / "talk.cha", patterns={"a": pattern})


def test_empty_braces_in_a_path_pattern_are_plain_text(chat, talk):
    found = childsim.read_transcripts(chat(*talk, name="{}/Bo.cha"), path_pattern="{}/{child}.cha")
    assert set(found.utterances.child) == {"Bo"}


def test_a_word_without_a_relation_leaves_its_sentence_without_a_tree(tmp_path):
    (path := tmp_path / "t.conllu").write_text(TREES["tree.conllu"].replace("nsubj", ""))
    assert childsim.read_transcripts(path).words["head"].isna().all()


def test_the_limit_on_parquet_counts_every_copy_of_a_repeated_value(monkeypatch):
    rows = {"transcript_id": 1, "utterance_order": range(1, 401), "speaker_role": "Mother"}
    data = pd.DataFrame(rows | {"gloss": "a" * 2500}).to_parquet()
    monkeypatch.setattr(childes_db, "MAX_TABLE_MB", 1.1)
    assert len(read_transcripts("t.parquet", data)[0].utterances) == 400
    monkeypatch.setattr(childes_db, "MAX_TABLE_MB", 0.9)
    with pytest.raises(childsim.InputError, match="past the limit"):
        read_transcripts("t.parquet", data)


@pytest.mark.parametrize(("words", "tag"), [(200, "NOUN"), (201, "")])
def test_the_longest_gloss_that_keeps_its_tags(words, tag):
    header = "transcript_id,utterance_order,gloss,stem,part_of_speech,speaker_role\n"
    row = f"1,1,{'cup ' * words},{'cup ' * words},{'n ' * words},Mother"
    (transcript,) = read_transcripts("t.csv", (header + row).encode())
    assert [token.tag for token in transcript.utterances[0].tokens] == [tag] * words
    assert len(transcript.problems) == (not tag)
