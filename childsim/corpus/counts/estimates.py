"""From coded words to counts with intervals, allowing for uncoded words and for clustering."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter
from pathlib import PurePath
from typing import Any

import numpy as np

from childsim.corpus.coder import UNCODED, UNINFORMATIVE, WHOLE_UTTERANCE, Coder
from childsim.corpus.counts.intervals import Spread, clustered_interval, gamma_interval, jackknife
from childsim.corpus.readers.transcript import UNKNOWN
from childsim.corpus.sheets.audit.estimator import adjusted
from childsim.corpus.tally import Coded, Group, Tally

Words = Mapping[Coded, int]

MOST_UNCODED = 0.8  # past this share, the coded words are no guide to the rest
_NEARLY_ALL = 0.95  # where one child has this share of the talk, it is a sample of one child

_child = attrgetter("child.corpus", "child.name")


def _likely_child(group: Group) -> Hashable:
    """An unnamed child often has a folder, or the start of its files' names, as in ben01.cha."""
    if group.child.name != UNKNOWN:
        return _child(group)
    path = PurePath(group.file)
    start = re.match(r"\D*(?=\d)|", path.stem)
    return *_child(group), str(path.parent), start and start[0]


_CLUSTERS: dict[str, Callable[[Group], Hashable]] = {
    "children": _child,
    "recordings": attrgetter("recording"),
    "likely children": lru_cache(4096)(_likely_child),
}


@dataclass
class Estimate:
    coded: int = 0  # words that the coder, or a person correcting it, gave this type
    count: float = 0.0  # after the audit's adjustment and sharing out
    variance: float = 0.0  # if events were independent
    audit_variance: float = 0.0  # from the coder's errors
    weight: float = 1.0  # the most that one more event could add to the count
    guessed: float = 0.0  # the part of the count that is a share of words unlike the coded ones
    unshared: float = 0.0  # uncoded words that may well be of this type, and are not in the count
    known: bool = True  # False where too little was coded for an estimate
    spreads: list[Spread] = field(default_factory=list)

    @property
    def standard_error(self) -> float:
        sampling = max([self.variance, *(spread.variance for spread in self.spreads)])
        return (sampling + self.audit_variance) ** 0.5

    def interval(self) -> tuple[float, float]:
        """Wide enough for chance, for differences between recordings, and between children."""
        lows, highs = zip(
            gamma_interval(self.count, self.variance + self.audit_variance, self.weight),
            *(clustered_interval(self.count, each, self.audit_variance) for each in self.spreads),
            strict=True,
        )
        sure = 1 - self.guessed / self.count if self.guessed else 1
        return min(lows) * sure, max(highs) + self.unshared


def estimate(
    tally: Tally, coder: Coder, types: Sequence[str], everything: Words
) -> dict[str, Estimate]:
    """For each of `types`. `everything` is the whole corpus that `tally` may be a part of."""
    words = tally.pooled()
    estimates = {name: Estimate() for name in types}
    for coded, count in words.items():
        if coded.final in estimates:
            estimates[coded.final].coded += count
    candidates: Counter[str] = Counter()  # words that could be of each type
    uncoded: Counter[str] = Counter()
    lost = 0.0  # uncoded utterances, less those that an audit has given types
    for stratum, alike in _strata(words).items():
        usual = types if coder.open_types else coder.types_in(stratum)
        counts, variance = adjusted(alike, set(usual), everything)
        if stratum == WHOLE_UTTERANCE:
            lost = counts.pop(UNCODED, 0.0)
        else:
            candidates.update(dict.fromkeys(usual, sum(alike.values())))
            uncoded.update(dict.fromkeys(usual, _uncoded(alike)))
        unlike = {c: n for c, n in alike.items() if c.why_uncoded in coder.atypical_reasons}
        _share_out(estimates, counts, variance, usual, _uncoded(unlike))
    spoken = tally.utterances.total()
    weight = spoken / (spoken - lost) if spoken > lost else 1.0
    too_little = _uncoded_share(words, spoken) > MOST_UNCODED
    for name, each in estimates.items():
        each.known = not too_little and uncoded[name] <= MOST_UNCODED * candidates[name]
        each.count *= weight
        each.guessed *= weight
        each.weight *= weight
        each.variance *= weight**2
        each.audit_variance *= weight**2
    _add_spreads(estimates, tally)
    return estimates


def _uncoded_share(words: Words, utterances: int) -> float:
    """Of the words, or of the utterances where it is those that lack what the coder needs."""
    strata = _strata(words)
    lost = _uncoded(strata.pop(WHOLE_UTTERANCE, {}))
    rows = sum(sum(alike.values()) for alike in strata.values())
    of_words = sum(map(_uncoded, strata.values())) / max(rows, 1)
    return 1 - (1 - of_words) * (1 - lost / max(utterances, lost, 1))


def unshared(words: Words) -> int:
    """Uncoded words with no coded one in their stratum to go by."""
    strata = (alike for name, alike in _strata(words).items() if name != WHOLE_UTTERANCE)
    return sum(_uncoded(alike) for alike in strata if _uncoded(alike) == sum(alike.values()))


