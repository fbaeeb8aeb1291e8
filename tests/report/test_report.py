"""The report as users get it: from the command, in a browser, and in a notebook."""

import json
import shlex
import shutil
import subprocess
import sys
from io import BytesIO

import nbformat
import numpy as np
import pytest
from matplotlib.text import Text
from nbclient import NotebookClient
from PIL import Image
from playwright.sync_api import expect
from typer.testing import CliRunner

import childsim
from childsim.cli import app
from childsim.files import CORPORA
from childsim.views.figures import chart

MARKUP = "<img src=x onerror=alert(1)> $a^$ </script>"
RULE = """
import pathlib, childsim
pathlib.Path("ran").touch()

@childsim.rule
def steady(kind, p_nbar=0.5):
    return p_nbar + 0.01 * (1 - p_nbar)
"""


def command(line):
    return CliRunner().invoke(app, shlex.split(line)[1:], catch_exceptions=False).stdout


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def visit(chromium, tmp_path, monkeypatch):
    """Opens a copy of a report, away from its figures. It may ask for nothing, nor fail."""
    monkeypatch.chdir(tmp_path)
    page, trouble = chromium.new_page(viewport={"width": 1366, "height": 768}, offline=True), []
    alone = tmp_path / "alone.html"
    page.on("request", lambda asked: asked.url == alone.as_uri() or trouble.append(asked.url))
    for event in ("pageerror", "dialog", "console"):
        page.on(event, lambda happened: trouble.append(str(happened)))

    def open_copy(report):
        shutil.copy(report, alone)
        page.goto(alone.as_uri())
        return page

    yield open_copy
    page.close()
    assert trouble == []


def test_a_report_shows_the_results_and_reproduces_them(visit, tmp_path):
    learners = "--learner equal-opportunity --learner no-type-2"
    command(f"childsim run {learners} --infants 30 --seed 7 --set c=20 --sampling draw --out r")
    before, results = contents(tmp_path / "r"), childsim.load("r")
    assert "report.html" in command("childsim report r")
    assert before.items() <= contents(tmp_path / "r").items()
    assert str(tmp_path) not in (tmp_path / "r/report.html").read_text(encoding="utf-8")
    page = visit("r/report.html")

    for row in results.summary.itertuples():
        assert f"{row.mean:.3f}" in page.inner_text(f"#numbers tr:has-text('{row.learner}')")
    assert "Language Learning and Development" in page.inner_text("#methods")
    assert results.notes[0] in page.inner_text("#methods")

    pictures = page.locator(".chart img").all()
    assert len(pictures) == 4
    for ending in ("pdf", "svg", "png"):
        assert len(list(tmp_path.glob(f"r/figures/*.{ending}"))) == len(pictures)
    for picture in pictures:
        pixels = np.asarray(Image.open(BytesIO(picture.screenshot())).convert("RGB"), int)
        assert pixels.shape[1] > 600 and (np.ptp(pixels, axis=2) > 100).sum() > 50  # in colour
    for width in (400, 1024, 1920):
        page.set_viewport_size({"width": width, "height": 768})
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    belief = ".step:visible [data-measure=p_nbar]"
    assert page.locator(f"{belief} .before").all_inner_texts() == ["0.500000"] * 2
    first = page.locator(f"{belief} .after").all_inner_texts()
    page.click("#next")
    assert page.locator(f"{belief} .before").all_inner_texts() == first != ["0.500000"] * 2
    page.click("#back")
    assert page.inner_text("#place") == "Step 1 of 20"

    assert "the same as those in r" in command(page.inner_text("#rerun"))
    again = json.loads(command(page.inner_text("#run") + " --json"))["learners"]
    for row in results.summary.itertuples():
        assert again[row.learner][row.measure]["mean"] == row.mean


SMALLEST = """Math.min(...[...document.querySelectorAll("body *")]
    .filter(e => e.checkVisibility() && [...e.childNodes].some(n => n.data?.trim()))
    .map(e => parseFloat(getComputedStyle(e).fontSize) * (e.getScreenCTM?.().a ?? 1)))"""
SPILLING = """[...document.querySelectorAll(".step, .step div, dt, dd, pre")]
    .filter(e => e.checkVisibility() && e.scrollWidth > e.clientWidth + 1).map(e => e.className)"""


