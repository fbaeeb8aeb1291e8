"""How well the checked rows pin down the counts, and how many more a given precision takes."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from childsim.corpus.coder import UNCODED, UNINFORMATIVE, Coder
from childsim.corpus.estimates import estimate
from childsim.corpus.sheets.audit import PoolKey, pools_of, variance_of
from childsim.corpus.tally import Coded, Group, Tally
from childsim.errors import InputError

USUAL_PRECISION = 20  # per cent
_Z = 1.96
_ANYONE = Group("", "", "", "", None)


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
        """`ordered` are a sheet's rows, in the order in which they are dealt."""
        self._coder, self._utterances, self._rows = coder, utterances, len(ordered)
        self._places: dict[PoolKey, list[int]] = defaultdict(list)
        for place, coded in enumerate(ordered):
            self._places[coded.pool, coded.stratum, coded.type].append(place)

    def counts(self, rows: Mapping[Coded, int], precision: float) -> list[CorrectedCount]:
        """`precision` is the half-width wanted of each interval, in per cent of its count."""
        check_precision(precision)
        pools = pools_of(rows)
        spreads = {key: pool.spreads(self._coder.types_in(key[1])) for key, pool in pools.items()}
        seen: Counter[str] = Counter()
        expected: dict[str, float] = defaultdict(float)
        for pool in pools.values():
            seen += pool.audited + pool.chosen
            for name, share in pool.shares().items():
                expected[name] += share * pool.unchecked
        audited = sum(pool.audited.total() for pool in pools.values())

        def margin(name: str, further: int) -> float:
            variance = 0.0
            for key, pool in pools.items():
                if spread := spreads[key].get(name):
                    drawn = bisect_left(self._places[key], audited + further)
                    left = min(pool.unchecked, len(self._places[key]) - drawn)
                    variance += spread * variance_of(left, drawn)
            return _Z * sqrt(variance)

        counts = []
        for name, shared_out in self._estimates(rows).items():
            count, width = seen[name] + expected[name], margin(name, 0)
            needed = bisect_left(
                range(self._rows - audited),
                True,
                key=lambda n: margin(name, n) <= precision / 100 * count,
            )
            unchecked = sum(pool.unchecked for pool in pools.values())
            low, high = max(count - width, seen[name]), min(count + width, seen[name] + unchecked)
            scale = shared_out / count if count else 1.0
            counts.append(
                CorrectedCount(
                    name, shared_out, low * scale, high * scale, needed if count else None
                )
            )
        return counts

    def _estimates(self, rows: Mapping[Coded, int]) -> dict[str, float]:
        """As `corpus count` gives them, with the uncoded rows shared out."""
        found = sorted({coded.final for coded in rows} - {UNCODED, UNINFORMATIVE})
        types = list(dict.fromkeys([*self._coder.types, *found]))
        tally = Tally(Counter({_ANYONE: self._utterances}))
        tally.words = Counter({(_ANYONE, coded): count for coded, count in rows.items()})
        estimates = estimate(tally, self._coder, types, rows)
        return {name: each.count for name, each in estimates.items() if each.known}
