"""A model's DataCollector."""

from copy import deepcopy
from functools import partial
from inspect import currentframe
from traceback import walk_stack
from typing import Any

import mesa

from childsim.results.manifest import labels_of


def collector_for(model: Any, given: mesa.DataCollector | None) -> Any:
    """`batch_run` fails without a collector. Elsewhere an unasked one would only slow each step."""
    if given:
        return _unused(given)
    callers = (frame.f_globals.get("__name__") for frame, _ in walk_stack(currentframe()))
    return MeansCollector(model) if "mesa.batchrunner" in callers else None


def _unused(collector: mesa.DataCollector) -> mesa.DataCollector:
    """`batch_run` hands every model the same collector, so all but the first get a clean copy."""
    clean = vars(collector).pop("_clean", None)
    if clean is None:
        clean, own = deepcopy(collector), collector
    else:
        own = deepcopy(clean)
    vars(collector)["_clean"] = vars(own)["_clean"] = clean
    return own


class MeansCollector(mesa.DataCollector):
    """The age, and each measure's mean. With several learners, a column is LEARNER.MEASURE."""

    def __init__(self, model: Any) -> None:
        self.labels = labels_of([(plan.learner, plan.corpus) for plan in model.plans])
        self.means = self._means(model)
        reporters = {name: partial(self._mean, name) for name in self.means}
        super().__init__(model_reporters={"age": "age"} | reporters)

    def collect(self, model: Any) -> None:
        self.means = self._means(model)
        super().collect(model)

    def _mean(self, name: str, model: Any) -> float:
        return self.means[name]

    def _means(self, model: Any) -> dict[str, float]:
        sums: dict[str, Any] = {}
        for peers in model.peers:
            peers.gather()
            label = self.labels[peers.plan.learner, peers.plan.corpus]
            prefix = f"{label}." if len(self.labels) > 1 else ""
            size = peers.present.sum()
            for name, values in peers.beliefs.measures().items():
                total, count = sums.get(prefix + name, (0.0, 0))
                sums[prefix + name] = total + values[peers.present].sum(), count + size
        return {name: float(total / count) for name, (total, count) in sums.items()}
