"""A transcript's coded words as rows of a sheet."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import PurePath

from childsim.corpus.coder import CodedWord
from childsim.corpus.readers import Transcript
from childsim.corpus.tally import Group, Row, digest

_CONTEXT_CHARACTERS = 2000


def new_rows(
    transcript: Transcript, groups: list[Group | None], words: list[CodedWord], window: int
) -> Iterator[Row]:
    keys = _utterance_keys(transcript)
    so_far: Counter[int] = Counter()
    for word in words:
        utterance = transcript.utterances[word.utterance]
        so_far[word.utterance] += 1
        cells = {
            "file": transcript.file,
            "line": utterance.line,
            "child": transcript.child.name,
            "speaker": utterance.speaker,
            "role": utterance.role,
            "age_months": "" if utterance.age is None else utterance.age,
            "context": _context(transcript, word.utterance, window),
            "utterance": utterance.text,
            "word_number": "" if word.position is None else word.position + 1,
            **word.cells,
            "type": word.type,
            "reason": word.reason,
            "doubt": round(word.doubt, 3),
            "needs_review": word.needs_review,
            "key": f"k{keys[word.utterance]}-{so_far[word.utterance]}",
        }
        texts = {name: _text(value) for name, value in cells.items()}
        yield Row(groups[word.utterance], defaultdict(str, texts))


def _text(value: object) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else " ".join(str(value).split())


def _utterance_keys(transcript: Transcript) -> list[str]:
    """From the words and not the line, so that two people's sheets have the same keys."""
    stem, child = PurePath(transcript.file).stem, transcript.child.name
    name = f"{stem} {transcript.part} {child} {transcript.age_months}"
    so_far: Counter[str] = Counter()
    keys = []
    for utterance in transcript.utterances:
        said = " ".join([utterance.speaker, *(word.text for word in utterance.tokens)])
        so_far[said] += 1
        keys.append(digest(f"{name} {so_far[said]} {said}"))
    return keys


def _context(transcript: Transcript, index: int, window: int) -> str:
    turns: list[str] = []
    shown = min(max(window, 3), 30)
    while len(turns) < shown and index and transcript.utterances[index].link == "continues":
        index -= 1
        turns.append(f"{transcript.utterances[index].speaker}: {transcript.utterances[index].text}")
    if transcript.utterances[index].link == "gap":
        turns.append("(speech missing)")
    return " | ".join(reversed(turns))[-_CONTEXT_CHARACTERS:]
