"""Tags for untagged speech, from spaCy where it is installed."""

import re
from functools import cache
from importlib.util import find_spec
from typing import Any

from childsim.corpus.utterance import Utterance, Word
from childsim.errors import InputError, unknown

MODEL = "en_core_web_sm"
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
    words = utterance.words
    return bool(words) and not words[0].tag and not any(word.tag for word in words)


def add_tags(utterances: list[Utterance], mode: str) -> list[int]:
    """Tags utterances in place, and says which. "auto" leaves a mostly tagged transcript alone."""
    untagged = [index for index, utterance in enumerate(utterances) if lacks_tags(utterance)]
    if mode == "off" or not untagged:
        return []
    if mode == "auto" and 2 * len(untagged) <= sum(bool(each.words) for each in utterances):
        return []
    from spacy.tokens import Doc

    model = _model()
    docs = (Doc(model.vocab, words=_as_written(utterances[index])) for index in untagged)
    for index, doc in zip(untagged, model.pipe(docs, batch_size=256), strict=True):
        words = map(_tagged, utterances[index].words, doc)
        utterances[index] = utterances[index]._replace(words=tuple(words))
    return untagged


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
    words = [capitals.get(word.text, word.text) for word in utterance.words]
    return [*words, "?" if "?" in utterance.text else "."]


def _tagged(word: Word, token: Any) -> Word:
    plural = token.tag_ in ("NNS", "NNPS") if token.pos_ in ("NOUN", "PROPN") else None
    return Word(word.text, token.pos_ or "X", plural, token.tag_)
