"""A project's links to a second one, used in a real browser as a steward would use them."""

from playwright.sync_api import expect

import dqs
from tests.jobs.projects.duplicates.people import two_tables
from tests.web.pages.checks import check_page, expect_status
from tests.web.pages.test_duplicates import SECONDS_TO_MATCH, download, press


def test_from_two_files_to_a_linked_table_by_keyboard(page, site):
    own, other = two_tables()
    project = site.program.new_project(own, "own.csv")
    other_project = site.program.new_project(other, "<b>Zoë's.csv")
    page.goto(f"/{project}/duplicates")
    press(page, "link this project with a second one", "link")
    page.wait_for_url("**/links/setup")
    page.get_by_label("Link with").select_option(other_project.split("/")[1])
    page.get_by_label("Id column of own.csv").select_option("Id")
    page.get_by_label("Id column of <b>Zoë's.csv").select_option("No")
    page.get_by_label("Compare Phone with").select_option("Reach.at")
    check_page(page, "links-setup")
    press(page, "Find links")
    summary = page.locator("#summary")
    expect(summary).to_contain_text("Linked with <b>Zoë's.csv", timeout=SECONDS_TO_MATCH * 1000)
    page.wait_for_load_state()
    expect(page.locator(".cards")).to_contain_text("Phone / Reach.at")
    check_page(page, "links-possible")

    [first, *_] = site.program.get(f"{project}/link/pairs").json()["items"]
    own_key, other_key = (record["key"] for record in first["records"])
    names = f"Record {own_key} and record {other_key} of <b>Zoë's.csv"
    page.locator(".why").first.click()
    page.keyboard.press("s")
    expect_status(page, f"{names} are the same.")
    # As for a file that takes long to write, the page has to ask for it again.
    page.route(
        "**/link/download?*",
        lambda route: route.continue_(url=route.request.url.replace("wait=10", "wait=0")),
    )
    [record] = [row for row in download(page, "The linked table") if row["Id"] == own_key]
    assert (record["Match Key"], record["Match Status"]) == (other_key, "Matched")

    views = page.get_by_role("navigation", name="View")
    press(views, "Decisions", "link")
    press(page, names, "link")
    expect(page.locator(".cards .decision").first).to_contain_text(names)
    page.wait_for_load_state()
    page.keyboard.press("u")
    expect_status(page, f"Undone: {names}")

    links = site.program.get(f"{project}/link").json()["records"]["Matched"]
    page.goto(f"/{project}/links?view=links")
    check_page(page, "links-links")
    press(page, f"Decide all {links}")
    press(page.get_by_role("dialog"), "Different")
    expect(summary).to_contain_text(": 0 of 150 records.")

    dqs.kb.create("crm")
    dqs.policy.create("crm", "partners", key="Id", with_key="No")
    page.goto("/kbs/crm/policies/partners")
    press(page, "own.csv", "link")
    expect(page.locator("#policy :checked")).to_have_text("partners, of crm (the draft)")
    expect(page.locator("#own-choices")).to_be_hidden()
    page.wait_for_load_state()
    press(page, "Find links")
    expect(page.locator("#compared")).to_contain_text("partners", timeout=SECONDS_TO_MATCH * 1000)
