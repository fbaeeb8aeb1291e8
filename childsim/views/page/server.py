"""Serves the page on loopback, in this process, until it is interrupted."""

import contextlib
import errno
import os
import socket
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

from childsim.errors import InputError
from childsim.scenario.scenario import Scenario
from childsim.views.page.setups import SetupMenu
from childsim.views.serving import HOST, open_in_browser

USUAL_PORT = 8765
UVICORN: dict[str, Any] = {
    "log_level": "error",
    "ws_per_message_deflate": False,
    "timeout_graceful_shutdown": 2,
}


def serve(
    scenario: Scenario, port: int | None, browser: bool, ready: Callable[[str], None]
) -> None:
    """`ready` gets the page's address once it can be opened."""
    if not all(map(find_spec, ("solara", "uvicorn", "altair"))):
        raise InputError("the live page needs the view extra: pip install 'childsim[view]'")
    with _listen(port) as listener:
        menu = SetupMenu(scenario)
        import uvicorn

        from childsim.views.page.site import site

        application = site("childsim.views.page.app")
        from childsim.views.page import app  # only now that Solara is set up

        app.served.menu = menu
        config = uvicorn.Config(application, **UVICORN)
        address = f"http://{HOST}:{listener.getsockname()[1]}"
        ready(address)
        if browser:
            open_in_browser(address)
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    if port is not None and not 0 <= port <= 65535:
        raise InputError(f"port {port}: must be from 0 to 65535")
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = "it is in use" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
        raise InputError(f"port {port}: {cause}; choose another, or leave the port out") from None
