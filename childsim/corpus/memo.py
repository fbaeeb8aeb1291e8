"""Two savings for work that is done on every word or row."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

CACHED = 2**16  # answers; speech repeats itself, so most words are worked out only once


class Memo(dict):
    """`memo[x]` is `function(x)`. It is quicker to look up than lru_cache."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def __missing__(self, key: Any) -> Any:
        if len(self) >= CACHED:
            self.clear()
        answer = self[key] = self.function(key)
        return answer


@contextmanager
def collector_paused() -> Iterator[None]:
    """While many objects are made and kept, the search for garbage only takes time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.collect(0)  # left to itself, the collector would go on to search every cache
            gc.enable()
