"""From coded pronouns to counts with intervals, allowing for corrections and uncoded pronouns."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from math import sqrt
from typing import TypeVar

from childsim.corpus.tally import Coded
from childsim.phenomena.anaphoric_one.coder import UNCODED

Pronouns = Mapping[Coded, int]
Key = TypeVar("Key", bound=Hashable)

CODER_TYPES = ("dir_ref_syn_amb", "dir_syn_amb", "indir_unamb")  # all that a transcript can show
_TAIL = 0.025


@dataclass
class Estimate:
    coded: int = 0  # pronouns that the coder, or a person correcting it, gave this type
    count: float = 0.0  # after the audit's adjustment and sharing out
    variance: float = 0.0
    weight: float = 1.0  # the most that one more event could add to the count
    unshared: int = 0  # uncoded pronouns that may be of this type, and are not in the count

    @property
    def standard_error(self) -> float:
        return sqrt(self.variance)

    def interval(self) -> tuple[float, float]:
        """Fay & Feuer's (1997) 95% gamma interval; for a plain count, the exact Poisson one."""
        from scipy.special import gammaincinv

        def quantile(mean: float, variance: float, level: float) -> float:
            return float(gammaincinv(mean**2 / variance, level)) * variance / mean if mean else 0.0

        high = quantile(self.count + self.weight, self.variance + self.weight**2, 1 - _TAIL)
        return quantile(self.count, self.variance, _TAIL), high + self.unshared


def estimate(pronouns: Pronouns, scheme: str, use_audit: bool) -> dict[str, Estimate]:
    """By type. Each kind (small one, bare one, other pronouns) is worked out by itself."""
    estimates: dict[str, Estimate] = defaultdict(Estimate, {t: Estimate() for t in CODER_TYPES})
    for coded, count in pronouns.items():
        estimates[coded.corrected or coded.type].coded += count
    for (is_one, form), alike in _split(pronouns, lambda each: (each.is_one, each.form)).items():
        counts: dict[str, float] = defaultdict(float)
        audit_variance: dict[str, float] = defaultdict(float)
        possible = {t for t in CODER_TYPES if is_one or t == "indir_unamb"}
        possible -= {"indir_unamb"} if scheme == "lwf" else set()
        for coders, stratum in _split(alike, lambda each: each.type).items():
            for coded, count in stratum.items():
                counts[coded.corrected or coders] += count
            if use_audit:
                _adjust(coders, stratum, possible, counts, audit_variance)
        total = sum(alike.values())
        known = total - counts.pop(UNCODED, 0)
        if known < 0.5:
            for name in _usual(is_one, form, scheme):
                estimates[name].unshared += total
            continue
        weight = total / known
        for name in sorted({*counts, *possible}):
            share, result = counts[name] / known, estimates[name]
            result.count += counts[name] * weight
            # A Poisson total times a binomial share; with nothing uncoded, this is the count.
            result.variance += total * share**2 + total * weight * share * (1 - share)
            result.variance += audit_variance[name] * weight**2
            if counts[name] or name in _usual(is_one, form, scheme):
                result.weight = max(result.weight, weight)
    estimates.pop(UNCODED, None)
    return dict(estimates)


def audit_progress(pronouns: Pronouns) -> tuple[int, int]:
    """How many rows were drawn for the audit, and how many of them are still blank."""
    drawn = [(coded, count) for coded, count in pronouns.items() if coded.audited]
    return sum(n for _, n in drawn), sum(n for coded, n in drawn if not coded.corrected)


def unshared(pronouns: Pronouns) -> int:
    """Uncoded pronouns with no coded one of their kind to go by."""
    kinds = _split(pronouns, lambda each: (each.is_one, each.form)).values()
    return sum(
        sum(alike.values())
        for alike in kinds
        if all((coded.corrected or coded.type) == UNCODED for coded in alike)
    )


def _usual(is_one: bool, form: str, scheme: str) -> tuple[str, ...]:
    """The types that the coding rules give this kind."""
    if form == "none" or (scheme == "lwf" and not is_one):
        return ()
    return CODER_TYPES[:2] if form == "small" or scheme == "lwf" else CODER_TYPES[2:]


def _adjust(
    coders: str,
    stratum: Pronouns,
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


def _split(pronouns: Pronouns, key: Callable[[Coded], Key]) -> dict[Key, dict[Coded, int]]:
    """In sorted order, so that sums don't depend on the order of files or rows."""
    parts: dict[Key, dict[Coded, int]] = defaultdict(dict)
    for coded in sorted(pronouns):
        parts[key(coded)][coded] = pronouns[coded]
    return parts
