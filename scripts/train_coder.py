"""Fits the ranker's weights, and cross-validates by document. scripts/train-coder runs this."""

import argparse
import csv
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from childsim.phenomena.anaphoric_one.coder.antecedents import Discourse
from childsim.phenomena.anaphoric_one.coder.observations import observations
from childsim.phenomena.anaphoric_one.coder.pronoun_coder import REVIEW_FROM, PronounCoder
from childsim.phenomena.anaphoric_one.coder.ranker import (
    COLUMNS,
    WEIGHTS,
    Ranker,
    columns_for,
    signs_of_doubt,
)
from tests.coder import labelled

ROUNDS = 2  # chains depend on the weights, so the options are listed afresh after each fit
FOLDS = 5
# On the square of a cue's weight, of its change in adults' talk, and of that for one pronoun.
PENALTIES, OWN_PENALTY = {"": 0.4, "adults": 1.5}, 6.0
PLAY_WEIGHT, RULE_CASE_WEIGHT = 1, 5
# Utterances are missing from the child-directed speech, so too many of its pronouns lack a noun.
UNSPOKEN_WEIGHT = 0.25


class Outcome(NamedTuple):
    """What the coder made of one labelled pronoun."""

    document: labelled.Document
    place: tuple
    seen: object
    columns: tuple
    options: list

    @property
    def answer(self):
        return self.document.answers[self.place]

    def names_the_thing(self, antecedent):
        span, nouns = antecedent.span, self.answer.nouns
        if nouns is None or not span:
            return not nouns
        words = self.document.utterances[span.utterance].tokens[span.start : span.stop]
        return not nouns.isdisjoint(word.text for word in words)

    def right_options(self):
        right = [self.names_the_thing(each) for *_, each in self.options]
        heads = [each.noun in (self.answer.nouns or ()) for *_, each in self.options]
        right = heads if any(heads) else right
        if self.answer.has_property is None or self.seen.why_noun_alone:
            return right
        typed = [
            fits and bool(each.modifier) == self.answer.has_property
            for fits, (*_, each) in zip(right, self.options, strict=True)
        ]
        return typed if any(typed) else right

    @property
    def right(self):
        return self.names_the_thing(self.seen.antecedent)

    @property
    def signs(self):
        return signs_of_doubt(self.seen.chances, self.seen.among_adults)

    @property
    def types(self):
        """Whether a property is mentioned: by the label, and by the coder."""
        labelled_type = self.answer.has_property
        if labelled_type is None:  # as in the latest mention of the labelled noun
            pairs = zip(self.right_options(), self.options, strict=True)
            labelled_type = next((bool(each[-1].modifier) for right, each in pairs if right), False)
        return labelled_type, bool(self.seen.antecedent.modifier)


class Recorder:
    """A ranker that keeps what it was last asked: the columns that apply, and the options."""

    def __init__(self, ranker):
        self.ranker, self.last = ranker, ((), [])

    def chances(self, family, among_adults, options):
        self.last = columns_for(family, among_adults), options
        return self.ranker.chances(family, among_adults, options)


def outcomes(documents, ranker):
    found, recorder, usual = [], Recorder(ranker), PronounCoder.choices
    for document in documents:
        discourse = Discourse(document.utterances, usual["window"], usual["modifiers"], recorder)
        for index, position, seen in observations(discourse, [True] * len(document.utterances)):
            if (index, position) in document.answers:
                found.append(Outcome(document, (index, position), seen, *recorder.last))
            recorder.last = (), []
    return found


def fit_ranking(examples):
    """Maximises the chance of the right options, over pairs of an outcome and its weight."""
    columns, cells, chains, right, starts, weights = {}, [], [], [], [], []
    for outcome, weight in examples:
        wanted = outcome.right_options()
        if outcome.answer == labelled.Answer(frozenset()):
            weight *= UNSPOKEN_WEIGHT
        if any(wanted):
            starts.append(len(chains))
            weights.append(weight)
            right += wanted
            for own, placing, chain, _ in outcome.options:
                keys = [(family, cue) for cue in own + placing for family in ("", *outcome.columns)]
                cells += [(len(chains), columns.setdefault(key, len(columns))) for key in keys]
                chains.append(chain)
    design = sparse.csr_array((np.ones(len(cells)), np.transpose(cells)))
    pronoun = np.repeat(np.arange(len(starts)), np.diff([*starts, len(chains)]))
    chains, right, weights = np.array(chains), np.array(right), np.array(weights)
    penalty = np.array([PENALTIES.get(family, OWN_PENALTY) for family, _ in columns])

    def loss(x):
        scores = chains * np.exp(design @ x)
        every, good = np.add.reduceat(scores, starts), np.add.reduceat(scores * right, starts)
        slopes = weights[pronoun] * scores * (1 / every[pronoun] - right / good[pronoun])
        return weights @ np.log(every / good) + penalty @ x**2, design.T @ slopes + 2 * penalty * x

    best = minimize(loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B").x
    fitted = {column: defaultdict(float) for column in COLUMNS}
    for (family, cue), weight in zip(columns, best, strict=True):
        for column in [family] if family else COLUMNS[:4]:
            fitted[column][cue] += weight
    return Ranker(fitted)


def fit_doubt(found):
    """A logistic regression of errors of type on the signs of doubt.

    Give it pronouns that the ranker was not fitted to, or the doubt comes out too low.
    """
    signs = [each.signs for each in found]
    design = np.array([list(each.values()) for each in signs], dtype=float)
    wrong = np.array([each.types[0] != each.types[1] for each in found])

    def loss(x):
        return np.sum(np.logaddexp(0, design @ x) - wrong * (design @ x)) + 0.1 * x @ x

    best = minimize(loss, np.zeros(design.shape[1])).x
    return defaultdict(float, zip(signs[0], best, strict=True))


def train(real, invented, rule_cases):
    ranker = Ranker({column: defaultdict(float) for column in COLUMNS})
    for _ in range(ROUNDS):
        # Real speech is heard twice, with its trees and without.
        heard = [*real, *map(labelled.without_trees, real)]
        sets = ((heard, 0.5), (invented, PLAY_WEIGHT), (rule_cases, RULE_CASE_WEIGHT))
        examples = [(each, weight) for some, weight in sets for each in outcomes(some, ranker)]
        ranker = fit_ranking(examples)
    return ranker


def save(ranker):
    cues = {cue: None for column in COLUMNS for cue in sorted(ranker.weights[column])}
    with WEIGHTS.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["cue", *COLUMNS])
        for cue in cues:
            cells = [ranker.weights[column].get(cue) for column in COLUMNS]
            table.writerow([cue, *("" if cell is None else f"{cell:.2f}" for cell in cells)])


