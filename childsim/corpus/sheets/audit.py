"""How far the rows that a person checked move the counts."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from childsim.corpus.tally import Coded


def adjusted(
    rows: Mapping[Coded, int], possible: set[str], everything: Mapping[Coded, int]
) -> tuple[dict[str, float], dict[str, float]]:
    """One stratum's count of each type, and the variance that the coder's errors add to it."""
    counts: dict[str, float] = defaultdict(float)
    variance: dict[str, float] = defaultdict(float)
    for coded, count in rows.items():
        counts[coded.final] += count
    drawn, blank = audit_progress(everything)
    if drawn and not blank:
        for coders in sorted({coded.type for coded in rows}):
            alike = {coded: count for coded, count in rows.items() if coded.type == coders}
            _adjust(coders, alike, possible, counts, variance)
    return counts, variance


def audit_progress(words: Mapping[Coded, int]) -> tuple[int, int]:
    """How many rows were drawn for the audit, and how many of them are still blank."""
    drawn = [(coded, count) for coded, count in words.items() if coded.audited]
    return sum(n for _, n in drawn), sum(n for coded, n in drawn if not coded.corrected)


def _adjust(
    coders: str,
    stratum: Mapping[Coded, int],
    possible: set[str],
    counts: dict[str, float],
    variance: dict[str, float],
) -> None:
    """Moves as many of a stratum's unchecked rows to other types as its audited rows suggest."""
    audit: Counter[str] = Counter()
    others: Counter[str] = Counter()  # by correction; "" for the unchecked
    for coded, count in stratum.items():
        (audit if coded.audited else others)[coded.corrected] += count
    drawn, unchecked = audit.total(), others[""]
    # Errors that a person has already found outside the audit are not to be moved twice.
    expected = {
        name: max(0.0, others.total() * audit[name] / drawn - others[name])
        for name in sorted(audit.keys() - {coders})
    }
    scale = min(1.0, unchecked / (sum(expected.values()) or 1))
    for name, errors in expected.items():
        counts[name] += errors * scale
        counts[coders] = max(0.0, counts[coders] - errors * scale)
    for name in possible | audit.keys():
        rate = (audit[name] + 0.5) / (drawn + 1)  # Jeffreys: finding no errors proves little
        variance[name] += unchecked**2 * rate * (1 - rate) / (drawn + 2)
