"""Numbers and lists, as they go in a sentence."""

from collections.abc import Iterable, Mapping
from typing import Any

from childsim.learning.settings import shown


def number(value: float) -> str:
    """Three decimals, as in the papers, unless a measure of the user's own is very large."""
    return f"{value:z,.3f}" if abs(value) < 1e9 else f"{value:.4g}"


def interval(row: Any, between: str = " to ") -> str:
    """Of a summary row's mean. A dash `between` gives way where it would meet a minus sign."""
    low, high = number(row["ci_low"]), number(row["ci_high"])
    return low + (" to " if low.startswith("-") else between) + high


def events(count: float) -> str:
    return f"{count:,.1f}".removesuffix(".0")


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{events(count)} {noun if events(count) == '1' else plural or noun + 's'}"


def percent(share: float) -> str:
    """Never rounded to none or to all."""
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 - 1e-12 else f"{share:.0%}"


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def quoted(names: Iterable[str]) -> str:
    """For names that may hold commas of their own."""
    return listed(f"“{name}”" for name in names)


def settings(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {shown(x)}" for name, x in values.items() if x is not None)
