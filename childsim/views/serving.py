"""What the live page and the review page share, as pages served to this computer alone."""

import sys
import threading
import webbrowser
from typing import Self

HOST = "127.0.0.1"
LOOPBACK_NAMES = (HOST, "localhost")


class ServedPage:
    """A page that is served until `stop()`, the end of a `with` block, or the end of Python."""

    name: str
    url: str

    def stop(self) -> None:
        raise NotImplementedError

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def _repr_html_(self) -> str:
        return f'The {self.name} is at <a href="{self.url}" target="_blank">{self.url}</a>'


def open_in_browser(url: str) -> None:
    """In a thread, since some browsers don't return until they close."""
    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


def should_wait(wait: bool | None) -> bool:
    """Unless told, a script waits for its page, and a notebook or a prompt goes on."""
    interactive = hasattr(sys, "ps1") or "ipykernel" in sys.modules
    return not interactive if wait is None else wait
