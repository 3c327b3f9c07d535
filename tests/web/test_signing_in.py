"""Signing in to a running service, and how soon it learns of changes by other processes."""

import html
import os
import re
import time
from pathlib import Path

import pytest

import dqs
from tests import servers
from tests.web.client import Client
from tests.web.team import PASSWORD, Team

TWO_RECORDS = {"map": {"s": "us-ca-state"}, "records": [{"s": "TN"}, {"s": "Ohio"}]}


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    """One service for the module, so each test has users of its own."""
    store = tmp_path_factory.mktemp("team") / "store.db"
    dqs.user.add("root", role="admin", password=PASSWORD, store=store)
    with servers.service(DQS_STORE=str(store)) as service:
        yield Team(service, store)


def wait_for_status(client, path, status):
    """A store on a server is asked again only after a second."""
    for _ in range(100):
        if client.get(path, None).status_code == status:
            return
        time.sleep(0.1)
    client.get(path, status)


def test_with_users_the_service_prints_no_link_and_no_token(team):
    assert (team.service.edit, team.service.read) == ("", "")


def test_a_refusal_does_not_tell_which_names_exist(team):
    team.add("known")
    team.add("gone")
    dqs.user.disable("gone", store=team.store)
    dqs.user.add("robot", role="viewer", store=team.store)
    tries = [("known", "wrong"), ("nobody", PASSWORD), ("gone", PASSWORD), ("robot", "")]
    answers = [team.try_password(name, password, 401) for name, password in tries]
    assert len({answer.text for answer in answers}) == 1
    assert not any(answer.cookies for answer in answers)


def test_guessing_is_stopped_alike_for_any_name_and_locks_nobody_else_out(team):
    team.add("target")
    team.add("bystander")
    own_browser = team.try_password("target", PASSWORD).cookies
    refusals = set()
    for name in "target", "phantom":
        for _ in range(5):
            team.try_password(name, "a guess", 401)
        refusal = team.try_password(name.upper(), PASSWORD, 429)
        refusals.add((refusal.text, refusal.headers["Retry-After"]))
    assert len(refusals) == 1
    team.try_password("bystander", PASSWORD)
    team.try_password("target", PASSWORD, cookies=own_browser)
    team.try_password("target", PASSWORD, headers={"X-Forwarded-For": "192.0.2.7"})


@pytest.mark.parametrize("media_type", ["text/plain", "application/x-www-form-urlencoded", None])
def test_a_form_of_another_site_signs_nobody_in(team, media_type):
    body = f'{{"name": "root", "password": "{PASSWORD}"}}'
    Client(team.service).post("sign-in", 403, data=body, headers={"Content-Type": media_type})


def test_one_users_page_token_is_no_use_to_another(team):
    other_page = team.browser_client("second").get("/").text
    headers = {"X-CSRF-Token": re.search('name="csrf" content="(.*?)"', other_page)[1]}
    team.browser_client("first").post("sign-out", 403, headers=headers)


def page_after_sign_in(team, path, **options):
    page = Client(team.service).get(path, **options).text
    return html.unescape(re.search('data-wanted="(.*?)"', page)[1])


def test_signing_in_leads_back_to_the_page_that_was_wanted(team):
    wanted = "/kbs/geo/domains/a%2Fb%25?search=%C3%A9&page=2"
    sign_in_page = Client(team.service).get(wanted, 303).headers["Location"]
    assert page_after_sign_in(team, sign_in_page) == wanted


@pytest.mark.parametrize(
    "wanted", ["https://x.example", "//x.example", "/\\x.example", "/\t/x.example", "javascript:1"]
)
def test_signing_in_leads_to_no_other_site(team, wanted):
    assert page_after_sign_in(team, "/sign-in", params={"next": wanted}) == "/"


