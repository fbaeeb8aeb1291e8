"""Utterance tables exported from childes-db."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from operator import itemgetter
from pathlib import Path

from childsim.corpus.readers.ages import OLDEST_YEARS, PER_MONTH, age_in, rounded, unit_of
from childsim.corpus.readers.glosses import LONGEST_TO_ALIGN, aligned
from childsim.corpus.readers.main_tier import spelling
from childsim.corpus.readers.people import Person, child_of, maybe_children
from childsim.corpus.readers.transcript import (
    MAX_UTTERANCE_CHARACTERS,
    MISALIGNED,
    UNKNOWN,
    Transcript,
    language_code,
)
from childsim.corpus.readers.words import tokens_of, words_of
from childsim.corpus.utterance import Utterance, Word
from childsim.errors import InputError
from childsim.tables import MAX_TABLE_MB, MISSING, Row, find_table, number, plain_name

COLUMNS = ("transcript_id", "utterance_order", "gloss", "speaker_role")
MAX_ROWS = 3_000_000
_OTHER_COLUMNS = ("stem", "part_of_speech", "speaker_code", "language", "corpus_name", "type")
_TERMINATORS = {"declarative": " .", "question": " ?", "imperative": " !"}  # in the column type
# Each with its unit, where its name says so.
_AGE_COLUMNS = {f"target_child_age_{unit}": unit for unit in PER_MONTH} | {"target_child_age": ""}


_Turn = tuple[float, Utterance]  # with its utterance_order


def read_childes_db(file: str, data: bytes) -> list[Transcript]:
    """None of them where the file is some other table."""
    is_parquet = file.lower().endswith(".parquet")
    rows = _parquet_rows(file, data) if is_parquet else find_table(Path(file), COLUMNS, data)
    if rows is None:
        return []
    transcripts: dict[str, Transcript] = {}
    turns: dict[str, list[_Turn]] = defaultdict(list)
    for line, row in rows:
        name = row["transcript_id"]
        if name not in transcripts:
            transcripts[name] = _transcript(file, row)
        try:
            turns[name].append((_order(row), _utterance(transcripts[name], line, row)))
        except ValueError as error:
            transcripts[name].report(line, f"row left out: {error}")
    problems = [
        problem for name in transcripts if not turns[name] for problem in transcripts[name].problems
    ]
    real = {name: transcript for name, transcript in transcripts.items() if turns[name]}
    if not real:
        cause = f" ({problems[0]})" if problems else ""
        raise InputError(f"{file}: the table has no readable rows{cause}")
    first = next(iter(real.values()))
    first.problems += problems  # of rows of notes or totals, which make no transcript
    ages = {utterance.age for each in turns.values() for _, utterance in each if utterance.age}
    unit = _age_unit(first, _age_column(row), ages) if ages else ""
    for name, transcript in real.items():
        _fill(transcript, turns.pop(name), unit)
    return [real[name] for name in sorted(real)]


def _parquet_rows(file: str, data: bytes) -> Iterator[tuple[int, Row]] | None:
    """Rows are numbered as if the header were line 1."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(pa.BufferReader(data))
        names = {name: plain_name(name) for name in table.schema_arrow.names}
        if not set(COLUMNS) <= set(names.values()):
            return None
        wanted = [
            name
            for name, plain in names.items()
            if plain in (*COLUMNS, *_OTHER_COLUMNS) or plain.startswith("target_child_")
        ]
        batches, size = [], 0
        for batch in table.iter_batches(1000, columns=wanted):
            batch.validate(full=True)
            batches.append(batch)
            size += batch.nbytes  # the size that the file states counts a repeated value once
            if table.metadata.num_rows > MAX_ROWS or size > MAX_TABLE_MB * 10**6:
                limit = f"{MAX_ROWS:,} rows and {MAX_TABLE_MB} MB unpacked"
                raise InputError(f"{file}: past the limit of {limit}; split it by corpus")
    except (pa.ArrowException, OSError, UnicodeError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{file}: not readable as Parquet: {cause}") from None
    rows = (
        {names[name]: _as_text(value) for name, value in row.items()}
        for batch in batches
        for row in batch.to_pylist()
    )
    return enumerate(rows, start=2)


def _as_text(value: object) -> str:
    if isinstance(value, float):  # with more decimals than a thousands separator would have
        return "" if value != value else f"{value:.6f}".removesuffix(".000000")
    return "" if value is None else " ".join(str(value).split())


def _cell(row: Row, column: str) -> str:
    text = row.get(column, "")
    return "" if text in MISSING else text


def _age_column(row: Row) -> str:
    return next(filter(row.__contains__, _AGE_COLUMNS), "")


def _transcript(file: str, row: Row) -> Transcript:
    person = Person("", _cell(row, "target_child_name"), sex=_cell(row, "target_child_sex"))
    child = child_of(_cell(row, "corpus_name"), person)
    child = child._replace(child_id=_cell(row, "target_child_id").removesuffix(".0"))
    transcript = Transcript(file, child, part=row["transcript_id"])
    transcript.language = language_code(_cell(row, "language"))
    if len(_cell(row, "language").replace(",", " ").split()) > 1:
        transcript.notes.append(
            f"{Path(file).name} has recordings in several languages, and doesn't say which "
            "utterance is in which. Each was taken to be in the first language listed."
        )
    return transcript


def _order(row: Row) -> float:
    """Raises a ValueError for a row that can't be used."""
    if "\n" in "".join(row.values()):
        raise ValueError("a quote that is not closed joins the next lines to it")
    if not (row["speaker_role"] or row["gloss"]):
        raise ValueError("it has neither a speaker_role nor a gloss")
    if len(row["gloss"]) > MAX_UTTERANCE_CHARACTERS:
        raise ValueError(f"its gloss has over {MAX_UTTERANCE_CHARACTERS:,} characters")
    try:
        order = number(row["utterance_order"], marks="")
    except ValueError as error:
        raise ValueError(f"utterance_order {error}") from None
    if not order.is_integer():
        raise ValueError(f"utterance_order {row['utterance_order']!r} is not a whole number")
    return order


def _utterance(transcript: Transcript, line: int, row: Row) -> Utterance:
    try:
        age = age_in(row.get(_age_column(row), ""))
    except ValueError as error:
        transcript.report(line, f"target_child_age left out: it {error}")
        age = None
    gloss, role = _cell(row, "gloss"), _cell(row, "speaker_role") or UNKNOWN
    language = language_code(_cell(row, "language")) or transcript.language
    spoken = list(filter(spelling, gloss.split()))
    stems, tags = _cell(row, "stem").split(), _cell(row, "part_of_speech").split()
    has_stems = len(stems) == len(tags)
    stems = stems if has_stems else spoken
    if tags and (len(tags) != len(stems) or max(len(spoken), len(tags)) > LONGEST_TO_ALIGN):
        transcript.report(line, MISALIGNED)
        tags = []
    pairs = list(aligned(spoken, stems, tags, language)) if tags else [(w, "") for w in spoken]
    tokens = tuple(t for said, item in pairs for t in tokens_of([said], item.split(), language)[0])
    kind = _cell(row, "type").lower()
    text = gloss + "".join(mark for name, mark in _TERMINATORS.items() if name in kind)
    speaker = _cell(row, "speaker_code") or role
    read_words = partial(_words, pairs, has_stems, language)
    return Utterance(line, speaker, role, text, tokens, age, "", language, read_words)


def _words(pairs: list[tuple[str, str]], has_stems: bool, language: str) -> list[Word]:
    """The table has neither features nor trees."""
    found = [word for said, item in pairs for word in words_of([said], item.split(), "", language)]
    return [
        Word(word.text, place, word.get("tag", ""), word.get("lemma", "") if has_stems else "")
        for place, word in enumerate(found)
    ]


def _age_unit(transcript: Transcript, column: str, ages: set[float]) -> str:
    """Also tells the user which it is, or that there is no telling."""
    unit = _AGE_COLUMNS[column] or unit_of(ages)
    note = f"Ages in {Path(transcript.file).name} were read as {unit}."
    if not unit:
        other = "years" if max(ages) <= OLDEST_YEARS else "days"
        why = (
            f"its ages ({min(ages):g} to {max(ages):g}) could be {other} or months, and are left "
            f"out; rename the column {column} to {column}_{other} or {column}_months"
        )
        transcript.report(None, why)
        note = f"In {Path(transcript.file).name}, {why}."
    transcript.notes.append(note)
    return unit


def _fill(transcript: Transcript, turns: list[_Turn], unit: str) -> None:
    def in_months(age: float | None) -> float | None:
        return rounded(age / PER_MONTH[unit]) if age and unit else None

    before = None
    turns.sort(key=itemgetter(0))
    ages = (utterance.age for _, utterance in turns)
    transcript.age_months = in_months(next(filter(None, ages), None))
    for order, utterance in turns:
        if order == before:
            transcript.report(utterance.line, "row left out: its utterance_order came before")
            continue
        if order > (1 if before is None else before + 1):
            transcript.next_link = "gap"
        utterance.age = in_months(utterance.age) or transcript.age_months
        transcript.add(utterance, utterance.text.split())
        before = order
    people = {utterance.speaker: Person(utterance.role) for _, utterance in turns}
    transcript.maybe_children = maybe_children(people, transcript.age_months)
