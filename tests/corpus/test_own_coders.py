"""Users' coders, as functions and as patterns."""

import json
import threading
from collections import Counter
from pathlib import Path

import conllu
import pytest
from typer.testing import CliRunner

import childsim
from childsim.cli.corpus import app
from childsim.corpus.coding import workers
from childsim.corpus.english import tagger
from childsim.errors import InputError

CHILDREN = Path(__file__).parents[2] / "corpora" / "three-children"
PATTERNS = {"overt": "root < VERB < nsubj", "dropped": "root < VERB"}
OVERT = "*MOT:\tyou run .\n%mor:\tpron|you verb|run .\n%gra:\t1|2|NSUBJ 2|0|ROOT 3|2|PUNCT"
NO_TREE = "*MOT:\tyou run .\n%mor:\tpron|you verb|run ."
NO_VERB = "*MOT:\tyes .\n%mor:\tintj|yes ."


@childsim.coder(types=["overt", "dropped"])
def subjects(utterance):
    for word in utterance.words:
        if word.tag == "VERB" and word.relation == "root":
            overt = any(w.relation == "nsubj" for w in word.dependents)
            yield word, "overt" if overt else "dropped"


def coded(*paths, **options):
    return dict(childsim.count_corpus(paths, tagger="off", **options).counts["coded"])


def test_a_function_and_patterns_give_the_direct_count():
    tiers = [x for f in CHILDREN.iterdir() for x in f.read_text().split("\n*") if "verb|" in x]
    direct = Counter("overt" if "NSUBJ" in tier else "dropped" for tier in tiers)
    assert coded(CHILDREN, coder=subjects) == coded(CHILDREN, patterns=PATTERNS) == direct


def test_a_coder_matches_a_direct_count_of_gold_trees(shared):
    path = next((shared / "ud-childes").glob("Adam*.conllu"))
    direct = Counter()
    for sentence in {s.metadata["sent_id"]: s for s in conllu.parse(path.read_text())}.values():
        if sentence.metadata["speaker_role"] == "Mother":
            for verb in sentence.filter(upos="VERB", deprel="root"):
                overt = sentence.filter(head=verb["id"], deprel="nsubj")
                direct["overt" if overt else "dropped"] += 1
    assert coded(path, coder=subjects, speakers="Mother") == direct


def test_utterances_without_trees_are_uncoded_even_where_the_coder_did_not_ask(chat):
    path = chat(OVERT, OVERT, NO_TREE, NO_VERB)
    count = childsim.count_corpus(path, coder=subjects, tagger="off")
    assert (count.uncoded, count.counts.estimate["overt"]) == (2, 4)
    assert "Uncoded: 2 of 4 utterances, or 50% (2: it has no tree)." in count.notes
    count = childsim.count_corpus(chat(NO_TREE, *[NO_VERB] * 9), coder=subjects, tagger="off")
    assert count.counts.estimate.isna().all()


@pytest.mark.skipif(not tagger.installed(), reason="needs spaCy's model: scripts/get-tagger-model")
def test_spacy_parses_where_the_coder_needs_it(chat):
    count = childsim.count_corpus(chat("*MOT:\tyou want the ball .", NO_TREE), coder=subjects)
    assert (count.counts.coded["overt"], count.uncoded) == (2, 0)
    assert "Utterances that had no tree and were parsed by spaCy: 2." in count.notes


def test_chat_and_xml_give_the_same_counts(shared):
    folder = shared / "talkbank-testchat"
    pairs = [(folder / "good" / f"{x.stem}.cha", x) for x in (folder / "good-xml").glob("*.xml")]
    pairs = [pair for pair in pairs if pair[0].exists() and "%gra" in pair[0].read_text()]
    every = childsim.coder(lambda u: [(w, f"{w.tag} {w.relation}") for w in u.words])
    speakers = "CHI,MOT,FAT,PAR,INV"
    from_chat, from_xml = (
        coded(*x, coder=every, speakers=speakers) for x in zip(*pairs, strict=True)
    )
    assert from_chat == from_xml and sum(from_chat.values()) > 30


