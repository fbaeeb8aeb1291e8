"""Pearl & Sprouse's (2013) own figures, from lisapearl/wh-dependency-learning at f5a1ed6."""

import csv
from pathlib import Path

from childsim.files import CORPORA


def _table(file: Path) -> dict[str, float]:
    with file.open(encoding="utf-8") as lines:
        _header, *rows = csv.reader(line for line in lines if not line.startswith("#"))
    return {path: float(value) for path, value in rows}


COUNTS = _table(CORPORA / "pearl-sprouse-2013.csv")  # in a sample of child-directed speech
EVENTS = 200_000  # that their learner hears
WHOLE_INPUT = {path: count * EVENTS / sum(COUNTS.values()) for path, count in COUNTS.items()}
# Each path's log10 probability after one run of their program.
RUN = _table(Path(__file__).with_name("authors-run.csv"))
