"""A learner made ready to run: its filter, its rule and its settings, found by their names."""

import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from childsim.errors import InputError, some, unknown
from childsim.learning.filters import Filter, OwnFilter, everything, types_passing
from childsim.learning.inspection import functions, name_of
from childsim.learning.own_code import Findable, OwnCode, key, unmark
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.rule import Rule
from childsim.learning.slips import try_out, warn_of_redefined


@dataclass(frozen=True)
class Theory:
    name: str
    filter: Filter | None  # None where the filter is a list of types
    passes: tuple[str, ...]
    rule: Rule
    settings: Mapping[str, Any]

    @cached_property
    def passing(self) -> frozenset[str]:
        return frozenset(self.passes)

    @property
    def filter_words(self) -> str:
        """What the filter passes: its own description, or else the types."""
        described = inspect.getdoc(self.filter) if self.filter else None
        return (described or some(self.passes) or "nothing").splitlines()[0]


class Catalogue:
    """The learners, filters and rules that one run can name: the phenomenon's, and the user's."""

    def __init__(self, phenomenon: Phenomenon, code: OwnCode) -> None:
        self.phenomenon, self.code, self.learners = phenomenon, code, phenomenon.learners
        self.built_in = {rule.name: rule for rule in phenomenon.rules}
        self.own = {k: v for k, v in code.all(Rule).items() if k not in self.built_in}
        # Copies, since a rule's code is read afresh once for each copy.
        self.rules = {name: replace(rule) for name, rule in (self.own | self.built_in).items()}
        self.built_in_filters = {name_of(each): each for each in (everything, *phenomenon.filters)}
        own_filters = {name: each.function for name, each in code.all(OwnFilter).items()}
        self.filters = self.built_in_filters | own_filters
        warn_of_redefined(phenomenon.parts, f"the phenomenon {phenomenon.name}")

    def theory(
        self, name: str, passes: Filter | str | list[str] | None, rule: str | None
    ) -> Theory:
        """Whatever is not given comes from the name: a learner, a rule, or FILTER+RULE."""
        if rule is None:
            before, _, rule = name.rpartition("+")
            passes = (before or None) if passes is None else passes
        elif passes is None and key(name) in self.learners:
            passes = key(name)  # a named learner with another rule keeps its filter
        named = self.learners.get(key(rule))
        self._refuse_shadow(Rule, rule, named or self.built_in.get(key(rule)))
        found = self.rules.get(named.rule if named else key(rule))
        if found is None:
            if key(rule) in self.filters:
                raise InputError(f"'{rule}' is a filter; pair it with a rule, as in {rule}+RULE")
            if "," in rule:
                raise InputError(f"'{rule}' names several learners; give each by itself")
            raise _unknown(
                "learner" if rule == name else "rule", rule, [*self.learners, *self.rules]
            )
        if found.own and found.update.__defaults__ and not self.phenomenon.event_named:
            try_out(found, self.phenomenon)
        if found.own:
            warn_of_redefined(functions(found.measures), f"the rule {found.name}")
        if passes is None:
            passes = named.filter if named else everything
        return Theory(name, *self._filter(passes), found, named.settings if named else {})

    def _filter(self, given: Filter | str | list[str]) -> tuple[Filter | None, tuple[str, ...]]:
        if isinstance(given, str):
            name = self.learners[key(given)].filter if key(given) in self.learners else key(given)
            self._refuse_shadow(OwnFilter, name, self.built_in_filters.get(name))
            given = self.filters.get(name, given)
        if callable(given):
            return given, types_passing(given, self.phenomenon)
        try:
            names = given.split(",") if isinstance(given, str) else given
            kinds = {self.phenomenon.type_named(name) for name in names}
        except InputError:
            if isinstance(given, str) and "," not in given:
                known = [*self.filters, *self.learners, *self.phenomenon.types]
                raise _unknown("filter", given, known) from None
            raise
        return None, tuple(kind for kind in self.phenomenon.types if kind in kinds)

    def _refuse_shadow(self, kind: type[Findable], name: str, built_in: Any) -> None:
        own = self.code.named(kind, name)
        listed = (*self.phenomenon.rules, *self.phenomenon.filters)
        if own and built_in and getattr(own, "function", own) not in listed:
            unmark(own.update if isinstance(own, Rule) else getattr(own, "function", None))
            function = getattr(built_in, "update", built_in)
            if getattr(function, "__module__", "") == "__main__":
                raise InputError(
                    f"'{name}' was defined again, but the phenomenon {self.phenomenon.name} has "
                    "the earlier one; run the code that makes the phenomenon again"
                )
            hint = ", and del the old variable" if own not in self.code.scopes[0] else ""
            raise InputError(f"'{name}' is a built-in name; give your own another" + hint)


def _unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    error = unknown(what, name, known)
    if get_close_matches(name.lower(), list(known)):
        return error
    return InputError(
        f"{error}; one of your own needs @childsim.rule or @childsim.intake_filter, and on the "
        "command line, --code FILE.py"
    )
