"""Reading text, and writing files and folders so that they appear whole or not at all."""

import logging
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from childsim.errors import InputError

_PACKAGE = Path(__file__).parent
# A wheel holds corpora/ inside the package; a checkout holds it beside the package.
CORPORA = _PACKAGE / "corpora" if (_PACKAGE / "corpora").is_dir() else _PACKAGE.parent / "corpora"
ENCODINGS = ["utf-8", "windows-1252", "latin-1"]  # in order, unless a byte order mark names one
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns about an empty file


def decode(data: bytes, name: object) -> str:
    """Text as Unix, macOS or Windows programs save it."""
    from bs4 import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"{name}: this is not text; save it as UTF-8")
    return text


def read_bytes(path: Path, limit_mb: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit_mb * 10**6
            data = b"" if too_large else file.read(limit_mb * 10**6)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if too_large:
        raise InputError(f"{path}: larger than the limit of {limit_mb} MB")
    return data


def refuse_existing(path: Path) -> None:
    """Called before long work too, so that nobody waits for a result that can't be saved."""
    if path.exists() and not (path.is_dir() and not any(path.iterdir())):
        raise InputError(f"{path}: already exists and is left as it is; choose another name")


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A draft folder that becomes `path` on success. Nothing is ever overwritten."""
    refuse_existing(path)
    with _draft(path) as draft:
        draft.mkdir()
        yield draft
        for file in draft.rglob("*"):
            _flush(file)
        refuse_existing(path)
        if path.exists():
            path.rmdir()
        draft.rename(path)


@contextmanager
def new_file(path: Path, *, replace: bool = False) -> Iterator[Path]:
    """A draft file that becomes `path` on success."""
    if not replace:
        refuse_existing(path)
    with _draft(path) as draft:
        yield draft
        _flush(draft)
        if not replace:
            refuse_existing(path)
        draft.replace(path)


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    draft = path.absolute().parent / f".draft-{uuid.uuid4().hex[:8]}-{path.name}"
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        yield draft
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError(f"{path}: cannot be written: {cause}") from None
    finally:
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        elif draft.exists():
            draft.unlink()


def _flush(path: Path) -> None:
    """A full disk may only show when the data leaves the cache."""
    if path.is_file():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
