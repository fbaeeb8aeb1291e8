"""Invented files that were once misread, with the right values (model-labelled)."""

import json
import re
from pathlib import Path

import pytest

import childsim
from childsim.corpus.readers import read_transcripts
from childsim.corpus.readers.main_tier import finally_said, spelling

FOLDER = Path(__file__).parent / "fixtures" / "reader-faults"
CASES = json.loads((FOLDER / "expected.json").read_text())


def count(name, ages=None):
    return childsim.count_corpus(FOLDER / name, ages=ages, tagger="off").as_json()


@pytest.mark.parametrize("name", sorted(set(CASES) - {"unnamed"}))
def test_reader_fault(name):
    expected = CASES[name]
    if expected.get("refused"):
        with pytest.raises(childsim.InputError, match="--speakers can name PAR0"):
            count(name)
        return
    found = count(name, *expected.get("options", [])[1:])
    for key in expected.keys() & {"utterances", "uncoded"}:
        assert found[key] == expected[key], key
    counts = expected.get("counts", {})
    if "same_counts_as" in expected:
        counts = count(expected["same_counts_as"])["counts"]
    assert {kind: found["counts"][kind] for kind in counts} == counts
    for kind, truth in expected.get("interval_holds", {}).items():
        assert found["estimates"][kind]["low"] <= truth <= found["estimates"][kind]["high"]
    if "children" in expected:
        rows = childsim.count_corpus(FOLDER / name).by("child")
        assert len(rows[["corpus", "child"]].drop_duplicates()) == expected["children"]


def test_folders_are_no_children_until_the_user_says_so():
    def utterances(**options):
        frame = childsim.read_transcripts(FOLDER / "unnamed", **options).utterances
        return frame.groupby(["corpus", "child"]).size().to_dict()

    assert utterances() == {("Toy", "Unknown"): 8}
    assert utterances(path_pattern="{child}.cha") == {("Toy", "ada"): 5, ("Toy", "bo"): 3}


def said(name, text):
    transcripts = read_transcripts(name, text.encode())
    return [
        (each.link, " ".join(token.text for token in each.tokens))
        for transcript in transcripts
        for each in transcript.utterances
    ]


def in_each_format(lines):
    """Speech by the mother, whose words are in CHAT's spelling."""
    kinds = {"0": "<e><action/></e>", "&=laughs": "<e><happening>laughs</happening></e>"}
    header = '<Participants><participant id="MOT" role="Mother"/></Participants>'
    elements = [kinds.get(line, f"<w>{line}</w>") for line in lines]
    yield "t.cha", "".join(f"*MOT:\t{line} .\n" for line in lines)
    yield (
        "t.xml",
        f"<CHAT>{header}" + "".join(f'<u who="MOT">{w}</u>' for w in elements) + "</CHAT>",
    )
    yield "t.conllu", "".join(f"1\t{line}\t_\tX\t_\t_\n2\t.\t_\tPUNCT\t_\t_\n\n" for line in lines)
    rows = (f"1,{n},{'' if line in kinds else line},Mother\n" for n, line in enumerate(lines, 1))
    yield "t.csv", "transcript_id,utterance_order,gloss,speaker_role\n" + "".join(rows)


@pytest.mark.parametrize(
    ("name", "text"), list(in_each_format(["0", "hi", "&=laughs", "yes", "www", "0", "no"]))
)
def test_lines_without_speech_vanish_in_every_format(name, text):
    assert said(name, text) == [("starts", "hi"), ("continues", "yes"), ("gap", "no")]


@pytest.mark.parametrize(("name", "text"), list(in_each_format(["hi", "a" * 10_001, "no"])))
def test_every_format_limits_an_utterance(name, text):
    assert said(name, text) == [("starts", "hi"), ("gap", "no")]


@pytest.mark.parametrize(
    ("main", "expected"),
    [
        ("xxx .", [""]),
        ("&-um .", [""]),
        ("0 [=! cries] (1.5) &=sighs +...", []),
        ("www.", []),
        ('it@q he@s:spa one@si it@x it ["] it@s:eng .', ["it@q he@s one@si it@x it@q it"]),
        ("<a <b> [/] b> [//] c (.) [/] d [: e f] [* s] g [:: h] i [e] .", ["e f g"]),
    ],
)
def test_what_a_line_of_chat_says(main, expected):
    assert [words for _, words in said("t.cha", f"*MOT:\t{main}")] == expected


