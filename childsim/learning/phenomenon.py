"""What there is to learn: event types, and how infants tell them apart."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple

from childsim.errors import InputError, unknown
from childsim.phenomena.anaphoric_one import events
from childsim.phenomena.anaphoric_one.types import TYPES, type_named

MAX_HYPOTHESES, MAX_TYPES = 8, 24


@dataclass(frozen=True)
class Phenomenon:
    name: str
    types: Mapping[str, str]  # name: meaning
    classify: Callable[[Any], str] = field(compare=False)
    misperceive: Callable[[Any], Any] = field(compare=False)
    examples: Mapping[str, list[Any]] = field(compare=False, repr=False)  # events, by type
    # A declared phenomenon also has these: by hypothesis, its prior and P(type | hypothesis).
    priors: Mapping[str, float] = field(default_factory=dict)
    likelihoods: Mapping[str, Mapping[str, float]] = field(default_factory=dict)

    @property
    def declared(self) -> bool:
        return bool(self.priors)

    @cached_property
    def perceivable(self) -> list[tuple[str, Any]]:
        """Every informative event that can be said or mistakenly seen, with its type."""
        said = [event for events in self.examples.values() for event in events]
        typed = [(self.classify(event), event) for event in (*said, *map(self.misperceive, said))]
        return [(kind, event) for kind, event in typed if kind in self.types]

    def type_named(self, text: str) -> str:
        if not self.declared:
            return type_named(text)
        for name in self.types:
            if name.lower() == text.strip().lower():
                return name
        raise InputError(f"no hypothesis allows the event '{text}', only {', '.join(self.types)}")


@cache
def anaphoric_one() -> Phenomenon:
    examples: dict[str, list[Any]] = {name: [] for name in TYPES}
    for event in events.repertoire():
        examples[events.classify(event)].append(event)
    return Phenomenon("anaphoric one", TYPES, events.classify, events.misperceive, examples)


class Datum(NamedTuple):
    """An event of a declared phenomenon, which shows nothing but its name."""

    utterance: str


def declare(
    name: str, likelihoods: Mapping[str, Mapping[str, float]], priors: Mapping[str, float]
) -> Phenomenon:
    """A user's own phenomenon. A type that a hypothesis leaves out has likelihood 0."""
    types = list(dict.fromkeys(kind for row in likelihoods.values() for kind in row))
    if not 2 <= len(likelihoods) <= MAX_HYPOTHESES or len(types) > MAX_TYPES:
        raise InputError(
            f"phenomenon: give 2 to {MAX_HYPOTHESES} hypotheses and at most {MAX_TYPES} event types"
        )
    table = {
        hypothesis: as_probabilities(
            {kind: row.get(kind, 0.0) for kind in types}, f"the likelihoods under '{hypothesis}'"
        )
        for hypothesis, row in likelihoods.items()
    }
    for kind in types:
        if not any(row[kind] for row in table.values()):
            raise InputError(f"phenomenon: no hypothesis allows the event '{kind}'")
    for hypothesis in priors.keys() - table.keys():
        raise unknown("hypothesis in the priors", hypothesis, table)
    priors = priors or dict.fromkeys(table, 1 / len(table))
    if any(not priors.get(hypothesis, 0) >= 1e-9 for hypothesis in table):
        raise InputError("phenomenon: every hypothesis needs a prior above 0")
    return Phenomenon(
        name,
        {kind: kind for kind in types},
        classify=lambda datum: datum.utterance,
        misperceive=lambda datum: datum,
        examples={kind: [Datum(kind)] for kind in types},
        priors=as_probabilities({key: priors[key] for key in table}, "the priors"),
        likelihoods=table,
    )


def as_probabilities(shares: Mapping[str, float], what: str) -> dict[str, float]:
    """Shares that add up to 1, allowing for thirds typed as 0.333."""
    for name, share in shares.items():
        if not 0 <= share <= 1:
            raise InputError(f"{what}: '{name}' has {share:g}, which is not between 0 and 1")
    total = sum(shares.values())
    if abs(total - 1) > 0.0025:
        raise InputError(f"{what} add up to {total:g}, not 1")
    return {name: share / total for name, share in shares.items()}
