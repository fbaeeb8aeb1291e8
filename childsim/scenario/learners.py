"""A scenario's learners: as the user wrote them, and as the theories that they stand for."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import Field, field_validator

from childsim.errors import InputError, refuse_repeated_names
from childsim.learning.filters import OwnFilter
from childsim.learning.inspection import name_of
from childsim.learning.own_code import mark
from childsim.learning.own_rule import make_rule
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.rule import Rule
from childsim.learning.settings import Setting, as_probabilities
from childsim.learning.theory import Catalogue, Theory
from childsim.schema import Strict
from childsim.tables import plain_name


class WithSettings(Strict):
    settings: dict[str, Any] = {}

    @field_validator("settings")
    @classmethod
    def _plain(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """Numpy's numbers become Python's, so that the scenario can be stored."""
        return {plain_name(k): v.item() if hasattr(v, "item") else v for k, v in settings.items()}


class Learner(WithSettings):
    """A named learner, a filter paired with a rule, or a mix of learners by share of infants.

    Learner(name="picky", filter=[TYPE, TYPE], rule=RULE, settings={KEY: 2})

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
            mark(own, OwnFilter(given["filter"], own))
        if callable(own := given.get("rule")):
            given["own_rule"] = made = own if isinstance(own, Rule) else make_rule(own)
            given["rule"] = made.name
            mark(own, made)
        if "name" not in map(plain_name, given) and isinstance(given.get("rule"), str):
            passes = given.get("filter") or []
            passes = passes if isinstance(passes, str) else ",".join(map(str, passes))
            given["name"] = f"{passes}+{given['rule']}".lstrip("+")
        return given


class Member(NamedTuple):
    """A learner, or one of those in a mix."""

    theory: Theory
    share: float
    settings: Mapping[str, Any]  # those that it alone was given


def learners_or_usual(given: list[Learner], catalogue: Catalogue) -> list[Learner]:
    phenomenon = catalogue.phenomenon
    usual = phenomenon.default_learners or phenomenon.learners or catalogue.built_in
    learners = given or [Learner(name=name) for name in usual]
    if not learners:
        raise InputError(f"{phenomenon.name} has no rules of its own; name a learner")
    refuse_repeated_names("learners", [learner.name for learner in learners])
    return learners


def members(learner: Learner, others: Sequence[Learner], catalogue: Catalogue) -> list[Member]:
    """One, unless the learner is a mix, which may name the scenario's `others`."""
    if not learner.mix:
        return [Member(_theory(learner, catalogue), 1.0, {})]
    if learner.filter is not None or learner.rule:
        raise InputError(f"learner '{learner.name}': a mix has no filter or rule of its own")
    listed = {each.name: each for each in others if not each.mix}
    shares = as_probabilities(learner.mix, f"the shares in '{learner.name}'")
    parts = [listed.get(name, Learner(name=name)) for name in shares]
    return [Member(_theory(each, catalogue), shares[each.name], each.settings) for each in parts]


def _theory(learner: Learner, catalogue: Catalogue) -> Theory:
    passes = learner.own_filters.get(str(learner.filter), learner.filter)
    theory = catalogue.theory(learner.name, passes, learner.rule)
    refuse_types_named_as(theory.rule.settings, catalogue.phenomenon)
    return theory


def refuse_types_named_as(settings: Sequence[Setting], phenomenon: Phenomenon) -> None:
    if both := {each.name for each in settings} & set(phenomenon.settable_types):
        raise InputError(f"'{min(both)}' is the name of a setting; call this event type another")