def judged(found, doubt):
    """A row for each pronoun: antecedent right, the label's type, the coder's, doubt, has one."""
    ranker = Ranker(dict.fromkeys(COLUMNS, doubt))
    return [(o.right, *o.types, ranker.doubt(o.signs), bool(o.answer.nouns)) for o in found]


def figures(rows):
    right, label, coded, doubt, spoken = np.array(rows, dtype=float).T
    wrong = label != coded
    by_chance = label.mean() * (1 - coded.mean()) + coded.mean() * (1 - label.mean())
    doubtful = np.argsort(-doubt, kind="stable")[: len(rows) // 4]
    return {
        "antecedent right": right.mean(),
        "where one was spoken": right[spoken > 0].mean(),
        "kappa": 1 - wrong.mean() / by_chance if by_chance else np.nan,
        "property, labelled": label.mean(),
        "property, coded": coded.mean(),
        "type wrong": wrong.mean(),
        "mean doubt": doubt.mean(),
        "wrong types in the doubtful quarter": wrong[doubtful].sum() / max(wrong.sum(), 1),
        "wrong antecedents there": (1 - right[doubtful]).sum() / (1 - right).sum(),
        "marked for review": np.mean(doubt >= REVIEW_FROM),
    }


def report(title, rows):
    print(f"{title} ({len(rows)} pronouns)")
    for name, value in figures(rows).items():
        print(f"  {name}: {value:.3f}")


def report_calibration(rows):
    _, label, coded, doubt, _ = np.array(rows, dtype=float).T
    for low, high in ((0, 0.05), (0.05, REVIEW_FROM), (REVIEW_FROM, 1)):
        among = (low <= doubt) & (doubt < high)
        print(
            f"  doubt {low} to {high}: {among.sum()} rows, mean {doubt[among].mean():.3f},",
            f"wrong {np.mean(label[among] != coded[among]):.3f}",
        )


def cross_validate(gum, childes, fit):
    """For each fold, what weights fitted without its documents make of them, by kind of text."""
    forms = {
        "GUM with its trees": gum,
        "GUM with its tags alone": list(map(labelled.without_trees, gum)),
        "GUM through spaCy": list(map(labelled.retagged, gum)),
        "Child-directed speech used in training": childes,
    }
    for fold in range(FOLDS):
        ranker = fit(
            [d for some in (gum, childes) for n, d in enumerate(some) if n % FOLDS != fold]
        )
        yield {name: outcomes(some[fold::FOLDS], ranker) for name, some in forms.items()}


def doubt_from(folds):
    return fit_doubt([each for fold in folds for found in fold.values() for each in found])


def main():
    parser = argparse.ArgumentParser(prog="train-coder", description=__doc__.partition(".")[0])
    parser.add_argument("data", nargs="?", type=Path, default=labelled.DATA)
    parser.add_argument("--save", action="store_true", help="replace weights.csv")
    options = parser.parse_args()
    if not (options.data / "gum-spoken").exists():
        parser.error(f"{options.data} does not hold gum-spoken/ and ud-childes/")
    gum, childes = list(labelled.gum(options.data)), list(labelled.child_directed(options.data))
    held_out = {
        ", ".join(names): [each for each in childes if each.name in names]
        for names in (labelled.HELD_OUT[:-1], labelled.HELD_OUT[-1:])
    }
    childes = [each for each in childes if each.name not in labelled.HELD_OUT]
    invented = list(labelled.play()), list(labelled.rule_cases())

    def fit(real):
        return train(real, *invented)

    folds = list(cross_validate(gum, childes, fit))
    doubts = [doubt_from(folds[:n] + folds[n + 1 :]) for n in range(FOLDS)]
    for name in folds[0]:
        rows = [row for f, d in zip(folds, doubts, strict=True) for row in judged(f[name], d)]
        report(f"{name}, cross-validated", rows)
        report_calibration(rows)
    ranker = fit(gum + childes)
    ranker.weights["doubt"] = doubt = doubt_from(folds)
    held_out |= {f"{n} through spaCy": list(map(labelled.retagged, d)) for n, d in held_out.items()}
    held_out["Invented play"] = list(labelled.play("play_held_out.txt"))
    for name, documents in held_out.items():
        report(f"{name}, held out", judged(outcomes(documents, ranker), doubt))
    if options.save:
        save(ranker)


if __name__ == "__main__":
    main()
