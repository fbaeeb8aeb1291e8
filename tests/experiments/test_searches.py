import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import childsim
from childsim import InputError
from childsim.experiments.searches import crossings
from childsim.results.criterion import Criterion

COUNTS = {"dir_unamb": 6, "dir_ref_syn_amb": 40, "dir_syn_amb": 90, "indir_unamb": 30}
SUBSETS = [list(own) for size in range(5) for own in combinations(COUNTS, size)]
# With only these events, P&M's learner has p_nbar = p_incl = (1 + n) / (2 + n).
UNAMBIGUOUS = {"learners": "dir-unamb", "setting": "dir_unamb", "infants": 30}
UNAMBIGUOUS["corpus"] = {"dir_unamb": 1}


def roles(search):
    return search.types.set_index("type").role.to_dict()


@pytest.mark.parametrize(
    ("rule", "variant", "settings"),
    [
        ("pearl-mis", "", {}),
        ("pearl-lidz", "t follows the intake", {}),
        ("pearl-lidz", "t held at 166", {"t": 166}),
    ],
)
def test_the_filter_search_agrees_with_brute_force(rule, variant, settings):
    options = {"corpus": COUNTS, "infants": 60}
    search = childsim.search_filters(rule=rule, success="p_adult>0.4", **options)
    learners = [
        {"name": ",".join(own) or "nothing", "filter": own, "rule": rule} for own in SUBSETS
    ]
    runs = childsim.run(learners=learners, settings=settings, **options).summary
    runs = runs[runs.measure == "p_adult"]
    sets = search.sets[search.sets.variant == variant]
    assert sets["filter"].tolist() == runs.learner.tolist()
    assert sets.lets_in_dir_unamb.tolist() == ["dir_unamb" in own for own in SUBSETS]
    assert sets["mean"].tolist() == runs["mean"].tolist()

    wins = [set(own) for own, low in zip(SUBSETS, runs.ci_low, strict=True) if low > 0.4]
    assert 0 < len(wins) == (runs.ci_high > 0.4).sum() < 16
    least = [own for own in wins if not any(other < own for other in wins)]
    assert [set(each.split(",")) for each in sets["filter"][sets.minimal]] == least
    types = search.types[search.types.variant == variant].groupby("role").type.agg(set)
    assert types.get("must be let in", set()) == set.intersection(*wins)
    assert types.get("must be kept out", set()) == COUNTS.keys() - set.union(*wins)


def test_the_learner_that_neither_paper_ran(command, tmp_path):
    done = command("search-filters", "--rule", "pearl-mis", "--set", "s=2", "--out", "f", "--json")
    found = json.loads(done.stdout)
    means = pd.DataFrame(found["summary"]).set_index(["filter", "measure"])["mean"]
    assert means["dir_ref_syn_amb,indir_unamb", "p_nbar"] == pytest.approx(0.994, abs=0.001)
    types = pd.read_csv(tmp_path / "f" / "types.csv").set_index("type").role
    assert types[["indir_unamb", "dir_syn_amb", "dir_unamb"]].tolist() == [
        "must be let in",
        "must be kept out",
        "not in the input",
    ]
    assert (tmp_path / "f" / "figures" / "filters.png").exists()


def test_no_filter_succeeds_once_pearl_and_lidz_step_is_held():
    sets = childsim.search_filters(rule="pearl-lidz", infants=100).sets
    best = sets.groupby("variant")["mean"].max().round(3).to_dict()
    assert best == {"t follows the intake": 0.865, "t held at 4017": 0.297}


def test_a_role_that_rests_on_an_unclear_set_is_unclear():
    options = {"corpus": {"dir_unamb": 20, "dir_syn_amb": 20}, "infants": 40}
    both = childsim.run(learners="pearl-mis", **options).means.p_adult.item()
    search = childsim.search_filters(rule="pearl-mis", success=f"p_adult>{both:.6f}", **options)
    assert search.sets.verdict.tolist() == ["fails", "succeeds", "fails", "unclear"]
    assert (roles(search)["dir_unamb"], roles(search)["dir_syn_amb"]) == (
        "must be let in",
        "unclear",
    )


def test_types_that_only_noise_makes_are_searched():
    options = {"corpus": {"dir_ref_syn_amb": 50}, "settings": {"slip_rate": 0.2}, "infants": 30}
    found = roles(childsim.search_filters(rule="regier-gahl", **options))
    assert found["different_property"] == "must be kept out"


def test_a_declared_phenomenon_needs_its_own_criterion():
    scenario = {"phenomenon": {"likelihoods": {"A": {"a": 1}, "B": {"b": 1}}}, "infants": 30}
    scenario |= {"corpus": {"a": 30, "b": 70}, "learners": "counting"}
    with pytest.raises(InputError, match="what counts as success"):
        childsim.search_filters(scenario)
    search = childsim.search_filters(scenario, success="p_B<0.1")
    assert roles(search) == {"a": "must be let in", "b": "must be kept out"}


@pytest.mark.parametrize(
    ("options", "side", "needed"),
    [
        ({}, "above", 8),  # (9 / 10)² is the first above 0.8
        ({"by_age": 15}, "above", 32),  # a quarter of them have come by then
        ({"success": "p_nbar<0.95"}, "below", 17),
    ],
)
def test_a_count_agrees_with_its_closed_form(options, side, needed):
    search = childsim.search_threshold(**UNAMBIGUOUS, between=(0, 400), points=5, **options)
    (row,) = search.thresholds.itertuples()
    assert (row.finding, row.succeeds) == ("one crossing", side)
    assert row.ci_low == row.threshold == row.ci_high == needed


