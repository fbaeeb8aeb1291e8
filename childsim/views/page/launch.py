"""`childsim.view`. The server gets its own process, since Solara's patches IPython and threads."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from dataclasses import dataclass
from typing import Any

import cloudpickle

from childsim.errors import InputError
from childsim.learning.filters import BUILT_IN_FILTERS, FILTERS
from childsim.learning.own_rule import OWN_RULES
from childsim.scenario.scenario import make_scenario

_READY, _REFUSED = "childsim ready: ", "childsim refused: "


@dataclass
class LivePage:
    """A page that is served until `stop()`, the end of a `with` block, or the end of Python."""

    url: str
    process: subprocess.Popen[bytes]

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()

    def __enter__(self) -> "LivePage":
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def _repr_html_(self) -> str:
        return f'The live page is at <a href="{self.url}" target="_blank">{self.url}</a>'


_SERVING: list[LivePage] = []  # a page that was collected would close its pipe, and so stop


def view(
    scenario: Any = None,
    *,
    port: int | None = None,
    browser: bool = True,
    wait: bool | None = None,
    **options: Any,
) -> LivePage:
    """Opens the live page. Takes the options of `childsim.run`, your own rules and filters too.

    A script waits here until Ctrl+C, and a notebook or a prompt goes on, unless `wait` is given.
    """
    made = make_scenario(scenario, **options)
    own_filters = {name: each for name, each in FILTERS.items() if name not in BUILT_IN_FILTERS}
    try:
        job = cloudpickle.dumps((made, OWN_RULES, own_filters, port, browser))
    except (TypeError, pickle.PicklingError) as error:
        raise InputError(f"a rule or filter of yours can't be sent to the page: {error}") from None
    process = subprocess.Popen(
        [sys.executable, "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONIOENCODING": "utf-8"},
    )
    assert process.stdin and process.stdout
    process.stdin.write(job)
    process.stdin.flush()
    answer = process.stdout.readline().decode().strip()
    page = LivePage(answer.removeprefix(_READY), process)
    if not answer.startswith(_READY):
        page.stop()
        raise InputError(answer.removeprefix(_REFUSED) or "the page's server stopped at its start")
    _SERVING.append(page)
    if not (hasattr(sys, "ps1") or "ipykernel" in sys.modules) if wait is None else wait:
        announce(page.url)
        with page, contextlib.suppress(KeyboardInterrupt):
            process.wait()
    return page


def announce(url: str) -> None:
    print(f"The live page is at {url} (Ctrl+C stops it)", flush=True)


def _serve_parent() -> None:
    from childsim.views.page.server import serve

    def stop_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)  # returns when the parent's end closes
        os.kill(os.getpid(), signal.SIGTERM)

    answers, sys.stdout = sys.stdout, sys.stderr  # a user's rule may print
    scenario, rules, filters, port, browser = pickle.load(sys.stdin.buffer)
    OWN_RULES.update(rules)
    FILTERS.update(filters)
    threading.Thread(target=stop_with_parent, daemon=True).start()
    try:
        serve(scenario, port, browser, lambda url: print(_READY + url, file=answers, flush=True))
    except (InputError, OSError) as error:
        print(_REFUSED + " ".join(str(error).split()), file=answers, flush=True)


if __name__ == "__main__":
    _serve_parent()
