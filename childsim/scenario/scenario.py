"""A scenario: everything that defines a run, as plain data. Reading one never runs code."""

import re
import tomllib
from collections.abc import Container
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, InstanceOf, ValidationError, field_validator

from childsim import phenomena
from childsim.corpus.coder import Coder
from childsim.corpus.sources.source import Coding, Source, with_events_read
from childsim.engine.lineage import Generations
from childsim.errors import InputError
from childsim.files import decode, read_bytes
from childsim.learning.own_code import OwnCode
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.rule import Rule
from childsim.scenario.households import Family
from childsim.scenario.learners import Learner, WithSettings
from childsim.scenario.settings import input_settings
from childsim.schema import Listed, one_line
from childsim.tables import plain_name

MAX_INFANTS, MAX_SCENARIO_MB, MAX_AGE = 50_000_000, 20, 1200


class Scenario(Coding, WithSettings):
    format: Literal[1] = 1
    corpus: Listed[Source] = []
    learners: Listed[Learner] = Field([], max_length=100_000)
    infants: int | None = Field(None, ge=1, le=MAX_INFANTS)
    seed: int = Field(1, ge=0, lt=2**63)
    sampling: Literal["shuffle", "draw", "as-heard", "recordings"] = "shuffle"
    engine: Literal["compiled", "agents"] = "compiled"
    workers: int | None = Field(None, ge=1, le=1024)
    tracked: int = Field(1000, ge=1, le=20_000)  # infants whose trajectories are kept
    by: Listed[str] = []  # each group of the corpus gets a population
    period: tuple[float, float] | Literal["corpus"] | None = None  # of learning, in months
    follow_age: int | None = Field(None, ge=1, le=120)  # months in each band
    success: Listed[str] = []
    log: Listed[Annotated[int, Field(ge=0)]] = []  # infants
    quote: bool = False  # whether transcripts' words may be stored
    resample: bool = False
    coding_choices: bool = False
    families: list[Family] = []
    generations: Generations | None = None
    phenomenon: str | dict[str, Any] | None = None  # a name, or a table that declares one
    code: InstanceOf[OwnCode] = Field(OwnCode(), exclude=True, repr=False)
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
        if not isinstance(given, dict):
            return given
        if "code" in given and not isinstance(given["code"], OwnCode):
            raise InputError("a scenario is only data; name code with --code, or with code=")
        for key, kind in ("phenomenon", Phenomenon), ("coder", Coder):
            if isinstance(own := given.get(key), kind):
                code = given.get("code", OwnCode()) | OwnCode(([own],))
                given = given | {key: own.name, "code": code}
        if callable(given.get("coder")):
            raise InputError("put @childsim.coder(types=[...]) above the coder's function")
        for key in given:
            if (name := plain_name(str(key))) not in _KEYS and name in _usual_settings():
                raise InputError(f"{key} is a setting, so it goes in settings")
        return given

    @field_validator("by", "log", mode="before")
    @classmethod
    def _with_commas(cls, given: Any) -> Any:
        items = list(given) if isinstance(given, list | tuple | range) else [given]
        return list(dict.fromkeys(x.strip() for each in items for x in str(each).split(",")))

    @field_validator("period", mode="before")
    @classmethod
    def _months(cls, given: Any) -> Any:
        if given in (None, "corpus"):
            return given
        text = "-".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
        ends = re.fullmatch(r"\s*(\d+\.?\d*)\s*[-–]\s*(\d+\.?\d*)\s*", text)
        if not ends or not float(ends[1]) < float(ends[2]) <= MAX_AGE:
            raise ValueError(f"give the first and last age in months, as in 12-48, not {text!r}")
        return float(ends[1]), float(ends[2])

    @field_validator("phenomenon", mode="before")
    @classmethod
    def _name_or_table(cls, given: Any) -> Any:
        return phenomena.checked_table(given) if isinstance(given, dict) else given

    def code_with_rules(self) -> OwnCode:
        """With the rules that learners were handed as functions."""
        passed: dict[str, Any] = {}
        for rule in (each.own_rule for each in self.learners if isinstance(each.own_rule, Rule)):
            if passed.setdefault(rule.name, rule).update is not rule.update:
                raise InputError(f"two rules are called '{rule.name}'; give each its own __name__")
        return OwnCode((list(passed.values()), *self.code.scopes))

    @property
    def population(self) -> int:
        if self.generations and self.generations.network == "graph":
            return self.infants or self.generations.size
        return self.infants or 1000

    def stored(self) -> dict[str, Any]:
        """As JSON or TOML can hold it. Later releases may have other defaults, so all are kept."""
        return self.model_dump(mode="json", exclude_none=True)