def test_retracings_resolve_as_pylangacq_resolves_them(shared):
    import pylangacq

    paths = sorted((shared / "talkbank-testchat" / "good").glob("*.cha"))
    mains = [u.text for p in paths for u in read_transcripts("t.cha", p.read_bytes())[0].utterances]
    mains = [main for main in mains if re.search(r"\[[/:]", main) and main.isascii()]
    text = "".join(f"*X:\t{main}\n" for main in mains)
    theirs = pylangacq.CHAT.from_strs([text], strict=False).utterances()
    assert len(mains) > 20
    for main, utterance in zip(mains, theirs, strict=True):
        expected = [spelling(token.word) for token in utterance.tokens]
        assert list(filter(None, map(spelling, finally_said(main)))) == list(filter(None, expected))


@pytest.mark.parametrize("newline", ["\n\n", "\r\r\n", "\r", "\r\n \t\r\n", "\r\n"])
@pytest.mark.parametrize("joint", ["", "\n", "\ufeff", "\n\ufeff@UTF8\n"])
@pytest.mark.parametrize("name", ["talk.cha", "talk.conllu"])
def test_blank_lines_and_joining_lose_nothing(name, joint, newline):
    def content(text):
        transcripts = read_transcripts(name, text.encode())
        assert not any(each.problems for each in transcripts)
        return [(t.child, u.role, u.age, u.tokens) for t in transcripts for u in t.utterances]

    first = (FOLDER.parent / name).read_text().replace("@UTF8\n", "").rstrip()
    second = (
        first.replace("Kim", "Lee").replace("Mother", "Aunt").replace("sent_id = ", "sent_id = 9")
    )
    joint = joint if name == "talk.cha" else "\n" + joint.replace("@UTF8", "")
    joined = (first + joint + second).replace("\n", newline)
    assert content(joined) == content(first) + content(second)


@pytest.mark.parametrize(
    ("age", "months"),
    [("1;6", 18), ("1; 6. 15", 18.5), ("1;06.31", 18.99), ("2;", 24), ("2", 24), ("1.5", None)],
)
def test_an_age_is_read_or_reported(chat, age, months):
    (transcript,) = read_transcripts("t.cha", chat("*MOT:\thi .", age=age).read_bytes())
    assert (transcript.age_months, len(transcript.problems)) == (months, months is None)


@pytest.mark.parametrize(
    ("role", "age", "counts"),
    [
        ("Visitor", "15;", False),
        ("Visitor", "30;", True),
        ("Mother", "17;", True),
        ("Mother", "1;04.00", True),  # the child's age, repeated
        ("Mother", "4;", False),
        ("Participant", "", True),
    ],
)
def test_a_speakers_own_age_decides(chat, role, age, counts):
    path = chat(f"@ID:\teng|test|AAA|{age}||||{role}|||", "*AAA:\thi .")
    assert list(childsim.read_transcripts(path).utterances["caregiver"]) == [counts]


def table_of_ages(ages, column="target_child_age"):
    rows = [f"{n},1,hi,Mother,{age}\n" for n, age in enumerate(ages)]
    return f"transcript_id,utterance_order,gloss,speaker_role,{column}\n{''.join(rows)}".encode()


@pytest.mark.parametrize("divisor", [1, 365.2425 / 12], ids=["childes-db", "childesr"])
def test_an_exported_age_is_right_from_infancy_to_adulthood(divisor):
    for months in [*range(2, 16), *range(17, 216, 7), 240, 300]:
        for days in 0, 1, 14, 30:
            age = f"{(months * 365.25 / 12 + days) / divisor:.6f}"
            (transcript,) = read_transcripts("t.csv", table_of_ages([age]))
            assert transcript.age_months == pytest.approx(months + days / 30.44, abs=0.02), age


@pytest.mark.parametrize(
    ("ages", "first"),
    [
        ([16.1, 228.5, 240], 16.1),
        ([24, 60], 24),
        ([20, 400, 500], 0.66),
        ([487], 16),
        ([700], 22.99),
        ([18.997], 18.99),
        ([91, 182, 216], None),
        ([91.3, 152.2, 243.5], None),
        ([16, 228, 240, 250], None),
        ([18.00037, 547.875], None),  # two exports, joined
        ([1.5, 2.25, 3], None),
        ([1.478439, 2.001369], None),
        ([4, 9, 14], None),
        ([14, 18], 14),
        ([9, 24], 9),
    ],
)
def test_rounded_ages_are_in_the_only_likely_unit_or_left_out(ages, first):
    transcript = read_transcripts("t.csv", table_of_ages(ages))[0]
    assert transcript.age_months == transcript.utterances[0].age == first
    assert (" or months" in str(transcript.problems)) == (first is None)


