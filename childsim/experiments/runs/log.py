"""Every event of a few infants, with their beliefs before and after it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from childsim.engine.input import Input
from childsim.engine.plan import Plan
from childsim.errors import InputError
from childsim.experiments.populations.simulation import Outcome

MAX_ROWS = 5_000_000


def check_log(plans: Sequence[Plan], numbers: Sequence[int]) -> None:
    if max(numbers) >= plans[0].infants:
        raise InputError(f"log: there is no infant {max(numbers)}; they are numbered from 0")
    rows = sum(Input(p.environment, np.array(numbers)).events.mean(axis=1).sum() for p in plans)
    if rows * len(numbers) > MAX_ROWS:
        raise InputError(
            f"the log would have {rows * len(numbers):,.0f} rows, and the limit is {MAX_ROWS:,}; "
            "log fewer infants or learners"
        )


def log(outcomes: Sequence[Outcome], numbers: Sequence[int], *, quote: bool) -> pd.DataFrame:
    """Of the last generation. Only with `quote` does it hold a transcript's own words."""
    frames = [pd.DataFrame(_rows(each, n, quote)) for each in outcomes for n in numbers]
    return pd.concat(frames, ignore_index=True)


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
