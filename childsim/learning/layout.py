"""Lays a rule's state, or its constants, end to end as floats, which is how they are stored."""

from collections.abc import Callable
from math import prod
from typing import Any, NamedTuple

import numpy as np

from childsim.errors import InputError
from childsim.learning.arrays import Array, Cells, Labels
from childsim.learning.rule import State

MAX_CELLS = 2**24  # for one infant: 128 MB


class Slot(NamedTuple):
    """Of one number, one array, or one named tuple of numbers."""

    cells: slice
    shape: tuple[int, ...] = ()
    labels: tuple[Labels, ...] = ()  # for each axis of an array
    record: Any = None  # the named tuple's class


class Layout:
    def __init__(self, values: State, vocabulary: Callable[[str], Labels]) -> None:
        """`vocabulary` gives the labels that one of the events' fields stands for."""
        self.slots: list[Slot] = []
        self.size = 0
        for value in values:
            shape: tuple[int, ...] = ()
            labels: tuple[Labels, ...] = ()
            record = None
            if isinstance(value, Array):
                labels = tuple(_labels(axis, vocabulary) for axis in value.axes)
                sizes = zip(value.axes, labels, strict=True)
                shape = tuple(axis if isinstance(axis, int) else len(own) for axis, own in sizes)
            elif isinstance(value, tuple):
                shape, record = (len(value),), type(value)
            first, self.size = self.size, self.size + prod(shape)
            self.slots.append(Slot(slice(first, self.size), shape, labels, record))
        if self.size > MAX_CELLS:
            largest = " by ".join(f"{n:,}" for n in max((s.shape for s in self.slots), key=prod))
            raise InputError(
                f"each infant would keep {self.size:,} numbers, with an array of {largest}, "
                f"and the limit is {MAX_CELLS:,}"
            )
        self.has_arrays = any(slot.labels for slot in self.slots)

    def flat(self, values: State) -> np.ndarray:
        """Shaped (cells, infants), or (cells, 1) where the infants are all alike."""
        parts: list[tuple[int | slice, Any]] = []  # some cells, and what they hold
        for slot, value in zip(self.slots, values, strict=True):
            if slot.labels:
                parts.append((slot.cells, _as_rows(value, slot.shape)))
            else:
                parts += enumerate(value if slot.record else [value], slot.cells.start)
        widths = (part.shape[-1] for _, part in parts if isinstance(part, np.ndarray) and part.ndim)
        table = np.empty((self.size, max(widths, default=1)))
        for cells, part in parts:
            table[cells] = part
        return table

    def values(self, cells: np.ndarray) -> State:
        """From one infant's cells, or from a column for each. Arrays share the cells' memory."""
        found = []
        for slot in self.slots:
            own = cells[slot.cells]
            if slot.labels:
                found.append(Cells.of(own.reshape(slot.shape + cells.shape[1:]), slot.labels))
            else:
                numbers = own.tolist() if cells.ndim == 1 else list(own)
                found.append(slot.record(*numbers) if slot.record else numbers[0])
        return tuple(found)


def _as_rows(value: Any, shape: tuple[int, ...]) -> np.ndarray:
    """A row for each of an array's cells, and a column for each infant, or one for all."""
    array = np.asarray(value.start if isinstance(value, Array) else value)
    array = array if array.ndim > len(shape) else array[..., None]
    try:
        array = np.broadcast_to(array, (*shape, array.shape[-1]))
    except ValueError:
        shapes = f"{shape} can't start as one shaped {array.shape[:-1]}"
        raise InputError(f"an Array shaped {shapes}") from None
    return array.reshape(prod(shape), array.shape[-1])


def _labels(axis: Any, vocabulary: Callable[[str], Labels]) -> Labels:
    if isinstance(axis, str):
        return vocabulary(axis)
    return {} if isinstance(axis, int) else {label: place for place, label in enumerate(axis)}
