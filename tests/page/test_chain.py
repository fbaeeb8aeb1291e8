"""One step's chain, and `childsim run --trace`."""

import json
import re

import pytest
from typer.testing import CliRunner

import childsim
from childsim.cli import app
from childsim.phenomena.anaphoric_one.events import classify
from childsim.phenomena.anaphoric_one.learners import LEARNERS
from childsim.phenomena.anaphoric_one.page.sentences import SCENES, typed_event
from childsim.phenomena.anaphoric_one.types import TYPES
from childsim.views.chain import first_steps
from childsim.views.chain.html import chain_html
from childsim.views.chain.text import chain_text

BOTH, WITH, WITHOUT, NOTHING = SCENES
EVERY_TYPE = dict.fromkeys(TYPES, 4)


def plans(**options):
    return childsim.Model(**{"infants": 5} | options).plans


def test_a_first_event_has_the_worked_values():
    (plan,) = plans(learners="dir-eo", corpus={"dir_ref_syn_amb": 1}, settings={"s": 2})
    (chain,) = first_steps(plan, 10)
    thing, w = chain.heard.pictures["mentioned"].data, 1 / 3.9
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
    assert (lapse.kind, lapse.heard.pictures) == (kind, plain.heard.pictures)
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


@pytest.mark.parametrize("learner", ["indir-pro", "indir-pro-dp"])
def test_each_belief_moves_towards_the_weight_that_the_line_names(learner):
    measures = {"NP": "p_np", "N′": "p_nbar", "the property": "p_incl"}
    named = 0
    for chain in first_steps(plans(learners=learner, corpus=EVERY_TYPE)[0], 28):
        for name, weight in re.findall(r"(NP|N′|the property) (\d\.\d+)", chain.change):
            before, after = chain.before[measures[name]], chain.after[measures[name]]
            assert min(before, float(weight)) - 5e-4 < after < max(before, float(weight)) + 5e-4
            named += 1
    assert named > 20


@pytest.mark.parametrize("kind", ["dir_syn_amb", "dir_ref_syn_amb"])
def test_pearl_and_lidzs_line_gives_the_step_and_then_says_why_learning_stopped(kind):
    one, measure = ("syntactic", "p_nbar") if kind == "dir_syn_amb" else ("semantic", "p_prop")
    settings = {"t": 2, "analyses": one}
    (plan,) = plans(learners="equal-opportunity", corpus={kind: 3}, settings=settings)
    _, last, late = first_steps(plan, 3)
    (weight,) = re.findall(r"1/3 of the way.*(\d\.\d+)", last.change)
    before = last.before[measure]
    assert last.after[measure] == pytest.approx(before + (float(weight) - before) / 3, abs=2e-4)
    assert late.before == late.after and not late.readings and "(t = 2)" in late.change


def test_no_arrow_stands_between_numbers_that_read_the_same():
    (plan,) = plans(learners="equal-opportunity", corpus={"dir_syn_amb": 1}, settings={"t": 1e8})
    (chain,) = first_steps(plan, 1)
    assert chain.before != chain.after and not re.search("[▲▼]", chain_html(chain))


@pytest.mark.parametrize(
    ("sentence", "scene", "kind", "mentioned"),
    [
        ("Look, a red ball! I don’t see another one", WITHOUT, "dir_unamb", "red ball"),
        ("Look, a red ball! There isn't another one.", NOTHING, "unknown_property", "red ball"),
        ("Look, a red ball! I don't see another one.", BOTH, "uninformative", "red ball"),
        ("a square box, and another one", WITH, "dir_ref_syn_amb", "square box"),
        ("See the shiny spoons? I like those ones", WITHOUT, "different_property", "shiny spoon"),
        ("Here is a zebra. Where's the other one?", WITH, "dir_syn_amb", "zebra"),
        ("A red ball! Do you see the blue one?", BOTH, "dir_syn_amb", "ball"),
        ("I have a fluffy dog. Do you want one?", WITH, "indir_unamb", "fluffy dog"),
        ("The red ball fell. Get it.", WITH, "indir_unamb", "red ball"),
        ("Here is a cup. Do you want it?", WITH, "uninformative", "cup"),
    ],
)
def test_a_typed_sentence_and_a_scene_make_an_event(sentence, scene, kind, mentioned):
    event = typed_event(sentence, scene)
    assert (classify(event), f"{event.modifier or ''} {event.noun}".strip()) == (kind, mentioned)


@pytest.mark.parametrize("sentence", ["", "I want one", "I have one red ball", "It is raining"])
def test_a_sentence_with_no_antecedent_is_refused(sentence):
    with pytest.raises(childsim.InputError, match="name a thing"):
        typed_event(sentence, BOTH)


def test_the_grammars_own_sentences_keep_their_type_when_typed():
    corpus = {kind: 12 for kind in TYPES if kind != "ungrammatical"}
    scenes = {"dir_unamb": WITHOUT, "different_property": WITHOUT, "unknown_property": NOTHING}
    for chain in first_steps(plans(learners="dir-eo", corpus=corpus)[0], 100):
        event = typed_event(chain.heard.utterance, scenes.get(chain.kind, WITH))
        assert classify(event) == chain.kind, chain.heard.utterance
