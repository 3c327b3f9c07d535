"""Creating, renaming and deleting knowledge bases and domains."""

from playwright.sync_api import expect

import dqs
from tests.web.pages.checks import check_page, expect_status


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def answer_dialog(page, text):
    page.get_by_role("dialog").get_by_role("textbox").first.fill(text)
    page.keyboard.press("Enter")


def test_a_knowledge_base_and_its_domains_are_made_renamed_and_deleted(page):
    check_page(page, "home")
    press(page, "New knowledge base")
    page.get_by_label("Start from").select_option("reference")
    answer_dialog(page, "..")
    expect(page.get_by_role("alert")).to_contain_text("cannot name a knowledge base")
    answer_dialog(page, "50% #é <b>")
    expect_status(page, "Created the knowledge base '50% #é <b>'.")
    expect(page.get_by_role("link", name="us-ca-state", exact=True)).to_be_visible()
    check_page(page, "domains")

    press(page, "New domain")
    answer_dialog(page, "..")
    expect(page.get_by_role("alert")).to_contain_text("cannot name a domain")
    page.get_by_role("combobox", name="Type").select_option("phone")
    page.get_by_label("Region").fill("gb")
    answer_dialog(page, "a/../50% #x?")
    expect(page.get_by_role("heading", level=1)).to_contain_text("a/../50% #x?")
    page.get_by_role("link", name="Settings", exact=True).click()
    expect(page.get_by_label("Region")).to_have_value("GB")

    page.get_by_role("link", name="50% #é <b>").click()
    press(page, "Rename a/../50% #x?")
    answer_dialog(page, "a/values")
    press(page, "Delete a/values")
    press(page, "Delete")
    expect_status(page, "Deleted the domain 'a/values'")
    press(page, "Describe it")
    answer_dialog(page, "Our own")
    expect(page.locator(".heading")).to_contain_text("Our own")
    press(page, "Rename it")
    answer_dialog(page, "mine")
    expect(page).to_have_url("/kbs/mine")

    dqs.kb.publish("mine")
    page.reload()
    press(page, "Delete it")
    expect(page.get_by_role("dialog")).to_contain_text("1 published version will be lost")
    page.get_by_label("I understand").check()
    press(page, "Delete for good")
    expect(page.get_by_role("rowheader")).to_have_text(["reference"])


def test_a_viewer_is_shown_no_edits_and_a_steward_goes_on_after_a_restart(geo, site):
    viewer, steward = site.page_of("vic", "viewer"), site.page_of("ann")
    for path in "/", "/kbs/geo", "/kbs/geo/domains/state":
        viewer.goto(path)
        expect(viewer.locator("main :is([data-api], [data-dialog])")).to_have_count(0)
    expect(viewer.get_by_role("rowheader")).to_have_text(["AB", "TN"])

    steward.goto("/kbs/geo/domains/state")
    steward.get_by_label("New synonym of TN").fill("Tenn.")
    site.restart()
    steward.keyboard.press("Enter")
    expect_status(steward, "Added 'Tenn.'")

    cookies = steward.context.cookies()
    steward.context.clear_cookies()
    steward.keyboard.type("Volunteer State\n")
    expect_status(steward, "Your session has ended.")
    expect(steward.get_by_label("New synonym of TN")).to_have_value("Volunteer State")
    steward.context.add_cookies(cookies)
    press(steward, "Try again")
    expect_status(steward, "Added 'Volunteer State'")