@pytest.mark.parametrize(
    ("headers", "is_secure"),
    [
        ({}, False),
        ({"X-Forwarded-Proto": "https"}, True),
        ({"Forwarded": "for=192.0.2.1;proto=https"}, True),
        ({"Origin": "https://localhost"}, True),
    ],
)
def test_cookies_are_secure_on_any_sign_of_tls(team, headers, is_secure):
    cookies = team.try_password("root", PASSWORD, headers=headers).cookies
    assert [cookie.secure for cookie in cookies] == [is_secure, is_secure]
    assert all(cookie.has_nonstandard_attr("HttpOnly") for cookie in cookies)


def test_changing_ones_password_needs_the_old_one_and_ends_every_sign_in(team):
    here, elsewhere = team.browser_client("changer"), team.browser_client("changer")
    change = {"current_password": "wrong", "new_password": "another good one"}
    here.post("me/password", 422, json=change)
    fresh = here.post("me/password", json=change | {"current_password": PASSWORD}).cookies
    here.get("me", 401)
    elsewhere.get("me", 401)
    assert Client(team.service).get("me", cookies=fresh).json()["name"] == "changer"
    team.try_password("changer", PASSWORD, 401)


def test_versions_and_runs_name_the_user(team):
    steward = team.client("Zoë")
    steward.post("kbs", 201, json={"name": "by-zoe"})
    steward.post("kbs/by-zoe/domains", 201, json={"name": "state"})
    steward.post("kbs/by-zoe/publish", json={})
    assert steward.get("kbs/by-zoe").json()["versions"][0]["published_by"] == "Zoë"
    operator = team.client("loader", "operator")
    operator.post("kbs/reference/cleanse", json=TWO_RECORDS)
    operator.cleanse_upload(operator.upload(b"s\nTN\n"))
    assert [run["run_by"] for run in operator.get("runs").json()] == ["loader", "loader"]


def test_an_admin_manages_users_and_tokens_but_cannot_be_the_last_to_go(team):
    admin = team.client("root")
    admin.post("users", 201, json={"name": "José Ng", "role": "viewer"})
    token = admin.post("tokens", 201, json={"user": "josé ng"}).json()
    program = Client.with_token(team.service, token["secret"])
    assert program.get("me").json()["permissions"] == ["read"]
    admin.post("users/José Ng/role", json={"role": "operator"})
    assert program.get("me").json()["role"] == "operator"
    assert token["secret"] not in admin.get("tokens").text + admin.get("/users").text
    admin.post(f"tokens/{token['id']}/revoke")
    program.get("me", 401)
    assert "argon2" not in admin.get("users").text
    admin.post("users/root/disable", 409)
    admin.post("users/root/role", 409, json={"role": "viewer"})


def test_changes_by_another_process_take_effect(any_store):
    with servers.service() as service:
        by_link = Client.signed_in(service)
        own_token = Client.with_token(service, service.edit)
        own_token.get("kbs")
        team = Team(service)
        program, browser = team.client("ann", "admin"), team.browser_client("ann")

        wait_for_status(own_token, "kbs", 401)
        by_link.get("kbs", 401)
        assert not Client(service).get(f"/?token={service.edit}", 303).cookies

        program.get("users")
        dqs.user.set("ann", role="viewer")
        wait_for_status(program, "users", 403)
        browser.get("me")
        dqs.user.password("ann", "another good one")
        wait_for_status(browser, "me", 401)
        dqs.user.disable("ann")
        wait_for_status(program, "me", 401)
        own_token.get("kbs", 401)


def test_a_store_whose_users_are_all_disabled_stays_closed():
    dqs.user.add("ann", role="admin")
    dqs.user.disable("ann")
    with servers.service() as service:
        assert service.edit == ""
        Client(service).get("kbs", 401)


def test_a_store_that_is_broken_or_gone_lets_nobody_in(service):
    program = Team(service).client("ann")
    own_token = Client.with_token(service, service.edit)
    program.get("me")
    own_token.get("me", 401)
    store = Path(os.environ["DQS_STORE"])
    store.write_bytes(b"This is no database. " * 100)
    assert store.name not in program.get("me", 503).text
    assert store.name not in Team(service).try_password("ann", PASSWORD, 503).text
    store.unlink()
    program.get("me", 401)
    own_token.get("me", 401)
