"""What every request passes before it reaches a route: host, token, origin and size."""

import hmac
import json
import re
import secrets
from collections.abc import Collection, Mapping
from hashlib import sha256
from typing import Literal
from urllib.parse import parse_qs

from starlette.exceptions import HTTPException
from starlette.requests import cookie_parser
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

Role = Literal["read", "edit"]

MOST_BODY_BYTES = 16 << 20
UPLOADS = "/api/v1/uploads"

_OPEN = ("/health", "/api/v1/health")
# The only requests other than GET that change nothing. All others need the editing token.
_READING = re.compile(r"/api/v1/(kbs/[^/]+/(cleanse|explain)|terms/(extract|lookup))")
_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; frame-ancestors 'none'; base-uri 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-store"),
]
_MOST_SESSIONS = 1000


def digest(secret: str) -> bytes:
    return sha256(secret.encode(errors="replace")).digest()


def error(status: int, message: str, problems: Collection[str] = ()) -> Response:
    body = json.dumps({"error": message, "problems": list(problems)})
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return Response(body, status, headers, "application/json")


class Guard:
    """`tokens` and the browsers' sessions are kept only as hashes."""

    def __init__(
        self, app: ASGIApp, tokens: Mapping[bytes, Role], hosts: Collection[str], upload_bytes: int
    ) -> None:
        self._app, self._tokens, self._hosts, self._upload_bytes = app, tokens, hosts, upload_bytes
        self._sessions: dict[bytes, Role] = {}
        # Browsers send a host's cookies to all its ports, so two servers need two names.
        self._cookie = f"dqs-{secrets.token_hex(4)}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        headers = {
            name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]
        }
        most = self._upload_bytes if scope["path"] == UPLOADS else MOST_BODY_BYTES
        refusal = self._refusal(scope, headers)
        length = headers.get("content-length", "")
        if refusal is None and length.isdecimal() and int(length) > most:
            refusal = error(413, _too_large(most))
        await (refusal or self._app)(scope, _limited(receive, most), send_with_headers)

    def _refusal(self, scope: Scope, headers: dict[str, str]) -> Response | None:
        host, path, method = headers.get("host", ""), scope["path"], scope.get("method")
        if re.sub(r":\d+$", "", host).lower() not in self._hosts:
            return error(400, "This server does not go by that name. See --allow-host.")
        if path in _OPEN and method == "GET":
            return None
        if path == "/" and method == "GET" and scope["query_string"]:
            given = parse_qs(scope["query_string"].decode("latin-1")).get("token", [""])[0]
            if role := self._tokens.get(digest(given)):
                return self._sign_in(role, scope["scheme"] == "https")
        scheme, _, token = headers.get("authorization", "").partition(" ")
        role = self._tokens.get(digest(token.strip())) if scheme.lower() == "bearer" else None
        state = scope.setdefault("state", {})
        if role is None and (session := cookie_parser(headers.get("cookie", "")).get(self._cookie)):
            role = self._sessions.get(digest(session))
            state["csrf"] = digest(f"csrf {session}").hex()
            proven = hmac.compare_digest(
                digest(headers.get("x-csrf-token", "")), digest(state["csrf"])
            )
            if role and method != "GET" and not proven:
                return error(403, "This request did not come from a page of dqs. Reload the page.")
        if role is None and not path.startswith("/api/"):
            return PlainTextResponse("Sign in with the link that `dqs serve` printed.", 401)
        if role is None:
            return error(401, "Send a token, in the header `Authorization: Bearer TOKEN`.")
        if (
            role != "edit"
            and method != "GET"
            and not (method == "POST" and _READING.fullmatch(path))
        ):
            return error(403, "This token may read and cleanse, but not edit.")
        state["role"] = role
        return None

    def _sign_in(self, role: Role, secure: bool) -> Response:
        session = secrets.token_urlsafe(32)
        self._sessions = dict([*self._sessions.items(), (digest(session), role)][-_MOST_SESSIONS:])
        response = RedirectResponse("/", 303)  # which takes the token out of the address bar
        response.set_cookie(self._cookie, session, httponly=True, samesite="lax", secure=secure)
        return response


def _too_large(most: int) -> str:
    return f"The request is over the limit of {most >> 20} MB."


def _limited(receive: Receive, most: int) -> Receive:
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > most:
            raise HTTPException(413, _too_large(most))
        return message

    return counting
