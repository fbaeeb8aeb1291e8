"""What a search or a looking experiment found: a few small tables, and what made them."""

import html
import json
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import pandas as pd

from childsim.errors import InputError
from childsim.files import new_folder, refuse_existing
from childsim.results.provenance import FEW_INFANTS
from childsim.results.results import write_csv
from childsim.scenario.scenario import Scenario, make_scenario


@dataclass(repr=False, eq=False)
class Findings:
    """Each further field of a subclass is a table. The first is the answer."""

    manifest: dict[str, Any]

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {field.name: getattr(self, field.name) for field in fields(self)[1:]}

    @property
    def notes(self) -> list[str]:
        return list(self.manifest["notes"])

    def save(self, folder: str | Path, add: Callable[[Path], Any] | None = None) -> None:
        """Writes a new folder, whole or not at all. `add` may put more in it."""
        with new_folder(Path(folder)) as draft:
            (draft / "manifest.json").write_text(json.dumps(self.manifest, indent=1))
            for name, frame in self.tables.items():
                write_csv(frame, draft / f"{name}.csv")
            if add:
                add(draft)

    def __repr__(self) -> str:
        return "\n".join([next(iter(self.tables.values())).to_string(index=False), *self.notes])

    def _repr_html_(self) -> str:
        notes = (f"<small>{html.escape(note)}</small>" for note in self.notes)
        return next(iter(self.tables.values())).to_html(index=False) + "<br>".join(notes)


def scenario_for(what: str, scenario: Any, out: Any, most: int, **options: Any) -> Scenario:
    """Checked before any work. These experiments' verdicts rest on intervals."""
    if out is not None:
        refuse_existing(Path(out))
    made = make_scenario(scenario, **options)
    if not FEW_INFANTS <= made.population <= most:
        raise InputError(f"{what} needs from {FEW_INFANTS} to {most:,} infants for each learner")
    return made
