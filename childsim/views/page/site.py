"""Solara's web application, set to tell no one and fetch nothing, and to answer only its page."""

import os
import warnings

import solara.server.settings as settings
import solara.settings
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from childsim.errors import InputError
from childsim.views.serving import LOOPBACK_NAMES


def site(module: str) -> ASGIApp:
    """Once for each process: Solara keeps its application in globals."""
    settings.telemetry.mixpanel_enable = False
    settings.main.mode = "production"  # otherwise it watches files, and checks in with solara.dev
    settings.theme.title, settings.theme.loader = "childsim", "plain"
    settings.theme.show_banner = False
    settings.kernel.cull_timeout = "3h"  # how long a disconnected tab keeps its model
    solara.settings.assets.proxy = True
    os.environ["SOLARA_APP"] = module
    # About cookies without https and Mesa's own components: nothing that a user can act on.
    warnings.filterwarnings("ignore", category=UserWarning, module=r"solara\.")
    from solara.server import starlette

    folder = settings.assets.proxy_cache_dir
    if not (folder / "@widgetti").is_dir():
        raise InputError(f"{folder} lacks the page's scripts: pip install 'childsim[view]'")
    # Solara's own route would download any script that isn't on disk.
    scripts = Mount("/_solara/cdn", StaticFiles(directory=folder, follow_symlink=True))
    return _local_only(Starlette(routes=[scripts, *starlette.routes], lifespan=starlette.lifespan))


def _local_only(app: ASGIApp) -> ASGIApp:
    """The form reads files, so no other site that is open in the browser may drive it."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            host = headers.get("host", "")
            own = f"http://{host}"
            if host.partition(":")[0] not in LOOPBACK_NAMES or headers.get("origin", own) != own:
                refusal = PlainTextResponse("childsim answers only its own page", 403)
                answer = refusal if scope["type"] == "http" else WebSocketClose()
        await answer(scope, receive, send)

    return guarded
