"""Which rule, or which part of the input, each given setting goes to."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from childsim.engine.environment import MAX_EVENTS
from childsim.errors import InputError
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.settings import Setting
from childsim.learning.theory import Theory
from childsim.scenario.scenario import Learner
from childsim.tables import plain_name

INPUT = "input"  # as in input.talk, for a run in which a rule has a setting called talk


class Member(NamedTuple):
    """A learner, or one of those in a mix."""

    theory: Theory
    share: float
    settings: Mapping[str, Any]  # those that it alone was given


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
    for kind in {each.name for each in found} & set(phenomenon.settable_types):
        raise InputError(f"'{kind}' is the name of a setting; call this event type another")
    meaning = "events of this type, in place of the corpus's count"
    return found + [
        Setting(kind, None, meaning, 0, MAX_EVENTS) for kind in phenomenon.settable_types
    ]


def recipients(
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
