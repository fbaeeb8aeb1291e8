import json
from pathlib import Path

import pytest

from childsim.corpus.counts.counting import count_corpus
from childsim.corpus.readers import read_transcripts
from childsim.errors import InputError
from childsim.files import decode

FIXTURES = Path(__file__).parent / "fixtures"
TABLE = "transcript_id,utterance_order,gloss,stem,part_of_speech,speaker_role,target_child_age\n"


def read(path):
    (transcript,) = read_transcripts(str(path), path.read_bytes())
    return transcript


def tagged(utterance):
    return " ".join(f"{word.text}/{word.tag}" for word in utterance.tokens)


@pytest.mark.parametrize(
    ("suffix", "lines"), [("cha", [6, 8]), ("xml", [7, 13]), ("conllu", [13, 1]), ("csv", [3, 2])]
)
def test_every_format_gives_the_same_utterances(suffix, lines):
    transcript = read(FIXTURES / f"talk.{suffix}")
    first, second = transcript.utterances
    assert (transcript.child.name, transcript.age_months, transcript.problems) == ("Kim", 16, [])
    assert tagged(first) == "two/NUM red/ADJ balls/NOUN"
    assert tagged(second) == "this/DET one/PRON 's/AUX wet/ADJ"
    assert first.tokens[2].plural is True
    assert [first.line, second.line] == lines
    assert (first.link, second.link, second.role) == ("starts", "continues", "Mother")


@pytest.mark.parametrize(
    ("main", "tags", "expected"),
    [
        ("don't .", "%mor:\tmod|do~neg|not .", "do/AUX n't/PART"),
        ("don't .", "%umor:\taux|do-Fin~part|not .", "do/AUX n't/PART"),
        ("broken cup .", "%trn:\tpart|break&PASTP n|cup .", "broken/VERB cup/NOUN"),
        ("Mommy's .", "%mor:\tadj|Mommy&dn-POSS .", "mommy/PROPN 's/PART"),
        ("oh, ice+cream.", "%mor:\tco|oh n|+n|ice+n|cream .", "oh/INTJ ,/PUNCT ice+cream/NOUN"),
        ("no , xxx it .", "%mor:\tco|no unk|xxx pro|it .", "no/INTJ ,/PUNCT it/PRON"),
        ("0is it &-um up ?", "%mor:\t0v|be pro|it adv|up ?", "it/PRON up/ADV"),
        ("xxx it . \x151_2\x15", "%com:\tx\n%mor:\tpro|it\n\t.", "it/PRON"),
        ("<a one> [//] un [: one] .", "", "one/"),
    ],
)
def test_chat_words_meet_their_tags(chat, main, tags, expected):
    transcript = read(chat(f"*MOT:\t{main}", tags))
    assert (tagged(transcript.utterances[0]), transcript.problems) == (expected, [])


def test_a_bad_utterance_loses_only_its_tags(chat, talk):
    transcript = read(chat("*MOT:\tthe\n\tbig one .", "%mor:\tdet|the pro|one .", *talk))
    assert tagged(transcript.utterances[0]) == "the/ big/ one/"
    assert tagged(transcript.utterances[1]) == "a/DET red/ADJ ball/NOUN"
    assert [problem.line for problem in transcript.problems] == [6]
    assert [each.line for each in transcript.utterances[:4]] == [6, 9, 11, 14]
    assert [each.link for each in transcript.utterances[2:4]] == ["continues", "starts"]


@pytest.mark.parametrize("fields", range(4, 11))
def test_an_id_that_lacks_fields(fields):
    person = "|".join(["eng", "toy", "CHI", "1;6", "", "", "", "Target_Child", "", ""][:fields])
    text = f"@Begin\n@Participants:\tCHI Target_Child\n@ID:\t{person}\n*CHI:\thi .\n@End"
    (transcript,) = read_transcripts("t.cha", text.encode())
    assert (transcript.age_months, transcript.utterances[0].role) == (18, "Target_Child")


def test_odd_participants():
    text = (
        "@Begin\n@Participants:\tKID Mary Ann Target_Child,\n\tAAA\n@ID:\n"
        "@ID:\teng|toy|KID|1;6|\n@ID:\teng|toy|BBB|||||Toy|\n*BBB:\thi .\n@End"
    )
    (transcript,) = read_transcripts("t.cha", text.encode())
    assert (transcript.child.name, transcript.age_months) == ("Mary Ann", 18)
    assert transcript.utterances[0].role == "Toy"


def test_a_file_cut_short_is_reported(example):
    (transcript,) = read_transcripts("cut.cha", example.read_bytes()[:2000])
    assert "cut short" in transcript.problems[-1].message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["£5", "say “one”", "Zoë’s café"])
def test_encodings(text, encoding):
    assert decode(text.encode(encoding), "file") == text


def test_a_table_keeps_words_without_stems_and_marks_gaps():
    rows = "1,1,I wanted xxx that one,I want that,pro v det,Mother,NA\n1,3,hi,hi,co,Mother,NA\n"
    (transcript,) = read_transcripts("t.csv", (TABLE + rows).encode())
    assert tagged(transcript.utterances[0]) == "i/PRON wanted/VERB that/DET one/"
    assert (transcript.utterances[1].link, transcript.age_months) == ("gap", None)


