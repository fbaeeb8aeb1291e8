"""The format of a results folder's manifest.json. A change here needs a new format number."""

from collections import Counter
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from childsim.corpus.distribution import Distribution, from_stored

FORMAT = 1
Counts = dict[
    str, Annotated[list[Annotated[Distribution, BeforeValidator(from_stored)]], Field(min_length=1)]
]


class Part(BaseModel):
    model_config = ConfigDict(defer_build=True, extra="forbid")


class Row(Part):
    learner: str
    corpus: str


class SummaryRow(Row):
    measure: str
    mean: float
    sd: float
    low: float
    high: float
    ci_low: float
    ci_high: float
    infants: int
    adult: float | None


class IntakeRow(Row):
    type: str
    heard: float
    taken_in: float


class Theory(Part):
    name: str
    share: float
    rule: str
    filter: str
    passes: list[str]
    settings: dict[str, Any]


class Population(Row):
    input: dict[str, Any]
    theories: list[Theory] = Field(min_length=1)


class Manifest(Part):
    format: int
    versions: dict[str, str]
    seed: int
    scenario: dict[str, Any]
    counts: Counts
    populations: list[Population] = Field(min_length=1)
    own_rules: dict[str, str]
    notes: list[str]
    summary: list[SummaryRow] = Field(min_length=1)
    intake: list[IntakeRow] = Field(min_length=1)


def population_names(manifest: dict[str, Any]) -> dict[tuple[str, str], str]:
    """By learner and corpus: the learner's name, with the corpus where it heard several."""
    pairs = [(each["learner"], each["corpus"]) for each in manifest["populations"]]
    corpora = Counter(learner for learner, _ in pairs)
    return {pair: " on ".join(pair) if corpora[pair[0]] > 1 else pair[0] for pair in pairs}
