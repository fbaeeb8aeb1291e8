"""Runs the simulations that several samplers ask for, a round at a time, as cells."""

from collections.abc import Generator, Mapping, Sequence
from functools import partial
from typing import TypeVar

import numpy as np
import pyarrow as pa

from childsim.experiments.cells.pieces import joined
from childsim.experiments.cells.runner import Runner
from childsim.experiments.cells.work import Simulate
from childsim.experiments.fitting.predictor import Draws, Predictor, Simulated
from childsim.experiments.side_by_side import as_table, infants_in_a_cell, seed_for

Answer = TypeVar("Answer")
Rounds = Generator[Draws, Simulated, Answer]  # each asks for draws; the last gives the answer


def in_rounds(
    runner: Runner, predictors: Mapping[str, Predictor], samplers: Mapping[str, Rounds[Answer]]
) -> dict[str, Answer]:
    """Each learner's sampler goes at its own pace, and none depends on another."""
    asked = {name: next(each) for name, each in samplers.items()}
    answers: dict[str, Answer] = {}
    at_once = {name: infants_in_a_cell(each.plans[0]) for name, each in predictors.items()}
    while asked:
        cells = [cell for name, draws in asked.items() for cell in _cells(draws, at_once[name])]
        runner.expect_more(len(cells))
        table = joined(runner.rows(partial(_compute, predictors), cells))
        rows = np.column_stack([each.to_numpy() for each in table.columns])
        for name, draws in list(asked.items()):
            own, rows = np.vsplit(rows, [len(draws.scores)])
            single = len(Simulated._fields) - 1
            found = Simulated._make([*own.T[:single], own[:, single:]])
            try:
                asked[name] = samplers[name].send(found)
            except StopIteration as end:
                answers[name] = end.value
                del asked[name]
    return {name: answers[name] for name in samplers}


def _cells(draws: Draws, infants: int) -> list[Draws]:
    size = max(infants // (draws.infants * draws.count_draws), 1)
    return [
        draws._replace(scores=draws.scores[at : at + size], seed=seed_for(draws.seed, at))
        for at in range(0, len(draws.scores), size)
    ]


def _compute(
    predictors: Mapping[str, Predictor], cells: Sequence[Draws], simulate: Simulate
) -> pa.Table:
    found = (predictors[each.learner].simulate(each, simulate) for each in cells)
    return as_table([np.column_stack(each) for each in found])
