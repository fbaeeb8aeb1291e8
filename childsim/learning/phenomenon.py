"""The contract between childsim and one thing that children learn. See docs/phenomena.md."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from childsim.errors import InputError, unknown
from childsim.learning.own_code import Findable
from childsim.learning.rule import Numbers, Rule, Settings, State
from childsim.learning.settings import Setting

UNINFORMATIVE = "uninformative"  # the type of an event that no learner uses


class Datum(NamedTuple):
    """An event that shows nothing but its type's name."""

    utterance: str


class Measure(NamedTuple):
    label: str  # short enough for an axis
    meaning: str
    adult: float | None = None


class NamedLearner(NamedTuple):
    filter: str
    rule: str
    meaning: str = ""
    settings: Mapping[str, Any] = {}  # those that define it


class BuiltInCorpus(NamedTuple):
    counts: Path | Mapping[str, float]  # a counts file, or what one would hold
    meaning: str = ""
    notes: tuple[str, ...] = ()  # what a reader of any result must know


class Change(NamedTuple):
    """Something that may befall each event on its way. The chances of a list add up to 1."""

    chance: Numbers
    types: Mapping[str, str] = {}  # from each type to the type that it becomes
    lost: bool = False


class Speech(NamedTuple):
    """What the caregivers say."""

    counts: Mapping[str, Numbers]  # expected events, by type
    changes: Sequence[Change] = ()
    drawn: bool = False  # each event is drawn by itself, whatever the scenario's sampling


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Phenomenon(Findable):
    """Only `name`, `types` and `rules` are needed."""

    name: str
    types: Mapping[str, str]  # name: meaning. The order is part of seeded output.
    rules: Sequence[Rule] = ()
    title: str = ""  # as in "Learning ..."
    ages: tuple[float, float] = (14.0, 18.0)  # the learning period, in months
    exposure: float = 278_000.0  # utterances heard in that period

    events: Sequence[Any] = ()  # all that a caregiver may say and show
    classify: Callable[[Any], str] = lambda event: event.utterance
    misperceive: Callable[[Any], Any] | None = None
    spelling: Callable[[str], str] | None = None  # from what a user may type to a type's name

    filters: Sequence[Callable[[Any], bool]] = ()
    learners: Mapping[str, NamedLearner] = field(default_factory=dict)
    default_learners: Sequence[str] = ()
    measures: Mapping[str, Measure] = field(default_factory=dict)
    success: str = ""  # such as "p_adult>0.8"

    corpora: Mapping[str, BuiltInCorpus] = field(default_factory=dict)
    coder: Callable[[], Any] | None = None

    # Given the corpus's counts, the settings, and after the first generation the speakers' grammar.
    speak: Callable[[Mapping[str, Numbers], Settings, Any], Speech] = lambda counts, *_: Speech(
        counts
    )
    settings: Sequence[Setting] = ()  # those that `speak` reads
    generation_settings: Sequence[Setting] = ()  # those that it reads only with a grammar
    # What grown infants speak from: rows of numbers, averaged over an infant's caregivers.
    grammar: Callable[[Rule, State, Settings, Numbers], Sequence[Numbers]] | None = None

    # Functions, so that what they import is loaded only when it is wanted.
    page: Callable[[], Any] | None = None
    report: Callable[[], Any] | None = None
    replicate: Callable[..., Any] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.types, Mapping):
            object.__setattr__(self, "types", {kind: kind for kind in self.types})
        object.__setattr__(self, "title", self.title or self.name)
        if not self.types or not 0 <= self.ages[0] < self.ages[1]:
            raise InputError(f"phenomenon '{self.name}' needs a type of event, and ages that rise")
        for rule in self.rules:
            if not isinstance(rule, Rule):
                raise InputError(f"phenomenon '{self.name}': put @childsim.rule above each rule")

    def __repr__(self) -> str:
        return f"Phenomenon({self.name!r})"

    @cached_property
    def examples(self) -> dict[str, list[Any]]:
        """The events that a caregiver chooses among, by type."""
        found: dict[str, list[Any]] = {kind: [] for kind in self.types}
        for event in self.events or map(Datum, self.types):
            if (kind := self.classify(event)) not in found:
                raise InputError(f"{event!r} is classified as an {unknown('type', kind, found)}")
            found[kind].append(event)
        if lacking := [kind for kind, events in found.items() if not events]:
            raise InputError(f"phenomenon '{self.name}' has no event of the type {lacking[0]}")
        return found

    @cached_property
    def perceivable(self) -> list[tuple[str, Any]]:
        """Every informative event that can be said or mistakenly seen, with its type."""
        events = [event for events in self.examples.values() for event in events]
        events += [self.misperceive(event) for event in events] if self.misperceive else []
        return [(kind, each) for each in events if (kind := self.classify(each)) in self.types]

    def type_named(self, text: str) -> str:
        if self.spelling:
            return self.spelling(text)
        if text in self.types:
            return text
        for name in (*self.types, UNINFORMATIVE):
            if name.lower() == text.strip().lower():
                return name
        raise unknown("event type", text, self.types)

    def describe(self, measure: str) -> Measure:
        """A measure that only a user's rule reports goes by its name."""
        label = f"Belief in {measure[2:]}" if measure.startswith("p_") else measure
        return self.measures.get(measure, Measure(label, label[0].lower() + label[1:]))
