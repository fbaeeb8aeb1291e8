"""What is drawn is what the results hold."""

import shutil

import matplotlib
import numpy as np
import pandas as pd
import pytest

import childsim
from childsim.files import CORPORA
from childsim.views import run_view, style


def lines(axes, label):
    return [line for line in axes.lines if line.get_label() == label]


def panel(figure, title):
    (axes,) = [each for each in figure.axes if " ".join(each.get_title().split()) == title]
    return axes


def note(figure):
    return " ".join(figure.legends[0].get_title().get_text().split())


def test_curves_and_dots_are_the_results_and_targets_are_marked():
    before = dict(matplotlib.rcParams)
    results = childsim.run(learners=["dir-eo", "indir-pro-dp"], infants=50)
    figures = childsim.figures(results)
    for learner, tracked in results.trajectories.groupby("learner"):
        (curve,) = lines(panel(figures["learning"], "Adult reading"), learner)
        assert curve.get_ydata() == pytest.approx(tracked.groupby("age").p_adult.mean().values)
    axes = panel(figures["outcomes"], "Adult reading")
    names = [label.get_text() for label in axes.get_yticklabels()]
    dots = {
        names[int(x.get_ydata()[0])]: x.get_xdata()[0]
        for x in axes.lines
        if len(x.get_xdata()) == 1
    }
    assert dots == results.means.p_adult.droplevel("corpus").to_dict()
    targets = lines(panel(figures["outcomes"], "'one' is Nʹ"), "Adult target")
    assert [line.get_xdata()[0] for line in targets] == [1, 0]  # an adult's DP grammar has NP
    looking = panel(figures["learning"], "Looks at the familiar bottle")
    assert {0.587, 0.459} <= {line.get_ydata()[0] for line in looking.lines}
    heard, let_in = ([bar.get_width() for bar in axes.patches] for axes in figures["intake"].axes)
    assert (sum(heard), sum(let_in)) == (2 * 6058, 2985 + 6058)
    assert all(axes.get_xlabel() for figure in figures.values() for axes in figure.axes)
    assert dict(matplotlib.rcParams) == before


def test_figures_say_when_they_show_only_the_first_infants(monkeypatch):
    monkeypatch.setattr(run_view, "RANGE_FROM", 30)
    figures = childsim.figures(childsim.run(learner="dir-eo", infants=60, tracked=10))
    assert "the first 10 of 60 infants" in note(figures["learning"])
    assert "the first 30 of 60 infants" in note(figures["spread"])


def test_each_draw_gets_a_figure_of_its_groups():
    families = [{"name": "quiet", "talk": 0.05}, {"name": "chatty"}]
    results = childsim.run(
        learner="dir-filtered", infants=200, families=families, settings={"s": "uniform(2, 20)"}
    )
    figures, infants = childsim.figures(results), results.infants
    (curve,) = lines(figures["by-s"].axes[0], "dir-filtered")
    tenths = infants.sort_values("s")[["s", "p_adult"]].to_numpy().reshape(10, 20, 2).mean(axis=1)
    assert curve.get_xydata() == pytest.approx(tenths)
    axes = figures["by-family"].axes[0]
    drawn = [line.get_xdata()[0] for line in lines(axes, "dir-filtered")]
    means = infants.groupby("family").p_adult.mean()
    assert drawn == pytest.approx([means[each.get_text()] for each in axes.get_yticklabels()])


def test_many_populations_never_share_a_colour_in_one_plot():
    corpora = [{"name": f"c{n}", "counts": {"dir_ref_syn_amb": n}} for n in range(1, 10)]
    figures = childsim.figures(childsim.run(learner="regier-gahl", corpus=corpora, infants=1))
    shown = []
    for name in ("learning", "learning-2"):
        curves = [x for x in figures[name].axes[0].lines if x.get_label().startswith("regier")]
        assert len({curve.get_color() for curve in curves}) == len(curves)
        shown += [curve.get_label() for curve in curves]
    assert shown == [f"regier-gahl on c{n}" for n in range(1, 10)]


