"""SolaraViz's controller (reset, play, pause, step), driving a tab."""

import asyncio
import time

import solara
from mesa.visualization.solara_viz import ModelController

from childsim.views.page.tab import Tab

SECONDS_SHOWN = {"event": 1.2, "day": 0.1, "month": 1.0}  # for each step, while playing


class TabAsModel:
    """What the controller takes for a model. Its Reset makes a new one, with `reset` set."""

    def __init__(self, tab: Tab, reset: bool = False) -> None:
        if reset:
            tab.reset()
        self.tab, self.stops, self.due = tab, tab.stops, 0.0

    @property
    def running(self) -> bool:
        return self.tab.running and self.tab.stops == self.stops

    def step(self) -> None:
        if _clicked():
            self.tab.step()
            return
        # The controller's own wait comes before a step, which it then takes even if paused.
        if self.running and time.monotonic() >= self.due:
            self.tab.step()
            self.due = time.monotonic() + SECONDS_SHOWN[self.tab.watched.stride]
        time.sleep(0.02)


@solara.component
def Controller(tab: Tab, stops: int) -> None:
    """Key it by `stops` too, so that it starts afresh, paused. A new key alone goes unnoticed."""
    model = solara.use_memo(lambda: solara.Reactive(TabAsModel(tab)), [])
    no_wait, one_step, no_threads = (solara.use_reactive(each) for each in (0, 1, False))
    ModelController(
        model,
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
