"""The counts in a manifest. It may be a stranger's, so no file that it names is ever read."""

from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter

from childsim.corpus.built_in import BUILT_IN
from childsim.corpus.distribution import Distribution
from childsim.errors import InputError


class StoredCounts(dict[str, list[Distribution]]):
    def __init__(self, manifest: dict[str, Any], changes: Any = None) -> None:
        """`changes` are the parts of a scenario that the user gives anew. Their files are read."""
        counts = TypeAdapter(dict[str, list[Distribution]]).validate_python(manifest["counts"])
        super().__init__(counts)
        self.named_by_user = set(_sources(changes))

    def refuse_unless_named(self, source: str | None) -> None:
        """Called for a corpus whose counts are not here."""
        if source and source not in self.named_by_user and source.strip().lower() not in BUILT_IN:
            raise InputError(
                f"the manifest has no such counts for {source!r}, and a file that a manifest names "
                "is never read; to count it again, name it yourself as the corpus"
            )


def _sources(value: Any) -> Iterator[str]:
    if isinstance(value, dict) and isinstance(value.get("source"), str):
        yield value["source"]
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _sources(each)
