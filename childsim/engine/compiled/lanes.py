"""Infants side by side in blocks, one to a lane, so that loops over them become vector code."""

import weakref
from collections import deque
from typing import Any

import numpy as np

LANES = 512
WIDTH = LANES + 8  # of a row of beliefs; a power of two would make the rows collide in the cache
EDGES_WIDTH = LANES + 32  # of a row of an urn, likewise
CHUNK = 2**23  # events dealt at once, over all infants: a byte each, so that they stay in the cache
_SPARE: deque[bytearray] = deque(maxlen=8)


def table(rows: int, infants: int, dtype: Any, width: int = LANES) -> np.ndarray:
    """Uninitialised, shaped (blocks, rows, width), and aligned: split cache lines cost a third."""
    shape = (-(-infants // LANES), rows, width)
    size = shape[0] * rows * width * np.dtype(dtype).itemsize
    raw = _recycled() if CHUNK // 16 < size <= CHUNK else np.empty(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype).reshape(shape)


def _recycled() -> np.ndarray:
    """Fresh memory costs a page fault every 4 kB, and Dask's workers are set never to keep any."""
    try:
        memory = _SPARE.pop()
    except IndexError:
        memory = bytearray(CHUNK + 64)
    raw = np.frombuffer(memory, np.uint8)
    weakref.finalize(raw, _SPARE.append, memory)  # once no view of it is left
    return raw


def put(blocks: np.ndarray, row: int, values: Any) -> None:
    """One value, or one for each infant. Spare lanes copy the last infant, and are never read."""
    if isinstance(values, np.ndarray) and values.size > 1:
        if spare := -len(values) % LANES:
            values = np.concatenate([values, values[-1:].repeat(spare)])
        values = values.reshape(-1, LANES)
    blocks[:, row, :LANES] = values


def get(blocks: np.ndarray, row: int, infants: int) -> np.ndarray:
    return blocks[:, row, :LANES].flatten()[:infants]
