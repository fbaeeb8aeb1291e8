"""Results, in memory and as a folder."""

import html
import json
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa

from childsim.errors import InputError
from childsim.files import expanded, new_folder
from childsim.learning.own_code import OwnCode
from childsim.learning.phenomenon import Phenomenon
from childsim.results.criterion import Criterion
from childsim.results.manifest import (
    MAX_MANIFEST_MB,
    period_of,
    phenomenon_of,
    population_names,
    read_run_manifest,
)
from childsim.results.reversals import corpora_in, sentences
from childsim.scenario.corpora import CountsRead
from childsim.scenario.scenario import Scenario, make_scenario
from childsim.scenario.stored_counts import StoredCounts
from childsim.tables import as_text

ALWAYS, OPTIONAL = ("generations", "trajectories"), ("acquisition", "acquired", "reversals", "log")


@dataclass(repr=False, eq=False)
class Results:
    """With generations, all but `generations` describes the last one."""

    manifest: dict[str, Any]  # what made these results
    summary: pd.DataFrame  # a row for each learner, corpus and measure
    intake: pd.DataFrame  # events of each type heard and taken in, per infant
    generations: pd.DataFrame  # the summary of every generation
    trajectories: pd.DataFrame  # the tracked infants' measures, at 33 evenly spaced ages
    infants_file: IO[bytes] | Path | None
    # These are empty where they don't apply.
    acquisition: pd.DataFrame  # each infant's age of acquisition
    acquired: pd.DataFrame  # the share of each population who succeed, and their mean age
    reversals: pd.DataFrame  # each verdict, beside that under another coding or setting
    log: pd.DataFrame  # every event of the infants that were asked for
    code: OwnCode = OwnCode()  # the user's own rules and phenomenon, where they are at hand

    @cached_property
    def infants(self) -> pd.DataFrame:
        """A row for each infant: its draws, its intake and its final measures."""
        frame = read_parquet(self.infants_file)
        order = pd.MultiIndex.from_frame(self.summary[["learner", "corpus"]].drop_duplicates())
        places = order.get_indexer(pd.MultiIndex.from_frame(frame[["learner", "corpus"]]))
        return frame.take(places.argsort(kind="stable")).reset_index(drop=True)

    @property
    def scenario(self) -> Scenario:
        return self._scenario.model_copy(update={"code": self.code | OwnCode.of()})

    @cached_property
    def _scenario(self) -> Scenario:
        return make_scenario(self.manifest["scenario"])

    @cached_property
    def phenomenon(self) -> Phenomenon:
        return phenomenon_of(self.manifest, self.scenario.code)

    @property
    def period(self) -> tuple[float, float]:
        """The first and last age of learning, in months."""
        return period_of(self.manifest)

    @property
    def counts(self) -> CountsRead:
        return StoredCounts(self.manifest)

    @property
    def folder(self) -> Path | None:
        """Where these results were opened from."""
        return self.infants_file.parent if isinstance(self.infants_file, Path) else None

    @property
    def notes(self) -> list[str]:
        return [*sentences(self.reversals, corpora_in(self.manifest)), *self.manifest["notes"]]

    @property
    def means(self) -> pd.DataFrame:
        """A row for each learner and corpus, and a column for each measure."""
        means = self.summary.pivot_table("mean", ["learner", "corpus"], "measure", sort=False)
        names = self.summary.loc[:, :"measure"].drop(columns="measure").drop_duplicates()
        if len(names.columns) == 2:
            return means
        return means.loc[list(zip(names.learner, names.corpus, strict=True))].set_axis(
            pd.MultiIndex.from_frame(names)
        )

    @property
    def criterion(self) -> Criterion | None:
        """What counts as success: the run's, or else the phenomenon's."""
        stored = self.manifest.get("phenomenon")  # since its code may have changed
        usual = stored["success"] if stored else self.phenomenon.success
        success = self._scenario.success or usual
        return Criterion.read(success) if success else None

    @property
    def verdicts(self) -> pd.DataFrame:
        """A row for each learner and corpus: the first measure of success, and the verdict."""
        if self.criterion is None:
            return pd.DataFrame()
        return self.criterion.judged(self.summary, ["learner", "corpus"])

    def label(self, learner: str, corpus: str) -> str:
        """The learner's name, with the corpus where it was run on several."""
        return self._labels[learner, corpus]

    @cached_property
    def _labels(self) -> dict[tuple[str, str], str]:
        return population_names(self.manifest)

    def save(self, folder: str | Path) -> None:
        """Writes a new folder, whole or not at all."""
        # The manifest holds the small tables too, since a spreadsheet may alter a CSV file.
        tables = {"summary": self.summary, "intake": self.intake}
        optional = [name for name in OPTIONAL if not getattr(self, name).empty]
        indent = 1 if len(self.intake) < 10_000 else None  # indenting is five times slower
        with new_folder(Path(folder)) as draft:
            for name, frame in tables.items():
                write_csv(frame, draft / f"{name}.csv")
            stored = {name: records(frame) for name, frame in tables.items()} | {"tables": optional}
            text = json.dumps(self.manifest | stored, indent=indent)
            if len(text) > MAX_MANIFEST_MB * 10**6:  # it could not be opened again
                raise InputError(
                    f"{folder}: its manifest would pass the limit of {MAX_MANIFEST_MB:,} MB; "
                    "save fewer learners or corpora in one folder"
                )
            (draft / "manifest.json").write_text(text)
            for name in (*ALWAYS, *optional):
                getattr(self, name).to_parquet(draft / f"{name}.parquet", write_page_checksum=True)
            if isinstance(self.infants_file, Path):
                shutil.copyfile(self.infants_file, draft / "infants.parquet")
            elif self.infants_file:
                self.infants_file.seek(0)
                with (draft / "infants.parquet").open("wb") as copy:
                    shutil.copyfileobj(self.infants_file, copy)

    def __repr__(self) -> str:
        return "\n".join([self._shown().to_string(), self._caption(), *self.notes])

    def _repr_html_(self) -> str:
        notes = "".join(f"<br><small>{html.escape(note)}</small>" for note in self.notes)
        return self._shown().to_html() + self._caption() + notes

    def _shown(self) -> pd.DataFrame:
        """A mean alone would hide how little a small sample of speech settles."""
        cell = "{mean:.3f} ({ci_low:.3f} to {ci_high:.3f})"
        cells = [cell.format(**row) for row in self.summary.to_dict("records")]
        rows = self.summary.assign(cell=cells)
        return rows.pivot_table(
            "cell", ["learner", "corpus"], "measure", aggfunc="first", fill_value="", sort=False
        )

    def _caption(self) -> str:
        return (
            f"Means of {self._scenario.population:,} infants at {self.period[1]:g} months, "
            "with their 95% intervals."
        )


