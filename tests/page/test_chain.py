"""One step's chain, and `childsim run --trace`."""

import json

import pytest
from typer.testing import CliRunner

import childsim
from childsim.cli import app
from childsim.phenomena.anaphoric_one.learners import LEARNERS
from childsim.phenomena.anaphoric_one.types import TYPES
from childsim.views.chain import first_steps
from childsim.views.chain.html import chain_html
from childsim.views.chain.text import chain_text

EVERY_TYPE = dict.fromkeys(TYPES, 4)


def plans(**options):
    return childsim.Model(**{"infants": 5} | options).plans


def test_a_first_event_has_the_worked_values():
    (plan,) = plans(learners="dir-eo", corpus={"dir_ref_syn_amb": 1}, settings={"s": 2})
    (chain,) = first_steps(plan, 10)
    thing, w = chain.heard.mentioned, 1 / 3.9
    reps = [w / 4, (1 - w) / 8, 1 / 8]
    assert [(each.category, each.words) for each in chain.readings] == [
        ("N′", f"{thing.colour} {thing.noun}"),
        ("N′", thing.noun),
        ("N⁰", thing.noun),
    ]
    assert [each.weight for each in chain.readings] == pytest.approx([r / sum(reps) for r in reps])
    assert (chain.before["p_incl"], round(chain.after["p_incl"], 3)) == (0.5, 0.409)


def test_every_learners_trace_is_unbroken_and_ends_where_the_run_does():
    noise = {"miss_rate": 0.2, "mistake_rate": 0.3, "slip_rate": 0.1}
    options = {"learners": list(LEARNERS), "corpus": EVERY_TYPE, "settings": noise, "infants": 5}
    infants = childsim.run(engine="agents", **options).infants.set_index(["learner", "infant"])
    for plan in plans(**options):
        chains = first_steps(plan, 100, number=3)
        assert [each.heard.number for each in chains] == list(range(1, 29))
        assert [each.before for each in chains[1:]] == [each.after for each in chains[:-1]]
        final = infants.loc[plan.learner, 3]
        assert chains[-1].after == pytest.approx({k: final[k] for k in chains[-1].after}, abs=1e-12)
        for chain in chains:
            assert chain.passed == (chain.kind in plan.theories[0].passes)
            assert chain.passed or chain.before == chain.after
            assert not chain.readings or sum(r.weight for r in chain.readings) == pytest.approx(1)
            assert chain_html(chain).count('class="tree"') == len(chain.readings)


@pytest.mark.parametrize(
    ("setting", "kind", "in_html", "in_text"),
    [
        ("miss_rate", None, "missed this event", "missed this event"),
        ("mistake_rate", "different_property", "mistook the scene", "mistaken for a"),
    ],
)
def test_a_lapse_is_shown_as_one(setting, kind, in_html, in_text):
    options = {"learners": "dir-eo", "corpus": {"dir_ref_syn_amb": 1}}
    (lapse,) = first_steps(plans(settings={setting: 1}, **options)[0], 1)
    (plain,) = first_steps(plans(**options)[0], 1)
    assert (lapse.kind, lapse.heard.scene) == (kind, plain.heard.scene)
    assert in_html in chain_html(lapse) and in_html not in chain_html(plain)
    assert in_text in chain_text(lapse) and in_text not in chain_text(plain)


def test_the_command_prints_the_chain_as_text_or_inside_its_json():
    command = ["run", "--learner", "equal-opportunity", "--infants", "3", "--engine", "agents"]
    command += ["--set", "events=20", "--set", "t=4017", "--trace", "2"]
    text = CliRunner().invoke(app, command).stdout
    output = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    first, second = output["trace"]["equal-opportunity"]
    assert (first["kind"], round(first["after"]["p_nbar"], 6)) == ("dir_syn_amb", 0.499925)
    assert "0.500000 -> 0.499925" in text and second["utterance"] in text
    assert "event 3" not in text and "equal-opportunity" in output["learners"]
