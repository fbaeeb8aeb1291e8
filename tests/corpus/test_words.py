"""Words' lemmas, features and trees are in Universal Dependencies' terms, whatever the file's."""

from collections import Counter

import pytest
from conllu import parse
from hypothesis import given, settings
from hypothesis import strategies as st

import childsim
from childsim.corpus.english.tagger import add_trees, installed
from childsim.corpus.readers import read_transcripts
from childsim.corpus.utterance import NotInTranscript

# The words, %mor, each part's head and relation in %gra, and the tree that UD's guidelines give.
GRASP = [
    (
        "where's your cup ?",
        "adv:wh|where~v:cop|be&3S pro:poss:det|your n|cup ?",
        "2|PRED 0|ROOT 4|MOD 2|SUBJ 2|PUNCT",
        "root cop:where nmod:poss:cup nsubj:where",
    ),
    (
        "what's that ?",
        "pro:int|what~cop|be&3S pro:dem|that ?",
        "2|SUBJ 0|ROOT 2|PRED 2|PUNCT",
        "root cop:what nsubj:what",
    ),
    (
        "it isn't red now .",
        "pro:per|it cop|be&3S~neg|not adj|red adv|now .",
        "2|SUBJ 0|ROOT 2|NEG 2|PRED 2|JCT 2|PUNCT",
        "nsubj:red cop:red advmod:red root advmod:red",
    ),
    (
        "it's in the box .",
        "pro:per|it~cop|be&3S prep|in det:art|the n|box .",
        "2|SUBJ 0|ROOT 2|JCT 5|DET 3|POBJ 2|PUNCT",
        "nsubj:box cop:box case:box det:box root",
    ),
    (
        "there's a fly .",
        "pro:exist|there~cop|be&3S det:art|a n|fly .",
        "2|SUBJ 0|ROOT 4|DET 2|PRED 2|PUNCT",
        "expl:'s root det:fly nsubj:'s",
    ),
    (
        "you look tired .",
        "pro:per|you cop|look adj|tired .",
        "2|SUBJ 0|ROOT 2|PRED 2|PUNCT",
        "nsubj:look root xcomp:look",
    ),
    (
        "put some of it on Mommy's plate .",
        "v|put&ZERO pro:indef|some prep|of pro:per|it prep|on adj|Mommy&dn-POSS n|plate .",
        "0|ROOT 1|OBJ 2|NJCT 3|POBJ 1|JCT 7|MOD 5|POBJ 1|PUNCT",
        "root obj:put case:it nmod:some case:plate nmod:poss:plate case:mommy obl:put",
    ),
    (
        "you wanna go ?",
        "pro:per|you v|want~inf|to v|go ?",
        "2|SUBJ 0|ROOT 4|INF 2|COMP 2|PUNCT",
        "nsubj:wan root mark:go xcomp:wan",
    ),
    (
        "we hafta go .",
        "pro:sub|we mod|have~inf|to v|go .",
        "4|SUBJ 4|AUX 4|INF 0|ROOT 4|PUNCT",
        "nsubj:hafta root mark:go xcomp:hafta",
    ),
    (
        "get cats and dogs and hens .",
        "v|get n|cat-PL coord|and n|dog-PL coord|and n|hen-PL .",
        "0|ROOT 1|OBJ 2|CONJ 3|COORD 4|CONJ 5|COORD 1|PUNCT",
        "root obj:get cc:dogs conj:cats cc:hens conj:cats",
    ),
    (
        "get cats and dogs .",
        "v|get n|cat-PL conj:coo|and n|dog-PL .",
        "0|ROOT 3|COORD 1|OBJ 3|COORD 1|PUNCT",
        "root obj:get cc:dogs conj:cats",
    ),
    (
        "Tavi ‡ give me two .",
        "n:prop|Tavi beg|beg v|give pro:obj|me det:num|two .",
        "0|BEG 1|BEGP 0|ROOT 3|OBJ 3|OBJ2 3|PUNCT",
        "vocative:give punct:give root iobj:give obj:give",
    ),
    (
        "what do you want ?",
        "pro:int|what mod|do pro:per|you v|want ?",
        "4|LINK 4|AUX 4|SUBJ 0|ROOT 4|PUNCT",
        "obj:want aux:want nsubj:want root",
    ),
    (
        "it 0is hot .",
        "pro:per|it 0cop|be adj|hot .",
        "2|SUBJ 0|ROOT 2|PRED 2|PUNCT",
        "nsubj:hot root",
    ),
    (
        "my cup (.) &-um was broken .",
        "pron|my-Prs-Gen-S1 noun|cup aux|be-Fin-Ind-Past-S3 verb|break-Part-Past-S .",
        "2|NMOD-POSS 4|NSUBJ-PASS 4|AUX-PASS 0|ROOT 4|PUNCT",
        "nmod:poss:cup nsubj:pass:broken aux:pass:broken root",
    ),
]


