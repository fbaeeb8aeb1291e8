"""What reverses, in sentences, from a run's `reversals` table."""

from typing import Any

import pandas as pd

from childsim.results.criterion import UNCLEAR

NAMED = 4  # corpora in one sentence
_UNSETTLED = ", but only in its mean: the intervals are too wide to settle either"


def corpora_in(manifest: dict[str, Any]) -> int:
    """Of the whole run, since the table lacks any that had nothing to change."""
    return len({each["corpus"] for each in manifest["populations"] if not each["variant_of"]})


def sentences(reversals: pd.DataFrame, corpora: int) -> list[str]:
    if reversals.empty:
        return []
    found = []
    for (change, learner), rows in reversals[reversals.reverses].groupby(
        ["change_words", "learner"], sort=False
    ):
        where = f" on {_named(list(rows.corpus), corpora)}" if corpora > 1 else ""
        rows = rows[rows.measure == rows.measure.iloc[0]]
        is_unclear = {*rows.verdict, *rows.changed_verdict} == {UNCLEAR}
        found.append(
            f"Under {change}, {learner} reverses{where}: {rows.measure.iloc[0]} goes from "
            f"{_values(rows['mean'], rows.verdict)} to "
            f"{_values(rows.changed_mean, rows.changed_verdict)}{_UNSETTLED if is_unclear else ''}."
        )
    changes = reversals.groupby("change_words", sort=False).reverses.any()
    if not changes.all():
        found.append(f"No verdict reverses under {' or '.join(changes.index[~changes])}.")
    return [*found[:-1], f"{found[-1]} Success here is {reversals.success.iloc[0]}."]


def _named(names: list[str], of: int) -> str:
    more = f"; and {len(names) - NAMED} more" if len(names) > NAMED else ""
    return f"{len(names)} of {of} ({'; '.join(names[:NAMED])}{more})"


def _values(means: Any, verdicts: Any) -> str:
    ends = dict.fromkeys(f"{each:.2f}" for each in (means.min(), means.max()))
    return f"{'-'.join(ends)} ({' or '.join(verdicts.unique())})"
