"""The files of a count, kept so that they can be coded again in more detail or in another way."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from childsim.corpus.coding.one_file import Job
from childsim.corpus.coding.workers import Progress, code_sources
from childsim.corpus.counts.notes import refuse_empty, selection_notes
from childsim.corpus.readers.children import one_name_each
from childsim.corpus.readers.inputs import open_sources
from childsim.corpus.sheets.reading import refuse_overlap
from childsim.corpus.tally import Tally
from childsim.errors import InputError
from childsim.files import located


@dataclass(frozen=True)
class CountedFiles:
    paths: list[Path]  # as the user gave them
    transcripts: list[Path]  # those of them that are no coding sheet
    sheets: dict[Path, Tally]
    target: Path | None  # the sheet that is coded into
    job: Job
    workers: int | None
    progress: Progress | None

    @property
    def sheet(self) -> Path | None:
        """One that may hold a person's corrections."""
        return self.target or next(iter(self.sheets), None)

    def tallies(self, **changes: Any) -> list[Tally]:
        """One for each coder of the job, with these `changes` to it."""
        job, target = self.job._replace(**changes), self.target and located(self.target)
        if self.workers is not None and self.workers < 1:
            raise InputError(f"workers {self.workers}: give a number from 1 up")
        with open_sources(self.transcripts) as (sources, problems):
            sources = [each for each in sources if not target or located(Path(each.name)) != target]
            tallies = code_sources(sources, job, self.workers, self.progress)
        for tally in tallies:
            tally.add(Tally(problems=problems, totals=Counter(unread=len(problems))))
            tally.has_events = job.keep_events
            self._finish(tally)
        return tallies

    def _finish(self, tally: Tally) -> None:
        selection = self.job.selection
        for path, sheet in self.sheets.items():
            refuse_overlap(path, sheet, tally)
            tally.add(sheet)
        selection.refuse_absent_children(tally.children)
        refuse_empty(tally, selection, ", ".join(map(str, self.paths[:3])))
        named = one_name_each(tally.children)
        tally.rename(lambda group: named[group.child])
        tally.add(Tally(notes=list(selection_notes(tally, selection))))
