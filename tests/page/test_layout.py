"""At each size of screen, no text is tiny, cut off or on top of another."""

import itertools
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

import childsim
from childsim import phenomena
from childsim.files import CORPORA
from childsim.learning.rule import Rule

FAULTS = Path(__file__).with_name("layout.js").read_text()
# A phone, 1024 by 768 zoomed to 150%, a projector, a laptop and a large screen.
SIZES = [(390, 844), (683, 512), (1024, 768), (1366, 768), (1920, 1080)]
NOISE = {"miss_rate": 0.1, "mistake_rate": 0.2, "slip_rate": 0.1}
CROWDED = {
    "learners": ["indir-pro-dp", "equal-opportunity", "indir-pro", "dir-filtered"],
    "families": [{"caregivers": [{"name": "mother"}, {"name": "father"}]}, {"talk": 2}],
    "settings": NOISE,
    "generations": 3,
}
PATHS = [f"IP-VP{'-CP_that-IP-VP' * (n % 3)}-PP{n}" for n in range(27)]


def count(kind, seen):
    return seen + 1


# A user's, with no words or drawings: many long names, and measures that aren't probabilities.
PLAIN = childsim.Phenomenon(
    name="paths",
    types=PATHS[:12],
    ages=(24, 60),
    rules=[
        Rule(
            "logs",
            "counts events",
            count,
            (),
            prepare=lambda settings: ((1.0,), ()),
            measures=lambda state, _: {k: -n - 9 / state[0] for n, k in enumerate(PATHS)},
        )
    ],
)
SCENARIOS = {name: {"phenomenon": name} for name in phenomena.BUILT_IN} | {
    "anaphoric-one": CROWDED,
    "own": {"phenomenon": PLAIN, "corpus": dict.fromkeys(PLAIN.types, 30)},
    "eight-lines": {
        "scenario": CORPORA / "scenarios" / "subset.toml",
        "learners": ["counting", "conservative", "bayes", "variational"],
    },
}


@pytest.fixture(scope="module", params=SCENARIOS)
def page(request, chromium):
    """One month in."""
    expect.set_options(timeout=90_000)
    options = SCENARIOS[request.param]
    with childsim.view(port=0, browser=False, wait=False, infants=20, **options) as live:
        page = chromium.new_page()
        page.set_default_timeout(90_000)
        page.goto(live.url)
        click(page, "month")
        click(page, "Step")
        page.wait_for_selector(".utterance")
        yield page
        page.close()


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def faults(page):
    found = {}
    page.wait_for_timeout(500)  # dialogs and labels slide into place
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        found |= dict.fromkeys(page.evaluate(FAULTS), width)
    return found


@pytest.mark.parametrize("view", ["infant", "population", "both"])
def test_each_view(page, view):
    click(page, view)
    page.wait_for_selector(f".view-{view}")
    assert not faults(page)


@pytest.mark.parametrize("dialog", ["Set up", "Try a sentence"])
def test_each_dialog(page, dialog):
    click(page, dialog)
    page.wait_for_selector(".form .chain, .set-up")
    found = faults(page)
    page.keyboard.press("Escape")
    expect(page.locator(".form")).to_have_count(0)
    assert not found


@pytest.mark.parametrize("page", ["anaphoric-one"], indirect=True)
def test_the_check_finds_each_kind_of_fault(page):
    spoilt = ".verdict {font-size: 8px} .kind {margin-top: -3em} .now table {width: 200vw}"
    style = page.add_style_tag(content=spoilt)
    found = " ".join(faults(page))
    style.evaluate("style => style.remove()")
    assert all(kind in found for kind in ("8.0 px", "overlap", "cut off"))


def test_no_two_lines_look_alike(page):
    marks = page.locator(".now .swatch").evaluate_all("all => all.map(each => each.innerHTML)")
    assert len(set(marks)) == len(marks) > 0


@pytest.mark.parametrize("page", ["anaphoric-one"], indirect=True)
@pytest.mark.skipif(not shutil.which("firefox-esr"), reason="needs firefox-esr on PATH")
def test_firefox_opens_the_same_link_as_cleanly(page, tmp_path):
    (tmp_path / "user.js").write_text('user_pref("network.dns.disabled", true);')
    command = ["firefox-esr", "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as firefox:
        try:
            address = next(m[0] for line in firefox.stderr if (m := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None) as socket:
                _check_in_firefox(socket, page)
        finally:
            firefox.terminate()


def _check_in_firefox(socket, page):
    """By WebDriver BiDi, since Playwright drives only its own build of Firefox."""
    numbers = itertools.count()

    def ask(method, **params):
        socket.send(json.dumps({"id": next(numbers), "method": method, "params": params}))
        return json.loads(socket.recv(timeout=90))["result"]

    def evaluate(script):
        found = ask("script.evaluate", expression=script, target=tab, awaitPromise=True)
        return found["result"]["value"]

    ask("session.new", capabilities={})
    tab = ask("browsingContext.create", type="tab")
    ask("browsingContext.navigate", url=page.url, wait="complete", **tab)
    heard = evaluate("""new Promise(done => setInterval(() => {
        const words = document.querySelector(".utterance");
        if (words) setTimeout(() => done(words.innerText), 500);
    }, 100))""")
    assert heard == page.locator(".utterance").first.inner_text()
    for width, height in SIZES:
        ask("browsingContext.setViewport", viewport={"width": width, "height": height}, **tab)
        assert evaluate(FAULTS) == [], width
