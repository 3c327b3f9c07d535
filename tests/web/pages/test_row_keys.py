"""The keys for rows go on working after the mouse or the Tab key was used elsewhere."""

from playwright.sync_api import expect

from tests.jobs.projects.duplicates.desk import CUSTOMERS
from tests.web.pages.checks import expect_status
from tests.web.results import matched_project


def test_keys_work_after_a_click_on_a_view_and_the_arrows_lead_back_to_the_rows(page, site):
    project = matched_project(site.program, CUSTOMERS.read_bytes())
    page.goto(f"/{project}/duplicates")
    page.get_by_role("link", name="Clusters").click()
    expect(page.locator("[data-row]")).to_have_count(4)
    expect(page.locator("[data-row]").first).to_be_focused()
    page.keyboard.press("s")
    expect_status(page, "are the same.")

    confirmed = page.get_by_role("link", name="Confirmed")
    confirmed.press("Enter")
    expect(page.locator("[data-row]")).to_have_count(1)
    expect(confirmed).to_be_focused()
    page.keyboard.press("ArrowDown")
    expect(page.locator("[data-row]")).to_be_focused()
