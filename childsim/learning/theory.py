"""A learner made ready to run: its filter, its rule and its settings, found by their names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from childsim.errors import InputError, unknown
from childsim.learning.filters import BUILT_IN_FILTERS, FILTERS, Filter, types_passing
from childsim.learning.inspection import check_code, failure
from childsim.learning.learners import LEARNERS, RULES
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.rule import OWN_RULES, Rule
from childsim.learning.rules.tabular import tabular_rules


@dataclass(frozen=True)
class Theory:
    name: str
    filter: Filter | None  # None where the filter is a list of types
    passes: tuple[str, ...]
    rule: Rule
    settings: Mapping[str, Any]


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
        key = _key(rule)
        if key in self.own and key in self.learners | self.built_in:
            raise InputError(f"'{key}' is a built-in name; give your rule another")
        named = self.learners.get(key)
        if not named and key not in self.rules:
            what = "learner" if rule == name else "rule"
            raise InputError(f"{unknown(what, rule, self.learners | self.rules)}{_HINT}")
        found = self.rules[named.rule if named else key]
        if found.name not in self.built_in:
            _check_own(found, self.phenomenon)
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
                raise InputError(f"{unknown('filter', given, known)}{_HINT}") from None
            raise
        return None, tuple(kind for kind in self.phenomenon.types if kind in kinds)


_SUPPLIED = {"luck": 0.5, "intake": 1000.0}
_HINT = " (one of your own needs --code FILE.py)"


def _key(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def _check_own(rule: Rule, phenomenon: Phenomenon) -> None:
    """Tries a user's rule once on each type."""
    check_code(rule.update, phenomenon.types)
    code = rule.update.__code__
    state = code.co_varnames[1 : code.co_argcount]
    constants = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]
    supplied = {name: value for name, value in _SUPPLIED.items() if name in constants}
    for kind in phenomenon.types:
        try:
            new = rule.update(kind, **supplied)
        except Exception as error:
            raise failure(rule.name, error) from error
        values = new if len(state) > 1 and isinstance(new, tuple) else (new,)
        if len(values) != len(state) or not all(isinstance(value, Real) for value in values):
            raise InputError(
                f"rule '{rule.name}' gave {new!r} for a {kind} event; "
                f"every branch must end with: return {', '.join(state)}"
            )
