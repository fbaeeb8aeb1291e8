"""Serves the review page to this computer alone, at an address that can't be guessed."""

import atexit
import json
import secrets
import sys
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from os import PathLike
from pathlib import Path
from typing import Any

from childsim.corpus.coder import Coder
from childsim.corpus.coding.lookup import find_coder
from childsim.corpus.sheets.audit.precision import USUAL_PRECISION, check_precision
from childsim.corpus.sheets.review.review import Review
from childsim.errors import InputError
from childsim.views.review.requests import Request, respond
from childsim.views.review.summary import ReviewSummary
from childsim.views.serving import HOST, LOOPBACK_NAMES, ServedPage, open_in_browser, should_wait

_FILES = {"": "text/html", "page.css": "text/css", "page.js": "text/javascript"}
_LARGEST_REQUEST = 10**5
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class ReviewPage(ServedPage):
    name = "review page"

    def __init__(self, review: Review, port: int, precision: float) -> None:
        self.review, self.precision, self.lock = review, precision, threading.Lock()
        self.token = secrets.token_urlsafe(16)
        try:
            self._server = _Server((HOST, port), _Handler)
        except (OSError, OverflowError):
            review.close()
            fix = "choose another, or leave it out"
            raise InputError(f"port {port}: can't be used; {fix}") from None
        self._server.page = self
        self.url = f"http://{HOST}:{self._server.server_port}/{self.token}/"
        self.stopped = threading.Event()
        atexit.register(self.stop)
        threading.Thread(target=self._server.serve_forever, args=[0.1], daemon=True).start()

    @property
    def summary(self) -> ReviewSummary:
        with self.lock:
            return ReviewSummary(self.review.checking, self.precision)

    def wait(self) -> None:
        """Until Ctrl+C."""
        with self, suppress(KeyboardInterrupt):
            print(f"The review page is at {self.url} (Ctrl+C stops it)", flush=True)
            while not self.stopped.wait(0.5):  # Windows doesn't interrupt a wait without an end
                pass

    def stop(self) -> None:
        with self.lock:
            if not self.stopped.is_set():
                self.stopped.set()
                atexit.unregister(self.stop)
                self._server.shutdown()
                self._server.server_close()
                self.review.close()


def review(
    sheet: str | PathLike[str],
    *,
    blind: bool = False,
    precision: float = USUAL_PRECISION,
    coder: Coder | str | None = None,
    phenomenon: Any = None,
    code: Any = None,
    port: int | None = None,
    browser: bool = True,
    wait: bool | None = None,
) -> ReviewPage:
    """Opens a page for checking the rows of a coding sheet, and saves each answer in the sheet.

    `blind` is for a second person, who sees nobody's types. The page says how many more rows would
    bring each interval within `precision` per cent of its count. A script waits here until Ctrl+C,
    and a notebook or a prompt goes on, unless `wait` is given.
    """
    check_precision(precision)
    asked = find_coder(coder, phenomenon=phenomenon, code=code)
    page = ReviewPage(Review(Path(sheet), asked, blind), port or 0, precision)
    if browser:
        open_in_browser(page.url)
    if should_wait(wait):
        page.wait()
    return page


class _Server(ThreadingHTTPServer):
    page: ReviewPage

    def handle_error(self, request: Any, address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a tab that was closed
            super().handle_error(request, address)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_GET(self) -> None:
        if (name := self._asked_for()) not in _FILES:
            return self.send_error(HTTPStatus.NOT_FOUND, "Open the address that childsim printed")
        file = Path(__file__).with_name(name or "page.html")
        self._send(file.read_bytes(), _FILES[name])

    def do_POST(self) -> None:
        page = self.server.page
        if self._asked_for() != "review":
            return self.send_error(HTTPStatus.NOT_FOUND)
        try:
            size = min(max(int(self.headers.get("Content-Length", "")), 0), _LARGEST_REQUEST)
            request = Request.model_validate_json(self.rfile.read(size))
        except ValueError:
            return self.send_error(HTTPStatus.BAD_REQUEST)
        with page.lock:
            if page.stopped.is_set():
                return self.send_error(HTTPStatus.GONE)
            page.precision = request.precision or page.precision
            state = respond(page.review, request, page.precision)
        self._send(json.dumps(state).encode(), "application/json")

    def log_message(self, *_: Any, **__: Any) -> None:
        """The terminal is for the address and the result."""

    def _asked_for(self) -> str | None:
        """None without the token, or under another site's name, which may have been led here."""
        token, _, name = self.path.removeprefix("/").partition("/")
        host = self.headers.get("Host", "").partition(":")[0]
        has_token = secrets.compare_digest(token.encode(), self.server.page.token.encode())
        return name if has_token and host in LOOPBACK_NAMES else None

    def _send(self, body: bytes, kind: str) -> None:
        self.send_response(HTTPStatus.OK)
        headers = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (headers | _HEADERS).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
