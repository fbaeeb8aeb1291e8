"""`childsim.view`. The server gets its own process, since Solara's patches IPython and threads."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

import cloudpickle

from childsim import phenomena
from childsim.errors import InputError
from childsim.learning.own_code import key
from childsim.scenario.options import Options, takes_options
from childsim.scenario.scenario import Scenario, make_scenario
from childsim.views.serving import ServedPage, should_wait

_READY, _REFUSED = "childsim ready: ", "childsim refused: "


@dataclass
class LivePage(ServedPage):
    name = "live page"
    url: str
    process: subprocess.Popen[bytes]

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


_SERVING: list[LivePage] = []  # a page that was collected would close its pipe, and so stop


@takes_options
def view(
    scenario: Scenario | str | Path | dict[str, Any] | None = None,
    *,
    port: int | None = None,
    browser: bool = True,
    wait: bool | None = None,
    **options: Unpack[Options],
) -> LivePage:
    """Opens the live page. Takes the options of `childsim.run`, your own rules and filters too.

    A script waits here until Ctrl+C, and a notebook or a prompt goes on, unless `wait` is given.
    """
    made = make_scenario(scenario, **options)
    # The server can't see the caller's variables, so the nearest of each kind and name is sent.
    nearest = {(type(x), key(x.name)): x for scope in made.code.scopes[::-1] for x in scope}
    code = [each for (_, name), each in nearest.items() if name not in phenomena.BUILT_IN]
    counts = [each.in_memory and each.in_memory.count for each in made.corpus]
    try:
        job = cloudpickle.dumps((made, counts, code, port, browser))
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
    if should_wait(wait):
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
    scenario, counts, code, port, browser = pickle.load(sys.stdin.buffer)
    for source, count in zip(scenario.corpus, counts, strict=True):
        if count:  # a scenario is sent without these, but groups and the real order need them
            source.in_memory.count = count
    threading.Thread(target=stop_with_parent, daemon=True).start()
    try:
        scenario = make_scenario(scenario, code=code)
        serve(scenario, port, browser, lambda url: print(_READY + url, file=answers, flush=True))
    except (InputError, OSError) as error:
        print(_REFUSED + " ".join(str(error).split()), file=answers, flush=True)


if __name__ == "__main__":
    _serve_parent()
