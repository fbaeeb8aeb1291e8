"""One statistical harness for the sampler, with biased samplers that must fail it."""

from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from childsim.engine import streams
from childsim.engine.compiled.lanes import LANES
from childsim.engine.compiled.urn import Urn

INFANTS, COUNTS = 40 * LANES, np.array([3, 20, 37])
EVENTS, SHARES = COUNTS.sum(), COUNTS / COUNTS.sum()


def deal(counts, *, replace, seed=1, purpose="events", infants=INFANTS):
    """A row of outcomes for each infant."""
    urn = Urn(streams.stream(seed, purpose, np.arange(infants)), replace=replace)
    urn.fill(np.array(counts)[:, None])
    return np.hstack(list(urn.deal(np.array([sum(counts)])).labels)).T.astype(int)


def fit(observed, chances):
    observed = np.bincount(np.ravel(observed), minlength=np.size(chances))
    return stats.chisquare(observed, np.ravel(chances) * observed.sum()).pvalue


def passes(dealt, *, replace):
    """The right shares at each position, in pairs at several lags, and between infants."""
    pairs = np.outer(SHARES, SHARES)
    within = (
        pairs if replace else (np.outer(COUNTS, COUNTS) - np.diag(COUNTS)) / (EVENTS * (EVENTS - 1))
    )
    found = [fit(column, SHARES) for column in dealt.T]
    found += [fit(3 * dealt[:, 10] + dealt[:, 10 + lag], within) for lag in (1, 2, 3, 8, 16, 32)]
    found += [
        fit(3 * dealt[: -lag : 2 * lag] + dealt[lag :: 2 * lag], pairs) for lag in (1, 8, LANES)
    ]
    if replace:
        totals = np.minimum((dealt == 0).sum(axis=1), 8)
        binomial = stats.binom(EVENTS, SHARES[0])
        found.append(fit(totals, [*binomial.pmf(range(8)), binomial.sf(7)]))
    else:
        found.append(all(((dealt == kind).sum(axis=1) == n).all() for kind, n in enumerate(COUNTS)))
    return min(found) > 0.001 / len(found)


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_the_sampler_passes(replace, seed):
    assert passes(deal(COUNTS, replace=replace, seed=seed), replace=replace)


def naive_shuffle(random):
    """The classic slip: each place swaps with any place, not only a later one."""
    dealt, rows = np.tile(np.repeat(range(3), COUNTS), (INFANTS, 1)), np.arange(INFANTS)
    for place in range(EVENTS):
        other = random.integers(EVENTS, size=INFANTS)
        dealt[rows, place], dealt[rows, other] = dealt[rows, other], dealt[rows, place]
    return dealt


def tilted(random):
    return random.choice(3, (INFANTS, EVENTS), p=SHARES + [0.002, 0, -0.002])


def sticky(random):
    dealt = random.choice(3, (INFANTS, EVENTS), p=SHARES)
    return np.where(random.random(dealt.shape) < 0.05, np.roll(dealt, 1, axis=1), dealt)


def copying_neighbours(random):
    dealt = random.choice(3, (INFANTS, EVENTS), p=SHARES)
    return np.where(random.random(dealt.shape) < 0.02, np.roll(dealt, 1, axis=0), dealt)


@pytest.mark.parametrize("sampler", [naive_shuffle, tilted, sticky, copying_neighbours])
def test_a_biased_sampler_fails(sampler):
    assert not passes(sampler(np.random.default_rng(1)), replace=sampler is not naive_shuffle)


def test_dealt_outcomes_outlive_their_urn():
    def block(seed):
        urn = Urn(streams.stream(seed, "events", np.arange(LANES)), replace=True)
        urn.fill(np.ones((3, 1)))
        return urn.deal(np.array([4000])).labels[0]

    first = block(1)
    kept = first.copy()
    assert (block(2) != kept).any()
    assert (first == kept).all()


def test_every_order_is_equally_likely():
    orders = {order: number for number, order in enumerate(permutations(range(5)))}
    dealt = deal([1] * 5, replace=False)
    assert fit([orders[tuple(row)] for row in dealt.tolist()], [1 / 120] * 120) > 0.001


@pytest.mark.parametrize("other", [{"seed": 2}, {"purpose": "listening"}])
def test_seeds_and_purposes_are_independent(other):
    first, second = deal(COUNTS, replace=True), deal(COUNTS, replace=True, **other)
    assert fit(3 * first + second, np.outer(SHARES, SHARES)) > 0.001


@pytest.mark.parametrize("size", [2**15 - 1, 2**15, 40_000])
def test_large_urns_deal_exactly_their_counts_and_evenly(size):
    dealt = deal([1, size - 101, 100], replace=False, infants=LANES)
    assert ((dealt == 0).sum(axis=1) == 1).all()
    assert ((dealt == 2).sum(axis=1) == 100).all()
    assert stats.kstest(np.nonzero(dealt == 2)[1] / size, "uniform").pvalue > 0.001
