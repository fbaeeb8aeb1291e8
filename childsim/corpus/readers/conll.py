"""CoNLL-U, with the comments that UD_English-CHILDES uses for speaker, age and order."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_comment_line, parse_dict_value, parse_line

from childsim.corpus.readers.people import age_in
from childsim.corpus.readers.transcript import REPEATED, UNKNOWN, Child, Transcript
from childsim.corpus.readers.words import CACHED, UD_TAGS, split_clitics
from childsim.corpus.utterance import Token, Utterance, Word, add_tree
from childsim.errors import InputError

_USED_FIELDS = 6  # up to FEATS; the trees are not used


class _Sentence(NamedTuple):
    document: int
    corpus: str
    name: str  # its sent_id
    child: str
    utterance: Utterance


def read_conllu(file: str, text: str, seen: set[int]) -> list[Transcript]:
    """One transcript for each child. `seen` holds the sentences that other files have given."""
    whole = Transcript(file)
    sentences = list(_sentences(whole, text))
    if not any(sentence.utterance.tokens for sentence in sentences):
        raise InputError(f"{file}: not CoNLL-U: it has no lines of ten columns")
    numbered = all(re.fullmatch(r"[0-9]{1,18}", sentence.name) for sentence in sentences)
    if numbered:
        sentences.sort(key=lambda each: (each.document, each.corpus, int(each.name)))
    sentences = _without_repeats(sentences)
    sampled = numbered and any(_skips(*pair) for pair in pairwise(sentences))
    links = [_link(*pair, sampled) for pair in pairwise(sentences)]
    links.insert(0, "gap" if sampled and int(sentences[0].name) > 1 else "starts")
    transcripts: dict[str, Transcript] = {}
    for sentence, link in zip(sentences, links, strict=True):
        if sentence.child not in transcripts:
            transcripts[sentence.child] = Transcript(
                file, Child(name=sentence.child), part=sentence.child
            )
        transcript = transcripts[sentence.child]
        # Without a corpus name, two files may well each have a sentence 1.
        if sentence.corpus and sentence.name:
            identity = hash((sentence.corpus, sentence.name, sentence.utterance.text))
            if identity in seen:
                transcript.context_only[len(transcript.utterances)] = REPEATED
            seen.add(identity)
        sentence.utterance.link = link
        transcript.utterances.append(sentence.utterance)
    for transcript in transcripts.values():
        ages = {utterance.age for utterance in transcript.utterances}
        transcript.age_months = ages.pop() if len(ages) == 1 else None
    transcripts[sentences[0].child].problems = whole.problems
    return list(transcripts.values())


def _without_repeats(sentences: list[_Sentence]) -> list[_Sentence]:
    first: dict[object, _Sentence] = {}
    for each in sentences:
        name = each.name or each.utterance.line
        first.setdefault((each.document, each.corpus, name, each.utterance.text), each)
    return list(first.values())


def _skips(before: _Sentence, this: _Sentence) -> bool:
    return before.document == this.document and int(this.name) - int(before.name) not in (0, 1)


def _link(before: _Sentence, this: _Sentence, sampled: bool) -> str:
    if before.document != this.document:
        return "starts"
    sessions = [(each.corpus, each.child, each.utterance.age) for each in (before, this)]
    if sessions[0] != sessions[1]:
        # UD_English-CHILDES interleaves its sessions' numbers, so this is seldom a true start.
        return "gap" if sampled else "starts"
    return "gap" if sampled and _skips(before, this) else "continues"


def _sentences(transcript: Transcript, text: str) -> Iterator[_Sentence]:
    document = 0
    for line, comments, rows in _blocks(text):
        document += "newdoc" in comments or "newdoc id" in comments
        if not rows:
            continue
        try:
            words = [word for row in rows for word in _words(*row[:_USED_FIELDS])]
        except (ParseException, ValueError):  # int() refuses thousands of digits
            transcript.report(line, "a word's line is not CoNLL-U; the sentence's tags left out")
            forms = [row[1].lower() for row in rows if len(row) > 1 and row[0].isdigit()]
            words = [Token(form, "") for form in forms]
        while words and not any(map(str.isalnum, words[-1].text)):
            words.pop()
        try:
            age = age_in(comments.get("speaker_age", ""))
        except ValueError as error:
            transcript.report(line, f"speaker_age left out: it {error}")
            age = None
        role = comments.get("speaker_role") or UNKNOWN
        speaker = comments.get("speaker_code") or comments.get("speaker") or role
        shown = comments.get("text") or " ".join(word.text for word in words)
        utterance = Utterance(line, speaker, role, shown, tuple(words), age and round(age, 2))
        utterance.read_words = partial(_sentence_words, rows)
        corpus = comments.get("corpus_name", "")
        child = comments.get("child_name") or (f"{UNKNOWN} ({corpus})" if corpus else UNKNOWN)
        yield _Sentence(document, corpus, comments.get("sent_id", ""), child, utterance)


def _blocks(text: str) -> Iterator[tuple[int, dict[str, str], list[list[str]]]]:
    """conllu's own sentence reader gives no line numbers, and stops at the first bad line."""
    start = 0
    comments: dict[str, str] = {}
    rows: list[list[str]] = []
    for line, content in enumerate([*re.split(r"\r\n?|\n", text), ""], start=1):
        content = content.strip()
        is_comment = content.startswith("#")
        if start and (not content or (is_comment and rows)):
            yield start, comments, rows
            start, comments, rows = 0, {}, []
        if is_comment:
            comments.update(_comment(content))
        elif content:
            rows.append(content.split("\t") if "\t" in content else content.split())
        if content and not start:
            start = line


@lru_cache(1024)
def _comment(line: str) -> list[tuple[str, str]]:
    return [(key.lower(), value or "") for key, value in parse_comment_line(line)]


@lru_cache(CACHED)
def _words(*cells: str) -> tuple[Token, ...]:
    if len(cells) < _USED_FIELDS:
        raise ParseException("too few columns")
    token = parse_line("\t".join(cells), DEFAULT_FIELDS[:_USED_FIELDS])
    if not isinstance(token["id"], int):  # the span over a contraction, or an empty node
        return ()
    tag, fine = cells[3].upper(), token.get("xpos") or ""
    tag = tag if tag in UD_TAGS else ""
    grammatical_number = (token.get("feats") or {}).get("Number")
    plural = None
    if tag in ("NOUN", "PROPN") and (grammatical_number or fine.startswith("NN")):
        plural = grammatical_number in ("Plur", "Ptan") or fine in ("NNS", "NNPS")
    text = cells[1].lower().replace("’", "'")
    host, *clitics = [text] if text == "n't" else split_clitics(text)
    source_tag = fine or tag
    return (
        Token(host, tag, plural, source_tag),
        *(Token(clitic, tag and "PART", None, source_tag) for clitic in clitics),
    )


def _sentence_words(rows: list[list[str]]) -> list[Word]:
    rows = [[*row, *"_" * 8] for row in rows if row[0].isdigit()]
    while rows and not any(map(str.isalnum, rows[-1][1])):
        rows.pop()
    words = [
        Word(
            row[1].lower(),
            place,
            row[3].strip("_"),
            row[2].strip("_"),
            parse_dict_value(row[5]) or {},
        )
        for place, row in enumerate(rows)
    ]
    if all(row[6].isdigit() for row in rows):
        add_tree(words, [int(row[6]) - 1 for row in rows], [row[7] for row in rows])
    return words
