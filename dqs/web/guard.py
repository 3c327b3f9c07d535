"""The checks that every request passes before it reaches a route: host, token, origin and size."""

import hmac
import json
import re
import secrets
from collections.abc import Collection, Mapping
from hashlib import sha256
from typing import Literal, NamedTuple
from urllib.parse import parse_qs

from starlette.exceptions import HTTPException
from starlette.requests import Request, cookie_parser
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dqs.messages import Wording
from dqs.web.wording import API, PAGES

Role = Literal["read", "edit"]

_MEGABYTE = 1 << 20
_MOST_BODY_MEGABYTES = 16
_MOST_SIGN_INS = 1000
_UPLOADS_PATH = "/api/v1/uploads"
_PATHS_WITHOUT_TOKEN = ("/health", "/api/v1/health")
# The only requests other than GET that change nothing. All others need the editing token.
_READ_ONLY_POSTS = re.compile(r"/api/v1/(kbs/[^/]+/(cleanse|explain)|terms/(extract|lookup))")
_SECURITY_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; frame-ancestors 'none'; base-uri 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-store"),
]


class Caller(NamedTuple):
    """Who sent a request. Only a signed-in browser has a CSRF token, which its edits must carry."""

    role: Role
    csrf_token: str = ""

    @property
    def is_browser(self) -> bool:
        """Whether the request came with the cookie of a sign-in, rather than with a token."""
        return bool(self.csrf_token)

    @property
    def wording(self) -> Wording:
        """How the API speaks to this caller. The pages call it too, and show what it says."""
        return PAGES if self.is_browser else API


def caller_of(request: Request) -> Caller:
    """Tell who sent a request. One that needed no token, the health check, can only read."""
    caller: Caller = request.scope.get("state", {}).get("caller", Caller("read"))
    return caller


def digest(secret: str) -> bytes:
    """Hash a token or a cookie. The service keeps them only in this form."""
    return sha256(secret.encode(errors="replace")).digest()


def error_response(status: int, message: str, problems: Collection[str] = ()) -> Response:
    """Make the JSON answer that the API gives for every error."""
    body = json.dumps({"error": message, "problems": list(problems)})
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return Response(body, status, headers, "application/json")


class Guard:
    """ASGI middleware that lets a request through, refuses it, or signs a browser in."""

    def __init__(
        self,
        app: ASGIApp,
        tokens: Mapping[bytes, Role],
        hosts: Collection[str],
        upload_megabytes: int,
    ) -> None:
        self._app = app
        self._role_of_token = tokens
        self._role_of_cookie: dict[bytes, Role] = {}
        self._hosts = hosts
        self._upload_megabytes = upload_megabytes
        # Browsers send a host's cookies to all its ports, so two servers need two names.
        self._cookie_name = f"dqs-{secrets.token_hex(4)}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_SECURITY_HEADERS]
            await send(message)

        headers = {
            name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]
        }
        is_upload = scope["path"] == _UPLOADS_PATH
        megabytes = self._upload_megabytes if is_upload else _MOST_BODY_MEGABYTES
        early_answer = self._early_answer(scope, headers)
        length = headers.get("content-length", "")
        if early_answer is None and length.isdecimal() and int(length) > megabytes * _MEGABYTE:
            early_answer = error_response(413, _too_large(megabytes))
        await (early_answer or self._app)(scope, _limited(receive, megabytes), send_with_headers)

    def _early_answer(self, scope: Scope, headers: dict[str, str]) -> Response | None:
        """Answer a request that must not reach the routes. For any other, note its caller."""
        path = scope["path"]
        method = scope.get("method")
        host_name = re.sub(r":\d+$", "", headers.get("host", "")).lower()
        if host_name not in self._hosts:
            return error_response(
                400, "This server does not go by that name. Whoever starts it can allow the name."
            )
        if method == "GET" and path in _PATHS_WITHOUT_TOKEN:
            return None
        if method == "GET" and path == "/" and (sign_in := self._sign_in(scope)):
            return sign_in

        caller = self._program(headers) or self._browser(headers)
        if caller is None:
            return _ask_for_token(path)
        if method != "GET":
            if caller.is_browser and not _carries_csrf_token(headers, caller):
                return error_response(
                    403, "This request did not come from a page of dqs. Reload the page."
                )
            only_reads = method == "POST" and _READ_ONLY_POSTS.fullmatch(path)
            if caller.role != "edit" and not only_reads:
                return error_response(403, "This token may read and cleanse, but not edit.")
        scope.setdefault("state", {})["caller"] = caller
        return None

    def _program(self, headers: dict[str, str]) -> Caller | None:
        """Recognise a caller by its bearer token."""
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        role = self._role_of_token.get(digest(token.strip()))
        return Caller(role) if role else None

    def _browser(self, headers: dict[str, str]) -> Caller | None:
        """Recognise a caller by the cookie that it got when it signed in."""
        cookie = cookie_parser(headers.get("cookie", "")).get(self._cookie_name, "")
        role = self._role_of_cookie.get(digest(cookie))
        return Caller(role, csrf_token=digest(f"csrf {cookie}").hex()) if role else None

    def _sign_in(self, scope: Scope) -> Response | None:
        """Give the browser a cookie, if the link that it followed holds a valid token."""
        tokens = parse_qs(scope["query_string"].decode("latin-1")).get("token")
        role = self._role_of_token.get(digest(tokens[0])) if tokens else None
        if role is None:
            return None
        cookie = secrets.token_urlsafe(32)
        self._role_of_cookie[digest(cookie)] = role
        if len(self._role_of_cookie) > _MOST_SIGN_INS:
            oldest = next(iter(self._role_of_cookie))
            del self._role_of_cookie[oldest]
        response = RedirectResponse("/", 303)  # which takes the token out of the address bar
        secure = scope["scheme"] == "https"
        response.set_cookie(self._cookie_name, cookie, httponly=True, samesite="lax", secure=secure)
        return response


def _ask_for_token(path: str) -> Response:
    if path.startswith("/api/"):
        return error_response(401, "Send a token, in the header `Authorization: Bearer TOKEN`.")
    return PlainTextResponse("Sign in with the link that dqs printed when it started.", 401)


def _carries_csrf_token(headers: dict[str, str], caller: Caller) -> bool:
    return hmac.compare_digest(digest(headers.get("x-csrf-token", "")), digest(caller.csrf_token))


def _too_large(megabytes: int) -> str:
    return f"The request is over the limit of {megabytes} MB."


def _limited(receive: Receive, megabytes: int) -> Receive:
    """Fail once a body grows past the limit, since a streamed one declares no length."""
    size = 0

    async def receive_and_count() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > megabytes * _MEGABYTE:
            raise HTTPException(413, _too_large(megabytes))
        return message

    return receive_and_count
