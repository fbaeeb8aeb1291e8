"""How often a run's 95% intervals hold the truth. Its argument is the number of trials."""

import sys
from typing import Any

import numpy as np

import childsim

RATES = {"dir_ref_syn_amb": 242, "dir_syn_amb": 2743, "indir_unamb": 3073}  # in EXPOSURE
EXPOSURE = 278_000
LEARNERS = ["dir-filtered", "dir-eo", "indir-pro", "no-type-2"]
SYMMETRIC = {"likelihoods": {"A": {"a": 0.8, "b": 0.2}, "B": {"a": 0.2, "b": 0.8}}}


def of_samples(
    utterances: int, trials: int, table: str = "summary", rates: Any = RATES, **options: Any
) -> Any:
    """By learner and measure. The truth is the mean of many infants at the true rates."""
    options = {"learners": LEARNERS, "tracked": 1} | options
    truth = getattr(childsim.run(corpus=rates, infants=20_000, seed=0, **options), table)["mean"]
    chance, held = np.random.default_rng(utterances), 0
    for seed in range(1, trials + 1):
        counts = {"dir_syn_amb": 0}
        while not any(counts.values()):
            counts = {k: chance.poisson(n * utterances / EXPOSURE) for k, n in rates.items()}
        sample = {"counts": counts, "utterances": utterances}
        found = getattr(childsim.run(corpus=sample, infants=100, seed=seed, **options), table)
        held += (found.ci_low <= truth) & (truth <= found.ci_high)
    return (held / trials).set_axis(found.learner + " " + found.measure)


def of_communities(infants: int, generations: int, trials: int) -> tuple[float, float]:
    """How often the interval holds the next seed's mean, and the mean of all communities."""
    scenario = {"phenomenon": SYMMETRIC, "corpus": {"a": 10, "b": 10}, "learner": "counting"}
    scenario |= {"infants": infants, "generations": {"count": generations, "network": "community"}}
    rows = [childsim.run(scenario, seed=seed).summary.iloc[0] for seed in range(trials)]
    means, low, high = (np.array([row[k] for row in rows]) for k in ("mean", "ci_low", "ci_high"))
    other = np.roll(means, 1)
    return np.mean((low <= other) & (other <= high)), np.mean((low <= 0.5) & (high >= 0.5))


if __name__ == "__main__":
    trials = int(sys.argv[1]) if sys.argv[1:] else 200
    cases = [(size, {}) for size in (300, 2400, 50_000, 1_000_000)]
    for size, options in [
        *cases,
        (50_000, {"settings": {"s": "uniform(2, 20)", "miss_rate": 0.2}}),
        (2400, {"table": "acquired", "rates": RATES | {"dir_ref_syn_amb": 1100}}),
    ]:
        shares = of_samples(size, trials, **options)
        print(f"{size:,} utterances {options}: mean {shares.mean():.1%}, least {shares.min():.1%}")
    for size, generations in (30, 100), (30, 5), (500, 10):
        other, centre = of_communities(size, generations, trials)
        print(f"{size} infants, {generations} generations: another {other:.1%}, 0.5 {centre:.1%}")
