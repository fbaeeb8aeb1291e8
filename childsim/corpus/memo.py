"""Remembers a function's answers, for those that are called on every word."""

from collections.abc import Callable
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
