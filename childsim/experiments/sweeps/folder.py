"""A sweep's folder, which survives an interruption at any moment.

manifest.json      written first; says which sweep this is
parts/A-B.parquet  cells A up to B, each file whole or absent; removed at the end
summary.csv
summary.parquet    written last, so it marks the sweep as finished
"""

import json
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from childsim.errors import InputError
from childsim.files import decode, new_file, new_folder, read_bytes, refuse_existing
from childsim.results.manifest import Counts
from childsim.results.results import MAX_MANIFEST_MB, damaged, write_csv
from childsim.schema import one_line

FORMAT = 1
ROWS_AT_ONCE = 8192
SOONEST_SAVE, LATEST_SAVE = 0.5, 60  # seconds between parts; longer as the sweep goes on

# What makes a sweep the same sweep, and how to say that it differs.
IDENTITY = {
    "vary": "the varied values differ",
    "counts": "the corpus or its counts differ",
    "rule_digests": "your own rule differs",
    "scenario": "the learners, settings or options differ",
    "populations": "the learners' filters or settings differ",
    "installed": "it was made with another childsim, Python, numba, numpy or scipy",
}


class Population(BaseModel, defer_build=True):
    learner: str
    corpus: str


class Manifest(BaseModel, defer_build=True):
    """The parts that we read back. A change here needs a new format number."""

    cells: int
    vary: dict[str, list[bool | int | float | str]]
    success: str
    seed: int
    scenario: dict[str, Any]
    counts: Counts
    populations: list[Population]
    notes: list[str]


def read_manifest(folder: Path) -> dict[str, Any] | None:
    """None unless the folder holds a sweep."""
    path = folder / "manifest.json"
    try:
        manifest = json.loads(decode(read_bytes(path, MAX_MANIFEST_MB), path))
    except (ValueError, RecursionError):
        return None
    if not isinstance(manifest, dict) or manifest.get("kind") != "sweep":
        return None
    if manifest.get("format") != FORMAT:
        raise InputError(f"{path}: its format, {manifest.get('format')!r}, needs a newer childsim")
    try:
        Manifest.model_validate_json(json.dumps(manifest), strict=True)
    except ValidationError as error:
        raise InputError(f"{path}: damaged: {one_line(error)}") from None
    return manifest


def read_rows(path: Path, columns: list[str] | None = None) -> Iterator[pa.RecordBatch]:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            for group in range(file.num_row_groups):
                yield from file.read_row_group(group, columns, use_threads=False).to_batches()
    except (OSError, ValueError, pa.ArrowException) as error:
        raise damaged(path, error) from None


def _canonical(key: str, manifest: dict[str, Any]) -> str:
    """The order in which settings were given doesn't matter; that of the axes orders the cells."""
    return json.dumps(manifest.get(key), sort_keys=key != "vary")


class Folder:
    def __init__(self, path: Path, manifest: dict[str, Any]) -> None:
        """Only looks: nothing is written until the folder is `claimed`."""
        self.path, self.manifest = path, manifest
        self.parts, self.table = path / "parts", path / "summary.parquet"
        self._refuse_other()

    @property
    def finished(self) -> bool:
        return self.table.exists()

    @property
    def cells_done(self) -> int:
        if self.finished:
            return self.manifest["cells"]
        return max((end for end, _ in self._saved()), default=0)

    @contextmanager
    def claimed(self) -> Iterator[None]:
        if not self._refuse_other():
            with new_folder(self.path) as draft:
                (draft / "manifest.json").write_text(json.dumps(self.manifest, indent=1))
        try:
            with FileLock(self.path / ".lock", timeout=0):
                for draft in self.path.glob(".draft-*summary.*"):
                    draft.unlink()
                if not self.finished:
                    self._drop_damaged()
                yield
        except Timeout:
            raise InputError(f"{self.path}: another sweep is writing there now") from None
        except OSError as error:
            raise InputError(f"{self.path}: cannot be written: {error.strerror or error}") from None

    def keep(self, results: Iterable[tuple[range, pa.Table]]) -> None:
        """Saves the cells as they come, and those in hand if the work is cut short."""
        held: list[tuple[range, pa.Table]] = []
        start = saved = time.monotonic()
        try:
            for result in results:
                held.append(result)
                now, rows = time.monotonic(), sum(len(table) for _, table in held)
                due = min(max((now - start) / 50, SOONEST_SAVE), LATEST_SAVE)
                if now - saved > due or rows > ROWS_AT_ONCE:
                    self._save(held)
                    held, saved = [], now
        except BaseException:
            with suppress(InputError):
                self._save(held)
            raise
        self._save(held)

    def finish(self) -> None:
        if not self.finished:
            self._join_parts()
        if not (self.path / "summary.csv").exists():
            with new_file(self.path / "summary.csv") as draft, draft.open("wb") as file:
                for number, rows in enumerate(read_rows(self.table)):
                    write_csv(rows.to_pandas(), file, header=not number)
        shutil.rmtree(self.parts, ignore_errors=True)

    def _refuse_other(self) -> bool:
        """Whether the folder is begun."""
        stored = read_manifest(self.path)
        if stored is None:
            refuse_existing(self.path)
            return False
        for key, difference in IDENTITY.items():
            if _canonical(key, stored) != _canonical(key, self.manifest):
                raise InputError(
                    f"{self.path}: holds a different sweep ({difference}), and is left as it is; "
                    "choose another name"
                )
        return True

    def _saved(self) -> Iterator[tuple[int, Path]]:
        """The parts that follow on from cell 0 without a gap, each with its end."""
        reached = 0
        for part in sorted(self.parts.glob("[0-9]*-[0-9]*.parquet")):
            first, _, end = part.stem.partition("-")
            if first == f"{reached:012}" and end.isdecimal():
                reached = int(end)
                yield reached, part

    def _drop_damaged(self) -> None:
        """A part that a failing disk or a broken copy has harmed is just computed again."""
        sound = set()
        with suppress(InputError):
            for _, part in self._saved():
                list(read_rows(part))
                sound.add(part)
        for file in set(self.parts.glob("*.parquet")) - sound:
            file.unlink()

    def _save(self, held: list[tuple[range, pa.Table]]) -> None:
        if held:
            name = f"{held[0][0].start:012}-{held[-1][0].stop:012}.parquet"
            with new_file(self.parts / name) as draft:
                table = pa.concat_tables(table for _, table in held)
                pq.write_table(table, draft, write_page_checksum=True)

    def _join_parts(self) -> None:
        """In groups of a fixed size, so that the bytes don't show where the sweep was stopped."""
        if self.cells_done != self.manifest["cells"]:
            raise InputError(f"{self.parts}: files went missing; run the same command again")
        parts = [part for _, part in self._saved()]
        held = pq.read_schema(parts[0]).empty_table()
        with (
            new_file(self.table) as draft,
            pq.ParquetWriter(draft, held.schema, write_page_checksum=True) as writer,
        ):
            for rows in (rows for part in parts for rows in read_rows(part)):
                held = pa.concat_tables([held, pa.table(rows)]).combine_chunks()
                while len(held) > ROWS_AT_ONCE:
                    writer.write_table(held[:ROWS_AT_ONCE])
                    held = held[ROWS_AT_ONCE:]
            writer.write_table(held)
