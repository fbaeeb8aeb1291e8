import numpy as np
import pytest

import childsim
from childsim import InputError
from childsim.results.criterion import Criterion

# With n of these events, P&M's learner has p_nbar = p_incl = (1 + n) / (2 + n).
UNAMBIGUOUS = {"learners": "dir-unamb", "corpus": {"dir_unamb": 8}, "infants": 30}
BOTH = ["p_nbar>0.85", "p_incl<0.95"]  # so from 5 to 17 events


@pytest.mark.parametrize(
    "given", [["a>.5", "b c<1e-7"], "a>0.5 and b c<1e-7", "a > 0.5, b c < 1e-07", "a>.5&b c<1e-7"]
)
def test_ways_to_write_several_conditions(given):
    criterion = Criterion.read(given)
    assert criterion.conditions == (("a", ">", 0.5), ("b c", "<", 1e-7))
    assert Criterion.read(str(criterion)) == criterion


@pytest.mark.parametrize(
    "given", ["a>0,5", "a>.5 or b<.1", "a>.5 and", "a>.6 and a<.5", "", "a>5%"]
)
def test_what_cannot_be_meant_is_refused(given):
    with pytest.raises(InputError, match="success"):
        Criterion.read(given)


@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [
        ((0.6, 0.7), (0.1, 0.2), "succeeds"),
        ((0.4, 0.7), (0.1, 0.2), "unclear"),
        ((0.4, 0.7), (0.6, 0.7), "fails"),
        ((0.5, 0.5), (0.1, 0.2), "fails"),
        ((np.nan, np.nan), (0.1, 0.2), "unclear"),
    ],
)
def test_verdicts_rest_on_every_interval(a, b, verdict):
    rows = {name: {"ci_low": x[0], "ci_high": x[1]} for name, x in {"a": a, "b": b}.items()}
    assert Criterion.read("a>0.5 and b<0.5").verdict(rows) == verdict


def test_a_small_sample_leaves_every_experiment_unclear():
    """Scaled up, these 4 events give 0.99 to every infant. Their true rate could be far lower."""
    sample = {"counts": {"dir_unamb": 4}, "utterances": 10_000}
    options = UNAMBIGUOUS | {"corpus": sample}
    run = childsim.run(options).summary.set_index("measure").loc["p_nbar"]
    success = f"p_nbar>{(run.ci_low + run['mean']) / 2}"
    assert run.sd == 0
    sweep = childsim.sweep(options, vary={"talk": 1}, success=success).verdicts
    sets = childsim.search_filters(options, success=success).sets
    search = childsim.search_threshold(
        options, setting="talk", between=(1, 2), points=2, success=success
    )
    for row in (sweep.iloc[0], sets.iloc[-1], search.curve.iloc[0]):
        assert (row.verdict, row.ci_low) == ("unclear", pytest.approx(run.ci_low))
    pair = childsim.looking(options).comparisons.iloc[0]
    assert pair.needed_low < pair.needed < pair.needed_high


def test_a_scenarios_own_success_is_heeded_and_can_be_changed_on_a_finished_sweep(tmp_path):
    for success, verdict in (("p_nbar>0.85", "succeeds"), ("p_nbar>0.95", "fails")):
        sweep = childsim.sweep(UNAMBIGUOUS | {"success": success}, vary={"s": 2}, out=tmp_path)
        assert sweep.verdicts.verdict.item() == verdict
    assert childsim.rerun(tmp_path).verdicts.verdict.item() == "succeeds"


def test_every_experiment_heeds_all_the_conditions():
    sweep = childsim.sweep(UNAMBIGUOUS, vary={"dir_unamb": [4, 5, 17, 19], "s": 2}, success=BOTH)
    assert sweep.verdicts.verdict.tolist() == ["fails", "succeeds", "succeeds", "fails"]
    found = childsim.search_threshold(
        UNAMBIGUOUS, setting="dir_unamb", between=(0, 32), success=BOTH
    )
    assert found.thresholds.threshold.tolist() == [5, 17]
    for count, verdict in ((8, "succeeds"), (30, "fails")):
        sets = childsim.search_filters(UNAMBIGUOUS, corpus={"dir_unamb": count}, success=BOTH).sets
        assert sets.verdict.tolist() == ["fails", verdict]
