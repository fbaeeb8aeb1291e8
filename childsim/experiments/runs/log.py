"""Every event of a few infants, with their beliefs before and after it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from childsim.engine.input import Input
from childsim.engine.plan import Plan
from childsim.errors import InputError
from childsim.experiments.cells.record import measures_of
from childsim.experiments.populations.simulation import Outcome

MAX_ROWS, MAX_VALUES = 5_000_000, 100_000_000
ROWS_AT_ONCE = 5_000  # a row takes far less room in a frame than by itself


def check_log(plans: Sequence[Plan], numbers: Sequence[int]) -> None:
    if max(numbers) >= plans[0].infants:
        raise InputError(f"log: there is no infant {max(numbers)}; they are numbered from 0")
    rows = sum(Input(p.environment, np.array(numbers)).events.mean(axis=1).sum() for p in plans)
    widest = max(len(measures_of(plan)) for plan in {x.learner: x for x in plans}.values())
    if rows * len(numbers) > (most := min(MAX_ROWS, MAX_VALUES // (2 * widest))):
        raise InputError(
            f"the log would have {rows * len(numbers):,.0f} rows, and the limit is {most:,}; "
            "log fewer infants or learners"
        )


def log(outcomes: Sequence[Outcome], numbers: Sequence[int], *, quote: bool) -> pd.DataFrame:
    """Of the last generation. Only with `quote` does it hold a transcript's own words."""
    frames = []
    for rows in (_rows(each, n, quote) for each in outcomes for n in numbers):
        while some := list(islice(rows, ROWS_AT_ONCE)):
            frames.append(pd.DataFrame(some))
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def _rows(outcome: Outcome, number: int, quote: bool) -> Iterator[dict[str, Any]]:
    from childsim.model.model import Model  # Mesa is slow to import

    plan, grammars = outcome.plan, None if outcome.grammars is None else [outcome.grammars]
    model = Model(
        plans=[plan], numbers=np.array([number]), generation=plan.lineage.count, grammars=grammars
    )
    infant, count = model.infant(plan.learner, number), 0
    after = infant.beliefs
    while (age := model.age_of_next(infant)) is not None:
        model.step_until(age)
        before, count = after, count + 1
        after = infant.beliefs if infant.passed else before
        assert infant.speaker
        row = {"infant": number, "event": count, "age": age, "speaker": infant.speaker.name}
        if real := infant.recorded:
            row |= {"file": real.file, "line": real.line}
            if quote:
                row["utterance"] = real.text
        else:
            row["utterance"] = getattr(infant.said, "utterance", None)
        row |= {"type": model.phenomenon.classify(infant.said), "taken_for": infant.kind}
        row["let_in"] = bool(infant.passed)
        for name in after:
            row[f"{name}_before"], row[f"{name}_after"] = before[name], after[name]
        yield plan.columns | row
