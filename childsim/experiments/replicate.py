"""`childsim.replicate`: a phenomenon's published figures, computed again."""

from pathlib import Path
from typing import Any, Protocol

from childsim.files import refuse_existing
from childsim.phenomena.anaphoric_one.replication import recompute


class Replicated(Protocol):
    """What a phenomenon's `replicate(seed=, workers=)` returns."""

    def show(self) -> None: ...
    def as_json(self) -> dict[str, Any]: ...
    def save(self, folder: Path) -> None: ...
    def charts(self) -> list[Any]: ...


def replicate(
    *, seed: int = 1, workers: int | None = None, out: str | Path | None = None
) -> Replicated:
    """With `out`, the tables and figures are also saved in that new folder."""
    if out is not None:
        refuse_existing(Path(out))
    replication = recompute(seed=seed, workers=workers)
    if out is not None:
        replication.save(Path(out))
    return replication
