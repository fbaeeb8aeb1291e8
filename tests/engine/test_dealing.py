"""Dealing, altering and tallying in vector code, each against a plain way to the same answer."""

import numpy as np
import pytest

from childsim.engine import streams
from childsim.engine.compiled.lanes import LANES
from childsim.engine.compiled.large_urn import LargeUrn
from childsim.engine.compiled.tally import OutcomeTally
from childsim.engine.compiled.urn import FEW_LABELS, NOTHING, Urn, as_changes

INFANTS = 3 * LANES + 7


def by_infant(dealt, events):
    """A row for each infant, filled out with NOTHING."""
    rows = np.full((len(dealt.labels), LANES, events), NOTHING)
    for own, labels, length in zip(rows, dealt.labels, dealt.lengths, strict=True):
        own[:, :length] = labels[:length].T
    return rows.reshape(-1, events)[:INFANTS]


def uneven_counts(random, outcomes, most):
    """Each block lacks some outcomes, which one infant may yet have. The third has no events."""
    held = random.random((outcomes, 4)) < 0.6
    held[:, 2] = False
    counts = random.integers(most, size=(outcomes, INFANTS)) * held.repeat(LANES, 1)[:, :INFANTS]
    counts[random.integers(outcomes), random.integers(LANES)] += 1
    return counts


def filled(kind, weights, *, replace, purpose="events"):
    urn = kind(streams.stream(1, purpose, np.arange(INFANTS)), replace=replace)
    urn.fill(weights)
    return urn


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize(
    ("outcomes", "most"), [(1, 900), (2, 700), (5, 300), (7, 3), (6, 30_000), (FEW_LABELS, 20)]
)
def test_both_urns_deal_the_same_and_the_tally_counts_it(outcomes, most, replace):
    random = np.random.default_rng(outcomes)
    counts = uneven_counts(random, outcomes, most)
    urn, large = (filled(kind, counts, replace=replace) for kind in (Urn, LargeUrn))
    tally, heard = OutcomeTally(outcomes, INFANTS), np.zeros_like(counts)
    for events in 1, 6, 253, 600, 3:
        due = np.minimum(counts.sum(axis=0) - heard.sum(axis=0), events)
        due[random.integers(INFANTS, size=9)] //= 2
        dealt = urn.deal(due)
        rows = by_infant(dealt, events)
        assert (rows == by_infant(large.deal(due), events)).all()
        tally.add(dealt)
        heard += [(rows == outcome).sum(axis=1) for outcome in range(outcomes)]
        assert (tally.counts == heard).all()
        assert replace or (urn.left() == counts - heard).all()


@pytest.mark.parametrize("keep", [False, True])
@pytest.mark.parametrize("labels", [2, 9, FEW_LABELS])
def test_each_event_is_changed_by_the_cause_that_it_drew(labels, keep):
    random = np.random.default_rng(labels)
    swaps = [dict(enumerate(random.permutation(labels)[:some])) for some in (1, 0, labels, 0, 2)]
    lost = [False, True, False, False, False]
    becomes = np.array([[own.get(n, n) for n in [*range(labels), NOTHING]] for own in swaps])
    becomes[lost] = NOTHING
    chances = uneven_counts(random, len(swaps), 9)
    chances[3] += chances.sum(axis=0) == 0
    urn = filled(Urn, np.ones((labels, 1)), replace=True)
    noise, plain = (filled(k, chances, replace=True, purpose="noise") for k in (Urn, LargeUrn))
    for events in 1, 40, 9:
        due = random.integers(events + 1, size=INFANTS)
        dealt, causes = urn.deal(due), by_infant(plain.deal(due), events)
        before = by_infant(dealt, events)
        kept = noise.alter(dealt.labels, as_changes(swaps, lost), due, keep=keep)
        assert (by_infant(dealt, events) == becomes[causes, before]).all()
        assert (by_infant(kept, events) == causes).all() if keep else kept is None
