"""Distributions over settings: a fit's priors, and the ranges of a sensitivity analysis."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from childsim.engine.plan import Plan
from childsim.engine.streams import quantile
from childsim.errors import InputError
from childsim.learning.settings import VARIED, Drawn, Setting
from childsim.scenario.planner import Planner
from childsim.scenario.settings import given_to
from childsim.tables import plain_name

MAX_PRIORS = 20  # for one learner

Target = tuple[int | None, str]  # a member of the mix (None for the input), and one of its settings


class Prior(NamedTuple):
    """One unknown, for one learner. All of a population's infants share its value."""

    name: str  # as the user wrote it
    distribution: Drawn
    targets: tuple[Target, ...]

    def at(self, levels: np.ndarray) -> np.ndarray:
        """Its quantiles."""
        return quantile(self.distribution, np.clip(levels, 1e-15, 1 - 1e-15))

    @property
    def options(self) -> list[Any]:
        """Its values, where they are words rather than numbers."""
        return list(dict.fromkeys(x for x in self.distribution.parameters if isinstance(x, str)))


def read_priors(given: Any, what: str) -> dict[str, str]:
    """A pair of numbers, LOW:HIGH or LOW-HIGH is short for uniform(LOW, HIGH)."""
    if not isinstance(given, Mapping):
        raise InputError(f"give each {what} by name, as in {{'talk': 'uniform(0.5, 2)'}}")
    found: dict[str, str] = {}
    for key, text in given.items():
        if plain_name(name := str(key).strip()) in map(plain_name, found):
            raise InputError(f"the {what} of {name} is given twice")
        ends = text if isinstance(text, list | tuple) else str(text).split(":")
        if like_ages := re.fullmatch(r"([\d.]+)[-–]([\d.]+)", str(text).strip()):
            ends = like_ages.groups()
        found[name] = "uniform({}, {})".format(*ends) if len(ends) == 2 else str(text).strip()
    return dict(sorted(found.items()))  # so that the order in which they were given is no matter


def planned(
    planner: Planner, given: Mapping[str, str], what: str
) -> tuple[list[Plan], dict[str, list[Prior]]]:
    """The plans, with a middling value for each unknown, and each learner's own priors."""
    for option in ("resample", "coding_choices"):
        if getattr(planner.scenario, option):
            raise InputError(f"{option} can't be combined with a {what}; leave it out")
    middling = {}
    for name, text in given.items():
        if (key := plain_name(name)) in planner.scenario.settings:
            raise InputError(f"{name} is both set and given a {what}; leave one out")
        if not (settings := planner.settings.called(key)):
            planner.plans({key: text})  # which refuses it, and says why
        middling[key] = quantile(_read(name, settings[0], text, what), np.array([0.5])).item()
    plans, priors = planner.plans(middling), {}
    shared = dict(planner.scenario.settings) | {plain_name(x): _Unknown(x) for x in given}
    for learner, recipients in planner.settings.recipients.items():
        own: dict[str, Prior] = {}
        for each in recipients:
            for (name,) in (x for x in given_to(each, shared) if isinstance(x, _Unknown)):
                distribution = _read(name, each.setting, given[name], what)
                before = own.get(name, Prior(name, distribution, ()))
                targets = (*before.targets, (each.member, each.setting.name))
                own[name] = before._replace(targets=targets)
        if len(own) > MAX_PRIORS:
            raise InputError(f"{learner}: at most {MAX_PRIORS} settings can have a {what}")
        priors[learner] = [own[name] for name in given if name in own]
    for name in given.keys() - {each.name for own in priors.values() for each in own}:
        raise InputError(f"the {what} of {name} has no effect, since each learner has its own")
    return plans, priors


def with_settings(plan: Plan, values: Mapping[Target, Any]) -> Plan:
    """The same plan, with these values in place of its own."""

    def changed(part: Any, member: int | None) -> Any:
        own = {name: value for (whose, name), value in values.items() if whose == member}
        return replace(part, settings=dict(part.settings) | own)

    theories = tuple(changed(each, member) for member, each in enumerate(plan.theories))
    return replace(plan, theories=theories, environment=changed(plan.environment, None))


def described(plans: Sequence[Plan], priors: Mapping[str, Sequence[Prior]]) -> list[Plan]:
    """Plans for the record, with the word 'varied' in place of each unknown."""
    return [
        with_settings(plan, {x: VARIED for prior in priors[plan.learner] for x in prior.targets})
        for plan in plans
    ]


def notes(given: Mapping[str, str], priors: Mapping[str, Sequence[Prior]]) -> list[str]:
    """Ways in which a distribution is not quite what was typed."""
    found = []
    for name in given:
        having = {learner: x for learner, own in priors.items() for x in own if x.name == name}
        if "." not in name and (others := [each for each in priors if each not in having]):
            found.append(f"{name} doesn't apply to {', '.join(others)}.")
        for drawn in (each.distribution for each in having.values()):
            free = drawn._replace(low=-np.inf, high=np.inf)
            low, high = quantile(free, np.array([0.005, 0.995]))
            if drawn.distribution != "choice" and (low < drawn.low or high > drawn.high):
                found.append(f"{name}={drawn} is kept within {drawn.low:g} to {drawn.high:g}.")
    return list(dict.fromkeys(found))


class _Unknown(NamedTuple):
    name: str


def _read(name: str, setting: Setting, text: str, what: str) -> Drawn:
    try:
        drawn = setting.read(text)
    except InputError as error:
        raise InputError(f"the {what} {name}={text} doesn't suit: {error}") from None
    if not isinstance(drawn, Drawn):
        raise InputError(
            f"the {what} of {name} must be a distribution, such as uniform(LOW, HIGH); "
            "to fix its value, use --set"
        )
    if drawn.distribution in ("uniform", "choice") and len(set(drawn.parameters)) == 1:
        raise InputError(f"the {what} {name}={text} has one value; to fix it, use --set")
    return drawn
