"""Which rule, or which part of the input, each given setting goes to."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from childsim.engine.environment import MAX_EVENTS
from childsim.errors import InputError, unknown
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.settings import Setting
from childsim.learning.theory import Catalogue
from childsim.scenario.learners import Learner, Member, refuse_types_named_as
from childsim.tables import plain_name

INPUT = "input"  # as in input.talk, for a run in which a rule has a setting called talk
Given = dict[tuple[int | None, str], Any]  # values, by the recipient's member and setting


class Recipient(NamedTuple):
    member: int | None  # None for the input
    setting: Setting
    names: tuple[str, ...]  # that it answers to, the most specific first
    own: tuple[Any, ...]  # a value that the scenario's shared settings don't override, if any


def input_settings(phenomenon: Phenomenon, *, generations: bool = False) -> list[Setting]:
    """Those that shape what infants hear, whatever their rule. Each type's count is one."""
    mistakes = Setting("mistake_rate", 0.0, "the chance that the infant mistakes the scene")
    found = [
        Setting(
            "exposure", phenomenon.exposure, "utterances heard, to which a sample is scaled", 1, 1e9
        ),
        Setting("per_month", None, "utterances heard each month, in place of exposure", 1, 1e7),
        Setting("events", None, "scales the input to this many informative events", 0, MAX_EVENTS),
        Setting("talk", 1.0, "multiplies how much the family says", 0, 1000),
        Setting("miss_rate", 0.0, "the chance that the infant misses an event"),
        *([mistakes] if phenomenon.misperceive else []),
        *phenomenon.settings,
        *(phenomenon.generation_settings if generations else []),
    ]
    refuse_types_named_as(found, phenomenon)
    meaning = "events of this type, in place of the corpus's count"
    return found + [
        Setting(kind, None, meaning, 0, MAX_EVENTS) for kind in phenomenon.settable_types
    ]


class Routing:
    """For each learner, by name, every setting that can reach it."""

    def __init__(self, catalogue: Catalogue, options: Collection[str]) -> None:
        """`options` are the scenario's own keys, which a user may mistake for settings."""
        self.catalogue, self.options = catalogue, options
        self.recipients: dict[str, list[Recipient]] = {}
        self._reached: dict[str, set[str]] = {}  # by each name of a setting: the learners

    def add(self, learner: Learner, mix: Sequence[Member], inputs: Sequence[Setting]) -> None:
        own = self.recipients[learner.name] = list(_recipients(learner, mix, inputs))
        self._refuse_unknown(learner.settings, _names_of(own), learner.name)
        for number, member in enumerate(mix):
            names = _names_of(each for each in own if each.member == number)
            self._refuse_unknown(member.settings, names, f"{member.theory.name} in a mix")
        for each in own:
            for name in each.names:
                reached = self._reached.setdefault(name, set())
                if name == each.names[0] or not each.own:
                    reached.add(learner.name)

    def check(self, shared: Collection[str]) -> None:
        """A setting that would change nothing is a slip."""
        self._refuse_unknown(shared, self._reached, "these learners")
        for name in shared:
            if not self._reached[name]:
                raise InputError(f"setting {name} has no effect, since each learner has its own")

    def given(self, learner: str, shared: Mapping[str, Any]) -> Given:
        own = self.recipients[learner]
        return {(e.member, e.setting.name): value for e in own for value in given_to(e, shared)}

    def known(self) -> dict[str, Setting]:
        return {each.setting.name: each.setting for each in chain(*self.recipients.values())}

    def called(self, name: str) -> list[Setting]:
        """Several where rules each have one of this name."""
        every = chain(*self.recipients.values())
        return list(dict.fromkeys(each.setting for each in every if name in each.names))

    def unreached_by(self, name: str) -> list[str]:
        """The learners that lack a setting, or have their own value for it."""
        return [each for each in self.recipients if each not in self._reached.get(name, ())]

    def _refuse_unknown(self, given: Iterable[str], known: Collection[str], who: str) -> None:
        for name in (name for name in given if name not in known):
            if any(s.name == name for rule in self.catalogue.rules.values() for s in rule.settings):
                raise InputError(f"setting {name} has no effect on {who}; see childsim list")
            if name in self.options or f"{name}s" in self.options:
                raise InputError(f"{name} is an option of the scenario itself, not a setting")
            alike = (each for each in sorted(known) if each.count(".") <= name.count("."))
            raise unknown("setting", name, alike)


def _names_of(own: Iterable[Recipient]) -> set[str]:
    return {name for each in own for name in each.names}


def _recipients(
    learner: Learner, mix: Sequence[Member], inputs: Sequence[Setting]
) -> Iterator[Recipient]:
    """A bare name goes to the learner's rule. It reaches the input unless the rule has its own."""

    def recipient(
        member: int | None, setting: Setting, names: list[str], *layers: Any
    ) -> Recipient:
        names = list(map(plain_name, names))
        own = [layer[name] for layer in layers for name in names if name in layer]
        return Recipient(member, setting, tuple(names), tuple(own[:1]))

    for number, (theory, _, given) in enumerate(mix):
        for each in theory.rule.settings:
            names = [f"{learner.name}.{each.name}", f"{theory.rule.name}.{each.name}", each.name]
            yield recipient(number, each, names, given, learner.settings, theory.settings)
    taken = {plain_name(s.name): s for member in mix for s in member.theory.rule.settings}
    for each in inputs:
        names = [f"{learner.name}.{each.name}", f"{INPUT}.{each.name}", each.name]
        shadowed = taken.get(plain_name(each.name), each) != each
        yield recipient(None, each, names[1:2] if shadowed else names, learner.settings)


def given_to(recipient: Recipient, shared: Mapping[str, Any]) -> tuple[Any, ...]:
    """The value that it was given, or nothing. LEARNER.KEY overrides even the learner's own."""
    found = tuple(shared[name] for name in recipient.names if name in shared)
    return (found if recipient.names[0] in shared else recipient.own or found)[:1]
