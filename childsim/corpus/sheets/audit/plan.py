"""The order in which a sheet's rows are checked, on the review page or in a spreadsheet.

Rows are sorted into pools by stratum, the coder's type and doubt. Each next row comes from the pool
where it most narrows the counts, relative to their size, and is drawn at random within it. The
order is fixed before anything is checked, so any number of rows from its top is a stratified
sample.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from math import inf, sqrt
from statistics import fmean
from typing import NamedTuple

from childsim.corpus.coder import UNCODED, UNINFORMATIVE, Coder
from childsim.corpus.sheets.audit.estimator import expected_shares
from childsim.corpus.sheets.columns import Cells, decimal, whole_number
from childsim.corpus.tally import digest

POOLS = 12  # each needs a row before the counts are unbiased
_SMALLEST_TO_SPLIT, _SMALLEST_PART = 40, 10  # rows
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


def audit_size(checked: int, marked: Collection[int]) -> int:
    """How many of the `checked` rows at the top of the order were checked as an audit.

    A row or two may be there by chance, and corrected because they were wrong. So a few count only
    if they include all the rows that are `marked` for the audit, which are given by their places.
    """
    return checked if checked >= _DELIBERATE or max(marked, default=inf) < checked else 0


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
        # By a hash of the key, so that two people get the same rows.
        pool.sort(key=lambda entry: (top.get(id(entry.cells), inf), digest(entry.cells["key"])))
        queues.append(_priorities(number, pool))
    ordered = sorted(heapq.merge(*queues), key=lambda each: top.get(id(each[-1]), inf))
    for place, (*_, number, _, cells) in enumerate(ordered, start=1):
        cells["audit_pool"], cells["audit_order"] = str(number), str(place)


def _entries(rows: Sequence[Cells], coder: Coder) -> list[_Entry]:
    kinds = [
        (coder.stratum(cells), cells["type"], doubt)
        for cells, doubt in zip(rows, doubts(rows), strict=True)
    ]
    shares = {kind: expected_shares(*kind[1:], coder.types_in(kind[0])) for kind in set(kinds)}
    counts: dict[str, float] = defaultdict(lambda: 1.0)  # expected, plus one
    for kind, size in sorted(Counter(kinds).items()):
        for name, share in shares[kind].items():
            if name not in (UNINFORMATIVE, UNCODED):
                counts[name] += share * size
    spreads = {
        kind: sum(p * (1 - p) / counts[name] ** 2 for name, p in each.items() if name in counts)
        # The rules give such a row no type, but the coder may be wrong about what row it is.
        or kind[2] / max(counts.values(), default=1) ** 2
        for kind, each in shares.items()
    }
    return [_Entry(cells, kind[2], spreads[kind]) for cells, kind in zip(rows, kinds, strict=True)]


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

    def gain(at: int) -> float:
        whole, surer = sums[-1], sums[at]
        return sqrt(size * whole) - sqrt(at * surer) - sqrt((size - at) * (whole - surer))

    places = range(_SMALLEST_PART, size - _SMALLEST_PART + 1) if size >= _SMALLEST_TO_SPLIT else ()
    cuts = ((gain(at), at) for at in places if pool[at - 1].doubt < pool[at].doubt)
    return max(cuts, default=(0.0, 0))


def _priorities(number: int, pool: list[_Entry]) -> Iterator[tuple[float, float, int, int, Cells]]:
    """What each next row takes off the variance: Neyman's allocation, one row at a time."""
    spread = fmean(entry.spread for entry in pool)
    for drawn, entry in enumerate(pool):
        gain = len(pool) ** 2 * spread / (drawn * (drawn + 1)) if drawn else inf
        yield -gain, -spread, number, drawn, entry.cells
