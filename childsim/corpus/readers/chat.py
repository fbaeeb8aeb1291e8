"""CHAT transcripts, with MOR or Universal Dependencies tags.

pylangacq is not used: it gives no line numbers, drops the words of an utterance whose tags don't
line up, and crashes on some headers.
"""

import re
from functools import partial
from sys import intern

from childsim.corpus.readers.ages import in_months
from childsim.corpus.readers.main_tier import finally_said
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
from childsim.corpus.utterance import Utterance, Word
from childsim.errors import InputError

_USUAL_ROLES = {"CHI": "Target_Child", "MOT": "Mother", "FAT": "Father"}
_BEGIN = re.compile(r"@(?:(?<=[\n\ufeff]@)|(?<=@End@))[Bb](?:egin|EGIN)\b")
_PARTICIPANTS = re.compile(r"(?<=\n)(?:@Languages.*\s+)?@Participants")
_HEADER = re.compile(
    r"\n@((?i:languages|participants|id|options|age of \S+?)) ?:(.*(?:\n\s*[^\s@*%].*)*)"
)
_AGE = re.compile(r"(\d{1,3})(?:;(\d{1,2})?(?:[.,;:](\d{1,2})?)?(?!\d)|$)")
_MAIN_TIER = re.compile(r"([^\s:]+) ?:(.*)(?:\n%mor:(.*))?")  # with its usual next tier
_TIERS = {"mor": "gra", "umor": "ugra", "trn": "grt", "xmor": "xgra"}  # tags, and their tree
_BLANK_LINES = re.compile(r"\n\s*\n")
_WRAP = re.compile(r"\n(?![%@*])\s*")
_INDENTED_TIER = re.compile(r"\n +(?=[*%]\w+:|@)")
_BULLET = re.compile("\x15[^\x15]*\x15")
_PRECODE = re.compile(r"\[- *([\w-]+) *\]")
_EXCLUDED = re.compile(r"\[\+ *exc *\]", re.IGNORECASE)
_CITED_WORD = re.compile(r"“ *([^\s“”@]+) *”")
_CA_OMISSION = re.compile(r"\([^\W\d][^()]*\)[.?!]?")
_GARBLED = re.compile("â[€\x80]")  # a curly quote in UTF-8, read as Windows text
_NEW_EPISODE = re.compile(r"\n@New Episode", re.IGNORECASE)


def read_chat(file: str, text: str) -> list[Transcript]:
    """One transcript for each @Begin, or each @Participants, since people join files."""
    text = _INDENTED_TIER.sub("\n", "\n" + text)
    begins = [match.start() for match in _BEGIN.finditer(text)]
    if text.count("\n@Participants") > max(len(begins), 1):
        begins = [match.start() for match in _PARTICIPANTS.finditer(text)]
    later = begins[1:]
    if not begins and "\n*" not in text:
        raise InputError(f"{file}: not a CHAT transcript: it has no @Begin and no *SPEAKER: lines")
    transcripts, line = [], 0
    for start, stop in zip([0, *later], [*later, len(text)], strict=True):
        transcripts.append(_read_one(file, "\n" + text[start:stop], line - 1))
        transcripts[-1].part = str(len(transcripts)) if start else ""
        line += text.count("\n", start, stop) if later else 0
    return transcripts


def _read_one(file: str, text: str, first_line: int) -> Transcript:
    transcript, roles, is_ca = _read_headers(file, text, first_line)
    header, *blocks = text.split("\n*")
    next_line = first_line + header.count("\n") + 1
    for block in blocks:
        line, breaks = next_line, block.count("\n")
        next_line += breaks + 1
        irregular = breaks != block.count("\n%")  # it has wrapped lines, blank ones or headers
        if irregular:
            block = _WRAP.sub(" ", _BLANK_LINES.sub("\n", block))
        _add_utterance(transcript, line, block, roles, is_ca)
        if irregular and _NEW_EPISODE.search(block):
            transcript.next_link = "starts"
    if "â" in text and (garbled := _GARBLED.search(text)):
        line = first_line + text.count("\n", 0, garbled.start())
        transcript.report(line, "mixed encodings garble some words; save the file as UTF-8")
    if "\n@end" not in (blocks or [header])[-1].lower():
        line = first_line + text.rstrip().count("\n")
        transcript.report(line, "no @End here: the file may be cut short")
    return transcript


