"""Random numbers. Each is a function of the seed, the infant, a purpose and the event's number."""

import hashlib
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy import uint32, uint64

from childsim.engine.sums import running_sums
from childsim.learning.settings import Drawn, Value


def keys(seed: int, purpose: str, infants: np.ndarray) -> np.ndarray:
    """64 random bits for each infant, by SplitMix64's mixing function."""
    salt = hashlib.blake2b(f"{seed}/{purpose}".encode(), digest_size=8).digest()
    x = infants.astype(uint64) * uint64(0x9E3779B97F4A7C15) + uint64(int.from_bytes(salt))
    x = (x ^ (x >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> uint64(27))) * uint64(0x94D049BB133111EB)
    return x ^ (x >> uint64(31))


def stream(seed: int, purpose: str, infants: np.ndarray) -> np.ndarray:
    """Two rows: each infant's place in its stream, and the key that makes the stream its own."""
    whole = keys(seed, purpose, infants)
    return np.stack([whole >> uint64(32), whole]).astype(uint32)


def later(place: Any, events: Any) -> Any:
    return uint32(place + uint32(events * uint32(0x9E3779B9)))


def bits(place: Any, key: Any) -> Any:
    """32 random bits. All in 32 bits, which vector units multiply eight or sixteen at a time."""
    x = uint32(uint32(place ^ (place >> uint32(16)) ^ key) * uint32(0x21F0AAAD))
    return uint32(uint32(x ^ (x >> uint32(15))) * uint32(0x735A2D97))


def luck(place: Any, key: Any) -> Any:
    """Uniform on [0, 1)."""
    return np.int32(bits(place, key) >> uint32(1)) * 2.0**-31


def uniform(seed: int, purpose: str, infants: np.ndarray) -> np.ndarray:
    """One number for each infant, strictly between 0 and 1."""
    return ((keys(seed, purpose, infants) >> uint64(12)) + 0.5) * 2.0**-52


def choose(shares: Sequence[Any] | np.ndarray, u: np.ndarray) -> np.ndarray:
    """The index that each uniform number falls in. A share may differ between infants."""
    edges = running_sums(shares).reshape(len(shares), -1)
    return (u * edges[-1] >= edges[:-1]).sum(axis=0)


def draw_settings(
    settings: Mapping[str, Value], seed: int, generation: int, infants: np.ndarray
) -> SimpleNamespace:
    """The settings by attribute, with an array for each one that differs between infants."""
    values: dict[str, Any] = dict(settings)
    for name, value in settings.items():
        if isinstance(value, Drawn):
            values[name] = quantile(value, uniform(seed, f"setting {name} {generation}", infants))
    return SimpleNamespace(**values)


def quantile(drawn: Drawn, u: np.ndarray) -> np.ndarray:
    if drawn.distribution == "choice":
        return np.array(drawn.parameters)[(u * len(drawn.parameters)).astype(int)]
    from scipy import special

    first, second = drawn.parameters
    low, high = drawn.low, drawn.high

    def truncated_normal(mean: float, low: float, high: float) -> np.ndarray:
        start, end = special.ndtr((low - mean) / second), special.ndtr((high - mean) / second)
        return mean + second * special.ndtri(start + u * (end - start))

    if drawn.distribution == "uniform":
        values = first + u * (second - first)
    elif drawn.distribution == "beta":
        values = special.betaincinv(first, second, u)
    elif drawn.distribution == "normal":
        values = truncated_normal(first, low, high)
    else:
        values = np.exp(truncated_normal(np.log(first), np.log(max(low, 1e-300)), np.log(high)))
    return np.clip(values, low, high)
