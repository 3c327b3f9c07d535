"""Letting the pages of listed origins call the routes under /reconcile, and no others."""

import re
from collections.abc import Collection, Sequence

from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from dqs.errors import InputError, quoted
from dqs.web.roots import is_for_reconciling

OPENREFINE_ORIGINS = ("http://127.0.0.1:3333", "http://localhost:3333")

_ORIGIN = re.compile(r"(https?)://([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?/?")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def allowed_origins(listed: Sequence[str]) -> list[str]:
    """Write the listed origins as a browser sends them. With none, they are OpenRefine's own."""
    return [_as_browsers_send(origin) for origin in listed or OPENREFINE_ORIGINS]


def _as_browsers_send(origin: str) -> str:
    parts = _ORIGIN.fullmatch(origin.strip().lower())
    if parts is None:
        raise InputError(
            f"{quoted(origin)} is not an origin.",
            remedy=f"Give a scheme, a host and perhaps a port, as in {OPENREFINE_ORIGINS[0]}.",
        )
    scheme, host, port = parts.groups("")
    if port == _DEFAULT_PORTS[scheme]:
        port = ""
    return f"{scheme}://{host}{port}"


class CrossOrigin:
    """ASGI middleware for CORS. It goes around the guard, so that a page can read a refusal too."""

    def __init__(self, app: ASGIApp, origins: Collection[str]) -> None:
        self._app = app
        self._app_with_cors = CORSMiddleware(
            app,
            allow_origins=list(origins),
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization"],
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and is_for_reconciling(Request(scope)):
            await self._app_with_cors(scope, receive, send)
        else:
            await self._app(scope, receive, send)