@pytest.mark.parametrize(
    ("age", "unit", "months"),
    [(120, "days", 3.94), (120, "months", 120), (2.5, "years", 30), (2.5, "months", 2.5)],
)
def test_unclear_ages_are_settled_as_the_message_says(tmp_path, age, unit, months):
    (path := tmp_path / "t.csv").write_bytes(table_of_ages([age]))
    with pytest.raises(childsim.InputError, match=f" or months.* target_child_age_{unit}"):
        childsim.count_corpus(path, ages="3-120", tagger="off")
    path.write_bytes(table_of_ages([age], f"target_child_age_{unit}"))
    assert list(childsim.read_transcripts(path).utterances.age) == [months]


@pytest.mark.parametrize(
    ("gloss", "stem", "tags", "expected"),
    [
        ("it it's a one a cup", "it a cup", "pro det n", "it/PRON 's/AUX a/DET cup/NOUN"),
        ("he she went", "she go", "pro v", "she/PRON went/VERB"),
        (
            "give it give him those",
            "give he that",
            "verb pron pron",
            "give/VERB him/PRON those/PRON",
        ),
        (
            "get em dat un",
            "get they that one",
            "verb pron det noun",
            "get/VERB them/PRON that/DET one/NOUN",
        ),
        ("lemme see", "let I see", "verb pron verb", "let/VERB me/PRON see/VERB"),
        ("big ice+cream here", "big here", "adj adv", "big/ADJ ice+cream/NOUN here/ADV"),
        ("say it Tavi", "say it Tavi", "v meta noun", "say/VERB it@q/X tavi/PROPN"),
        ("look he comido", "look xxx xxx", "verb L2 L2", "look/VERB he@s/X comido@s/X"),
        ("the doggie doggies", "the dog", "det n", "the/DET doggies/NOUN"),
    ],
)
def test_a_gloss_meets_its_stems(gloss, stem, tags, expected):
    header = "transcript_id,utterance_order,gloss,stem,part_of_speech,speaker_role\n"
    (transcript,) = read_transcripts("t.csv", f"{header}1,1,{gloss},{stem},{tags},Mother".encode())
    (utterance,) = transcript.utterances
    assert " ".join(f"{word.text}/{word.tag}" for word in utterance.words) == expected


@pytest.mark.parametrize(
    ("line", "pronouns"),
    [
        ("say “it” .", 0),
        ("say “ it ” , take it .", 1),
        ("she said “take it” .", 2),
        ("<it goes round> [=! sings] , take it .", 1),
        ("<it goes round> [=! singing softly] .", 0),
        ("<it goes round> [=! whispers] .", 1),
    ],
)
def test_words_that_are_marked_from_outside_as_cited_or_sung(chat, line, pronouns):
    assert childsim.count_corpus(chat(f"*MOT:\t{line}"), tagger="off").pronouns == pronouns


@pytest.mark.parametrize(
    ("roles", "counted"),
    [("Older_Brother Other_Child Stepsister Son Peer Twin_2", 0), ("Person Childminder Aunt", 1)],
)
def test_children_are_known_by_any_role_that_says_so(chat, roles, counted):
    for role in roles.split():
        path = chat("*MOT:\thello .", "*SIS:\thello .")
        path.write_text(path.read_text().replace("Sister", role))
        assert childsim.count_corpus(path, tagger="off").utterances == 1 + counted, role


@pytest.mark.parametrize("begins", [0, 1])
def test_joined_files_need_no_begin(chat, talk, begins):
    first = chat(*talk).read_text().replace("@Begin\n", "@Begin\n" * begins)
    path = chat("*MOT:\thola .", child="Ana", age="2;00.00", language="spa")
    path.write_text(first + path.read_text().replace("@Begin\n", ""))
    said = childsim.read_transcripts(path).utterances.iloc[[0, -1]]
    assert said[["child", "age", "language"]].values.tolist() == [
        ["Kim", 16, "eng"],
        ["Ana", 24, "spa"],
    ]
    lines = path.read_text().splitlines()
    assert [lines[line - 1].partition("\t")[2] for line in said.line] == list(said.text)


def test_childes_dbs_type_gives_the_final_punctuation(tmp_path):
    kinds = ["question", "declarative", "imperative_emphatic", "trail off"]
    rows = [f"1,{order},go,Mother,{kind}" for order, kind in enumerate(kinds, start=1)]
    header = "transcript_id,utterance_order,gloss,speaker_role,type"
    (path := tmp_path / "db.csv").write_text("\n".join([header, *rows]))
    assert list(childsim.read_transcripts(path).utterances.text) == ["go ?", "go .", "go !", "go"]


def test_each_unreadable_age_is_reported_on_its_own_line():
    ages = "".join(f"@Age of A{n}:\tsoon\n@Comment:\tnone\n" for n in range(3))
    text = f"@Begin\n@Participants:\tMOT Mother\n{ages}*MOT:\thi .\n@End\n"
    (transcript,) = read_transcripts("t.cha", text.encode())
    assert [problem.line for problem in transcript.problems] == [3, 5, 7]
