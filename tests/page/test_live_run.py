"""What the page computes and chooses, without a browser."""

import gc
import os
import re
import resource
import shlex
import weakref
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple
from urllib.parse import quote

import pytest
from typer.testing import CliRunner

import childsim
from childsim.cli import app
from childsim.scenario.scenario import make_scenario
from childsim.views.chain import first_steps
from childsim.views.page.dialogs import save
from childsim.views.page.live_run import LiveRun
from childsim.views.page.setups import OTHER_CORPUS, OWN_FILTER, SetupMenu
from childsim.views.page.tab import Tab

TRANSCRIPT = Path(__file__).parents[2] / "corpora" / "example.cha"
LATER = {"from_age": 15.3, "corpus": {"dir_unamb": 9, "indir_unamb": 200}}
HOUSEHOLDS = {
    "corpus": {"dir_unamb": 5, "dir_ref_syn_amb": 40, "dir_syn_amb": 150},
    "learners": ["dir-eo", {"name": "mixed", "mix": {"dir-filtered": 0.5, "no-type-2": 0.5}}],
    "families": [
        {"talk": 0.2, "caregivers": [{"name": "mother"}, {"name": "father"}]},
        {"schedule": [{"from_age": 14}, LATER]},
    ],
    "settings": {"miss_rate": 0.1, "mistake_rate": 0.1, "talk": "uniform(0.5, 2)"},
    "infants": 12,
}


def menu(*scenario, **options):
    return SetupMenu(make_scenario(*scenario, **options))


@pytest.mark.parametrize("engine", ["compiled", "agents"])
def test_any_mixture_of_strides_gives_the_runs_numbers(engine):
    options = HOUSEHOLDS | {"generations": 2, "engine": engine}
    run, results = LiveRun(menu(options).first), childsim.run(options)
    run.next_generation()
    while run.model.running:
        for stride in ("event", "day", "event", "month"):
            run.step(stride)
        run.skip_to("dir_ref_syn_amb")
    learners = [plan.learner for plan in run.plans]
    for row in results.generations.itertuples():
        shown = run.generations[row.generation - 1].spreads[learners.index(row.learner)]
        assert shown[row.measure] == pytest.approx((row.mean, row.low, row.high), abs=1e-12)
    for row in results.intake.itertuples():
        tally = run.tally(learners.index(row.learner))
        assert tally[row.type] == pytest.approx((row.taken_in, row.heard))
    assert run.tally(0)["(missed)"][1] > 0


@pytest.mark.parametrize("number", range(4))
def test_the_chain_shown_is_always_the_infants_latest_event(number):
    run = LiveRun(menu(HOUSEHOLDS).first, number, lead=1)
    traces = [first_steps(plan, 10_000, number) for plan in run.plans]
    for stride in ("event", "event", "month", "day", "event") * 4:
        before = run.follower(1).chain.heard
        run.step(stride)
        so_far = [sum(c.heard.age <= run.model.age + 1e-9 for c in trace) for trace in traces]
        assert [run.follower(plan).chain for plan in (0, 1)] == [
            trace[so_far[0] - 1] for trace in traces
        ]
        if stride == "event" and run.model.running:
            assert so_far[0] == (before.number if before else 0) + 1


def test_the_curve_passes_through_the_models_values():
    options = {"learners": "dir-eo", "infants": 20}
    run, model = LiveRun(menu(**options).first), childsim.Model(**options)
    for _ in range(4):
        run.step("month")
    assert len(run.history) > 15 and not run.model.running
    for age, (spreads,) in run.history:
        model.fast_forward(age=age)
        assert spreads["p_nbar"].mean == pytest.approx(model.beliefs().p_nbar.mean(), abs=1e-12)


def test_skipping_visits_each_rare_event_and_then_stays_put():
    tab = Tab(menu(learners="dir-eo", corpus="pearl-lidz-2009", infants=3))
    for _ in range(10):
        tab.skip_to("dir_unamb")
        assert tab.run.follower(0).chain.kind == "dir_unamb" and not tab.snapshot.message
    age = tab.snapshot.link.age
    tab.skip_to("dir_unamb")
    assert tab.snapshot.link.age == age and "no more" in tab.snapshot.message


def test_learners_share_a_corpus_and_the_page_says_whose_was_changed():
    setup = menu(learners=["dir-eo", "no-type-2"], infants=2).first
    assert [plan.corpus for plan in setup.plans] == ["pearl-mis-2016"] * 2
    assert "no-type-2 hears pearl-mis-2016 here" in setup.notes[0]


