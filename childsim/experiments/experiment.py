"""What every kind of experiment shares: how it is run, and the tables that come of it."""

import html
import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import pandas as pd
import pyarrow as pa
from pydantic import ValidationError, create_model

from childsim.errors import InputError
from childsim.experiments.cells import pieces
from childsim.experiments.cells.folder import Folder
from childsim.files import new_folder
from childsim.learning.own_code import OwnCode
from childsim.learning.phenomenon import Phenomenon
from childsim.results.criterion import Criterion
from childsim.results.manifest import PopulationRecord, period_of, phenomenon_of
from childsim.results.results import damaged
from childsim.scenario.corpora import Progress
from childsim.scenario.options import Options
from childsim.scenario.scenario import Scenario
from childsim.schema import one_line

# The parts of every manifest that are read back. A change here needs a new format number.
RECORDED = {
    "seed": int,
    "scenario": dict[str, Any],
    "counts": dict[str, Any],
    "populations": list[PopulationRecord],
    "notes": list[str],
}


class ExperimentOptions(Options, total=False):
    """A scenario's keys, and those of `Execution`."""

    out: str | Path | None
    cluster: Any
    max_hours: float | None
    progress: Progress | None


class Execution(NamedTuple):
    """Where and how an experiment runs. None of these choices changes a number."""

    out: str | Path | None = None
    cluster: Any = None  # a Dask client, or a scheduler's address
    max_hours: float = 24.0
    progress: Progress | None = None

    @classmethod
    def taken_from(cls, options: Any) -> Self:
        """Leaves only a scenario's keys in the `ExperimentOptions`."""
        return cls(**{k: x for k in cls._fields if (x := options.pop(k, None)) is not None})


class Experiment:
    """Each kind of experiment is a subclass. Each of its tables is an attribute, as a frame."""

    KIND: ClassVar[str]
    TABLES: ClassVar[tuple[str, ...]]  # the first is the answer
    ASKED: ClassVar[dict[str, Any]] = {}  # its own options in the manifest, and their types
    ONLY_SHOWN: ClassVar[tuple[str, ...]] = ()  # those of them that change no table
    CHOOSES_INFANTS: ClassVar[bool] = False  # whether it simulates more where it needs them
    UNSIMULATED: ClassVar[tuple[str, ...]] = ()  # names in its `learner` columns, such as a control

    def __init__(
        self, manifest: dict[str, Any], sources: Mapping[str, Path | pa.Table], code: Any = ()
    ) -> None:
        self.manifest, self.sources = manifest, sources
        self.code = OwnCode.of(code)  # the user's own rules and phenomenon, where at hand

    @classmethod
    def find(
        cls, scenario: Scenario, asked: Mapping[str, Any], execution: Execution, counts: Any
    ) -> Self:
        """Runs the experiment. A rerun gives its manifest as `asked`, and its stored `counts`."""
        raise NotImplementedError

    @classmethod
    def load(cls, path: Path, manifest: dict[str, Any], code: Any = ()) -> Self:
        """This runs no code."""
        fields: Any = {key: (kind, ...) for key, kind in (RECORDED | cls.ASKED).items()}
        try:
            create_model("Record", **fields).model_validate_json(json.dumps(manifest), strict=True)
        except ValidationError as error:
            raise InputError(f"{path / 'manifest.json'}: damaged: {one_line(error)}") from None
        if manifest["format"] == 1 and "cells" not in manifest:
            return cls(
                manifest, {name: _from_csv(path / f"{name}.csv") for name in cls.TABLES}, code
            )
        folder = Folder(path, manifest, cls.TABLES, ())
        if not folder.finished:
            raise InputError(
                f"{path}: this {cls.KIND} has {folder.done}; run the same command again to finish"
            )
        listed = {each["learner"] for each in manifest["populations"]} | {*cls.UNSIMULATED}
        for file in folder.files.values():
            rows = next(pieces.read_rows(file), pa.table({}))
            if "learner" in rows.column_names and set(rows["learner"].to_pylist()) - listed:
                raise damaged(file, ValueError("it and the manifest name different learners"))
        return cls(manifest, folder.files, code)

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: pieces.joined(self.pieces(name)).to_pandas() for name in self.TABLES}

    @property
    def notes(self) -> list[str]:
        return list(self.manifest["notes"])

    @property
    def conclusions(self) -> list[str]:
        """What must be known before any figure is read."""
        return []

    @cached_property
    def phenomenon(self) -> Phenomenon:
        return phenomenon_of(self.manifest, self.code)

    @property
    def period(self) -> tuple[float, float]:
        """The first and last age of learning, in months."""
        return period_of(self.manifest)

    @property
    def criterion(self) -> Criterion:
        return Criterion.read(self.manifest["success"])

    @property
    def folder(self) -> Path | None:
        source = self.sources[self.TABLES[0]]
        return source.parent if isinstance(source, Path) else None

    def pieces(self, name: str) -> Iterator[pa.Table]:
        """A table a little at a time, for one too large to hold."""
        source = self.sources[name]
        return (
            pieces.read_rows(source)
            if isinstance(source, Path)
            else pieces.in_even_pieces([source])
        )

    def save(self, folder: str | Path) -> None:
        """Writes a new folder, whole or not at all."""
        with new_folder(Path(folder)) as draft:
            (draft / "manifest.json").write_text(json.dumps(self.manifest, indent=1))
            for name in self.TABLES:
                pieces.write_parquet(self.pieces(name), draft / f"{name}.parquet")
                pieces.write_copy(self.pieces(name), draft / f"{name}.csv")
            self._add_files(draft)

    def _add_files(self, folder: Path) -> None:
        """Any that a kind of experiment saves besides its tables."""

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in self.TABLES:
            raise AttributeError(f"a {self.KIND} has no '{name}'; its tables are {self.TABLES}")
        return self.tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.TABLES]

    def _answer(self) -> pd.DataFrame:
        return self.tables[self.TABLES[0]]

    def __repr__(self) -> str:
        return "\n".join([*self.conclusions, self._answer().to_string(max_rows=60), *self.notes])

    def _repr_html_(self) -> str:
        first = "".join(f"<p>{html.escape(each)}</p>" for each in self.conclusions)
        notes = "<br>".join(f"<small>{html.escape(each)}</small>" for each in self.notes)
        return first + self._answer().to_html(max_rows=60, na_rep="") + notes


def _from_csv(path: Path) -> pa.Table:
    """In format 1, a search's tables were saved only so."""
    try:
        text = pd.read_csv(path, dtype=str, keep_default_na=False)
        frame = pd.read_csv(path)
        for name in frame.select_dtypes(float):  # pandas's own reading can miss the last bit
            frame[name] = [float(cell or "nan") for cell in text[name]]
        for name in text.filter(regex="^(other_)?(learner|corpus|variant)$"):
            frame[name] = text[name].str.removeprefix("'")
        return pieces.joined(frame)
    except (OSError, ValueError, KeyError) as error:
        raise damaged(path, error) from None