def load(folder: str | Path, code: Any = None) -> Results:
    """Opens a results folder. This runs no code."""
    folder = expanded(folder)
    manifest = read_run_manifest(folder)
    stored = (*ALWAYS, *manifest.pop("tables", ()))
    return Results(
        summary=pd.DataFrame(manifest.pop("summary")).astype({"adult": float}),
        intake=pd.DataFrame(manifest.pop("intake")),
        manifest=manifest,
        infants_file=folder.absolute() / "infants.parquet",
        code=OwnCode.of(code),
        **{
            name: read_parquet(folder / f"{name}.parquet") if name in stored else pd.DataFrame()
            for name in (*ALWAYS, *OPTIONAL)
        },
    )


def write_csv(frame: pd.DataFrame, file: Path | IO[bytes], *, header: bool = True) -> None:
    """With users' names kept as text in a spreadsheet."""
    safe = frame.map(lambda cell: as_text(cell) if isinstance(cell, str) else cell)
    safe.rename(columns=as_text).to_csv(file, index=False, header=header)


def records(frame: pd.DataFrame) -> Any:
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def read_parquet(file: Any, **options: Any) -> pd.DataFrame:
    try:
        return pd.read_parquet(file, page_checksum_verification=True, **options)
    except (OSError, ValueError, LookupError, TypeError, pa.ArrowException) as error:
        raise damaged(file, error) from None


def damaged(file: object, error: Exception) -> InputError:
    cause = str(error).partition("\n")[0]
    return InputError(f"{file}: missing or damaged: {cause}")
