"""Simulation-based calibration of childsim fit (Talts et al. 2018), with a control that must fail.

python scripts/calibration.py [STUDIES, 300 by default]

Settings are drawn from the priors, childsim.run makes a study from them, and the study is fitted.
If the fit is right, the truth's rank among the posterior's draws is uniform.
"""

import sys

import numpy as np
import pandas as pd
from scipy import stats

import childsim

RANGES = {"s": (2, 20), "n": (1, 6), "a": (0.5, 0.7)}
ERRORS = {"p_nbar": 0.02, "p_incl": 0.03, "p_beh": 0.01}
SCENARIO = {"learner": "dir-eo", "settings": {"talk": 0.03}}
LEVEL = 0.01  # shared among the settings


def ranks(studies: int, claimed: float = 1) -> pd.DataFrame:
    """The fit is told that the standard errors are `claimed` times what they are."""
    chance, found = np.random.default_rng(1), []
    for study in range(studies):
        truth = {name: chance.uniform(*ends) for name, ends in RANGES.items()}
        run = childsim.run(SCENARIO, settings=truth, infants=4000, tracked=1, seed=study)
        means = run.summary.set_index("measure")["mean"]
        data = [
            {"measure": name, "mean": chance.normal(means[name], error)}
            | {"standard_error": error * claimed}
            for name, error in ERRORS.items()
        ]
        fit = childsim.fit(SCENARIO, data=data, priors=RANGES, precision=0.1, seed=study, workers=1)
        draws = fit.posterior()
        found.append(
            {k: ((draws[k] < x).sum() + 0.5) / (draws[k].size + 1) for k, x in truth.items()}
        )
    return pd.DataFrame(found)


def p_values(found: pd.DataFrame) -> pd.Series:
    """Kolmogorov-Smirnov tests of where the ranks lie, and of how far from the middle."""
    tests = (lambda x: x, lambda x: np.abs(2 * x - 1))
    return found.apply(
        lambda x: min(1, 2 * min(stats.kstest(f(x), "uniform").pvalue for f in tests))
    )


def passes(found: pd.DataFrame) -> bool:
    return bool(p_values(found).min() > LEVEL / len(RANGES))


def sobol_coverage(seeds: int) -> float:
    """For x y, with both uniform from 0 to 1, each has 3/7 of the variance alone and 4/7 in all."""

    @childsim.rule(measures=lambda score: {"score": score})
    def product(kind, score=0.0, *, x=0.5, y=0.5):  # type: ignore
        return x * y + (0.1 if kind == "a" else -0.1)

    coin = {
        "phenomenon": {"likelihoods": {"A": {"a": 1}, "B": {"b": 1}}},
        "corpus": {"a": 5, "b": 5},
    }
    options = {"learner": product, "ranges": {"x": (0, 1), "y": (0, 1)}, "samples": 128}
    rows = pd.concat(childsim.sensitivity(coin, seed=n, **options).indices for n in range(seeds))
    exact = {"first_order": 3 / 7, "total": 4 / 7}
    return float(
        np.mean([(rows[f"{k}_low"] < x) & (x < rows[f"{k}_high"]) for k, x in exact.items()])
    )


def main(studies: int = 300) -> None:
    outcomes = []
    for name, claimed in (("The true likelihood", 1), ("Standard errors halved", 0.5)):
        found = ranks(studies, claimed)
        outcomes.append(passes(found))
        covered = ((found > 0.025) & (found < 0.975)).mean()
        print(f"{name}, {studies} studies: {'passes' if outcomes[-1] else 'fails'}")
        print(pd.DataFrame({"p": p_values(found), "95% intervals cover": covered}).to_string())
    print(f"Sobol indices: 95% intervals cover {sobol_coverage(100):.3f}, over 100 seeds")
    sys.exit(outcomes != [True, False])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