_KEYS = {*Scenario.model_fields, *(name.removesuffix("s") for name in Scenario.model_fields)}


def _usual_settings() -> set[str]:
    usual = phenomena.find()
    of_rules = [setting for rule in usual.rules for setting in rule.settings]
    return {setting.name for setting in input_settings(usual) + of_rules}


def make_scenario(
    scenario: "Scenario | Phenomenon | str | Path | dict | None" = None, **options: Any
) -> Scenario:
    """A scenario from a TOML file, a dict or another scenario, with `options` laid over it."""
    if isinstance(scenario, Phenomenon):
        scenario = {"phenomenon": scenario}
    if isinstance(scenario, dict) and "corpus" in scenario and options.get("corpus") is None:
        # It may be a frame of events, which is read below.
        options["corpus"], scenario = scenario["corpus"], scenario | {"corpus": []}
    path = Path(scenario) if isinstance(scenario, str | Path) else None
    if not isinstance(scenario, Scenario):
        scenario = _validate(_read_toml(path), f"{path}: ") if path else _validate(scenario or {})
    given = {key: value for key, value in options.items() if value is not None}
    given["code"] = OwnCode.of(given.get("code"))
    if "corpus" in given:
        code = scenario.code | given["code"]
        phenomenon = partial(phenomena.find, given.get("phenomenon", scenario.phenomenon), code)
        by = Scenario(by=given.get("by", scenario.by)).by
        given["corpus"] = with_events_read(given["corpus"], phenomenon, by)
    changes = _validate(given)
    update = {name: getattr(changes, name) for name in changes.model_fields_set}
    update |= {"settings": scenario.settings | changes.settings}
    update |= {"code": scenario.code | changes.code}
    if path:
        named = phenomena.find(changes.phenomenon or scenario.phenomenon, update["code"]).corpora
        scenario = _validate(_beside(path.parent, scenario.model_dump(exclude_unset=True), named))
    return scenario.model_copy(update=update)


def _read_toml(path: Path) -> dict[str, Any]:
    if path.is_dir() or path.suffix.lower() in (".csv", ".xlsx", ".cha", ".zip", ".conllu", ".xml"):
        raise InputError(
            f"{path}: not a scenario file; name a corpus with --corpus, and results with rerun"
        )
    text = decode(read_bytes(path, MAX_SCENARIO_MB), path)
    try:
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None


def _validate(fields: Any, place: str = "") -> Scenario:
    try:
        return Scenario.model_validate(fields)
    except ValidationError as error:
        raise InputError(place + one_line(error)) from None


def _beside(folder: Path, value: Any, built_in: Container[str]) -> Any:
    """Paths in a scenario file are relative to the file."""
    if isinstance(value, list):
        return [_beside(folder, each, built_in) for each in value]
    if not isinstance(value, dict):
        return value
    if isinstance(table := value.get("child_table"), str) and not table.startswith("~"):
        value = value | {"child_table": str(folder / table)}
    source = value.get("source")
    if isinstance(source, str) and source.strip().lower() not in built_in:
        return value | {"source": source if source.startswith("~") else str(folder / source)}
    return {key: _beside(folder, each, built_in) for key, each in value.items()}
