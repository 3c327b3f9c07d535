"""How a route declares what it needs, and how the guard finds that for a request."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from fastapi import APIRouter
from starlette.routing import Route, compile_path

from dqs.jobs.users.roles import Permission

_Endpoint = TypeVar("_Endpoint", bound=Callable[..., Any])


@dataclass(frozen=True)
class Rule:
    """What a route asks of a request. With no permission, it is open to strangers."""

    permission: Permission | None
    takes_upload: bool = False


PUBLIC = Rule(None)

_RULES_BY_ENDPOINT: dict[Callable[..., Any], Rule] = {}


def needs(permission: Permission, *, upload: bool = False) -> Callable[[_Endpoint], _Endpoint]:
    """Declare a route's permission. With `upload`, its body is a file and has the larger limit."""

    def declare(endpoint: _Endpoint) -> _Endpoint:
        _RULES_BY_ENDPOINT[endpoint] = Rule(permission, upload)
        return endpoint

    return declare


def public(endpoint: _Endpoint) -> _Endpoint:
    """Declare that a route is open to anyone who can reach the service."""
    _RULES_BY_ENDPOINT[endpoint] = PUBLIC
    return endpoint


class RuledRoute:
    """A method and a path such as `/kbs/{kb}`, with its rule, or None if it declares none."""

    def __init__(self, method: str, path: str, rule: Rule | None) -> None:
        self.method = method
        self.path = path
        self.rule = rule
        self.pattern, _, _ = compile_path(path)


def ruled_routes(routers: Iterable[APIRouter], prefix: str = "") -> list[RuledRoute]:
    """List the routes of these routers with their rules, in the order in which they are tried."""
    return [
        RuledRoute(method, prefix + route.path, _RULES_BY_ENDPOINT.get(route.endpoint))
        for router in routers
        for route in router.routes
        if isinstance(route, Route)
        for method in route.methods or ()
    ]