def test_a_new_filter_keeps_the_rest_of_the_learner():
    own = {"name": "mine", "rule": "dir-unamb-nbar", "settings": {"s": 3}}
    offered = menu(learners=[own], infants=2, settings={"n": 1 / 3})
    choices = replace(offered.first.text, learners=(("mine", "small-one"),))
    (theory,) = offered.check(choices).plans[0].theories
    assert theory.name == "small-one+mine" and "dir_syn_amb" in theory.passes
    assert [theory.settings[name] for name in ("s", "hold_nbar", "n")] == [3, True, 1 / 3]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"infants": "many"}, "^Infants: type a whole number, not 'many'$"),
        ({"infants": " "}, "^Infants: type a whole number$"),
        ({"infants": "1,5"}, "whole number, not '1,5'"),
        ({"corpus": "corpora/example.cha"}, "unknown corpus"),
        ({"infants": "150,000"}, "at most 200,000 infants"),
        ({"generations": "0"}, "generations count"),
        ({"settings": {"miss_rate": "2"}}, "setting miss_rate must be from 0 to 1"),
        ({"corpus": OTHER_CORPUS, "path": " "}, "give the path"),
        ({"corpus": OTHER_CORPUS, "path": "nowhere.csv"}, "nowhere.csv: no such file"),
        ({"learners": (("half", OWN_FILTER),)}, "is a mix with 'dir-eo'"),
    ],
)
def test_a_bad_choice_is_refused(change, message):
    part = {"name": "dir-eo", "settings": {"s": 2}}
    offered = menu(learners=[part, {"name": "half", "mix": {"dir-eo": 1}}], infants=2)
    with pytest.raises(childsim.InputError, match=message):
        LiveRun(offered.check(replace(offered.first.text, **change)))


def test_a_step_that_fails_is_never_shown():
    def fragile(kind, p_nbar=0.5, seen=0):
        return p_nbar + 0.01 / (3 - seen), seen + 1

    tab = Tab(menu(learners=[fragile], engine="agents", infants=2))
    first = tab.snapshot
    tab.watch(stride="day")
    tab.step()
    tab.watch(infant=1)
    assert "fragile" in tab.snapshot.message and not tab.running
    assert (tab.snapshot.link.age, tab.snapshot.population) == (14, first.population)
    tab.reset()
    assert tab.running and not tab.snapshot.message


def test_any_infant_of_a_later_generation_shows_its_latest_event():
    run = LiveRun(menu(HOUSEHOLDS, generations=2).first)
    run.next_generation()
    run.step("month")
    for number in range(6):
        run.follow(number)
        for place, plan in enumerate(run.plans):
            chain = run.follower(place).chain
            assert chain.heard and chain.after == run.model.infant(plan.learner, number).beliefs


def test_a_link_brings_back_the_same_page():
    offered = menu(HOUSEHOLDS)
    tab = Tab(offered)
    tab.start(offered.check(replace(offered.first.text, seed="1,234", generations="2")))
    tab.watch(infant=3, plans=(1,), measure="p_nbar", view="infant")
    tab.next_generation()
    tab.skip_to("dir_ref_syn_amb")
    again = Tab(menu(HOUSEHOLDS), tab.snapshot.link.query[1:]).snapshot
    assert (again.link, again.chain, again.message) == (tab.snapshot.link, tab.snapshot.chain, "")
    assert again.population.partition("Now")[2] == tab.snapshot.population.partition("Now")[2]
    assert "can't be opened" in Tab(offered, tab.snapshot.link.query[1:-9]).snapshot.message


def test_a_link_of_format_1_opens():
    stored = Path(__file__).with_name("link-format-1.json").read_text()
    link = Tab(menu(infants=2), f"run={quote(stored)}").snapshot.link
    assert (link.setup.seed, link.age, link.watched.infant) == ("7", 14.5, 4)


def test_a_mutated_link_opens_or_says_why_not():
    offered = menu(infants=2, learner="dir-eo", settings={"s": 3, "events": 30}, generations=2)
    link, rng, refused = Tab(offered).snapshot.link.model_dump_json(), Random(1), 0
    values = list(re.finditer(r'(?<=[:\[])("[^"]*"|[\d.]+)', link))
    odd = "null", "-1", "0", "1e308", "[]", '""', '"0"', '"nan"', '"a+b+c"', '"uniform("', "9" * 30
    mutated = [link[: x.start()] + new + link[x.end() :] for x in values for new in odd]
    for text in *rng.sample(mutated, 100), *(link[:end] for end in range(1, len(link), 60)):
        tab = Tab(offered, f"run={quote(text)}")
        refused += tab.snapshot.message.startswith("This link can't be opened")
        tab.step()
        assert not tab.snapshot.failed
    assert 40 < refused < 100


def test_a_link_alone_never_reads_a_file():
    first = menu(infants=2)
    tab, text = Tab(first), replace(first.first.text, corpus=OTHER_CORPUS, path=str(TRANSCRIPT))
    tab.start(first.check(text))
    tab.step()
    query, restarted = tab.snapshot.link.query[1:], menu(infants=2)
    assert Tab(first, query).snapshot.link == tab.snapshot.link
    other = Tab(restarted, query)
    assert other.snapshot.setup is restarted.first and not restarted.from_files
    other.start(restarted.check(other.pending_link.setup))
    assert other.snapshot.link == tab.snapshot.link


def test_the_form_can_drop_options_that_suit_only_transcripts(tmp_path):
    offered = menu(corpus=TRANSCRIPT, speakers="Mother", resample=True, infants=2)
    text = offered.with_corpus(offered.first.text, "pearl-mis-2016")
    assert offered.check(text).plans[0].corpus == "pearl-mis-2016"
    assert offered.check(offered.with_corpus(text, offered.first_corpus)).planner.scenario.resample
    (tmp_path / "own.csv").write_text("type,count\ntype I,40\n")
    own = replace(text, corpus=OTHER_CORPUS, path=str(tmp_path / "own.csv"))
    assert offered.check(own).plans[0].corpus == "own"


