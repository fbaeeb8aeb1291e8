"""The format of a results folder's manifest.json. A change here needs a new format number."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from sys import intern
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from childsim import phenomena
from childsim.errors import InputError
from childsim.files import decode, read_bytes
from childsim.learning.phenomenon import Measure, Phenomenon
from childsim.scenario.scenario import make_scenario
from childsim.scenario.stored_counts import Stored
from childsim.schema import one_line

FORMAT = 2
MAX_MANIFEST_MB = 1000  # a million types take about 25 for the counts, and 100 for each learner
FORMAT_1_PERIOD = (14.0, 18.0)


class Record(BaseModel):
    model_config = ConfigDict(defer_build=True, extra="forbid")


class PopulationRow(Record):
    learner: str
    corpus: str


class SummaryRow(PopulationRow, extra="allow"):  # and any labels
    measure: str
    mean: float
    sd: float
    low: float
    high: float
    ci_low: float
    ci_high: float
    infants: int
    adult: float | None


class IntakeRow(PopulationRow, extra="allow"):
    type: str
    heard: float
    taken_in: float


class TheoryRecord(Record):
    name: str
    share: float
    rule: str
    filter: str
    passes: list[str]
    settings: dict[str, Any]


class PopulationRecord(PopulationRow):
    labels: dict[str, Any] = {}
    variant_of: str = ""
    variant: dict[str, Any] = {}
    input: dict[str, Any]
    theories: list[TheoryRecord] = Field(min_length=1)


class PhenomenonRecord(Record):
    name: str
    title: str
    types: dict[str, str] = Field(min_length=1)
    measures: dict[str, dict[str, Any]]
    success: str


class Manifest(Record):
    format: int
    phenomenon: PhenomenonRecord | None = None  # format 1 has only built-in ones
    period: list[float] = Field(list(FORMAT_1_PERIOD), min_length=2, max_length=2)
    versions: dict[str, str]
    seed: int
    scenario: dict[str, Any]
    counts: dict[str, Stored]
    populations: list[PopulationRecord] = Field(min_length=1)
    own_rules: dict[str, str]
    notes: list[str]
    tables: list[str] = []  # those that only some runs have
    summary: list[SummaryRow] = Field(min_length=1)
    intake: list[IntakeRow | None] = Field(min_length=1)  # None where `_parsed` has taken the row

    @model_validator(mode="after")
    def _of_the_same_populations(self) -> "Manifest":
        described = {(each.learner, each.corpus) for each in self.populations}
        if described != {(row.learner, row.corpus) for row in self.summary}:
            raise ValueError("its summary and its populations name different learners or corpora")
        return self


def read_run_manifest(folder: Path) -> dict[str, Any]:
    """Of any format, checked and in today's terms. Its intake is by column."""
    path = folder / "manifest.json"
    if not path.is_file():
        raise InputError(f"{folder}: not a results folder; it has no manifest.json")
    text = decode(read_bytes(path, MAX_MANIFEST_MB), path)
    try:
        manifest, intake = _parsed(text)
        if "kind" in manifest:
            raise InputError(
                f"it is from a {manifest['kind']}, not a run; its tables are the CSV files beside "
                "it, and the command that made it draws its figures in figures/"
            )
        if manifest["format"] not in range(1, FORMAT + 1):
            raise InputError(f"its format is {manifest['format']!r}, which needs a newer childsim")
        make_scenario(Manifest.model_validate(manifest, strict=True).scenario)
        if {*map(len, intake.values())} != {len(manifest["intake"])}:
            raise InputError("the rows of its intake don't all have the same columns")
    except ValidationError as error:
        raise InputError(f"{path}: damaged, or not from childsim run: {one_line(error)}") from None
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: cannot be opened: {error}") from None
    return with_variants(manifest | {"intake": intake})


def _parsed(text: str) -> tuple[Any, dict[str, list[Any]]]:
    """Sound rows of the intake go into columns, since millions of dicts would fill the memory."""
    columns = defaultdict(list)

    def unless_intake(row: dict[str, Any]) -> dict[str, Any] | None:
        if "taken_in" in row:
            with suppress(ValidationError):
                IntakeRow.model_validate(row, strict=True)
                for name, cell in row.items():
                    columns[name].append(intern(cell) if isinstance(cell, str) else cell)
                return None
        return row

    return json.loads(text, object_hook=unless_intake), columns


def population_names(manifest: dict[str, Any]) -> dict[tuple[str, str], str]:
    return labels_of([(each["learner"], each["corpus"]) for each in manifest["populations"]])


def labels_of(pairs: Sequence[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """By learner and corpus: the learner's name, with the corpus where it heard several."""
    corpora = Counter(learner for learner, _ in pairs)
    return {pair: " on ".join(pair) if corpora[pair[0]] > 1 else pair[0] for pair in pairs}


def is_grouped(manifest: dict[str, Any]) -> bool:
    """Whether its populations hear the groups of a corpus, such as its children."""
    return any(each.get("labels") for each in manifest["populations"])


def period_of(manifest: dict[str, Any]) -> tuple[float, float]:
    first, last = manifest.get("period", FORMAT_1_PERIOD)
    return first, last


def phenomenon_of(manifest: dict[str, Any], code: Any = None) -> Phenomenon:
    """The phenomenon itself, or where its code is not at hand, what the manifest says of it."""
    try:
        return phenomena.find(manifest["scenario"].get("phenomenon"), code)
    except InputError:
        if not (record := manifest.get("phenomenon")):
            raise
    measures = {name: Measure(**each) for name, each in record["measures"].items()}
    return Phenomenon(**record | {"measures": measures, "ages": period_of(manifest)})


def with_variants(manifest: dict[str, Any]) -> dict[str, Any]:
    """Format 1 told another coding of a corpus only by its name, such as "Eve, window=2"."""
    for each in (each for each in manifest["populations"] if "variant" not in each):
        each["variant_of"], each["variant"] = "", {}
        name, _, change = each["corpus"].rpartition(", ")
        if manifest["scenario"].get("coding_choices") and change != "default":
            key, equals, value = change.partition("=")
            each["variant_of"] = f"{name}, default" if equals else name
            each["variant"] = {key: value} if equals else {change.split()[-1]: "corpus"}
    return manifest
