"""A scenario: everything that defines a run, as plain data. Reading one never runs code."""

import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError, field_validator, model_validator

from childsim.corpus.built_in import BUILT_IN
from childsim.corpus.sources import Coding, Source
from childsim.errors import InputError
from childsim.files import decode, read_bytes
from childsim.learning.inspection import name_of
from childsim.learning.own_rule import rule as make_rule
from childsim.learning.rule import Rule
from childsim.phenomena.anaphoric_one.learners import RULES
from childsim.scenario.input_settings import INPUT_SETTINGS
from childsim.schema import Listed, Strict, one_line
from childsim.tables import plain_name

MAX_INFANTS, MAX_GENERATIONS, MAX_SCENARIO_MB = 50_000_000, 10_000, 20
FIRST_AGE, LAST_AGE = 14.0, 18.0  # months


class WithSettings(Strict):
    settings: dict[str, Any] = {}

    @field_validator("settings")
    @classmethod
    def _plain(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """Numpy's numbers become Python's, so that the scenario can be stored."""
        return {plain_name(k): v.item() if hasattr(v, "item") else v for k, v in settings.items()}


class Learner(WithSettings):
    """A named learner, a filter paired with a rule, or a mix of learners by share of infants.

    Learner(name="picky", filter=["dir_unamb", "indir_unamb"], rule="pearl-mis", settings={"s": 2})

    In Python, the filter and the rule can be functions.
    """

    name: str
    filter: list[str] | str | None = None
    rule: str | None = None
    mix: dict[str, float] = {}
    # Functions that were passed stay with their learner, since two can share a name, as lambdas do.
    own_filters: dict[str, Callable[..., Any]] = Field({}, exclude=True, repr=False)
    own_rule: Callable[..., Any] | None = Field(None, exclude=True, repr=False)

    @classmethod
    def from_shorthand(cls, given: Any) -> Any:
        if callable(given):
            given = {"rule": given}
        if not isinstance(given, dict):
            return {"name": given} if isinstance(given, str) else given
        given = dict(given)
        if callable(own := given.get("filter")):
            given["filter"] = name_of(own)
            given["own_filters"] = {given["filter"]: own}
        if callable(own := given.get("rule")):
            given["own_rule"] = own = own if isinstance(own, Rule) else make_rule(own)
            given["rule"] = own.name
        if "name" not in map(plain_name, given) and isinstance(given.get("rule"), str):
            passes = given.get("filter") or []
            passes = passes if isinstance(passes, str) else ",".join(map(str, passes))
            given["name"] = f"{passes}+{given['rule']}".lstrip("+")
        return given


class Period(Coding):
    from_age: float = Field(ge=FIRST_AGE, lt=LAST_AGE)
    corpus: Source | None = None


class Speaker(Coding):
    """What someone says: one corpus, its age bands in turn, or a schedule."""

    corpus: Source | None = None
    age_bands: list[str] = []
    schedule: list[Period] = []

    @model_validator(mode="after")
    def _in_order(self) -> "Speaker":
        ages = [period.from_age for period in self.schedule]
        if ages and (ages[0] != FIRST_AGE or ages != sorted(set(ages))):
            raise ValueError(f"a schedule's from_age must start at {FIRST_AGE:g} and then rise")
        if ages and self.age_bands:
            raise ValueError("give age_bands or a schedule, not both")
        return self


class Caregiver(Speaker):
    name: str | None = None
    share: float | None = None  # of the family's talk; equal if none is given


class Family(Speaker):
    name: str | None = None
    share: float | None = None  # of the infants; equal if none is given
    talk: float = Field(1, ge=0, le=1000)
    caregivers: list[Caregiver] = [Caregiver()]

    @field_validator("caregivers")
    @classmethod
    def _someone(cls, caregivers: list[Caregiver]) -> list[Caregiver]:
        if not caregivers:
            raise ValueError("this family's infants would have no caregiver")
        return caregivers


class Generations(Strict):
    count: int = Field(ge=1, le=MAX_GENERATIONS)
    network: Literal["chain", "community", "graph"] = "chain"
    caregivers: int = Field(2, ge=0, le=100)  # of each infant, in a community
    edges: list[tuple[int, int]] = []  # in a graph: (speaker, listener), numbered from 0
    directed: bool = False
    nodes: int | None = Field(None, ge=1)

    @classmethod
    def from_shorthand(cls, given: Any) -> Any:
        if isinstance(given, dict) and hasattr(given.get("network"), "edges"):
            graph = given["network"]  # from networkx
            number = {node: place for place, node in enumerate(graph)}
            edges = [(number[one], number[other]) for one, other in graph.edges()]
            shape = {"edges": edges, "directed": graph.is_directed(), "nodes": len(number)}
            return given | shape | {"network": "graph"}
        if isinstance(given, dict) and given.get("edges"):
            return {"network": "graph"} | given
        return given if isinstance(given, dict | cls) else {"count": given}

    @model_validator(mode="after")
    def _fits_network(self) -> "Generations":
        if self.edges and self.network != "graph":
            raise ValueError(f"a {self.network} has no edges; leave network out for a graph")
        if self.caregivers != 2 and self.network != "community":
            raise ValueError('caregivers applies only with network = "community"')
        return self

    @property
    def size(self) -> int:
        return self.nodes or 1 + max((max(edge) for edge in self.edges), default=0)


class Declared(Strict):
    """A phenomenon of the user's own."""

    name: str = "own phenomenon"
    likelihoods: dict[str, dict[str, float]]
    priors: dict[str, float] = {}


class Scenario(Coding, WithSettings):
    format: Literal[1] = 1
    corpus: Listed[Source] = []
    learners: Listed[Learner] = []
    infants: int | None = Field(None, ge=1, le=MAX_INFANTS)
    seed: int = Field(1, ge=0, lt=2**63)
    sampling: Literal["shuffle", "draw"] = "shuffle"
    engine: Literal["compiled", "agents"] = "compiled"
    workers: int | None = Field(None, ge=1, le=1024)
    tracked: int = Field(1000, ge=1, le=20_000)  # infants whose trajectories are kept
    resample: bool = False
    coding_choices: bool = False
    families: list[Family] = []
    generations: Generations | None = None
    phenomenon: Declared | None = None
    vary: dict[str, Any] | None = None  # for a sweep: names, and the values of each

    @field_validator("vary")
    @classmethod
    def _as_sources(cls, vary: dict[str, Any] | None) -> dict[str, Any] | None:
        """Spelt out, so that the paths of varied corpora are relative to the file too."""
        for key, given in (vary or {}).items():
            if vary and plain_name(key) in ("corpus", "corpora"):
                names = given.split(",") if isinstance(given, str) else given
                if isinstance(names, list):
                    vary[key] = [{"source": x.strip()} if isinstance(x, str) else x for x in names]
        return vary

    @classmethod
    def from_shorthand(cls, given: Any) -> Any:
        settings = [*INPUT_SETTINGS, *(each for rule in RULES.values() for each in rule.settings)]
        for key in (
            given.keys() & {each.name for each in settings} if isinstance(given, dict) else ()
        ):
            raise InputError(f"{key} is a setting, so it goes in settings")
        return given

    @property
    def population(self) -> int:
        graph = self.generations and self.generations.network == "graph"
        return self.infants or (self.generations.size if self.generations and graph else 1000)

    def stored(self) -> dict[str, Any]:
        """As JSON or TOML can hold it. Later releases may have other defaults, so all are kept."""
        return self.model_dump(mode="json", exclude_none=True)


def make_scenario(
    scenario: "Scenario | str | Path | dict | None" = None, **options: Any
) -> Scenario:
    """A scenario from a TOML file, a dict or another scenario, with `options` laid over it."""
    if isinstance(scenario, str | Path):
        scenario = _validate(read_toml(Path(scenario)), f"{scenario}: ", Path(scenario).parent)
    elif not isinstance(scenario, Scenario):
        scenario = _validate(scenario or {})
    changes = _validate({key: value for key, value in options.items() if value is not None})
    update = {name: getattr(changes, name) for name in changes.model_fields_set}
    return scenario.model_copy(update=update | {"settings": scenario.settings | changes.settings})


def read_toml(path: Path) -> dict[str, Any]:
    if path.is_dir() or path.suffix.lower() in (".csv", ".xlsx", ".cha", ".zip", ".conllu", ".xml"):
        raise InputError(
            f"{path}: not a scenario file; name a corpus with --corpus, and results with rerun"
        )
    text = decode(read_bytes(path, MAX_SCENARIO_MB), path)
    try:
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None


def _validate(fields: Any, place: str = "", folder: Path | None = None) -> Scenario:
    try:
        scenario = Scenario.model_validate(fields)
        if folder:
            dumped = scenario.model_dump(exclude_unset=True)
            scenario = Scenario.model_validate(_beside(folder, dumped))
    except ValidationError as error:
        raise InputError(place + one_line(error)) from None
    return scenario


def _beside(folder: Path, value: Any) -> Any:
    """Paths in a scenario file are relative to the file."""
    if isinstance(value, list):
        return [_beside(folder, each) for each in value]
    if not isinstance(value, dict):
        return value
    source = value.get("source")
    if isinstance(source, str) and source.strip().lower() not in BUILT_IN:
        return value | {"source": source if source.startswith("~") else str(folder / source)}
    return {key: _beside(folder, each) for key, each in value.items()}
