"""Infants side by side in blocks, one to a lane, so that loops over them become vector code."""

from typing import Any

import numpy as np

LANES = 512
WIDTH = LANES + 8  # of a row of beliefs; a power of two would make the rows collide in the cache


def table(rows: int, infants: int, dtype: Any, width: int = LANES) -> np.ndarray:
    """Uninitialised, shaped (blocks, rows, width), and aligned: split cache lines cost a third."""
    shape = (-(-infants // LANES), rows, width)
    size = shape[0] * rows * width * np.dtype(dtype).itemsize
    raw = np.empty(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype).reshape(shape)


def put(blocks: np.ndarray, row: int, values: Any) -> None:
    """One value, or one for each infant. Spare lanes copy the last infant, and are never read."""
    if np.size(values) > 1:
        padded = np.empty(len(blocks) * LANES, blocks.dtype)
        padded[: len(values)], padded[len(values) :] = values, values[-1]
        values = padded.reshape(-1, LANES)
    blocks[:, row, :LANES] = values


def get(blocks: np.ndarray, row: int, infants: int) -> np.ndarray:
    return blocks[:, row, :LANES].flatten()[:infants]
