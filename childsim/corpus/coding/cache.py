"""Keeps what coding found in each file, under a key made of all that it depends on."""

import os
import pickle
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from childsim.corpus.english.tagger import MODEL

MAX_MB = 500
VARIABLE = "CHILDSIM_CORPUS_CACHE"  # another folder, or "off"
_SUFFIX = ".coded"
_LIBRARIES = ("beautifulsoup4", "conllu", "nltk", "openpyxl", "pyarrow", "spacy", MODEL)


class Cache:
    """Any fault in reading or writing it only means that a file is coded again."""

    def __init__(self, job: str | None) -> None:
        """`job` stands for all besides the file that decides what is found. None keeps nothing."""
        self._job, self._folder = job, _private_folder() if job else None

    @property
    def is_on(self) -> bool:
        return self._folder is not None

    def key(self, name: str, content: bytes) -> str:
        if not self._folder:
            return ""
        about = repr((_installed(), self._job, name)).encode(errors="replace")
        return sha256(about + sha256(content).digest()).hexdigest()

    def get(self, key: str) -> Any:
        if self._folder:
            with suppress(Exception):  # pickle fails in many ways
                path = self._folder / (key + _SUFFIX)
                stored = path.read_bytes()
                if stored[:32] == _checksum(key, stored[32:]):
                    path.touch()  # so that the least recently used go first
                    return pickle.loads(stored[32:])
        return None

    def put(self, entries: Mapping[str, object]) -> None:
        if not (self._folder and entries):
            return
        for key, found in entries.items():
            path, data = self._folder / (key + _SUFFIX), pickle.dumps(found)
            try:  # in place: what a kill or a second writer leaves half done fails its checksum
                path.touch(0o600)
                path.write_bytes(_checksum(key, data) + data)
            except OSError:
                with suppress(OSError):
                    path.unlink()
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
