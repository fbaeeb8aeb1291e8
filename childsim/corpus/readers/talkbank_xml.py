"""TalkBank XML.

NLTK's CHILDESCorpusReader keeps retracings, cuts a word at its first inner mark, and gives no
speakers, episodes or line numbers, so the elements are walked here.
"""

import re
from collections import deque
from collections.abc import Iterator
from functools import partial
from sys import intern
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from childsim.corpus.readers.ages import in_months
from childsim.corpus.readers.main_tier import SINGING
from childsim.corpus.readers.people import Person, transcript_of
from childsim.corpus.readers.transcript import (
    EXCLUDED,
    MAX_UTTERANCE_CHARACTERS,
    MISALIGNED,
    TOO_LONG,
    UNKNOWN,
    Transcript,
    language_code,
)
from childsim.corpus.readers.words import tokens_of, words_of
from childsim.corpus.utterance import Utterance
from childsim.errors import InputError

_MAX_DEPTH = 100
_GROUPS = ("g", "pg", "sg")
_NOT_SAID = ("retracing", "false start", "mor exclude")
_NOT_WORDS = {
    "omission": "0",
    "fragment": "&+",
    "filler": "&-",
    "nonword": "&~",
    "incomplete": "&+",
}
_MARKS = {
    "quoted metareference": "@q",
    "singing": "@si",
    "words to be excluded": "@x",
    "onomatopoeia": "@o",
    "babbling": "@b",
    "word play": "@wp",
}
_TERMINATORS = {"p": ".", "q": "?", "e": "!"}
_MARKERS = {"sfx": "-", "sfxf": "&", "mc": ":"}
_AGE = re.compile(r"P(?=\d)(?:(\d{1,3})Y)?(?:(\d{1,3})M)?(?:(\d{1,3})D)?")


class _Said(NamedTuple):
    """An utterance as CHAT writes it."""

    line: int
    speaker: str
    language: str  # "" if it is the file's
    text: str
    pieces: tuple[str, ...]
    items: tuple[str, ...]  # of %mor
    gra: str
    excluded: bool


def read_xml(file: str, data: bytes) -> Transcript:
    root, turns = _parse(file, data)
    if root.tag != "CHAT":
        raise InputError(f"{file}: not TalkBank XML: it starts with <{root.tag}>, not <CHAT>")
    people = {
        each.get("id", ""): Person(
            each.get("role", UNKNOWN),
            each.get("name", ""),
            in_months(_AGE.match(each.get("age", ""))),
            *(each.get(name, "") for name in ("sex", "group", "SES")),
        )
        for each in root.iter("participant")
    }
    language = language_code(root.get("Lang", ""))
    transcript = transcript_of(file, root.get("Corpus", ""), people, language)
    while turns:  # each is let go once it is used
        if said := turns.popleft():
            role = people.get(said.speaker, Person(UNKNOWN)).role
            _add_utterance(transcript, role, said.language or language, said)
        else:
            transcript.next_link = "starts"
    return transcript


def _add_utterance(transcript: Transcript, role: str, language: str, said: _Said) -> None:
    if len(said.text) > MAX_UTTERANCE_CHARACTERS:
        return transcript.leave_out(said.line, TOO_LONG)
    tokens, aligned = tokens_of(said.pieces, said.items, language)
    if tokens and not aligned:
        transcript.report(said.line, MISALIGNED)
    utterance = Utterance(said.line, said.speaker, role, said.text, tokens, transcript.age_months)
    utterance.language = language
    utterance.read_words = partial(words_of, said.pieces, said.items, said.gra, language)
    utterance.source_tree = said.gra
    return transcript.add(utterance, said.pieces, EXCLUDED if said.excluded else "")


def _parse(file: str, data: bytes) -> tuple[Element, deque[_Said | None]]:
    """A tree without namespaces, which vary between vintages, and apart from it the utterances.

    None stands for a new episode.
    """
    builder, parser = TreeBuilder(), expat.ParserCreate()
    open_tags: list[tuple[Element, int]] = []  # with their lines
    turns: deque[_Said | None] = deque()

    def start(name: str, attributes: dict[str, str]) -> None:
        element = builder.start(name.rpartition(":")[2], attributes)
        open_tags.append((element, parser.CurrentLineNumber))
        if len(open_tags) > _MAX_DEPTH:
            raise ValueError(f"elements are nested more than {_MAX_DEPTH} deep")

    def end(_: str) -> None:
        element, line = open_tags.pop()
        builder.end(element.tag)
        if len(open_tags) != 1:
            return
        if element.tag == "u":
            turns.append(_said(line, element))
            del open_tags[0][0][-1]  # as a tree, it takes twenty times the file's size
        elif element.tag == "comment" and element.get("type") == "New Episode":
            turns.append(None)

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
    return builder.close(), turns


