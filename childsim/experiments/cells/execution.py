"""Where and how an experiment runs. None of these choices changes a number."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

MAX_HOURS = 24.0


class Execution(NamedTuple):
    out: str | Path | None = None
    cluster: Any = None  # a Dask client, or a scheduler's address
    max_hours: float = MAX_HOURS
    progress: Callable[[float], None] | None = None
