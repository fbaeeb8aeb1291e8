"""A counted corpus, as tables, JSON, a counts file and a distribution."""

import csv
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from childsim.corpus.distribution import Distribution
from childsim.corpus.estimates import Estimate, audit_progress, estimate, unshared
from childsim.corpus.notes import notes, why_uncoded
from childsim.corpus.readers.transcript import Problem
from childsim.corpus.sheets.writing import as_table
from childsim.corpus.tally import Coded, Group, Row, Tally
from childsim.errors import InputError, unknown
from childsim.files import Version, new_file, refuse_unless_replaceable, version_of
from childsim.phenomena.anaphoric_one.coder import Choices
from childsim.phenomena.anaphoric_one.types import TYPES, UNINFORMATIVE
from childsim.tables import find_table

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]

BREAKDOWNS: dict[str, Callable[[Group], object]] = {
    "child": lambda group: group.child,
    "speaker": lambda group: group.role,
    "code": lambda group: group.speaker,
    "age": lambda group: None if group.age_months is None else int(group.age_months),
    "file": lambda group: group.file,
}


@dataclass(frozen=True, repr=False)
class CorpusCount:
    paths: list[Path]
    choices: Choices
    tally: Tally
    get_rows: Callable[[], list[Row]]  # codes again if need be, so that plain counting stays small

    def __repr__(self) -> str:
        return "\n".join([f"CorpusCount of {self.source}", str(self.counts), *self.notes])

    @property
    def name(self) -> str:
        more = len(self.paths) - 1
        first = Path(os.path.abspath(self.paths[0]))  # noqa: PTH100 (".." has no name of its own)
        return first.stem + (f" and {more} more" if more else "")

    @property
    def source(self) -> str:
        listed = ", ".join(map(str, self.paths[:5])) + (", ..." if self.paths[5:] else "")
        settings = ", ".join(f"{name} {value}" for name, value in asdict(self.choices).items())
        return f"{listed} ({settings})"

    @property
    def utterances(self) -> int | None:
        """None for a sheet that doesn't say."""
        return self.tally.utterances.total() or None

    @property
    def one_tokens(self) -> int:
        return sum(count for coded, count in self._pronouns.items() if coded.is_one)

    @property
    def uncoded(self) -> int:
        return why_uncoded(self._pronouns).total()

    @property
    def bare_per_modified(self) -> float | None:
        modified, bare = self.tally.totals["modified"], self.tally.totals["bare"]
        return bare / modified if modified and bare else None

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(notes(self.tally, self._pronouns))

    @property
    def counts(self) -> "pd.DataFrame":
        """By type: `coded`, and the `estimate` that allows for uncoded pronouns and an audit."""
        return _frame(self._records(self._pronouns)).set_index("type")

    def by(self, *keys: str) -> "pd.DataFrame":
        """The counts by child, speaker (role), code, age (completed months) or file."""
        return _frame(self._breakdown(keys))

    @property
    def transcripts(self) -> "pd.DataFrame":
        return _frame(self._transcripts())

    @property
    def problems(self) -> "pd.DataFrame":
        return _frame(self.tally.problems, Problem._fields).astype({"line": "Int64"})

    @cached_property
    def sheet(self) -> "pd.DataFrame":
        """One row for each pronoun."""
        import pandas as pd

        header, rows = as_table(self.get_rows())
        frame = _frame(rows, header)
        for name in ("line", "word_number", "age_months"):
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
        distribution = self.unchecked_distribution()
        if not any(distribution.counts.values()):
            raise InputError(f"{self.name}: no informative event was found. {' '.join(self.notes)}")
        return distribution

    def unchecked_distribution(self) -> Distribution:
        estimates = self._estimates(self._pronouns)
        informative = {name: estimates[name] for name in TYPES if name in estimates}
        return Distribution(
            name=self.name,
            counts={name: each.count for name, each in informative.items()},
            utterances=self.utterances,
            source=self.source,
            standard_errors={name: each.standard_error for name, each in informative.items()},
            bare_per_modified=self.bare_per_modified,
            notes=self.notes,
        )

    def write_counts(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """A counts file of the estimates, which `childsim run --corpus` reads."""
        sample = self.distribution
        errors = sample.standard_errors
        rows = [("type", "count", "standard_error")]
        rows += [(name, _short(n), _short(errors[name])) for name, n in sample.counts.items()]
        rows.append(("utterances", str(sample.utterances), ""))
        if sample.bare_per_modified:
            rows.append(("bare_per_modified", _short(sample.bare_per_modified), ""))
        with (
            new_file(Path(path), over=check_counts_path(Path(path), overwrite)) as draft,
            draft.open("w", encoding="utf-8", newline="") as file,
        ):
            csv.writer(file, lineterminator="\n").writerows(rows)

    def as_json(self, by: Sequence[str] = ()) -> Record:
        records = {record.pop("type"): record for record in self._records(self._pronouns)}
        uninformative = self._estimates(self._pronouns).get(UNINFORMATIVE, Estimate())
        speakers: dict[str, Counter[str]] = {"counted": Counter(), "not_counted": Counter()}
        for group, count in (self.tally.heard | self.tally.utterances).items():
            counted = group in self.tally.utterances
            speakers["counted" if counted else "not_counted"][group.role] += count
        return {
            "utterances": self.utterances,
            "one_tokens": self.one_tokens,
            "pronouns": self._pronouns.total(),
            "counts": {name: record["coded"] for name, record in records.items()},
            "uninformative": uninformative.coded,
            "uncoded": self.uncoded,
            "unshared": unshared(self._pronouns),
            "uncoded_reasons": dict(why_uncoded(self._pronouns)),
            "needs_review": sum(n for coded, n in self._pronouns.items() if coded.needs_review),
            "estimates": records,
            "modified_nouns": self.tally.totals["modified"],
            "bare_nouns": self.tally.totals["bare"],
            "bare_per_modified": self.bare_per_modified,
            "choices": asdict(self.choices),
            "roles": speakers,
            **({"breakdown": self._breakdown(by)} if by else {}),
            "transcripts": self._transcripts(),
            "problems": [problem._asdict() for problem in self.tally.problems],
            "notes": list(self.notes),
        }

    @cached_property
    def _pronouns(self) -> Counter[Coded]:
        pronouns: Counter[Coded] = Counter()
        for (_, coded), count in self.tally.pronouns.items():
            pronouns[coded] += count
        return pronouns

    def _estimates(self, pronouns: Counter[Coded]) -> dict[str, Estimate]:
        drawn, blank = audit_progress(self._pronouns)
        return estimate(pronouns, self.choices.scheme, use_audit=drawn > 0 and not blank)

    def _records(self, pronouns: Counter[Coded]) -> list[Record]:
        estimates = self._estimates(pronouns)
        records = []
        for name in filter(estimates.__contains__, TYPES):
            each = estimates[name]
            low, high = each.interval()
            records.append(
                {"type": name, "coded": each.coded, "estimate": each.count}
                | {"standard_error": each.standard_error, "low": low, "high": high}
            )
        return records

    def _breakdown(self, keys: Sequence[str]) -> list[Record]:
        keys = breakdown_keys(keys)
        utterances: Counter[tuple] = Counter()
        pronouns: dict[tuple, Counter[Coded]] = defaultdict(Counter)
        for group, count in self.tally.utterances.items():
            utterances[tuple(BREAKDOWNS[key](group) for key in keys)] += count
        for (group, coded), count in self.tally.pronouns.items():
            pronouns[tuple(BREAKDOWNS[key](group) for key in keys)][coded] += count
        labels = sorted({*utterances, *pronouns}, key=lambda ls: [(x is None, x) for x in ls])
        return [
            dict(zip(keys, label, strict=True))
            | {"utterances": utterances.get(label), "uncoded": why_uncoded(pronouns[label]).total()}
            | {"unshared": unshared(pronouns[label])}
            | record
            for label in labels
            for record in self._records(pronouns[label])
        ]

    def _transcripts(self) -> list[Record]:
        names = ("file", "child", "age_months", "utterances")
        return [{name: getattr(read, name) for name in names} for read in self.tally.transcripts]


def breakdown_keys(keys: Sequence[str]) -> list[str]:
    names = list(dict.fromkeys(name.strip().lower() for key in keys for name in key.split(",")))
    for name in names:
        if name not in BREAKDOWNS:
            raise unknown("breakdown", name, BREAKDOWNS)
    return names


def check_counts_path(path: Path, overwrite: bool) -> Version | None:
    """The version to replace. Only a counts file goes, never a sheet or a transcript."""
    if path.suffix.lower() == ".xlsx":
        raise InputError(f"{path}: a counts file is written as CSV; end its name in .csv")
    over = version_of(path) if overwrite else None
    if over and find_table(path, ("type", "count")) is None:
        over = None
    refuse_unless_replaceable(path, over)
    return over


def _short(value: float) -> str:
    return repr(value).removesuffix(".0")


def _frame(rows: Sequence[Any], columns: Sequence[str] | None = None) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows, columns=columns)