def test_the_age_of_success_agrees_with_its_closed_form():
    curve = childsim.search_threshold(**UNAMBIGUOUS, between=(0, 64), points=5).curve
    curve = curve.set_index("value")
    assert curve.age[[8, 16, 32, 64]].tolist() == [18, 16, 15, 14.5]
    assert curve.age[curve.index < 8].isna().all()
    assert curve.age_low.equals(curve.age) and curve.age_high.equals(curve.age)


def test_a_setting_agrees_with_its_closed_form(command, tmp_path):
    """Regier & Gahl's odds are c³ after three events, and 0.8 is odds of 4."""
    (tmp_path / "three.csv").write_text("type,count\ndir_unamb,3\n")
    options = ["--learner", "regier-gahl", "--corpus", "three.csv", "--infants", 30, "--out", "t"]
    done = command("search-threshold", "--setting", "c", "--between", 1, 100, *options)
    assert "c ≥ 1.587" in done.stdout
    (row,) = pd.read_csv(tmp_path / "t" / "thresholds.csv").itertuples()
    assert row.ci_low <= 4 ** (1 / 3) <= row.ci_high < row.ci_low * 1.0002
    assert (tmp_path / "t" / "figures" / "threshold.svg").exists()


def test_a_noisy_threshold_agrees_with_a_sweep_of_every_count():
    options = {"learners": "dir-eo", "corpus": {"dir_unamb": 30}, "infants": 30, "seed": 4}
    search = childsim.search_threshold(setting="dir_syn_amb", between=(0, 120), points=7, **options)
    (row,) = search.thresholds.itertuples()
    cells = childsim.sweep(vary={"dir_syn_amb": "0:120"}, **options).summary
    cells = cells[cells.measure == "p_adult"].set_index("dir_syn_amb")
    assert row.succeeds == "below"
    assert cells["mean"][row.threshold] > 0.8 >= cells["mean"][row.threshold + 1]
    assert cells.ci_low[row.ci_low] > 0.8 >= cells.ci_high[row.ci_high + 1]
    assert row.ci_low < row.ci_high
    assert search.curve.set_index("value")["mean"].equals(cells["mean"][search.curve.value])


def test_the_interval_covers_the_true_threshold_95_times_in_100():
    """On a straight line, with each cell's error shared as pairing shares it."""
    criterion, covered = Criterion.read("p>0.8"), 0
    for error in stats.norm.ppf((np.arange(200) + 0.5) / 200) * 0.01:

        def read(value, error=error):
            mean = value + error
            verdict = criterion.verdict({"p": {"ci_low": mean - 0.0196, "ci_high": mean + 0.0196}})
            return crossings.Judgement(verdict, mean > 0.8)

        curve = {value: read(value) for value in np.linspace(0, 1, 8)}
        (bracket,) = crossings.brackets(curve)
        while values := crossings.to_try(curve, bracket, False):
            curve |= {value: read(value) for value in values}
        found = crossings.crossing(curve, bracket, False)
        covered += found["ci_low"] <= 0.8 <= found["ci_high"]
    assert covered == 190


@pytest.mark.parametrize(
    ("between", "finding"), [((0, 7), "never succeeds"), ((8, 99), "always succeeds")]
)
def test_no_crossing(between, finding):
    (row,) = childsim.search_threshold(**UNAMBIGUOUS, between=between).thresholds.itertuples()
    assert row.finding == finding and np.isnan(row.threshold)


def test_several_crossings():
    def humped(kind, p_adult=0.0, *, x=0.0):
        return 4 * x * (1 - x)

    options = {"learners": humped, "corpus": {"dir_unamb": 1}, "infants": 30}
    found = childsim.search_threshold(setting="x", between=(0, 1), points=5, **options).thresholds
    assert set(found.finding) == {"several crossings"}
    assert found.succeeds.tolist() == ["above", "below"]
    assert found.threshold.tolist() == pytest.approx([0.5 - 0.05**0.5, 0.5 + 0.05**0.5], rel=2e-4)


def test_a_curve_that_stays_near_the_level_has_no_clear_crossing():
    options = {"learners": "dir-eo", "corpus": COUNTS, "infants": 30}
    level = childsim.run(**options).means.p_adult.item()
    search = childsim.search_threshold(
        setting="s", between=(9.99, 10.01), success=f"p_adult>{level:.6f}", points=3, **options
    )
    assert search.thresholds.finding.item() == "no clear crossing"
    assert "may cross there" in search.notes[-1]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"between": (9, 2)}, "lower first"),
        ({"between": (0.5, 2)}, "whole numbers"),
        ({"between": (-1, 2)}, "must be from 0"),
        ({"setting": "hold_nbar", "between": (0, 1)}, "is a number"),
        ({"by_age": 19}, "by_age"),
        ({"points": 1}, "points"),
        ({"infants": 5}, "from 30"),
        ({"success": "p_prop>0.5"}, "unknown measure"),
        ({"out": __file__}, "already exists"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(InputError, match=words):
        childsim.search_threshold(**UNAMBIGUOUS | {"between": (0, 9)} | options)
