"""Turns the shorthand of dialogues.txt into tagged CHAT, and codes it through the CHAT reader."""

import re
from collections import namedtuple
from dataclasses import replace
from typing import NamedTuple

from childsim.corpus.readers import read_transcripts
from childsim.phenomena.anaphoric_one.coder.pronoun_coder import PronounCoder

LABELS = {
    "ref": ("small", "dir_ref_syn_amb"),
    "syn": ("small", "dir_syn_amb"),
    "indir": ("whole", "indir_unamb"),
    "plain": ("whole", "uninformative"),
    "none": ("none", "uninformative"),
}
# A word that isn't listed is a noun, or a name if it has a capital.
MOR_WORDS = {
    "det:art": "a an the",
    "det:dem": "this these those which",
    "pro:dem": "that",
    "det:poss": "my your his our their",
    "det:num": "two three four five twenty",
    "qn": "another other some any more no all every each",
    "pro:indef": "one ones something",
    "pro:per": "I you we he she it they me him her them us mine yours what who",
    "cop": "is are was were be 's 're 'm",
    "mod": "do does did can ca could will wo would shall should may must 'll",
    "neg": "not n't",
    "inf": "to",
    "prep": "in on under with at for of from by behind about into near over than",
    "coord": "and or",
    "conj": "but because if when",
    "co": "oh yes yeah okay well mhm hm uhoh please whoops",
    "adv": """here there where why how now too very just only again up down off out away back then
        so really never outside still""",
    "v": """see saw look looks want wants like likes need needs have has had get got give gave put
        take took make made find found eat ate drink go goes went come comes let hold throw push
        pull roll rolls open shut fix read sit play try think know bring drop dropped broke fell
        fits fit wash wear pat hug bit chased hit stop says said lost buy bought show turn pick
        touch hear draw build built catch cut blow feed hurt takes barks tell kiss wait count work
        raining sleeping eating riding going doing looking barking crying wearing named lives""",
    "adj": """red blue green yellow white black brown big little tiny tall long new old nice good
        pretty funny dirty clean wet hot cold soft hard heavy shiny fuzzy noisy sticky sleepy round
        broken flat empty sharp hungry same last next first right wrong ready late dark poor
        silly happy sad sweet own careful""",
}
MOR_TAGS = {word: tag for tag, words in MOR_WORDS.items() for word in words.split()}
UD_TAGS = {
    "det:num": "num",
    "det:poss": "pron",
    "pro:indef": "num",
    "n:prop": "propn",
    **{"n": "noun", "v": "verb", "det": "det", "qn": "det", "pro": "pron", "cop": "aux"},
    **{"mod": "aux", "neg": "part", "inf": "part", "prep": "adp", "coord": "cconj"},
    **{
        "conj": "sconj",
        "comp": "sconj",
        "co": "intj",
        "adv": "adv",
        "adj": "adj",
        "poss": "part",
        "part": "verb",
        "chi": "x",
    },
}
HEADER = "@Begin\n@Languages:\teng\n@Participants:\tCHI Target_Child, MOT Mother\n"
TOKEN = re.compile(r"(?P<word>[^/=]+)(?:/(?P<tag>[^=]+))?(?:=(?P<label>\w+)(?::(?P<noun>.+))?)?")


class Label(NamedTuple):
    form: str
    type: str
    in_antecedent: str


def mor_item(word, tag, family):
    if word == ",":
        return "cm|cm"
    host, clitic = re.fullmatch(r"(.+?)(n't|'s|'re|'ll|'m)?", word).groups()
    if tag == "poss":
        return f"adj|{host}&dn-POSS" if family == "mor" else mor_item(host, "n", "ud") + "~part|s"
    tag = tag or MOR_TAGS.get(host) or ("n:prop" if host[0].isupper() else "n")
    is_plural = tag == "n" and host.endswith("s") and not host.endswith(("ss", "us"))
    suffix = {"mor": "-PL", "ud": "-Plur"}[family] if is_plural else ""
    if family == "ud":
        suffix += "-Gen" if tag == "det:poss" else ""
        tag = UD_TAGS.get(tag) or UD_TAGS[tag.partition(":")[0]]
    return f"{tag}|{host}{suffix}" + (f"~{mor_item(clitic, None, family)}" if clitic else "")


def parse(dialogue, family="mor"):
    """The utterances, and the label of each labelled pronoun by (utterance, position)."""
    chat, labels, gaps = HEADER, {}, set()
    for index, turn in enumerate(dialogue.split("|")):
        marks, text = re.fullmatch(r"((?:\s|C:|\[\w+\])*)(.*)", turn, re.DOTALL).groups()
        tokens = [TOKEN.fullmatch(token) for token in text.replace(",", " ,").split()]
        chat += "@New Episode\n" if "[episode]" in marks else ""
        chat += f"*{'CHI' if 'C:' in marks else 'MOT'}:\t{' '.join(t['word'] for t in tokens)} .\n"
        if "[untagged]" not in marks:
            chat += f"%mor:\t{' '.join(mor_item(t['word'], t['tag'], family) for t in tokens)} .\n"
        if "[gap]" in marks:
            gaps.add(index)
        position = 0
        for token in tokens:
            if token["label"]:
                labels[index, position] = Label(*LABELS[token["label"]], token["noun"] or "")
            position += 1 + token["word"].count("'") - token["word"].count("o'c")
    (transcript,) = read_transcripts("dialogue.cha", f"{chat}@End\n".encode())
    assert not transcript.problems
    utterances = [
        replace(utterance, link="gap") if index in gaps else utterance
        for index, utterance in enumerate(transcript.utterances)
    ]
    return utterances, labels


Mention = namedtuple(
    "Mention",
    [
        "utterance",
        "position",
        "pronoun",
        *PronounCoder.columns,
        "type",
        "reason",
        "doubt",
        "needs_review",
    ],
)
Coding = namedtuple("Coding", "mentions modified_nouns bare_nouns")


def code_transcript(utterances, counted, **choices):
    """The coder's rows, with their cells as attributes."""
    rows, totals, _ = PronounCoder().choose(**choices).code(utterances, counted)
    mentions = [Mention(*row[:2], *row.cells.values(), *row[2:4], *row[5:]) for row in rows]
    return Coding(mentions, totals["modified"], totals["bare"])


def code(dialogue, family="mor", **choices):
    utterances, _ = parse(dialogue, family)
    counted = [utterance.speaker == "MOT" for utterance in utterances]
    return code_transcript(utterances, counted, **choices)


def mistakes(dialogue, family):
    labels = parse(dialogue, family)[1]
    assert labels
    found = {(each.utterance, each.position): each for each in code(dialogue, family).mentions}
    return [
        (label, found[place])
        for place, label in labels.items()
        if (found[place].form, found[place].type) != label[:2]
        or label.in_antecedent not in found[place].antecedent
    ]
