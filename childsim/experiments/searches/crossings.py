"""Where a noisy curve crosses a level. The interval is all the values that can't be ruled out.

Nothing here assumes that the curve only rises or only falls.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from childsim.results.criterion import FAILS, SUCCEEDS, UNCLEAR

PRECISION = 1e-4  # as a share of the value
FINEST = 1e-7  # as a share of the bracket, for a crossing at zero


class Judgement(NamedTuple):
    verdict: str
    met: bool  # by the mean itself


Curve = Mapping[float, Judgement]


def brackets(curve: Curve) -> list[tuple[float, float]]:
    """Neighbours among the clear values, where one fails and the other succeeds."""
    clear = [value for value in sorted(curve) if curve[value].verdict != UNCLEAR]
    return [(a, b) for a, b in pairwise(clear) if curve[a].verdict != curve[b].verdict]


def to_try(curve: Curve, bracket: tuple[float, float], whole: bool) -> set[float]:
    """The values that would halve what is unknown about a crossing and its interval's ends."""
    found = set()
    for low, high in _gaps(curve, bracket):
        middle = float((low + high) // 2) if whole else (low + high) / 2
        enough = max(PRECISION * max(abs(low), abs(high)), FINEST * (bracket[1] - bracket[0]))
        if high - low > (1 if whole else enough):
            found.add(middle)
    return found


def crossing(curve: Curve, bracket: tuple[float, float], whole: bool) -> dict[str, Any]:
    """The threshold is the value on the side of success; of whole numbers, so are its bounds."""
    rising = curve[bracket[0]].verdict == FAILS
    (first_low, first_high), (low, high), (last_low, last_high) = _gaps(curve, bracket)
    return {
        "succeeds": "above" if rising else "below",
        "threshold": high if rising else low,
        "ci_low": first_high if whole and rising else first_low,
        "ci_high": last_low if whole and not rising else last_high,
    }


def finding(curve: Curve, found: Sequence[tuple[float, float]]) -> str:
    if changes := len(brackets(curve)):
        return "one crossing" if changes == len(found) == 1 else "several crossings"
    verdicts = {reading.verdict for reading in curve.values()}
    if UNCLEAR in verdicts:
        return "no clear crossing"
    return "always succeeds" if verdicts == {SUCCEEDS} else "never succeeds"


def doubtful(curve: Curve, found: Sequence[tuple[float, float]]) -> list[float]:
    """Unclear values away from every crossing: there may be another one near them."""
    unclear = (value for value in sorted(curve) if curve[value].verdict == UNCLEAR)
    return [value for value in unclear if not any(a < value < b for a, b in found)]


def _gaps(curve: Curve, bracket: tuple[float, float]) -> list[tuple[float, float]]:
    """Where the verdict first changes, where the mean crosses, and where it last changes."""
    gaps = list(pairwise(value for value in sorted(curve) if bracket[0] <= value <= bracket[1]))
    changes = [(a, b) for a, b in gaps if curve[a].verdict != curve[b].verdict]
    crosses = [(a, b) for a, b in gaps if curve[a].met != curve[b].met]
    return [changes[0], crosses[len(crosses) // 2], changes[-1]]
