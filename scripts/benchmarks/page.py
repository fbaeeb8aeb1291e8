"""How long a step takes to appear in Chromium, against a bare SolaraViz page with as many plots."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

import childsim

INFANTS, ROUNDS = 1000, 6
# From the click to the frame after every plot has changed. A plot is ours, or Mesa's image.
TIME_A_STEP = """async () => {
    const plots = () => [...document.querySelectorAll('svg.plot, img.widget-image')];
    const content = plot => plot.src ?? plot.innerHTML;
    const frame = () => new Promise(requestAnimationFrame);
    const before = plots().map(content), start = performance.now();
    [...document.querySelectorAll('button')].find(b => b.textContent.trim() == 'Step').click();
    const waiting = () => plots().length < before.length
        || plots().some((plot, i) => content(plot) == before[i] || plot.complete === false);
    while (waiting()) await frame();
    await frame();
    return performance.now() - start;
}"""
# Mesa's own page and plots, on a model that does nothing.
BARE_PAGE = """
import mesa, solara
from mesa.visualization import SolaraViz, make_plot_component

class Idle(mesa.Model):
    def __init__(self):
        super().__init__()
        self.datacollector = mesa.DataCollector({"value": lambda model: model.random.random()})
        self.step()

    def step(self):
        self.datacollector.collect(self)

@solara.component
def Page():
    plots = [make_plot_component("value") for _ in range(PLOTS)]
    SolaraViz(solara.use_memo(Idle, []), components=plots)
"""
# Served just as ours is.
SERVE = """
import socket, sys, uvicorn
from childsim.views.page.server import HOST, UVICORN
from childsim.views.page.site import site

listener = socket.create_server((HOST, 0))
print(f"http://{HOST}:{listener.getsockname()[1]}", flush=True)
uvicorn.Server(uvicorn.Config(site(sys.argv[1]), **UVICORN)).run([listener])
"""


def main() -> None:
    with (
        childsim.view(infants=INFANTS, port=0, browser=False, wait=False) as ours,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page, bare = (browser.new_page(viewport={"width": 1366, "height": 768}) for _ in range(2))
        page.goto(ours.url)
        page.wait_for_selector("svg.plot")
        plots = page.locator("svg.plot").count()
        times: dict[str, list[float]] = {"event": [], "month": [], "bare": []}
        with _bare_page(plots) as url:
            bare.goto(url)
            bare.locator("img.widget-image").nth(plots - 1).wait_for(timeout=120_000)
            for _ in range(ROUNDS):  # in turn, so that a busy machine slows all alike
                for stride in ("event", "month"):
                    _click(page, "Reset")
                    _click(page, stride)
                    times[stride] += _steps(page)
                times["bare"] += _steps(bare)
    event, month, plain = (median(each) for each in times.values())
    print(f"The live page, with {INFANTS:,} infants for each of 3 learners and {plots} plots")
    print(f"  median ms to appear: event {event:.0f}, month {month:.0f}, bare page {plain:.0f}")
    print(f"  month / event:          {month / event:.2f} (at most 1.5)")
    print(f"  event / bare SolaraViz: {event / plain:.2f} (at most 1)")


def _click(page: Page, name: str) -> None:
    page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_timeout(500)


def _steps(page: Page) -> Iterator[float]:
    for _ in range(4):  # the whole input, in months
        yield page.evaluate(TIME_A_STEP)
        page.wait_for_timeout(150)


@contextmanager
def _bare_page(plots: int) -> Iterator[str]:
    with TemporaryDirectory() as folder:
        script = Path(folder) / "bare.py"
        script.write_text(BARE_PAGE.replace("PLOTS", str(plots)))
        command = [sys.executable, "-c", SERVE, str(script)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout
                yield process.stdout.readline().strip()
            finally:
                process.terminate()


if __name__ == "__main__":
    main()
