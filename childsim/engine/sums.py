"""Sums over an array's first axis, row after row.

The order of numpy's own `sum`, and so its last bit, depends on the array's shape. Its `cumsum`
keeps the order, but is slow where the rows are few and long.
"""

from itertools import accumulate
from typing import Any

import numpy as np

FEW_ROWS = 32


def running_sums(rows: Any) -> np.ndarray:
    return np.cumsum(rows, axis=0) if len(rows) > FEW_ROWS else np.array(list(accumulate(rows)))


def in_order(rows: Any) -> Any:
    return running_sums(rows)[-1] if len(rows) > FEW_ROWS else sum(rows[1:], rows[0])
