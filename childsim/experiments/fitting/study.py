"""From the rows of a data file to means, standard errors, and how their errors hang together."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from childsim.errors import InputError
from childsim.experiments.fitting.data import Entry
from childsim.experiments.fitting.likelihood import ErrorGroup, ObservedMean, Study

MAX_OBSERVATIONS = 1000
FEW_SCORES = 3  # a group with fewer can't show its own spread
SMALLEST_ERROR = 1e-9

Scores = dict[Any, float]  # by infant: its mean over its trials


def make_study(entries: Sequence[Entry], label_names: Collection[str]) -> Study:
    """Rows are told apart by their measure, their age and the columns in `label_names`."""
    study = Study([], [])
    trials: dict[Any, dict[Any, list[float]]] = defaultdict(lambda: defaultdict(list))
    places: dict[str, str] = {}
    for entry in entries:
        labels = {name: text for name, text in entry.texts.items() if name in label_names}
        if "mean" in entry.numbers or entry.numbers.keys() & {"standard_error", "sd"}:
            _add_mean(study, entry, labels)
        else:
            key = (entry.measure, entry.numbers.get("age"), tuple(labels.items()))
            infant = _infant(entry) or entry.place  # one row's measures are of the same infant
            trials[key][key[2], infant].append(entry.numbers["value"])
            places.setdefault(entry.measure, entry.place)
    if len(study.observations) + len(trials) > MAX_OBSERVATIONS:
        raise InputError(
            f"the data have over {MAX_OBSERVATIONS:,} combinations of measure, age and group; "
            "round the ages, or fit fewer measures"
        )
    scores = {}
    for (measure, age, items), own in trials.items():
        scores[len(study.observations)] = means = {k: fmean(each) for k, each in own.items()}
        values = list(means.values())
        error = float(np.std(values, ddof=1)) / len(values) ** 0.5 if len(values) > 1 else 0.0
        study.observations.append(
            ObservedMean(measure, age, dict(items), fmean(values), error, len(values))
        )
    _add_errors(study, scores, places)
    ignored = {name for each in entries for name in each.texts} - {*label_names, "infant", "trial"}
    if ignored:
        study.notes.append(
            f"These columns of the data were not used: {', '.join(sorted(ignored))}."
        )
    study.notes += _on_scores(entries, scores)
    study.notes += _on_means(study.observations, len(study.observations) - len(scores))
    return study


def _on_scores(entries: Sequence[Entry], scores: dict[int, Scores]) -> Iterator[str]:
    """Where infants are counted as different ones, though the data leave that open."""
    if scores and not any(map(_infant, entries)):
        yield (
            "No column names the infant, so each row is taken as another infant. If one infant "
            "gave several rows, the intervals are too narrow: add a column called infant."
        )
    names = [name for _, name in {infant for each in scores.values() for infant in each}]
    if len(set(names)) < len(names):
        yield (
            "Some infants' names come again in another group, and are taken as other infants. If "
            "they are the same ones, the intervals are too narrow: call that column trial."
        )


def _on_means(observations: Sequence[ObservedMean], given: int) -> Iterator[str]:
    """The first so many were `given` as means, which can't show whether they share infants."""
    rows = Counter(frozenset(each.labels.items()) for each in observations)
    labelled = {frozenset(each.labels.items()) for each in observations[:given]}
    # Rows are of separate infants only where a label tells them apart.
    alike = (sum(n for other, n in rows.items() if own <= other or other < own) for own in labelled)
    if (most := max(alike, default=1)) > 1:
        yield (
            f"Each row of means is taken to come from different infants. If the same infants gave "
            f"{most:,} of them, the intervals should be up to {most**0.5:.1f} times as wide: give "
            "each infant's scores instead. If the infants do differ, say so in a column called "
            "group."
        )
    if any(name == "child" for labels in labelled for name, _ in labels):
        yield (
            "A child's mean is taken as that of all infants who would hear its corpus. If its "
            "error is only that of one child's trials, the intervals are too narrow: give each "
            "child's score as a value instead."
        )


def linked(sets: Iterable[Collection[Any]]) -> list[list[int]]:
    """The sets' numbers, in groups such that no member is in two groups."""
    groups: list[tuple[set[Any], list[int]]] = []
    for number, own in enumerate(map(set, sets)):
        touching = [each for each in groups if each[0] & own]
        groups = [each for each in groups if not each[0] & own]
        numbers = [n for _, earlier in touching for n in earlier]
        groups.append((own.union(*(each[0] for each in touching)), sorted([*numbers, number])))
    return sorted(numbers for _, numbers in groups)


