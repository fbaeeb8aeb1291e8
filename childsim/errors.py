"""The one error that users are meant to see."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Something that the user can put right. Its message is one line: place, cause and fix."""

    def __str__(self) -> str:
        return " ".join(super().__str__().splitlines())  # it may quote a cell with a line break

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of childsim's own frames, which %debug still has."""
        return [f"InputError: {self}"]


class Uncompilable(InputError):
    """A rule that only the agents can run. It is raised before any infant has learnt from it."""


@contextmanager
def errors_at(place: object) -> Iterator[None]:
    """Puts a place, such as a file and line, before the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that doesn't exist, with the nearest one that does."""
    names = list(known)
    close = get_close_matches(str(name).lower(), names[:20_000], n=1)
    hint = f"did you mean '{close[0]}'?" if close else f"choose from {some(names)}"
    return InputError(f"unknown {what} {name!r}; {hint}")


def refuse_repeated_names(what: str, names: list[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"two {what} are called '{name}'; give each its own name")


def some(names: Sequence[str], most: int = 40) -> str:
    """A list that stays one line, however many there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
