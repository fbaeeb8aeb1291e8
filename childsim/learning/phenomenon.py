"""The contract between childsim and one thing that children learn. See docs/phenomena.md."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from inspect import Parameter, signature
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from childsim.errors import InputError, unknown
from childsim.learning.event_columns import EventColumns
from childsim.learning.own_code import Findable
from childsim.learning.rule import Numbers, Rule, Settings, State
from childsim.learning.settings import Setting

UNINFORMATIVE = "uninformative"  # the type of an event that no learner uses
MAX_TYPES, MAX_SETTABLE_TYPES = 2**20, 1000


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


def held_in(events: Iterable[Any], name: str) -> set[Any]:
    """The values that a field has, each by itself where it holds several."""
    values = [getattr(event, name, None) for event in events]
    if any(issubclass(kind, tuple | list) for kind in set(map(type, values))):
        return {x for each in values for x in (each if isinstance(each, tuple | list) else [each])}
    return set(values)


def _utterance(event: Any) -> str:
    return str(event.utterance)


def _itself(value: Any) -> Any:
    return value


def _needed(function: Callable[..., Any]) -> list[Parameter]:
    """The parameters that have no default."""
    parameters = signature(function).parameters.values()
    return [x for x in parameters if x.kind is x.POSITIONAL_OR_KEYWORD and x.default is x.empty]


_LISTS = ("rules", "filters", "events", "default_learners", "settings", "generation_settings")
_DICTS = {"learners": NamedLearner, "measures": Measure, "corpora": BuiltInCorpus}


def _as_counted(counts: Mapping[str, Numbers], settings: Settings, grammar: Any) -> Speech:
    return Speech(counts)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Phenomenon(Findable):
    """Only `name`, `types` and `rules` are needed."""

    name: str
    # Name: meaning. The order is part of seeded output.
    types: Mapping[str, str] = field(default_factory=dict)
    rules: Sequence[Rule] = ()
    title: str = ""  # as in "Learning ..."
    ages: tuple[float, float] = (14.0, 18.0)  # the learning period, in months
    exposure: float = 278_000.0  # utterances heard in that period

    events: Sequence[Any] = ()  # all that a caregiver may say and show
    classify: Callable[[Any], str] = _utterance
    # From a type's name to its event. With this, a corpus may bring types that aren't listed.
    event_named: Callable[[str], Any] | None = None
    misperceive: Callable[[Any], Any] | None = None
    spelling: Callable[[str], str] | None = None  # from what a user may type to a type's name

    filters: Sequence[Callable[[Any], bool]] = ()
    learners: Mapping[str, NamedLearner] = field(default_factory=dict)
    default_learners: Sequence[str] = ()
    measures: Mapping[str, Measure] = field(default_factory=dict)
    test_items: Mapping[str, Any] = field(default_factory=dict)  # events that a rule scores
    # Further measures: each is the first test item's score less the second's.
    contrasts: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    success: str = ""  # such as "p_adult>0.8"

    corpora: Mapping[str, BuiltInCorpus] = field(default_factory=dict)
    coder: Any = None  # a Coder, or a function that returns one

    # Given the corpus's counts, the settings, and after the first generation the speakers' grammar.
    speak: Callable[[Mapping[str, Numbers], Settings, Any], Speech] = _as_counted
    settings: Sequence[Setting] = ()  # those that `speak` reads
    generation_settings: Sequence[Setting] = ()  # those that it reads only with a grammar
    # What grown infants speak from: rows of numbers, averaged over an infant's caregivers.
    grammar: Callable[[Rule, State, Settings, Numbers], Sequence[Numbers]] | None = None

    # Functions, so that what they import is loaded only when it is wanted.
    page: Callable[[], Any] | None = None
    report: Callable[[], Any] | None = None
    replicate: Callable[..., Any] | None = None

    brought: int = 0  # how many of the types came from a corpus: see `with_types`

    def __post_init__(self) -> None:
        self._refuse_wrong_shapes()
        settle = partial(object.__setattr__, self)  # it is frozen from here on
        settle("title", self.title or self.name)
        if not isinstance(self.types, Mapping):
            settle("types", {kind: kind for kind in self.types})
        if isinstance(self.coder, Findable):
            settle("coder", partial(_itself, self.coder))
        if isinstance(self.event_named, type) and len(_needed(self.event_named)) > 1:
            settle("event_named", EventColumns(self.event_named))
        if isinstance(columns := self.event_named, EventColumns):
            if self.classify is _utterance:
                settle("classify", columns.name)
            # So that "a|b" is the type "a | b".
            settle("types", {self._new_type(columns, kind): x for kind, x in self.types.items()})
        if not (self.types or self.event_named) or not 0 <= self.ages[0] < self.ages[1]:
            raise InputError(f"phenomenon '{self.name}' needs a type of event, and ages that rise")
        for name, item in self.test_items.items():
            if isinstance(columns, EventColumns) and type(item) is tuple:
                example = f"{columns.event_class.__name__}{item!r}"
                raise InputError(f"test item {name} must be an event, as in {example}")
        for item in (item for pair in self.contrasts.values() for item in pair):
            if item not in self.test_items:
                raise unknown("test item in contrasts", item, self.test_items)
        for rule in self.rules:
            if not isinstance(rule, Rule):
                raise InputError(f"phenomenon '{self.name}': put @childsim.rule above each rule")

    def _refuse_wrong_shapes(self) -> None:
        def require(holds: object, fix: str) -> None:
            if not holds:
                raise InputError(f"phenomenon '{self.name}': {fix}")

        for name in ("types", *_LISTS):
            given = getattr(self, name)
            is_list = isinstance(given, Iterable) and not isinstance(given, str)
            require(is_list, f"give {name} as a list, in [ ]")
        for name in ("test_items", "contrasts", *_DICTS):
            require(isinstance(getattr(self, name), Mapping), f"give {name} as a dict, by name")
        for name, kind in _DICTS.items():
            for key, value in getattr(self, name).items():
                fix = f"{name}[{key!r}] must be a childsim.{kind.__name__}(...)"
                require(isinstance(value, kind), fix)
        for name in ("page", "report", "replicate"):
            given = getattr(self, name)
            require(given is None or callable(given), f"give {name} without ( ) after its name")
        require(np.shape(self.ages) == (2,), "give ages as two numbers of months, as in (14, 18)")
        if callable(self.coder) and not isinstance(self.coder, Findable):
            require(not _needed(self.coder), "put @childsim.coder above the coder's function")

    @property
    def parts(self) -> list[Any]:
        """What it was given besides its rules: functions, and any coder that is already made."""
        coder = self.coder.args if isinstance(self.coder, partial) else ()
        own = (self.classify, self.event_named, self.misperceive, self.speak, self.grammar)
        return [*self.filters, *own, *coder]

    def __repr__(self) -> str:
        return f"Phenomenon({self.name!r})"

    @cached_property
    def examples(self) -> dict[str, list[Any]]:
        """The events that a caregiver chooses among, by type."""
        found: dict[str, list[Any]] = {kind: [] for kind in self.types}
        for event in self.events or map(self.event_named or Datum, self.types):
            if (kind := self.classify(event)) not in found:
                raise InputError(f"{event!r} is classified as an {unknown('type', kind, found)}")
            found[kind].append(event)
        if lacking := [kind for kind, events in found.items() if not events]:
            raise InputError(f"phenomenon '{self.name}' has no event of the type {lacking[0]}")
        return found

    @cached_property
    def repertoire(self) -> list[Any]:
        """Every event that can be said, type by type, and then each as it is mistakenly seen."""
        events = [event for events in self.examples.values() for event in events]
        return events + ([self.misperceive(event) for event in events] if self.misperceive else [])

    @cached_property
    def perceivable(self) -> list[tuple[str, Any]]:
        """Those that are informative, each with its type."""
        typed = ((self.classify(event), event) for event in self.repertoire)
        return [(kind, event) for kind, event in typed if kind in self.types]

    @cached_property
    def one_event_per_type(self) -> bool:
        """Whether its type tells all about an event, even one that was misperceived."""
        if len(self.repertoire) == len(self.types):
            return True
        pairs = ((event, self.examples[kind][0]) for kind, event in self.perceivable)
        try:
            return self.wordings.max() == 1 and all(event == first for event, first in pairs)
        except ValueError:  # events that hold numpy arrays can't be compared
            return False

    @cached_property
    def mistakes(self) -> dict[str, str]:
        """The type that each is taken for when it is misperceived."""
        if not self.misperceive:
            return {}
        return {k: self.classify(self.misperceive(own[0])) for k, own in self.examples.items()}

    @cached_property
    def wordings(self) -> np.ndarray:
        """How many events each type has."""
        return np.array([len(events) for events in self.examples.values()])

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {kind: number for number, kind in enumerate(self.types)}

    @property
    def settable_types(self) -> list[str]:
        """Those whose counts are settings too."""
        listed = len(self.types) - self.brought
        return list(islice(self.types, listed)) if listed <= MAX_SETTABLE_TYPES else []

    def vocabulary(self, name: str) -> dict[str, int]:
        """The texts that a field holds in any event or test item, numbered alphabetically."""
        known = vars(self).setdefault("_vocabularies", {})
        if name not in known:
            if not hasattr(self.repertoire[0], name):
                fields = [each for each in dir(self.repertoire[0]) if each not in dir(())]
                raise unknown("field of the events", name, (f for f in fields if f[0] != "_"))
            texts = held_in([*self.repertoire, *self.test_items.values()], name)
            if not all(isinstance(each, str | None) for each in texts):
                raise InputError(f"give the Array a size, since {name} holds more than texts")
            known[name] = {text: n for n, text in enumerate(sorted(map(str, texts - {None})))}
        return known[name]

    def with_types(self, names: Iterable[str]) -> "Phenomenon":
        """With those that some corpora bring, after its own and in alphabetical order."""
        if not self.event_named:
            return self
        events = {name: self.event_named(name) for name in set(names) - self.types.keys()}
        own = [event for events in self.examples.values() for event in events]
        for event in map(self.misperceive, [*own, *events.values()]) if self.misperceive else ():
            if (name := self.classify(event)) not in self.types and name != UNINFORMATIVE:
                events.setdefault(name, event)
        if len(events) + len(self.types) > MAX_TYPES:
            raise InputError(f"{self.name}: the limit is {MAX_TYPES:,} different events")
        new = sorted(events)
        types = {**self.types, **dict(zip(new, new, strict=True))}
        own += [events[name] for name in new]
        return replace(self, types=types, events=own, event_named=None, brought=len(new))

    def type_named(self, text: str) -> str:
        if self.spelling:
            return self.spelling(text)
        if text in self.types:
            return text
        if self.event_named and text.strip().lower() != UNINFORMATIVE:
            return self._new_type(self.event_named, text.strip())
        for name in (*self.types, UNINFORMATIVE):
            if name.lower() == text.strip().lower():
                return name
        raise unknown("event type", text, self.types)

    def _new_type(self, event_named: Callable[[str], Any], text: str) -> str:
        try:
            return self.classify(event_named(text))
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"{text!r} is no event of {self.name}: {error!r}") from error

    def with_contrasts(self, measures: dict[str, Numbers]) -> dict[str, Numbers]:
        """A rule's measures, led by the contrasts between any test items that it scores."""
        found = {
            name: measures[first] - measures[second]
            for name, (first, second) in self.contrasts.items()
            if first in measures and second in measures
        }
        return found | measures if found else measures

    def describe(self, measure: str) -> Measure:
        """A measure that only a user's rule reports goes by its name."""
        label = f"Belief in {measure[2:]}" if measure.startswith("p_") else measure
        meaning = label[0].lower() + label[1:]
        if measure in self.contrasts:
            meaning = " minus ".join(self.contrasts[measure])
        elif measure in self.test_items:
            meaning = "the score on this test item"
        return self.measures.get(measure, Measure(label, meaning))
