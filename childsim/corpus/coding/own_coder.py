"""Makes a coder of a user's function from an utterance to events."""

import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from functools import lru_cache
from itertools import compress
from pathlib import Path
from types import FunctionType
from typing import Any

from childsim.corpus.coder import UNCODED, UNINFORMATIVE, CodedTranscript, CodedWord, Coder
from childsim.corpus.utterance import NotInTranscript, Utterance, Word
from childsim.errors import InputError, unknown
from childsim.learning.event_columns import EventColumns
from childsim.tables import plain_name

CodingFunction = Callable[..., Iterable[Any] | None]  # of an utterance, and any choices

_SHOWN_BY = {"tags": "tag", "lemmas": "lemma", "features": "features", "tree": "relation"}
_RESERVED = (UNCODED, UNINFORMATIVE, "utterances", "ok", "retired")  # in counts files and sheets
_columns: Callable[[Any], EventColumns] = lru_cache(16)(EventColumns)


class FunctionCoder(Coder):
    def __init__(self, function: CodingFunction, name: str, types: Iterable[str] | None) -> None:
        self.function, self.name = function, name
        self.types, self.open_types = _checked_types(types), types is None

    def __call__(self, utterance: Utterance) -> Iterable[Any] | None:
        return self.function(utterance, **self.choices)

    def __repr__(self) -> str:
        return f"Coder({self.name!r})"

    def code(self, utterances: Sequence[Utterance], counted: Sequence[bool]) -> CodedTranscript:
        found: dict[int, list[CodedWord]] = {}
        lacking: dict[int, str] = {}
        for index in compress(range(len(utterances)), counted):
            try:
                found[index] = list(self._events(index, utterances[index]))
            except NotInTranscript as error:
                lacking[index] = error.what
            except Exception as error:
                if utterances[index].tokens or not isinstance(error, IndexError):
                    raise self._failure(error, utterances[index]) from None
                found[index] = []  # "xxx" has no first word, and none to hang an event on
        # Also where the function happened not to ask. Otherwise only utterances without events
        # would count as coded, and the rest would be taken to be like them.
        for what in sorted(set(lacking.values())):
            lacking |= {i: what for i in found if i not in lacking and _lacks(utterances[i], what)}
        for index, what in lacking.items():
            reason = "the speech before it is missing" if what == "context" else f"it has no {what}"
            found[index] = [CodedWord(index, None, UNCODED, reason, {"word": ""})]
        words = [word for index in sorted(found) for word in found[index]]
        return CodedTranscript(words, lacked=frozenset(lacking.values()))

    def _events(self, index: int, utterance: Utterance) -> Iterator[CodedWord]:
        for event in self(utterance) or ():
            if not (isinstance(event, tuple | list) and len(event) in (2, 3)):
                raise InputError(f"it gave {event!r:.60}; write `yield word, type`")
            word, kind, *reason = event
            if hasattr(kind, "_fields") or is_dataclass(kind):  # an event, in place of its type
                kind = _columns(type(kind)).name(kind)
            words = utterance.words
            if not (isinstance(word, Word) and word in words[word.position : word.position + 1]):
                raise InputError(f"{word!r:.60} is not one of this utterance's words")
            if kind not in self.types and kind not in (UNCODED, UNINFORMATIVE):
                if not self.open_types:
                    raise unknown("type", kind, self.types)
                _checked_types([kind])
            why = str(reason[0]) if reason else f"{self.name} says so" * (kind == UNCODED)
            yield CodedWord(index, word.position, kind, why, {"word": word.text})

    def _failure(self, error: Exception, utterance: Utterance) -> InputError:
        """With the last line of the user's file that led to it."""
        code = getattr(self.function, "__code__", None)
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if code and frame.filename == code.co_filename]
        place = ""
        if code:
            line = lines[-1] if lines else code.co_firstlineno
            place = f" at {Path(code.co_filename).name}, line {line}"
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        return InputError(
            f"line {utterance.line}, {utterance.text[:100]!r}: the coder {self.name} failed"
            f"{place}: {' '.join(str(cause).split())}"
        )


def coder(
    function: CodingFunction | None = None,
    /,
    *,
    types: Iterable[str] | None = None,
    name: str | None = None,
    language: str = "",
    open_types: bool = False,
    choices: Mapping[str, Sequence[Any]] | None = None,
) -> Any:
    """Decorates a function that takes an utterance, and yields (word, type) for each event.

    A third item gives the reason, for the coding sheet. Leave out `types` if they are not known in
    advance; with `open_types`, it may find more than are listed. With a `language`, such as "spa",
    speech in any other is left out. `choices` gives the values, the usual one first, of each
    keyword that the function takes.
    """
    if function is not None and not callable(function):
        raise InputError("name the types: @childsim.coder(types=[...])")

    def decorate(function: CodingFunction) -> FunctionCoder:
        from childsim.learning.slips import check_coder  # with numpy, which is slow to import

        own = getattr(function, "__name__", "own").strip("<>")
        if isinstance(function, FunctionType):
            check_coder(function)
        made = FunctionCoder(function, name or own, types)
        made.language = language
        made.open_types |= open_types
        made.alternatives = {choice: tuple(values) for choice, values in (choices or {}).items()}
        made.choices = {choice: values[0] for choice, values in made.alternatives.items()}
        return made

    return decorate(function) if function else decorate


def _checked_types(types: Iterable[str] | None) -> tuple[str, ...]:
    listed = (types,) if isinstance(types, str) else tuple(types or ())
    if types is not None and not listed:
        raise InputError("a coder needs at least one type")
    for kind in listed:
        if not isinstance(kind, str) or not kind or kind != " ".join(kind.split()):
            raise InputError(f"a type is a name in quotes with no stray spaces, not {kind!r:.60}")
        if plain_name(kind) in _RESERVED or kind.startswith("#"):
            raise InputError(
                f"a type can't be called '{kind}', which childsim's files use; add a prefix"
            )
    if len(set(map(plain_name, listed))) < len(listed):
        raise InputError(f"two of the types {', '.join(listed)} have the same name")
    return listed


def _lacks(utterance: Utterance, what: str) -> bool:
    if what == "context":
        return utterance.link == "gap"
    words = utterance.words
    return bool(words) and all(word.get(_SHOWN_BY[what]) is None for word in words)