@pytest.mark.parametrize(("age", "unit"), [('"18,0"', "months"), ("547.86", "days")])
def test_a_table_says_which_unit_it_took_ages_in(age, unit):
    (transcript,) = read_transcripts("t.csv", f"{TABLE}1,1,hi,hi,co,Mother,{age}\n".encode())
    assert transcript.age_months == 18
    assert unit in transcript.notes[0]


@pytest.mark.parametrize("age", ["1,095.73", "1.095,73", "1 095,73", "1095.73"])
def test_a_table_with_thousands_separators(age):
    rows = f'1,1,hi,hi,co,Mother,NA\n1,2,hi,hi,co,Mother,"{age}"\nTotal,,,,,,\n'
    (transcript,) = read_transcripts("t.csv", (TABLE + rows).encode())
    assert [each.age for each in transcript.utterances] == [36, 36]
    assert [problem.line for problem in transcript.problems] == [4]


def test_an_ambiguous_age_is_reported_and_not_guessed():
    (transcript,) = read_transcripts("t.csv", f"{TABLE}1,1,hi,hi,co,Mother,1.095\n".encode())
    assert transcript.age_months is None
    assert "thousands or a decimal" in transcript.problems[0].message


def test_conllu_sentences_count_once_within_a_named_corpus(tmp_path):
    text = (FIXTURES / "talk.conllu").read_text()
    named = text.replace("# child_name", "# corpus_name = Toy\n# child_name")
    for content, utterances in [(text, 4), (named, 2)]:
        (tmp_path / "a.conllu").write_text(content * 2)
        (tmp_path / "b.conllu").write_text(content)
        assert count_corpus(tmp_path).utterances == utterances


def test_conllu_marks_missing_sentences_and_survives_a_bad_line():
    text = (
        (FIXTURES / "talk.conllu").read_text().replace("= 12", "= 20").replace("2\tred", "?\tred")
    )
    (transcript,) = read_transcripts("t.conllu", text.encode())
    assert [each.link for each in transcript.utterances] == ["gap", "gap"]
    assert [problem.line for problem in transcript.problems] == [13]
    assert tagged(transcript.utterances[1]).startswith("this/DET")


def test_xml_entities_are_refused():
    with pytest.raises(InputError, match="entities"):
        read_transcripts("t.xml", b'<!DOCTYPE CHAT [<!ENTITY a "aa">]><CHAT>&a;</CHAT>')


def test_transcript_faults(shared):
    folder = shared / "transcript-faults"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        if "refused" in expected:
            with pytest.raises(InputError, match="web page.*sign-in"):
                count_corpus(folder / name)
            continue
        count = count_corpus(folder / name, tagger="off")
        found = (name, count.utterances, count.one_tokens)
        assert found == (name, expected["adult_utterances"], expected["adult_one_tokens"])
        if "target_child_age_months" in expected:
            age = count.as_json()["transcripts"][0]["age_months"]
            assert (name, age) == (name, expected["target_child_age_months"])


def test_talkbank_chat_and_xml_agree(shared):
    def content(transcript):
        said = [
            (u.speaker, u.role, u.tokens, u.age, u.link, u.language, list(map(layers, u.words)))
            for u in transcript.utterances
        ]
        return said, transcript.child[1:], transcript.context_only, transcript.maybe_children

    def layers(word):
        head = word.get("head")
        names = ("text", "tag", "lemma", "features", "relation")
        return *map(word.get, names), head and head.position

    paths = sorted((shared / "talkbank-testchat" / "good").glob("*.cha"))
    assert len(paths) > 300
    for path in paths:
        twin = path.parent.with_name("good-xml") / f"{path.stem}.xml"
        assert content(read(path)) == content(read(twin)), path.name


@pytest.mark.parametrize(
    "folder", ["talkbank-testchat/good", "talkbank-testchat/good-xml", "chatter-reference"]
)
def test_every_valid_talkbank_file_is_read(shared, folder):
    files = [path for path in (shared / folder).rglob("*") if path.suffix in (".cha", ".xml")]
    count = count_corpus(shared / folder, tagger="off")
    assert len(count.transcripts) == len(files) > 100
    assert all(message.startswith("not English") for message in count.problems["message"])


def test_every_invalid_talkbank_file_is_read_or_reported(shared):
    folder = shared / "talkbank-testchat" / "bad"
    count = count_corpus(folder, tagger="off")
    assert {*count.transcripts["file"], *count.problems["file"]} == set(
        map(str, folder.glob("*.cha"))
    )


def test_ud_childes_says_how_little_context_it_holds(shared):
    count = count_corpus(shared / "ud-childes")
    assert count.tally.heard.total() == 29_353 - 378
    assert any("little context: 99%" in note for note in count.notes)
    assert any("no estimate" in note for note in count.notes)


def test_in_a_sample_with_gaps_another_session_is_a_gap_too(tmp_path):
    sentence = (
        "# sent_id = {}\n# speaker_role = Mother\n# speaker_age = {}\n1\tIt\tit\tPRON\t_\t_\n\n"
    )
    for last, uncoded in (3, 0), (9, 2):
        rows = [(1, 20), (2, 30), (last, 30)]
        (path := tmp_path / "sample.conllu").write_text("".join(sentence.format(*r) for r in rows))
        assert count_corpus(path).as_json()["uncoded"] == uncoded
