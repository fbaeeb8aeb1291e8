"""Numbers for each type of event, as one array, since there may be a million types."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np


class ByType(Mapping[str, Any]):
    """It reads as a dict from each type to its row."""

    def __init__(self, numbers: Mapping[str, int], rows: np.ndarray) -> None:
        self.numbers, self.rows = numbers, rows

    @classmethod
    def of(cls, given: Mapping[str, Any], numbers: Mapping[str, int]) -> "ByType":
        if isinstance(given, ByType):
            return given
        return cls(numbers, np.array(np.broadcast_arrays(*(given[kind] for kind in numbers))))

    def __getitem__(self, kind: str) -> Any:
        return self.rows[self.numbers[kind]]

    def __iter__(self) -> Iterator[str]:
        return iter(self.numbers)

    def __len__(self) -> int:
        return len(self.numbers)

    def __or__(self, other: Mapping[str, Any]) -> dict[str, Any]:
        return {**self, **other}
