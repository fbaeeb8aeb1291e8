"""The files behind the paths that a user names: single files, folders and zips."""

import os
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from childsim.corpus.readers import SUFFIXES, TABLES, Problem
from childsim.errors import InputError
from childsim.files import located, read_bytes, version_of
from childsim.tables import MAX_TABLE_MB

MAX_TRANSCRIPT_MB = 50
MAX_ZIP_MB = 1000  # unpacked
MAX_ZIP_FILES = 50_000

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class InputFile(NamedTuple):
    name: str
    size: int
    read: Callable[[], bytes]  # raises InputError
    named: bool = False  # by the user, rather than found in a folder or zip


def as_paths(paths: Paths) -> list[Path]:
    if hasattr(paths, "columns"):
        raise InputError("save the frame with to_csv, and name that file")
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not listed or "" in listed:
        raise InputError("name at least one transcript, folder, zip or coding sheet")
    return list(dict.fromkeys(map(Path, listed)))


@contextmanager
def open_sources(paths: Iterable[Path]) -> Iterator[tuple[list[InputFile], list[Problem]]]:
    """Each file once, in a fixed order, and the folders and zips that could not be opened."""
    sources: list[InputFile] = []
    problems: list[Problem] = []
    visited: set[Path] = set()
    with ExitStack() as archives:
        for path in paths:
            if not os.path.exists(located(path)):  # noqa: PTH110 (Path's can raise)
                raise InputError(f"{path}: no such file or folder")
            for file in _files(path, visited, problems):
                try:
                    if not (version := version_of(file)):
                        raise InputError(f"{file}: not an ordinary file that can be read")
                    if file.suffix.lower() == ".zip":
                        sources += _members(file, archives, problems)
                    else:
                        read = partial(read_bytes, file, _limit_mb(file.name))
                        sources.append(InputFile(_name(file), version.size, read, file == path))
                except InputError as error:
                    problems.append(unread(str(file), error))
        yield sources, problems


def unread(name: str, error: InputError) -> Problem:
    return Problem(name, None, str(error).removeprefix(name).lstrip(":, "))


def _name(file: Path) -> str:
    """A name from an old archive may not be valid Unicode, and could not be written out."""
    return os.fsencode(file).decode(errors="replace")


def _limit_mb(name: str) -> int:
    return MAX_TABLE_MB if name.lower().endswith((*TABLES, ".parquet")) else MAX_TRANSCRIPT_MB


def _wanted(name: str) -> bool:
    return name.lower().endswith((*SUFFIXES, ".zip"))


def _hidden(name: str) -> bool:
    return name.startswith((".", "~", "__MACOSX")) and name != ".."


def _files(path: Path, visited: set[Path], problems: list[Problem]) -> Iterator[Path]:
    real = located(path)
    if real in visited:
        return
    visited.add(real)
    if not os.path.isdir(real):  # noqa: PTH112
        yield path
        return
    try:
        for entry in sorted(real.iterdir()):
            if not _hidden(entry.name) and (_wanted(entry.name) or entry.is_dir()):
                yield from _files(path / entry.name, visited, problems)
    except OSError as error:
        problems.append(Problem(str(path), None, f"cannot be read: {error.strerror}"))


def _members(path: Path, archives: ExitStack, problems: list[Problem]) -> Iterator[InputFile]:
    try:
        with located(path).open("rb") as file:
            if file.read(200).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
                raise InputError(
                    "this is a web page, not a zip: TalkBank downloads need a sign-in, "
                    "so sign in and download it again"
                )
        archive = archives.enter_context(zipfile.ZipFile(located(path)))
    except (OSError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(f"not readable as a zip ({error}); download it again") from None
    members = archive.infolist()
    if len(members) > MAX_ZIP_FILES or sum(m.file_size for m in members) > MAX_ZIP_MB * 10**6:
        raise InputError(
            f"past the limit for a zip ({MAX_ZIP_MB:,} MB unpacked, {MAX_ZIP_FILES:,} files); "
            "unpack it yourself and name the folder"
        )
    for member in sorted(members, key=lambda member: PurePosixPath(member.filename)):
        name = f"{_name(path)}/{member.filename}"
        if not _wanted(name) or any(map(_hidden, PurePosixPath(member.filename).parts)):
            continue
        if name.lower().endswith(".zip"):
            problems.append(Problem(name, None, "a zip inside a zip is not opened; unpack it"))
        else:
            yield InputFile(name, member.file_size, partial(_unpack, archive, member))


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    limit_mb = _limit_mb(member.filename)
    if member.file_size > limit_mb * 10**6:
        raise InputError(f"larger than the limit of {limit_mb} MB")
    # zipfile inflates the other methods without bound before it checks the size.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("packed by an unusual method; unpack the zip and name the folder")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except Exception as error:  # zipfile and zlib have many errors for damage or a password
        raise InputError(f"cannot be unpacked: {error}") from None
