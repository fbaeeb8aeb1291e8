"""Packs events into memory that compiled code can read, with only the fields that a rule uses."""

from collections import namedtuple
from collections.abc import Collection, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from childsim.engine.compiled.values import EITHER, EXACT, FLOAT, INT, TEXT

TEXTS, WHOLE = (str, type(None)), (int, np.integer, np.bool_)


class Records:
    """`words` has a row for each value, laid out as numba lays out its `type`."""

    def __init__(self, values: Sequence[Any], fields: Collection[str], texts: dict[Any, int]):
        """Numbers any new text in `texts`. Raises TypeError for a field that can't be packed."""
        self._fields, self._texts, self._kept = sorted(fields), texts, []  # type: Any, Any, Any
        self.type, self.words = self._packed(values, "event")

    def reader(self) -> Any:
        """A compiled function from the start of `words`, and a row, to that value."""
        kind = self.type

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            rows = builder.bitcast(args[0], context.get_data_type(kind).as_pointer())
            return context.unpack_value(builder, kind, builder.gep(rows, [args[1]]))

        return intrinsic(lambda typing, words, row: (kind(words, INT), generate))

    def _packed(self, values: Sequence[Any], name: str) -> tuple[Any, np.ndarray]:
        classes, texts = set(map(type, values)), self._texts

        def all_are(*wanted: Any) -> bool:
            return all(issubclass(each, wanted) for each in classes)

        if all_are(*TEXTS):
            return TEXT, _rows([texts.setdefault(each, len(texts)) for each in values])
        if all_are(*WHOLE, float):
            is_int = np.array([not isinstance(each, float) for each in values])
            numbers = np.array(values, float)
            if (is_int & (abs(numbers) >= EXACT)).any():
                raise TypeError(f"{name} holds too large a whole number")
            if is_int.all():
                return INT, _rows(numbers)
            bits = numbers.view(np.int64)
            return (EITHER, _rows(bits, is_int)) if is_int.any() else (FLOAT, _rows(bits))
        first = values[0]
        fields = [field for field in self._fields if _has_field(first, field)]
        if len(classes) == 1 and fields and not all_are(np.ndarray):
            parts = [self._packed([getattr(v, f) for v in values], f"{name}.{f}") for f in fields]
            kinds, columns = zip(*parts, strict=True)
            return types.BaseTuple.from_types(kinds, _class(*fields)), np.hstack(columns)
        if not all_are(tuple, list):
            held = " and ".join(sorted(each.__name__ for each in classes))
            raise TypeError(f"{name} holds {held}, not numbers, texts or tuples of them")
        kind, items = self._packed(list(chain.from_iterable(values)), name)
        self._kept.append(items)
        lengths, size = np.fromiter(map(len, values), np.int64), 8 * items.shape[1]
        address = items.ctypes.data + (np.cumsum(lengths) - lengths) * size
        # An array's owner, parent, count, item size, address, shape and stride.
        array = _rows(0, 0, lengths, size, address, lengths, size)
        return types.Array(kind, 1, "C", readonly=True), array


def _has_field(value: Any, name: str) -> bool:
    return hasattr(value, name) and not callable(getattr(value, name))


def _rows(*columns: Any) -> np.ndarray:
    return np.column_stack(np.broadcast_arrays(*columns)).astype(np.int64)


@cache
def _class(*fields: str) -> Any:
    return namedtuple("_".join(("record", *fields)), fields)  # noqa: PYI024