def test_with_families_the_form_names_the_corpus_that_is_heard():
    offered = menu(families=[{"talk": 0.1}], learners=["no-type-2", "dir-eo"], infants=2)
    assert {plan.corpus for plan in offered.first.plans} == {"pearl-lidz-2009"}
    assert "pearl-mis-2016" not in offered.first_corpus


def test_the_end_of_a_generation_says_how_to_go_on():
    tab = Tab(menu(HOUSEHOLDS, generations=2))
    tab.watch(stride="month")
    for _ in range(4):
        tab.step()
    assert "Next generation" in tab.snapshot.message
    tab.next_generation()
    assert not tab.snapshot.message
    tab.next_generation()
    assert "Set up can add generations" in tab.snapshot.message


def test_a_typed_sentence_leaves_the_run_as_it_was():
    offered = menu(infants=3)
    tab, undisturbed = Tab(offered), Tab(offered)
    for _ in range(3):
        shown = tab.imagine("Look, a red ball! Do you want it?", "only one with the property")
        tab.step()
        undisturbed.step()
    assert (shown.count("Let in"), shown.count("Kept out")) == (1, 2)
    assert tab.snapshot == undisturbed.snapshot


def test_the_saved_run_is_the_pages_and_its_command_gives_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    offered = menu(infants=5)
    learners = (("dir-eo", "property-mentioned"), ("no-type-2", OWN_FILTER))
    setup = offered.check(replace(offered.first.text, learners=learners, settings={"s": "3"}))
    _, command = save(setup, "page", lambda share: None).values()
    assert command.startswith("childsim run ")
    CliRunner().invoke(app, [*shlex.split(command)[1:], "--out", "command"])
    saved, run = childsim.load("page"), LiveRun(setup)
    assert saved.summary.equals(childsim.load("command").summary)
    run.next_generation()
    shown = [each["p_adult"].mean for each in run.history[-1].spreads]
    assert shown == pytest.approx(list(saved.means.p_adult), abs=1e-12)
    with pytest.raises(childsim.InputError, match="already exists"):
        save(setup, "page", lambda share: None)


@pytest.mark.parametrize("room", [0, 20_000])
def test_saving_to_a_full_disk_leaves_nothing_and_can_be_tried_again(room, tmp_path):
    setup, before = menu(infants=50).first, resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        with pytest.raises(childsim.InputError, match="cannot be written: File too large$"):
            save(setup, str(tmp_path / "page"), lambda share: None)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert list(tmp_path.iterdir()) == []
    save(setup, str(tmp_path / "page"), lambda share: None)
    assert len(childsim.load(tmp_path / "page").infants) == 150


def test_a_kill_while_saving_would_leave_no_folder(tmp_path, monkeypatch):
    seen = []
    monkeypatch.setattr(os, "fsync", lambda _: seen.append((tmp_path / "page").exists()))
    save(menu(infants=2).first, str(tmp_path / "page"), lambda share: None)
    assert seen and not any(seen) and (tmp_path / "page").exists()


def test_reset_frees_the_models():
    tab = Tab(menu(infants=3))
    tab.step()
    models = [weakref.ref(each) for each in (tab.run.model, tab.run.follower(0).model)]
    tab.reset()
    gc.collect()
    assert [each() for each in models] == [None, None]


def test_a_setting_for_one_learner_is_kept_and_can_be_changed():
    offered = menu(learners=["dir-eo", "dir-filtered"], settings={"dir-eo.s": 3}, infants=2)
    assert [plan.theories[0].settings["s"] for plan in offered.first.plans] == [3, 10]
    (name,) = offered.first.text.settings
    changed = offered.check(replace(offered.first.text, settings={name: "4"}))
    assert [plan.theories[0].settings["s"] for plan in changed.plans] == [4, 10]


class Naming(NamedTuple):
    word: str


def test_a_phenomenon_with_arrays_and_many_types_fits_the_page():
    words = childsim.Array("word", start=0)

    @childsim.rule(measures=lambda counts: {"total": counts.sum()})
    def counting(event, counts=words):
        counts[event.word] += 1

    naming = childsim.Phenomenon(
        name="naming", event_named=childsim.EventColumns(Naming), rules=[counting]
    )
    tab = Tab(menu(phenomenon=naming, corpus={f"w{n}": n for n in range(1, 51)}, infants=2))
    tab.skip_to("w21")
    chain = tab.run.follower(0).chain
    assert chain.heard.utterance == "w21" and chain.after["total"] == chain.before["total"] + 1
    assert f"{chain.after['total'] + 1:.6f}" in tab.imagine("W3", "")
    assert tab.run.follower(0).infant.beliefs == chain.after
    tab.next_generation()
    tally = tab.run.tally(0)
    assert len(tally) == 31 and tally["(all others)"] == (210, 210) and tally["w50"] == (50, 50)
