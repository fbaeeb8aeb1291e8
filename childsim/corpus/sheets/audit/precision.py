"""How well the checked rows pin down the counts, and how many more a given precision takes."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

from childsim.corpus.coder import Coder
from childsim.corpus.counts.estimates import estimate, types_found
from childsim.corpus.readers.transcript import Child
from childsim.corpus.sheets.audit.estimator import Pool, PoolKey, margins, pools_of
from childsim.corpus.tally import Coded, Group, Tally
from childsim.errors import InputError

USUAL_PRECISION = 20  # per cent
_LARGEST = 12  # pools, in which rows of a type that the coder doesn't list would matter most
_ANYONE = Group("", Child(), "", "", None)


class CorrectedCount(NamedTuple):
    """Its interval is for the count that checking every row would give."""

    type: str
    estimate: float
    low: float
    high: float
    rows_needed: int | None  # further ones, for the precision asked; None for a count of zero


def check_precision(precision: float) -> None:
    if not 0 < precision <= 100:
        raise InputError(f"precision {precision:g}: give a percentage above 0, up to 100")


class Precision:
    def __init__(self, ordered: Sequence[Coded], coder: Coder, utterances: int) -> None:
        """`ordered` are a sheet's rows, in the order of its plan."""
        self._coder, self._utterances, self._rows = coder, utterances, len(ordered)
        self._places: dict[PoolKey, list[int]] = defaultdict(list)
        for place, coded in enumerate(ordered):
            self._places[coded.pool, coded.stratum, coded.type].append(place)

    def counts(self, rows: Mapping[Coded, int], precision: float) -> list[CorrectedCount]:
        """`precision` is the half-width wanted of each interval, in per cent of its count."""
        check_precision(precision)
        pools = pools_of(rows)
        estimates = self._estimates(rows).items()
        return [self._count(name, count, pools, precision / 100) for name, count in estimates]

    def _count(
        self, name: str, shared_out: float, pools: dict[PoolKey, Pool], precision: float
    ) -> CorrectedCount:
        seen = sum(pool.checked[name] for pool in pools.values())
        count = seen + sum(pool.shares().get(name, 0) * pool.unchecked for pool in pools.values())
        audited = sum(pool.audited.total() for pool in pools.values())
        priors = {key: pool.priors(self._coder.types_in(key[1])) for key, pool in pools.items()}
        possible = {key: pool for key, pool in pools.items() if name in priors[key]}
        if self._coder.open_types:  # any row may turn out to be of any type
            possible |= nlargest(_LARGEST, pools.items(), key=lambda each: each[1].unchecked)

        def reach(further: int) -> tuple[float, float]:
            parts = []
            for key, pool in possible.items():
                drawn = bisect_left(self._places[key], audited + further)
                left = min(pool.unchecked, len(self._places[key]) - drawn)
                parts.append(pool.uncertainty(name, priors[key].get(name, 0), left, drawn))
            return margins(parts)

        def is_precise(further: int) -> bool:
            return sum(reach(further)) / 2 <= precision * count

        below, above = reach(0)
        most = seen + sum(pool.unchecked for pool in possible.values())
        low, high = max(count - below, seen), min(count + above, most)
        if not count:
            return CorrectedCount(name, shared_out, low, high, None)
        left = sum(pool.unchecked for pool in pools.values())
        needed = min(bisect_left(range(self._rows - audited), True, key=is_precise), left)
        scale = shared_out / count
        return CorrectedCount(name, shared_out, low * scale, high * scale, needed)

    def _estimates(self, rows: Mapping[Coded, int]) -> dict[str, float]:
        """As `corpus count` gives them, with the uncoded rows shared out."""
        tally = Tally(Counter({_ANYONE: self._utterances}))
        tally.words = Counter({(_ANYONE, coded): count for coded, count in rows.items()})
        estimates = estimate(tally, self._coder, types_found(rows, self._coder), rows)
        return {name: each.count for name, each in estimates.items() if each.known}
