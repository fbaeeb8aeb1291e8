"""The order in which a sheet's rows are checked, on the review page or in a spreadsheet.

Rows are sorted into pools by stratum, the coder's type and doubt. Each next row comes from the pool
where it most narrows the counts, relative to their size, and is drawn at random within it. The
order is fixed before anything is checked, so any number of rows from its top is a stratified
sample.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import inf, sqrt
from statistics import fmean
from typing import NamedTuple

from childsim.corpus.coder import UNCODED, UNINFORMATIVE, Coder
from childsim.corpus.sheets.audit.estimator import expected_shares
from childsim.corpus.sheets.columns import Cells, decimal, whole_number
from childsim.corpus.tally import digest

POOLS = 12  # each needs a row before the counts are unbiased
_SMALLEST_SPLIT = 40
_USUAL_DOUBT = 0.2  # for a coder that gives none
_DELIBERATE = 10  # nobody checks this many rows from the top of the order by chance


class _Entry(NamedTuple):
    cells: Cells
    doubt: float
    spread: float  # how much not knowing this row's type adds to the counts' relative variance


def doubts(rows: Sequence[Cells]) -> list[float]:
    given = [decimal(cells["doubt"]) or 0.0 for cells in rows]
    given = [doubt if 0 <= doubt <= 1 else 0.0 for doubt in given]
    return given if any(given) else [_USUAL_DOUBT] * len(rows)


def in_order(rows: Sequence[Cells]) -> list[Cells]:
    return sorted(rows, key=lambda c: (whole_number(c["audit_order"]) or inf, digest(c["key"])))


def audit_size(checked: int, last_marked: int) -> int:
    """How many of the `checked` rows at the top of the order were checked as an audit.

    A row or two may be there by chance, and corrected because they were wrong.
    """
    return checked if checked >= _DELIBERATE or 0 < last_marked <= checked else 0


def make_plan(rows: Sequence[Cells], coder: Coder, settled: Sequence[Cells] = ()) -> None:
    """Fills audit_pool where it is empty, and audit_order. The `settled` rows stay at the top."""
    entries = _entries(rows, coder)
    pools: dict[int, list[_Entry]] = defaultdict(list)
    unpooled = defaultdict(list)
    for entry in entries:
        if number := whole_number(entry.cells["audit_pool"]):
            pools[number].append(entry)
        else:
            unpooled[coder.stratum(entry.cells), entry.cells["type"]].append(entry)
    new = _split([unpooled[key] for key in sorted(unpooled)], POOLS - len(pools))
    pools.update(enumerate(new, start=max(pools, default=0) + 1))
    top = {id(cells): place for place, cells in enumerate(settled)}
    queues = []
    for number, pool in pools.items():
        # By a hash of the key, so that two people are dealt the same rows.
        pool.sort(key=lambda entry: (top.get(id(entry.cells), inf), digest(entry.cells["key"])))
        queues.append(_priorities(number, pool))
    dealt = sorted(heapq.merge(*queues), key=lambda each: top.get(id(each[-1]), inf))
    for place, (*_, number, _, cells) in enumerate(dealt, start=1):
        cells["audit_pool"], cells["audit_order"] = str(number), str(place)


def _entries(rows: Sequence[Cells], coder: Coder) -> list[_Entry]:
    looks = [
        (coder.stratum(cells), cells["type"], doubt)
        for cells, doubt in zip(rows, doubts(rows), strict=True)
    ]
    shares = {look: expected_shares(*look[1:], coder.types_in(look[0])) for look in set(looks)}
    expected: dict[str, float] = defaultdict(lambda: 1.0)
    for look, count in sorted(Counter(looks).items()):
        for name, share in shares[look].items():
            expected[name] += share * count
    for name in (UNINFORMATIVE, UNCODED):
        expected.pop(name, None)
    spreads = {
        look: sum(p * (1 - p) / expected[name] ** 2 for name, p in each.items() if name in expected)
        # The rules give such a row no type, but the coder may be wrong about what row it is.
        or look[2] / max(expected.values(), default=1) ** 2
        for look, each in shares.items()
    }
    return [_Entry(cells, look[2], spreads[look]) for cells, look in zip(rows, looks, strict=True)]


def _split(pools: list[list[_Entry]], wanted: int) -> list[list[_Entry]]:
    """Cuts the pool that matters most into its surer and its more doubtful rows, and so on."""
    for pool in pools:
        pool.sort(key=lambda entry: entry.doubt)
    while len(pools) < wanted:
        cuts = [(*_best_cut(pool), index) for index, pool in enumerate(pools)]
        gain, at, index = max(cuts, default=(0, 0, 0))
        if gain <= 0:
            break
        pools[index : index + 1] = pools[index][:at], pools[index][at:]
    return pools


def _best_cut(pool: list[_Entry]) -> tuple[float, int]:
    """By how much a cut can lower the pool's size times its standard deviation, and where."""
    size, sums = len(pool), [0.0, *accumulate(entry.spread for entry in pool)]
    least = _SMALLEST_SPLIT // 4
    cuts = [
        (
            sqrt(size * sums[-1]) - sqrt(at * sums[at]) - sqrt((size - at) * (sums[-1] - sums[at])),
            at,
        )
        for at in range(least, size - least + 1)
        if pool[at - 1].doubt < pool[at].doubt and size >= _SMALLEST_SPLIT
    ]
    return max(cuts, default=(0.0, 0))


def _priorities(number: int, pool: list[_Entry]) -> Iterator[tuple[float, float, int, int, Cells]]:
    """What each next row takes off the variance: Neyman's allocation, one row at a time."""
    spread = fmean(entry.spread for entry in pool)
    for drawn, entry in enumerate(pool):
        gain = len(pool) ** 2 * spread / (drawn * (drawn + 1)) if drawn else inf
        yield -gain, -spread, number, drawn, entry.cells
