"""Which coder is meant: a user's own, patterns, or the phenomenon's."""

from collections.abc import Mapping, Sequence
from typing import Any

from childsim import phenomena
from childsim.corpus.coder import CodedTranscript, Coder
from childsim.corpus.coding.patterns import PatternCoder
from childsim.corpus.utterance import Utterance
from childsim.errors import InputError, unknown
from childsim.learning.own_code import OwnCode, key


class _NoCoder(Coder):
    """For a phenomenon that has none. Coding sheets can still be counted."""

    def __init__(self, name: str, types: tuple[str, ...]) -> None:
        self.name, self.types = name, types

    def code(self, utterances: Sequence[Utterance], counted: Sequence[bool]) -> CodedTranscript:
        raise InputError(
            f"a transcript, can't be counted for {self.name} without --coder or patterns"
        )


def find_coder(
    coder: Coder | str | None = None,
    *,
    phenomenon: Any = None,
    patterns: Mapping[str, str] | None = None,
    code: Any = None,
) -> Coder:
    """`code` holds the user's own files or objects."""
    if coder and patterns:
        raise InputError("give a coder or patterns, not both")
    if patterns:
        return PatternCoder(patterns)
    if isinstance(coder, Coder):
        return coder
    if not isinstance(coder, str | None):
        raise InputError("put @childsim.coder(types=[...]) above the coder's function")
    code = OwnCode.of(code)
    if coder and (own := code.named(Coder, coder)):
        return own
    if coder and key(coder) not in phenomena.BUILT_IN:
        error = unknown("coder", key(coder), [*code.all(Coder), *phenomena.BUILT_IN])
        raise InputError(f"{error} (for one of your own, add --code FILE.py)")
    unused = [each for each in (code.scopes or [[]])[0] if isinstance(each, Coder)]
    if unused and not (coder or phenomenon):
        raise InputError(
            f"add --coder {key(unused[0].name)} to count with your coder, or --coder "
            f"{phenomena.DEFAULT} for the usual one"
        )
    found = phenomena.find(coder or phenomenon, code)
    if isinstance(found.coder, Coder):
        return found.coder
    return found.coder() if found.coder else _NoCoder(found.name, tuple(found.types))
