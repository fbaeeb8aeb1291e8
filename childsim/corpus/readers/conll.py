"""CoNLL-U, with the comments that UD_English-CHILDES uses for speaker, age and order."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from conllu.exceptions import ParseException
from conllu.parser import parse_comment_line

from childsim.corpus.readers.ages import age_in, rounded
from childsim.corpus.readers.conll_words import Conventions, conventions_of, tokens_in, words_in
from childsim.corpus.readers.english_forms import english_share
from childsim.corpus.readers.main_tier import is_speech
from childsim.corpus.readers.people import Person, child_of, maybe_children
from childsim.corpus.readers.transcript import (
    MAX_UTTERANCE_CHARACTERS,
    REPEATED,
    TOO_LONG,
    UNKNOWN,
    Child,
    Transcript,
    language_code,
)
from childsim.corpus.utterance import Token, Utterance
from childsim.errors import InputError
from childsim.tables import MISSING


class _Sentence(NamedTuple):
    document: int
    child: Child
    name: str  # its sent_id
    said: list[str]
    utterance: Utterance
    after_gap: bool  # the sentence before it was left out

    @property
    def recording(self) -> tuple[int, str, str, float | None]:
        return self.document, self.child.corpus, self.child.name, self.utterance.age


def read_conllu(file: str, text: str, seen: set[int]) -> list[Transcript]:
    """One transcript for each recording. `seen` holds the sentences that other files have given."""
    whole = Transcript(file)
    sentences = list(_sentences(whole, text))
    if not any(sentence.said for sentence in sentences):
        if any(problem.message == TOO_LONG for problem in whole.problems):
            raise InputError(str(whole.problems[0]))
        raise InputError(f"{file}: not CoNLL-U: it has no lines of ten columns")
    numbered = all(re.fullmatch(r"[0-9]{1,18}", sentence.name) for sentence in sentences)
    if numbered:
        sentences.sort(key=lambda each: (each.document, each.child.corpus, int(each.name)))
    sentences = _without_repeats(sentences)
    sampled = numbered and any(_skips(*pair) for pair in pairwise(sentences))
    links = [_link(*pair, sampled) for pair in pairwise(sentences)]
    links.insert(0, "gap" if sampled and int(sentences[0].name) > 1 else "starts")
    transcripts: dict[object, Transcript] = {}
    for sentence, link in zip(sentences, links, strict=True):
        utterance = sentence.utterance
        if (transcript := transcripts.get(sentence.recording)) is None:
            part = str(len(transcripts) + 1) if transcripts else ""
            transcript = Transcript(file, sentence.child, utterance.age, utterance.language, part)
            transcripts[sentence.recording] = transcript
        if sentence.after_gap or link != "continues":
            transcript.next_link = "gap" if sentence.after_gap else link
        transcript.add(utterance, sentence.said, REPEATED if _was_seen(sentence, seen) else "")
    for transcript in transcripts.values():
        people = {each.speaker: Person(each.role) for each in transcript.utterances}
        transcript.maybe_children = maybe_children(people, transcript.age_months)
    transcripts[sentences[0].recording].problems = whole.problems
    return list(transcripts.values())


def _was_seen(sentence: _Sentence, seen: set[int]) -> bool:
    if sentence.child.corpus == UNKNOWN or not sentence.name:
        return False  # two files may well each have a sentence 1
    identity = hash((sentence.child.corpus, sentence.name, sentence.utterance.text))
    was_seen = identity in seen
    seen.add(identity)
    return was_seen


def _without_repeats(sentences: list[_Sentence]) -> list[_Sentence]:
    first: dict[object, _Sentence] = {}
    for each in sentences:
        name = each.name or each.utterance.line
        first.setdefault((each.document, each.child.corpus, name, each.utterance.text), each)
    return list(first.values())


def _skips(before: _Sentence, this: _Sentence) -> bool:
    return before.document == this.document and int(this.name) - int(before.name) not in (0, 1)


def _link(before: _Sentence, this: _Sentence, sampled: bool) -> str:
    if before.recording == this.recording:
        return "gap" if sampled and _skips(before, this) else "continues"
    # UD_English-CHILDES interleaves its sessions' numbers, so a new one is seldom a true start.
    return "gap" if sampled and before.document == this.document else "starts"


def _sentences(transcript: Transcript, text: str) -> Iterator[_Sentence]:
    document, conventions, after_gap = 0, conventions_of(text), False
    # Judged on the whole file, since a sample may hold only a few words of a recording.
    forms = (match[1].lower() for match in re.finditer(r"\n\d+\t([^\t]+)", text))
    if (english_share(forms, at_least=200) or 0) > 0.2:
        conventions = conventions._replace(language="eng")
    for line, comments, rows in _blocks(text):
        document += "newdoc" in comments or "newdoc id" in comments
        if stated := comments.get("language") or comments.get("lang"):
            conventions = conventions._replace(language=language_code(stated))
        said = [row[1] for row in rows if len(row) > 1 and row[0].isdigit()]
        if len(" ".join(said)) > MAX_UTTERANCE_CHARACTERS:
            transcript.report(line, TOO_LONG)
            after_gap = True
        elif rows:
            utterance = _utterance(transcript, line, comments, rows, said, conventions)
            sex = comments.get("speaker_gender", "")  # like the age, it is the child's
            child = _child(comments.get("corpus_name", ""), comments.get("child_name", ""), sex)
            yield _Sentence(
                document, child, comments.get("sent_id", ""), said, utterance, after_gap
            )
            after_gap = False


@lru_cache(1024)
def _child(corpus: str, name: str, sex: str) -> Child:
    corpus, name, sex = ("" if each in MISSING else each for each in (corpus, name, sex))
    return child_of(corpus, Person("", name, sex=sex))


def _utterance(
    transcript: Transcript,
    line: int,
    comments: dict[str, str],
    rows: list[list[str]],
    said: list[str],
    conventions: Conventions,
) -> Utterance:
    try:
        rows = rows if any(map(is_speech, said)) else []  # CHAT's 0 and www survive conversion
        tokens, read_words = tokens_in(rows, conventions), partial(words_in, rows, conventions)
    except (ParseException, ValueError):  # int() refuses thousands of digits
        transcript.report(line, "a word's line is not CoNLL-U; the sentence's tags left out")
        words = filter(lambda word: any(map(str.isalnum, word)), said)
        tokens, read_words = tuple(Token(word.lower(), "") for word in words), None
    try:
        age = age_in(comments.get("speaker_age", ""))
    except ValueError as error:
        transcript.report(line, f"speaker_age left out: it {error}")
        age = None
    role = comments.get("speaker_role") or UNKNOWN
    speaker = comments.get("speaker_code") or comments.get("speaker") or role
    shown = comments.get("text") or " ".join(token.text for token in tokens)
    months = age and rounded(age)
    return Utterance(
        line, speaker, role, shown, tokens, months, "", conventions.language, read_words
    )


def _blocks(text: str) -> Iterator[tuple[int, dict[str, str], list[list[str]]]]:
    """conllu's own sentence reader gives no line numbers, and stops at the first bad line."""
    start = 0
    comments: dict[str, str] = {}
    rows: list[list[str]] = []
    for line, content in enumerate(text.split("\n"), start=1):
        if not (content := content.strip().removeprefix("\ufeff")):  # joined files keep their marks
            continue  # it needn't end a sentence, since some programs double every line break
        is_comment = content[0] == "#"
        begins = is_comment or content.startswith(("1\t", "1 ", "1-"))
        if begins and rows and (is_comment or not rows[-1][0].startswith("1-")):
            yield start, comments, rows
            start, comments, rows = 0, {}, []
        if is_comment:
            comments.update(_comment(content))
        else:
            rows.append(content.split("\t") if "\t" in content else content.split())
        start = start or line
    yield start, comments, rows


@lru_cache(1024)
def _comment(line: str) -> list[tuple[str, str]]:
    return [(key.lower(), value or "") for key, value in parse_comment_line(line)]