def test_a_declared_hypothesis_borrows_no_meaning_from_its_name():
    likelihoods = {"adult": {"a": 1}, "beh": {"a": 0.5, "b": 0.5}}
    results = childsim.run(
        phenomenon={"likelihoods": likelihoods},
        corpus={"a": 7, "b": 3},
        learner="counting",
        infants=10,
        generations=3,
    )
    figures = childsim.figures(results)
    assert [text.get_text() for text in figures["learning"].legends[0].texts] == ["counting"]
    (curve,) = lines(panel(figures["generations"], "Belief in beh"), "counting")
    assert list(curve.get_ydata()) == list(results.generations.query("measure == 'p_beh'")["mean"])
    assert "95% interval of the mean" in note(figures["generations"])


@pytest.mark.parametrize("table", ["infants", "trajectories", "generations"])
def test_a_table_from_another_run_is_refused(tmp_path, table):
    for seed in (1, 2):
        childsim.run(learner="dir-eo", infants=5, seed=seed, out=tmp_path / str(seed))
    shutil.copy(tmp_path / "2" / f"{table}.parquet", tmp_path / "1")
    with pytest.raises(childsim.InputError, match="not all from the same run"):
        childsim.figures(tmp_path / "1")


def test_the_replication_is_redrawn_from_its_own_numbers(tmp_path):
    replication = childsim.replicate()
    ours = replication.figures.set_index("id").value
    replication.save(tmp_path)
    curves = pd.read_csv(tmp_path / "pearl-lidz-figures-20-21.csv")
    assert (curves.events.min(), curves.events.max()) == (0, 4017)
    for row in curves[curves.events == 4017].itertuples():
        assert row.mean == pytest.approx(ours[f"{row.learner}/{row.measure}"], abs=1e-12)
    periods = pd.read_csv(tmp_path / "pearl-lidz-figure-a1.csv").set_index("t")
    assert periods["mean"][4017] == pytest.approx(ours["equal-opportunity/p_adult"], abs=1e-12)
    assert periods["mean"].loc[100:].to_numpy() == pytest.approx(0.171, abs=0.003)
    assert (np.diff(periods.high - periods.low) < 0).all()

    figures = childsim.figures(replication)
    assert len(figures) == 4
    for name in figures:
        assert (tmp_path / f"{name}.pdf").read_bytes().startswith(b"%PDF")
    (curve,) = lines(figures["pearl-lidz-figure-21"].axes[0], "No type II data")
    assert curve.get_ydata()[[0, -1]] == pytest.approx([0.25, ours["no-type-2/p_adult"]])
    table = figures["pearl-mis-table-2"]
    (curve,) = lines(panel(table, "Property is included"), "dir-eo")
    assert list(curve.get_ydata()) == [ours[f"dir-eo/s={s}/p_incl"] for s in (2, 5, 7, 10, 20, 49)]
    boxed = [line for axes in table.axes for line in lines(axes, "indir-pro: beyond the tolerance")]
    assert sum(len(line.get_xdata()) for line in boxed) == (~replication.figures.agrees).sum()


def test_lines_differ_in_colour_or_marker():
    assert len({(style.colour(place), style.marker(place)) for place in range(49)}) == 49


def test_a_few_childrens_lines_are_named():
    options = {"phenomenon": "wh-dependencies", "infants": 2, "settings": {"exposure": 200}}
    results = childsim.run(corpus=CORPORA / "questions", by="child", **options)
    figure = childsim.figures(results)["each-group-by-age"]
    lines = {line.get_label(): line for line in figure.axes[0].lines}
    for row in results.verdicts.itertuples():
        assert lines[row.corpus].get_ydata()[-1] == pytest.approx(row.mean)
        assert row.corpus in [text.get_text() for text in figure.legends[0].texts]
