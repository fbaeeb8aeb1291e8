"""CHAT transcripts, with MOR or Universal Dependencies tags.

pylangacq resolves retracings and replacements. The rest is done here, since it gives no line
numbers, drops the words of an utterance whose tags don't line up, and crashes on some headers.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from sys import intern

import pylangacq

from childsim.corpus.readers.people import Person, in_months, transcript_of
from childsim.corpus.readers.transcript import FOREIGN, UNKNOWN, Transcript, is_english
from childsim.corpus.readers.words import CACHED, spelling, tags_a_word, words_of
from childsim.corpus.utterance import Token, Utterance
from childsim.errors import InputError

MAX_UTTERANCE_CHARACTERS = 10_000
_USUAL_ROLES = {"CHI": "Target_Child", "MOT": "Mother", "FAT": "Father"}
_HEADER = re.compile(r"\n@(languages|participants|id) ?:(.*)", re.IGNORECASE)
_AGE = re.compile(r"(\d{1,3});(\d{1,2})?\.?(\d{1,2})?")
_MAIN_TIER = re.compile(r"([^\s:]+) ?:(.*)(?:\n%mor:(.*))?")  # with its usual next tier
_TAG_TIERS = ("\n%mor:", "\n%umor:", "\n%trn:", "\n%xmor:")
_WRAP = re.compile(r"\n(?![%@*])\s*")
_INDENTED_TIER = re.compile(r"\n +(?=[*%]\w+:|@)")
_BULLET = re.compile("\x15[^\x15]*\x15")
_SCOPES = re.compile(r"[\[<,.?!](?<!\W[,.?!])")  # or punctuation that touches a word
_LANGUAGE = re.compile(r"\[- (\w+)\]")
_GARBLED = re.compile("â[€\x80]")  # a curly quote in UTF-8, read as Windows text
_NEW_EPISODE = re.compile(r"\n@New Episode", re.IGNORECASE)


def read_chat(file: str, text: str) -> Transcript:
    text = _INDENTED_TIER.sub("\n", "\n" + text.replace("\r\n", "\n").replace("\r", "\n"))
    header, *blocks = text.split("\n*")
    if not blocks and "\n@begin" not in header.lower():
        raise InputError(f"{file}: not a CHAT transcript: it has no @Begin and no *SPEAKER: lines")
    transcript, people = _read_header(file, header)
    roles = {code: person.role for code, person in people.items()}
    tiers = list(_tiers(transcript, blocks, header.count("\n") + 1))
    del blocks  # a second copy of the file
    resolved = iter(_resolve_scopes([main for _, _, main, scoped, *_ in tiers if scoped]))
    utterances, age = transcript.utterances, transcript.age_months
    usually_english = is_english(transcript.language or "eng")
    for line, speaker, main, scoped, tags, link in tiers:
        if speaker not in roles:
            roles[speaker] = _USUAL_ROLES.get(speaker, UNKNOWN)
            transcript.report(line, f"{speaker} is not in @Participants; role: {roles[speaker]}")
        tokens = next(resolved) if scoped else main.split()
        words = _tagged(tokens, tags.split()) if "|" in tags else None
        if words is None:
            words = tuple(chain.from_iterable(map(words_of, tokens)))
            if "|" in tags and words:
                transcript.report(line, "the words and their tags don't line up; tags left out")
        language = _LANGUAGE.search(main) if scoped else None
        if not (is_english(language[1]) if language else usually_english):
            transcript.context_only[len(utterances)] = FOREIGN
        utterances.append(Utterance(line, speaker, roles[speaker], main, words, age, link))
    if (garbled := _GARBLED.search(text)) is not None:
        line = text.count("\n", 0, garbled.start())
        transcript.report(line, "mixed encodings garble some words; save the file as UTF-8")
    if "\n@end" not in text[-1000:].lower():
        transcript.report(text.rstrip().count("\n"), "no @End here: the file may be cut short")
    return transcript


def _read_header(file: str, header: str) -> tuple[Transcript, dict[str, Person]]:
    people: dict[str, Person] = {}
    ids, languages = [], []
    for name, value in _HEADER.findall(_WRAP.sub(" ", header)):
        if name.lower() == "languages":
            languages = re.findall(r"[\w-]+", value)
        elif name.lower() == "id":
            ids.append([field.strip() for field in value.split("|")] + [""] * 8)
        else:
            for code, *rest in filter(None, map(str.split, value.split(","))):
                people[code.upper()] = Person("".join(rest[-1:]) or UNKNOWN, " ".join(rest[:-1]))
    for language, _, code, age, _, _, _, role, *_ in ids:
        person = people.get(code.upper(), Person(UNKNOWN))
        people[code.upper()] = Person(role or person.role, person.name, in_months(_AGE.match(age)))
        languages += re.findall(r"[\w-]+", language)
    return transcript_of(file, people, "".join(languages[:1])), people


def _tiers(
    transcript: Transcript, blocks: list[str], next_line: int
) -> Iterator[tuple[int, str, str, bool, str, str]]:
    """Each utterance's line, speaker, main tier, whether that has scopes, tag tier and link."""
    link = "starts"
    for block in blocks:
        line = next_line
        breaks = block.count("\n")
        next_line += breaks + 1
        if breaks != block.count("\n%"):
            block = _WRAP.sub(" ", block)
        match = _MAIN_TIER.match(block)
        if match is None or len(match[2].strip()) > MAX_UTTERANCE_CHARACTERS:
            fault = f"over {MAX_UTTERANCE_CHARACTERS:,} characters" if match else "no *SPEAKER:"
            transcript.report(line, f"utterance left out: it has {fault}")
            link = "gap"
            continue
        speaker, main, tags = match.groups()
        if "\x15" in main:
            main = _BULLET.sub(" ", main)
        if tags is None:
            found = (block.partition(tier)[2] for tier in _TAG_TIERS if tier in block)
            tags = next(found, "").partition("\n")[0]
        yield line, intern(speaker.upper()), main.strip(), bool(_SCOPES.search(main)), tags, link
        link = "starts" if "\n@" in block and _NEW_EPISODE.search(block) else "continues"


