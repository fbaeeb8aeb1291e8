"""Children's ages, in months, however a file gives them."""

import re
from collections.abc import Collection
from math import floor

from childsim.tables import MISSING, number

DAYS_PER_MONTH = 365.2425 / 12  # as childesr converts them
PER_MONTH = {"days": DAYS_PER_MONTH, "months": 1, "years": 1 / 12}
OLDEST_YEARS = 18  # of any child
_STORED_MONTH = 365.25 / 12  # childes-db stores so many days for each month, plus the odd days
_OLDEST = 9999  # in days or months, so that 486.875 can only be a decimal


def age_in(cell: str) -> float | None:
    """None where it is missing, and a ValueError where it is no age."""
    missing = cell in MISSING or cell.lower() in ("na", "nan", "none", "null")
    return None if missing else number(cell, most=_OLDEST)


def in_months(age: re.Match[str] | None) -> float | None:
    """From a match of years, months and days. The 30th day doesn't complete a month."""
    if age is None:
        return None
    years, months, days = map(int, age.groups("0"))
    return round(12 * years + months + min(days / 30, 0.99), 2)


def rounded(months: float) -> float:
    """To two places, but not up into the next month unless that is under an hour away."""
    return min(round(months, 2), floor(months + 0.001) + 0.99)


def unit_of(ages: Collection[float]) -> str:
    """Of a childes-db table: "days" as stored, "months" as childesr gives them, or "" if unclear.

    Their decimals tell the two apart. Once they are rounded, only their size can.
    """
    if all(map(_is_as_stored, ages)) and any(round(age, 2) % 1 for age in ages):
        return "days"
    if all(age != round(age, 2) and _is_as_stored(age * DAYS_PER_MONTH) for age in ages):
        return "months"
    if min(ages) < 12 and max(ages) <= OLDEST_YEARS:  # a user may have turned them into years
        return ""
    # Hardly anyone is recorded only before 10 weeks, and a newborn's age is in whole days.
    seem_months = max(ages) <= 72 or any(age < 30 and age % 1 for age in ages)
    # Hardly any table has only adults for its children, or a child of over 30 years.
    seem_days = min(ages) > OLDEST_YEARS * 12 or max(ages) > 30 * 12
    return "" if seem_months == seem_days else "days" if seem_days else "months"


def _is_as_stored(days: float) -> bool:
    months = days // _STORED_MONTH
    odd_days = [days - each * _STORED_MONTH for each in (months - 1, months, months + 1)]
    return any(0 <= round(odd) <= 31 and abs(odd - round(odd)) < 2e-4 for odd in odd_days)
