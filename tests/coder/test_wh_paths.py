"""The coder of wh-dependencies, on trees written here and on held-out real questions."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from childsim.corpus.readers import read_transcripts
from childsim.phenomena.wh_dependencies.coder import dependencies, wh_paths

from .labelled import DATA
from .scoring import wh_questions, wrong_paths

TAGS = {
    "PRON": "what who you she i it",
    "ADV": "where why when how",
    "AUX": "do did is are",
    "VERB": "laughed see want play think saw fell know call lives go use cut say",
    "PART": "to",
    "ADP": "with of about in",
    "DET": "a the which",
    "SCONJ": "that",
    "NOUN": "picture man book",
}
TAG = {word: tag for tag, words in TAGS.items() for word in words.split()}


def utterance(sentence):
    """Words are word/head/relation. One given alone hangs on the first as a bad parser's might."""
    lines = []
    for number, item in enumerate(sentence.split(), start=1):
        word, head, relation = [*item.split("/"), int(number > 1), "dep"][:3]
        lines.append(f"{number}\t{word}\t{word}\t{TAG[word]}\t_\t_\t{head}\t{relation}\t_\t_")
    (transcript,) = read_transcripts("question.conllu", "\n".join(lines).encode())
    return transcript.utterances[0]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("who laughed", "IP"),
        ("what is in the book", "IP"),
        ("who did it", "IP"),
        ("what did she see", "IP-VP"),
        ("what is it", "IP-VP"),
        ("what did the man book", "IP-VP"),  # with a verb tagged as a noun
        ("what do you want to book", "IP-VP-IP-VP"),
        ("which/2/det book/0/root did she see", "IP-VP"),
        ("what did you use to cut it/6/obj", "IP-VP"),
        ("why do you want to go", "IP-VP"),
        ("how do you say i see it", "IP-VP"),
        ("where do you want to go", "IP-VP-IP-VP"),
        ("what do you want to play with", "IP-VP-IP-VP-PP"),
        ("what did you see a picture of", "IP-VP-NP-PP"),
        ("what do you think she saw", "IP-VP-CP_null-IP-VP"),
        ("what do you think that she saw", "IP-VP-CP_that-IP-VP"),
        ("who do you think fell", "IP-VP-CP_null-IP"),
        ("you saw what", ""),
        ("what about the book", ""),
        ("call it when you go", ""),
        ("see the man who lives/3/acl:relcl in it", ""),
    ],
)
def test_the_path_is_found_wherever_the_wh_word_was_attached(sentence, expected):
    assert [path for _, path, _ in wh_paths(utterance(sentence))] == expected.split()


@pytest.mark.parametrize(
    ("sentence", "in_main_clause"),
    [("what did she see", True), ("who fell", True), ("i know what she saw", False)]
    + [("do you know who fell", False), ("i did it who did it", True)],
)
def test_main_and_embedded_questions_are_told_apart(sentence, in_main_clause):
    assert [each.in_main_clause for each in dependencies(utterance(sentence))] == [in_main_clause]


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.sampled_from(["what", "how", "which"]), st.lists(st.sampled_from(list(TAG)), max_size=8))
def test_any_jumble_of_words_gives_paths_from_ip(wh, rest):
    assert all(
        each.path.startswith("IP") for each in dependencies(utterance(" ".join([wh, *rest])))
    )


@pytest.mark.skipif(
    not (DATA / "ud-childes").exists(), reason="ud-childes is not in ../shared/data"
)
def test_held_out_questions_from_gold_trees():
    questions, paths = zip(*wh_questions(DATA), strict=True)
    errors = len(wrong_paths(questions, paths))  # a count, so that a failure doesn't show them
    assert errors <= 0.1 * len(paths)
