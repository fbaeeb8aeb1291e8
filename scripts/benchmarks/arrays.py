"""A learner that keeps an array, against scalar C. Every figure is the best of several tries."""

import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from childsim.experiments.populations.simulation import simulate
from childsim.phenomena.wh_dependencies import PHENOMENON, authors
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import make_scenario

INFANTS, TRIES = 1024, 3


def c_rate() -> float:
    assert PHENOMENON.event_named
    numbers: dict[str, int] = {}
    lines = []
    for path, count in sorted(authors.COUNTS.items(), key=lambda row: -row[1]):
        trigrams = [
            numbers.setdefault(t, len(numbers)) for t in PHENOMENON.event_named(path).trigrams
        ]
        lines.append(" ".join(map(str, [int(count), len(trigrams), *trigrams])))
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(__file__).parent / "baselines/trigrams.c", Path(folder) / "trigrams"
        subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
        command, table = [str(program), "500", str(authors.EVENTS)], "\n".join(lines)
        runs = [subprocess.check_output(command, input=table, text=True) for _ in range(TRIES)]
    return max(float(printed.split()[1]) for printed in runs) * 1e6


def compiled_rate(workers: int = 1, **options: Any) -> float:
    """Events per second, with the set-up and the scoring of the test items included."""
    scenario = {"phenomenon": PHENOMENON, "learner": "trigrams", "infants": INFANTS * workers}
    plans = Planner(make_scenario(scenario, **options)).plans()
    clock = time.process_time if workers == 1 else time.perf_counter  # C's is the processor's too
    rates = []
    for _ in range(TRIES + 1):
        start = clock()
        (outcome,) = simulate(plans, workers=workers)
        rates.append(outcome.heard.total() / (clock() - start))
    return max(rates)


def main() -> None:
    c = c_rate()
    rates = {
        "trigrams.c": c,
        "trigrams, draw": compiled_rate(sampling="draw"),
        "trigrams, shuffle": compiled_rate(sampling="shuffle"),
        "trigrams, draw, two cores": compiled_rate(2, sampling="draw"),
    }
    for name, rate in rates.items():
        print(f"{name:30} {rate / 1e6:8.1f} M events/s  {rate / c:.2f} x C")


if __name__ == "__main__":
    main()
