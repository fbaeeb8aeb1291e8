"""Hands a plain Python rule to numba, or says which line stands in the way."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from childsim.engine.compiled import containers
from childsim.engine.compiled.each_infant import OneByOne, infant_kernel
from childsim.engine.compiled.jit import compiling, inline
from childsim.engine.compiled.kernel import LANE_CELLS, LANE_TYPES, InLanes, lane_kernel
from childsim.engine.compiled.records import Records
from childsim.engine.compiled.rewriting import Refusal
from childsim.engine.compiled.sorted_events import SortedByType, sorting_kernel
from childsim.engine.compiled.translator import Translator
from childsim.engine.compiled.urn import FEW_LABELS
from childsim.engine.compiled.values import Text
from childsim.errors import Uncompilable
from childsim.learning.inspection import attributes, digest, functions, instructions, place
from childsim.learning.layout import Layout
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.rule import Rule

SORTED_CELLS = 2048  # past this, a block of infants falls out of the cache


class CompiledRule(NamedTuple):
    kernel: Callable[..., None]
    events: Records  # what the rule may be given
    positions: np.ndarray  # for each axis of each array, where each text lies along it


# Each run has its own copy of a rule, so the rule's code is read afresh once for every run.
_COMPILED: WeakKeyDictionary[Rule, dict[Any, CompiledRule]] = WeakKeyDictionary()


def store_for(rule: Rule, phenomenon: Phenomenon, state: Layout) -> Any:
    """Which of the three loops suits the rule. This changes the speed, never the result."""
    types, small = len(phenomenon.types), state.size <= LANE_CELLS or not state.has_arrays
    if types <= LANE_TYPES and not rule.reads_event and small:
        return InLanes
    if types < FEW_LABELS and state.size <= SORTED_CELLS and not has_wordings(rule, phenomenon):
        return SortedByType
    return OneByOne


def has_wordings(rule: Rule, phenomenon: Phenomenon) -> bool:
    """Whether what the rule is given depends on more than the event's type."""
    return rule.reads_event and not phenomenon.one_event_per_type


def compile_rule(
    rule: Rule, phenomenon: Phenomenon, state: Layout, constants: Layout, alike: bool
) -> CompiledRule:
    """`alike` if every infant has the same constants."""
    shapes = [[(slot.shape, slot.record) for slot in each.slots] for each in (state, constants)]
    known, key = _COMPILED.setdefault(rule, {}), (phenomenon, repr(shapes), alike)
    try:
        if key not in known:
            with compiling():  # while it waits, another thread may compile the same
                known[key] = known.get(key) or _compile(rule, phenomenon, state, constants, alike)
        return known[key]
    except Refusal as error:
        cause = str(error)
    except Exception as error:  # numba refuses in many ways
        cause = f"{_line(str(error), rule)}: it does something that only Python can"
    raise Uncompilable(
        f"rule '{rule.name}' can't be compiled: {cause}. Keep to numbers, one cell at a time, "
        "if, for and math, or run it as it is with the agents engine (--engine agents)"
    )


def _compile(
    rule: Rule, phenomenon: Phenomenon, state: Layout, constants: Layout, alike: bool
) -> CompiledRule:
    _refuse_effects(rule)
    translator = Translator(rule.update)
    try:
        given = phenomenon.repertoire if rule.reads_event else list(phenomenon.types)
        events = Records(given, attributes(rule.update), translator.texts)
    except TypeError as cause:
        raise Refusal(f"{_line('', rule)}: {cause}") from None
    slots = state.slots + constants.slots
    axes = [labels for slot in slots for labels in slot.labels]
    positions = np.full((len(axes), len(translator.texts)), containers.ABSENT, np.uint32)
    for row, labels in zip(positions, axes, strict=True):
        for label in labels.keys() & translator.texts.keys():
            row[translator.texts[label]] = labels[label]

    def step() -> Any:
        return _step(translator.function(rule.update), rule.uses_luck, state, constants)

    shapes = [(slot.shape, getattr(slot.record, "_fields", None)) for slot in slots]
    fingerprint = f"{digest(rule.update)} {translator.errors} {len(state.slots)} {shapes}"
    store = store_for(rule, phenomenon, state)
    if store is InLanes:
        kinds = [Text(translator.texts[kind]) for kind in phenomenon.types]
        fingerprint += f"{kinds} {positions.tolist()}"
        sizes = state.size, constants.size
        kernel = lane_kernel(
            fingerprint, step, kinds, positions, *sizes, uses_luck=rule.uses_luck, alike=alike
        )
    else:
        kernel = (infant_kernel if store is OneByOne else sorting_kernel)(
            f"{fingerprint} {events.type}", lambda: {"step": step(), "event_at": events.reader()}
        )
    return CompiledRule(kernel, events, positions)


def _step(update: Any, uses_luck: bool, state: Layout, constants: Layout) -> Any:
    """Gives every rule the one signature that the kernels call."""
    axes = sum(len(slot.labels) for slot in state.slots)
    read = containers.reader(state.slots, 0, readonly=False)
    read_constants = containers.reader(constants.slots, axes, readonly=True)
    write = containers.writer(state.slots)

    def with_luck(given: Any, own: Any, fixed: Any, positions: Any, luck: float) -> None:
        write(own, update(given, *read(own, positions), *read_constants(fixed, positions), luck))

    def without(given: Any, own: Any, fixed: Any, positions: Any, luck: float) -> None:
        write(own, update(given, *read(own, positions), *read_constants(fixed, positions)))

    return inline(with_luck if uses_luck else without)


def _refuse_effects(rule: Rule) -> None:
    """The driver runs a rule on lanes whose results it then drops, so it must do no more."""
    for function in reversed(functions(rule.update)):
        for step in instructions(function.__code__):
            if step.opname in ("RAISE_VARARGS", "STORE_GLOBAL") or step.argval == "print":
                raise Refusal(f"{place(function, step)}: it prints, raises or sets a global")


def _line(message: str, rule: Rule) -> str:
    """The first line of the user's that numba's long message names."""
    files = {Path(each.__code__.co_filename).name for each in functions(rule.update)}
    places = re.findall(r'File "([^"]+)", line (\d+)', message)
    code = rule.update.__code__
    file, line = next(
        (each for each in places if Path(each[0]).name in files),
        (code.co_filename, code.co_firstlineno),
    )
    return f"{Path(file).name}, line {line}"