def transcript(main, mor="", gra="", language="eng", tiers=("mor", "gra")):
    numbered = " ".join(f"{n}|{entry}" for n, entry in enumerate(gra.split(), start=1))
    lines = [
        f"%{name}:\t{tier}\n" for name, tier in zip(tiers, (mor, numbered), strict=True) if tier
    ]
    text = f"@Begin\n@Languages:\t{language}\n*MOT:\t{main}\n{''.join(lines)}@End"
    return read_transcripts("t.cha", text.encode())[0]


def words(*tiers, **options):
    return transcript(*tiers, **options).utterances[0].words


def tree(found):
    return " ".join(word.relation + (f":{word.head.text}" if word.head else "") for word in found)


@pytest.mark.parametrize(("main", "mor", "gra", "expected"), GRASP)
def test_trees(main, mor, gra, expected):
    for tiers in ("mor", "gra"), ("umor", "ugra"), ("trn", "grt"):
        assert tree(words(main, mor, gra, tiers=tiers)) == expected


@pytest.mark.skipif(not installed(), reason="needs spaCy's English model")
@pytest.mark.parametrize(
    ("main", "expected"),
    [
        ("the ball is in the box .", "det:ball nsubj:box cop:box case:box det:box root"),
        (
            "you want to see cats and dogs .",
            "nsubj:want root mark:see xcomp:want obj:see cc:dogs conj:cats",
        ),
        ("this one isn't red .", "det:one nsubj:red cop:red advmod:red root"),
    ],
)
def test_trees_from_spacy(main, expected):
    english, french = transcript(main), transcript(main, language="fra")
    assert (add_trees(english, "auto"), add_trees(french, "auto")) == ([0], [])
    assert tree(english.utterances[0].words) == expected
    assert all(word.lemma and word.tag for word in english.utterances[0].words)


@pytest.mark.parametrize(
    "mor",
    [
        "pro:sub|she v|like-3S pro:obj|them coord|and n|dog-PL .",
        "pron|she-Prs-Nom-S3 verb|like-Fin-Ind-Pres-S3 pron|they-Prs-Acc-P3 "
        "cconj|and noun|dog-Plur .",
    ],
)
def test_both_vintages_give_the_same_lemmas_and_features(mor):
    _, likes, them, _, dogs = found = words("she likes them and dogs .", mor)
    assert [word.lemma for word in found] == ["she", "like", "they", "and", "dog"]
    assert likes.features.items() >= {"Person": "3", "Tense": "Pres", "VerbForm": "Fin"}.items()
    assert them.features == {"PronType": "Prs", "Case": "Acc", "Person": "3", "Number": "Plur"}
    assert dogs.features == {"Number": "Plur"}


