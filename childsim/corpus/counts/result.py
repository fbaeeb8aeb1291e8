"""A counted corpus, as tables, JSON, a counts file and a distribution."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from childsim.corpus.coder import Coder
from childsim.corpus.counts import records
from childsim.corpus.counts.breakdown import Labels, split
from childsim.corpus.counts.estimates import Estimate, estimate, sample_of, types_found
from childsim.corpus.counts.files import CountedFiles
from childsim.corpus.counts.notes import UNNAMED, coding_notes, input_notes, why_uncoded
from childsim.corpus.counts.order import events_of, heard_in_order
from childsim.corpus.distribution import Distribution, HeardRecording, group_name, noting_left_out
from childsim.corpus.readers.transcript import Problem
from childsim.corpus.sheets.writing import as_table, complete_rows
from childsim.corpus.sources import counts_file
from childsim.corpus.tally import Coded, Row, Tally
from childsim.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class CorpusCount:
    files: CountedFiles
    coder: Coder
    tally: Tally
    labels: Labels = field(default_factory=dict)  # of one group of a breakdown
    whole: "CorpusCount | None" = None  # that the group is part of
    keys: Sequence[str] = ()  # that the whole was broken down by

    def __repr__(self) -> str:
        return "\n".join([f"CorpusCount of {self.source}", str(self.counts), *self.notes])

    def __getattr__(self, name: str) -> Any:
        """The coder's own figures, under their names in `--json`."""
        if "coder" in vars(self) and name in self.coder.summary({}, {}):
            return self.as_json()[name]
        raise AttributeError(f"a CorpusCount has no {name!r}")

    @property
    def name(self) -> str:
        more = len(self.files.paths) - 1
        first = Path(os.path.abspath(self.files.paths[0]))  # noqa: PTH100 (".." has no name of its own)
        return group_name(self.labels) or first.stem + (f" and {more} more" if more else "")

    @property
    def source(self) -> str:
        paths = self.files.paths
        listed = ", ".join(map(str, paths[:5])) + (", ..." if paths[5:] else "")
        choices = ", ".join(f"{name} {value}" for name, value in self.coder.choices.items())
        return f"{listed} ({choices or f'coder {self.coder.name}'})"

    @property
    def utterances(self) -> int | None:
        """None for a sheet that doesn't say."""
        return self.tally.utterances.total() or None

    @property
    def uncoded(self) -> int:
        return why_uncoded(self.words).total()

    @property
    def statistics(self) -> dict[str, float]:
        """The coder's own. Where too little was coded for counts, it is too little for these."""
        return {} if self.no_estimate else self.coder.statistics(self.tally.totals)

    @property
    def no_estimate(self) -> list[str]:
        """The types for which too little could be coded."""
        return [name for name, each in self.estimates.items() if not each.known]

    @property
    def notes(self) -> tuple[str, ...]:
        notes = list(coding_notes(self.words, self.utterances or 0, self.coder, self.no_estimate))
        if "child" in self.labels and not sample_of(self.tally)["children"]:
            notes.append(UNNAMED)
        if self.whole is None:
            return (*notes, *self._input_notes)
        # Or a reader would take the numbers in these for one child's.
        general = self.whole.tally.notes
        shared = self.whole._input_notes
        return (*notes, *(x if x in general else f"(In the whole corpus) {x}" for x in shared))

    @property
    def counts(self) -> "pd.DataFrame":
        """By type: `coded`, and the `estimate` that allows for uncoded words and an audit."""
        rows = [record | {"utterances": self.utterances} for record in records.by_type(self)]
        return records.estimates_frame(rows).set_index("type")

    def by(self, *keys: str | Iterable[str]) -> "pd.DataFrame":
        """The counts for each corpus, child, sex, class, group, speaker, code, age or file."""
        listed = [key if isinstance(key, str) else ",".join(key) for key in keys]
        return records.estimates_frame(records.breakdown(self, listed))

    def groups(self, keys: Iterable[str] | str) -> "list[CorpusCount]":
        """The same groups as in `by`, each as a count of its own."""
        keys = [*self.keys, *([keys] if isinstance(keys, str) else keys)]
        return [
            replace(self, tally=part, labels=labels, whole=self.whole or self, keys=keys)
            for labels, part in split(self.tally, keys)
        ]

    @property
    def heard(self) -> tuple[HeardRecording, ...]:
        """Each recording with its events, in the order heard."""
        return heard_in_order(self.with_events().tally)

    def with_events(self) -> "CorpusCount":
        if self.tally.has_events:
            return self
        if self.whole:
            groups = self.whole.with_events().groups(self.keys)
            return next(group for group in groups if group.labels == self.labels)
        return self._with_events

    def under_other_choices(self) -> "dict[str, CorpusCount]":
        """The counts with one of the coder's choices changed at a time."""
        coders = {
            f"{name}={value}": self.coder.choose(**{name: value})
            for name, values in self.coder.alternatives.items()
            for value in values
            if value != self.coder.choices[name]
        }
        if not coders:
            raise InputError(f"the coder {self.coder.name} has no other choices to try")
        if sheet := self.files.sheet:
            raise InputError(f"{sheet}: a sheet has one coding; name transcripts")
        if self.whole:
            raise InputError("try other choices on the whole count, and then take its groups")
        tallies = self.files.tallies(coders=(*coders.values(),), keep_events=self.tally.has_events)
        return {
            label: replace(self, coder=coder, tally=tally)
            for (label, coder), tally in zip(coders.items(), tallies, strict=True)
        }

    @property
    def transcripts(self) -> "pd.DataFrame":
        return records.frame(records.transcripts(self.tally))

    @property
    def problems(self) -> "pd.DataFrame":
        return records.frame(self.tally.problems, Problem._fields).astype({"line": "Int64"})

    @cached_property
    def sheet(self) -> "pd.DataFrame":
        """One row for each word that was coded."""
        import pandas as pd

        header, rows = as_table(self.rows, self.coder)
        frame = records.frame(rows, header)
        for name in ("line", "word_number", "age_months", "doubt", "audit_order"):
            frame[name] = pd.to_numeric(frame[name].str.replace(",", "."), errors="coerce")
        return frame

    @property
    def distribution(self) -> Distribution:
        """The sample that a simulation runs on."""
        if self.utterances is None:
            raise InputError(
                f"{self.name}: a sheet without its bookkeeping column doesn't say how many "
                "utterances it covers; count the transcripts again with --sheet, which keeps the "
                "corrections, or write a counts file"
            )
        if self.no_estimate:
            raise InputError(f"{self.name}: cannot be used as counts. {' '.join(self.notes)}")
        # That one group has no events is a finding, not a fault.
        if not (self.whole or any(each.count for each in self.estimates.values())):
            raise InputError(f"{self.name}: no informative event was found. {' '.join(self.notes)}")
        return self.unchecked_distribution()

    def distributions(self, by: Iterable[str] | str = ()) -> list[Distribution]:
        """One for each group. Groups with no estimate are left out, with a note."""
        if not by:
            return [self.distribution]
        groups = self.groups(by)
        found = [group.distribution for group in groups if not group.no_estimate]
        if not any(any(each.counts.values()) for each in found):
            cause = "no group has informative events that could be estimated"
            raise InputError(f"{self.name}: {cause}. {' '.join(self.notes)}")
        return noting_left_out(found, [group.name for group in groups if group.no_estimate])

    def unchecked_distribution(self) -> Distribution:
        groups, estimates = self.tally.utterances, self.estimates
        ages = [group.age_months for group in groups if group.age_months is not None]
        return Distribution(
            name=self.name,
            counts={name: each.count for name, each in estimates.items()},
            utterances=self.utterances,
            source=self.source,
            standard_errors={name: each.standard_error for name, each in estimates.items()},
            intervals={name: each.interval() for name, each in estimates.items()},
            statistics=self.statistics,
            notes=self.notes,
            labels=self.labels,
            coder=self.coder.name,
            choices=dict(self.coder.choices),
            ages=(min(ages), max(ages)) if ages else None,
            rows=self.words.total(),
            reviewed=sum(count for coded, count in self.words.items() if coded.corrected),
            heard=heard_in_order(self.tally) if self.tally.has_events else (),
            **sample_of(self.tally),
        )

    def write_counts(
        self, path: str | PathLike[str], *, by: Iterable[str] | str = (), overwrite: bool = False
    ) -> None:
        """A counts file of the estimates, which `childsim run --corpus` reads."""
        counts_file.write_counts(Path(path), self.distributions(by), overwrite)

    def as_json(self, by: Sequence[str] = ()) -> dict[str, Any]:
        return records.summary(self, by)

    @cached_property
    def _with_events(self) -> "CorpusCount":
        if self.files.sheet:
            events = events_of(self.rows, self.coder)
            return replace(self, tally=replace(self.tally, events=events, has_events=True))
        return replace(self, tally=self.files.tallies(coders=(self.coder,), keep_events=True)[0])

    @cached_property
    def rows(self) -> list[Row]:
        """The sheet's. They are coded again if need be, so that plain counting stays small."""
        if self.whole:
            groups = self.tally.groups()
            return [row for row in self.whole.rows if row.group in groups]
        if self.files.target or not self.files.transcripts:
            return self.tally.rows
        (tally,) = self.files.tallies(coders=(self.coder,), keep_rows=True)
        if tally.rows:
            complete_rows(tally, self.coder)
        return tally.rows

    @cached_property
    def words(self) -> Counter[Coded]:
        return self.tally.pooled()

    @cached_property
    def _types(self) -> list[str]:
        return types_found(self.words, self.coder)

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        whole = self.whole or self
        return estimate(self.tally, self.coder, whole._types, whole.words)

    @cached_property
    def _input_notes(self) -> tuple[str, ...]:
        return tuple(input_notes(self.tally))
