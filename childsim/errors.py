"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something that the user can put right. Its message is one line: place, cause and fix."""


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that doesn't exist, with the nearest one that does."""
    names = list(known)
    close = get_close_matches(str(name).lower(), names, n=1)
    hint = f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(names)}"
    return InputError(f"unknown {what} {name!r}; {hint}")
