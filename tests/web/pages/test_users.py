"""Signing in and out, one's own password, and the admin's page, in a real browser."""

from playwright.sync_api import expect

import dqs
from tests.web.client import Client
from tests.web.pages.checks import check_page, expect_status
from tests.web.team import PASSWORD


def sign_in(page, name, password=PASSWORD):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


def type_new_password(form, password, again=None):
    form.locator("[data-new-password]").fill(password)
    form.get_by_label("The same again").fill(again or password)


def test_signing_in_surviving_a_restart_changing_the_password_and_signing_out(site):
    site.team.add("ann", "viewer")
    page = site.new_page()
    page.goto("/runs?kb=geo")
    sign_in(page, "ann", "not the password")
    expect(page.get_by_role("alert")).to_have_text("The name or the password is wrong.")
    expect(page.get_by_label("Password")).to_be_focused()
    check_page(page, "sign-in")
    sign_in(page, "ANN")
    page.wait_for_url(f"{site.url}/runs?kb=geo")
    expect(page.get_by_role("link", name="Users")).to_have_count(0)

    site.restart()
    page.get_by_role("link", name="ann").click()
    page.wait_for_url("/account")
    page.get_by_label("Current password").fill(PASSWORD)
    type_new_password(page, "another good one", again="another good eno")
    expect(page.locator("form:invalid")).to_have_count(1)
    check_page(page, "account")
    type_new_password(page, "another good one")
    page.keyboard.press("Enter")
    expect_status(page, "Your password is changed")

    page.get_by_role("button", name="Sign out").click()
    expect_status(page, "Signed out")
    page.goto("/account")
    sign_in(page, "ann", "another good one")
    expect(page.get_by_role("heading", level=1)).to_contain_text("ann")


def test_work_in_a_page_goes_on_after_its_sign_in_has_ended(site):
    page = site.page_of("ann", "admin")
    page.goto("/users")
    page.get_by_role("button", name="Add a user").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Name").fill("half typed")
    dqs.user.password("ann", PASSWORD)
    page.keyboard.press("Enter")
    with page.context.expect_page() as opening:
        dialog.get_by_role("link", name="Sign in again").click()
    sign_in(opening.value, "ann")
    expect(opening.value.get_by_role("banner")).to_contain_text("ann")
    expect(dialog.get_by_label("Name")).to_have_value("half typed")
    dialog.get_by_role("button", name="Try again").click()
    expect_status(page, "Added the viewer half typed.")


def test_an_admin_manages_users_and_tokens(site):
    page = site.page_of("ann", "admin")
    dialog = page.get_by_role("dialog")
    page.get_by_role("link", name="Users").click()
    page.wait_for_url("/users")
    page.get_by_role("button", name="Add a user").click()
    dialog.get_by_label("Name").fill("Zoë O'Neil")
    dialog.get_by_role("radio", name="steward").check()
    type_new_password(dialog, "password123")
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text("too easy to guess")
    check_page(page, "add-user")
    type_new_password(dialog, PASSWORD)
    page.keyboard.press("Enter")
    expect_status(page, "Added the steward Zoë O'Neil.")

    zoe = page.get_by_role("region", name="Users").get_by_role("row", name="Zoë")
    zoe.get_by_role("button", name="Change role").click()
    expect(dialog.get_by_role("radio", name="steward")).to_be_checked()
    dialog.get_by_role("radio", name="operator").check()
    dialog.get_by_role("button", name="Change role").click()
    expect(zoe).to_contain_text("operator")
    zoe.get_by_role("button", name="Set password").click()
    type_new_password(dialog, "another good one")
    page.keyboard.press("Enter")
    expect_status(page, "has a new password")
    site.team.try_password("Zoë O'Neil", "another good one")

    page.get_by_role("button", name="Make a token").click()
    dialog.get_by_role("combobox").select_option("Zoë O'Neil")
    dialog.get_by_label("What it is for").fill("The <b>nightly</b> load")
    dialog.get_by_role("button", name="Make").dblclick()
    expect(dialog).to_contain_text("Copy it now")
    program = Client.with_token(site, page.locator("#token-secret").input_value())
    assert program.get("me").json()["name"] == "Zoë O'Neil"
    assert len(dqs.token.list()) == 1
    check_page(page, "new-token")
    dialog.get_by_role("button", name="Close").click()
    expect(page.locator("#token-secret")).to_have_value("")
    check_page(page, "users")
    page.get_by_role("row", name="<b>nightly</b>").get_by_role("button", name="Revoke").click()
    dialog.get_by_role("button", name="Revoke").click()
    expect_status(page, "Revoked")
    program.get("me", 401)

    zoe.get_by_role("button", name="Disable").click()
    dialog.get_by_role("button", name="Disable").click()
    expect(zoe).to_contain_text("Disabled")
    zoe.get_by_role("button", name="Enable").click()
    expect_status(page, "is enabled")

    page.get_by_role("row", name="(you)").get_by_role("button", name="Change role").click()
    dialog.get_by_role("radio", name="viewer").check()
    dialog.get_by_role("button", name="Change role").click()
    expect(dialog).to_contain_text("last admin")
