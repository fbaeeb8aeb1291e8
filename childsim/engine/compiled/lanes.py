"""Infants side by side in blocks, one to a lane, so that loops over them become vector code."""

import weakref
from collections import deque
from typing import Any

import numpy as np

LANES = 512
WIDTH = LANES + 8  # of a row of beliefs; a power of two would make the rows collide in the cache
EDGES_WIDTH = LANES + 32  # of a row of an urn, likewise
CHUNK = 2**23  # events dealt at once, over all infants: a byte each, so that they stay in the cache
CACHE_LINE = 64  # bytes
_SPARE: deque[bytearray] = deque(maxlen=8)


def table(rows: int, infants: int, dtype: Any, width: int = LANES) -> np.ndarray:
    """Uninitialised, shaped (blocks, rows, width), and aligned: split cache lines cost a third."""
    shape = (-(-infants // LANES), rows, width)
    size = shape[0] * rows * width * np.dtype(dtype).itemsize
    raw = _recycled() if CHUNK // 16 < size <= CHUNK else np.empty(size + CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)


def _recycled() -> np.ndarray:
    """Fresh memory costs a page fault every 4 kB, and Dask's workers are set never to keep any."""
    try:
        memory = _SPARE.pop()
    except IndexError:
        memory = bytearray(CHUNK + CACHE_LINE)
    raw = np.frombuffer(memory, np.uint8)
    weakref.finalize(raw, _SPARE.append, memory)  # once no view of it is left
    return raw


def put(blocks: np.ndarray, first: int, rows: np.ndarray) -> None:
    """Each row has one value, or one for each infant. Spare lanes copy the last, unread."""
    count, infants = rows.shape
    wanted, whole = blocks[:, first : first + count, :LANES], infants // LANES
    wanted[whole:] = rows[:, -1:]
    if infants > 1:
        wanted[:whole] = rows[:, : whole * LANES].reshape(count, whole, LANES).swapaxes(0, 1)
        wanted[whole:, :, : infants % LANES] = rows[:, whole * LANES :]


def get(blocks: np.ndarray, infants: int) -> np.ndarray:
    """A copy, with a column for each infant."""
    rows = np.array(blocks[:, :, :LANES].swapaxes(0, 1), order="C")
    return rows.reshape(len(rows), rows.shape[1] * rows.shape[2])[:, :infants]
