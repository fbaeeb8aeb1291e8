import pandas as pd
import pytest

import childsim


@pytest.fixture
def corpus(chat, tmp_path):
    for name in "Weist/ben01", "Weist/ben02", "Weist/emma01":
        chat("*MOT:\thello .", "*CHI:\thi .", name=f"{name}.cha", child="")
    chat("*MOT:\thello .", name="Weist/x.cha", child="Kim")
    return tmp_path / "Weist"


def described(corpus, *columns, **options):
    frame = childsim.read_transcripts(corpus, speakers=["MOT"], **options).utterances
    return [" ".join(row) for row in frame[list(columns)].to_numpy()]


def test_a_pattern_names_children_and_reports_files_that_do_not_fit(corpus):
    pattern = "{site}/{child}[0-9]*.cha"
    found = described(corpus, "site", "child", path_pattern=pattern)
    assert found == ["Weist ben", "Weist ben", "Weist emma", "Unknown Kim"]
    (file,) = childsim.read_transcripts(corpus, path_pattern=pattern).problems["file"]
    assert file.endswith("x.cha")


@pytest.mark.parametrize(
    "text",
    [
        "child,sex,ses,twin\nben,male,WC,yes\nemma,female,MC,\nkim,,,no\n",
        "\ufeffOur children;;;\n\nName;Gender;Social class;Twin\n"
        "BEN;M;WC;yes\n;;;\nEmma;F;MC;NA\nKim;;;no",
        "file\tsex\tclass\ttwin\nben01\tm\tWC\tyes\nWeist\\ben02.cha\tm\tWC\tyes\n"
        "emma01.cha\tf\tMC\t\nWeist\t\t\tno",
    ],
)
def test_a_table_as_people_save_it_adds_columns(corpus, tmp_path, text):
    (table := tmp_path / "children.csv").write_text(text, encoding="utf-8")
    options = {"child_table": table, "path_pattern": "{child}[0-9]*"}
    assert described(corpus, "sex", "social_class", "twin", **options) == [
        "male WC yes",
        "male WC yes",
        "female MC Unknown",
        "Unknown Unknown no",
    ]
    assert described(corpus, "child", children=["sex=female"], **options) == ["emma"]
    assert described(corpus, "child", children="test/KIM, emma", **options) == ["emma", "Kim"]


def test_a_workbook_that_dropped_leading_zeros(chat, tmp_path):
    path = chat("*MOT:\thello .", name="01a.cha", child="")
    pd.DataFrame({"child": [1], "age": ["young"]}).to_excel(tmp_path / "t.xlsx")
    options = {"child_table": tmp_path / "t.xlsx", "path_pattern": "{child}?.cha"}
    assert described(path, "child", "child_age", **options) == ["01 young"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"children": ["Kim", "Kym"]}, "unknown child 'Kym'"),
        ({"children": ["sexx=male"]}, "did you mean 'sex'"),
        ({"path_pattern": "*.cha"}, "in braces"),
        ({"child_table": "a,b\n1,2"}, "needs a column named child"),
        ({"child_table": "child,sex\nKim,male\nkim,female"}, "line 3: an earlier row"),
    ],
)
def test_mistakes_are_named(corpus, tmp_path, options, message):
    if "child_table" in options:
        (table := tmp_path / "t.csv").write_text(options["child_table"])
        options = {"child_table": table}
    with pytest.raises(childsim.InputError, match=message):
        childsim.read_transcripts(corpus, **options)


def test_the_frames_join_on_the_utterance(chat):
    path = chat(
        "*MOT:\tdogs bark .", "%mor:\tn|dog-PL v|bark .", "%gra:\t1|2|SUBJ 2|0|ROOT", "*CHI:\toh ."
    )
    utterances, words = childsim.read_transcripts(path)
    joined = words.merge(utterances, on="utterance", suffixes=("", "_of_utterance"))
    assert joined[["speaker", "caregiver", "text"]].to_numpy().tolist() == [
        ["MOT", True, "dogs"],
        ["MOT", True, "bark"],
        ["CHI", False, "oh"],
    ]
    assert words.iloc[0, 3:].tolist() == ["dog", "NOUN", "Number=Plur", "nsubj", 2]
    assert words.iloc[2, 3:].isna().all()
