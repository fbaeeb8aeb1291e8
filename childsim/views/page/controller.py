"""SolaraViz's controller (reset, play, pause, step), driving a tab."""

import asyncio
import time

import solara
from mesa.visualization.solara_viz import ModelController

from childsim.views.page.tab import Tab

SECONDS_SHOWN = {"event": 1.2, "day": 0.1, "month": 1.0}  # for each step, while playing


class Remote:
    """What the controller takes for a model. Its Reset makes a new one, with `reset` set."""

    def __init__(self, tab: Tab, reset: bool = False) -> None:
        if reset:
            tab.reset()
        self.tab, self.take, self.due = tab, tab.take, 0.0

    @property
    def running(self) -> bool:
        return self.tab.running and self.tab.take == self.take

    def step(self) -> None:
        if _clicked():
            self.tab.step()
            return
        # The controller's own wait comes before a step, which it then takes even if paused.
        if self.running and time.monotonic() >= self.due:
            self.tab.step()
            self.due = time.monotonic() + SECONDS_SHOWN[self.tab.stride]
        time.sleep(0.02)


@solara.component
def Controller(tab: Tab, take: int) -> None:
    """Key it by `take` too, so that each take starts paused. A new key alone goes unnoticed."""
    remote = solara.use_memo(lambda: solara.Reactive(Remote(tab)), [])
    no_wait, one_step, no_threads = (solara.use_reactive(each) for each in (0, 1, False))
    ModelController(
        remote,
        model_parameters={"tab": tab, "reset": True},
        play_interval=no_wait,
        render_interval=one_step,
        use_threads=no_threads,
    )


def _clicked() -> bool:
    """Clicks arrive in the tab's event loop; playing runs in a thread that has none."""
    try:
        return bool(asyncio.get_running_loop())
    except RuntimeError:
        return False
