"""An experiment's folder, which survives an interruption at any moment.

manifest.json      written first; says which experiment this is
parts/A-B.parquet  cells A up to B, each file whole or absent; removed at the end
NAME.parquet       each table; once they are all there, the experiment is finished
NAME.csv           a copy for spreadsheets
"""

import json
import logging
import shutil
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
from filelock import FileLock, Timeout

from childsim.errors import InputError
from childsim.experiments.cells import pieces
from childsim.experiments.cells.pieces import ROWS_AT_ONCE, Rows, read_rows
from childsim.files import decode, new_file, new_folder, read_bytes, refuse_existing, version_of
from childsim.results.manifest import MAX_MANIFEST_MB

FORMAT = 2
SOONEST_SAVE, LATEST_SAVE = 0.5, 60  # seconds between parts; longer as the work goes on

# What makes an experiment the same one, besides its own options, and how to say that it differs.
IDENTITY = {
    "vary": "the varied values differ",
    "counts": "the corpus or its counts differ",
    "rule_digests": "your own rule differs",
    "scenario": "the learners, settings or options differ",
    "populations": "the learners' filters or settings differ",
    "installed": "it was made with another childsim, Python, numba, numpy or scipy",
}

log = logging.getLogger("childsim")


def read_manifest(folder: Path) -> dict[str, Any]:
    """Empty unless the folder holds an experiment."""
    path = folder / "manifest.json"
    if version_of(folder / "trajectories.parquet"):  # a run's, whose manifest may be huge
        return {}
    try:
        manifest = json.loads(decode(read_bytes(path, MAX_MANIFEST_MB), path))
    except (ValueError, RecursionError):
        return {}
    if not isinstance(manifest, dict) or not isinstance(manifest.get("kind"), str):
        return {}
    if manifest.get("format") not in range(1, FORMAT + 1):
        raise InputError(f"{path}: its format, {manifest.get('format')!r}, needs a newer childsim")
    return manifest


class Folder:
    def __init__(
        self, path: Path, manifest: dict[str, Any], tables: Iterable[str], asked: Collection[str]
    ) -> None:
        """Only looks. `asked` are the manifest's further keys that must match to carry on."""
        self.path, self.manifest, self.kind = path, manifest, manifest["kind"]
        self.files = {name: path.absolute() / f"{name}.parquet" for name in tables}
        self.identity = IDENTITY | {k: f"its {k} differs" for k in asked if k not in IDENTITY}
        self.parts: dict[range, Path] = {}
        self._look()

    @property
    def finished(self) -> bool:
        return all(file.exists() for file in self.files.values())

    @property
    def cells_done(self) -> int:
        return next(reversed(self.parts), range(0)).stop

    @property
    def done(self) -> str:
        total = self.manifest.get("cells")  # unknown where one round decides the next
        return f"{self.cells_done:,}{f' of {total:,}' if total else ''} cells"

    @contextmanager
    def filling(self) -> Iterator[None]:
        with self._claimed():
            self._drop_damaged()
            if self.cells_done:
                log.warning("Carrying on in %s, from %s.", self.path, self.done)
            try:
                yield
            except (KeyboardInterrupt, InputError) as error:
                kept = f"{self.done} are saved, and the same {self.kind} carries on"
                if isinstance(error, InputError):
                    raise InputError(f"{error} ({kept})") from None
                log.warning("Stopped. %s.", kept)
                raise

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

    def rows(self, cells: range) -> Iterator[pa.Table]:
        parts = [part for own, part in self.parts.items() if own.start in cells]
        return chain.from_iterable(map(read_rows, parts))

    def finish(self, tables: Mapping[str, Rows]) -> None:
        path = self.path / "manifest.json"
        if self.manifest["notes"] != self.stored.get("notes"):
            with new_file(path, over=version_of(path)) as draft:
                draft.write_text(json.dumps(self.manifest, indent=1))
        for name, file in self.files.items():
            if not file.exists():
                with new_file(file) as draft:
                    pieces.write_parquet(tables[name], draft)
        self._copy_and_clear()

    def tidy(self) -> None:
        """Does what a kill at the very end left undone."""
        copies = (file.with_suffix(".csv") for file in self.files.values())
        if (self.path / "parts").exists() or not all(map(Path.exists, copies)):
            with self._claimed():
                self._copy_and_clear()

    def _look(self) -> None:
        """Refuses another experiment's folder. Parts count if they follow on from cell 0."""
        self.stored = read_manifest(self.path)
        if self.stored.get("kind") != self.kind:
            refuse_existing(self.path)
            return
        for key, difference in self.identity.items():
            # The order in which settings were given doesn't matter; that of the axes does.
            both = self.stored.get(key), self.manifest.get(key)
            if len({json.dumps(each, sort_keys=key != "vary") for each in both}) > 1:
                raise InputError(
                    f"{self.path}: holds a different {self.kind} ({difference}), and is left as "
                    "it is; choose another name"
                )
        self.parts = {}
        for part in sorted(self.path.glob("parts/[0-9]*-[0-9]*.parquet")):
            first, _, end = part.stem.partition("-")
            if first == f"{self.cells_done:012}" and end.isdecimal():
                self.parts[range(self.cells_done, int(end))] = part

    @contextmanager
    def _claimed(self) -> Iterator[None]:
        if not self.stored:
            with new_folder(self.path) as draft:
                (draft / "manifest.json").write_text(json.dumps(self.manifest, indent=1))
        try:
            with FileLock(self.path / ".lock", timeout=0):
                self._look()  # again, since another command may have been writing
                for name in ("manifest", *self.files):
                    for draft in self.path.glob(f".draft-*-{name}.*"):
                        draft.unlink()
                yield
        except Timeout:
            raise InputError(f"{self.path}: another {self.kind} is writing there now") from None
        except OSError as error:
            raise InputError(f"{self.path}: cannot be written: {error.strerror or error}") from None

    def _drop_damaged(self) -> None:
        """A part that a failing disk or a broken copy has harmed is just computed again."""
        found, self.parts = self.parts, {}
        with suppress(InputError):
            for cells, part in found.items():
                list(read_rows(part))
                self.parts[cells] = part
        for file in set(self.path.glob("parts/*.parquet")) - set(self.parts.values()):
            file.unlink()

    def _save(self, held: list[tuple[range, pa.Table]]) -> None:
        if held:
            cells = range(held[0][0].start, held[-1][0].stop)
            part = self.path / "parts" / f"{cells.start:012}-{cells.stop:012}.parquet"
            with new_file(part) as draft:
                pieces.write_parquet([pieces.joined(table for _, table in held)], draft)
            self.parts[cells] = part

    def _copy_and_clear(self) -> None:
        for file in self.files.values():
            if not file.with_suffix(".csv").exists():
                with new_file(file.with_suffix(".csv")) as draft:
                    pieces.write_copy(read_rows(file), draft)
        shutil.rmtree(self.path / "parts", ignore_errors=True)
