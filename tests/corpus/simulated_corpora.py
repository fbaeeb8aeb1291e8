"""Corpora with a known rate of events, to see how often intervals cover it. Run it for a table."""

import sys
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from childsim.corpus.coder import UNCODED, WHOLE_UTTERANCE, Coder
from childsim.corpus.counts.estimates import estimate
from childsim.corpus.readers.transcript import Child
from childsim.corpus.tally import Coded, Group, Tally


class TwoTypes(Coder):
    name, types = "two", ("wanted", "other")


class Design(NamedTuple):
    children: int
    recordings: int  # of each child
    events: float  # expected in the whole corpus
    child_cv: float = 0.0  # how much rates vary: standard deviation over mean
    recording_cv: float = 0.0
    unequal: float = 0.0  # standard deviation of the log sizes of children and recordings
    uncoded_words: float = 0.0
    uncoded_utterances: float = 0.0
    files: str = ""  # where only their paths tell the children apart


DESIGNS = {
    "1 recording": Design(1, 1, 20),
    "12 recordings that don't differ": Design(1, 12, 600),
    "12 recordings, CV 0.5": Design(1, 12, 600, 0, 0.5),
    "12 recordings, CV 1": Design(1, 12, 600, 0, 1),
    "12 unequal recordings, CV 0.5": Design(1, 12, 600, 0, 0.5, 1),
    "60 unequal recordings, CV 1": Design(1, 60, 3000, 0, 1, 1),
    "2 recordings, CV 0.5": Design(1, 2, 100, 0, 0.5),
    "3 unequal recordings, CV 0.5": Design(1, 3, 150, 0, 0.5, 0.7),
    "a rare type in 12 recordings, CV 1": Design(1, 12, 4, 0, 1),
    "2 children, CV 0.5": Design(2, 6, 600, 0.5, 0.5),
    "3 unequal children, CV 0.5": Design(3, 6, 900, 0.5, 0.5, 0.7),
    "5 children, CV 1": Design(5, 4, 1000, 1, 0.5),
    "12 children, CV 0.5": Design(12, 4, 5000, 0.5, 0.5),
    "12 unequal children, CV 0.8": Design(12, 4, 5000, 0.8, 0.5, 1),
    "a rare type in 4 children, CV 0.8": Design(4, 3, 5, 0.8, 0.5),
    "12 recordings, half the words uncoded": Design(1, 12, 300, 0, 0.5, 0, 0.5),
    "6 children, half the utterances uncoded": Design(6, 2, 300, 0.5, 0.5, 0, 0, 0.5),
    "6 unnamed children in folders, CV 1": Design(6, 10, 3000, 1, 0.3, files="{child}/{day}.cha"),
    "6 unnamed children in one folder, CV 1": Design(6, 10, 3000, 1, 0.3, files="{child}{day}.cha"),
}


def _factors(rng, cv, shape):
    return rng.gamma(cv**-2, cv**2, shape) if cv else np.ones(shape)


def simulate(design, rng):
    shape, by_child = (design.children, design.recordings), (design.children, 1)
    sizes = rng.lognormal(0, design.unequal, shape) * rng.lognormal(0, design.unequal, by_child)
    sizes = np.ceil(2000 * sizes).astype(int)
    lost = rng.binomial(sizes, design.uncoded_utterances)
    expected = design.events * (sizes - lost) / sizes.sum()
    factors = _factors(rng, design.child_cv, by_child) * _factors(rng, design.recording_cv, shape)
    tally = Tally()
    for place in np.ndindex(shape):
        group = Group(str(place), Child(name=str(place[0])), "MOT", "Mother", 20)
        if design.files:
            file = design.files.format(child=ascii_lowercase[place[0]], day=place[1])
            group = group._replace(file=file, child=Child())
        tally.utterances[group] = int(sizes[place])
        tally.words[group, Coded(WHOLE_UTTERANCE, UNCODED)] = int(lost[place])
        for kind, mean in ("wanted", expected[place] * factors[place]), ("other", expected[place]):
            tally.words[group, Coded("", kind)] += rng.poisson(mean * (1 - design.uncoded_words))
            tally.words[group, Coded("", UNCODED)] += rng.poisson(mean * design.uncoded_words)
    tally.words = +tally.words
    return tally


def wanted(tally):
    return estimate(tally, TwoTypes(), TwoTypes.types, tally.pooled())["wanted"]


def coverage(design, trials):
    """The share of intervals that cover the truth, and their median width as a share of it."""
    rng = np.random.default_rng(1)
    low, high = np.array([wanted(simulate(design, rng)).interval() for _ in range(trials)]).T
    covered = (low <= design.events) & (design.events <= high)
    return covered.mean(), np.median(high - low) / design.events


if __name__ == "__main__":
    for name, design in DESIGNS.items():
        covered, width = coverage(design, int(sys.argv[1]) if sys.argv[1:] else 2000)
        print(f"{name:42} covers {covered:6.1%}   width {width:5.2f}")
