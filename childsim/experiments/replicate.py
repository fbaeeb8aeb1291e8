"""`childsim.replicate`: a phenomenon's published figures, computed again."""

from pathlib import Path
from typing import Any, Protocol

from childsim import phenomena
from childsim.errors import InputError
from childsim.files import refuse_existing


class Replicated(Protocol):
    """What a phenomenon's `replicate(seed=, workers=)` returns."""

    def show(self) -> None: ...
    def as_json(self) -> dict[str, Any]: ...
    def save(self, folder: Path) -> None: ...
    def charts(self) -> list[Any]: ...


def replicate(
    phenomenon: Any = None,
    *,
    code: Any = None,
    seed: int = 1,
    workers: int | None = None,
    out: str | Path | None = None,
) -> Replicated:
    """With `out`, the tables and figures are also saved in that new folder."""
    if out is not None:
        refuse_existing(Path(out))
    found = phenomena.find(phenomenon, code)
    if not found.replicate:
        raise InputError(f"{found.name} has no published figures to replicate")
    replication = found.replicate(seed=seed, workers=workers)
    if out is not None:
        replication.save(Path(out))
    return replication
