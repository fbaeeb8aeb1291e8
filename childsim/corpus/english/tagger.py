"""Tags and trees for English speech that has none, from spaCy where it is installed."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

from childsim.corpus.readers.grasp import Node, from_grasp
from childsim.corpus.readers.relations import hang
from childsim.corpus.readers.selection import seems_foreign
from childsim.corpus.readers.transcript import Transcript
from childsim.corpus.utterance import Token, Utterance, Word
from childsim.errors import InputError, unknown

MODEL = "en_core_web_sm"
_TENSED = ("VBP", "VBZ", "VBD", "MD")
_IN_PROSE = {"gon": "going", "wan": "want", "na": "to"}
_PARSING = ("parser", "attribute_ruler", "lemmatizer")
_BATCH = 256  # utterances
MODES = ("auto", "all", "off")
HOW_TO_INSTALL = f"pip install 'childsim[tagger]', then python -m spacy download {MODEL}"
# The parser's trees have the shape of GRASP's, so the same code turns them into UD's. A relation in
# lower case is UD's already, as are those that are not listed.
_RELATIONS = {
    "ROOT": "ROOT",
    "nsubj": "SUBJ",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "dobj": "obj",
    "dative": "IOBJ",
    "attr": "PRED",
    "acomp": "PRED",
    "oprd": "xcomp",
    "prep": "JCT",
    "agent": "JCT",
    "npadvmod": "JCT",
    "pobj": "POBJ",
    "pcomp": "CPOBJ",
    "poss": "nmod:poss",
    "neg": "advmod",
    "prt": "compound:prt",
    "relcl": "acl:relcl",
    "intj": "discourse",
    "predet": "det:predet",
    "preconj": "cc:preconj",
    "quantmod": "advmod",
    "meta": "dep",
}


def installed() -> bool:
    return bool(find_spec("spacy") and find_spec(MODEL))


def usable_mode(mode: str) -> str:
    if mode not in MODES:
        raise unknown("tagger setting", mode, MODES)
    if mode == "all" and not installed():
        raise InputError(f"the tagger is not installed: {HOW_TO_INSTALL}")
    return mode if installed() else "off"


def lacks_tags(utterance: Utterance) -> bool:
    tokens = utterance.tokens
    if tokens and tokens[0].tag not in ("", "PUNCT"):  # nearly always, so worth settling quickly
        return False
    return {token.tag for token in tokens} - {"PUNCT"} == {""}


def add_tags(
    transcript: Transcript, mode: str, wants_tree: Callable[[Utterance], bool] = lambda _: False
) -> list[int]:
    """Tags utterances in place, and says which. "auto" leaves a mostly tagged transcript alone.

    Those of them for which `wants_tree` holds are parsed too.
    """
    utterances = transcript.utterances
    untagged = [index for index, utterance in enumerate(utterances) if lacks_tags(utterance)]
    untagged = _to_do(transcript, untagged, mode)
    for utterance, doc in _analysed([utterances[index] for index in untagged], with_trees=False):
        utterance.tokens = tuple(map(_tagged, utterance.tokens, doc))
        utterance.read_words = utterance.words = None
        utterance.source_tree = ""
    _parse([utterances[index] for index in untagged if wants_tree(utterances[index])])
    return untagged


def add_trees(transcript: Transcript, mode: str) -> list[int]:
    """The same for trees. Lemmas and features come with them, where the file has none."""
    if mode == "off":
        return []
    utterances = transcript.utterances
    bare = [i for i, u in enumerate(utterances) if u.words and not u.words[0].get("relation")]
    bare = _to_do(transcript, bare, mode)
    _parse([utterances[index] for index in bare])
    return bare


def _parse(utterances: list[Utterance]) -> None:
    """Gives each utterance a tree, in place."""
    for utterance, doc in _analysed(utterances, with_trees=True):
        if utterance.read_words is None:  # its tags are spaCy's too, and the tree improves them
            utterance.tokens = tuple(map(_tagged, utterance.tokens, doc))
            utterance.words = None
        utterance.words, utterance.source_tree = _parsed(utterance.words, doc), ""


def _to_do(transcript: Transcript, lacking: list[int], mode: str) -> list[int]:
    utterances = transcript.utterances
    if mode == "off" or not lacking:
        return []
    if mode == "auto" and 2 * len(lacking) <= sum(bool(each.tokens) for each in utterances):
        return []
    english = ("eng",) if transcript.language or seems_foreign(transcript) else ("eng", "")
    return [index for index in lacking if utterances[index].language in english]


def _analysed(utterances: list[Utterance], with_trees: bool) -> Iterator[tuple[Utterance, Any]]:
    for start in range(0, len(utterances), _BATCH):
        batch = utterances[start : start + _BATCH]
        docs = _tag([_as_written(utterance) for utterance in batch])
        for step in _PARSING if with_trees else ("attribute_ruler",):
            docs = list(_model().get_pipe(step).pipe(docs))
        yield from zip(batch, docs, strict=True)


def _tag(sentences: list[list[str]]) -> list[Any]:
    from spacy.tokens import Doc

    model = _model()
    tagger = model.get_pipe("tagger")
    whole = (Doc(model.vocab, w, sent_starts=[i == 0 for i in range(len(w))]) for w in sentences)
    docs = list(model.get_pipe("tok2vec").pipe(whole))
    names = [tagger.labels.index(label) for label in ("NNP", "NNPS")]
    best = []
    for doc, scores in zip(docs, tagger.model.predict(docs), strict=True):
        # Transcripts capitalise names. The model, trained on prose, takes "the red ball" for one.
        for token in doc:
            if token.is_lower:
                scores[token.i, names] = float("-inf")
        best.append(scores.argmax(axis=1))
    tagger.set_annotations(docs, best)
    return docs


@cache
def _model() -> Any:
    import spacy

    try:
        return spacy.load(MODEL, exclude=["senter", "ner"])
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"the tagger can't load ({cause}); reinstall: {HOW_TO_INSTALL}") from None


def _as_written(utterance: Utterance) -> list[str]:
    """With its capitals and final punctuation, which the model leans on."""
    capitals = {word.lower(): word for word in re.findall(r"\b[A-Z]\w*", utterance.text)}
    words = [_IN_PROSE.get(t.text, t.text.partition("@")[0]) or "@" for t in utterance.tokens]
    return [*(capitals.get(word, word) for word in words), "?" if "?" in utterance.text else "."]


def _tagged(token: Token, found: Any) -> Token:
    tag = "X" if "@" in token.text else "ADV" if found.tag_ == "WRB" else found.pos_ or "X"
    plural = found.tag_ in ("NNS", "NNPS") if tag in ("NOUN", "PROPN") else None
    return Token(token.text, tag, plural, found.tag_)


def _attachment(found: Any) -> tuple[str, Any]:
    """A word's relation and head."""
    if (found.dep_, found.tag_) == ("aux", "TO"):
        return "mark", found.head
    if (found.dep_, found.pos_) == ("npadvmod", "PROPN"):
        return "vocative", found.head
    # In UD "me" in "let me see" is the object of "let", and no subject.
    if _is_untensed_clause(found):
        return "xcomp", found.head
    if found.dep_ == "nsubj" and _is_untensed_clause(found.head):
        return "obj", found.head.head
    return _RELATIONS.get(found.dep_, found.dep_), found.head


def _is_untensed_clause(found: Any) -> bool:
    if found.dep_ != "ccomp" or found.i < found.head.i:
        return False
    return not any(each.tag_ in _TENSED for each in (found, *found.lefts))


def _parsed(given: Sequence[Word], doc: Any) -> list[Word]:
    nodes = [Node(found.pos_, found.lemma_) for found in doc]
    for node, found in zip(nodes, doc, strict=True):
        node.relation, head = _attachment(found)
        node.head = None if head.i == found.i else nodes[head.i]
    words = [
        Word(
            word.text,
            word.position,
            word.get("tag", found.pos_),
            word.get("lemma", found.lemma_),
            word.get("features", found.morph.to_dict()),
        )
        for word, found in zip(given, doc, strict=False)  # the doc ends with punctuation
    ]
    for node, word in zip(nodes, words, strict=False):
        node.word = word
    from_grasp(nodes, "eng")
    hang(words, nodes)
    return words
