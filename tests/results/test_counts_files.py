"""Counts files and scenarios, as people save and type them."""

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import childsim
from childsim.corpus.sources import counts_file
from childsim.phenomena.anaphoric_one.types import type_named
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import make_scenario

CLEAN = "type,count\ndir_ref_syn_amb,36.5\ndir_syn_amb,2743\nutterances,54800\n"


def read_counts(path):
    (found,) = counts_file.read_counts(path, type_named)
    return found


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        ("Zählung für Ève\r\n\r\n" + CLEAN.replace("\n", "\r\n")).encode("cp1252"),
        CLEAN.replace("\n", "\r").encode(),
        b"Type;COUNT\nType I;36,5\n;\nType II ambiguous;2.743\nUtterances;54.800\n",
        b'type,count\n DirRefSynAmb , 36.5\ndir_syn_amb,"2,743"\nutterances,54 800\n',
        b",count,type,note\n0,36.5,type 1,x\n1,2743,type 2\n2,5.48e4,utterances\n3,9,uninformative",
        b"sep=;\ntype;count\ntype i;36,5\ntype ii;2743\nTotal;2779,5\nutterances;54800\n",
    ],
)
def test_saved_otherwise_reads_like_a_clean_file(tmp_path, data):
    (path := tmp_path / "été 1.csv").write_bytes(data)
    found = read_counts(path)
    assert (found.counts, found.utterances) == (
        {"dir_ref_syn_amb": 36.5, "dir_syn_amb": 2743},
        54800,
    )


def test_a_data_frame(tmp_path):
    (path := tmp_path / "counts.csv").write_text(CLEAN)
    from_file, from_frame = (childsim.run(corpus=c, infants=2) for c in (path, pd.read_csv(path)))
    assert from_file.summary["mean"].equals(from_frame.summary["mean"])


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in ["My counts"], [], ["Type", "Count"], ["Type I", 36.125], ["Type II", 2743]:
        book.active.append(row)
    book.save(path := tmp_path / "counts.xlsx")
    assert read_counts(path).counts == {"dir_ref_syn_amb": 36.125, "dir_syn_amb": 2743}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("dir_unamb,-1", "line 2: the count of dir_unamb must be from 0"),
        ("dir_unamb,", "line 2: the count of dir_unamb is missing"),
        ("dir_unamb,many", "line 2: .* must be a number, not 'many'"),
        ("dir_unamb,nan", "line 2: .* must be from 0"),
        ("dir_unamb,2,743", "line 2: more cells than the header"),
        ("dir_unam,2", "line 2: unknown event type 'dir_unam'; did you mean 'dir_unamb'"),
        ("dir_unamb,2\nunambiguous,3", "line 3: dir_unamb is given twice"),
        ("dir_unamb,2\ntotal,900", "line 3: unknown event type 'total'"),
        ("dir_unamb,0", "no informative events"),
        ("dir_unamb,2\nutterances,0", "utterances must be at least 1"),
        ("dir_unamb,1e11", "the limit is 10,000,000"),
    ],
)
def test_a_bad_count_names_its_line_and_cause(tmp_path, rows, message):
    (path := tmp_path / "counts.csv").write_text(f"type,count\n{rows}\n")
    with pytest.raises(childsim.InputError, match=message):
        childsim.run(corpus=path, infants=1)


@pytest.mark.parametrize("number", ["2.743", "2,743"])
def test_thousands_or_a_decimal_is_never_guessed(tmp_path, number):
    (path := tmp_path / "counts.csv").write_text(f"type;count\ndir_unamb;{number}\n")
    with pytest.raises(childsim.InputError, match=f"line 2: .* write 2743 or {number}0"):
        read_counts(path)


SCENARIO = """\
corpus = "my counts.csv"
learners = ["dir-eo", { name = "picky", filter = ["dir_ref_syn_amb"], rule = "pearl-mis" }]
infants = 20
sampling = "draw"
generations = { count = 2, network = "community" }
families = [{ share = 0.5, talk = 2 }, { share = 0.5, caregivers = [{}, { corpus = "lwf-2003" }] }]
[settings]
s = "uniform(2, 5)"
miss_rate = 0.1
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("études à part")
    (folder / "my counts.csv").write_text(CLEAN)
    return folder


def test_a_scenario_typed_otherwise_gives_the_same_results(folder):
    (folder / "clean.toml").write_text(SCENARIO)
    typed = (
        SCENARIO.replace("infants", "Infants")
        .replace('"draw"', '" Draw"')
        .replace("learners", "learner")
    )
    typed = typed.replace("miss_rate = 0.1", 'Miss-Rate = "0.1"').replace("\n", "\r\n")
    (folder / "typed.toml").write_text("# é\n" + typed, encoding="utf-16", newline="")
    clean, other = (childsim.run(folder / name) for name in ("clean.toml", "typed.toml"))
    assert clean.summary.equals(other.summary)


def test_options_override_a_scenario_and_settings_are_merged(folder):
    (folder / "clean.toml").write_text(SCENARIO)
    scenario = make_scenario(folder / "clean.toml", infants=3, settings={"s": 4})
    assert (scenario.infants, scenario.settings) == (3, {"s": 4, "miss_rate": 0.1})


PIECES = [
    "",
    '"',
    "[",
    "]",
    "{",
    "}",
    "=",
    ",",
    "\n",
    "-1",
    "0",
    "1e400",
    "nan",
    "true",
    "[]",
    "{}",
    "\0",
    "é",
]
edits = st.lists(
    st.tuples(st.integers(0, 999), st.integers(0, 8), st.sampled_from(PIECES)),
    min_size=1,
    max_size=3,
)


@pytest.mark.parametrize(("text", "name"), [(CLEAN, "mutant.csv"), (SCENARIO, "mutant.toml")])
@settings(max_examples=300)
@given(edits=edits)
def test_a_mutated_file_gives_a_plan_or_one_line(folder, text, name, edits):
    for place, length, piece in edits:
        place %= len(text) + 1
        text = text[:place] + piece + text[place + length :]
    (path := folder / name).write_text(text)
    try:
        scenario = make_scenario(path) if name.endswith("toml") else make_scenario(corpus=path)
        assert Planner(scenario).plans()
    except childsim.InputError as error:
        assert "\n" not in str(error)
