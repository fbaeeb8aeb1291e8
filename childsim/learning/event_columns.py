"""Events that are the rows of a table, with a column for each field."""

import sys
from typing import Any, get_args, get_origin, get_type_hints
from unicodedata import normalize

from childsim.errors import InputError
from childsim.learning.settings import TRUTH

BETWEEN = "|"  # the cells, in a type's name
_SPACED = f" {BETWEEN} "
_READERS: Any = {str: sys.intern, int: int, float: float, bool: lambda x: TRUTH[x.lower()]}


class EventColumns:
    """A phenomenon's `event_named`, made from a named tuple or a dataclass of events.

    Each field is a str, int, float or bool, or a tuple of them, which is written with spaces
    between. A type's name is its row, as in "see the ball | ball dog".
    """

    def __init__(self, event_class: type) -> None:
        self.event_class = event_class
        self.fields: dict[str, tuple[Any, bool]] = {}  # each one's type, and if it holds several
        untyped = dict.fromkeys(getattr(event_class, "_fields", ()), str)  # as in namedtuple()
        if not (hints := untyped | get_type_hints(event_class)):
            raise InputError(f"{event_class.__name__} has no fields; write each as in `verb: str`")
        for name, hint in hints.items():
            several = get_origin(hint) is tuple or hint is tuple
            kind = (*get_args(hint), str)[0] if several else hint
            if kind not in _READERS or name in ("type", "count"):
                raise InputError(
                    f"{event_class.__name__}.{name}: a column holds str, int, float, bool or a "
                    "tuple of them, and isn't called type or count"
                )
            self.fields[name] = kind, several

    def __call__(self, text: str) -> Any:
        cells = normalize("NFC", text).split(BETWEEN)  # a Mac may save é as e and an accent
        if len(cells) != len(self.fields):
            raise InputError(f"{text!r} should be written {_SPACED.join(self.fields)}")
        values = []
        for cell, (name, (kind, several)) in zip(cells, self.fields.items(), strict=True):
            read = _READERS[kind]
            try:
                values.append(tuple(map(read, cell.split())) if several else read(cell.strip()))
            except (ValueError, KeyError):
                wrong = cell.strip()
                raise InputError(f"{name} should be {kind.__name__}, not {wrong!r}") from None
        return self.event_class(*values)

    def name(self, event: Any) -> str:
        cells = [
            " ".join(map(str, getattr(event, name))) if several else str(kind(getattr(event, name)))
            for name, (kind, several) in self.fields.items()
        ]
        return _SPACED.join(cells).strip()
