"""Posteriors and evidence against answers that are known another way."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import childsim
from childsim.corpus.distribution import Distribution

DISJOINT = {"phenomenon": {"likelihoods": {"A": {"a": 1}, "B": {"b": 1}}}}
SMALL = DISJOINT | {"corpus": {"a": 6, "b": 14}}


def row(measure, mean, error, **more):
    return {"measure": measure, "mean": mean, "standard_error": error} | more


def assert_close(found, name, expected, slack=0.0):
    """Within the Monte Carlo error that the fit itself claims."""
    assert abs(found[name] - expected) <= 4 * found[f"{name}_error"] + slack, name


def assert_matches(fit, grid, density, slack=0.0):
    """`density` is the prior times the likelihood."""
    evidence = np.trapezoid(density, grid)
    below = np.r_[0, np.cumsum((density[1:] + density[:-1]) / 2 * np.diff(grid))] / evidence
    assert fit.learners.precise.all()
    assert_close(fit.learners.iloc[0], "log_evidence", np.log(evidence), slack)
    found = fit.settings.iloc[0]
    assert_close(found, "mean", np.trapezoid(grid * density, grid) / evidence, slack * found.sd)
    for name, level in (("low", 0.025), ("high", 0.975)):
        assert_close(found, name, np.interp(level, below, grid), slack * found.sd)


def test_quadrature_on_one_setting():
    options = {"learner": "dir-eo", "settings": {"talk": 0.05}}
    coarse, grid = np.linspace(2, 20, 19), np.linspace(2, 20, 1001)
    means = childsim.sweep(vary={"s": coarse}, infants=20_000, **options).means.p_incl
    predicted = np.interp(grid, coarse, means)
    fit = childsim.fit(data=[row("p_incl", 0.5, 0.03)], priors={"s": (2, 20)}, **options)
    assert_matches(fit, grid, stats.norm.pdf(0.5, predicted, 0.03) / 18, slack=0.02)


@pytest.mark.parametrize("mean, error", [(0.4, 0.02), (0.4, 0.0001), (0.7, 0.01)])
def test_a_closed_form(mean, error):
    """Counting gives p_A = (20 prior + 6) / 40, so the posterior is a truncated normal."""
    fit = childsim.fit(
        SMALL,
        learner="counting",
        settings={"prior_weight": 10},
        data=[row("p_A", mean, error)],
        priors={"prior_A": "uniform(0.1, 0.9)"},
    )
    middle, sd = 2 * mean - 0.3, 2 * error
    posterior = stats.truncnorm((0.1 - middle) / sd, (0.9 - middle) / sd, middle, sd)
    inside = np.diff(stats.norm.cdf([0.1, 0.9], middle, sd))[0]
    assert_close(fit.learners.iloc[0], "log_evidence", np.log(2 * inside / 0.8))
    exact = {"mean": posterior.mean(), "sd": posterior.std()}
    for name, value in (
        exact | dict(zip(("low", "high"), posterior.interval(0.95), strict=True))
    ).items():
        assert_close(fit.settings.iloc[0], name, value)
    assert (fit.learners.p_value[0] < 0.01) == (mean == 0.7)


@pytest.mark.parametrize("mean", [0.33, 0.58])
def test_infants_who_differ_far_more_than_the_standard_error(mean):
    """Their mean is linear in the prior. At 0.58 the learner misses by four standard errors."""
    fit = childsim.fit(
        SMALL,
        learner="variational",
        sampling="draw",
        settings={"gamma": 0.05},
        data=[row("p_A", mean, 0.015)],
        priors={"prior_A": "uniform(0.1, 0.9)"},
    )
    grid = np.linspace(0.1, 0.9, 4001)
    predicted = 0.3 + (grid - 0.3) * 0.95**20
    assert_matches(fit, grid, stats.norm.pdf(mean, predicted, 0.015) / 0.8)


def test_a_rare_outcome_is_not_lost_among_few_infants():
    @childsim.rule
    def fragile(kind, p_whole=1.0):
        return 0.0 if kind == "a" else p_whole

    fit = childsim.fit(
        DISJOINT,
        corpus={"a": 0.05, "b": 9.95},
        sampling="draw",
        learner=fragile,
        data=[row("p_whole", 1.0, 0.02)],
    )
    exact = stats.norm.logpdf(1, 0.995**10, 0.02)
    assert_close(fit.learners.iloc[0], "log_evidence", exact)
    assert fit.learners.precise[0]


def test_the_errors_shown_are_those_between_seeds():
    fits = [
        childsim.fit(
            SMALL,
            learner="variational",
            data=[row("p_A", 0.4, 0.03)],
            priors={"prior_A": (0.1, 0.9), "gamma": (0.01, 0.2)},
            precision=0.1,
            seed=seed,
        )
        for seed in range(16)
    ]
    for table, name in (("learners", "log_evidence"), ("settings", "mean"), ("settings", "high")):
        rows = [each.tables[table].iloc[0] for each in fits]
        shown = np.sqrt(np.mean([each[f"{name}_error"] ** 2 for each in rows]))
        assert 0.5 < np.std([each[name] for each in rows], ddof=1) / shown < 1.6, name


@pytest.mark.parametrize("children", [1, 7])
def test_a_samples_counts_are_unknowns_that_its_rows_share(children):
    """Seven children have too many counts to sample with the settings, so they are averaged."""
    counts = [{"a": 20 + 3 * n, "b": 60} for n in range(children)]
    chance, data, expected = np.random.default_rng(0), [], 0.0
    for n, own in enumerate(counts):
        corpus = Distribution("", own, 1000)
        a, b = (np.round(corpus.plausible(x, chance.random(200_000)) * 2) for x in "ab")
        means = [0.27 + 0.02 * n, 0.3 + 0.02 * n]
        data += [row("p_A", mean, 0.04, child=f"c{n}") for mean in means]
        densities = [stats.norm.pdf(mean, (a + 1) / (a + b + 2), 0.04) for mean in means]
        expected += np.log(np.prod(densities, axis=0).mean())
    fit = childsim.fit(
        DISJOINT,
        corpus=[{"name": f"c{n}", "counts": x, "utterances": 1000} for n, x in enumerate(counts)],
        settings={"exposure": 2000},
        learner="counting",
        data=data,
        precision=0.05,
    )
    assert_close(fit.learners.iloc[0], "log_evidence", expected, slack=0.01)
    assert fit.learners.precise[0]


def test_calibration_passes_and_a_wrong_likelihood_fails():
    """scripts/calibration.py runs many more studies, with a control that is less wrong."""
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "calibration.py"))
    assert script["passes"](script["ranks"](20))
    assert not script["passes"](script["ranks"](12, claimed=0.2))