def _said(line: int, utterance: Element) -> _Said:
    _mark_cited_and_sung(utterance)
    elements = list(_finally_said(utterance))
    tiers = {mor.get("type", "mor") for mor in utterance.iter("mor")}
    tier = next((name for name in ("mor", "umor", "trn") if name in tiers), "")
    mors = [
        mor for each in elements for mor in each.findall("mor") if mor.get("type", "mor") == tier
    ]
    entries = (
        "|".join(gra.get(name, "") for name in ("index", "head", "relation"))
        for mor in mors
        for gra in mor.iter("gra")
    )
    # The tree lists a clitic that comes first after its host.
    in_order = sorted(entries, key=lambda entry: entry.partition("|")[0].zfill(9))
    postcodes = {(each.text or "").strip().lower() for each in utterance.findall("postcode")}
    return _Said(
        line,
        intern(utterance.get("who", UNKNOWN)),
        language_code(utterance.get("xml:lang", "")),
        " ".join(_written(each) for each in elements if each.get("type") not in _NOT_WORDS),
        tuple(intern(_piece(each)) for each in elements),
        tuple(intern(_item(mor)) for mor in mors),
        " ".join(in_order),
        "exc" in postcodes,
    )


def _mark_cited_and_sung(utterance: Element) -> None:
    """Where the mark is around the words, and not on them."""
    for group in (utterance, *utterance.iter("g")):
        for before, word, after in zip(group, group[1:], group[2:], strict=False):
            if before.tag == after.tag == "quotation" and before.get("type") == "begin":
                word.attrib.setdefault("formType", "quoted metareference")
        if SINGING.search(group.findtext("ga[@type='paralinguistics']", "")):
            for word in group.iter("w"):
                word.attrib.setdefault("formType", "singing")


def _finally_said(parent: Element) -> Iterator[Element]:
    """The words and punctuation that are left after retracings and replacements."""
    for element in parent:
        if element.tag in _GROUPS:
            if not any(k.get("type", "").startswith(_NOT_SAID) for k in element.findall("k")):
                yield from _finally_said(element)
        elif element.tag == "w":
            replacement = element.find("replacement")
            if replacement is not None and replacement.get("real") != "true":
                yield from _finally_said(replacement)
            else:
                yield element
        elif element.tag in ("t", "tagMarker") or element.get("type") == "comma":
            yield element


def _written(element: Element) -> str:
    if element.tag == "t":
        return _TERMINATORS.get(element.get("type", ""), "...")
    return _spelling(element) if element.tag == "w" else ","


def _piece(element: Element) -> str:
    """With the marks that CHAT gives it. A word that is all in parentheses was not said."""
    text = _written(element)
    unsaid = "0" if element.findtext("shortening") == text else ""
    return _NOT_WORDS.get(element.get("type", ""), unsaid) + text + _mark(element)


def _mark(word: Element) -> str:
    if (languages := word.find("langs")) is not None:
        return "@s:" + "+".join("".join(languages.itertext()).split())
    return _MARKS.get(word.get("formType", ""), "")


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


def _item(mor: Element) -> str:
    def morphs(parents: list[Element]) -> list[str]:
        return [_morph(each) for parent in parents for each in parent if each.tag in ("mw", "mwc")]

    before = "".join(f"{clitic}$" for clitic in morphs(mor.findall("mor-pre")))
    omitted = "0" if mor.get("omitted") == "true" else ""
    return omitted + before + "~".join(morphs([mor, *mor.findall("mor-post")])) or "."


def _morph(morph: Element) -> str:
    prefixes = "".join(f"{prefix.text}#" for prefix in morph.findall("mpfx"))
    category = ":".join(level.text or "" for level in morph.findall("pos/*"))
    compound = "".join(f"+{_morph(part)}" for part in morph.findall("mw"))
    marks = (_MARKERS.get(mk.get("type", ""), "-") + (mk.text or "") for mk in morph.findall("mk"))
    return f"{prefixes}{category}|{compound}{morph.findtext('stem', '')}{''.join(marks)}"
