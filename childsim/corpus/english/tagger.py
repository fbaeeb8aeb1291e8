"""Tags for untagged speech, from spaCy where it is installed."""

import re
from functools import cache
from importlib.util import find_spec
from typing import Any

from childsim.corpus.utterance import Token, Utterance
from childsim.errors import InputError, unknown

MODEL = "en_core_web_sm"
_BATCH = 256  # utterances
MODES = ("auto", "all", "off")
HOW_TO_INSTALL = f"pip install 'childsim[tagger]', then python -m spacy download {MODEL}"


def installed() -> bool:
    return bool(find_spec("spacy") and find_spec(MODEL))


def usable_mode(mode: str) -> str:
    if mode not in MODES:
        raise unknown("tagger setting", mode, MODES)
    if mode == "all" and not installed():
        raise InputError(f"the tagger is not installed: {HOW_TO_INSTALL}")
    return mode if installed() else "off"


def lacks_tags(utterance: Utterance) -> bool:
    words = utterance.tokens
    if words and words[0].tag not in ("", "PUNCT"):  # nearly always, so worth settling quickly
        return False
    return {word.tag for word in words} - {"PUNCT"} == {""}


def add_tags(utterances: list[Utterance], mode: str) -> list[int]:
    """Tags utterances in place, and says which. "auto" leaves a mostly tagged transcript alone."""
    untagged = [index for index, utterance in enumerate(utterances) if lacks_tags(utterance)]
    if mode == "off" or not untagged:
        return []
    if mode == "auto" and 2 * len(untagged) <= sum(bool(each.tokens) for each in utterances):
        return []
    for start in range(0, len(untagged), _BATCH):
        batch = untagged[start : start + _BATCH]
        docs = _tag([_as_written(utterances[index]) for index in batch])
        for index, doc in zip(batch, docs, strict=True):
            words = map(_tagged, utterances[index].tokens, doc)
            utterances[index].tokens = tuple(words)
    return untagged


def _tag(sentences: list[list[str]]) -> list[Any]:
    from spacy.tokens import Doc

    model = _model()
    tagger = model.get_pipe("tagger")
    docs = list(model.get_pipe("tok2vec").pipe(Doc(model.vocab, words=w) for w in sentences))
    names = [tagger.labels.index(label) for label in ("NNP", "NNPS")]
    best = []
    for doc, scores in zip(docs, tagger.model.predict(docs), strict=True):
        # Transcripts capitalise names. The model, trained on prose, takes "the red ball" for one.
        for token in doc:
            if token.is_lower:
                scores[token.i, names] = float("-inf")
        best.append(scores.argmax(axis=1))
    tagger.set_annotations(docs, best)
    return list(model.get_pipe("attribute_ruler").pipe(docs))


@cache
def _model() -> Any:
    import spacy

    try:
        return spacy.load(MODEL, exclude=["parser", "senter", "ner", "lemmatizer"])
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"the tagger can't load ({cause}); reinstall: {HOW_TO_INSTALL}") from None


def _as_written(utterance: Utterance) -> list[str]:
    """With its capitals and final punctuation, which the model leans on."""
    capitals = {word.lower(): word for word in re.findall(r"\b[A-Z]\w*", utterance.text)}
    words = [capitals.get(word.text, word.text) for word in utterance.tokens]
    return [*words, "?" if "?" in utterance.text else "."]


def _tagged(word: Token, token: Any) -> Token:
    plural = token.tag_ in ("NNS", "NNPS") if token.pos_ in ("NOUN", "PROPN") else None
    return Token(word.text, token.pos_ or "X", plural, token.tag_)
