"""A count as plain records, for `--json` and for frames."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from childsim.corpus.coder import UNINFORMATIVE
from childsim.corpus.counts.estimates import sample_of, unshared
from childsim.corpus.counts.notes import UNNAMED, why_uncoded
from childsim.corpus.tally import Tally

if TYPE_CHECKING:
    import pandas as pd

    from childsim.corpus.counts.result import CorpusCount

Record = dict[str, Any]

_NUMBERS = ("estimate", "standard_error", "low", "high")
_RATES = {"per_1000": "estimate", "per_1000_low": "low", "per_1000_high": "high"}


def by_type(count: "CorpusCount") -> list[Record]:
    """What is no estimate is None."""
    records, utterances = [], count.utterances
    for name, each in count.estimates.items():
        record: Record = {"type": name, "coded": each.coded} | dict.fromkeys([*_NUMBERS, *_RATES])
        if each.known:
            record.update(
                zip(_NUMBERS, (each.count, each.standard_error, *each.interval()), strict=True)
            )
        if each.known and utterances:
            record |= {rate: 1000 * record[of] / utterances for rate, of in _RATES.items()}
        records.append(record)
    return records


def breakdown(count: "CorpusCount", keys: Sequence[str]) -> list[Record]:
    records = []
    for group in count.groups(keys):
        shared = group.labels | {"utterances": group.utterances, "uncoded": group.uncoded}
        shared |= {"unshared": unshared(group.words)} | sample_of(group.tally)
        records += [shared | record for record in by_type(group)]
    return records


def transcripts(tally: Tally) -> list[Record]:
    names = ("file", "corpus", "child", "age_months", "utterances")
    return [{name: getattr(read, name) for name in names} for read in tally.transcripts]


def frame(rows: Sequence[Any], columns: Sequence[str] | None = None) -> "pd.DataFrame":
    import pandas as pd  # slow to import

    return pd.DataFrame(rows, columns=columns)


def estimates_frame(records: list[Record]) -> "pd.DataFrame":
    """What is no estimate is NaN, even in a column that has nothing else."""
    numbers = dict.fromkeys([*_NUMBERS, *_RATES], float)
    return frame(records, None if records else ["type", "coded", *numbers]).astype(numbers)


def summary(count: "CorpusCount", by: Sequence[str]) -> Record:
    tally, coder, words = count.tally, count.coder, count.words
    estimates = {record.pop("type"): record for record in by_type(count)}
    speakers: dict[str, Counter[str]] = {"counted": Counter(), "not_counted": Counter()}
    for group, size in (tally.heard | tally.utterances).items():
        speakers["counted" if group in tally.utterances else "not_counted"][group.role] += size
    strata: Counter[str] = Counter()
    for coded, size in words.items():
        strata[coded.stratum] += size
    groups = breakdown(count, by) if by else []
    unnamed = any("child" in row and not row["children"] for row in groups)
    return {
        "utterances": count.utterances,
        "coder": coder.name,
        "choices": dict(coder.choices),
        "rows": words.total(),
        "counts": {name: record["coded"] for name, record in estimates.items()},
        "uninformative": sum(n for coded, n in words.items() if coded.final == UNINFORMATIVE),
        "uncoded": count.uncoded,
        "unshared": unshared(words),
        "uncoded_reasons": dict(why_uncoded(words)),
        "needs_review": sum(n for coded, n in words.items() if coded.needs_review),
        "estimates": estimates,
        **sample_of(tally),
        **coder.summary(tally.totals, strata),
        **{key: count.statistics.get(key) for key in coder.statistics(tally.totals)},
        "roles": speakers,
        **({"breakdown": groups} if by else {}),
        "transcripts": transcripts(tally),
        "problems": [problem._asdict() for problem in tally.problems],
        "notes": [*count.notes, UNNAMED] if unnamed else list(count.notes),
    }