def test_runs_take_a_coder_or_patterns():
    likelihoods = {"full": {"overt": 1}, "null": {"overt": 0.5, "dropped": 0.5}}
    options = {"phenomenon": {"likelihoods": likelihoods}, "learner": "counting", "infants": 2}
    options["settings"] = {"exposure": 500}
    count = childsim.count_corpus(CHILDREN, coder=subjects)
    first, *others = (
        childsim.run(**options | given).summary[["mean", "ci_low", "ci_high"]]
        for given in (
            {"corpus": CHILDREN, "coder": subjects},
            {"corpus": CHILDREN, "patterns": PATTERNS},
            *({"corpus": each} for each in (count, count.counts, count.sheet)),
        )
    )
    assert all(first.equals(each) for each in others)
    with pytest.raises(InputError, match="the coder subjects doesn't fit anaphoric-one"):
        childsim.run(corpus=CHILDREN, coder=subjects)
    with pytest.raises(InputError, match="without --coder or patterns"):
        childsim.run(corpus=CHILDREN, **options)


def test_another_language_and_the_talk_before(chat):
    @childsim.coder
    def answers(utterance):
        if utterance.before and utterance.before[-1].speaker == "CHI":
            yield utterance.words[0], utterance.words[0].lemma

    lines = ["*CHI:\tagua .", "*MOT:\tquieres .\n%mor:\tverb|querer-Fin-Ind-Pres-S2 ."]
    assert coded(chat(*lines, lines[1], language="spa"), coder=answers) == {"querer": 1}


@pytest.mark.parametrize(
    ("events", "message"),
    [
        (lambda u: [(u.words[5], "a")], r"test_own_coders.py, line \d+: IndexError"),
        (lambda u: [(u.words[0], u.words[0].pos)], "a word has no 'pos'; it has text"),
        (lambda u: [(u.words[0], "aa")], "unknown type 'aa'; did you mean 'a'"),
        (lambda u: ["a"], "write `yield word, type`"),
        (lambda u: [("a", u.words[0])], "'a' is not one of this utterance's words"),
    ],
)
def test_a_failing_coder_names_its_line_and_the_utterance(chat, events, message):
    with pytest.raises(InputError, match=rf"talk.cha, line 6, 'you run \.': the coder .*{message}"):
        coded(chat(OVERT), coder=childsim.coder(types=["a"])(events))


@pytest.mark.parametrize("types", [[], ["a", "A"], ["uncoded"], ["Utterances"], [1], [" a"]])
def test_types_that_files_could_not_hold_are_refused(types):
    with pytest.raises(InputError):
        childsim.coder(types=types)(lambda utterance: None)


def test_a_sheet_of_a_users_coder_is_corrected_and_counted(chat, tmp_path, edit):
    path, sheet = chat(OVERT, OVERT, OVERT, NO_TREE), tmp_path / "sheet.csv"
    coded(path, coder=subjects, sheet=sheet)
    rows = edit(sheet, lambda rows: rows[0].update(corrected_type="Dropped"))
    assert [row["word"] for row in rows] == ["run", "run", "run", ""]
    for count in (
        childsim.count_corpus(sheet, events=True),
        childsim.count_corpus(path, coder=subjects, tagger="off", sheet=sheet, events=True),
    ):
        assert list(count.counts.estimate) == pytest.approx([8 / 3, 4 / 3])
        assert count.heard[0].types == ("dropped", "overt", "overt", "uncoded")
        assert count.distribution.reviewed == 1


def test_workers_give_the_same_counts(monkeypatch):
    monkeypatch.setattr(workers, "_BATCH_BYTES", 1)
    lock = threading.Lock()  # can't be sent to a worker

    @childsim.coder(types=subjects.types)
    def locked(utterance):
        with lock:
            return list(subjects(utterance))

    expected = coded(CHILDREN, coder=subjects, workers=1)
    assert coded(CHILDREN, patterns=PATTERNS, workers=2) == expected
    assert coded(CHILDREN, coder=locked, workers=2) == expected


