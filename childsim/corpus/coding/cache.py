"""Keeps what coding found in each file, under a key made of all that it depends on."""

import os
import pickle
import sys
import tempfile
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, version
from itertools import islice
from pathlib import Path
from types import FunctionType
from typing import Any

from platformdirs import user_cache_path

from childsim.corpus.english.tagger import MODEL
from childsim.learning.inspection import digest, instructions, is_library, walk

MAX_MB = 500
VARIABLE = "CHILDSIM_CORPUS_CACHE"  # another folder, or "off"
_MOST_FUNCTIONS = 300
_SUFFIX = ".coded"
_LIBRARIES = ("pylangacq", "rustling", "conllu", "nltk", "openpyxl", "pyarrow", "spacy", MODEL)
# A coder that uses one of these reads or shows things that its code doesn't hold.
_OUTSIDE = ("open", "read", "load", "exec", "connect", "environ", "getenv", "random", "print")


class Cache:
    """Any fault in reading or writing it only means that a file is coded again."""

    def __init__(self, job: object) -> None:
        """`job` is everything besides the file that decides what is found."""
        self._job, self._digest = job, ""
        self._folder = _private_folder() if folder() and not _reaches_outside(job) else None
        self._written = False
        if self._folder:
            self._digest = digest(job)

    def key(self, name: str, content: bytes) -> str:
        if not self._folder:
            return ""
        about = repr((_installed(), self._digest, name)).encode(errors="replace")
        return sha256(about + sha256(content).digest()).hexdigest()

    def get(self, key: str) -> Any:
        if self._folder and key:
            with suppress(Exception):  # pickle fails in many ways
                path = self._folder / (key + _SUFFIX)
                stored = path.read_bytes()
                if stored[:32] == _checksum(key, stored[32:]):
                    path.touch()  # so that the least recently used go first
                    return pickle.loads(stored[32:])
        return None

    def put(self, key: str, found: object) -> None:
        # A coder that has changed its own variables depends on the files that came before.
        if self._folder and not self._written and digest(self._job) != self._digest:
            self._folder = None
        if not (self._folder and key):
            return
        self._written, data = True, pickle.dumps(found)
        with suppress(OSError):
            handle, draft = tempfile.mkstemp(_SUFFIX, dir=self._folder)
            with os.fdopen(handle, "wb") as file:
                file.write(_checksum(key, data) + data)
            Path(draft).replace(self._folder / (key + _SUFFIX))

    def trim(self) -> None:
        if self._written:
            shrink(MAX_MB * 10**6)


def folder() -> Path | None:
    chosen = os.environ.get(VARIABLE)
    if chosen and chosen.lower() == "off":
        return None
    return (Path(chosen) if chosen else user_cache_path("childsim", appauthor=False)) / "corpora"


def shrink(most_bytes: float) -> int:
    """Removes the least recently used entries, and gives the size of what is left."""
    entries = []
    for path in home.glob("*" + _SUFFIX) if (home := folder()) else ():
        with suppress(OSError):
            entries.append((path.stat().st_mtime, path.stat().st_size, path))
    size = sum(entry[1] for entry in entries)
    for _, entry_size, path in sorted(entries):
        if size > most_bytes or not most_bytes:
            with suppress(OSError):
                path.unlink()
                size -= entry_size
    return size


def _private_folder() -> Path | None:
    """Entries hold transcripts' words, and are unpickled, so nobody else may reach them."""
    with suppress(OSError, RuntimeError):
        if home := folder():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            status = home.stat()
            if sys.platform == "win32" or (
                status.st_uid == os.getuid() and not status.st_mode & 0o077
            ):
                return home
    return None


def _reaches_outside(job: object) -> bool:
    """Also where a coder draws on more code than can be followed quickly, as a big library's."""
    found = (part.value for part in walk(job) if isinstance(part.value, FunctionType))
    try:
        functions = list(islice(found, _MOST_FUNCTIONS))
    except RecursionError:
        return True
    own = (each for each in functions if not is_library(each.__module__))
    steps = (step for function in own for step in instructions(function.__code__))
    names = {step.argval for step in steps if step.opname.endswith(("GLOBAL", "ATTR", "METHOD"))}
    return len(functions) == _MOST_FUNCTIONS or any(name.startswith(_OUTSIDE) for name in names)


def _checksum(key: str, data: bytes) -> bytes:
    return sha256(key.encode() + data).digest()


@cache
def _installed() -> str:
    """childsim's own code and word lists, and the libraries that read and tag."""
    package, parts = Path(__file__).parents[2], [sys.version.encode()]
    for pattern in ("*.py", "corpus/**/*.*", "phenomena/**/*.*"):
        paths = sorted(package.glob(pattern))
        parts += [path.read_bytes() for path in paths if path.is_file() and path.suffix != ".pyc"]
    for name in _LIBRARIES:
        with suppress(PackageNotFoundError):
            parts.append(f"{name} {version(name)}".encode())
    return sha256(b"\0".join(parts)).hexdigest()
