from dataclasses import fields

import pytest

import childsim
from childsim.phenomena.anaphoric_one import PHENOMENON
from childsim.phenomena.anaphoric_one.events import Event, Thing, classify, misperceive
from childsim.phenomena.anaphoric_one.types import TYPES, type_named
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import make_scenario

RED, PURPLE, CUP = Thing("ball", "red"), Thing("ball", "purple"), Thing("cup", "red")


@pytest.mark.parametrize(
    ("form", "modifier", "negated", "scene", "kind"),
    [
        ("small", "red", True, (PURPLE,), "dir_unamb"),
        ("small", "red", False, (RED, PURPLE), "dir_ref_syn_amb"),
        ("small", None, False, (PURPLE,), "dir_syn_amb"),
        ("whole", "red", False, (RED,), "indir_unamb"),
        ("small", "red", False, (PURPLE, CUP), "different_property"),
        ("small", "red", True, (CUP,), "unknown_property"),
        ("unparsable", None, False, (), "ungrammatical"),
        ("whole", None, False, (RED,), "uninformative"),
    ],
)
def test_infants_classify_by_what_they_observe(form, modifier, negated, scene, kind):
    assert classify(Event("one", form, "ball", modifier, negated, scene)) == kind


def test_an_event_carries_no_label():
    event = PHENOMENON.examples["dir_unamb"][0]
    assert not {str(getattr(event, each.name)) for each in fields(event)} & set(TYPES)


def test_each_type_has_equally_many_events_and_one_way_to_be_mistaken():
    examples = PHENOMENON.examples
    assert len({len(events) for events in examples.values()}) == 1
    mistaken = {
        kind: {classify(misperceive(e)) for e in events} for kind, events in examples.items()
    }
    assert mistaken == {
        "dir_unamb": {"unknown_property"},
        "dir_ref_syn_amb": {"different_property"},
        "dir_syn_amb": {"dir_syn_amb"},
        "indir_unamb": {"uninformative"},
        "different_property": {"dir_ref_syn_amb"},
        "unknown_property": {"dir_unamb"},
        "ungrammatical": {"ungrammatical"},
    }


def test_utterances_are_made_only_when_asked_for_and_say_what_the_event_shows():
    first = PHENOMENON.examples["dir_ref_syn_amb"][0]
    assert "utterance" not in vars(first)
    assert first.utterance == "Look, a red bottle! Do you see another one?"
    for kind in TYPES:
        for event in PHENOMENON.examples[kind]:
            assert " ".join(filter(None, ["a", event.modifier, event.noun])) in event.utterance
            assert event.utterance[:-1].endswith(event.pronoun)
            assert ("n't" in event.utterance) == event.negated
            assert ("another" in event.utterance) == (event.form == "small")


WITH_PROPERTY = {"dir_unamb", "dir_ref_syn_amb", "different_property", "unknown_property"}


@pytest.mark.parametrize(
    ("learner", "passes"),
    [
        ("equal-opportunity", WITH_PROPERTY | {"dir_syn_amb", "ungrammatical"}),
        ("no-type-2", WITH_PROPERTY),
        ("semantics-only", WITH_PROPERTY - {"unknown_property"}),
        ("both-filters", WITH_PROPERTY - {"unknown_property"}),
        ("syntactocentric", WITH_PROPERTY),
        ("dir-unamb", {"dir_unamb"}),
        ("dir-filtered", WITH_PROPERTY),
        ("dir-eo", WITH_PROPERTY | {"dir_syn_amb"}),
        ("indir-pro", WITH_PROPERTY | {"dir_syn_amb", "indir_unamb"}),
    ],
)
def test_filters(learner, passes):
    assert set(Planner(make_scenario(learner=learner)).plans()[0].theories[0].passes) == passes


def test_a_filter_must_give_one_answer_for_each_type():
    def only_balls(event):
        return event.noun == "ball"

    with pytest.raises(childsim.InputError, match="one answer for each type"):
        childsim.run(learner=childsim.Learner(filter=only_balls, rule="pearl-mis"))


@pytest.mark.parametrize(
    ("typed", "kind"),
    [
        ("Type I", "dir_ref_syn_amb"),
        ("TYPE II AMBIGUOUS", "dir_syn_amb"),
        ("type-2", "dir_syn_amb"),
        ("Unambiguous", "dir_unamb"),
        ("DirRefSynAmb", "dir_ref_syn_amb"),
        (" different-property ", "different_property"),
    ],
)
def test_either_papers_names(typed, kind):
    assert type_named(typed) == kind
