"""A counted corpus, as tables, JSON, a counts file and a distribution."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from childsim.corpus.coder import UNCODED, UNINFORMATIVE, Coder
from childsim.corpus.counts.breakdown import Labels, split
from childsim.corpus.counts.estimates import Estimate, estimate, generalises_to, unshared
from childsim.corpus.counts.files import CountedFiles
from childsim.corpus.counts.notes import UNNAMED, coding_notes, input_notes, why_uncoded
from childsim.corpus.counts.order import events_of, in_order
from childsim.corpus.distribution import Distribution, HeardRecording, group_name, noting_left_out
from childsim.corpus.readers.transcript import UNKNOWN, Problem
from childsim.corpus.sheets.writing import as_table, complete_rows
from childsim.corpus.sources import counts_file
from childsim.corpus.tally import Coded, Row, Tally
from childsim.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]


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
        return why_uncoded(self._words).total()

    @property
    def statistics(self) -> dict[str, float]:
        """The coder's own. Where too little was coded for counts, it is too little for these."""
        return {} if self.no_estimate else self.coder.statistics(self.tally.totals)

    @property
    def no_estimate(self) -> list[str]:
        """The types for which too little could be coded."""
        return [name for name, each in self._estimates.items() if not each.known]

    @property
    def notes(self) -> tuple[str, ...]:
        own = coding_notes(self._words, self.utterances or 0, self.coder, self.no_estimate)
        unnamed = "child" in self.labels and not self._sample()["children"]
        return (*own, *[UNNAMED] * unnamed, *(self.whole or self)._input_notes)

    @property
    def counts(self) -> "pd.DataFrame":
        """By type: `coded`, and the `estimate` that allows for uncoded words and an audit."""
        rows = [record | {"utterances": self.utterances} for record in self._records()]
        return _estimates_frame(rows).set_index("type")

    def by(self, *keys: str | Iterable[str]) -> "pd.DataFrame":
        """The counts for each corpus, child, sex, class, group, speaker, code, age or file."""
        listed = [key if isinstance(key, str) else ",".join(key) for key in keys]
        return _estimates_frame(self._breakdown(listed))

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
        return in_order(self.with_events().tally)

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
        return _frame(self._transcripts())

    @property
    def problems(self) -> "pd.DataFrame":
        return _frame(self.tally.problems, Problem._fields).astype({"line": "Int64"})

    @cached_property
    def sheet(self) -> "pd.DataFrame":
        """One row for each word that was coded."""
        import pandas as pd

        header, rows = as_table(self.rows, self.coder)
        frame = _frame(rows, header)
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
        if not (self.whole or any(each.count for each in self._estimates.values())):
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
        groups, estimates = self.tally.utterances, self._estimates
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
            rows=self._words.total(),
            reviewed=sum(count for coded, count in self._words.items() if coded.corrected),
            heard=in_order(self.tally) if self.tally.has_events else (),
            **self._sample(),
        )

    def write_counts(
        self, path: str | PathLike[str], *, by: Iterable[str] | str = (), overwrite: bool = False
    ) -> None:
        """A counts file of the estimates, which `childsim run --corpus` reads."""
        counts_file.write_counts(Path(path), self.distributions(by), overwrite)

    def as_json(self, by: Sequence[str] = ()) -> Record:
        records = {record.pop("type"): record for record in self._records()}
        speakers: dict[str, Counter[str]] = {"counted": Counter(), "not_counted": Counter()}
        for group, count in (self.tally.heard | self.tally.utterances).items():
            counted = group in self.tally.utterances
            speakers["counted" if counted else "not_counted"][group.role] += count
        strata: Counter[str] = Counter()
        for coded, count in self._words.items():
            strata[coded.stratum] += count
        breakdown = self._breakdown(by) if by else []
        unnamed = any("child" in row and not row["children"] for row in breakdown)
        return {
            "utterances": self.utterances,
            "coder": self.coder.name,
            "choices": dict(self.coder.choices),
            "rows": self._words.total(),
            "counts": {name: record["coded"] for name, record in records.items()},
            "uninformative": sum(n for w, n in self._words.items() if w.final == UNINFORMATIVE),
            "uncoded": self.uncoded,
            "unshared": unshared(self._words),
            "uncoded_reasons": dict(why_uncoded(self._words)),
            "needs_review": sum(n for coded, n in self._words.items() if coded.needs_review),
            "estimates": records,
            **self._sample(),
            **self.coder.summary(self.tally.totals, strata),
            **{key: self.statistics.get(key) for key in self.coder.statistics(self.tally.totals)},
            "roles": speakers,
            **({"breakdown": breakdown} if by else {}),
            "transcripts": self._transcripts(),
            "problems": [problem._asdict() for problem in self.tally.problems],
            "notes": [*self.notes, *[UNNAMED] * unnamed],
        }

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
    def _words(self) -> Counter[Coded]:
        return self.tally.pooled()

    @cached_property
    def _types(self) -> list[str]:
        """The coder's, then any others that were found, the commonest first."""
        found: Counter[str] = Counter()
        for coded in sorted(self._words):
            found[coded.final] += self._words[coded]
        listed = dict.fromkeys([*self.coder.types, *(name for name, _ in found.most_common())])
        return [name for name in listed if name not in (UNCODED, UNINFORMATIVE)]

    @cached_property
    def _estimates(self) -> dict[str, Estimate]:
        whole = self.whole or self
        return estimate(self.tally, self.coder, whole._types, whole._words)

    @cached_property
    def _input_notes(self) -> tuple[str, ...]:
        return tuple(input_notes(self.tally))

    def _sample(self) -> Record:
        groups = self.tally.groups()
        return {
            "recordings": len({group.recording for group in groups}),
            "children": len(
                {(each.corpus, each.child) for each in groups if each.child != UNKNOWN}
            ),
            "generalises_to": generalises_to(self.tally),
        }

    def _records(self) -> list[Record]:
        records = []
        for name, each in self._estimates.items():
            low, high = each.interval()
            numbers = {"estimate": each.count, "standard_error": each.standard_error}
            numbers |= {"low": low, "high": high}
            rates = {"per_1000": each.count, "per_1000_low": low, "per_1000_high": high}
            record: Record = {"type": name, "coded": each.coded} | dict.fromkeys(numbers | rates)
            if each.known:
                record |= numbers
            if each.known and (utterances := self.utterances):
                record |= {key: 1000 * value / utterances for key, value in rates.items()}
            records.append(record)
        return records

    def _breakdown(self, keys: Sequence[str]) -> list[Record]:
        records = []
        for group in self.groups(keys):
            shared = group.labels | {"utterances": group.utterances, "uncoded": group.uncoded}
            shared |= {"unshared": unshared(group._words)} | group._sample()
            records += [shared | record for record in group._records()]
        return records

    def _transcripts(self) -> list[Record]:
        names = ("file", "corpus", "child", "age_months", "utterances")
        return [{name: getattr(read, name) for name in names} for read in self.tally.transcripts]


def _estimates_frame(records: list[Record]) -> "pd.DataFrame":
    """What is no estimate is NaN, even in a column that has nothing else."""
    names = ["estimate", "standard_error", "low", "high"]
    names += ["per_1000", "per_1000_low", "per_1000_high"]
    frame = _frame(records, None if records else ["type", "coded", *names])
    return frame.astype(dict.fromkeys(names, float))


def _frame(rows: Sequence[Any], columns: Sequence[str] | None = None) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows, columns=columns)
