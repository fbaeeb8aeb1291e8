"""Arrays that a rule keeps: how they are asked for, and how Python sees them."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from childsim.errors import InputError, unknown

Labels = Mapping[str, int]  # each label's position along an axis


class Array:
    """An array in a rule's state, as in `counts=Array("words", "objects", start=0.5)`.

    Each axis is a size, a list of labels, or the name of one of the events' fields, whose texts
    are then its labels. `start` is one number for all the cells, or an array.
    """

    def __init__(self, *axes: int | str | Sequence[str], start: Any = 0.0) -> None:
        for axis in axes or [None]:
            labels = isinstance(axis, Sequence) and all(isinstance(each, str) for each in axis)
            if not (labels or (isinstance(axis, int) and axis > 0)):
                raise InputError("each axis of an Array is a size, a field's name or some labels")
            if labels and not isinstance(axis, str) and len(set(axis)) < len(axis):  # type: ignore[arg-type]
                raise InputError("an axis of an Array has the same label twice")
        # The drivers may add a last axis to `start`, with a value for each infant.
        self.axes, self.start = axes, np.asarray(start, float)


class Cells(np.ndarray):
    """An array that takes labels as indices, and whose items are Python's own floats.

    numpy's floats would divide by zero without an error, and make True + True be True.
    """

    labels: tuple[Labels, ...] = ()

    @classmethod
    def of(cls, values: np.ndarray, labels: tuple[Labels, ...]) -> "Cells":
        cells = values.view(cls)
        cells.labels = labels
        return cells

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int and self.ndim == 1:
            return self.item(index)
        if type(index) is str and self.labels and index in self.labels[0]:  # the usual, so quickly
            if self.ndim == 1:
                return self.item(self.labels[0][index])
            row = np.ndarray.__getitem__(self, self.labels[0][index])
            row.labels = self.labels[1:]  # type: ignore[attr-defined]
            return row
        indices = self._positions(index)
        found = np.ndarray.__getitem__(self, indices)
        if not isinstance(found, Cells):
            return float(found)
        if all(type(each) is int or isinstance(each, slice) for each in indices):
            kept = zip(self.labels, indices + (slice(None),) * self.ndim, strict=False)
            found.labels = tuple(
                labels if each == slice(None) else {}
                for labels, each in kept
                if type(each) is slice
            )
        return found

    def __setitem__(self, index: Any, value: Any) -> None:
        if type(value) is not float and not isinstance(value, np.ndarray | tuple | list):
            value = value + 0.0  # numpy would take None for nan, and "1" for 1
        np.ndarray.__setitem__(self, index if type(index) is int else self._positions(index), value)

    def _positions(self, index: Any) -> tuple[Any, ...]:
        indices = list(index) if type(index) is tuple else [index]
        for axis, each in enumerate(indices):
            if isinstance(each, str) or each is None:
                labels = self.labels[axis] if axis < len(self.labels) else {}
                if each is None or each not in labels:
                    hint = unknown("label", each, labels) if labels else "it has no labels"
                    raise IndexError(f"axis {axis + 1} of the array has no {each!r}: {hint}")
                indices[axis] = labels[each]
            elif isinstance(each, int | np.integer):
                indices[axis] = int(operator.index(each))
        return tuple(indices)

    def __array_wrap__(self, values: Any, context: Any = None, scalar: bool = False) -> Any:
        if values.ndim == 0:
            return values.item()
        if values.dtype != float:
            return values.view(np.ndarray)
        return Cells.of(values, self.labels if values.shape == self.shape else ())

    def __reduce__(self) -> tuple[Any, ...]:
        return Cells.of, (np.array(self), self.labels)

    def copy(self, *_: Any, **__: Any) -> "Cells":
        copy = np.ndarray.copy(self)
        copy.labels = self.labels
        return copy

    __copy__ = __deepcopy__ = copy
