"""What the labels in dialogues.txt can't say: settings, the other columns, missing context."""

import cProfile
import pstats

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import childsim
from childsim.corpus.english import tagger
from childsim.corpus.readers import read_transcripts
from childsim.corpus.utterance import Token, Utterance
from childsim.errors import InputError

from .speech import HEADER, MOR_TAGS, code, code_transcript, parse


def types(dialogue, **choices):
    return [mention.type for mention in code(dialogue, **choices).mentions]


def last(dialogue, **choices):
    return code(dialogue, **choices).mentions[-1]


def test_a_mention_records_what_was_observed():
    mention = last("see the red ball in the corner | I don't want the blue one")
    assert mention[:9] == (
        *(1, 6, "one", "small", True, "blue"),
        *("the red ball in the corner", "red in the corner", "dir_syn_amb"),
    )


def test_only_counted_speech_gives_mentions_and_nouns():
    coding = code("C: I want it | C: big truck | take it and the car")
    assert [(each.utterance, each.antecedent) for each in coding.mentions] == [(2, "big truck")]
    assert (coding.modified_nouns, coding.bare_nouns) == (0, 1)


@pytest.mark.parametrize(
    ("modifiers", "with_property"), [("adjectives", 1), ("standard", 2), ("compounds", 3)]
)
def test_the_modifier_setting_governs_types_and_m_to_n_alike(modifiers, with_property):
    phrases = ["a red ball", "the cup with a lid", "the fire truck", "your other shoe"]
    coding = code(" | ".join(f"see {phrase} | get it" for phrase in phrases), modifiers=modifiers)
    found = [mention.type == "indir_unamb" for mention in coding.mentions]
    assert found == [index < with_property for index in range(4)]
    assert (coding.modified_nouns, coding.bare_nouns) == (with_property, 5 - with_property)


def test_the_window_is_counted_in_utterances():
    dialogue = "a red ball | yes | get it"
    assert types(dialogue, window=2) == ["indir_unamb"]
    assert types(dialogue, window=1) == ["uninformative"]
    assert types("take the red ball and roll it", window=0) == ["indir_unamb"]


def test_lwf_counts_bare_one_and_no_other_pronoun():
    dialogue = "a red ball | I want it | I want one | a cup | I want one | one cup | [gap] get it"
    expected = ["uninformative", "dir_ref_syn_amb", "dir_syn_amb", "uninformative", "uninformative"]
    assert types(dialogue, scheme="lwf") == expected


@pytest.mark.parametrize(
    ("turn", "negated"),
    [
        ("I don't see another one", True),
        ("I don't think I have one", True),
        ("not that one", True),
        ("why don't you get another one", False),
        ("I can't, but you get another one", False),
        ("that one isn't yours", False),
    ],
)
def test_negated_one_after_a_property_is_for_a_person_to_judge(turn, negated):
    mention = last(f"a red ball | {turn}")
    assert (mention.negated, mention.needs_review) == (negated, negated)
    assert mention.type in ("dir_ref_syn_amb", "indir_unamb")


@pytest.mark.parametrize(
    ("dialogue", "needs_review"),
    [
        ("a red ball | the blue one", True),
        ("a ball | the blue one", False),
        ("a red ball | yes | oh | mhm | take this one", True),
        ("a red ball and a cup | get it", True),
        ("sit on the big chair | it's soft", True),
        ("a ball and a cup | get it", False),
        ("a red ball | get it", False),
    ],
)
def test_judgements_that_decide_a_type_are_marked_for_review(dialogue, needs_review):
    assert last(dialogue).needs_review == needs_review


def test_doubt_grows_with_a_rival_that_would_change_the_type():
    dialogues = ("a ball | a cup", "a red ball | yes | oh | mhm | a cup", "a red ball | a cup")
    doubts = [last(f"{dialogue} | get it").doubt for dialogue in dialogues]
    assert 0 < doubts[0] < doubts[1] < doubts[2] < 1


def test_the_antecedent_is_the_whole_phrase_at_the_start_of_the_chain():
    mention = last("oh | see the boy's/poss red hat | get it | hold it")
    assert (mention.antecedent, last("it's raining").antecedent) == ("the boy's red hat", "")


def coded_tree(*rows):
    """The coding of "get it" after a sentence given as word, tag, head and relation."""
    lines = []
    for sentence in (rows, ("get VERB 0 root", "it PRON 1 obj")):
        for number, (word, tag, head, relation) in enumerate(map(str.split, sentence), start=1):
            lines.append(f"{number}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_")
        lines.append("")
    (transcript,) = read_transcripts("tree.conllu", "\n".join(lines).encode())
    return code_transcript(transcript.utterances, [True, True])


@pytest.mark.parametrize(
    ("verb", "preposition", "attachment", "modifier"),
    [
        ("wash", "in", "3 nmod", "in the corner"),
        ("see", "in", "1 obl", ""),  # word order alone would take it
        ("put", "in", "3 nmod", ""),  # a parser's usual mistake
        ("see", "of", "3 nmod", ""),
    ],
)
def test_a_tree_decides_what_modifies_a_noun(verb, preposition, attachment, modifier):
    coding = coded_tree(
        *(f"{verb} VERB 0 root", "the DET 3 det", "ball NOUN 1 obj", f"{preposition} ADP 6 case"),
        *("the DET 6 det", f"corner NOUN {attachment}"),
    )
    assert coding.mentions[0].antecedent.startswith("the ball")
    assert coding.mentions[0].modifier == modifier
    assert coding.modified_nouns == bool(modifier)


