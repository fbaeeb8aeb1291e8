"""childsim fit against `import mesa`, and against pyABC driving childsim.run. All is CPU time.

python scripts/benchmarks/fit.py [command] [pyabc]
"""

import json
import logging
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import childsim

LEARNERS = ("dir-unamb", "dir-unamb-nbar", "dir-filtered", "dir-eo", "indir-pro")
RANGES = {"s": (2, 20), "n": (1, 6), "talk": (0.1, 2)}
MEAN, ERROR, PRECISION = 0.52, 0.01, 0.1  # invented
ABC_LEARNER, ABC_INFANTS, ABC_PARTICLES = "dir-eo", 32, 100


def cpu_seconds(*words: str) -> tuple[float, str]:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    done = subprocess.run([sys.executable, *words], capture_output=True, text=True, check=True)
    return used() - before, done.stdout


def command() -> None:
    with tempfile.TemporaryDirectory() as folder:
        (data := Path(folder) / "data.csv").write_text(
            f"measure,mean,standard_error\np_beh,{MEAN},{ERROR}\n"
        )
        words = ["-m", "childsim", "fit", f"--data={data}", f"--precision={PRECISION}", "--json"]
        words += [f"--learner={name}" for name in LEARNERS]
        words += [f"--prior={name}=uniform{ends}" for name, ends in RANGES.items()]
        seconds, text = min(cpu_seconds(*words) for _ in range(2))  # the first may compile
    mesa = min(cpu_seconds("-c", "import mesa")[0] for _ in range(3))
    error = max(each["log_evidence_error"] for each in json.loads(text)["learners"].values())
    print(
        f"Five learners with three free settings, to an error of {error:.3f} in log evidence: "
        f"{seconds:.1f} s, {seconds / mesa:.1f} times import mesa"
    )


def pyabc() -> None:
    """pyABC's exact sampler for measurement noise, so that both aim at one posterior."""
    import pyabc

    logging.getLogger("ABC").setLevel(logging.ERROR)
    options = {"learner": ABC_LEARNER, "workers": 1}
    data = [{"measure": "p_beh", "mean": MEAN, "standard_error": ERROR}]
    chance = np.random.default_rng(1)

    def model(settings: dict[str, float]) -> dict[str, float]:
        seed = int(chance.integers(2**31))
        run = childsim.run(settings=dict(settings), infants=ABC_INFANTS, seed=seed, **options)
        return {"p_beh": run.summary.set_index("measure")["mean"]["p_beh"]}

    model({})
    childsim.fit(data=data, **options)  # both have now loaded what they need
    start = time.process_time()
    fit = childsim.fit(data=data, priors=RANGES, precision=PRECISION, **options)
    ours, our_draws = time.process_time() - start, fit.learners.effective_draws[0]

    np.random.seed(1)
    priors = {name: pyabc.RV("uniform", low, high - low) for name, (low, high) in RANGES.items()}
    abc = pyabc.ABCSMC(
        model,
        pyabc.Distribution(**priors),
        pyabc.IndependentNormalKernel(var=[ERROR**2]),
        population_size=ABC_PARTICLES,
        acceptor=pyabc.StochasticAcceptor(),
        eps=pyabc.Temperature(),
        sampler=pyabc.SingleCoreSampler(),
    )
    start = time.process_time()
    abc.new("sqlite://", {"p_beh": MEAN})
    draws, weights = abc.run().get_distribution()
    theirs, their_draws = time.process_time() - start, 1 / (weights**2).sum()
    print(
        f"One learner: {ours:.2f} s for {our_draws:,.0f} effective draws. pyABC takes "
        f"{theirs:.1f} s for {their_draws:,.0f}: {theirs / ours:,.0f} times as long, and "
        f"{theirs / their_draws / (ours / our_draws):,.0f} times as long for each"
    )
    for row in fit.settings.itertuples():
        mean = draws[row.setting] @ weights
        print(f"  Posterior mean of {row.setting}: {row.mean:.2f}; pyABC's {mean:.2f}")


if __name__ == "__main__":
    for name in sys.argv[1:] or ("command", "pyabc"):
        {"command": command, "pyabc": pyabc}[name]()
