"""Pronouns whose antecedents are labelled, for training the ranker and for scoring it."""

import csv
import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from childsim.corpus.english.tagger import add_tags
from childsim.corpus.readers import Transcript, read_transcripts
from childsim.corpus.utterance import Token, Utterance
from childsim.phenomena.anaphoric_one.coder.pronoun_coder import PronounCoder

from . import speech

HERE = Path(__file__).parent
DATA = HERE.resolve().parents[2] / "shared" / "data"
HELD_OUT = ("Laura", "Roman", "Abe")  # files of ud-childes whose antecedents nothing is fitted to
NEARLY_NEXT = 45  # sent_ids at most this far apart are taken for one stretch of talk


class Answer(NamedTuple):
    nouns: frozenset | None  # by which the thing was called: empty for none, None if not labelled
    has_property: bool | None = None


class Document(NamedTuple):
    name: str
    utterances: list
    answers: dict  # by the index of the utterance and the position in it


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def read_utterances(path):
    return [u for each in read_transcripts(path.name, path.read_bytes()) for u in each.utterances]


def by_sent_id(path):
    lines = path.read_text(encoding="utf-8").split("\n")
    return {int(lines[u.line - 1].removeprefix("# sent_id = ")): u for u in read_utterances(path)}


def childes_file(data, name):
    return next((data / "ud-childes").glob(f"{name}_*.conllu"))


def position_of(utterance, row):
    found = [at for at, word in enumerate(utterance.tokens) if word.text == row["pronoun"]]
    return found[int(row["occurrence"]) - 1]


def grouped(path):
    groups = defaultdict(list)
    for row in rows(path):
        groups[row["file"]].append(row)
    return groups.items()


def gum(data):
    """Adults' conversation, coded by people."""
    for file, labels in grouped(data / "gum-spoken" / "antecedents.csv"):
        utterances = read_utterances(data / "gum-spoken" / "documents" / file)
        index_of = {utterance.line: index for index, utterance in enumerate(utterances)}
        answers = {}
        for row in labels:
            index = index_of[int(row["line"])]
            answer = Answer(frozenset(row["head_nouns"].split()), row["type"] == "indir_unamb")
            answers[index, position_of(utterances[index], row)] = answer
        yield Document(file, utterances, answers)


def child_directed(data):
    """Stretches of ud-childes from which little is missing, model-labelled."""
    for name, labels in grouped(HERE / "child_directed.csv"):
        sentences = by_sent_id(childes_file(data, name))
        numbers = sorted(sentences, key=lambda number: (sentences[number].age or 0, number))
        wanted = {int(row["sent_id"]) for row in labels}
        stretches = [numbers[:1]]
        for before, number in pairwise(numbers):
            if not 0 < number - before <= NEARLY_NEXT:
                stretches.append([])
            stretches[-1].append(number)
        utterances, index_of = [], {}
        for stretch in (each for each in stretches if wanted.intersection(each)):
            for number in stretch:
                index_of[number] = len(utterances)
                link = "starts" if number == stretch[0] else "continues"
                utterances.append(replace(sentences[number], link=link))
        answers = {}
        for row in labels:
            index = index_of[int(row["sent_id"])]
            answer = Answer(frozenset(row["head_nouns"].split()))
            answers[index, position_of(utterances[index], row)] = answer
        yield Document(name, utterances, answers)


def tag(utterances):
    """As `childsim corpus count` does."""
    add_tags(
        Transcript("", language="eng", utterances=utterances), "all", PronounCoder().wants_tree
    )


def invented_lines(name):
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def play(name="play.txt"):
    """Invented talk at play, tagged by spaCy."""
    for scene in invented_lines(name):
        utterances, answers = [], {}
        for index, turn in enumerate(scene.split(" | ")):
            speaker = "CHI" if turn.startswith("C: ") else "MOT"
            said = turn.removeprefix("C: ")
            words = re.sub(r"(n't|'s|'ll|'re|'d)\b", r" \1", said).split()
            for position, word in enumerate(words):
                if noun := word.partition("=")[2]:
                    answers[index, position] = Answer(frozenset({noun} - {"-"}))
            tokens = tuple(Token(word.partition("=")[0].lower(), "") for word in words)
            utterances.append(Utterance(index, speaker, "", said, tokens, language="eng"))
        tag(utterances)
        yield Document(scene, utterances, answers)


def rule_cases():
    """The dialogues that illustrate the coding rules."""
    for dialogue in invented_lines("dialogues.txt"):
        utterances, labels = speech.parse(dialogue)
        answers = {
            place: Answer(
                frozenset({label.in_antecedent}) if label.in_antecedent else None,
                label.type in ("dir_ref_syn_amb", "indir_unamb"),
            )
            for place, label in labels.items()
        }
        yield Document(dialogue, utterances, answers)


def without_trees(document):
    utterances = [replace(each, read_words=None) for each in document.utterances]
    return document._replace(utterances=utterances)


def untagged(utterances):
    """As if the file had only words, for spaCy to tag."""
    return [
        replace(
            each,
            tokens=tuple(Token(t.text, "") for t in each.tokens),
            read_words=None,
            language="eng",
        )
        for each in utterances
    ]


def retagged(document):
    utterances = untagged(document.utterances)
    tag(utterances)
    return document._replace(utterances=utterances)