@pytest.mark.parametrize(
    ("attachment", "modifier"),
    [("3|NMOD", "in the corner"), ("3|nmod", "in the corner"), ("1|OBL", "")],
)
def test_a_chat_file_s_tree_is_read_where_it_names_a_modifier(attachment, modifier):
    chat = (
        f"{HEADER}*MOT:\twash the ball in the corner .\n"
        "%mor:\tverb|wash det|the noun|ball adp|in det|the noun|corner .\n"
        f"%gra:\t1|0|ROOT 2|3|DET 3|1|OBJ 4|6|CASE 5|6|DET 6|{attachment} 7|1|PUNCT\n"
        "*MOT:\tget it .\n%mor:\tverb|get pron|it .\n@End\n"
    )
    (transcript,) = read_transcripts("tree.cha", chat.encode())
    coding = code_transcript(transcript.utterances, [True, True])
    assert coding.mentions[0].modifier == modifier


@pytest.mark.skipif(not tagger.installed(), reason="spaCy is not installed")
def test_untagged_speech_is_parsed_where_a_tree_could_find_a_modifier(tmp_path):
    turns = "*MOT:\tI love the card from Grandma .\n"
    (tmp_path / "a.cha").write_text(f"{HEADER}{turns}*MOT:\tget it .\n@End\n")
    (row,) = childsim.count_corpus(tmp_path / "a.cha").rows
    assert row.cells["modifier"] == "from grandma"


def test_the_work_grows_in_step_with_the_length_of_an_utterance():
    def calls(repeats):
        utterances, _ = parse(
            "see the ball that you put it in, not the one with a cup of " * repeats
        )
        with cProfile.Profile() as profile:
            code_transcript(utterances, [True])
        return pstats.Stats(profile).total_calls

    assert calls(160) < 2.5 * calls(80)


def test_no_antecedent_is_taken_from_before_a_gap():
    assert types("a red ball | [gap] yes | get it | roll it") == ["uncoded", "uncoded"]
    assert types("a red ball | [gap] a cup | get it") == ["uninformative"]
    assert types("[gap] a red ball | get it") == ["indir_unamb"]


def test_a_gap_beyond_the_window_does_not_matter():
    assert types("[gap] yes | oh | get it", window=2) == ["uninformative"]
    assert types("[gap] yes | oh | get it", window=3) == ["uncoded"]


@pytest.mark.parametrize("turn", ["take the red ball and roll it", "it's raining", "a blue one"])
def test_utterances_that_explain_themselves_get_no_head_start_in_a_sample(turn):
    assert types(f"[gap] {turn}") == ["uncoded"]
    assert types(f"[gap] yes | {turn}") != ["uncoded"]


def test_a_numeral_needs_no_context():
    assert types("[gap] one cookie") == ["uninformative"]


def test_untagged_pronouns_are_uncoded_but_keep_their_form():
    turns = ["another one", "the shiny one", "I want one", "one cookie", "her hat", "hug her"]
    coding = code(" | ".join(f"[untagged] {turn}" for turn in turns))
    forms = ["small", "small", "whole", "none", "none", "whole"]
    assert [mention.form for mention in coding.mentions] == forms
    assert {mention.type for mention in coding.mentions} == {"uncoded"}
    assert (coding.modified_nouns, coding.bare_nouns) == (0, 0)


def test_untagged_speech_may_hide_a_nearer_antecedent():
    assert types("a red ball | [untagged] a cup | get it") == ["uncoded"]
    assert types("a red ball | [untagged] oh yes | get it") == ["indir_unamb"]
    assert types("[untagged] a cup | a red ball | get it") == ["indir_unamb"]


def test_a_chain_may_be_of_any_length():
    assert set(types("a red ball" + " | get it" * 1500)) == {"indir_unamb"}


@pytest.mark.parametrize("choice", [{"window": -1}, {"modifiers": "all"}, {"scheme": "LWF2003"}])
def test_a_choice_that_does_not_exist_is_an_error(choice):
    with pytest.raises(InputError):
        code("get it", **choice)


PRONOUNS = ["one", "ones", "it", "he", "she", "they", "him", "her", "them"]
TEXTS = st.sampled_from([*MOR_TAGS, "ball", "dog", "milk", "time", ","])
COMMON = st.sampled_from([*PRONOUNS, "the", "a", "of", "in", "'s", "and", "that", "ball", "red"])
TAGS = st.sampled_from(["NOUN", "PROPN", "ADJ", "VERB", "AUX", "ADP", "NUM", "X", ""])
TURNS = st.tuples(
    st.lists(st.builds(Token, TEXTS | COMMON, TAGS, st.none(), st.just("")), max_size=8),
    st.sampled_from(["continues", "continues", "gap", "starts"]),
)


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.lists(TURNS, max_size=5))
def test_any_jumble_of_words_gives_one_mention_for_each_pronoun(turns):
    utterances = [Utterance(1, "MOT", "Mother", "", tuple(w), None, link) for w, link in turns]
    mentions = code_transcript(utterances, [True] * len(turns)).mentions
    assert [mention[:3] for mention in mentions] == [
        (index, position, word.text)
        for index, utterance in enumerate(utterances)
        for position, word in enumerate(utterance.tokens)
        if word.text in PRONOUNS
    ]
    assert all(mention.reason and 0 <= mention.doubt <= 1 for mention in mentions)