def types_found(words: Words, coder: Coder) -> list[str]:
    """The coder's, then any others, the commonest first."""
    found: Counter[str] = Counter()
    for coded in sorted(words):
        found[coded.final] += words[coded]
    listed = dict.fromkeys([*coder.types, *(name for name, _ in found.most_common())])
    return [name for name in listed if name not in (UNCODED, UNINFORMATIVE)]


def sample_of(tally: Tally) -> dict[str, Any]:
    """`generalises_to` is the widest thing that the intervals are about."""
    groups = tally.groups()
    return {
        "recordings": len({group.recording for group in groups}),
        "children": len({_child(each) for each in groups if each.child.name != UNKNOWN}),
        "generalises_to": next((level for level, _ in _clusterings(tally)), "recording"),
    }


def _strata(words: Words) -> dict[str, dict[Coded, int]]:
    """In sorted order, so that sums don't depend on the order of files or rows."""
    strata: dict[str, dict[Coded, int]] = defaultdict(dict)
    for coded in sorted(words):
        strata[coded.stratum][coded] = words[coded]
    return strata


def _uncoded(words: Words) -> int:
    return sum(count for coded, count in words.items() if coded.final == UNCODED)


def _share_out(
    estimates: dict[str, Estimate],
    counts: dict[str, float],
    audit_variance: dict[str, float],
    usual: Sequence[str],
    atypical: int,
) -> None:
    """Adds one stratum, whose uncoded words are taken to be like its coded ones.

    Where they are `atypical`, the interval reaches from none of them to all being of a type.
    """
    total = round(sum(counts.values()))
    known = total - counts.get(UNCODED, 0)
    for name, result in estimates.items():
        if known < 0.5:
            result.unshared += total * (name in usual)
            continue
        count, weight = counts.get(name, 0.0), total / known
        share = count / known
        result.count += count * weight
        result.guessed += atypical * share
        result.unshared += atypical * (1 - share) * (name in usual)
        # A Poisson total times a binomial share; with nothing uncoded, this is the count.
        result.variance += total * share**2 + total * weight * share * (1 - share)
        result.audit_variance += audit_variance.get(name, 0.0) * weight**2
        if count or name in usual:
            result.weight = max(result.weight, weight)


def _clusterings(tally: Tally) -> Iterator[tuple[str, dict[Hashable, int]]]:
    """Each kind of cluster of which there are several, with the coded utterances of each."""
    # A sheet made by hand gives no numbers of utterances, so its recordings count alike.
    coded = Counter(tally.utterances or dict.fromkeys((group for group, _ in tally.words), 1))
    for (group, word), count in tally.words.items():
        if word.stratum == WHOLE_UTTERANCE and word.final == UNCODED and tally.utterances:
            coded[group] -= count
    for level, cluster_of in _CLUSTERS.items():
        if level == "likely children" and all(group.child.name != UNKNOWN for group in coded):
            continue
        sizes: Counter[Hashable] = Counter()
        for group, count in (+coded).items():
            sizes[cluster_of(group)] += count
        if sizes and max(sizes.values()) <= _NEARLY_ALL * sizes.total():
            yield level, dict(sorted(sizes.items()))


def _add_spreads(estimates: dict[str, Estimate], tally: Tally) -> None:
    """Estimates again with each child, and each recording, left out in turn."""
    strata = {name: i for i, name in enumerate(sorted({w.stratum for _, w in tally.words}))}
    # After the types come the uninformative words, and then the uncoded.
    columns = {name: i for i, name in enumerate(estimates)} | {UNCODED: -1}
    for level, clusters in _clusterings(tally):
        rows = {cluster: i for i, cluster in enumerate(clusters)}
        table = np.zeros((len(rows), len(strata), len(estimates) + 2))
        for (group, word), count in tally.words.items():
            if not (word.stratum == WHOLE_UTTERANCE and word.final == UNCODED):
                cluster = rows[_CLUSTERS[level](group)]
                table[cluster, strata[word.stratum], columns.get(word.final, -2)] += count
        sizes, whole = np.array(list(clusters.values()), float), table.sum(axis=0)
        counts = _shared_out(whole)
        without_each = _shared_out(whole - table) * (sizes.sum() / (sizes.sum() - sizes))[:, None]
        # A cluster tells as much as it has coded talk.
        sizes *= (table[..., :-1].sum(axis=(1, 2)) + 1) / (table.sum(axis=(1, 2)) + 1)
        spreads = jackknife(without_each, counts, sizes)
        for each, count, spread in zip(estimates.values(), counts, spreads, strict=True):
            # An audit, or uncoded utterances, may have moved the count.
            variance = spread.variance * (each.count / count) ** 2 if count else 0.0
            each.spreads.append(spread._replace(variance=float(variance)))


def _shared_out(table: np.ndarray) -> np.ndarray:
    """From (..., strata, types + uninformative + uncoded) to each type's count."""
    total = table.sum(axis=-1, keepdims=True)
    return (table[..., :-2] * total / np.maximum(total - table[..., -1:], 1)).sum(axis=-2)
