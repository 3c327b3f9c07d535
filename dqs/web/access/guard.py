"""The checks that a request passes before it reaches a route: host, caller, permission and size."""

import hmac
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from dqs.errors import DqsError
from dqs.jobs.users.roles import ACTIVITIES
from dqs.store.accounts.credentials import digest
from dqs.web.access import sizes
from dqs.web.access.callers import SERVICE_READER, Caller
from dqs.web.access.cookies import Cookies
from dqs.web.access.headers import with_safety_headers
from dqs.web.access.identities import Identities
from dqs.web.access.rules import PUBLIC, RuledRoute
from dqs.web.access.sent_tokens import token_in_address, token_in_header
from dqs.web.failures import answer_failure, error_response
from dqs.web.roots import is_for_api, is_for_reconciling

_NOT_FROM_A_PAGE = "This request did not come from a page of dqs. Reload the page."
_UNKNOWN_HOST = "This server does not go by that name. Whoever starts it can allow the name."
_SEND_A_TOKEN = "Send a token, in the header `Authorization: Bearer TOKEN`."
_SEND_A_TOKEN_TO_RECONCILE = (
    "Send a valid token: end the address with `?token=TOKEN`, or use `Authorization: Bearer TOKEN`."
)
_TOO_STRONG_FOR_AN_ADDRESS = (
    "This token may do more than read, and clients save an address where others can see it."
    " Use the token of a viewer, or the service's token for reading."
)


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
        request = Request(scope)
        route = self._route_for(scope["method"], scope["path"])
        most_bytes = sizes.most_bytes(request, route.rule if route else None, self.upload_megabytes)
        try:
            early_answer = await self._early_answer(request, route)
            if early_answer is None:
                sizes.refuse_declared_excess(request, most_bytes)
        except (HTTPException, DqsError) as refusal:
            early_answer = answer_failure(request, refusal)
        respond = early_answer or self.app
        await respond(scope, sizes.limited(receive, most_bytes), with_safety_headers(send))

    def _route_for(self, method: str, path: str) -> RuledRoute | None:
        for route in self.routes:
            if route.method == method and route.pattern.match(path):
                return route
        return None

    def _has_any_route(self, path: str) -> bool:
        return any(route.pattern.match(path) for route in self.routes)

    async def _early_answer(self, request: Request, route: RuledRoute | None) -> Response | None:
        """Answer or refuse a request that must not reach the routes. Of others, note the caller."""
        host_name = re.sub(r":\d+$", "", request.headers.get("host", "")).lower()
        if host_name not in self.hosts:
            return error_response(request, 400, _UNKNOWN_HOST)
        if route and route.rule is PUBLIC:
            _refuse_form_of_other_site(request)
            return None
        if signed_in := await self._sign_in_by_link(request):
            return signed_in
        if is_for_reconciling(request):
            caller = await self._reconciling_caller(request)
        elif recognised := await self._caller(request):
            caller = recognised
        else:
            return await self._ask_to_sign_in(request)
        request.state.caller = caller
        self._refuse_unless_permitted(request, caller, route)
        return None

    async def _caller(self, request: Request) -> Caller | None:
        token = token_in_header(request)
        if token and (caller := await self.identities.of_token(token)):
            return caller
        cookie = self.cookies.sign_in.read(request)
        return await self.identities.of_cookie(cookie) if cookie else None

    async def _reconciling_caller(self, request: Request) -> Caller:
        """Recognise a client such as OpenRefine, which takes nothing but an address.

        A cookie does not count here, as pages of other origins can read these answers.
        """
        if not self._has_any_route(request.scope["path"]):
            raise HTTPException(404, "No reconciliation service is offered at this address.")
        in_address = token_in_address(request)
        caller = await self.identities.of_token(in_address or token_in_header(request))
        if caller is None:
            raise HTTPException(401, _SEND_A_TOKEN_TO_RECONCILE)
        if in_address and not caller.permissions <= SERVICE_READER.permissions:
            raise HTTPException(403, _TOO_STRONG_FOR_AN_ADDRESS)
        return caller

    def _refuse_unless_permitted(
        self, request: Request, caller: Caller, route: RuledRoute | None
    ) -> None:
        if request.method != "GET" and caller.is_browser:
            sent_token = request.headers.get("x-csrf-token", "")
            if not hmac.compare_digest(digest(sent_token), digest(caller.csrf_token)):
                raise HTTPException(403, _NOT_FROM_A_PAGE)
        if route is None:
            raise HTTPException(405 if self._has_any_route(request.scope["path"]) else 404)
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
        cookie = await self.identities.sign_in_by_link(token_in_address(request))
        if cookie is None:
            return None
        response = RedirectResponse("/", 303)  # which takes the token out of the address bar
        self.cookies.sign_in.set(request, response, cookie)
        return response

    async def _ask_to_sign_in(self, request: Request) -> Response:
        path = request.scope["path"]
        if is_for_api(request):
            if "x-csrf-token" in request.headers:
                raise HTTPException(401, "You are signed out. Sign in again to go on.")
            raise HTTPException(401, _SEND_A_TOKEN)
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