def test_the_command_line_finds_a_coder_and_keeps_its_printing_out_of_json(chat, tmp_path):
    (code := tmp_path / "mine.py").write_text(
        "import childsim\n@childsim.coder(types=['first'])\n"
        "def first_words(u):\n    print(u.text)\n    yield u.words[0], 'first'\n"
    )

    def command(*more):
        words = ["count", str(chat(OVERT)), "--code", str(code), "--json", *more]
        return CliRunner().invoke(app, words, catch_exceptions=False).stdout

    assert json.loads(command("--coder", "first_words"))["counts"] == {"first": 1}
    with pytest.raises(InputError, match="did you mean 'first-words'"):
        command("--coder", "first-word")
    with pytest.raises(InputError, match="has no choice called window"):
        command("--coder", "first_words", "--window", "2")
    with pytest.raises(InputError, match="add --coder first-words"):
        command()


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ("root < VERB !< nsubj", ["push"]),
        ('obj < "lemma=shoe"', ["shoes"]),
        ('obj < "Number=Plur"', ["shoes"]),
        ('nmod < "relation=nmod:poss"', ["your"]),
        ("root < (nsubj < PRON)", ["like"]),
        ("root < (aux $.. nsubj)", ["like"]),
        ("root < (nsubj $.. aux)", []),
        ("root < (VERB $.. obj)", ["like", "push"]),
        ("nsubj|obj < /^lemma=(you|car)$/", ["you", "car"]),
        ('word < "text=the" . (word < NOUN)', ["the"]),
        ("NOUN", ["shoes", "car"]),
    ],
)
def test_patterns(chat, pattern, words):
    path = chat(
        "*MOT:\tdo you like your shoes ?\n%mor:\taux|do pron|you verb|like pron|your "
        "noun|shoe-Plur ?\n%gra:\t1|3|AUX 2|3|NSUBJ 3|0|ROOT 4|5|NMOD-POSS 5|3|OBJ 6|3|PUNCT",
        "*MOT:\tpush the car .\n%mor:\tverb|push det|the noun|car ."
        "\n%gra:\t1|0|ROOT 2|3|DET 3|1|OBJ 4|1|PUNCT",
    )
    count = childsim.count_corpus(path, patterns={"found": pattern})
    assert list(count.sheet.word) == words


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("root < nsbj", "did you mean nsubj"),
        ("root < verb", "did you mean VERB"),
        ("root < dog", '"text=dogs"'),
        ("root < lemma=be", "go in quotes"),
        ('root < "text=Dog"', "lower case"),
        ("root < (VERB", "check its brackets"),
        ("root=r < nsubj", "labels"),
        ("word < nsubj", "not both"),
    ],
)
def test_a_pattern_that_could_never_match_is_refused(pattern, message):
    with pytest.raises(InputError, match=message):
        coded(CHILDREN, patterns={"a": pattern})


def test_talk_before_that_reaches_into_a_gap_is_not_taken_for_none(chat):
    @childsim.coder(types=["echo"])
    def echoes(utterance):
        heard = [word.text for each in utterance.before[-3:] for word in each.words]
        return [(word, "echo") for word in utterance.words if word.text in heard]

    lines = [f"*MOT:\t{word} ." for word in ["frog", "www", "a", "frog", "b", "frog"]]
    count = childsim.count_corpus(chat(*lines), coder=echoes, tagger="off")
    assert (count.utterances, count.uncoded, count.counts.coded["echo"]) == (5, 3, 1)


def test_a_coder_may_take_an_utterance_to_have_a_first_word(chat):
    firsts = childsim.coder(lambda utterance: [(utterance.words[0], "first")])
    count = childsim.count_corpus(chat("*MOT:\tgo .", "*MOT:\txxx ."), coder=firsts, tagger="off")
    assert (count.utterances, count.counts.coded["first"]) == (2, 1)


def test_languages_that_are_counted_together_are_named(chat):
    path = chat("*MOT:\tven .", "*MOT:\tmira .", "*MOT:\t[- eng] go .", language="spa, eng")
    notes = childsim.count_corpus(path, patterns={"a": "word"}, tagger="off").notes
    assert "Utterances in several languages were counted together: spa 2, eng 1." in notes


@pytest.mark.parametrize(
    ("finds", "message"),
    [
        (lambda u: [(w, "x") for w in u.words if w.tag == "verb"], "write 'VERB'"),
        (lambda u: [(w, "x") for w in u.words if w.relation in ("ROOT", "obj")], "write 'root'"),
        (lambda u: [(w, "x") for w in u.words if w.text != "I"], "write 'i'"),
        (lambda u: [(w, "x") for w in u.words if w == "it"], r"use its \.text"),
        (lambda u: [(w, "x") for w in u.words if w in {"you", "it"}], r"use its \.text"),
        (lambda u: [(w, "x") for w in u.words if {"you": 1}.get(w)], r"use its \.text"),
    ],
)
def test_a_comparison_that_is_always_false_is_refused(finds, message):
    with pytest.raises(InputError, match=message):
        coded(CHILDREN, coder=childsim.coder(finds, types=["x"]))


def test_a_coder_may_compare_both_spellings_and_ages_may_be_a_pair():
    def finds(utterance):
        if utterance.text != "Hello":
            yield from ((word, "x") for word in utterance.words if word.text in ("You", "you"))

    coder = childsim.coder(finds, types=["x"])
    pair, typed = (coded(CHILDREN, coder=coder, ages=x) for x in ((9, 30), "9-30"))
    assert pair == typed
    assert pair["x"] > 0