def _read_headers(file: str, text: str, first_line: int) -> tuple[Transcript, dict[str, str], bool]:
    """An empty transcript, each speaker's role, and whether it follows the CA conventions."""
    people: dict[str, Person] = {}
    ids, ages, languages, corpora, is_ca = [], {}, [], [], False
    line, counted_to = first_line, 0
    for match in _HEADER.finditer(text):
        name, value = match[1].lower(), " ".join(match[2].split())
        line, counted_to = line + text.count("\n", counted_to, match.end()), match.end()
        if name == "languages":
            languages.append(value)
        elif name == "options":
            is_ca = value.upper().startswith("CA") or " CA" in value
        elif name == "participants":
            for code, *rest in filter(None, map(str.split, value.split(","))):
                people[code.upper()] = Person("".join(rest[-1:]) or UNKNOWN, " ".join(rest[:-1]))
        elif name == "id":
            ids.append(fields := [field.strip() for field in value.split("|")] + [""] * 8)
            if fields[3]:
                ages[fields[2].upper()] = fields[3], line
        elif value:
            ages[name.removeprefix("age of ").upper()] = value, line
    for language, corpus, code, _, sex, group, social_class, role, *_ in ids:
        person = people.get(code.upper(), Person(UNKNOWN))
        social_class = social_class.rpartition(",")[2].strip()  # it may follow an ethnicity
        people[code.upper()] = Person(
            role or person.role, person.name, None, sex, group, social_class
        )
        languages.append(language)
        corpora.append(corpus)
    unreadable = []
    for code, (age, line) in ages.items():
        months = in_months(_AGE.match(age.replace(" ", "")))
        if months is None:
            unreadable.append((line, age))
        people[code] = people.get(code, Person(UNKNOWN))._replace(age_months=months)
    corpus, language = (next(filter(None, each), "") for each in (corpora, languages))
    transcript = transcript_of(file, corpus, people, language_code(language))
    for line, age in unreadable:
        transcript.report(line, f"the age {age[:20]!r} is left out; write it like 1;06.15")
    return transcript, {code: person.role for code, person in people.items()}, is_ca


def _add_utterance(
    transcript: Transcript, line: int, block: str, roles: dict[str, str], is_ca: bool
) -> None:
    match = _MAIN_TIER.match(block)
    if match is None:
        return transcript.leave_out(line, "utterance left out: it has no *SPEAKER:")
    speaker, main, tags = match.groups()
    main = (_BULLET.sub(" ", main) if "\x15" in main else main).strip()
    if len(main) > MAX_UTTERANCE_CHARACTERS:
        return transcript.leave_out(line, TOO_LONG)
    if speaker not in roles and (speaker := speaker.upper()) not in roles:
        roles[speaker] = _USUAL_ROLES.get(speaker, UNKNOWN)
        transcript.report(line, f"{speaker} is not in @Participants; role: {roles[speaker]}")
    if tags is None:
        tags = _tags_and_tree(block)[0] if "\n%" in block else ""
    language, only_context = transcript.language, ""
    if "[" in main:
        if "[-" in main and (precode := _PRECODE.search(main)):
            language = language_code(precode[1])
        if "[+" in main and _EXCLUDED.search(main):
            only_context = EXCLUDED
    said = _said(main, is_ca)
    tokens, aligned = tokens_of(said, tags.split() if "|" in tags else (), language)
    if tokens and not aligned:
        transcript.report(line, MISALIGNED)
    tiers = block if aligned else ""
    age, read_words = transcript.age_months, partial(_words, main, tiers, language, is_ca)
    utterance = Utterance(
        line, intern(speaker), roles[speaker], main, tokens, age, "", language, read_words, tiers
    )
    return transcript.add(utterance, said, only_context)


def _said(main: str, is_ca: bool) -> list[str]:
    if "“" in main:
        main = _CITED_WORD.sub(r"\1@q", main)
    if "[" in main or "<" in main or ("," in main and main.count(",") != main.count(" , ")):
        said = finally_said(main)
    else:
        said = main.split()
    return [piece for piece in said if not _CA_OMISSION.fullmatch(piece)] if is_ca else said


def _tags_and_tree(block: str) -> tuple[str, str]:
    for names in _TIERS.items():
        if f"\n%{names[0]}:" in block:
            tags, tree = (block.partition(f"\n%{name}:")[2].partition("\n")[0] for name in names)
            return tags, tree
    return "", ""


def _words(main: str, block: str, language: str, is_ca: bool) -> list[Word]:
    tags, tree = _tags_and_tree(block)
    return words_of(_said(main, is_ca), tags.split(), tree, language)
