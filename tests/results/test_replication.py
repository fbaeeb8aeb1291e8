import json

import pytest

import childsim


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_every_published_mean_agrees_but_for_the_known_differences(seed):
    replication = childsim.replicate(seed=seed)
    figures = replication.figures
    known = figures.known_difference.str.startswith("mean")
    assert (len(figures), known.sum()) == (95, 5)
    assert figures.agrees.tolist() == (~known).tolist()
    assert replication.examples.agrees.all()


def test_where_the_papers_and_their_equations_part():
    points = childsim.replicate().differences
    expected = [
        "0.297, not 0.865",
        "draw 0.003",
        "over learners",
        "give 0.126",
        "0.855",
        "gives 20",
    ]
    assert [text in point for text, point in zip(expected, points, strict=True)] == [True] * 6


def test_the_command(command):
    figures = json.loads(command("replicate", "--json").stdout)["figures"]
    assert figures[0]["id"] == "equal-opportunity/p_nbar"
    assert (figures[0]["published"], round(figures[0]["value"], 2), figures[0]["agrees"]) == (
        0.31,
        0.31,
        True,
    )
    printed = command("replicate").stdout
    assert "90 of 95" in printed
    assert "recalled" in printed