@pytest.mark.parametrize(
    "scenario", [None, CORPORA / "scenarios/subset.toml"], ids=["one", "declared"]
)
def test_a_report_can_be_read_on_a_phone_and_on_paper(visit, scenario):
    results = childsim.run(scenario, infants=10)
    figures = childsim.figures(results).values()
    texts = (text for each in figures for text in each.findobj(Text) if text.get_text())
    points = min(text.get_fontsize() for text in texts)
    page = visit(childsim.report(results))
    for media, width in [("screen", 390), ("screen", 1024), ("print", 680)]:  # A4, less margins
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(SMALLEST) > 11.95 and page.evaluate(SPILLING) == []
        for image in page.locator(".chart img").all():
            assert image.bounding_box()["width"] / (7 * 72) * points >= 12
        for word in page.locator(".command span").all():
            assert word.bounding_box()["height"] < 30  # so on one line

    page.emulate_media(media="screen")
    page.select_option("#reel", index=1)
    page.goto("about:blank")
    page.go_back()
    chosen = page.evaluate("document.querySelector('#reel').selectedIndex")
    expect(page.locator(".reel").nth(chosen).locator(".step:visible")).to_have_count(1)


def test_users_text_stays_text_and_their_paths_stay_private(visit, tmp_path):
    counts = tmp_path / "private" / "counts.csv"
    counts.parent.mkdir()
    counts.write_text("type,count\ndir_ref_syn_amb,30\n")
    results = childsim.run(
        corpus={"source": counts, "name": MARKUP},
        learners=[{"name": f"_{MARKUP}", "rule": "regier-gahl"}],
        families=[{"name": MARKUP, "caregivers": [{"name": MARKUP}]}, {"talk": 0.1}],
        infants=20,
        out=counts.parent / "r",
    )
    report = childsim.report(childsim.load(counts.parent / "r"))
    assert "/private" not in report.read_text(encoding="utf-8")
    page = visit(report)
    for part in ("#findings", "#numbers", "#replay", "#methods"):
        assert MARKUP in page.inner_text(part)
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) == page.locator(".chart").count() and all(widths)
    assert "onerror" in childsim.figures(results)["learning"].legends[0].texts[0].get_text()


def test_own_code_runs_only_when_it_is_named(visit, tmp_path):
    (tmp_path / "rules.py").write_text(RULE)
    options = "--learner steady --infants 1 --set events=30 --engine agents"
    command(f"childsim run {options} --code rules.py --out r")
    (tmp_path / "ran").unlink()
    command("childsim report r")
    page = visit("r/report.html")
    assert "--code" in page.inner_text("#replay") and not (tmp_path / "ran").exists()
    assert page.inner_text("#rerun") == "childsim rerun r --code YOUR_RULES.py"

    (tmp_path / "r/figures/mine.txt").write_text("the user's own")
    before = contents(tmp_path / "r")
    assert "report-2.html" in command("childsim report r --code rules.py")
    assert before.items() <= contents(tmp_path / "r").items()
    assert visit("r/report-2.html").inner_text(".step:visible .after") == "0.505000"


def test_a_failed_report_leaves_nothing_behind(tmp_path, monkeypatch):
    def full_disk(figure, folder, name):
        (folder / f"{name}.pdf").touch()
        raise OSError(28, "")

    results = childsim.run(learner="regier-gahl", infants=1, out=tmp_path)
    before = sorted(tmp_path.rglob("*"))
    monkeypatch.setattr(chart, "_save", full_disk)
    with pytest.raises(childsim.InputError, match="No space left"):
        childsim.report(tmp_path)
    assert sorted(tmp_path.rglob("*")) == before
    (tmp_path / "paper.html").touch()
    with pytest.raises(childsim.InputError, match="already exists"):
        childsim.report(results, tmp_path / "paper.html")
    (tmp_path / "infants.parquet").write_text("cut short")
    with pytest.raises(childsim.InputError, match="infants.parquet: missing or damaged"):
        childsim.report(tmp_path)


def test_a_folder_without_results_gets_one_line(tmp_path):
    line = [sys.executable, "-m", "childsim", "report", "."]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and not any(tmp_path.iterdir())
    assert done.stderr == "childsim: .: not a results folder; it has no manifest.json\n"


def test_results_and_figures_show_in_a_notebook(tmp_path):
    childsim.run(learner="regier-gahl", infants=2, out=tmp_path / "r")
    cells = ["import childsim; childsim.load('r')", "childsim.figures('r')['outcomes']"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, timeout=300, startup_timeout=300).execute(cwd=tmp_path)
    (table,), (figure,) = (cell.outputs for cell in notebook.cells)
    assert "<table" in table.data["text/html"] and "regier-gahl" in table.data["text/html"]
    assert len(figure.data["image/png"]) > 5000