def _resolve_scopes(mains: list[str]) -> list[list[str]]:
    """The tokens that each main tier finally says, after retracings and replacements."""
    text = "".join(f"*X:\t{main}\n" for main in mains)
    # pylangacq knows only the one kind of group, and leaves an overlap's number in the word.
    text = re.sub(r"[⌈⌉⌊⌋]\d?|[‹›〔〕]", "", re.sub(r"‹([^‹›\n]*)›(?= ?\[)", r"<\1>", text))
    text = re.sub(r"(?<=\w),", " , ", text)
    chat = pylangacq.CHAT.from_strs(
        [text], parallel=False, strict=False, mor_tier=None, gra_tier=None
    )
    return [[token.word for token in line.tokens or ()] for line in chat.utterances()]


def _tagged(tokens: list[str], items: list[str]) -> tuple[Token, ...] | None:
    """None where words and tags don't line up."""
    if len(tokens) == len(items):
        try:
            return tuple(chain.from_iterable(map(_paired, tokens, items)))  # type: ignore[arg-type]
        except TypeError:  # a None among them: rare, and cheaper to catch than to look for
            pass
    # Vintages differ in whether commas, quotes, xxx and omitted words have items.
    items = list(filter(tags_a_word, items))
    if len(items) != sum(map(bool, map(spelling, tokens))):
        return None
    remaining = iter(items)
    pairs = ((token, next(remaining) if spelling(token) else "") for token in tokens)
    return tuple(word for pair in pairs for word in words_of(*pair))


@lru_cache(CACHED)
def _paired(token: str, item: str) -> tuple[Token, ...] | None:
    return words_of(token, item) if bool(spelling(token)) == tags_a_word(item) else None
