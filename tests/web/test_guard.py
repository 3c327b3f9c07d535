"""What the guard checks of every request, in a service that has no users."""

import pytest

from tests.web.client import Client, csrf_token_of


@pytest.fixture
def sign_in_cookie(shared_service):
    return Client(shared_service).get(f"/?token={shared_service.edit}", 303).headers["set-cookie"]


@pytest.fixture
def other_site(shared_service, sign_in_cookie):
    """A signed-in browser that sends a request on behalf of another site."""
    headers = {"Cookie": sign_in_cookie.split(";")[0], "Origin": "http://other.example"}
    return Client(shared_service, headers)


@pytest.mark.parametrize("path", ["/", "/nowhere", "kbs", "openapi.json"])
def test_nothing_is_shown_without_a_valid_token(shared_service, path):
    Client(shared_service).get(path, 401)
    Client.with_token(shared_service, "wrong").get(path, 401)


def test_the_read_token_may_cleanse_but_not_edit(shared_service):
    reader = Client.with_token(shared_service, shared_service.read)
    reader.post("kbs/geo/cleanse", json={"map": {"s": "state"}, "records": [{"s": "TN"}]})
    reader.post("kbs", 403, json={"name": "by-a-reader"})


def test_a_wrong_address_or_method_is_named_as_such(program):
    program.get("nowhere", 404)
    program.request("PUT", "kbs", 405)


def test_only_a_route_that_takes_an_upload_has_the_larger_limit(shared_service, program):
    too_long = {"Content-Length": str(17 << 20)}
    assert "16 MB" in program.post("kbs", 413, headers=too_long).text
    assert "16 KB" in Client(shared_service).post("sign-in", 413, json="x" * 20_000).text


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
