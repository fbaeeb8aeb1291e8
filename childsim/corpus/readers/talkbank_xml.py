"""TalkBank XML.

NLTK's CHILDESCorpusReader keeps retracings, cuts a word at its first inner mark, and gives no
speakers, episodes or line numbers, so the elements are walked here.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from childsim.corpus.readers.people import Person, in_months, transcript_of
from childsim.corpus.readers.transcript import FOREIGN, UNKNOWN, Transcript, is_english
from childsim.corpus.readers.words import words_of
from childsim.corpus.utterance import Token, Utterance
from childsim.errors import InputError

_Said = tuple[int, str, tuple[Token, ...]]  # line, text and words

_MAX_DEPTH = 100
_GROUPS = ("g", "pg", "sg")
_NOT_SAID = ("retracing", "false start", "mor exclude")
_NOT_WORDS = ("omission", "fragment", "filler", "nonword", "incomplete")
_TERMINATORS = {"p": ".", "q": "?", "e": "!"}
_MARKERS = {"sfx": "-", "sfxf": "&", "mc": ":"}
_AGE = re.compile(r"P(\d{1,3})Y(?:(\d{1,3})M)?(?:(\d{1,3})D)?")


def read_xml(file: str, data: bytes) -> Transcript:
    root, said = _parse(file, data)
    if root.tag != "CHAT":
        raise InputError(f"{file}: not TalkBank XML: it starts with <{root.tag}>, not <CHAT>")
    people = {
        each.get("id", ""): Person(
            each.get("role", UNKNOWN),
            each.get("name", ""),
            in_months(_AGE.match(each.get("age", ""))),
        )
        for each in root.iter("participant")
    }
    language = "".join(root.get("Lang", "").replace(",", " ").split()[:1])
    transcript = transcript_of(file, people, language)
    link = "starts"
    for element in root:
        if element.tag == "comment" and element.get("type") == "New Episode":
            link = "starts"
        elif element.tag == "u":
            if not is_english(element.get("xml:lang") or language or "eng"):
                transcript.context_only[len(transcript.utterances)] = FOREIGN
            speaker = element.get("who", UNKNOWN)
            role = people.get(speaker, Person(UNKNOWN)).role
            line, text, words = said[element]
            transcript.utterances.append(
                Utterance(line, speaker, role, text, words, transcript.age_months, link)
            )
            link = "continues"
    return transcript


def _parse(file: str, data: bytes) -> tuple[Element, dict[Element, _Said]]:
    """A tree without namespaces, which vary between vintages, and what each <u> in it says."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    open_tags: list[tuple[str, int]] = []  # with their lines
    said = {}

    def start(name: str, attributes: dict[str, str]) -> None:
        open_tags.append((name.rpartition(":")[2], parser.CurrentLineNumber))
        if len(open_tags) > _MAX_DEPTH:
            raise ValueError(f"elements are nested more than {_MAX_DEPTH} deep")
        builder.start(open_tags[-1][0], attributes)

    def end(_: str) -> None:
        tag, line = open_tags.pop()
        element = builder.end(tag)
        if tag == "u":
            tokens = list(_tokens(element))
            words = tuple(word for pair in tokens for word in words_of(*pair))
            said[element] = (line, " ".join(token for token, _ in tokens), words)
            del element[:]  # as a tree, it takes twenty times the file's size

    def refuse_entities(*_: object) -> None:
        raise ValueError("it declares entities, which TalkBank's files never do")

    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = refuse_entities
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise InputError(f"{file}: not readable as XML: {error}") from None
    return builder.close(), said


def _tokens(parent: Element) -> Iterator[tuple[str, str]]:
    """Each token that was finally said and its tag, both as CHAT writes them."""
    for element in parent:
        if element.tag in _GROUPS:
            if not any(k.get("type", "").startswith(_NOT_SAID) for k in element.findall("k")):
                yield from _tokens(element)
        elif element.tag == "w":
            replacement = element.find("replacement")
            if replacement is not None and replacement.get("real") != "true":
                yield from _tokens(replacement)
            elif element.get("type") not in _NOT_WORDS:
                yield _spelling(element), _item(element)
        elif element.tag == "tagMarker" or (element.tag, element.get("type")) == ("s", "comma"):
            yield ",", ""
        elif element.tag == "t":
            yield _TERMINATORS.get(element.get("type", ""), "..."), ""


def _spelling(word: Element) -> str:
    text = word.text or ""
    for mark in word:
        if mark.tag == "shortening":
            text += mark.text or ""
        elif mark.tag == "wk" and mark.get("type") == "cmp":
            text += "+"
        elif mark.get("label") == "repeated-segment":
            text += "↫"
        text += mark.tail or ""
    return "".join(text.split())


def _item(word: Element) -> str:
    tiers = {mor.get("type", "mor"): mor for mor in word.findall("mor")}
    for name in ("mor", "umor", "trn"):
        if name in tiers:
            parts = [tiers[name], *tiers[name].findall("mor-post")]
            return "~".join(_morph(m) for part in parts for m in part if m.tag in ("mw", "mwc"))
    return ""


def _morph(morph: Element) -> str:
    prefixes = "".join(f"{prefix.text}#" for prefix in morph.findall("mpfx"))
    category = ":".join(level.text or "" for level in morph.findall("pos/*"))
    compound = "".join(f"+{_morph(part)}" for part in morph.findall("mw"))
    marks = (_MARKERS.get(mk.get("type", ""), "-") + (mk.text or "") for mk in morph.findall("mk"))
    return f"{prefixes}{category}|{compound}{morph.findtext('stem', '')}{''.join(marks)}"
