"""The checks that a request passes before it reaches a route: host, caller, permission and size."""

import hmac
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dqs.errors import DqsError
from dqs.jobs.users.roles import ACTIVITIES
from dqs.store.accounts.credentials import digest
from dqs.web.access.callers import Caller
from dqs.web.access.cookies import Cookies
from dqs.web.access.identities import Identities
from dqs.web.access.rules import PUBLIC, Rule, RuledRoute
from dqs.web.failures import answer_failure, error_response

_KILOBYTE = 1 << 10
_MEGABYTE = 1 << 20
_MOST_BODY_BYTES = 16 * _MEGABYTE
_MOST_BYTES_FROM_STRANGERS = 16 * _KILOBYTE
_NOT_FROM_A_PAGE = "This request did not come from a page of dqs. Reload the page."
_SECURITY_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; frame-ancestors 'none'; base-uri 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-store"),
]


@dataclass
class Guard:
    """ASGI middleware that lets a request through, refuses it, or signs a browser in by a link."""

    app: ASGIApp
    routes: Sequence[RuledRoute]
    identities: Identities
    cookies: Cookies
    hosts: Collection[str]
    upload_megabytes: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_SECURITY_HEADERS]
            await send(message)

        request = Request(scope)
        route = self._route_for(scope["method"], scope["path"])
        most_bytes = self._most_bytes(route.rule if route else None)
        try:
            early_answer = await self._early_answer(request, route)
        except (HTTPException, DqsError) as refusal:
            early_answer = answer_failure(request, refusal)
        length = request.headers.get("content-length", "")
        if early_answer is None and length.isdecimal() and int(length) > most_bytes:
            early_answer = error_response(413, _too_large(most_bytes))
        await (early_answer or self.app)(scope, _limited(receive, most_bytes), send_with_headers)

    def _route_for(self, method: str, path: str) -> RuledRoute | None:
        for route in self.routes:
            if route.method == method and route.pattern.match(path):
                return route
        return None

    def _most_bytes(self, rule: Rule | None) -> int:
        if rule is None or rule.permission is None:
            return _MOST_BYTES_FROM_STRANGERS
        return self.upload_megabytes * _MEGABYTE if rule.takes_upload else _MOST_BODY_BYTES

    async def _early_answer(self, request: Request, route: RuledRoute | None) -> Response | None:
        """Answer or refuse a request that must not reach the routes. Of others, note the caller."""
        host_name = re.sub(r":\d+$", "", request.headers.get("host", "")).lower()
        if host_name not in self.hosts:
            return error_response(
                400, "This server does not go by that name. Whoever starts it can allow the name."
            )
        if route and route.rule is PUBLIC:
            _refuse_form_of_other_site(request)
            return None
        if signed_in := await self._sign_in_by_link(request):
            return signed_in
        caller = await self._caller(request)
        if caller is None:
            return await self._ask_to_sign_in(request)
        request.state.caller = caller
        self._refuse_unless_permitted(request, caller, route)
        return None

    async def _caller(self, request: Request) -> Caller | None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and (caller := await self.identities.of_token(token.strip())):
            return caller
        cookie = self.cookies.sign_in.read(request)
        return await self.identities.of_cookie(cookie) if cookie else None

    def _refuse_unless_permitted(
        self, request: Request, caller: Caller, route: RuledRoute | None
    ) -> None:
        if request.method != "GET" and caller.is_browser:
            sent_token = request.headers.get("x-csrf-token", "")
            if not hmac.compare_digest(digest(sent_token), digest(caller.csrf_token)):
                raise HTTPException(403, _NOT_FROM_A_PAGE)
        if route is None:
            has_other_method = any(r.pattern.match(request.scope["path"]) for r in self.routes)
            raise HTTPException(405 if has_other_method else 404)
        if route.rule is None:
            raise HTTPException(403, "This route is closed, as it declares no permission.")
        permission = route.rule.permission
        if permission and not caller.may(permission):
            who = f"The role {caller.role}" if caller.role else "This token"
            raise HTTPException(403, f"{who} may not {ACTIVITIES[permission]}.")

    async def _sign_in_by_link(self, request: Request) -> Response | None:
        """Give the browser a cookie, if the link that it followed holds a valid token."""
        if request.scope["path"] != "/" or request.method != "GET":
            return None
        cookie = await self.identities.sign_in_by_link(request.query_params.get("token", ""))
        if cookie is None:
            return None
        response = RedirectResponse("/", 303)  # which takes the token out of the address bar
        self.cookies.sign_in.set(request, response, cookie)
        return response

    async def _ask_to_sign_in(self, request: Request) -> Response:
        path = request.scope["path"]
        if path.startswith("/api/"):
            if "x-csrf-token" in request.headers:
                return error_response(401, "You are signed out. Sign in again to go on.")
            return error_response(401, "Send a token, in the header `Authorization: Bearer TOKEN`.")
        if not await self.identities.has_users():
            return PlainTextResponse("Sign in with the link that dqs printed when it started.", 401)
        if path == "/":
            return RedirectResponse("/sign-in", 303)
        # The raw path keeps a name such as `a%2Fb` in one piece.
        wanted = request.scope.get("raw_path") or quote(path).encode()
        if query := request.scope["query_string"]:
            wanted += b"?" + query
        return RedirectResponse(f"/sign-in?{urlencode({'next': wanted})}", 303)


def _refuse_form_of_other_site(request: Request) -> None:
    """Keep another site from signing a browser in. It can send forms here, but not JSON."""
    media_type, _, _ = request.headers.get("content-type", "").partition(";")
    if request.method != "GET" and media_type.strip().lower() != "application/json":
        raise HTTPException(403, _NOT_FROM_A_PAGE)


def _too_large(most_bytes: int) -> str:
    if most_bytes < _MEGABYTE:
        return f"The request is over the limit of {most_bytes // _KILOBYTE} KB."
    return f"The request is over the limit of {most_bytes // _MEGABYTE} MB."


def _limited(receive: Receive, most_bytes: int) -> Receive:
    """Fail once a body grows past the limit, since a streamed one declares no length."""
    size = 0

    async def receive_and_count() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > most_bytes:
            raise HTTPException(413, _too_large(most_bytes))
        return message

    return receive_and_count
