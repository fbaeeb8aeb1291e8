"""Each rule against the equations as docs/models.md prints them, on every type of event."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import childsim
from childsim.phenomena.anaphoric_one.learners import RULES as ALL_RULES
from childsim.phenomena.anaphoric_one.types import TYPES

RULES = {rule.name: rule for rule in ALL_RULES}

EVERY_TYPE = dict.fromkeys(TYPES, 12)


def follow(rule, **values):
    """The types that one infant heard, in order, and its beliefs afterwards."""
    model = childsim.Model(
        learner=f"everything+{rule}", corpus=EVERY_TYPE, infants=1, settings=values
    )
    (infant,) = model.infants
    kinds = []
    while model.running:
        model.step()
        kinds.append(infant.kind)
    return kinds, infant.beliefs


@pytest.mark.parametrize("order", ["syntax-first", "semantics-first"])
@pytest.mark.parametrize(("confidence", "footnote"), [(1, False), (0.7, True)])
def test_pearl_lidz(order, confidence, footnote):
    t, c, p_noun = 70, 5, 0.3
    given = {"confidence": confidence, "type_2_semantics": footnote}
    kinds, beliefs = follow("pearl-lidz", t=t, c=c, p_noun=p_noun, order=order, **given)
    p = {"nbar": 0.5, "prop": 0.5}

    def step(which, phi, linked):
        change = (phi - p[which]) / (t + 1)
        for name in p if linked else [which]:
            p[name] = min(max(p[name] + change, 0), 1)

    def syntax(kind):
        if kind in ("dir_unamb", "dir_ref_syn_amb", "unknown_property"):
            step("nbar", confidence if kind == "dir_ref_syn_amb" else 1, True)
        if kind in ("dir_syn_amb", "different_property"):
            step("nbar", p_noun * p["nbar"] / (p_noun * p["nbar"] + 1 - p["nbar"]), False)

    def semantics(kind):
        if kind in ("dir_unamb", "dir_ref_syn_amb"):
            step("prop", p["prop"] / (p["prop"] + (1 - p["prop"]) / c), True)
        if kind == "different_property":
            step("prop", 0, True)
        if kind == "dir_syn_amb" and footnote:
            step("prop", 0.5, False)

    for kind in kinds[:t]:
        for analysis in (syntax, semantics) if order == "syntax-first" else (semantics, syntax):
            analysis(kind)
    assert len(kinds) > t
    expected = {"p_nbar": p["nbar"], "p_prop": p["prop"], "p_adult": p["nbar"] * p["prop"]}
    assert beliefs == pytest.approx(expected, abs=1e-12)


def test_random_order_is_a_fair_coin():
    def final(order):
        given = {"order": order, "t": 2}
        run = childsim.run(
            learner="no-type-2", corpus={"dir_unamb": 1}, infants=4000, settings=given
        )
        return run.infants.p_nbar

    first, second, random = final("syntax-first"), final("semantics-first"), final("random")
    assert set(random) == {first[0], second[0]}
    assert first[0] != second[0]
    assert (random == first[0]).mean() == pytest.approx(0.5, abs=0.03)


def test_pearl_mis():
    m, n, s, a, b = 2, 3, 4, 0.7, 0.4
    kinds, beliefs = follow("pearl-mis", m=m, n=n, s=s, a=a, b=b)
    w, nbar, incl = m / (m + n), [], []

    def reps(s):
        p, q = ((1 + sum(phis)) / (2 + len(phis)) for phis in (nbar, incl))
        return p, q, p * w * q, p * (1 - w) * (1 - q) / s, (1 - p) * (1 - q) / s

    for kind in kinds:
        p, q, rep1, rep2, rep3 = reps(s)
        z, bare = rep1 + rep2 + rep3, p * (1 - w) / (p * (1 - w) + 1 - p)
        for_nbar, for_incl = {
            "dir_unamb": ([1], [1]),
            "dir_ref_syn_amb": ([(rep1 + rep2) / z], [rep1 / z]),
            "dir_syn_amb": ([bare], []),
            "indir_unamb": ([], [1]),
            "different_property": ([bare], [0]),
        }.get(kind, ([], []))
        nbar += for_nbar
        incl += for_incl
    p, q, rep1, rep2, rep3 = reps(1)
    f = a * rep1 + b * (rep2 + rep3)
    expected = {"p_nbar": p, "p_incl": q, "p_adult": p * q, "p_beh": f / (rep1 + rep2 + rep3)}
    assert beliefs == pytest.approx(expected | {"p_rep_beh": a * rep1 / f}, abs=1e-12)


def test_dp():
    s, v = 4, 2.9 / (2.9 + 0.5)
    kinds, beliefs = follow("pearl-mis-dp", s=s, k=0.5)
    counts, incl = np.ones(3), []

    def shares(s):
        q = (1 + sum(incl)) / (2 + len(incl))
        weights = counts / counts.sum() * [q, v * (1 - q) / s, (1 - q) / s]
        return q, weights / weights.sum()

    for kind in kinds:
        weights, bare = shares(s)[1], counts * [0, v, 1] / (counts @ [0, v, 1])
        gain, phi = {
            "dir_unamb": ([1, 0, 0], [1]),
            "dir_ref_syn_amb": (weights, [weights[0]]),
            "dir_syn_amb": (bare, []),
            "different_property": (bare, [0]),
            "indir_unamb": (0, [1]),
        }.get(kind, (0, []))
        counts += gain
        incl += phi
    q, weights = shares(1)
    p = dict(zip(["p_np", "p_nbar", "p_n0"], counts / counts.sum(), strict=True))
    others = {"p_incl": q, "p_adult": p["p_np"] * q, "p_beh": weights @ [0.587, 0.459, 0.459]}
    assert beliefs == pytest.approx(p | others, abs=1e-12)


def test_learners_with_no_published_table():
    means = childsim.run(learners=["syntactocentric", "regier-gahl", "indir-pro-dp"]).means
    means = means.droplevel("corpus")
    assert means.loc["syntactocentric", ["p_nbar", "p_adult"]].tolist() == pytest.approx(
        [1, 0.930], abs=5e-4
    )
    assert means.p_adult["regier-gahl"] == 1
    dp = means.loc["indir-pro-dp", ["p_np", "p_nbar", "p_n0", "p_incl", "p_beh"]].tolist()
    assert dp == pytest.approx([0.081, 0.308, 0.610, 0.9995, 0.586], abs=0.006)


def test_regier_gahl_multiplies_the_odds():
    run = childsim.run(learner="regier-gahl", corpus={"dir_ref_syn_amb": 2}, settings={"c": 3})
    assert run.means.p_prop.item() == pytest.approx(0.9)


def test_p_nbar_is_held_at_exactly_one_under_any_filter():
    run = childsim.run(learner="everything+dir-unamb-nbar", corpus=EVERY_TYPE, infants=50)
    assert set(run.infants.p_nbar) == {1}


def extremes(setting):
    if setting.choices or isinstance(setting.default, bool):
        return st.sampled_from(setting.choices or (True, False))
    return st.sampled_from([setting.low, setting.high]) | st.floats(setting.low, setting.high)


@pytest.mark.parametrize("rule", RULES)
@settings(max_examples=40)
@given(data=st.data())
def test_no_accepted_setting_gives_nan(rule, data):
    options = {setting.name: extremes(setting) for setting in RULES[rule].settings}
    values = data.draw(st.fixed_dictionaries({}, optional=options))
    counts = data.draw(
        st.dictionaries(st.sampled_from(list(TYPES)), st.sampled_from([1, 400]), min_size=1)
    )
    run = childsim.run(learner=f"everything+{rule}", corpus=counts, settings=values, infants=8)
    measures = run.infants.filter(like="p_").to_numpy()
    assert ((measures >= 0) & (measures <= 1 + 1e-12)).all()


@pytest.mark.parametrize("rule", RULES)
def test_the_competing_antecedents_weights_add_up_to_one(rule):
    model = childsim.Model(learner=f"everything+{rule}", corpus=EVERY_TYPE, infants=1)
    (infant,) = model.infants
    while model.running:
        model.step()
        readings = RULES[rule].readings(infant.kind, infant.before, infant.settings)
        assert readings or infant.kind != "dir_ref_syn_amb"
        assert not readings or sum(each.weight for each in readings) == pytest.approx(1)
