"""One reader for each format, all giving the same transcripts."""

import re
from pathlib import PurePath

from childsim.corpus.readers.chat import read_chat
from childsim.corpus.readers.childes_db import read_childes_db
from childsim.corpus.readers.conll import read_conllu
from childsim.corpus.readers.talkbank_xml import read_xml
from childsim.corpus.readers.transcript import Problem, Transcript
from childsim.files import decode
from childsim.tables import refuse_too_many_lines

__all__ = ["CONLLU", "SUFFIXES", "TABLES", "Problem", "Transcript", "read_transcripts"]

CONLLU = (".conllu", ".conll")
TABLES = (".csv", ".tsv", ".xlsx")
SUFFIXES = (".cha", ".xml", *CONLLU, *TABLES, ".parquet")
_LINE_END = re.compile(r"\r{1,9}\n|\r")  # each conversion to Windows may have added a \r


def read_transcripts(file: str, data: bytes, seen: set[int] | None = None) -> list[Transcript]:
    """The transcripts in one file; none for a table that isn't from childes-db.

    Pass the same `seen` for the CoNLL-U files of one corpus, which may share sentences.
    """
    suffix = PurePath(file).suffix.lower()
    refuse_too_many_lines(file, data)
    if suffix in (*TABLES, ".parquet"):
        return read_childes_db(file, data)
    if suffix == ".xml":
        return [read_xml(file, data)]
    text = decode(data, file)
    if "\r" in text:
        text = _LINE_END.sub("\n", text.replace("\r\n", "\n"))
    if suffix in CONLLU:
        return read_conllu(file, text, set() if seen is None else seen)
    return read_chat(file, text)
