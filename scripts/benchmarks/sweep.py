"""A sweep's rate against the compiled driver's, on threads and on Dask, and its memory.

python scripts/benchmarks/sweep.py [CELLS ALONG EACH SIDE, 50 by default]
"""

import logging
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from joblib import cpu_count

import childsim
from childsim.experiments.populations.simulation import simulate, total_events
from childsim.experiments.sweeps.grid import Grid
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import make_scenario

LEARNER = "indir-pro"
DRIVER_INFANTS = 500_000
PEAK = """
import resource, sys, childsim
vary = {"s": range(1, 101), "n": range(1, int(sys.argv[1]) // 100 + 1)}
childsim.sweep(vary=vary, learners="dir-eo", infants=10, settings={"events": 10}, out=sys.argv[2])
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def driver_rate() -> float:
    """Events a second for one large population, on all cores."""
    plans = Planner(make_scenario(learners=LEARNER, infants=DRIVER_INFANTS)).plans()
    start = time.perf_counter()
    simulate(plans)
    return total_events(plans) / (time.perf_counter() - start)


def sweep_rate(vary: dict[str, range], cluster: object) -> float:
    """From the call to the finished folder."""
    grid = Grid(make_scenario(learners=LEARNER), vary)
    events = sum(total_events([plan]) for _, plan in grid.planned(range(grid.cells)))
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        childsim.sweep(vary=vary, learners=LEARNER, out=folder, cluster=cluster)
        return events / (time.perf_counter() - start)


def compare(side: int, place: str, cluster: object = None) -> None:
    childsim.sweep(vary={"s": range(1, 41)}, learners=LEARNER, cluster=cluster)  # loads the kernels
    grids = {
        "two settings": {"s": range(1, side + 1), "n": range(1, side + 1)},
        # No two of these cells hear the same events, so each is dealt its own.
        "two counts": {"dir_ref_syn_amb": range(220, 220 + side)}
        | {"dir_syn_amb": range(2720, 2720 + side)},
    }
    for name, vary in grids.items():
        # The driver is timed on both sides of the sweep, in case the machine's load changes.
        before, rate, after = driver_rate(), sweep_rate(vary, cluster), driver_rate()
        print(
            f"{side * side:,} cells of {name}, {place}: {rate / 1e6:,.0f} million events a second, "
            f"{2 * rate / (before + after):.0%} of the driver's rate"
        )


def peak_memory(cells: int) -> int:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", PEAK, str(cells), str(Path(folder) / "sweep")]
        return int(subprocess.run(command, capture_output=True, check=True).stdout)


def main(side: int = 50) -> None:
    from distributed import Client, LocalCluster

    cores = cpu_count()
    compare(side, f"{cores} threads")
    with (
        LocalCluster(
            n_workers=cores,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.ERROR,
        ) as cluster,
        Client(cluster) as client,
    ):
        compare(side, f"{cores} Dask workers", client)
    few, many = side * side, 10 * side * side
    ratio = peak_memory(many) / peak_memory(few)
    print(f"Peak memory for {many:,} cells: {ratio:.2f} times that for {few:,}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
