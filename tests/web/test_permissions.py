"""Every route of the app, with every kind of caller. The routes are found in the app itself."""

import re
import sys

import pytest
from fastapi import routing

import dqs
from dqs.web.access.rules import PUBLIC
from dqs.web.app import all_routes, create_app
from tests import servers
from tests.web.client import Client
from tests.web.team import Team

READ_TOKEN = "the-reading-token-of-the-tests"
EDIT_TOKEN = "the-editing-token-of-the-tests"

VIEWER = {"read"}
OPERATOR = VIEWER | {"cleanse", "projects"}
STEWARD = OPERATOR | {"all_projects", "edit"}
ADMIN = STEWARD | {"delete_any_project", "manage_users"}
ROLES = {"viewer": VIEWER, "operator": OPERATOR, "steward": STEWARD, "admin": ADMIN}

OPEN_TO_STRANGERS = {
    "GET /health",
    "GET /api/v1/health",
    "GET /static/{file:path}",
    "GET /sign-in",
    "POST /api/v1/sign-in",
}
ROUTES = all_routes()
GUARDED = [route for route in ROUTES if route.rule is not PUBLIC]


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    store = tmp_path_factory.mktemp("team") / "store.db"
    dqs.user.add("first", role="admin", store=store)
    tokens = {"DQS_READ_TOKEN": READ_TOKEN, "DQS_EDIT_TOKEN": EDIT_TOKEN}
    with servers.service(DQS_STORE=str(store), **tokens) as service:
        yield Team(service, store)


def name_of(route):
    return f"{route.method} {route.path}"


def status_of(client, route):
    """Send a request that names nothing real and has no body, so that it changes nothing."""
    return client.request(route.method, re.sub(r"\{.*?\}", "x", route.path), None).status_code


def assert_reaches_exactly(client, permissions):
    for route in sorted(GUARDED, key=lambda route: route.path.endswith("/sign-out")):
        status = status_of(client, route)
        if route.rule.permission in permissions:
            assert status < 500 and status not in (401, 403), name_of(route)
        else:
            assert status == 403, name_of(route)


def assert_reaches_nothing(client):
    for route in GUARDED:
        is_page = not route.path.startswith("/api/")
        assert status_of(client, route) == (303 if is_page else 401), name_of(route)


def test_the_guard_knows_every_route_of_the_app():
    routes = create_app(None, {}, reconcile_origins=()).routes
    if hasattr(routing, "iter_route_contexts"):  # newer FastAPI keeps included routers whole
        routes = routing.iter_route_contexts(routes)
    in_app = {
        f"{method} {route.path}"
        for route in routes
        for method in getattr(route, "methods", None) or ()
        if method != "HEAD"
    }
    assert in_app | {"GET /static/{file:path}"} == set(map(name_of, all_routes(reconciles=True)))


def test_every_route_declares_what_it_needs_and_few_are_public():
    assert [name_of(route) for route in ROUTES if route.rule is None] == []
    assert {name_of(route) for route in ROUTES if route.rule is PUBLIC} == OPEN_TO_STRANGERS


@pytest.mark.parametrize("route", GUARDED, ids=name_of)
def test_a_route_declares_no_less_than_its_subject_needs(route):
    path = route.path.removeprefix("/api/v1")
    permission = route.rule.permission
    stores_nothing = re.search(r"/(cleanse|explain|try|extract|lookup)$", path)
    if path.startswith(("/users", "/tokens")):
        assert permission == "manage_users"
    elif path.startswith("/projects"):
        assert permission not in ("read", "cleanse")
    elif path.startswith("/kbs") and route.method != "GET" and not stores_nothing:
        assert permission == "edit"
    elif route.method != "GET" and permission == "read":
        assert stores_nothing or path in ("/sign-out", "/me/password")
    else:
        assert permission in OPERATOR | {"edit"}


@pytest.mark.parametrize("role", ROLES)
def test_a_role_reaches_what_it_may_by_token_and_by_browser(team, role):
    assert_reaches_exactly(team.client(role, role), ROLES[role])
    assert_reaches_exactly(team.browser_client(role, role), ROLES[role])


def test_the_tokens_of_the_environment_work_beside_users(team):
    assert_reaches_exactly(Client.with_token(team.service, READ_TOKEN), {"read", "cleanse"})
    assert_reaches_exactly(Client.with_token(team.service, EDIT_TOKEN), ADMIN - {"manage_users"})


def test_a_stranger_reaches_nothing(team):
    assert_reaches_nothing(Client(team.service))
    assert_reaches_nothing(Client.with_token(team.service, "wrong"))


def test_a_revoked_token_reaches_nothing(team):
    client = team.client("revoked", "admin")
    client.get("users")
    [token] = dqs.token.list("revoked", store=team.store)
    dqs.token.revoke(token.id, store=team.store)
    assert_reaches_nothing(client)


def test_an_ended_sign_in_reaches_nothing(team):
    browser = team.browser_client("leaving", "admin")
    browser.post("sign-out")
    assert_reaches_nothing(browser)


def test_a_route_that_declares_nothing_is_closed():
    before = (
        "from dqs.web import api\n"
        "api.health.router.add_api_route('/forgotten', lambda: 'open')\n"
        "from dqs.cli.main import main\n"
        "main()"
    )
    with servers.service(command=[sys.executable, "-c", before]) as service:
        assert "closed" in Client.with_token(service, service.edit).get("forgotten", 403).text
