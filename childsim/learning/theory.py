"""A learner made ready to run: its filter, its rule and its settings, found by their names."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from childsim.errors import InputError, unknown
from childsim.learning.filters import BUILT_IN_FILTERS, FILTERS, Filter, types_passing
from childsim.learning.own_rule import OWN_RULES, try_out
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.rule import Rule
from childsim.phenomena.anaphoric_one.learners import LEARNERS, RULES
from childsim.phenomena.declared.rules import tabular_rules


@dataclass(frozen=True)
class Theory:
    name: str
    filter: Filter | None  # None where the filter is a list of types
    passes: tuple[str, ...]
    rule: Rule
    settings: Mapping[str, Any]

    @property
    def filter_words(self) -> str:
        """What the filter passes: its own description, or else the types."""
        described = inspect.getdoc(self.filter) if self.filter else None
        return (described or ", ".join(self.passes) or "nothing").splitlines()[0]


class Catalogue:
    """The learners, filters and rules that one run can name."""

    def __init__(self, phenomenon: Phenomenon, passed: Sequence[Any] = ()) -> None:
        """`passed` are the rules given as objects, rather than by name."""
        self.phenomenon, self.own = phenomenon, OWN_RULES | {rule.name: rule for rule in passed}
        for rule in passed:
            if self.own[rule.name].update is not rule.update:
                raise InputError(f"two rules are called '{rule.name}'; give each its own __name__")
        self.learners = {} if phenomenon.declared else LEARNERS
        self.built_in = tabular_rules(phenomenon) if phenomenon.declared else RULES
        self.rules = {name: replace(rule) for name, rule in (self.own | self.built_in).items()}
        self.filters = {
            name: function
            for name, function in FILTERS.items()
            if not phenomenon.declared or name == "everything" or name not in BUILT_IN_FILTERS
        }

    def theory(
        self, name: str, passes: Filter | str | list[str] | None, rule: str | None
    ) -> Theory:
        """Whatever is not given comes from the name: a learner, a rule, or FILTER+RULE."""
        if rule is None:
            before, _, rule = name.rpartition("+")
            passes = (before or None) if passes is None else passes
        elif passes is None and _key(name) in self.learners:
            passes = _key(name)  # a named learner with another rule keeps its filter
        key = _key(rule)
        named = self.learners.get(key)
        if not named and key not in self.rules:
            if key in self.filters:
                raise InputError(f"'{rule}' is a filter; pair it with a rule: {rule}+pearl-mis")
            if "," in rule:
                raise InputError(f"'{rule}' names several learners; give each by itself")
            raise _unknown("learner" if rule == name else "rule", rule, self.learners | self.rules)
        found = self.rules[named.rule if named else key]
        if found.name not in self.built_in:
            try_out(found, self.phenomenon)
        if passes is None:
            passes = named.filter if named else "everything"
        return Theory(name, *self._filter(passes), found, named.settings if named else {})

    def _filter(self, given: Filter | str | list[str]) -> tuple[Filter | None, tuple[str, ...]]:
        if callable(given):
            return given, types_passing(given, self.phenomenon)
        if isinstance(given, str):
            key = _key(given)
            function = self.filters.get(self.learners[key].filter if key in self.learners else key)
            if function:
                return function, types_passing(function, self.phenomenon)
        try:
            names = given.split(",") if isinstance(given, str) else given
            kinds = {self.phenomenon.type_named(name) for name in names}
        except InputError:
            if isinstance(given, str) and "," not in given:
                known = [*self.filters, *self.learners, *self.phenomenon.types]
                raise _unknown("filter", given, known) from None
            raise
        return None, tuple(kind for kind in self.phenomenon.types if kind in kinds)


def _unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    error = unknown(what, name, known)
    if "did you mean" in str(error):
        return error
    return InputError(
        f"{error}; one of your own needs @childsim.rule or @childsim.intake_filter, and on the "
        "command line, --code FILE.py"
    )


def _key(name: str) -> str:
    return name.strip().lower().replace("_", "-")
