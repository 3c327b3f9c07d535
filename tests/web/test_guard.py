"""Who may send which request."""

import re

import pytest

from dqs.web import pages
from dqs.web.app import create_app
from tests.web.client import Client, csrf_token_of

READ_ONLY_JOBS = {"cleanse", "explain", "extract", "lookup"}


@pytest.fixture
def routes():
    """The method and a sample path of every route and page, and of one that does not exist."""
    templates = [("GET", "/api/v1/openapi.json"), ("GET", "/nowhere")]
    for path, methods in create_app(None, {}).openapi()["paths"].items():
        templates += [(method.upper(), path) for method in methods]
    for router in pages.ROUTERS:
        templates += [(method, route.path) for route in router.routes for method in route.methods]
    assert len(templates) > 30
    return [(method, re.sub(r"\{.*?\}", "x", path)) for method, path in templates]


@pytest.fixture
def sign_in_cookie(shared_service):
    return Client(shared_service).get(f"/?token={shared_service.edit}", 303).headers["set-cookie"]


@pytest.fixture
def other_site(shared_service, sign_in_cookie):
    """A signed-in browser that sends a request on behalf of another site."""
    headers = {"Cookie": sign_in_cookie.split(";")[0], "Origin": "http://other.example"}
    return Client(shared_service, headers)


def test_every_route_is_closed_without_a_valid_token(shared_service, routes):
    for method, path in routes:
        if path != "/api/v1/health":
            Client(shared_service).request(method, path, 401)
            Client.with_token(shared_service, "wrong").request(method, path, 401)


def test_the_read_token_may_run_jobs_but_not_edit(shared_service, routes):
    reader = Client.with_token(shared_service, shared_service.read)
    for method, path in routes:
        only_reads = path.rpartition("/")[2] in READ_ONLY_JOBS and not re.search(
            "uploads|projects", path
        )
        if method != "GET":
            # A job gets past the guard, and then fails for want of a body.
            reader.request(method, path, 422 if only_reads else 403)


def test_the_health_check_needs_no_token(shared_service):
    assert Client(shared_service).get("/health").json() == {"status": "ok"}


def test_a_request_under_another_host_name_is_refused(program):
    program.get("/health", 400, headers={"Host": "rebound.example"})


def test_the_cookie_is_hidden_from_scripts_and_is_not_the_token(shared_service, sign_in_cookie):
    assert "HttpOnly" in sign_in_cookie
    assert shared_service.edit not in sign_in_cookie


def test_another_site_is_not_allowed_to_read_a_page(other_site):
    headers = other_site.get("/").headers
    assert not any(name.lower().startswith("access-control") for name in headers)


def test_a_browsers_edit_needs_the_token_of_the_page(other_site):
    other_site.post("kbs", 403, json={"name": "by-a-browser"})
    headers = {"X-CSRF-Token": csrf_token_of(other_site.get("/").text)}
    other_site.post("kbs", 201, headers=headers, json={"name": "by-a-browser"})
