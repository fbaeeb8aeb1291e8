"""Reading text, and writing files and folders so that they appear whole or not at all."""

import glob
import logging
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from childsim.errors import InputError

_PACKAGE = Path(__file__).parent
# A wheel holds corpora/ inside the package; a checkout holds it beside the package.
CORPORA = _PACKAGE / "corpora" if (_PACKAGE / "corpora").is_dir() else _PACKAGE.parent / "corpora"
ENCODINGS = ["utf-8", "windows-1252", "latin-1"]  # in order, unless a byte order mark names one
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns about an empty file


class Version(NamedTuple):
    inode: int
    saved: int
    size: int


def decode(data: bytes, name: object) -> str:
    """Text as Unix, macOS or Windows programs save it."""
    if data.isascii() and b"\0" not in data:
        return data.decode()
    from bs4 import UnicodeDammit  # slow to import

    text = UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"{name}: this is not text; save it as UTF-8, or a table as .xlsx")
    return text


def expanded(path: str | Path) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's raises for an unknown user)


def located(path: Path) -> Path:
    """Where a path leads, past `~` and links. Messages and records keep it as it was typed."""
    return Path(os.path.realpath(expanded(path)))


def read_bytes(path: Path, limit_mb: int) -> bytes:
    limit = limit_mb * 10**6
    try:
        with expanded(path).open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if too_large else file.read(limit + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if too_large or len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit_mb} MB")
    return data


def version_of(path: Path) -> Version | None:
    """Changes whenever the file is saved. None where there is no file."""
    if not os.path.isfile(real := located(path)):  # noqa: PTH113 (Path's can raise)
        return None
    status = real.stat()
    return Version(status.st_ino, status.st_mtime_ns, status.st_size)


def refuse_existing(path: Path) -> None:
    """Called before long work too, so that nobody waits for a result that can't be saved."""
    with writing(path):
        real = located(path)
        if real.exists() and not (real.is_dir() and not any(real.iterdir())):
            raise InputError(f"{path}: already exists and is left as it is; choose another name")
        # An empty folder is replaced in one step, which these two cannot be.
        if real.exists() and (real.samefile(os.curdir) or os.path.ismount(real)):
            raise InputError(
                f"{path}: is the current folder, or a mounted one; name a new folder in it"
            )
    _refuse_unwritable(path)


def refuse_unless_replaceable(path: Path, over: Version | None) -> None:
    """What `new_file` checks first, for calling before long work."""
    if os.path.isdir(located(path)):  # noqa: PTH112
        raise InputError(f"{path}: is a folder; name a file")
    (_refuse_unwritable if over else refuse_existing)(path)


def _refuse_unwritable(path: Path) -> None:
    with writing(path):
        real = located(path)
        folder = next(each for each in real.parents if each.exists())
        if not folder.is_dir():
            raise InputError(f"{path}: cannot be written: {folder.name} is not a folder")
        if not all(os.access(each, os.W_OK) for each in (folder, real) if each.exists()):
            raise InputError(f"{path}: cannot be written: it or its folder is read-only")


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A draft folder that becomes `path` on success. Nothing is ever overwritten."""
    refuse_existing(path)
    with _draft(path) as (draft, real):
        draft.mkdir()
        if real.exists():
            shutil.copymode(real, draft)
        yield draft
        for file in draft.rglob("*"):
            _flush(file)
        refuse_existing(path)
        if real.exists():
            real.rmdir()
        draft.rename(real)


@contextmanager
def new_file(path: Path, *, over: Version | None = None) -> Iterator[Path]:
    """A draft file that becomes `path` on success. Only the version `over` is ever replaced."""
    refuse_unless_replaceable(path, over)
    with _draft(path) as (draft, real):
        if over:
            draft.touch()
            shutil.copymode(real, draft)  # a private sheet stays private
        yield draft
        _flush(draft)
        if version_of(path) != over:
            raise InputError(f"{path}: was saved by something else meanwhile; run this again")
        draft.replace(real)


def remove_drafts(path: Path) -> None:
    """Those of a file that were left by a kill."""
    real = located(path)
    for draft in real.parent.glob(f".draft-????????-{glob.escape(real.name[-50:])}"):
        with suppress(OSError):
            draft.unlink()


def copy_examples(folder: Path) -> None:
    with new_folder(folder) as draft:
        for file in CORPORA.rglob("*.*"):  # without the modes of a read-only installation
            copy = draft / file.relative_to(CORPORA)
            copy.parent.mkdir(exist_ok=True)
            copy.write_bytes(file.read_bytes())


@contextmanager
def _draft(path: Path) -> Iterator[tuple[Path, Path]]:
    """A hidden place beside where `path` leads, and where it leads."""
    real = located(path)
    draft = real.with_name(f".draft-{uuid.uuid4().hex[:8]}-{real.name[-50:]}")
    try:
        with writing(path):
            draft.parent.mkdir(parents=True, exist_ok=True)
            yield draft, real
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        with suppress(OSError):
            draft.unlink()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a failure to write into one line."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError(f"{path}: cannot be written: {cause}") from None


def _flush(path: Path) -> None:
    """A full disk may only show when the data leaves the cache."""
    if path.is_file():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
