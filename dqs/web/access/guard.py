"""The checks that every request passes before it reaches a route: host, token, origin and size."""

import hmac
import json
import re
import secrets
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from urllib.parse import parse_qs

from starlette.exceptions import HTTPException
from starlette.requests import Request, cookie_parser
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dqs.jobs.users.roles import ACTIVITIES
from dqs.web.access.callers import Caller
from dqs.web.access.rules import PUBLIC, RuledRoute

_MEGABYTE = 1 << 20
_MOST_BODY_MEGABYTES = 16
_MOST_SIGN_INS = 1000
_SECURITY_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; frame-ancestors 'none'; base-uri 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-store"),
]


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
        tokens: Mapping[bytes, Caller],
        routes: Sequence[RuledRoute],
        refuse: Callable[[Request, Exception], Response],
        hosts: Collection[str],
        upload_megabytes: int,
    ) -> None:
        self._app = app
        self._role_of_token = tokens
        self._role_of_cookie: dict[bytes, Caller] = {}
        self._routes = routes
        self._refuse = refuse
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
        route = next(
            (
                r
                for r in self._routes
                if r.method == scope["method"] and r.pattern.match(scope["path"])
            ),
            None,
        )
        is_upload = route and route.rule and route.rule.takes_upload
        megabytes = self._upload_megabytes if is_upload else _MOST_BODY_MEGABYTES
        early_answer = self._early_answer(scope, headers, route)
        length = headers.get("content-length", "")
        if early_answer is None and length.isdecimal() and int(length) > megabytes * _MEGABYTE:
            early_answer = error_response(413, _too_large(megabytes))
        await (early_answer or self._app)(scope, _limited(receive, megabytes), send_with_headers)

    def _early_answer(
        self, scope: Scope, headers: dict[str, str], route: RuledRoute | None
    ) -> Response | None:
        """Answer a request that must not reach the routes. For any other, note its caller."""
        path = scope["path"]
        method = scope.get("method")
        host_name = re.sub(r":\d+$", "", headers.get("host", "")).lower()
        if host_name not in self._hosts:
            return error_response(
                400, "This server does not go by that name. Whoever starts it can allow the name."
            )
        if route and route.rule == PUBLIC:
            return None
        if method == "GET" and path == "/" and (sign_in := self._sign_in(scope)):
            return sign_in

        caller = self._program(headers) or self._browser(headers)
        if caller is None:
            return _ask_for_token(path)
        scope.setdefault("state", {})["caller"] = caller
        if method != "GET" and caller.is_browser and not _carries_csrf_token(headers, caller):
            return error_response(
                403, "This request did not come from a page of dqs. Reload the page."
            )
        if route is None:
            known_path = any(other.pattern.match(path) for other in self._routes)
            refusal = HTTPException(405 if known_path else 404)
        elif route.rule is None:
            refusal = HTTPException(403, "This route is closed, as it declares no permission.")
        elif route.rule.permission and not caller.may(route.rule.permission):
            refusal = HTTPException(403, f"You may not {ACTIVITIES[route.rule.permission]}.")
        else:
            return None
        return self._refuse(Request(scope), refusal)

    def _program(self, headers: dict[str, str]) -> Caller | None:
        """Recognise a caller by its bearer token."""
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        return self._role_of_token.get(digest(token.strip()))

    def _browser(self, headers: dict[str, str]) -> Caller | None:
        """Recognise a caller by the cookie that it got when it signed in."""
        cookie = cookie_parser(headers.get("cookie", "")).get(self._cookie_name, "")
        role = self._role_of_cookie.get(digest(cookie))
        return replace(role, csrf_token=digest(f"csrf {cookie}").hex()) if role else None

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
