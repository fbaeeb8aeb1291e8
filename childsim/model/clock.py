"""Between steps and ages. A step lasts one event of the infant who hears most."""

import math
from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from childsim.engine.input import SLACK, Input


class Clock:
    def __init__(self, inputs: Sequence[Input]) -> None:
        ages = sorted({age for each in inputs for age in each.environment.ages})
        busiest = np.zeros(len(ages) - 1)  # events in each month
        for each in inputs:
            rates = each.events.max(axis=1) / np.diff(each.environment.ages)
            periods = np.searchsorted(each.environment.ages, ages[:-1], side="right") - 1
            busiest = np.maximum(busiest, rates[periods])
        # Steps are all alike, except that the silence between real recordings takes only one.
        if inputs[0].environment.sampling != "as-heard":
            ages, busiest = [ages[0], ages[-1]], busiest.max(keepdims=True)
        self.ages = ages
        lengths = np.maximum(np.ceil(busiest * np.diff(ages) - SLACK), 1).astype(int)
        self.steps: list[int] = [0, *np.cumsum(lengths).tolist()]  # taken by each of the ages

    def age_at(self, step: int) -> float:
        ages, steps = self.ages, self.steps
        if step >= steps[-1]:
            return ages[-1]
        n = bisect_right(steps, step) - 1
        return ages[n] + (ages[n + 1] - ages[n]) * (step - steps[n]) / (steps[n + 1] - steps[n])

    def steps_to(self, age: float) -> int:
        ages, steps = self.ages, self.steps
        n = min(bisect_right(ages, age), len(ages) - 1) - 1
        elapsed = (age - ages[n]) / (ages[n + 1] - ages[n])
        return steps[n] + math.floor(elapsed * (steps[n + 1] - steps[n]) + SLACK)