@pytest.mark.parametrize(
    ("language", "main", "mor", "expected"),
    [
        ("spa", "dámelo .", "verb|dar~pron|yo~pron|él .", "dámelo/VERB yo/PRON él/PRON"),
        ("fra", "l'ami .", "det|le~noun|ami .", "l'/DET ami/NOUN"),
        ("fra", "c'est .", "pro:dem|ce$v:aux|être .", "c'/PRON est/AUX"),
        ("nld", "auto's .", "noun|auto-Plur .", "auto's/NOUN"),
        ("deu", "Hund .", "noun|Hund-Masc .", "hund/NOUN"),
        ("eng", "Tavi's TV .", "noun|Tavi~part|s noun|TV .", "tavi/PROPN 's/PART tv/NOUN"),
        ("eng", "Mommy .", "noun|mommy .", "mommy/PROPN"),
    ],
)
def test_clitics_and_names_in_several_languages(language, main, mor, expected):
    found = words(main, mor, language=language)
    assert " ".join(f"{word.text}/{word.tag}" for word in found) == expected


@pytest.mark.parametrize("gra", ["", "2|SUBJ 1|OBJ 1|PUNCT", "9|SUBJ 0|ROOT 2|PUNCT", "0|ROOT"])
def test_what_is_missing_or_broken_is_never_a_value(gra):
    word = words("I go .", "pro:sub|I v|go .", gra)[0]
    for name in "relation", "head", "dependents":
        with pytest.raises(NotInTranscript, match="tree"):
            getattr(word, name)
    with pytest.raises(NotInTranscript, match="tags"):
        _ = words("I go .")[0].tag


ITEMS = ["v|go", "cop|be", "prep|in", "coord|and", "n|cup", "pro:exist|there", "inf|to", "0v|go"]
RELATIONS = "SUBJ PRED POBJ JCT COORD CONJ AUX INF SRL OBJ OBJ2 LINK MOD BEG ROOT COMP".split()  # noqa: SIM905


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_any_tree_stays_a_tree_with_one_root(data):
    items = ["n|cup", *data.draw(st.lists(st.sampled_from(ITEMS), max_size=7))]
    order = data.draw(st.permutations(range(1, len(items) + 1)))
    heads = {n: data.draw(st.sampled_from([0, *order[:i]])) for i, n in enumerate(order)}
    gra = " ".join(f"{heads[n]}|{data.draw(st.sampled_from(RELATIONS))}" for n in sorted(heads))
    found = words(" ".join("0a" if item[0] == "0" else "a" for item in items), " ".join(items), gra)
    assert [word.head for word in found if word.relation == "root"] == [None]
    assert sum(len(word.dependents) for word in found) == len(found) - 1
    assert all(word.relation.islower() for word in found)


def test_the_talk_before_stops_at_an_episode_and_is_unknown_after_a_gap():
    lines = "\n*MOT:\t".join(["a .\n@New Episode", "b .", "0 .", "c .", "d .", "www .", "e ."])
    a, b, c, d, e = transcript(lines).utterances
    assert (list(a.before), list(b.before), list(d.before)) == ([], [], [b, c])
    assert (d.before[-1], d.before[0], d.before[-5:], d.before[::-1]) == (c, b, [b, c], [c, b])
    with pytest.raises(NotInTranscript, match="context"):
        _ = e.before


def test_the_words_frame_matches_a_direct_count_of_gold_trees(shared):
    path = shared / "ud-childes" / "Eve_Brown_eud_gold.conllu"
    sentences = {each.metadata["sent_id"]: each for each in parse(path.read_text())}.values()
    direct = Counter(
        (word["form"].lower(), word["lemma"], word["upos"], word["deprel"], word["head"])
        for sentence in sentences
        for word in sentence
        if isinstance(word["id"], int) and word["upos"] != "PUNCT"
    )
    frame = childsim.read_transcripts(path).words.query("tag != 'PUNCT'")
    columns = ["text", "lemma", "tag", "relation", "head"]
    assert Counter(frame[columns].itertuples(index=False, name=None)) == direct
