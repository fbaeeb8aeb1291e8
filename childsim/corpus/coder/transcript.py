"""Codes one transcript."""

from collections.abc import Sequence

from childsim.corpus.coder.records import UNCODED, Choices, Coding, Mention
from childsim.corpus.utterance import Utterance

PRONOUNS = {"one", "ones", "it", "he", "she", "they", "him", "her", "them"}


def code_transcript(
    utterances: Sequence[Utterance], counted: Sequence[bool], choices: Choices
) -> Coding:
    mentions = []
    nouns = [0, 0]
    noun, modifier, said = "", "", -1
    for index, utterance in enumerate(utterances):
        if utterance.link != "continues" or index - said > choices.window:
            noun = modifier = ""
        words = utterance.words
        for position, word in enumerate(words):
            before = words[position - 1] if position else word
            if word.text not in PRONOUNS:
                if word.tag == "NOUN":
                    noun, said = word.text, index
                    modifier = before.text if before.tag == "ADJ" else ""
                    nouns[not modifier] += counted[index]
            elif counted[index]:
                small = word.text.startswith("one") and before.tag in ("DET", "ADJ")
                if not word.tag:
                    kind = UNCODED
                elif small:
                    kind = "dir_ref_syn_amb" if modifier else "dir_syn_amb"
                else:
                    kind = "indir_unamb" if modifier else "uninformative"
                form = "small" if small else "whole"
                row = (form, False, "", noun, modifier, kind, "nearest noun", False)
                mentions.append(Mention(index, position, word.text, *row))
    return Coding(mentions, nouns[0], nouns[1])
