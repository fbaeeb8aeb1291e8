"""Utterance tables exported from childes-db."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from childsim.corpus.readers.people import age_in
from childsim.corpus.readers.transcript import UNKNOWN, Child, Transcript
from childsim.corpus.readers.words import CACHED, spelling, split_clitics, words_of
from childsim.corpus.utterance import Token, Utterance
from childsim.errors import InputError
from childsim.tables import MISSING, Row, find_table, number

COLUMNS = ("transcript_id", "utterance_order", "gloss", "speaker_role")
_DAYS_PER_MONTH = 365.2425 / 12  # as childesr converts them
_OLDEST_MONTHS = 18 * 12  # a table with a greater age is in days
_LONGEST_TO_ALIGN = 200  # words; aligning takes cubic time at worst


class _Turn(NamedTuple):
    order: float
    utterance: Utterance


def read_childes_db(file: str, data: bytes) -> list[Transcript] | None:
    """None where the file is some other table."""
    rows = find_table(Path(file), COLUMNS, data)
    if rows is None:
        return None
    transcripts: dict[str, Transcript] = {}
    turns: dict[str, list[_Turn]] = defaultdict(list)
    for line, row in rows:
        name = row["transcript_id"]
        if name not in transcripts:
            child = _cell(row, "target_child_name") or _cell(row, "target_child_id") or UNKNOWN
            language = "".join(_cell(row, "language").replace(",", " ").split()[:1])
            transcripts[name] = Transcript(file, Child(name=child), language=language, part=name)
        try:
            turns[name].append(_turn(transcripts[name], line, row))
        except ValueError as error:
            transcripts[name].report(line, f"row left out: {error}")
    ages = [turn.utterance.age or 0 for each in turns.values() for turn in each]
    if not ages:
        first = "".join(f" ({each.problems[0]})" for each in list(transcripts.values())[:1])
        raise InputError(f"{file}: the table has no readable rows{first}")
    real = next(transcripts[name] for name in transcripts if turns[name])
    for name in [name for name in transcripts if not turns[name]]:  # rows of notes or totals
        real.problems += transcripts.pop(name).problems
    oldest = max(ages)
    in_days = oldest > _OLDEST_MONTHS
    unit = f"Ages in {Path(file).name} were read as {'days' if in_days else 'months'}."
    for name, transcript in transcripts.items():
        transcript.notes += [unit] if oldest else []
        transcript.utterances += _in_order(transcript, turns.pop(name), in_days)
        transcript.age_months = transcript.utterances[0].age
    return [transcripts[name] for name in sorted(transcripts)]


def _cell(row: Row, column: str) -> str:
    text = row.get(column, "")
    return "" if text in MISSING else text


def _turn(transcript: Transcript, line: int, row: Row) -> _Turn:
    if "\n" in "".join(row.values()):
        raise ValueError("a quote that is not closed joins the next lines to it")
    if not (row["speaker_role"] or row["gloss"]):
        raise ValueError("it has neither a speaker_role nor a gloss")
    try:
        order = number(row["utterance_order"], marks="")
    except ValueError as error:
        raise ValueError(f"utterance_order {error}") from None
    if not order.is_integer():
        raise ValueError(f"utterance_order {row['utterance_order']!r} is not a whole number")
    try:
        age = age_in(row.get("target_child_age", ""))
    except ValueError as error:
        transcript.report(line, f"target_child_age left out: it {error}")
        age = None
    gloss, role = _cell(row, "gloss"), _cell(row, "speaker_role") or UNKNOWN
    tokens = list(filter(spelling, gloss.split()))
    tags = _cell(row, "part_of_speech").split()
    stems = _cell(row, "stem").split() or tokens
    if tags and (len(tags) != len(stems) or len(tokens) > _LONGEST_TO_ALIGN):
        transcript.report(line, "the words and their tags don't line up; tags left out")
        tags = []
    pairs = _aligned(tokens, stems, tags) if tags else [(token, "", "") for token in tokens]
    words = tuple(word for pair in pairs for word in _words(*pair))
    speaker = _cell(row, "speaker_code") or role
    return _Turn(order, Utterance(line, speaker, role, gloss, words, age))


def _aligned(
    tokens: list[str], stems: list[str], tags: list[str]
) -> Iterator[tuple[str, str, str]]:
    """Tags line up with the stems. The gloss has the words as spoken, and some without a stem."""
    if len(tokens) == len(stems):
        yield from zip(tokens, stems, tags, strict=True)
        return
    onsets = [[spelling(word)[:3] for word in words] for words in (tokens, stems)]
    matcher = SequenceMatcher(None, onsets[0][::-1], onsets[1][::-1], autojunk=False)
    # Matched from the end, since the last of a repeated word is the one that counts.
    partner = {
        len(tokens) - 1 - i: len(stems) - 1 - j
        for _, i1, i2, j1, j2 in matcher.get_opcodes()
        for i, j in zip(range(i1, i2), range(j1, j2), strict=False)
    }
    tagged = {spelling(tokens[index]) for index in partner}
    for index, token in enumerate(tokens):
        if index in partner:
            yield token, stems[partner[index]], tags[partner[index]]
        elif spelling(token) not in tagged:
            yield token, "", ""


@lru_cache(CACHED)
def _words(token: str, stem: str, tag: str) -> tuple[Token, ...]:
    if not tag:
        return words_of(token)
    tag, stem = tag.partition("~")[0], stem.partition("~")[0]
    host = split_clitics(spelling(token))[0]
    # The table has no suffixes, so a plural shows only as a noun that differs from its stem.
    irregular = host.endswith(("men", "children", "feet", "teeth", "mice", "geese", "people"))
    plural = tag in ("n", "noun") and host != stem.lower() and (host.endswith("s") or irregular)
    return words_of(token, f"{tag}|{stem}{'-PL' * plural}")


def _in_order(transcript: Transcript, turns: list[_Turn], in_days: bool) -> Iterator[Utterance]:
    before = None
    usual_age = next(filter(None, (turn.utterance.age for turn in turns)), None)
    for order, utterance in sorted(turns, key=lambda turn: turn.order):
        if order == before:
            transcript.report(utterance.line, "row left out: its utterance_order came before")
            continue
        if before is None:
            link = "starts" if order <= 1 else "gap"
        else:
            link = "continues" if order == before + 1 else "gap"
        age = utterance.age or usual_age
        months = age and round(age / (_DAYS_PER_MONTH if in_days else 1), 2)
        utterance.age, utterance.link = months, link
        yield utterance
        before = order
