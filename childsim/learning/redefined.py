"""Notices a function that a notebook has defined again, while the earlier one is still in use."""

import warnings
from collections.abc import Iterable
from types import FunctionType
from typing import Any


def warn_of_redefined(used: Iterable[Any], holder: str) -> None:
    """It is no error, since one may want to compare the two."""
    for old in (each for each in map(_function, used) if each):
        new = _function(old.__globals__.get(old.__qualname__))
        if new and new.__qualname__ == old.__qualname__ and new.__code__ != old.__code__:
            warnings.warn(
                f"{old.__name__} was defined again, but {holder} still uses the earlier one; "
                f"to use the new one, run the code that makes {holder} again",
                stacklevel=1,
            )


def _function(value: Any) -> FunctionType | None:
    """A coder keeps its own as `function`."""
    value = getattr(value, "function", value)
    return value if isinstance(value, FunctionType) else None
