"""The counts in a manifest. It may be a stranger's, so no file that it names is ever read."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError

from childsim.corpus.distribution import Distribution, from_stored
from childsim.errors import InputError
from childsim.schema import one_line

Stored = Annotated[list[Annotated[Distribution, BeforeValidator(from_stored)]], Field(min_length=1)]


class StoredCounts(dict[str, list[Distribution]]):
    def __init__(self, manifest: dict[str, Any], changes: Any = None) -> None:
        """`changes` are the parts of a scenario that the user gives anew. Their files are read."""
        try:
            super().__init__(TypeAdapter(dict[str, Stored]).validate_python(manifest["counts"]))
        except ValidationError as error:
            raise InputError(f"the manifest's counts are damaged: {one_line(error)}") from None
        self.named_by_user = set(_sources(changes))

    def refuse_unless_named(self, source: str | None) -> None:
        """Called for a corpus whose counts are not here."""
        if source and source not in self.named_by_user:
            raise InputError(
                f"the manifest has no such counts for {source!r}, and a file that a manifest names "
                "is never read; to count it again, name it yourself as the corpus"
            )


def _sources(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from (value[k] for k in ("source", "child_table") if isinstance(value.get(k), str))
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _sources(each)
