"""Numbers and lists, as they go in a sentence."""

from collections.abc import Iterable, Mapping
from typing import Any

from childsim.learning.settings import shown


def number(value: float) -> str:
    """Three decimals, as in the papers, unless a measure of the user's own is very large."""
    return f"{value:,.3f}" if abs(value) < 1e9 else f"{value:.4g}"


def events(count: float) -> str:
    return f"{count:,.1f}".removesuffix(".0")


def percent(share: float) -> str:
    """Never rounded to none or to all."""
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 - 1e-12 else f"{share:.0%}"


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def settings(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {shown(x)}" for name, x in values.items() if x is not None)