def _infant(entry: Entry) -> str:
    """A child's trials are those of one infant."""
    child = entry.texts.get("child", "") if "trial" in entry.texts else ""
    return (entry.texts.get("infant") or child).casefold()


def _add_mean(study: Study, entry: Entry, labels: dict[str, str]) -> None:
    numbers, place = entry.numbers, entry.place
    count, error = numbers.get("n"), numbers.get("standard_error")
    if count is not None and (count < 2 or count % 1):
        raise InputError(f"{place}: n must be a whole number of infants from 2, not {count:g}")
    if error is None and count and "sd" in numbers:
        error = numbers["sd"] / count**0.5
    if error is None:
        raise InputError(
            f"{place}: a mean needs its standard_error, or sd and n; for one infant's score, "
            "call the column value"
        )
    if error < SMALLEST_ERROR:
        raise InputError(
            f"{place}: the standard error must be above zero, not {error:g}, since no prediction "
            "could match a mean exactly"
        )
    study.groups.append(ErrorGroup([len(study.observations)], count - 1 if count else None))
    mean, infants = numbers.get("mean", numbers.get("value", 0)), int(count) if count else None
    study.observations.append(
        ObservedMean(entry.measure, numbers.get("age"), labels, mean, error, infants)
    )


def _add_errors(study: Study, scores: dict[int, Scores], places: dict[str, str]) -> None:
    rows, left = study.observations, dict(scores)
    for measure, place in places.items():
        own = {n: each for n, each in scores.items() if rows[n].measure == measure}
        if any(len(own[n]) < FEW_SCORES or rows[n].standard_error < SMALLEST_ERROR for n in own):
            _pool(study, own, place)
            left = {n: each for n, each in left.items() if n not in own}
    numbers = list(left)
    for together in linked(left.values()):
        _join(study, {numbers[n]: left[numbers[n]] for n in together}, places)
    pooled = [infant for n, each in scores.items() if n not in left for infant in each]
    if len(set(pooled)) < len(pooled) or any(each.keys() & pooled for each in left.values()):
        study.notes.append(
            "Some infants have several scores, in groups too small to show how those go together. "
            "They are taken as independent, which may overstate the evidence."
        )


def _pool(study: Study, scores: dict[int, Scores], place: str) -> None:
    """One unknown spread for a measure's groups. Its prior is worth one score."""
    rows, every = study.observations, [x for each in scores.values() for x in each.values()]
    measure = rows[next(iter(scores))].measure
    if len(every) < 2 or np.std(every) < SMALLEST_ERROR:
        raise InputError(
            f"{place}: {measure} has {'one infant' if len(every) < 2 else 'the same score for all'}"
            ", so its standard error would be zero; give a mean with a standard_error"
        )
    within = sum((x - rows[n].mean) ** 2 for n, each in scores.items() for x in each.values())
    df = len(every) - len(scores) + 1
    variance = (within + float(np.var(every, ddof=1))) / df
    for number, each in scores.items():
        rows[number].standard_error = (variance / len(each)) ** 0.5
    study.groups.append(ErrorGroup(list(scores), df))
    study.notes.append(
        f"Some groups are too small or too alike to show their own spread in {measure}, so all "
        "share one unknown spread. A poor fit is then hard to detect."
    )


def _join(study: Study, scores: dict[int, Scores], places: dict[str, str]) -> None:
    """Means of the same infants: Hotelling's distribution, which for one mean is Student's."""
    rows, fewest = study.observations, min(map(len, scores.values()))
    if len(scores) == 1:
        study.groups.append(ErrorGroup(list(scores), fewest - 1))
        return
    infants = list(dict.fromkeys(infant for each in scores.values() for infant in each))
    residuals = np.array(
        [[own.get(x, rows[n].mean) - rows[n].mean for x in infants] for n, own in scores.items()]
    )
    residuals /= np.linalg.norm(residuals, axis=1, keepdims=True)
    correlations, df = np.einsum("ik,jk->ij", residuals, residuals), fewest - len(scores)
    if df < 1 or np.linalg.eigvalsh(correlations)[0] < 1e-9:
        cause = f"only {fewest} infants" if df < 1 else "one that follows from the others"
        raise InputError(
            f"{places[rows[next(iter(scores))].measure]}: the same infants give {len(scores)} "
            f"means, with {cause}; fit fewer measures or ages, or if the infants differ, give "
            "each its own name"
        )
    study.groups.append(ErrorGroup(list(scores), df, (fewest - 1) / df, correlations.tolist()))
