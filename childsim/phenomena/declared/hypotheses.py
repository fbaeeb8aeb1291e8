"""A scenario's [phenomenon] table, checked, and the settings that can alter its numbers."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from childsim.engine.sums import in_order
from childsim.errors import InputError, unknown
from childsim.learning.rule import Numbers, Settings
from childsim.learning.settings import Setting, as_probabilities
from childsim.schema import Strict
from childsim.tables import plain_name

MAX_HYPOTHESES, MAX_LIKELIHOODS = 4096, 2**22
MAX_SETTABLE = 4096  # likelihoods


class Declaration(Strict):
    """A type that a hypothesis leaves out has likelihood 0."""

    name: str = "own phenomenon"
    likelihoods: dict[str, dict[str, float]] = {}
    parses: dict[str, list[str]] = {}  # grammars that make each of their types equally likely
    priors: dict[str, float] = {}
    speakers_choose: Literal["for-life", "each-utterance"] = "for-life"

    def rows(self) -> dict[str, dict[str, float]]:
        """Each hypothesis's likelihoods, however it was given."""
        for name, kinds in self.parses.items():
            if name in self.likelihoods or not kinds:
                raise InputError(f"phenomenon: give '{name}' likelihoods, or else what it parses")
        equal = {name: dict.fromkeys(own, 1 / len(set(own))) for name, own in self.parses.items()}
        return self.likelihoods | equal


class Hypotheses:
    def __init__(self, declaration: Declaration) -> None:
        rows = declaration.rows()
        self.names, self.types = list(rows), list({k: 0 for row in rows.values() for k in row})
        if not 2 <= len(rows) <= MAX_HYPOTHESES or len(rows) * len(self.types) > MAX_LIKELIHOODS:
            raise InputError(
                f"phenomenon: give 2 to {MAX_HYPOTHESES:,} hypotheses, by their likelihoods or "
                f"what each parses; hypotheses times types must be at most {MAX_LIKELIHOODS:,}"
            )
        self._priors = self._checked_priors(declaration.priors)
        self._likelihoods = np.array([self._checked_row(*each) for each in rows.items()]).T
        for kind, column in zip(self.types, self._likelihoods, strict=True):
            if not column.any():
                raise InputError(f"phenomenon: no hypothesis allows the event '{kind}'")

        self._prior_of = _places({f"prior_{h}": (n,) for n, h in enumerate(self.names)}, "prior")
        settable = self._likelihoods.size <= MAX_SETTABLE
        cells = list(np.ndindex(self._likelihoods.T.shape)) if settable else []
        names = [f"likelihood_{self.names[h]}_{self.types[kind]}" for h, kind in cells]
        self._likelihood_of = _places(dict(zip(names, cells, strict=True)), "likelihood")
        self.likelihood_settings = [
            _setting(name, f"the likelihood of {self.types[kind]} under {self.names[h]}")
            for name, (h, kind) in self._likelihood_of.items()
        ]
        self.settings = [
            *(_setting(k, f"the prior of {self.names[h]}") for k, (h,) in self._prior_of.items()),
            *self.likelihood_settings,
        ]

    def priors(self, settings: Settings) -> np.ndarray:
        """Shaped (hypotheses, infants or 1)."""
        given = {self._prior_of[k][0]: v for k, v in vars(settings).items() if k in self._prior_of}
        return _altered(self._priors, given, "the priors")

    def likelihoods(self, settings: Settings) -> np.ndarray:
        """Shaped (types, hypotheses, infants or 1)."""
        places = self._likelihood_of
        given = {places[name]: value for name, value in vars(settings).items() if name in places}
        if not given:
            return self._likelihoods[:, :, None]
        table = self._likelihoods[:, :, None] + np.zeros(max(map(np.size, given.values())))
        for h in {h for h, _ in given}:
            own = {kind: value for (whose, kind), value in given.items() if whose == h}
            what = f"the likelihoods under '{self.names[h]}'"
            table[:, h] = _altered(self._likelihoods[:, h], own, what)
        return table

    def _checked_row(self, name: str, row: Mapping[str, float]) -> list[float]:
        full = {kind: row.get(kind, 0.0) for kind in self.types}
        return list(as_probabilities(full, f"the likelihoods under '{name}'").values())

    def _checked_priors(self, priors: Mapping[str, float]) -> np.ndarray:
        for name in priors.keys() - set(self.names):
            raise unknown("hypothesis in the priors", name, self.names)
        priors = priors or dict.fromkeys(self.names, 1 / len(self.names))
        if any(not priors.get(name, 0) >= 1e-9 for name in self.names):
            raise InputError("phenomenon: every hypothesis needs a prior above 0")
        ordered = as_probabilities({name: priors[name] for name in self.names}, "the priors")
        return np.array(list(ordered.values()))


def _places(places: Mapping[str, Sequence[int]], word: str) -> Mapping[str, Sequence[int]]:
    """Settings' names ignore case and hyphens. If two would be alike, all go by number, from 1."""
    if len(set(map(plain_name, places))) == len(places):
        return places
    return {"_".join([word, *(str(n + 1) for n in place)]): place for place in places.values()}


def _setting(name: str, meaning: str) -> Setting:
    return Setting(name, None, f"{meaning}; the others keep their proportions", only_if_given=True)


def _altered(shares: np.ndarray, given: Mapping[int, Numbers], what: str) -> np.ndarray:
    """Sets some shares, and scales the others so that all still add up to 1."""
    if not given:
        return shares[:, None]
    left = 1 - in_order([np.atleast_1d(given[place]) for place in sorted(given)])
    others = np.delete(shares, list(given)).sum()
    if left.min() < -1e-9 or (not others and left.max() > 1e-9):
        total = 1 - left[np.abs(left).argmax() if not others else left.argmin()]
        raise InputError(f"{what} that were set add up to {total:g}, so the whole can't be 1")
    altered = np.outer(shares / (others or 1), np.maximum(left, 0))
    for place, value in given.items():
        altered[place] = value
    return altered
