"""What a model needs under `mesa.batch_run`: a collector and a seed of its own."""

from copy import deepcopy
from functools import partial
from inspect import currentframe
from traceback import walk_stack
from typing import Any

import mesa

from childsim.results.manifest import labels_of
from childsim.scenario.scenario import Scenario

BATCH_RUNNER = "mesa.batchrunner"


def _batch_run() -> dict[str, Any] | None:
    """The variables of the run that is making a model. Mesa tells the model nothing of it."""
    frames = (frame for frame, _ in walk_stack(currentframe()))
    return next((f.f_locals for f in frames if f.f_globals.get("__name__") == BATCH_RUNNER), None)


def with_own_seed(scenario: Scenario) -> Scenario:
    """Runs with no seed would all be the same. So each takes the next, which its rows then show.

    From Mesa 3.4, a `seed` among the parameters is overwritten with None, and never gets here.
    """
    if "seed" in scenario.model_fields_set or (run := _batch_run()) is None:
        return scenario
    run["kwargs"]["seed"] = seed = scenario.seed + run["run_id"]
    return scenario.model_copy(update={"seed": seed})


def collector_for(model: Any, given: mesa.DataCollector | None) -> Any:
    """`batch_run` fails without a collector. Elsewhere an unasked one would only slow each step."""
    if given:
        return _unused(given)
    return None if _batch_run() is None else MeansCollector(model)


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
