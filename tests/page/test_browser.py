"""The live page, served by the real command and used in real Chromium."""

import http.client
import io
import re
import signal
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from playwright.sync_api import expect

import childsim
from childsim.files import CORPORA
from childsim.views.chain import first_steps
from childsim.views.style import COLOURS

INFANTS, LEARNERS = 60, ["dir-eo", "dir-filtered", "indir-pro"]
PATIENCE = 90_000  # ms, for a busy machine
MARKUP = "<img src=x onerror=alert(1)>{{7*7}}"
# The command, reporting every address that it binds, and stopped from reaching any.
WATCHED = """
import os, sys, time
def watch(event, args):
    while event == "open" and os.path.exists(f"{args[0]}.hold"):  # a file that is slow to read
        time.sleep(0.05)
    if event == "socket.bind" and args[1][0] != "::1":  # urllib3 tries ::1 when imported
        print("bind", args[1][0], file=sys.stderr)
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
        print(event, args, file=sys.stderr)
        raise OSError("no network in this test")
sys.addaudithook(watch)
from childsim.cli import main
main()
"""
OWN_RULE = """
import childsim
from childsim.files import CORPORA
@childsim.rule
def creeping(kind, p_nbar=0.5):
    return p_nbar + (1 - p_nbar) / 1000
"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / "own.py").write_text(OWN_RULE)
    arguments = ["view", "--no-browser", "--port", "0", "--infants", str(INFANTS)]
    command = [sys.executable, "-c", WATCHED, *arguments, "--code", "own.py"]
    with (
        (folder / "errors").open("w") as errors,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=errors) as server,
    ):
        try:
            yield re.search(r"http://\S+", server.stdout.readline().decode())[0]
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == 0
        finally:
            server.kill()
    assert (folder / "errors").read_text() == "bind 127.0.0.1\n"


@pytest.fixture(scope="module")
def browser(chromium):
    expect.set_options(timeout=PATIENCE)
    return chromium


@pytest.fixture
def open_tab(browser):
    context, faults = browser.new_context(viewport={"width": 1366, "height": 768}), []
    context.set_default_timeout(PATIENCE)

    def open_tab(url):
        page = context.new_page()
        page.on("request", lambda r: r.url.startswith((url, "data:")) or faults.append(r.url))
        page.on("response", lambda r: r.status < 400 or faults.append(r.url))
        page.on("dialog", lambda dialog: (faults.append("a script ran"), dialog.dismiss()))
        page.on("pageerror", faults.append)
        page.goto(url)
        expect(page.locator(".clock")).to_contain_text("14.000 months")
        return page

    yield open_tab
    context.close()
    assert not faults


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def choose(page, label, option):
    page.locator(".v-select", has=page.get_by_label(label, exact=True)).click()
    page.get_by_role("option", name=option, exact=True).click()
    expect(page.get_by_role("option")).to_have_count(0)


def step(page, stride, *ages):
    button(page, stride).click()
    for age in ages:
        button(page, "Step").click()
        expect(page.locator(".clock")).to_contain_text(f"{age:.3f} months")


def expect_means(page, model, measure="p_adult"):
    means = model.beliefs().groupby("learner", sort=False)[measure].mean()
    shown = page.locator(f'.now [data-measure="{measure}"] b')
    expect(shown).to_have_text([f"{mean:.3f}" for mean in means])


def expect_chains(page, chains):
    expect(page.locator(".utterance")).to_have_text(chains[0].heard.utterance)
    for when in ("before", "after"):
        values = [f"{value:.6f}" for each in chains for value in getattr(each, when).values()]
        expect(page.locator(f".beliefs .{when}")).to_have_text(values)
    for each in chains:
        weights = page.locator(".bar", has_text=each.learner).locator(".weight")
        expect(weights).to_have_text([f"{reading.weight:.3f}" for reading in each.readings])
    verdicts = ["✓ Let in" if each.passed else "✕ Kept out" for each in chains]
    expect(page.locator(".verdict")).to_have_text(verdicts)


def pixels_of(page, selector, colour, tolerance=0.1):
    """How many pixels have this colour on the screen, where the element should be."""
    box, screen = page.locator(selector).first.bounding_box(), page.viewport_size
    assert 0 <= box["x"] <= screen["width"] - box["width"]
    assert 0 <= box["y"] <= screen["height"] - box["height"]
    picture = imread(io.BytesIO(page.screenshot(clip=box)))[..., :3]
    return (np.abs(picture - to_rgb(colour)).max(axis=2) < tolerance).sum()


def test_steps_show_the_models_numbers_and_reset_twice_repeats_them(open_tab, url):
    page, model = open_tab(url), childsim.Model(learners=LEARNERS, infants=INFANTS)
    traces = list(zip(*(first_steps(plan, 120) for plan in model.plans[:2]), strict=True))
    for _ in range(3):
        for chains in traces[:2]:
            button(page, "Step").click()
            expect_chains(page, chains)
        button(page, "Reset").click()
        expect(page.locator(".clock")).to_have_text("14.000 months")
        expect_means(page, model)

    button(page, "Type I ambiguous").click()
    expect_chains(page, next(each for each in traces if each[0].kind == "dir_ref_syn_amb"))
    page.get_by_label("Number").fill("7")
    event = int(re.search(r"Event (\d+)", page.locator(".speech").inner_text())[1])
    expect_chains(page, [first_steps(plan, 120, 7)[event - 1] for plan in model.plans[:2]])
    page.get_by_label("Number").fill(str(INFANTS))
    expect(page.locator(".infant-half .problem")).to_contain_text("numbered from 0 to 59")
    button(page, "Step").click()
    expect(page.locator(".speech")).to_contain_text(f"Infant 7 · Event {event + 1}")
    expect(page.locator(".infant-half .problem")).to_contain_text("this is 7")


def test_play_pauses_and_ends_on_the_runs_numbers_and_tabs_are_separate(open_tab, url):
    other, page = open_tab(url), open_tab(url)
    clock, model = page.locator(".clock"), childsim.Model(learners=LEARNERS, infants=INFANTS)
    for stop in ("❚❚", "Indirect", "Reset"):
        button(page, "▶").click()
        expect(button(page, "Step")).to_be_disabled()
        expect(clock).not_to_have_text("14.000 months")
        button(page, stop).click()
        expect(button(page, "Step")).to_be_enabled()
        page.wait_for_timeout(500)
        stopped = clock.inner_text()
        page.wait_for_timeout(1500)  # longer than an event is shown
        assert clock.inner_text() == stopped
    expect(clock).to_have_text("14.000 months")

    step(page, "day", 14 + 1 / 30)
    button(page, "month").click()
    button(page, "▶").click()
    expect(clock).to_have_text("18.000 months")
    expect(button(page, "Step")).to_be_disabled()
    expect_means(other, model)
    model.fast_forward()
    expect_means(page, model)
    expect_means(page, model, "p_beh")
    tally = page.locator('.tally [data-learner="dir-filtered"] td')
    expect(tally).to_have_text(["242 of 242", "0 of 2,743", "0 of 3,073"])
    step(other, "month", 15)
    expect(clock).to_have_text("18.000 months")


def test_the_pictures_are_really_on_the_screen(open_tab, url):
    page = open_tab(url)
    step(page, "month", 15, 16)
    button(page, "Type I ambiguous").click()
    expect(page.locator(".tree")).to_have_count(3)
    expect(page.locator(".behaviour")).to_contain_text("18-month-olds' looking, 0.587")
    expect(page.locator(".behaviour")).to_contain_text("Baseline looking, 0.459")
    expect(page.locator(".belief")).to_contain_text("adult")
    for width, height in ((1366, 768), (1024, 768), (1920, 1080)):
        page.set_viewport_size({"width": width, "height": height})
        for colour in COLOURS[:3]:
            assert pixels_of(page, ".belief .plot", colour) > 40
            assert pixels_of(page, ".behaviour .plot", colour) > 40
            faded = 0.7 * np.array(to_rgb(colour)) + 0.3
            assert pixels_of(page, ".plane .plot", faded) > 3
        paint = page.locator(".mentioned path").get_attribute("fill")
        assert pixels_of(page, ".mentioned svg", paint) > 100
        assert pixels_of(page, ".tree", "#222222", 0.3) > 20
        assert pixels_of(page, ".beliefs", "#222222", 0.3) > 200
        for table in page.locator(".now, .tally").all():
            assert table.evaluate("e => e.scrollWidth <= e.clientWidth"), "numbers are cut off"
    # The mean's curve ends at the height of the number in the table.
    plot, end = (page.locator(f".belief .{name}").first.bounding_box() for name in ("plot", "mark"))
    mean = float(page.locator(".now b").first.inner_text())
    assert 1 - (end["y"] + 4 - plot["y"]) / plot["height"] == pytest.approx(mean, abs=0.004)
    button(page, "population").click()
    expect(page.locator(".chain")).to_be_hidden()
    assert pixels_of(page, ".belief .plot", COLOURS[0]) > 200


def test_set_up_changes_the_corpus_and_all_else(open_tab, url, tmp_path):
    page, counts = open_tab(url), tmp_path / f"{MARKUP}.csv"
    button(page, "Set up").click()
    choose(page, "Corpus", "a file or folder of my own…")
    page.get_by_label("Path").fill(str(counts))
    counts.write_text("type,count\ndir_unamb,lots\n")
    button(page, "Start").click()
    expect(page.locator(".form .problem")).to_contain_text(counts.name)

    counts.write_text("type,count\ndir_unamb,8\ntype I,40\ntype II,400\n")
    choose(page, "Filter 2", "unambiguous")
    choose(page, "Learner 3", "creeping")
    for label, text in {"Infants": "25", "Seed": "9", "s": "3"}.items():
        page.get_by_label(label, exact=True).fill(text)
    button(page, "Start").click()
    expect(page.locator(".corpus")).to_have_text(f"hearing {MARKUP}, seed 9, s=3")
    step(page, "month", 15)
    learners = ["dir-eo", "unambiguous+dir-filtered"]
    model = childsim.Model(corpus=counts, learners=learners, infants=25, seed=9, settings={"s": 3})
    model.fast_forward(age=15)
    expect_means(page, model, "p_beh")
    creeping = page.locator('.now [data-learner="creeping"] b')
    expect(creeping).to_have_text(f"{1 - 0.5 * 0.999**112:.3f}")

    button(page, "Set up").click()
    choose(page, "Corpus", "pearl-lidz-2009")
    button(page, "Start").click()
    expect(page.locator(".clock")).to_have_text("14.000 months")
    expect(page.locator(".corpus")).to_have_text("hearing pearl-lidz-2009, seed 9, s=3")


def test_the_keyboard_works_and_a_reload_keeps_the_run(open_tab, url):
    page = open_tab(url)
    button(page, "Set up").click()
    page.get_by_label("Seed").fill("5")
    page.keyboard.press("Escape")
    expect(page.locator(".form")).to_have_count(0)
    button(page, "Set up").click()
    page.get_by_label("Infants").fill("")
    page.keyboard.type("1,001\n")
    expect(page.locator(".population-half .heading")).to_contain_text("1,001 infants")
    expect(page.locator(".corpus")).to_contain_text("seed 1")
    step(page, "month", 15)
    page.get_by_label("Number").fill("1000")
    expect(page.locator(".speech")).to_contain_text("Infant 1,000")
    shown = [page.locator(each).inner_text() for each in (".toolbar", ".halves")]
    page.reload()
    assert [page.locator(each).inner_text() for each in (".toolbar", ".halves")] == shown

    button(page, "event").focus()
    page.keyboard.press("Tab")
    expect(button(page, "day")).to_have_css("outline-style", "solid")
    expect(button(page, "month")).to_have_css("background-color", "rgb(68, 68, 68)")
    expect(button(page, "day")).not_to_have_css("background-color", "rgb(68, 68, 68)")


def test_a_student_tries_a_sentence_and_saves_the_run(open_tab, url, tmp_path):
    page = open_tab(url)
    button(page, "Try a sentence").click()
    page.get_by_label("Sentence").fill("Here is a big zebra. There isn't another one. <b>")
    choose(page, "In view", "only one without the property")
    expect(page.locator(".form .kind")).to_contain_text(
        "Unambiguous: a zebra is in view but no big"
    )
    expect(page.locator(".form .utterance")).to_contain_text("<b>")
    expect(page.locator('.form [data-measure="p_nbar"] .after')).to_have_text(["0.666667"] * 3)
    page.get_by_label("Sentence").fill("Hello")
    page.keyboard.press("Enter")
    expect(page.locator(".form .problem")).to_contain_text("name a thing")
    button(page, "Close").click()
    expect(page.locator(".beliefs .changed")).to_have_count(0)

    button(page, "Save").click()
    page.get_by_label("Folder").fill(str(tmp_path / "saved"))
    button(page, "Save results").click()
    expect(page.locator(".command").last).to_contain_text("childsim run --corpus pearl-mis-2016")
    assert len(childsim.load(tmp_path / "saved").infants) == INFANTS * len(LEARNERS)


def test_a_slow_start_shows_and_can_be_cancelled(open_tab, url, tmp_path):
    page, counts = open_tab(url), tmp_path / "slow.csv"
    counts.write_text("type,count\ntype I,40\n")
    (hold := tmp_path / "slow.csv.hold").touch()
    step(page, "month", 15)
    button(page, "Set up").click()
    choose(page, "Corpus", "a file or folder of my own…")
    page.get_by_label("Path").fill(str(counts))
    button(page, "Start").click()
    expect(page.locator(".form .status")).to_contain_text("Reading the corpus")
    button(page, "Cancel").click()
    expect(page.locator(".form")).to_have_count(0)
    hold.unlink()
    page.wait_for_timeout(2000)
    step(page, "month", 16)
    expect(page.locator(".corpus")).to_contain_text("pearl-mis-2016")


def test_a_script_can_show_its_own_phenomenon_and_filter_over_generations(open_tab):
    @childsim.intake_filter
    def short_only(event):
        return len(event.utterance) < 5

    likelihoods = {"a": {MARKUP: 0.8, "y": 0.2}, MARKUP: {MARKUP: 0.3, "y": 0.7}, "c": {"y": 1}}
    options = {
        "phenomenon": {"likelihoods": likelihoods},
        "corpus": {MARKUP: 30, "y": 10},
        "learners": ["counting", {"name": MARKUP, "filter": "short-only", "rule": "counting"}],
        "families": [{"caregivers": [{"name": MARKUP}]}],
        "generations": 3,
        "infants": 30,
    }
    with childsim.view(port=0, browser=False, wait=False, **options) as live:
        page, model = open_tab(live.url), childsim.Model(**options)
        button(page, MARKUP).click()
        expect(page.locator(".utterance")).to_have_text(MARKUP)
        expect(page.locator(".verdict")).to_have_text(["✓ Let in", "✕ Kept out"])
        choose(page, "Learner", MARKUP)
        expect(page.locator(".chain .learner")).to_have_text([MARKUP, "counting"])
        assert not page.locator(".scene, .tree, img").count()
        button(page, "month").click()
        button(page, "▶").click()
        expect(page.locator(".clock")).to_contain_text("18.000 months")
        for generation in (2, 3):
            button(page, "Next generation").click()
            expect(page.locator(".clock")).to_contain_text(f"Generation {generation} of 3")
            expect(button(page, "Step")).to_be_enabled()
            model.fast_forward()
            model = model.next_generation()
        button(page, "Finish the run").click()
        expect(page.locator(".message")).to_contain_text("The run is over")
        model.fast_forward()
        expect_means(page, model, "p_a")
        expect(page.locator(".generations")).to_contain_text("childsim's extension of the papers")
        assert pixels_of(page, ".generations .plot", COLOURS[0]) > 100
    assert live.process.poll() is not None


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/", {}, 200),
        ("/", {"Host": "elsewhere.invalid"}, 403),
        ("/", {"Origin": "http://elsewhere.invalid"}, 403),
        ("/_solara/cdn/not-on-disk@1/main.js", {}, 404),
    ],
)
def test_the_server_answers_only_its_own_page_from_its_own_disk(url, path, headers, status):
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    connection.request("GET", path, headers=headers)
    assert connection.getresponse().status == status
    connection.close()


@pytest.mark.parametrize(
    ("prelude", "arguments", "message"),
    [
        ("sys.modules['solara'] = None", [], "pip install 'childsim[view]'"),
        ("", ["--port", "BUSY"], "it is in use; choose another"),
        ("", ["--port", "0", "--corpus", "absent.csv"], "absent.csv: no such file"),
    ],
)
def test_what_stops_the_page_is_told_in_one_line(prelude, arguments, message):
    code = f"import sys\n{prelude}\nfrom childsim.cli import main\nmain()"
    with socket.create_server(("127.0.0.1", 0)) as busy:
        arguments = [each.replace("BUSY", str(busy.getsockname()[1])) for each in arguments]
        command = [sys.executable, "-c", code, "view", "--no-browser", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, timeout=90)
    assert done.returncode == 1 and message in done.stderr and done.stderr.count("\n") == 1


def test_a_script_gets_the_servers_refusal():
    with pytest.raises(childsim.InputError, match="^unknown learner 'dir-oe'"):
        childsim.view(learners="dir-oe", port=0, browser=False)


def test_the_page_splits_a_notebooks_count_and_replays_its_speech(open_tab):
    count = childsim.count_corpus(CORPORA / "example.cha")
    options = {"corpus": count, "by": "child", "sampling": "as-heard", "infants": 2}
    options |= {"learner": "indir-pro", "engine": "agents", "period": (14, 18)}
    with childsim.view(port=0, browser=False, wait=False, **options) as live:
        expect(open_tab(live.url).locator("body")).to_contain_text("Robin")
