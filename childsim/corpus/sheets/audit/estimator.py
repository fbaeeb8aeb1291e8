"""Corrects counts for the coder's errors, from the rows that a person has checked.

The audit is a stratified random sample, drawn from the pools of plan.py. The
unchecked rows of a pool get the types that its audited rows got, in the same shares. That is
unbiased for any number of rows, once each pool has one.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

from childsim.corpus.coder import UNINFORMATIVE
from childsim.corpus.tally import Coded

# For the variance alone, the coder's doubt counts as this many audited rows, and is never taken to
# be below the floor: a few rows without an error prove little.
_PRIOR_ROWS = 2
_LEAST_DOUBT = 0.02
_Z = 1.96

PoolKey = tuple[int, str, str]  # the number of the pool, its stratum and the coder's type


class Uncertainty(NamedTuple):
    """What one pool adds to the uncertainty of a count."""

    variance: float
    below: float  # how far the pool's own 95% interval reaches
    above: float


@dataclass
class Pool:
    """Rows that were drawn from at one rate, and that the coder gives one type."""

    type: str
    doubt: float
    audited: Counter[str] = field(default_factory=Counter)  # by the person's type
    chosen: Counter[str] = field(default_factory=Counter)  # the same, for rows outside the audit
    unchecked: int = 0

    @property
    def checked(self) -> Counter[str]:
        return self.audited + self.chosen

    def shares(self) -> dict[str, float]:
        """The types of its unchecked rows."""
        drawn, others = self.audited.total(), self.unchecked + self.chosen.total()
        if not drawn or not self.unchecked:
            return {self.type: 1.0}
        # Errors that a person has already found by choosing rows are not to be counted again.
        left = {
            name: max(0.0, others * count / drawn - self.chosen[name])
            for name, count in sorted(self.audited.items())
        }
        return {name: count / sum(left.values()) for name, count in left.items()}

    def uncertainty(self, name: str, prior: float, unchecked: int, drawn: int) -> Uncertainty:
        """About how many `unchecked` rows are of this type, after an audit of `drawn` rows."""
        from scipy.special import betaincinv

        audited = self.audited.total()
        rate = (self.audited[name] + _PRIOR_ROWS * prior) / (audited + _PRIOR_ROWS)
        variance = rate * (1 - rate) * unchecked * (1 + unchecked / max(drawn, 1))
        share = self.audited[name] / audited if audited else float(name == self.type)
        low, high = betaincinv(share * drawn + 0.5, (1 - share) * drawn + 0.5, [0.025, 0.975])
        rows = sqrt(unchecked * (unchecked + drawn))
        return Uncertainty(variance, rows * max(share - low, 0), rows * max(high - share, 0))

    def priors(self, possible: Collection[str]) -> dict[str, float]:
        """For each type that its rows may have, the share that the coder's doubt suggests."""
        return dict.fromkeys(self.audited, 0.0) | expected_shares(self.type, self.doubt, possible)


def margins(pools: Collection[Uncertainty]) -> tuple[float, float]:
    """How far a count's 95% interval reaches below it and above it.

    The usual interval is too narrow where a large pool has shown few errors, so it is never taken
    to be narrower than that of any one pool, by Jeffreys's method.
    """
    usual = _Z * sqrt(sum(each.variance for each in pools))
    below = max([usual, *(each.below for each in pools)])
    above = max([usual, *(each.above for each in pools)])
    return below, above


def expected_shares(coded: str, doubt: float, possible: Collection[str]) -> dict[str, float]:
    """The types that a person would give, if the coder's doubt is right."""
    others = sorted({*possible, UNINFORMATIVE} - {coded})
    doubt = min(max(doubt, _LEAST_DOUBT), 1 - 1 / (len(others) + 1))
    return {coded: 1 - doubt} | dict.fromkeys(others, doubt / max(len(others), 1))


def pools_of(rows: Mapping[Coded, int]) -> dict[PoolKey, Pool]:
    pools: dict[PoolKey, Pool] = {}
    for coded, count in sorted(rows.items()):
        pool = pools.setdefault(
            (coded.pool, coded.stratum, coded.type), Pool(coded.type, coded.doubt)
        )
        if coded.corrected:
            (pool.audited if coded.audited else pool.chosen)[coded.corrected] += count
        else:
            pool.unchecked += count
    return pools


def unreached(rows: Mapping[Coded, int]) -> int:
    """The unchecked rows of pools that the audit has not drawn from."""
    return sum(pool.unchecked for pool in pools_of(rows).values() if not pool.audited)


def adjusted(
    rows: Mapping[Coded, int], possible: Collection[str], everything: Mapping[Coded, int]
) -> tuple[dict[str, float], dict[str, float]]:
    """The counts of `rows` by type, and the variance that the coder's errors leave in them.

    `rows` are some of `everything`, and may have the `possible` types. Without an audit, the
    coder's errors are unknown and add nothing. The counts take the coder to err alike everywhere,
    so the variance grows by how far the audited among `rows` say otherwise.
    """
    counts: dict[str, float] = defaultdict(float)
    uncertain, unlike = defaultdict(list), defaultdict[str, float](float)
    whole = pools_of(everything) if any(coded.audited for coded in everything) else {}
    for key, part in pools_of(rows).items():
        for name, count in part.checked.items():
            counts[name] += count
        if not part.unchecked:
            continue
        pool = whole.get(key, part)
        for name, share in pool.shares().items():
            counts[name] += share * part.unchecked
            if part.audited and part != pool:
                unlike[name] += (part.shares().get(name, 0) - share) * part.unchecked
        if whole:
            drawn = pool.audited.total()
            for name, prior in pool.priors(possible).items():
                uncertain[name].append(pool.uncertainty(name, prior, part.unchecked, drawn))
    variance = {
        name: (max(margins(each)) / _Z) ** 2 + unlike[name] ** 2 for name, each in uncertain.items()
    }
    return counts, defaultdict(float, variance)
