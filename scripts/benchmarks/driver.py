"""The two drivers against three baselines. Every figure is the best of several tries."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from baselines import plain

import childsim
from childsim.experiments.populations.simulation import simulate
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import make_scenario

INFANTS, AGENTS, TRIES = 100_000, 300, 3
TWO_HYPOTHESES = {
    "phenomenon": {"likelihoods": {"A": {"a": 0.8, "b": 0.2}, "B": {"a": 0.1, "b": 0.9}}},
    "corpus": {"a": 1800, "b": 4200},
}
REAL_POPULATION = {
    "families": [
        {"talk": 0.8, "caregivers": [{"share": 0.7}, {"share": 0.3, "corpus": "pearl-lidz-2009"}]},
        {"talk": 1.2},
    ],
    "settings": {"s": "uniform(2, 20)", "miss_rate": 0.1, "mistake_rate": 0.05, "slip_rate": 0.02},
}


def own_rule(kind, nbar=1, seen=2, incl=1, excl=1, *, w=1 / 3.9, chance=0.1):  # type: ignore
    """Pearl & Mis's rule, as a user might write it."""
    if kind == "dir_ref_syn_amb":
        rep1, rep2 = nbar * w * incl, nbar * (1 - w) * excl * chance
        z = rep1 + rep2 + (seen - nbar) * excl * chance
        return nbar + (rep1 + rep2) / z, seen + 1, incl + rep1 / z, excl + 1 - rep1 / z
    if kind == "dir_syn_amb":
        return nbar + nbar * (1 - w) / (seen - nbar * w), seen + 1, incl, excl
    if kind == "indir_unamb":
        return nbar, seen, incl + 1, excl
    return nbar, seen, incl, excl


def best_seconds(work: Callable[[], Any], tries: int = TRIES) -> float:
    times = []
    for _ in range(tries):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def compiled_rate(workers: int = 1, **options: Any) -> float:
    """Events spoken per second, with the set-up and the summaries included."""
    plans = Planner(make_scenario({"learner": "indir-pro", "infants": INFANTS}, **options)).plans()
    (outcome,) = simulate(plans, workers=workers)
    spoken = outcome.heard.total() / (1 - plans[0].environment.settings["miss_rate"])  # type: ignore
    return spoken * plans[0].lineage.count / best_seconds(lambda: simulate(plans, workers=workers))


def c_rate() -> float:
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(__file__).parent / "baselines/scalar.c", Path(folder) / "scalar"
        subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
        runs = [subprocess.check_output([program, "20000"]) for _ in range(TRIES)]
    return max(float(printed.split()[1]) for printed in runs) * 1e6


def report(what: str, rate: float, against: dict[str, float]) -> None:
    ratios = ", ".join(f"{rate / base:,.2f} x {name}" for name, base in against.items())
    print(f"{what:42} {rate / 1e6:8.2f} M events/s  {ratios}", flush=True)


def main() -> None:
    baselines = {
        "scalar.c": c_rate(),
        "plain NumPy": 4000 * plain.EVENTS / best_seconds(lambda: plain.plain_numpy(4000), 3),
        "plain Mesa": AGENTS * plain.EVENTS / best_seconds(lambda: plain.plain_mesa(AGENTS), 3),
    }
    for name, rate in baselines.items():
        report(name, rate, {})
    one_core = compiled_rate()
    report("indir-pro, one core", one_core, baselines)
    events = INFANTS * plain.EVENTS
    whole = best_seconds(lambda: childsim.run(learner="indir-pro", infants=INFANTS, workers=1))
    report("indir-pro, through childsim.run", events / whole, baselines)
    childsim.rule(own_rule, measures=lambda nbar, seen, *_: {"p_nbar": nbar / seen})
    cases: dict[str, dict[str, Any]] = {
        "two cores": {"workers": 2, "infants": 4 * INFANTS},
        "draw": {"sampling": "draw"},
        "a user's rule of the same size": {"learner": "own-rule"},
        "households, differences and noise": REAL_POPULATION,
        "ten times the infants": {"infants": 10 * INFANTS},
        "3 generations": {"generations": 3, "infants": INFANTS // 4},
        "12 generations": {"generations": 12, "infants": INFANTS // 4},
    }
    for name in "equal-opportunity", "no-type-2", "syntactocentric", "regier-gahl", "indir-pro-dp":
        cases[name] = {"learner": name}
    for name in "conservative", "counting", "bayes", "variational":
        cases[name] = TWO_HYPOTHESES | {"learner": name}
    for name, options in cases.items():  # indir-pro again each time, since machines' speeds drift
        report(name, compiled_rate(**options), {"indir-pro": compiled_rate()})
    stepping = best_seconds(
        lambda: childsim.Model(learner="indir-pro", infants=AGENTS).run_model(), 3
    )
    report(
        "stepping the agents",
        AGENTS * plain.EVENTS / stepping,
        {"plain Mesa": baselines["plain Mesa"]},
    )


if __name__ == "__main__":
    main()
